"""Each table's rules, on the sample: hike at 2, holds at 3 and 4, cuts at 5 (5×2) and 6."""

import pytest
from pydantic import ValidationError

from knowledge.errors import BadInputError
from knowledge.queries.execution import execute
from knowledge.queries.fields import TABLES, fields_of
from knowledge.queries.model import Query
from knowledge.replies.queries import describe_query
from tests.fakes.meetings import corpus_of, survey

HELD = {("comunicado", 1): ["O Copom decidiu manter a taxa Selic em 10,00% a.a."]}


def query_of(table="meetings", scope=None, fields="", measure="list", by=None, **equal):
    where = [{"field": name, "value": value} for name, value in equal.items()]
    parts = {"scope": scope or {}, "fields": fields.split(), "where": where, "group_by": by}
    return Query.model_validate({"table": table, "measure": measure, **parts})


@pytest.fixture
def cells(sample_corpus):
    def read(table, fields, *meetings, corpus=sample_corpus, **equal):
        rows = execute(query_of(table, {"meetings": meetings}, fields, **equal), corpus).rows
        return [tuple(row[name] for name in fields.split()) for row in rows]

    return read


@pytest.fixture
def told(sample_corpus):
    return lambda *parts, **more: describe_query(query_of(*parts, **more), sample_corpus, "en")


@pytest.mark.parametrize("table", TABLES)
def test_every_declared_field_is_produced(request, table):
    """What the sample lacks, such as a bias or an outturn to err from, the real data must have."""
    keys = {"mentions": {"phrase": "inflação"}, "focus": {"indicator": ["IPCA", "Selic"]}}
    keys["focus"]["period"] = ["2024", "2031", "R5/2031"]
    keys["projections"] = {"scenario": "reference"}

    def lacking(corpus, names):
        query = query_of(table, {"meetings": corpus.meetings[-90:]}, **keys.get(table, {}))
        rows = execute(query, corpus).considered
        rows = [*rows, *execute(query_of(table, **keys.get(table, {})), corpus).considered]
        return [name for name in names if all(row[name] is None for row in rows)]

    if rest := lacking(request.getfixturevalue("sample_corpus"), fields_of(table)):
        assert lacking(request.getfixturevalue("real_corpus"), rest) == []


def test_a_hold_ends_a_cycle_and_a_total_includes_moves_between_meetings(cells):
    rates = [(1, 10.0), (2, 9.5), (2, 9.0, corpus_of(HELD).calendar.days[2].replace(day=27))]
    corpus = corpus_of(HELD, [*rates, (3, 8.75), (4, 8.75), (5, 8.5), (6, 9.0)])
    cycles = cells("cycles", "count net first_step last_step", corpus=corpus)
    assert cycles == [(2, -125, 50, 25), (1, -25, 25, 25), (1, 50, 50, 50)]
    assert cells("cycles", "count", 4, corpus=corpus, direction="hold") == [(1,)]
    assert cells("meetings", "step net place", 2, 3, corpus=corpus) == [
        (-50, -100, 1),
        (-25, -25, 2),
    ]


def test_a_split_vote_has_its_sides(cells):
    sigma = cells("votes", "side wanted lean allies", 5, member="sigma")
    assert sigma == [("minority", -50, -25, {"Diretora Ômega"})]
    assert cells("meetings", "tally dissent_lean", 4, 5) == [("7×0", 0), ("5×2", -25)]


@pytest.mark.parametrize(("name", "cause"), [("Diretora", "could be any of"), ("Pi", "no member")])
def test_a_name_must_be_one_members(cells, name, cause):
    with pytest.raises(BadInputError, match=cause):
        cells("votes", "side", member=name)


def test_a_real_member_goes_by_any_name_that_is_unique(cells, real_corpus):
    assert len(cells("meetings", "rate", corpus=real_corpus, president="Ilan")) == 21
    governor = cells("meetings", "president", 150, corpus=real_corpus, president="Meirelles")
    assert "Henrique" in governor[0][0]


def test_a_count_of_votes_has_the_unit_of_what_it_counts(told):
    assert told("votes", {"meetings": [5]}, measure="count").results[0].unit == "members"
    assert told("votes", measure="count", member="Sigma").results[0].unit == "meetings"
    assert told("votes", measure="count").results[0].unit == "votes"


def test_an_outturn_compounds_twelve_months_and_an_unfinished_year_has_none(cells):
    assert cells("series", "outturn year", month=12) == [(4.08, 2029), (5.72, 2030)]
    assert cells("projections", "error", period="2031") == []


