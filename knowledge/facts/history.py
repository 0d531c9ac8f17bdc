"""The path of the Selic target: every decision, the moves between meetings, and the cycles."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.facts.model import MeetingFacts
from knowledge.sources.snapshot import SelicMove


class Step(NamedTuple):
    move: SelicMove
    passage: Passage | None = None  # the source, for a decision that the history doesn't have yet


def steps(corpus: Corpus) -> list[Step]:
    """Oldest first. Only a meeting newer than the history has its documents read."""
    found = [Step(move) for move in corpus.selic]
    recorded = found[-1].move.meeting if found else 0
    for facts in (corpus.facts(meeting) for meeting in corpus.meetings if meeting > recorded):
        if facts.stated and facts.selic is not None:
            move = SelicMove(facts.meeting, facts.date, False, facts.selic)
            found.append(Step(move, facts.stated.passage))
    return found


def decided(corpus: Corpus) -> list[int]:
    """The meetings of which there is a document or a recorded decision."""
    return sorted({*corpus.meetings, *(move.meeting for move in corpus.selic)})


def direction_of(step: float | None) -> str | None:
    return None if step is None else "hike" if step > 0 else "cut" if step < 0 else "hold"


def cycles(corpus: Corpus, until: int) -> Iterator[list[MeetingFacts]]:
    """Unbroken runs of hikes, of cuts and of holds: the one with that meeting, then the earlier."""
    facts = (corpus.facts(meeting) for meeting in reversed(decided(corpus)) if meeting <= until)
    runs = groupby(facts, lambda each: direction_of(each.change_bp))
    return (list(run)[::-1] for direction, run in runs if direction)
