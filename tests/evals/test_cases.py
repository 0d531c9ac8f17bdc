from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evals.cases import Anchor, Case, load_cases, read_cases
from evals.question_sets import read_set
from evals.results import Expected
from knowledge.errors import CopomError


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("cases") / "desk.csv"

    def save(text):
        path.write_bytes(text.encode())
        return path

    return save


def test_a_desks_cases_follow_the_shipped_ones(saved):
    path = saved(
        "\ufeffQuestion,Kind,Meetings,Expect,Evidence,History\r\n"
        '"E aí, Selic?",Followup,1-3 5,"9,25 & alta | subiu",ata 2 14|C2 ¶5 decidiu,Oi|Tudo\r\n'
    )
    *shipped, own = load_cases(True, path)
    assert shipped == load_cases(True)
    assert own == Case(
        id="desk-followup-1",
        kind="followup",
        question="E aí, Selic?",
        meetings=(1, 2, 3, 5),
        expect=(("9,25",), ("alta", "subiu")),
        evidence=(Anchor("ata", 2, 14), Anchor("comunicado", 2, 5, "decidiu")),
        history=("Oi", "Tudo"),
    )


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("rate;Selic?;;9;", "the kind 'rate' is none of"),
        ("decision;;;9;", "the question is blank"),
        ("decision;Selic?;;;", "give expect, evidence or results"),
        ("abstain;Selic?;;9;", "has no expect, evidence or results"),
        ("decision;Selic?;5-2;9;", "'5-2' is not a meeting"),
        ("decision;Selic?;maio;9;", "'maio' is not a meeting"),
        ("topic;Fiscal?;;;A280", "'A280' is not a paragraph"),
    ],
)
def test_a_bad_case_is_named_by_file_line_and_cause(saved, row, cause):
    with pytest.raises(CopomError, match=r"desk\.csv, line 2: ") as error:
        read_cases(saved(f"kind;question;meetings;expect;evidence\n{row}"))
    assert cause in str(error.value)


def test_a_missing_or_empty_file_is_an_error(saved, tmp_path):
    with pytest.raises(CopomError, match="No such file"):
        load_cases(False, tmp_path / "nowhere.csv")
    with pytest.raises(CopomError, match="no cases"):
        load_cases(False, saved("kind;question\n"))


@given(
    st.sampled_from(["A{} §{}", "a{} {}", "Ata {} § {}"]), st.integers(1, 999), st.integers(1, 99)
)
def test_an_anchor_reads_as_a_reply_prints_it_or_as_it_is_typed(saved, form, meeting, paragraph):
    path = saved(f"kind;question;evidence\ntopic;Fiscal?;{form.format(meeting, paragraph)}")
    assert read_cases(path)[0].evidence == (Anchor("ata", meeting, paragraph),)


def test_results_and_needs_are_read(saved, sample_corpus):
    rows = "count;A?;2 3;−0,4 ± 0,05 & Sim at 2-3;Selic|IPCA 2030\n"
    rows += "count;B?;3;1;focus\ncount;C?;;1;ipca 2031"
    held, stale, unfinished = read_cases(saved(f"kind;question;meetings;results;needs\n{rows}"))
    assert held.results == (
        Expected(value=-0.4, signed=True, tolerance=0.05),
        Expected(value=True, meetings=(2, 3)),
    )
    assert [c.applies_to(sample_corpus) for c in (held, stale, unfinished)] == [True, False, False]


@pytest.mark.parametrize(
    ("cells", "cause"), [("2 em 150;", "is not a result"), ("2;pib", "the need 'pib' is none of")]
)
def test_a_bad_result_or_need_is_named(saved, cells, cause):
    with pytest.raises(CopomError, match=f"line 2: .*{cause}"):
        read_cases(saved(f"kind;question;results;needs\ncount;Quantas?;{cells}"))


def test_every_shipped_set_loads_and_a_bad_line_is_named(saved):
    sets = list((Path(__file__).parents[2] / "evals" / "sets").glob("*.jsonl"))
    assert sets
    assert all(map(read_set, sets))
    with pytest.raises(CopomError, match=r"line 2: .*needs expect, results or evidence"):
        read_set(saved('\n{"id": "a", "kind": "count", "question": "?", "answerable": true}'))
