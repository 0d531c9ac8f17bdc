from dataclasses import replace

import pytest

from evals.cases import Anchor, Case
from evals.checks import (
    DECLINES,
    has_wrong_result,
    invalid_citations,
    is_supported,
    mentions,
    problem_with,
    rank_of,
)
from evals.results import read_expected
from knowledge.replies.citations import cite
from knowledge.reply import Reply, Result, line, note, quote

DROUGHT = Case("topic-1", "topic", "?", meetings=(2,), evidence=(Anchor("ata", 2, 4, "café"),))
RATE = Case("decision-1", "decision", "?", meetings=(2,), expect=(("9,25",),))
UNANSWERABLE = Case("abstain-1", "abstain", "?")


@pytest.fixture
def passage(sample_corpus):
    def find(meeting, words):
        return next(
            s for s in sample_corpus.document("ata", meeting).sentences() if words in s.text
        )

    return find


@pytest.fixture
def problem(sample_corpus):
    return lambda case, *blocks, **fields: problem_with(
        case, Reply(blocks=blocks, **fields), sample_corpus
    )


@pytest.mark.parametrize(
    ("text", "wanted", "found"),
    [
        ("foi a 14.50%", "14,5", True),
        ("foi a 14,50%", "14", False),
        ("em 14/03/2031, no 1º tri", "14", False),
        ("em 14/03/2031, no 1º tri", "1", False),
        ("Decisão UNÂNIME", "unanim", True),
        ("desancoradas", "ancoradas", False),
    ],
)
def test_numbers_match_by_value_and_words_from_their_start(text, wanted, found):
    assert mentions(text, wanted) == found


def test_the_evidence_must_be_among_the_first_three_citations(problem, passage):
    right = quote(cite(passage(2, "café")))
    others = [quote(cite(passage(2, words))) for words in ("tarifas de", "hiato", "salários")]
    assert problem(DROUGHT, *others[:2], right) is None
    assert problem(DROUGHT, *others, right) == "does not cite the evidence"
    assert problem(replace(DROUGHT, kind="change"), *others, right) is None


def test_a_right_value_from_the_wrong_meeting_is_wrong(problem, passage):
    assert problem(RATE, quote(cite(passage(2, "decidiu")))) is None
    assert problem(RATE, quote(cite(passage(3, "decidiu")))) == "cites meeting 3 first"


def test_a_value_in_a_label_or_the_small_print_does_not_count(problem, passage):
    case = replace(RATE, expect=(("4",),))
    assert problem(case, quote(cite(passage(2, "café"))), note("4 meetings")) == "lacks '4'"


def test_an_answer_needs_a_source_and_has_a_length(problem, passage):
    assert problem(RATE, line("9,25")) == "cites nothing"
    assert "too long" in problem(RATE, quote(cite(passage(2, "decidiu"))), line("a " * 1000))


def test_abstaining_is_right_only_when_there_is_no_answer(problem):
    assert problem(UNANSWERABLE, line("Não."), status="abstained") is None
    assert problem(UNANSWERABLE, line("Sim.")) == "answered what has no answer"
    assert problem(RATE, line("Não."), status="abstained") == "abstained"
    assert problem(replace(UNANSWERABLE, forbid=("99",)), line("99%")) == "says '99'"


@pytest.mark.parametrize(
    "change", [{"quote": "A estiagem foi leve."}, {"meeting": 3}, {"meeting": 9}, {"paragraph": 5}]
)
def test_a_quote_that_is_not_where_it_claims_is_invalid(sample_corpus, problem, passage, change):
    forged = cite(passage(2, "café")).model_copy(update=change)
    assert invalid_citations(Reply(blocks=(quote(forged),)), sample_corpus) == [forged]
    assert problem(UNANSWERABLE, quote(forged), status="abstained").startswith("quotes what")


def test_a_right_value_with_an_unrelated_source_is_not_supported(passage):
    def citing(words):
        return Reply(blocks=(line("9,25", citing=[cite(passage(2, words))]),))

    assert is_supported(RATE, citing("decidiu")) is True
    assert is_supported(RATE, citing("café")) is False


def test_the_rank_is_the_place_of_the_first_evidence(passage):
    assert rank_of(DROUGHT, [passage(2, "hiato"), passage(2, "café")]) == 2
    assert rank_of(DROUGHT, [passage(2, "hiato")]) is None


@pytest.mark.parametrize(
    ("cell", "text", "result", "is_right"),
    [
        ("2 at 5 6", "2 cortes", Result(value=2, meetings=(5, 6)), True),
        ("2 at 5 6", "2 cortes", Result(value=2, meetings=(4, 6)), False),
        ("2", "Cortes:\n2", Result(value=2), False),
        ("25", "−25 pb", Result(value=-25), True),
        ("+25", "−25 pb", Result(value=-25), False),
        ("1175", "1.175 pb", Result(value=1175), True),
        ("4,5 ± 0,03", "4,52%", Result(value=4.52), True),
        ("4,5", "4,52%", Result(value=4.52), False),
        ("4,52", "5%", Result(value=4.52), False),
        ("não", "Não: nenhum", Result(value=False), True),
        ("no", "Sim", Result(value=False), False),
        ("0", "Não", Result(value=False), False),
        ("ômega", "Diretora Omega", Result(value="Diretora Omega"), True),
        ("at 2 among 2", "…", Result(meetings=(2, 3)), True),
        ("at 2 among 2", "…", Result(meetings=(1, 2, 3)), False),
    ],
)
def test_a_result_must_be_given_and_shown(cell, text, result, is_right):
    case = Case("count-1", "count", "?", results=read_expected(cell))
    reply = Reply(blocks=(line(text),), results=(result,))
    assert has_wrong_result(case, reply) != is_right


def test_a_decline_is_no_wrong_result_but_a_figure_for_the_unanswerable_is(problem, passage):
    case = Case("twopart-1", "twopart", "?", results=read_expected("2 & 3"))
    half = {"results": (Result(value=2),), "unanswered": ("e cortes?",)}
    lead = line("2 altas", citing=[cite(passage(2, "decidiu"))])
    assert problem(case, lead, **half) in DECLINES
    assert not has_wrong_result(case, Reply(blocks=(lead,), **half))
    assert not has_wrong_result(case, Reply(blocks=(lead,), status="abstained"))
    assert has_wrong_result(case, Reply(blocks=(lead,), results=half["results"]))
    assert has_wrong_result(UNANSWERABLE, Reply(blocks=(lead,), results=half["results"]))
