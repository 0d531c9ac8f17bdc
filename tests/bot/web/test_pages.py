import datetime as dt
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from bot.web.links import reader_link
from bot.web.plots import plot_chart
from bot.web.service import BuildStatus
from knowledge.facts.corpus import Corpus
from knowledge.replies.citations import cite
from knowledge.replies.wording import Wording
from knowledge.reply import Chart, Citation, Quote, Reply, Run, Series, Table, line
from knowledge.sources.snapshot import DocumentId, SelicMove

HTML = {"Accept": "text/html"}


def parsed(response, status=200):
    assert response.status_code == status
    return LexborHTMLParser(response.text)


def texts(page, selector):
    return [" ".join(node.text().split()) for node in page.css(selector)]


def test_every_reader_link_highlights_the_words_that_were_cited(client, sample_corpus):
    for citation in map(cite, sample_corpus.document("ata", 6).sentences()):
        page = parsed(client.get(reader_link(str(client.base_url), citation)))
        rows = [" | ".join(texts(row, "th, td")) for row in page.css("#quote tr.marked")]
        assert " ".join(texts(page, "mark#quote") + rows) == citation.quote


def test_a_link_follows_its_words_and_says_when_they_are_gone(client, sample_corpus):
    citation = cite(next(sample_corpus.document("ata", 6).sentences()))
    moved = citation.model_copy(update={"position": 9})
    assert texts(parsed(client.get(reader_link("", moved))), "mark") == [citation.quote]
    gone = parsed(client.get(reader_link("", citation.model_copy(update={"quote": "Outra."}))))
    assert not gone.css("mark")
    assert "não está nesta versão" in texts(gone, "#quote")[0]


def test_a_focus_citation_keeps_its_own_link():
    survey = Citation(
        document="focus", meeting=5, quote="", url="https://a.example", label="", tag=""
    )
    assert reader_link("https://copom.example/", survey) == survey.url


def test_the_reader_anchors_each_paragraph_and_leads_to_its_neighbours(client, sample_corpus):
    page = parsed(client.get("/ata/5"))
    anchors = {node.id for node in page.css(".paragraph")}
    assert len(anchors) == len(sample_corpus.document("ata", 5).paragraphs)
    assert texts(page, "#p2 .number") == ["§2"]
    assert [a.attributes["href"] for a in page.css("a[rel]")][:2] == ["4", "6"]
    assert not parsed(client.get("/ata/6")).css("a[rel=next]")


@pytest.mark.parametrize("path", ["/", "/ata/5", "/documents", "/redline", "/selic"])
def test_the_sample_is_marked_as_invented(client, path):
    assert "inventados" in texts(parsed(client.get(path)), ".invented")[0]


@pytest.mark.parametrize(
    "path",
    ["/ata/999", "/nota/5", "/ata/x", "/ata/" + "9" * 5000, "/redline?old=ata"],
    ids=range(5),
)
def test_an_unknown_document_is_a_404_page(client, path):
    assert texts(parsed(client.get(path, headers=HTML), 404), "h1") == ["Erro 404"]


def test_a_redline_without_its_deletions_is_the_new_document(client, sample_corpus):
    page = parsed(client.get("/redline", params={"old": "comunicado-2", "new": "ata-6"}))
    assert page.css(".document ins")
    page.strip_tags(["del"])
    sentences = sample_corpus.document("ata", 6).sentences()
    expected = "".join(s.text for s in sentences if s.paragraph.role != "table")
    assert "".join(texts(page, ".document p")).replace(" ", "") == expected.replace(" ", "")


def test_a_redline_marks_the_table_cells_that_changed(client):
    page = parsed(client.get("/redline", params={"old": "comunicado-5", "new": "comunicado-6"}))
    assert page.css("td del")
    assert page.css("td ins")


def test_markup_in_a_question_or_a_reply_stays_text(client, desk):
    markup = '"><u>x</u>'
    source = Citation(document="focus", meeting=1, quote="", url=markup, label=markup, tag=markup)
    series = (Series(name=markup, values=(1,)),)
    blocks = (
        line(markup, citing=[source]),
        Quote(lead=markup, runs=(Run(text=markup, style="added"),), citations=(source,)),
        Table(header=(markup,), rows=((markup,),)),
        Chart(shape="bar", title=markup, categories=(markup,), series=series),
    )
    desk.ask = lambda text, **_: Reply(blocks=blocks)
    response = client.post("/", data={"question": markup})
    assert "<u>" not in response.text
    assert parsed(response).css_first("h1").text() == markup


def test_a_refused_question_is_kept_in_the_form(client):
    page = parsed(client.post("/", data={"question": "ç" * 4001}), 400)
    assert page.css_first("input").attributes["value"] == "ç" * 4001
    assert page.css(".problem")


def test_only_the_home_page_tells_why_the_first_build_failed(client, desk):
    desk.live, desk.build = None, BuildStatus(error="No such folder: /somewhere.")
    assert texts(parsed(client.get("/")), ".problem") == [desk.build.error]
    assert "somewhere" not in parsed(client.get("/ata/5", headers=HTML), 503).html


