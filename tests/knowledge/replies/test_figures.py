import pytest

from knowledge.replies import figures
from knowledge.replies.projections import describe_projections
from tests.fakes.meetings import corpus_of

PARAGRAPHS = [
    (
        "No cenário de referência, com o câmbio partindo de R$4,80/US$, o Copom projeta inflação "
        "em 4,0% para 2041 e 3,4% para o terceiro trimestre de 2042, atual horizonte relevante."
    ),
    "Em cenário alternativo, com a Selic constante, o Copom projeta inflação em 3,7% para 2041.",
]


@pytest.fixture(scope="module")
def corpus():
    return corpus_of({("comunicado", 2): PARAGRAPHS})


@pytest.mark.parametrize(
    ("scenario", "leading", "other"),
    [(None, "4,0%", "3,7%"), ("basic", "4,0%", "3,7%"), ("constant", "3,7%", "4,0%")],
)
def test_the_scenario_asked_for_leads_and_the_other_follows(corpus, scenario, leading, other):
    reply = describe_projections(corpus, 2, "pt", periods=["2041"], scenario=scenario)
    first, rest = reply.text.split("\n", 1)
    assert f"{leading} em 2041" in first
    assert other not in first
    assert f"{other} em 2041" in rest


@pytest.mark.parametrize(
    "asked", [{"periods": ["2042"]}, {"scenario": "hybrid"}, {"index": "free"}], ids=str
)
def test_a_projection_that_was_not_made_is_abstained(corpus, asked):
    assert describe_projections(corpus, 2, "pt", **asked).status == "abstained"


def test_the_horizon_is_set_against_the_target(corpus):
    assert "3.4%, 0.4 pp above the 3.0% target" in figures.describe_facts(corpus, 2, "en").text


def test_the_exchange_rate_leads_with_its_scenario(corpus):
    first = figures.describe_exchange_rate(corpus, 2, "pt").text.splitlines()[0]
    assert "R$ 4,80/US$ (cenário de referência" in first
