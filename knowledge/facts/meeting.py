"""One meeting's facts, from its documents and the Selic history."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from knowledge.documents.model import Document
from knowledge.facts.decision import Decision, read_band_decision, read_decision
from knowledge.facts.model import MeetingFacts, Vote, Withheld, basis_points
from knowledge.facts.projections import Outlook, read_outlook
from knowledge.facts.scenarios import read_old_reference
from knowledge.facts.votes import read_vote, vote_passages
from knowledge.sources.snapshot import SelicMove

PROJECTIONS_SINCE = dt.date(2016, 7, 20)  # meeting 200, when the documents began to give them


def read_facts(
    meeting: int,
    day: dt.date,
    documents: Sequence[Document],
    selic: Sequence[SelicMove],
    earlier: Iterable[Document] = (),
) -> MeetingFacts:
    """`earlier`, the previous meeting's documents, is read only if the history lacks it."""
    decided = [(doc, decision) for doc in documents if (decision := read_decision(doc))]
    decisions = [decision for _, decision in decided]
    recorded = next((m for m in selic if m.meeting == meeting and not m.between_meetings), None)
    previous = _rate_left_by(meeting - 1, selic, earlier)
    if previous is None and decisions:
        previous = _rate_before(decisions[0])
    outlook = read_outlook(documents) if day >= PROJECTIONS_SINCE else _old_outlook(documents)
    facts = MeetingFacts(
        meeting,
        day,
        stated=decisions[0].rate if decisions else None,
        recorded=recorded,
        previous=previous,
        conflict=_conflict(decisions, recorded, previous),
        bias=next((decision.bias for decision in decisions if decision.bias), None),
        vote=_agreed([read_vote(doc, decision, previous) for doc, decision in decided]),
        scenarios=outlook.scenarios,
        horizon=outlook.horizon,
        horizon_years=outlook.horizon_years,
        focus_ipca=outlook.focus_ipca,
    )
    return replace(facts, withheld=tuple(_withheld(facts, documents)))


def _withheld(facts: MeetingFacts, documents: Sequence[Document]) -> Iterator[Withheld]:
    if not documents or any(map(read_band_decision, documents)):
        return
    if facts.selic is None:
        stated = (facts.stated.passage,) if facts.stated else ()
        yield Withheld("rate", facts.conflict or "no sentence plainly gives the rate", stated)
    if facts.vote is None and (unread := [p for d in documents for p in vote_passages(d)]):
        yield Withheld("vote", "the sentences on the vote give no certain tally", tuple(unread))


def _rate_left_by(
    meeting: int, selic: Sequence[SelicMove], documents: Iterable[Document]
) -> float | None:
    """Its decision, or the last move that was made under its bias."""
    if targets := [move.target for move in selic if move.meeting == meeting]:
        return targets[-1]
    decision = next(filter(None, map(read_decision, documents)), None)
    may_have_moved = decision and decision.bias and decision.bias.value != "none"
    return decision.rate.value if decision and not may_have_moved else None


def _rate_before(decision: Decision) -> float | None:
    step = 0 if decision.move.direction == 0 else decision.move.step_bp
    return None if step is None else round(decision.rate.value - step / 100, 4)


def _conflict(
    decisions: Sequence[Decision], recorded: SelicMove | None, previous: float | None
) -> str | None:
    for decision in decisions:
        rate, move, kind = decision.rate.value, decision.move, decision.rate.passage.document.kind
        if recorded and rate != recorded.target:
            return f"the {kind} says {rate}% and the Selic history {recorded.target}%"
        if rate != decisions[0].rate.value:
            return f"the {kind} says {rate}% and the comunicado {decisions[0].rate.value}%"
        if previous is not None:
            change = basis_points(rate, previous)
            direction = (change > 0) - (change < 0)
            if move.direction not in (None, direction) or move.step_bp not in (None, change):
                return (
                    f"the move that the {kind} describes doesn't lead from {previous}% to {rate}%"
                )
    return None


def _agreed(readings: Sequence[Vote | None]) -> Vote | None:
    """The reading that tells most, unless the documents disagree."""
    votes = [vote for vote in readings if vote]
    if len({vote.votes_against for vote in votes}) != 1:
        return None
    return max(votes, key=lambda vote: (vote.votes_for is not None, vote.dissent is not None))


def _old_outlook(documents: Sequence[Document]) -> Outlook:
    return Outlook(
        tuple(filter(None, (read_old_reference(d) for d in documents if d.kind == "ata")))
    )
