"""How the wording on a subject moved over many meetings, and where it turned.

The Copom copies each document from the last, so a turn is where words enter that the meetings just
before did not use on the subject. They count for more when they judge, and when they then stay.
"""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from itertools import groupby, pairwise

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from knowledge.changes.context import antecedent
from knowledge.changes.mentions import FollowedSubject, Mention, stemmed
from knowledge.changes.redline import Change
from knowledge.changes.stances import (
    Balance,
    Risk,
    neutral_rate,
    recent_meetings,
    risk_balance,
    risks,
)
from knowledge.changes.themes import Theme
from knowledge.changes.words import signals
from knowledge.data import load
from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.facts.model import Sourced
from knowledge.index.terms import terms
from knowledge.reply import DOCUMENT_KINDS, DocumentKind
from knowledge.text import fold

Stance = Sourced[float] | Sourced[Balance]
_Word = str | tuple[str, str]  # a term, or a pair of neighbours

_STATES: dict[str, Callable[[Corpus, int], Stance | None]] = {
    "neutral": neutral_rate,
    "risks": risk_balance,
}
_MEMORY = 3  # meetings looked back, to tell a new word from one that comes and goes
_LONG_MEMORY = 8
_FORESIGHT = 2  # and ahead, to tell what stayed from a passing remark
_RETURNING = 0.5  # a word last used within the long memory, against one that wasn't
_PASSING = 0.5  # a word that doesn't stay, against the 1 more for one that does
_JUDGING = 4.0
_PAIR = 0.25  # a new pairing of two words, against a new word
_COMUNICADO = 3  # whose every word the committee weighs
_ANNOUNCED = 1.8
_DROPPED = 0.5
_DWELT_ON = 0.45
_REJUDGED = 1.3
_AT_THE_START = 0.5  # a change from before the span
_DENSITY = 0.25
_NEXT_BEST = 0.7  # each further sentence, against the one before
_RELISTED = 100  # larger than any change of wording
_REWORDED = 0.55
_SLIGHTEST = 0.8
_QUOTES_TRIED = 5
_QUOTABLE = 200  # characters
_LEANING = 0.4
_WINDOW = 32  # documents: more than one turn looks at, back and ahead


@dataclass(frozen=True)
class Turn:
    meeting: int
    size: float  # 1 is about one new word that stays; infinite where a state changed
    choose: Callable[[], Change] | None = None  # put off, since few turns are ever shown
    entered: tuple[Risk, ...] = ()  # for the balance of risks: how its list changed
    left: tuple[Risk, ...] = ()

    @cached_property
    def change(self) -> Change | None:
        """The sentence that shows it best."""
        return self.choose() if self.choose else None

    @property
    def passage(self) -> Passage:
        return (self.change or (self.entered + self.left)[0]).passage


@dataclass(frozen=True)
class Evolution:
    turns: tuple[Turn, ...]  # every meeting at which the wording moved, in order
    states: tuple[Stance, ...]  # each value that the theme's figure or state took, in order
    latest: Passage  # from the last meeting that spoke of it
    standing_since: int  # the first of the unbroken run of meetings with that one's wording

    @property
    def by_size(self) -> list[Turn]:
        return sorted(self.turns, key=lambda turn: -turn.size)


def timeline(
    corpus: Corpus,
    subject: FollowedSubject,
    meetings: Collection[int],
    kinds: Collection[DocumentKind] = DOCUMENT_KINDS,
) -> Evolution | None:
    """None if those meetings never speak of it."""
    said = _Record(corpus, subject, kinds)
    if subject.theme:
        said = corpus.derived(_theme_records).setdefault((subject.theme, frozenset(kinds)), said)
    scope = [meeting for meeting in sorted(meetings) if said.has(meeting)]
    last = next((meeting for meeting in reversed(scope) if said.at(meeting)), None)
    if last is None:
        return None
    reformatted = recent_meetings(corpus)[:1]  # when every sentence was new, whatever it said
    turns = {m: turn for m in scope if m not in reformatted and (turn := said.turn(m))}
    if opening := turns.get(scope[0]):
        turns[scope[0]] = replace(opening, size=opening.size * _AT_THE_START)
    key = subject.theme.key if subject.theme else ""
    if key == "risks":
        turns |= {meeting: turn for meeting in scope if (turn := _relisted(corpus, meeting))}
    states = list(_states(corpus, _STATES[key], scope)) if key in _STATES else []
    for meeting, state in states:
        before = _STATES[key](corpus, meeting - 1)
        if _position(state) != _position(before) and state.passage.document.kind in kinds:
            turn = turns.get(meeting) or Turn(meeting, 0)
            choose = partial(said.change, state.passage)
            turns[meeting] = replace(turn, size=math.inf, choose=choose)
    return Evolution(
        tuple(turns[meeting] for meeting in sorted(turns)),
        tuple(state for _, state in states),
        max(said.at(last), key=lambda mention: mention.weight).passage,
        said.standing_since(last),
    )


