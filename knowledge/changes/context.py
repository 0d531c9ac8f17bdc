"""What a sentence needs to stand alone: who is speaking, and what it points back at."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from knowledge.changes.words import signals
from knowledge.documents.model import Passage
from knowledge.facts.model import MeetingFacts, Vote
from knowledge.facts.moves import read_moves
from knowledge.facts.rolls import count
from knowledge.index.terms import stem, terms
from knowledge.text import fold

CampSide = Literal["majority", "minority"]

_LONGEST_OPENING = 12  # words; further in, a pointer is taken to refer to its own sentence
_OTHER: dict[CampSide | None, CampSide] = {"majority": "minority", "minority": "majority"}


class Camp(NamedTuple):
    """Some of the members, and the sentence that introduces them."""

    side: CampSide | None  # None where the text doesn't tell
    opening: Passage


def camps_in(sentences: Iterable[Passage], facts: MeetingFacts) -> dict[Passage, Camp]:
    """The sentences that introduce a camp, and those after them that plainly go on with it.

    A camp ends with its paragraph, so any whole paragraphs will do.
    """
    camps: dict[Passage, Camp] = {}
    camp: Camp | None = None
    for passage in sentences:
        text = fold(passage.text)
        camp = camp if passage.start else None
        if camp and signals("same_camp").search(text):
            camps[passage] = camp
        elif any(signals(name).search(text) for name in ("majority", "minority", "camp")):
            camps[passage] = camp = Camp(_side(text, facts, camp), passage)
        elif signals("everyone").search(text):
            camp = None
        elif camp and signals("they").search(text):
            camps[passage] = camp
    return camps


def antecedent(passage: Passage) -> Passage | None:
    """The earlier sentence that "esse movimento" or "dessa natureza" refers to."""
    text = fold(passage.text)
    for pointer in signals("pointer").finditer(text):
        noun = stem(pointer[pointer.lastindex or 0])
        opening = terms(text[: pointer.start()])
        if noun in opening:
            continue
        earlier = [replace(passage, start=n, stop=n + 1) for n in range(passage.start)][::-1]
        if naming := next((each for each in earlier if noun in terms(each.text)), None):
            return naming
        if len(opening) <= _LONGEST_OPENING:
            return _sentence_before(passage)
    return None


def _sentence_before(passage: Passage) -> Passage | None:
    if passage.start:
        return replace(passage, start=passage.start - 1, stop=passage.start)
    position = passage.paragraph.position
    above = passage.document.paragraphs[position - 1] if position else None
    if above is None or (above.role, above.section) != ("body", passage.paragraph.section):
        return None
    return Passage(passage.document, above, len(above.sentences) - 1, len(above.sentences))


def _side(text: str, facts: MeetingFacts, before: Camp | None) -> CampSide | None:
    sides: tuple[CampSide, ...] = ("majority", "minority")
    named = [side for side in sides if signals(side).search(text)]
    if len(named) == 1 and not signals("camp").search(text):
        return named[0]
    if named or facts.vote is None or facts.vote.unanimous:
        return None
    if before and text.startswith("outro grupo"):
        return _OTHER.get(before.side)
    return _side_by_vote(text, facts.vote, facts.change_bp)


def _side_by_vote(text: str, vote: Vote, decided_bp: float | None) -> CampSide | None:
    """By the camp's size, or by the step that it is said to want."""
    camp = signals("camp").search(text)
    if camp and camp[1]:
        sizes: dict[int | None, CampSide] = {
            vote.votes_for: "majority",
            vote.votes_against: "minority",
        }
        return sizes.get(count(camp[1]))
    wanted_bp = vote.dissent.change_bp if vote.dissent else None
    if decided_bp is None or wanted_bp is None or decided_bp * wanted_bp < 0:
        return None
    steps: dict[float, CampSide] = {abs(decided_bp): "majority", abs(wanted_bp): "minority"}
    if signals("smaller_step").search(text):
        return steps[min(steps)]
    step = read_moves(text)[0].step_bp
    return steps.get(abs(step)) if step else None
