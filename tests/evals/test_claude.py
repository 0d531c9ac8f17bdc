"""The stand-in's replies, played again through the real SDK on the real data."""

import html
import json
import re
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from evals.claude import Hard, check_readings, load_hard, load_twins
from knowledge.questions.asks import Declined, Part, Question
from knowledge.reply import Reply, Result
from knowledge.writers import extractive
from knowledge.writers.claude.client import connect
from knowledge.writers.claude.limits import Limits
from knowledge.writers.claude.writer import ClaudeWriter
from tests.fakes.anthropic_steps import findings, last_words, use_all
from tests.waiting import PATIENCE


def recorded(name):
    lines = (Path(__file__).with_name("stand_in") / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture
def writer(api, tmp_path):
    client, limits = connect(api.key, api.url), Limits(deadline_seconds=PATIENCE)
    with closing(ClaudeWriter(client, "claude-haiku-5-5", limits, tmp_path / "spend")) as writer:
        yield writer


@pytest.fixture
def generation(real_corpus):
    """None of these replies searches, so the corpus will do."""
    return SimpleNamespace(corpus=real_corpus)


def test_the_stand_ins_calls_still_answer_the_hard_questions(api, writer, generation):
    today, grades = generation.corpus.calendar.ata_day(280), []
    for case, played in zip(load_hard(), recorded("turns.jsonl"), strict=True):
        assert played["question"] == case.question
        steps = [use_all(*calls) for calls in played["turns"]]
        api.always(lambda request, steps=steps: steps[len(request["messages"]) // 2](request))
        # Declined by hand, as the parser may since have learnt to read it.
        question = Question(case.question, "pt", today, (Part(case.question, Declined("unread")),))
        reply = writer(question, generation, extractive.write(question, generation), "")
        assert not reply.degraded, case.question
        grades.append(case.grade(reply))
    assert grades.count("right") >= 36
    assert grades.count("wrong") <= 2


def test_the_stand_in_checker_keeps_true_readings_and_drops_false_ones(api, writer, generation):
    faults = {each["reading"]: each["fault"] for each in recorded("findings.jsonl")}

    def checker(request):
        reading = re.search("<reading>(.*)</reading>", last_words(request))[1]
        return findings(faults[html.unescape(reading)])(request)

    api.always(checker)
    checked = check_readings(generation, load_twins(), writer.new_meter)
    assert (checked.pairs, checked.unchecked) == (40, 0)
    assert (checked.factual, checked.factual_past_code) == (10, 0)
    assert checked.false_posted <= 2
    assert checked.true_posted >= 36


@pytest.mark.parametrize(
    ("results", "result", "grade"),
    [
        ("50 at 229", Result(value=-50, meetings=(229,)), "right"),
        ("50 at 229", Result(value=50, meetings=(229, 281)), "right"),
        ("50 at 229", Result(value=50, meetings=(229, 230)), "wrong"),
        ("", Result(value=1), "wrong"),
        ("", None, "right"),
        ("at 229", None, "declined"),
    ],
)
def test_a_hard_question_is_graded_by_its_result(results, result, grade):
    reply = Reply(blocks=(), results=(result,)) if result else Reply(blocks=(), status="abstained")
    assert Hard("?", results).grade(reply) == grade
