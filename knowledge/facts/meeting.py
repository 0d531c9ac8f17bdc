"""One meeting's facts, from its documents and the Selic history."""

import datetime as dt
from collections.abc import Iterable, Sequence
from functools import lru_cache

from knowledge.documents.model import Document
from knowledge.facts.decision import bias_of, read_decision
from knowledge.facts.model import MeetingFacts, Vote, Withheld
from knowledge.facts.projections import Outlook, read_outlook
from knowledge.facts.scenarios import read_old_reference
from knowledge.facts.votes import read_vote
from knowledge.sources.snapshot import SelicMove

PROJECTIONS_SINCE = dt.date(2016, 7, 20)  # meeting 200, when the documents began to give them
TARGET_SINCE = dt.date(1999, 3, 4)  # meeting 33, the first to set a Selic target


def read_facts(
    meeting: int,
    day: dt.date,
    documents: Sequence[Document],
    selic: Sequence[SelicMove],
    earlier: Iterable[Document] = (),
) -> MeetingFacts:
    """`earlier`, the previous meeting's documents, is read only if the history lacks it."""
    if day < TARGET_SINCE:
        return MeetingFacts(meeting, day)
    recorded = next((m for m in selic if m.meeting == meeting and not m.between_meetings), None)
    previous = _rate_left_by(meeting - 1, selic, earlier)
    return _read(meeting, day, tuple(documents), recorded, previous)


@lru_cache(maxsize=1_000)  # generations share their unchanged documents, and so these too
def _read(
    meeting: int,
    day: dt.date,
    documents: tuple[Document, ...],
    recorded: SelicMove | None,
    previous: float | None,
) -> MeetingFacts:
    decision = read_decision(documents, previous, recorded.target if recorded else None)
    vote = read_vote(documents, decision)
    doubts = (decision.doubt, vote) if documents else ()
    outlook = read_outlook(documents) if day >= PROJECTIONS_SINCE else _old_outlook(documents)
    return MeetingFacts(
        meeting,
        day,
        stated=decision.stated,
        recorded=recorded,
        previous=decision.previous,
        conflict=decision.conflict,
        bias=bias_of(decision),
        vote=vote if isinstance(vote, Vote) else None,
        withheld=tuple(doubt for doubt in doubts if isinstance(doubt, Withheld)),
        scenarios=outlook.scenarios,
        horizon=outlook.horizon,
        horizon_years=outlook.horizon_years,
        focus_ipca=outlook.focus_ipca,
    )


def _rate_left_by(
    meeting: int, selic: Sequence[SelicMove], documents: Iterable[Document]
) -> float | None:
    """Its decision, or the last move that was made under its bias."""
    targets = {move.meeting: move.target for move in selic}
    if meeting in targets:
        return targets[meeting]
    decision = read_decision(list(documents), targets.get(meeting - 1))
    bias = bias_of(decision)
    return None if bias and bias.value != "none" else decision.rate


def _old_outlook(documents: Sequence[Document]) -> Outlook:
    return Outlook(
        tuple(filter(None, (read_old_reference(d) for d in documents if d.kind == "ata")))
    )
