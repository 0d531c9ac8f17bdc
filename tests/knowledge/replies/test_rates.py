import datetime as dt

import pytest

from knowledge.replies.rates import describe_rates, streak_line
from knowledge.reply import plain_text
from tests.fakes.meetings import corpus_of

DECIDED = "Hoje o Copom decidiu fixar a taxa Selic em {}% ao ano, {}."
SELIC = [
    *[(1, 10.0), (2, 10.5), (3, 11.5), (4, 11.5), (5, 11.0)],
    *[(5, 10.75, dt.date(2041, 8, 20)), (6, 10.25)],
]
EVERY = range(1, 8)


@pytest.fixture(scope="module")
def corpus():
    """The history lacks meeting 7, which only its comunicado tells of."""
    documents = {
        ("comunicado", 3): [DECIDED.format("11,50", "por cinco votos a dois")],
        ("comunicado", 6): [DECIDED.format("10,25", "sem viés")],
        ("comunicado", 7): [DECIDED.format("10,00", "por unanimidade")],
    }
    return corpus_of(documents, SELIC)


@pytest.mark.parametrize(
    ("measure", "meetings", "words"),
    [
        ("hikes", EVERY, "2 hikes, adding to +150 bp, over the 7 meetings from 1"),
        ("cuts", EVERY, "3 cuts, adding to −125 bp"),
        ("holds", [4, 5], "1 hold over the 2 meetings"),
        ("total", [5, 6, 7], "Net −150 bp (−1.50 pp), from 11.50% to 10.00%"),
        ("total", [4, 5], "Net −50 bp"),
        ("total", [6, 7], "Net −75 bp (−0.75 pp), from 10.75%"),
        ("total", [2, 7], "Net +25 bp (+0.25 pp) over the 2 meetings"),
        ("peak", EVERY, "11.50%, in April 2041"),
        ("trough", [2, 3, 4], "10.50%, in March 2041"),
        ("cycle", EVERY, "3 cuts. Net −150 bp"),
        ("hike_cycle", [7], "2 hikes. Net +150 bp"),
        ("last_hike", EVERY, "Copom 3"),
        ("first_cut", EVERY, "Copom 5"),
        ("last_cut", EVERY, "Copom 7"),
        ("last_cut", [2, 3], "0 cuts"),
        ("largest_hike", EVERY, "hike of 100 bp"),
        ("last_dissent", EVERY, "Last dissent: April 2041"),
        ("dissents", EVERY, "Split votes: 1 of the 2 known"),
    ],
)
def test_each_measure_leads_with_its_answer_and_a_source(corpus, measure, meetings, words):
    reply = describe_rates(corpus, measure, meetings, "en")
    assert words in reply.text.splitlines()[0]
    assert reply.blocks[0].citations


def test_a_move_between_meetings_is_reported_apart_from_the_count(corpus):
    assert "under a bias: 1, adding to −25 bp" in describe_rates(corpus, "cuts", EVERY, "en").text


def test_a_later_meeting_with_no_known_vote_qualifies_the_last_dissent(corpus):
    assert "no known vote: 1" in describe_rates(corpus, "last_dissent", EVERY, "en").text


def test_meetings_without_a_decision_are_abstained(corpus):
    assert describe_rates(corpus, "hikes", [8, 9], "pt").status == "abstained"


@pytest.mark.parametrize(
    ("meeting", "words"),
    [
        (3, "2ª alta seguida, +150 pb no ciclo. Ritmo maior"),
        (5, "Primeiro corte após 1 manutenção."),
        (7, "3º corte seguido, −150 pb no ciclo. Ritmo menor"),
    ],
)
def test_a_decision_is_placed_in_its_run(corpus, meeting, words):
    assert plain_text(streak_line(corpus, meeting, "pt")).startswith(words)


def test_a_lone_move_between_meetings_is_not_a_run_of_decisions():
    selic = [(1, 10.0), (2, 10.0), (2, 9.5, dt.date(2041, 4, 1)), (3, 9.5)]
    assert streak_line(corpus_of({}, selic), 3, "pt") is None
