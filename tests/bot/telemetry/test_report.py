import json

import pytest

from bot.telemetry.report import describe_traces, golden_drafts
from evals.cases import read_cases
from knowledge.errors import CopomError

CLAUDE = {"writer": "claude", "model": "m", "input_tokens": 4000, "output_tokens": 90}


def test_a_trace_reads_from_the_question_to_the_feedback(telemetry, ask, settings):
    scope = {"meetings": [901], "basis": "named"}
    told = {"user": "U1", "intent": "topic", "scope": scope, "answer_text": "Uma resposta."}
    asked = ask(telemetry, **CLAUDE, **told, cost_usd=0.0005, repaired=True)
    telemetry.feedback(asked.id, "U1", True)
    telemetry.feedback(asked.id, "U1", False)
    story = describe_traces(settings, asked.id[:8], as_json=False)
    parts = [
        "U1 asked: minha posição secreta",
        "read as topic, about meetings 901; basis named",
        "tool  tool search",
        "arguments: palavras do modelo",
        "Evidence: A901 §3.",
        "m read 4,000 tokens (0 cached) and wrote 90, for US$0.0005.",
        "The claude writer answered",
        "Uma resposta.",
        "U1 found it unhelpful.",
        "Worth a look: repaired, thumbs down.",
    ]
    assert sorted(parts, key=story.index) == parts


def test_a_question_cannot_drive_the_terminal(telemetry, ask, settings):
    asked = ask(telemetry, question_text="a\x1b[2Jb\nc\udcff")
    assert "asked: a [2Jb c?" in describe_traces(settings, asked.id, as_json=False)


def test_the_summary_lists_the_costliest_and_those_worth_a_look(telemetry, ask, settings):
    plain = ask(telemetry)
    cheap = ask(telemetry, cost_usd=0.001, degraded=True, hit_cap=True)
    dear = ask(telemetry, cost_usd=0.003)
    empty = ask(telemetry, status="abstained", evidence=[])
    figures, costliest, flagged, _ = describe_traces(settings, None, as_json=False).split("\n\n")
    assert "4 questions in the last 30 days" in figures
    assert "US$0.0040 in all, US$0.0010 a question" in figures
    assert "Degraded: 25%. Abstained: 25%." in figures
    assert costliest.index(dear.id[:12]) < costliest.index(cheap.id[:12])
    assert flagged.index(empty.id[:12]) < flagged.index("[no evidence]")
    assert "[degraded, hit a cap]" in flagged
    assert plain.id[:12] not in costliest + flagged


def test_json_is_one_line_a_trace(telemetry, ask, settings):
    ids = [ask(telemetry).id for _ in range(2)]
    lines = [json.loads(line) for line in describe_traces(settings, None, as_json=True).split("\n")]
    assert [(line["id"], line["status"], len(line["steps"])) for line in lines] == [
        (trace_id, "answered", 4) for trace_id in ids
    ]


def test_with_no_traces_the_summary_says_so_and_an_id_is_an_error(settings):
    assert describe_traces(settings, None, as_json=False) == "0 questions in the last 30 days."
    with pytest.raises(CopomError, match="kept for 30 days"):
        describe_traces(settings, "%", as_json=False)


def test_what_was_missed_is_grouped_by_word_and_becomes_cases_to_fill_in(telemetry, ask, settings):
    declined = {"status": "abstained", "unknown_words": ["Janelão"]}
    ask(telemetry, question_text="e a Selic?")
    ask(telemetry, question_text="altas no janelão?", **declined)
    ask(telemetry, question_text="Altas no janelão?", **declined)
    ask(telemetry, question_text="cortes e o pivô?", unknown_words=["pivô"])
    disliked = ask(telemetry, question_text="e na anterior?", earlier_text="a; b | c")
    telemetry.feedback(disliked.id, "U1", False)
    groups = describe_traces(settings, None, as_json=False).split("\n\n")[2:]
    assert [group.splitlines()[0] for group in groups] == [
        "Not understood: janelao (2 of 2)",
        "Not understood: pivo (1 of 1)",
        "Other declines and thumbs down (1 of 1)",
    ]

    path = settings.data_dir / "cases.csv"
    path.write_bytes(golden_drafts(settings))
    with pytest.raises(CopomError, match="line 2"):
        read_cases(path)
    path.write_bytes(path.read_bytes().replace(b"\n;", b"\nabstain;"))
    assert [(case.question, case.history) for case in read_cases(path)] == [
        ("altas no janelão?", ()),
        ("cortes e o pivô?", ()),
        ("e na anterior?", ("a; b", "c")),
    ]