def _states(
    corpus: Corpus, read: Callable[[Corpus, int], Stance | None], scope: Sequence[int]
) -> Iterator[tuple[int, Stance]]:
    known = [(meeting, state) for meeting in scope if (state := read(corpus, meeting))]
    return (next(run) for _, run in groupby(known, lambda item: item[1].value))


def _position(state: Stance | None) -> float | str | None:
    """To call the risks symmetric is no move from having named no skew."""
    return None if not state or state.value in ("symmetric", "two_sided") else state.value


def _relisted(corpus: Corpus, meeting: int) -> Turn | None:
    now, before = risks(corpus, meeting), risks(corpus, meeting - 1)
    entered = tuple(risk for risk in now if risk.since == meeting)
    left = tuple(risk for risk in before if risk.identity not in {r.identity for r in now})
    if not (now and before and (entered or left)):
        return None
    return Turn(meeting, _RELISTED + len(entered) + len(left), None, entered, left)


class _Record:
    """What each meeting said on one subject, read as it is needed."""

    def __init__(
        self, corpus: Corpus, subject: FollowedSubject, kinds: Collection[DocumentKind]
    ) -> None:
        self._corpus, self._subject, self._kinds = corpus, subject, kinds
        self.at, self.turn = cache(self._at), cache(self._turn)
        self._words = lru_cache(_WINDOW)(self._words_in)

    def has(self, meeting: int) -> bool:
        return any(self._corpus.document(kind, meeting) for kind in self._kinds)

    def _at(self, meeting: int) -> list[Mention]:
        documents = [d for d in self._corpus.documents_of(meeting) if d.kind in self._kinds]
        return [mention for document in documents for mention in self._subject.mentions(document)]

    def _turn(self, meeting: int) -> Turn | None:
        """An ata's repetition of its comunicado counts once."""
        sizes = {m: size for kind in DOCUMENT_KINDS for m, size in self._entering(meeting, kind)}
        for kind in DOCUMENT_KINDS:
            for shown, size in self._leaving(meeting, kind):
                sizes[shown] = max(size, sizes.get(shown, 0))
        distinct: dict[tuple[str, ...], Mention] = {}
        for mention in sorted(sizes, key=lambda m: -sizes[m]):
            distinct.setdefault(mention.terms, mention)
        ranked = list(distinct.values())
        size = sum(sizes[mention] * _NEXT_BEST**place for place, mention in enumerate(ranked))
        if not ranked or size < _SLIGHTEST * ranked[0].weight:
            return None
        tried = {mention: sizes[mention] for mention in ranked[:_QUOTES_TRIED]}
        return Turn(meeting, size * self._emphasis(meeting), partial(self._best, tried, meeting))

    def _best(self, sizes: Mapping[Mention, float], meeting: int) -> Change:
        best = max(sizes, key=lambda m: sizes[m] * _quotable(m, meeting)).passage
        return Change("dropped", best) if best.document.meeting < meeting else self.change(best)

    def _emphasis(self, meeting: int) -> float:
        """Above 1 where more is said of it than before, or the comunicado judges it otherwise."""
        now, before = (1 + sum(m.weight for m in self.at(n)) for n in (meeting, meeting - 1))
        used = self._used([meeting - 1, meeting], "comunicado")
        judging = [words & _listed("judging") for words in used]
        either = set().union(*judging)
        rejudged = sum(_share(word, judging) < 1 for word in either) / max(1, len(either))
        return math.pow(now / before, _DWELT_ON) * (1 + _REJUDGED * rejudged)

    def change(self, passage: Passage) -> Change:
        """The sentence as a rewording of the nearest at the meeting before, if one is near."""
        words, document = stemmed(passage.text), passage.document
        earlier = [mention.passage for mention in self.at(document.meeting - 1)]
        earlier.sort(key=lambda other: other.document.kind != document.kind)
        (place,) = _nearest([words], [stemmed(other.text) for other in earlier])
        if place is None:
            return Change("added", passage)
        is_kept = words == stemmed(earlier[place].text)
        return Change("kept" if is_kept else "reworded", passage, earlier[place])

    def standing_since(self, meeting: int) -> int:
        """A comunicado whose ata isn't out yet is compared with comunicados."""
        kinds = {document.kind for document in self._corpus.documents_of(meeting)}

        def wording(of: int) -> set[tuple[str, ...]]:
            return {mention.terms for mention in self.at(of) if _kind(mention) in kinds}

        since = meeting
        while wording(since - 1) == wording(meeting):
            since -= 1
        return since

    def _entering(self, meeting: int, kind: DocumentKind) -> Iterator[tuple[Mention, float]]:
        """What an ata takes from an earlier comunicado is old; the other way, it is promoted."""
        if not (mentions := self._in(meeting, kind)):
            return
        known = self._used(range(meeting - _LONG_MEMORY, meeting), kind)
        later = self._used(range(meeting + 1, meeting + 1 + _FORESIGHT), kind)
        old = [*known[-1:], *self._used([meeting - 1], "comunicado")]
        new = self._used([meeting], kind)[0].difference(*old) if known else set()
        unheard = new.difference(*known)
        passing = new.difference(*later) if later else set()
        recent = known[-_MEMORY:]
        for mention in mentions:
            size = 0.0
            for word in filter(new.__contains__, _words_of(mention.terms)):
                fresh = 1 if word in unheard else (1 - _share(word, recent)) * _RETURNING
                stays = 0 if word in passing else _share(word, later) if later else 1 / 2
                size += _worth(word) * fresh * (_PASSING + stays)
            if size and _pattern("announcing").search(mention.passage.text):
                yield mention, _scaled(size + _JUDGING, mention) * _ANNOUNCED
            else:
                yield mention, _scaled(size, mention)

    def _leaving(self, meeting: int, kind: DocumentKind) -> Iterator[tuple[Mention, float]]:
        """Words that had stood and are gone, shown by the sentence's successor if it has one."""
        if not (mentions := self._in(meeting - 1, kind)):
            return
        before = self._used(range(meeting - _MEMORY, meeting - 1), kind)
        if not self._corpus.document(kind, meeting) or not before:
            return
        later = self._used(range(meeting, meeting + _FORESIGHT), kind)
        left = self._used([meeting - 1], kind)[0].difference(*later)
        gone = left.difference(left.difference(*before))
        now = sorted(self.at(meeting), key=lambda other: _kind(other) != kind)
        losing = [mention for mention in mentions if not gone.isdisjoint(_words_of(mention.terms))]
        places = _nearest([m.terms for m in losing], [other.terms for other in now])
        for mention, place in zip(losing, places, strict=True):
            lost = filter(gone.__contains__, _words_of(mention.terms))
            size = _scaled(sum(_worth(word) * _share(word, before) for word in lost), mention)
            if place is None:
                yield mention, size * _DROPPED
            elif now[place].terms != mention.terms:
                yield now[place], size * _DROPPED

    def _in(self, meeting: int, kind: DocumentKind) -> list[Mention]:
        return [mention for mention in self.at(meeting) if _kind(mention) == kind]

    def _used(self, meetings: Iterable[int], kind: DocumentKind) -> list[set[_Word]]:
        """The words on the subject in each of these meetings' documents that is on file."""
        return [words for m in meetings if (words := self._words(m, kind)) is not None]

    def _words_in(self, meeting: int, kind: DocumentKind) -> set[_Word] | None:
        if not self._corpus.document(kind, meeting):
            return None
        return set().union(*(_words_of(mention.terms) for mention in self._in(meeting, kind)))


