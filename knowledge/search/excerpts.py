"""From ranked sentences to a few passages that can be read alone and don't repeat each other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from knowledge.documents.model import Passage
from knowledge.index.terms import spaced_terms
from knowledge.search.ranking import Candidate
from knowledge.search.roles import roles_of
from knowledge.text import fold

_CHARACTERS_A_HIT = 440
_WORTH_SHOWING = 6.5  # how far below the best sentence's score another may be
_SHORT_OPENING = 150
_SAME = 0.8  # the share of their terms that two wordings of one sentence have in common
_LEANS_BACK = re.compile(
    r"(?:(?:n|d|para |por |sob |diante d|em funcao d)?(?:ess[ae]s?|isso|tal|tais)|assim|portanto"
    r"|entretanto|no entanto|contudo|todavia|nao obstante|por outro|como consequencia|de fato"
    r"|em particular|concluiram|concordaram|avaliaram|ademais|alem disso|outros"
    r"|alguns membros|desse modo|com isso|porem|mas)\b"
)


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float


def distinct(ranked: Sequence[Candidate], limit: int) -> list[Candidate]:
    """The best `limit`, leaving out what another document or section only repeats."""
    kept: list[Candidate] = []
    for candidate in ranked:
        if len(kept) == limit:
            break
        if not any(_repeats(candidate.passage.text, other.passage.text) for other in kept):
            kept.append(candidate)
    return kept


def excerpts(ranked: Sequence[Candidate], limit: int, *, lead_in: bool = True) -> list[Hit]:
    """The best sentences, neighbours joined, within a length that suits a message.

    Without `lead_in`, none is preceded by the sentence that it leans on: a figure comes first.
    """
    hits: list[Hit] = []
    room = limit * _CHARACTERS_A_HIT
    for candidate in ranked:
        sentence = candidate.passage
        if hits and candidate.score < hits[0].score - _WORTH_SHOWING:
            break
        if any(_holds(hit.passage, sentence) for hit in hits):
            continue
        if hits and (len(sentence.text) > room or "formula" in roles_of(sentence)):
            continue
        place = next((n for n, hit in enumerate(hits) if _touch(hit.passage, sentence)), None)
        if place is not None:
            hits[place] = replace(hits[place], passage=_joined(hits[place].passage, sentence))
        elif len(hits) < limit:
            passage = _with_antecedent(sentence, hits, room) if lead_in else sentence
            hits.append(Hit(passage, candidate.score))
        room = limit * _CHARACTERS_A_HIT - sum(len(hit.passage.text) for hit in hits)
    return _with_sequels(hits, room)


def _with_sequels(hits: list[Hit], room: int) -> list[Hit]:
    """Spend what room is left on the sentences that carry a hit on: "Entretanto, …".

    A paragraph's short opening often only names its subject, so the best hit doesn't stop at one.
    """
    for place, hit in enumerate(hits):
        sequel = replace(hit.passage, start=hit.passage.stop, stop=hit.passage.stop + 1)
        quoted = any(sequel.text in other.passage.text for other in hits)
        only_opens = (place, sequel.start) == (0, 1) and len(hit.passage.text) < _SHORT_OPENING
        carries_on = only_opens or _LEANS_BACK.match(fold(sequel.text))
        if carries_on and not quoted and len(sequel.text) <= room:
            hits[place] = replace(hit, passage=_joined(hit.passage, sequel))
            room -= len(sequel.text)
    return hits


def _with_antecedent(sentence: Passage, hits: Sequence[Hit], room: int) -> Passage:
    """One that opens with "Esse risco…" needs the sentence before it."""
    if sentence.start == 0 or not _LEANS_BACK.match(fold(sentence.text)):
        return sentence
    wider = replace(sentence, start=sentence.start - 1)
    # The first hit may take half of the room for this; the others, their own share.
    fits = len(wider.text) <= (min(room, _CHARACTERS_A_HIT) if hits else room / 2)
    return wider if fits else sentence


def _repeats(text: str, other: str) -> bool:
    ours, theirs = set(spaced_terms(text).split()), set(spaced_terms(other).split())
    return len(ours & theirs) >= _SAME * max(len(ours), len(theirs))


def _same_paragraph(one: Passage, other: Passage) -> bool:
    return one.document is other.document and one.paragraph.position == other.paragraph.position


def _holds(passage: Passage, sentence: Passage) -> bool:
    return _same_paragraph(passage, sentence) and passage.start <= sentence.start < passage.stop


def _touch(one: Passage, other: Passage) -> bool:
    return _same_paragraph(one, other) and (one.stop == other.start or other.stop == one.start)


def _joined(one: Passage, other: Passage) -> Passage:
    return replace(one, start=min(one.start, other.start), stop=max(one.stop, other.stop))
