"""However the decision and the vote are worded, each is right or withheld, and never wrong."""

from random import Random

import pytest

from tests.fakes.meetings import facts_of
from tests.knowledge.facts.rewordings import invent

CASES = 1000


def read(case):
    return facts_of(*case.paragraphs, title=case.title, previous=case.previous)


def is_right(vote, camps):
    (majority, _), *others = camps
    dissent = vote.dissent
    return (
        vote.votes_for in (None, len(majority))
        and vote.votes_against == sum(len(names) for names, _ in others)
        and list(vote.majority) in ([], majority)
        and len(others) <= 1
        and (not dissent or list(dissent.names) in ([], others[0][0]))
        and (not dissent or dissent.rate in (None, others[0][1]))
    )


@pytest.fixture(scope="module")
def readings():
    cases = [invent(Random(seed)) for seed in range(CASES)]
    return [(case, read(case)) for case in cases]


def test_the_rate_is_right_or_withheld(readings):
    for case, facts in readings:
        withheld = [doubt for doubt in facts.withheld if doubt.fact == "rate"]
        assert facts.selic == (None if withheld else case.rate), case
        assert all(doubt.passages for doubt in withheld), case


def test_the_vote_is_right_or_withheld(readings):
    for case, facts in readings:
        withheld = any(doubt.fact == "vote" for doubt in facts.withheld)
        assert not facts.vote if withheld else is_right(facts.vote, case.camps), case


def test_withholding_is_not_how_the_reader_stays_right(readings):
    titled = [facts for case, facts in readings if "%" in case.title]
    assert sum(facts.selic is not None for facts in titled) > 0.5 * len(titled)
    assert sum(bool(facts.vote and facts.vote.dissent) for _, facts in readings) > 0.05 * CASES
    assert sum(bool(facts.vote and facts.vote.unanimous) for _, facts in readings) > 0.2 * CASES
