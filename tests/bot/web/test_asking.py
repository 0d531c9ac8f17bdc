import sqlite3

import pytest
from selectolax.lexbor import LexborHTMLParser

from bot.web.answers import SavedAnswer
from knowledge.reply import Reply, Suggestion, Table, Thread, line, quote
from tests.fakes.desk import cited

HTML = {"Accept": "text/html"}


def shown(response, selector=".reply"):
    return LexborHTMLParser(response.text).css_first(selector).text()


def test_an_answers_address_shows_it_again_without_asking(client, desk):
    first, second = (client.post("/", data={"question": "qual a última decisão?"}) for _ in "12")
    assert first.url != second.url
    assert len(first.url.path.removeprefix("/answers/")) == 22
    assert shown(client.get(first.url)) == shown(first)
    assert len(desk.askers) == 2


def test_a_saved_answer_needs_the_token_and_expires(serve, answers):
    reply = Reply(blocks=(line("Sim."),))
    key = answers.keep(SavedAnswer(question="?", reply=reply, saved=0))
    client = serve(token="an-invented-token")
    assert client.get(f"/answers/{key}").status_code == 401
    gone = client.get(f"/answers/{key}", auth=("", "an-invented-token"), headers=HTML)
    assert (gone.status_code, "expirou" in shown(gone, ".problem")) == (404, True)


def test_a_suggestion_is_asked_in_the_answers_conversation(client, desk):
    asked, thread = [], Thread(meetings=(4,))
    offers = [Suggestion(label=f"Rótulo {n}", question=f"pergunta {n}") for n in range(5)]
    reply = Reply(blocks=(line("Sim."),), suggestions=offers, thread=thread)
    desk.ask = lambda text, thread, **_: asked.append((text, thread)) or reply
    page = client.post("/", data={"question": "?"})
    links = LexborHTMLParser(page.text).css(".actions a")
    assert [link.text() for link in links] == ["Rótulo 0", "Rótulo 1", "Rótulo 2"]
    assert shown(client.get(page.url.join(links[1].attributes["href"])), "h1") == "pergunta 1"
    assert asked[-1] == ("pergunta 1", thread)
    assert client.get(f"{page.url}/next/-1").status_code == 404


def test_a_full_disk_costs_the_address_and_not_the_answer(client, answers, monkeypatch):
    def full(_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(answers, "keep", full)
    assert "9,00%" in shown(client.post("/", data={"question": "decisão da reunião 5"}))


@pytest.mark.parametrize(
    ("typed", "command"), [("Gap 5", "gap"), ("/copom-gap 5", "gap"), ("digest 5", "digest")]
)
def test_a_typed_command_gives_the_commands_reply(client, desk, typed, command):
    chosen = client.get("/meeting", params={"show": command, "number": 5})
    assert shown(client.post("/", data={"question": typed})) == shown(chosen)
    assert not desk.askers


def test_each_table_of_a_reply_has_its_csv(client, desk):
    tables = [Table(header=("Reunião", "Selic"), rows=((name, "9,00"),)) for name in ("5", "=A1")]
    desk.ask = lambda text, **_: Reply(blocks=tables)
    page = client.post("/", data={"question": "?"})
    links = [a.attributes["href"] for a in LexborHTMLParser(page.text).css("a.csv")]
    first, second = (client.get(page.url.join(link)) for link in links)
    assert first.headers["content-type"].startswith("text/csv")
    assert first.content.decode("utf-8-sig") == "Reunião;Selic\r\n5;9,00\r\n"
    assert second.text.endswith("'=A1;9,00\r\n")
    both = client.post("/ask", params={"format": "csv"}, json={"question": "?"})
    assert both.text.count("Reunião;Selic") == 2
    assert client.get(page.url, params={"csv": 3}).status_code == 404


def test_the_samples_tags_are_explained_and_lead_nowhere_outside(client):
    page = LexborHTMLParser(client.get("/meeting", params={"number": 5}).text)
    assert {tag.text() for tag in page.css("p .source")} <= {tag.text() for tag in page.css("dt")}
    assert any(tag.text().startswith("Focus") for tag in page.css("dt"))
    assert not page.css("a[href^=http]")


@pytest.mark.parametrize(("meetings", "links"), [((3, 5), ["old=ata-3&new=ata-5"]), ((5, 5), [])])
def test_quotes_of_two_atas_lead_to_their_redline(client, desk, meetings, links):
    desk.ask = lambda text, **_: Reply(blocks=[quote(cited(meeting=m)) for m in meetings])
    page = LexborHTMLParser(client.post("/", data={"question": "?"}).text)
    assert [a.attributes["href"].partition("?")[2] for a in page.css(".actions a")] == links