@pytest.mark.parametrize(
    ("accepted", "language"), [("*", "pt-BR"), ("en-US,pt;q=0.5", "pt-BR"), ("en-GB", "en")]
)
def test_pages_are_in_portuguese_unless_the_browser_lacks_it(client, accepted, language):
    page = parsed(client.get("/selic", headers={"Accept-Language": accepted}))
    assert page.root.attributes["lang"] == language


@given(
    shape=st.sampled_from(["bar", "line"]),
    values=st.lists(st.floats(-5000, 5000), max_size=20),
)
def test_any_chart_stays_inside_its_area(shape, values):
    series = (Series(name="s", values=tuple(values)),)
    chart = Chart(shape=shape, title="t", categories=("c",) * len(values), series=series)
    plot = plot_chart(chart, Wording("pages", "pt"))
    places = [p for bar in plot.bars for p in (bar.x, *bar.ends)]
    places += [p for dot in plot.dots for p in (dot.x, dot.y)]
    assert len(plot.bars + plot.dots) == len(values)
    assert all(-0.1 <= place <= 100.1 for place in places)
    assert 2 <= len(plot.y_ticks) <= 8


@pytest.fixture
def real_client(client, desk, real_corpus):
    desk.live = SimpleNamespace(corpus=real_corpus)
    return client


@pytest.mark.parametrize("key", [("ata", 21), ("ata", 140), ("ata", 210), ("comunicado", 280)])
def test_a_real_document_is_shown_whole_with_its_original(real_client, real_corpus, key):
    page, document = parsed(real_client.get("/{}/{}".format(*key))), real_corpus.document(*key)
    assert set(texts(page, ".paragraph p")) == {p.text for p in document.paragraphs if not p.rows}
    assert page.css_first(".actions a").attributes["href"] == document.url
    assert not page.css(".invented")


def test_a_stale_or_missing_survey_is_never_shown_as_a_surprise(client, desk, sample_snapshot):
    def verdicts(*, without):
        """Of meetings 5 and 6, when the surveys of so many days before the fifth are lost."""
        day = sample_snapshot.calendar[5]
        kept = [row for row in sample_snapshot.focus if not 0 <= (day - row.date).days < without]
        wednesday = [
            row._replace(date=row.date - dt.timedelta(2))
            for row in sample_snapshot.focus
            if without == 7 and 0 <= (day - row.date).days < 7
        ]
        desk.live = SimpleNamespace(
            corpus=Corpus.parse(replace(sample_snapshot, focus=[*kept, *wednesday]))
        )
        sixth, fifth = parsed(client.get("/selic")).css(".decisions tr")[1:3]
        return texts(fifth, "small")[-1], "marked" in fifth.html, texts(sixth, "small")[-1]

    assert verdicts(without=0) == ("surpresa", True, "em linha")
    assert verdicts(without=7) == ("Focus defasado", False, "em linha")
    assert verdicts(without=30) == ("sem Focus", False, "em linha")


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "advice"),
    [
        ("GET", "/selic?years=abc", None, 422, "Apague"),
        ("GET", "/nada", None, 404, "Confira o endereço"),
        ("GET", "/", None, 401, "senha"),
        ("POST", "/", {"question": "ç" * 44_000}, 413, "4.000 caracteres"),
    ],
    ids=range(4),
)
def test_an_error_page_says_what_to_do_in_portuguese(serve, method, path, body, status, advice):
    response = serve(token="an-invented-token").request(method, path, data=body, headers=HTML)
    assert advice in texts(parsed(response, status), ".problem")[0]


def test_a_sentence_has_stood_since_its_unbroken_run_began(client, desk, sample_snapshot):
    steady, returned = "O Comitê inventado segue atento.", "A estiagem inventada preocupa."
    documents = dict(sample_snapshot.documents)
    for meeting in range(1, 7):
        said = [steady] * (meeting >= 3) + [returned] * (meeting != 5)
        key = DocumentId("comunicado", meeting)
        documents[key] = replace(
            documents[key], format="html", body=f"<p>{' '.join(said)}</p>".encode()
        )
    corpus = Corpus.parse(replace(sample_snapshot, documents=documents))
    desk.live = SimpleNamespace(corpus=corpus)
    ages = texts(parsed(client.get("/comunicado/6?since=1")), ".age")
    assert [age.partition(" (")[0] for age in ages] == ["desde a 3ª", "redação nova"]
    cited = reader_link("", cite(next(corpus.document("comunicado", 6).sentences())))
    assert texts(parsed(client.get(cited)), ".age") == ages[:1]


def test_the_selic_page_lists_a_move_between_meetings(client, desk, sample_snapshot):
    move = SelicMove(6, sample_snapshot.calendar[6] + dt.timedelta(9), True, 8.75)
    selic = sorted([*sample_snapshot.selic, move], key=lambda one: one.date)
    desk.live = SimpleNamespace(corpus=Corpus.parse(replace(sample_snapshot, selic=selic)))
    assert "8,75%" in texts(parsed(client.get("/selic")), ".decisions tr")[1]
    assert client.get("/selic?csv=1").text.splitlines()[1].endswith(";8,75;;;;entre reuniões")
