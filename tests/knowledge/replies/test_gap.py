import pytest

from knowledge.queries.model import Query
from knowledge.replies.gap import describe_gap
from knowledge.replies.outlook import describe_next
from knowledge.replies.queries import describe_query
from knowledge.replies.surprises import describe_surprises
from knowledge.reply import Chart
from tests.fakes.meetings import corpus_of, survey

PROJECTED = "No cenário de referência, o Copom projeta inflação em {}% para 2042."
SELIC = [(1, 10.0), (2, 9.5), (3, 9.0)]


def corpus_with(*rows):
    documents = {
        ("comunicado", 2): [PROJECTED.format("3,6")],
        ("comunicado", 3): [PROJECTED.format("3,4")],
    }
    return corpus_of(documents, SELIC, rows)


def test_the_gap_has_the_surprise_the_inflation_table_and_a_chart():
    corpus = corpus_with(
        survey("R3/2041", "2041-04-18", 9.25),
        survey("R3/2041", "2041-04-18", 9.0, base=1),
        survey("2042", "2041-03-08", 3.71, "IPCA"),
        survey("2042", "2041-04-18", 3.8512, "IPCA"),
    )
    reply = describe_gap(corpus, 3, "pt")
    assert "Surpresa de −25 pb contra o Focus de 18/04/2041 (9,25%)" in reply.text.splitlines()[0]
    assert "80 respostas · mediana dos últimos 5 dias úteis: 9,00%" in reply.text
    assert ["2042", "3,4", "3,85", "−0,5", "−0,1", "3,0"] in [
        row.split()[:6] for row in reply.text.splitlines()
    ]
    assert any(isinstance(block, Chart) for block in reply.blocks)
    found = reply.to_json()
    assert found["selic"].items() >= {"decided": 9, "expected": 9.25, "surprise_bp": -25}.items()
    assert found["inflation"][0].items() >= {"period": "2042", "focus": 3.85, "gap": -0.5}.items()


@pytest.mark.parametrize(("language", "stale"), [("pt", "defasada"), ("en", "stale")])
@pytest.mark.parametrize("median", [9.0, 9.25])
def test_a_stale_survey_is_said_to_be_and_is_never_called_a_surprise(language, stale, median):
    reply = describe_gap(corpus_with(survey("R3/2041", "2041-04-15", median)), 3, language)
    assert stale in reply.text.splitlines()[0]
    assert "surpr" not in reply.text.lower()


def test_a_survey_published_after_the_decision_is_labelled_and_stays_out_of_the_figures():
    reply = describe_gap(corpus_with(survey("R3/2041", "2041-04-22", 9.25)), 3, "pt")
    assert "só divulgado após a decisão" in reply.text
    assert reply.data["selic"]["expected"] is None


@pytest.mark.parametrize(
    ("meeting", "day", "shown"), [(8, "2041-12-06", True), (7, "2041-11-01", False)]
)
def test_the_year_end_median_stands_in_only_for_the_years_last_meeting(meeting, day, shown):
    corpus = corpus_of(
        {("comunicado", meeting): [PROJECTED.format(3)]},
        [(meeting, 8.0)],
        [survey("2041", day, 8.25)],
    )
    assert ("para o fim de 2041" in describe_gap(corpus, meeting, "pt").text) == shown


def test_with_nothing_to_compare_the_gap_abstains_and_keeps_its_shape():
    found = describe_gap(corpus_with(), 3, "pt").to_json()
    assert (found["status"], found["selic"]["decided"]) == ("abstained", 9)
    assert found["inflation"][0]["gap"] is None


def test_the_next_meeting_shows_how_expectations_moved_since_the_last():
    corpus = corpus_with(
        survey("R4/2041", "2041-04-18", 9.0), survey("R4/2041", "2041-05-10", 8.75)
    )
    first, second, *_ = describe_next(corpus, "pt").text.splitlines()
    assert "espera Selic de 8,75% (corte de 25 pb" in first
    assert "Mudou −25 pb desde o Copom 3" in second
    assert describe_gap(corpus, 4, "pt").text == describe_next(corpus, "pt").text


def test_a_survey_older_than_the_last_decision_implies_no_step():
    first = describe_next(
        corpus_with(survey("R4/2041", "2041-03-08", 9.5)), "pt"
    ).text.splitlines()[0]
    assert "defasada" in first
    assert "alta" not in first


def test_a_range_counts_stale_differences_among_its_surprises_and_says_how_many():
    corpus = corpus_with(
        survey("R2/2041", "2041-03-08", 9.75), survey("R3/2041", "2041-04-15", 9.25)
    )
    first = describe_surprises(corpus, [1, 2, 3], "en").text.splitlines()[0]
    assert "Surprises: 2 of 2" in first
    assert "stale survey: 1" in first
    assert "no survey on file: 1" in first


def focus(corpus, indicator, **scope):
    where = [{"field": "indicator", "value": indicator}, {"field": "period", "value": "2042"}]
    asked = {"table": "focus", "scope": scope, "where": where, "fields": ["median"]}
    return describe_query(Query.model_validate(asked | {"pick": {"order": "last"}}), corpus, "pt")


def test_focus_until_a_day_gives_the_survey_that_then_stood():
    medians = [("2041-05-03", 1.5), ("2041-05-10", 1.9)]
    corpus = corpus_with(*(survey("2042", day, median, "PIB Total") for day, median in medians))
    reply = focus(corpus, "PIB Total", until="2041-05-05")
    assert reply.text.startswith("Focus de 03/05/2041 (PIB, para 2042): mediana 1,50%")
    assert focus(corpus, "PIB Total", since="2041-06-17").status == "abstained"


def test_focus_for_a_meeting_follows_the_rule_and_cites_that_meeting():
    corpus = corpus_with(survey("2042", "2041-04-18", 8.0), survey("2042", "2041-04-24", 7.5))
    reply = focus(corpus, "Selic", meetings=[3])
    assert reply.results[0].value == 8.0
    assert reply.citations[0].meeting == 3
