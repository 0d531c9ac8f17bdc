import pytest

from evals.ablations import ablate
from evals.cases import load_cases
from knowledge.errors import CopomError


@pytest.fixture(scope="module")
def cases():
    return load_cases(invented=True)


def test_every_stage_is_measured_on_the_same_cases(sample_generation, cases):
    report = ablate(sample_generation, cases)

    rows = {row.name: row for row in report.stages}
    assert {"dense only", "BM25 only", "hybrid", "hybrid, reranked", "full"} <= rows.keys()
    assert len({(row.answerable, row.unanswerable) for row in report.stages}) == 1
    assert rows["full"].answered == rows["full"].answerable > 0
    assert rows["full"].declined == rows["full"].unanswerable > 0
    assert "embedding model" not in report.render()


def test_a_subject_is_expanded_once_and_a_rival_model_sees_named_meetings_only(
    sample_generation, encoders, cases
):
    expanded = []

    def expand(subject):
        expanded.append(subject)
        return subject

    report = ablate(sample_generation, cases, expand=expand, rival=encoders)

    full = report.stages[0]
    assert len(expanded) == full.answerable + full.unanswerable
    assert "full, expanded" in report.render()
    assert len(report.models) == 4
    assert 0 < report.models[0].answerable < full.answerable


def test_cases_that_search_does_not_decide_are_refused(sample_generation, cases):
    with pytest.raises(CopomError, match="nothing to ablate"):
        ablate(sample_generation, [case for case in cases if case.kind == "decision"])