def _theme_records(_: Corpus) -> dict[tuple[Theme, frozenset[DocumentKind]], _Record]:
    """A theme has many sentences and is asked for often, so what was read of it is kept."""
    return {}


def _kind(mention: Mention) -> DocumentKind:
    return mention.passage.document.kind


def _nearest(
    sentences: Sequence[tuple[str, ...]], others: Sequence[tuple[str, ...]]
) -> list[int | None]:
    """For each, the place of the first that is most like it, if it is that sentence reworded."""
    if not (sentences and others):
        return [None] * len(sentences)
    alike = process.cdist(
        sentences,
        others,
        scorer=Indel.normalized_similarity,
        score_cutoff=_REWORDED,
        dtype=np.float64,
    )
    return [int(row.argmax()) if row.any() else None for row in alike]


def _share(word: _Word, documents: Sequence[set[_Word]]) -> float:
    return sum([word in words for words in documents]) / len(documents)


def _scaled(size: float, mention: Mention) -> float:
    """Ten new words are not ten turns, and a long sentence has more of them by chance."""
    weight = mention.weight * (_COMUNICADO if _kind(mention) == "comunicado" else 1)
    return weight * math.sqrt(size) * math.pow(min(1, size / len(mention.terms)), _DENSITY)


def _quotable(mention: Mention, meeting: int) -> float:
    """Plainly on the subject, short, of that meeting, and what a desk would look at first."""
    passage = mention.passage
    leans = passage.document.meeting != meeting or antecedent(passage)
    stands_out = (not passage.start) + bool(signals("closely_watched").search(fold(passage.text)))
    brevity = math.sqrt(min(1, _QUOTABLE / len(passage.text)))
    return mention.weight**2 * brevity * (1 + stands_out / 2) * (_LEANING if leans else 1)


@lru_cache(maxsize=2_000)
def _words_of(said: tuple[str, ...]) -> tuple[_Word, ...]:
    """Each word and each pair of neighbours. Figures and dates change at every meeting."""
    reporting = _listed("reporting")
    kept = [word for word in said if not word[0].isdigit() and word not in reporting]
    return tuple(dict.fromkeys([*kept, *pairwise(kept)]))


def _worth(word: _Word) -> float:
    judging = _listed("judging")
    if isinstance(word, str):
        return _JUDGING if word in judging else 1
    first, second = word
    return (
        _PAIR * ((_JUDGING if first in judging else 1) + (_JUDGING if second in judging else 1)) / 2
    )


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(terms(load("changes/timelines")[name]))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(load('changes/timelines')[name])})", re.IGNORECASE)
