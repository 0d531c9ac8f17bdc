from hypothesis import given
from hypothesis import strategies as st

from bot.slack.messages import render
from knowledge.reply import Chart, Line, Quote, Reply, Run, Series, Table, line, note, quote
from tests.fakes.block_kit import check_message, live_markup, nodes, shown_text
from tests.fakes.desk import cited

HOSTILE = [
    "<!channel>",
    "<@U1>",
    "@here ",
    "https://example.org",
    "www.example.org",
    "*a*",
    "&",
    "\n",
]
words = st.lists(st.sampled_from(HOSTILE) | st.text(max_size=8), max_size=4).map("".join)
texts = st.builds(str.__mul__, words, st.sampled_from([1, 1, 1, 40, 400]))
styles = st.sampled_from(["plain", "bold", "added", "dropped"])
runs = st.lists(st.builds(Run, text=texts, style=styles), max_size=4)
urls = st.sampled_from(["https://example.org/" + "a" * 900, "https://example.org", "file:x", ""])
citations = st.lists(
    st.builds(cited, st.integers(0, 9), url=urls, tag=words, label=texts), max_size=6
)
lines = st.builds(
    Line, kind=st.sampled_from(["line", "bullet", "note"]), runs=runs, citations=citations
)
quotes = st.builds(Quote, lead=words, runs=runs, citations=citations)
tables = st.builds(
    Table,
    header=st.tuples(words, words),
    rows=st.lists(st.tuples(words, texts), max_size=4),
    citations=citations,
)
charts = st.integers(0, 25).flatmap(
    lambda size: st.builds(
        Chart,
        shape=st.sampled_from(["line", "bar"]),
        title=words,
        categories=st.just([str(x) for x in range(size)]) | st.tuples(*[words] * size),
        series=st.lists(
            st.builds(Series, name=words, values=st.tuples(*[st.floats()] * size)), max_size=3
        ),
    )
)


def bare(text):
    return "".join(text.split())


def chart(points):
    series = (Series(name="Selic", values=range(points)),)
    return Chart(shape="line", title="Selic", categories=map(str, range(points)), series=series)


@given(st.lists(lines | quotes | tables | charts, max_size=5), st.sampled_from([1, 1, 20]))
def test_slack_accepts_every_message_and_finds_nothing_live_in_it(blocks, copies):
    for message in render(Reply(blocks=blocks * copies, trace_id="ab12"), "key", share=True):
        check_message(message.rich, text_limit=4_000)
        check_message(message.plain)
        assert live_markup(message.rich) == live_markup(message.plain) == []


@given(
    st.lists(
        st.builds(
            Line,
            kind=st.sampled_from(["line", "note"]),
            runs=st.lists(st.builds(Run, text=texts), max_size=4),
        )
    )
)
def test_no_word_is_lost_or_altered(blocks):
    reply = Reply(blocks=blocks)
    assert bare("".join(shown_text(message.rich) for message in render(reply))) == bare(reply.text)


def test_a_redline_is_struck_and_bold_and_still_readable_as_text():
    changes = (Run(text="era", style="dropped"), Run(text=" "), Run(text="ficou", style="added"))
    (message,) = render(Reply(blocks=(Quote(lead="Mudou:", runs=changes, citations=(cited(),)),)))
    styled = {n["text"]: n["style"] for n in nodes(message.blocks) if "style" in n}
    assert styled == {"Mudou: ": {"bold": True}, "era": {"strike": True}, "ficou": {"bold": True}}
    assert message.text == "Mudou: [-era-] ficou [A901 §16]"


def test_a_long_table_keeps_every_row_and_repeats_its_header():
    rows = [(f"reunião {number}", f"{number},00") for number in range(900)]
    messages = render(Reply(blocks=(Table(header=("Copom", "Selic"), rows=rows),)))
    parts = [shown_text({"blocks": [b]}).split("\n") for m in messages for b in m.blocks]
    assert len(messages) > 1
    assert {tuple(part[0].split()) for part in parts} == {("Copom", "Selic")}
    assert [bare(row) for part in parts for row in part[1:]] == [bare("".join(r)) for r in rows]


def test_a_chart_with_too_many_points_shows_the_last_and_says_so():
    (message,) = render(Reply(blocks=(line("Selic"), chart(30)), language="en"))
    assert message.blocks[1]["chart"]["axis_config"]["categories"][::19] == ["10", "29"]
    assert "the last 20 of 30 points" in shown_text(message.rich)


def test_a_third_chart_goes_in_another_message():
    assert [len(m.blocks) for m in render(Reply(blocks=(chart(2),) * 3))] == [2, 1]


def test_every_cited_paragraph_can_be_opened_and_a_survey_cannot():
    survey = line("Focus", citing=[cited(document="focus", position=None, tag="F")])
    (message,) = render(Reply(blocks=(survey, *(quote(cited(n)) for n in range(5)))), "key")
    values = [node["value"] for node in nodes(message.blocks) if "value" in node]
    assert values == [f"key {number}" for number in range(1, 6)]


def wide_table(rows):
    header = ("Copom", "Data da decisão", "Selic", "Pesquisa do Focus")
    return Table(header=header, rows=[(str(n), "08/05/2040", "9,00", "") for n in range(rows)])


def test_a_wide_table_is_slacks_own_and_reads_row_by_row_without_blocks():
    (message,) = render(Reply(blocks=(wide_table(2), wide_table(1))))
    assert [block["type"] for block in message.blocks] == ["table", "rich_text"]
    assert [cell["text"] for cell in message.blocks[0]["rows"][2]] == [
        "1",
        "08/05/2040",
        "9,00",
        "—",
    ]
    record = "Copom: {} · Data da decisão: 08/05/2040 · Selic: 9,00 · Pesquisa do Focus: —"
    assert message.plain["text"].splitlines() == [record.format(n) for n in (0, 1, 0)]


def test_a_long_wide_table_goes_on_in_further_messages():
    messages = render(Reply(blocks=(wide_table(250),)))
    for message in messages:
        check_message(message.rich)
    rows = [row for message in messages for row in message.blocks[0]["rows"][1:]]
    assert [row[0]["text"] for row in rows] == [str(n) for n in range(250)]


def test_the_answer_leads_and_its_sources_and_the_restated_question_close_in_small_print():
    blocks = (line("Sim.", citing=[cited(), cited(17)]), note("altas desde 2040"))
    (message,) = render(Reply(blocks=blocks))
    assert shown_text(message.rich) == "Sim.\nA901 §16 · A901 §17 altas desde 2040"
    assert message.blocks[-1]["type"] == "context"
    assert f"<{cited().url}|A901 §16>" in message.blocks[-1]["elements"][0]["text"]
