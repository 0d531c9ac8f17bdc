"""The path of the Selic target: every decision, and the moves made between meetings."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.facts.model import basis_points
from knowledge.sources.snapshot import SelicMove


class Step(NamedTuple):
    move: SelicMove
    before: float | None  # unknown for the first target on file
    passage: Passage | None  # the source, for a decision that the history doesn't have yet

    @property
    def change_bp(self) -> float:
        return 0 if self.before is None else basis_points(self.move.target, self.before)

    @property
    def direction(self) -> int | None:
        return None if self.before is None else (self.change_bp > 0) - (self.change_bp < 0)


def steps(corpus: Corpus) -> list[Step]:
    """Oldest first. Only a meeting newer than the history has its documents read."""
    found: list[Step] = []
    for move in corpus.selic:
        follows = found and found[-1].move.meeting >= move.meeting - 1
        found.append(Step(move, found[-1].move.target if follows else None, None))
    recorded = found[-1].move.meeting if found else 0
    for facts in (corpus.facts(meeting) for meeting in corpus.meetings if meeting > recorded):
        if facts.stated and facts.selic is not None:
            move = SelicMove(facts.meeting, facts.date, False, facts.selic)
            found.append(Step(move, facts.previous, facts.stated.passage))
    return found


def runs(path: Sequence[Step]) -> list[list[Step]]:
    """Unbroken stretches of hikes, of cuts and of holds. The first two are the cycles."""
    return [list(run) for way, run in groupby(path, lambda s: s.direction) if way is not None]


def decisions(path: Sequence[Step]) -> list[Step]:
    return [step for step in path if not step.move.between_meetings]


def total_bp(path: Sequence[Step]) -> float:
    return sum(step.change_bp for step in path)