def test_an_error_is_the_projection_minus_the_outturn(cells, real_corpus):
    erred = cells("projections", "projection outturn error", 235, corpus=real_corpus, period="2021")
    assert erred == [(3.4, 10.06, -6.66)]


def test_the_real_rate_divides_and_needs_a_survey(cells):
    assert cells("meetings", "real_rate", 6) == [(round(100 * (1.085 / 1.0366 - 1), 2),)]
    assert cells("meetings", "real_rate", corpus=corpus_of(HELD, [(1, 10.0)])) == []


@pytest.mark.parametrize(
    ("day", "found"),
    [
        ("2041-01-28", []),
        ("2041-01-25", [(25, False)]),
        ("2041-01-16", [(25, True)]),
        ("2041-01-15", []),
    ],
)
def test_a_surprise_follows_the_focus_rule(cells, day, found):
    corpus = corpus_of(HELD, [(1, 10.0)], [survey("R1/2041", day, 9.75)])
    assert cells("meetings", "surprise stale", corpus=corpus) == found


def test_a_meeting_has_a_month_and_a_change_of_exchange_rate(cells, told):
    assert cells("meetings", "fx_change", 1, 2, 3) == [(0.15,), (-0.05,)]
    assert "in May" in told(measure="count", month=5).text


def test_a_phrase_is_whole_words_and_enters_and_leaves(cells):
    said = {"phrase": "BASTANTE  prolongado", "document": "comunicado"}
    states = cells("mentions", "used entered left", 2, 3, 4, **said)
    assert states == [(False, False, False), (True, True, False), (False, False, True)]
    assert cells("mentions", "uses", phrase="astante prolongado", used=True) == []


def test_an_english_phrase_is_unknown_where_there_is_no_english(cells, told):
    assert cells("mentions", "used meeting", phrase="record grain harvest")[0] == (True, 5)
    assert {meeting for _, meeting in cells("mentions", "used meeting", phrase="labor")} == {5, 6}
    found = told("mentions", measure="exists", phrase="record grain harvest", used=True)
    assert found.text.startswith("Yes")
    assert "4 meetings (1 to 4)" in found.text
    for phrase in ("record grain harvest", "harvest of doom"):
        reply = told("mentions", {"meetings": [4]}, measure="exists", phrase=phrase, used=True)
        assert (reply.status, reply.results) == ("abstained", ())


def test_a_no_says_in_which_language_it_looked(told):
    asked = {"scope": {"meetings": [5]}, "measure": "exists", "used": True}
    assert "only in the official English" in told("mentions", phrase="labor doom", **asked).text
    assert "are in Portuguese" in told("mentions", phrase="hawkish", **asked).text


def test_an_unknown_value_neither_meets_a_condition_nor_its_opposite(sample_corpus):
    for op in ("=", "!="):
        query = Query.model_validate({"where": [{"field": "step", "op": op, "value": 0}]})
        outcome = execute(query, sample_corpus)
        assert 1 not in outcome.meetings
        assert outcome.left_out == [1]


def test_what_a_nested_query_left_out_is_told(told):
    after_holds = told(scope={"of": query_of(direction="hold"), "shift": 1})
    assert after_holds.results[0].meetings == (4, 5)
    assert "Left out for lack of the figure: 1 meeting (2)" in after_holds.text


@pytest.mark.parametrize(
    ("table", "field", "lacking"),
    [("meetings", "step", "1 meeting"), ("series", "outturn", "11 periods")],
)
def test_a_mean_says_at_once_what_it_lacks(told, table, field, lacking):
    assert (
        f"not counting {lacking}" in told(table, fields=field, measure="mean").text.split("\n")[0]
    )


def test_a_breakdown_marks_a_list_that_it_cuts(real_corpus):
    query = query_of(measure="count", by="direction")
    cut, whole = (describe_query(query, real_corpus, "en", whole=w).text for w in (False, True))
    assert "…" in cut
    assert "…" not in whole


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"table": "projections", "period": "next year"}, "is no period"),
        ({"month": 13}, "is no month"),
        ({"table": "mentions", "phrase": "?"}, "has no word"),
        ({"table": "votes", "by": "allies"}, "can't be grouped by"),
        ({"table": "votes", "measure": "every", "member": "Alfa"}, "key field"),
    ],
)
def test_a_query_that_means_nothing_is_refused(parts, cause):
    with pytest.raises(ValidationError, match=cause):
        query_of(**parts)
