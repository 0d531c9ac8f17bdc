"""A subject, and the sentences of a document that speak of it."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from knowledge.changes.themes import Tagged, Theme, shares_of, tagged, themes_in
from knowledge.documents.model import Document, Paragraph, Passage
from knowledge.search.query import Concept
from knowledge.search.ranking import spaced_terms

_CLAUSE_END = re.compile(r"[,;:] ")
_FAINTEST = 0.3
_FROM_CONTEXT = 0.6  # for a sentence that leaves the subject to its paragraph
_IN_PASSING = 0.75  # for one that is mainly about something else

_Phrases = Mapping[str, float]  # as `spaced_terms` writes them, and how surely each names the thing
_Found = tuple[int, tuple[str, ...], float]  # a mention, by its sentence's index


class Mention(NamedTuple):
    passage: Passage
    terms: tuple[str, ...]  # of the clauses on the subject, if the rest is about something else
    weight: float  # 1 for a sentence that is squarely on the subject


@dataclass(frozen=True)
class FollowedSubject:
    """A whole theme, or else the things that a paragraph must all name."""

    theme: Theme | None
    concepts: tuple[Concept, ...] = ()  # the rarest first, which the sentence itself must name
    typed: str = ""  # from the first of them to the last

    def mentions(self, document: Document) -> Iterator[Mention]:
        for paragraph in document.paragraphs:
            if paragraph.role == "body":
                found = (
                    _by_theme(paragraph).get(self.theme, []) if self.theme else self._in(paragraph)
                )
                for index, words, weight in found:
                    if words and weight >= _FAINTEST:
                        yield Mention(Passage(document, paragraph, index, index + 1), words, weight)

    @cached_property
    def _phrases(self) -> list[_Phrases]:
        return list(map(_padded, self.concepts))

    @cached_property
    def _under(self) -> list[Theme]:
        """The themes of its own words, by which "hiato" alone means Brazil's."""
        return themes_in(" ".join([self.typed, *(concept.said for concept in self.concepts)]))

    def _in(self, paragraph: Paragraph) -> Iterator[_Found]:
        whole = _whole(paragraph)
        if not any(phrase in whole for phrase in self._phrases[0]):
            return
        present = [{p: sure for p, sure in each.items() if p in whole} for each in self._phrases]
        if not all(present) or not all(c.is_spelt_in(paragraph.text) for c in self.concepts):
            return
        at_home = bool(self._under) and all(theme.home for theme in self._under)
        for index, (text, tags) in enumerate(
            zip(paragraph.sentences, tagged(paragraph), strict=True)
        ):
            named = [_sureness(text, phrases) for phrases in present]
            if not named[0] or (at_home and tags.abroad):
                continue
            weight = min(
                sure or _FROM_CONTEXT * max(phrases.values())
                for sure, phrases in zip(named, present, strict=True)
            )
            if len(tags.shares.keys() | self._under) <= max(1, len(self._under)):
                yield index, stemmed(text), weight
            else:
                clauses = [c for c in _clauses(text) if any(_sureness(c, p) for p in present)]
                yield index, stemmed(*clauses), weight * _aside(tags, self._under)


def adjoin(one: Concept, other: Concept, documents: Iterable[Document]) -> bool:
    """Whether these documents ever put the two side by side, in either order."""
    first, second = _padded(one), _padded(other)
    pairs = [pair for a in first for b in second for pair in (a + b[1:], b + a[1:])]
    wholes = (_whole(paragraph) for document in documents for paragraph in document.paragraphs)
    return any(
        any(phrase in whole for phrase in first) and any(pair in whole for pair in pairs)
        for whole in wholes
    )


def documents_with(concepts: Iterable[Concept], documents: Iterable[Document]) -> int:
    """How many name them all in one paragraph."""
    wanted = list(map(_padded, concepts))

    def names_all(whole: str) -> bool:
        return all(any(phrase in whole for phrase in phrases) for phrases in wanted)

    return sum(any(map(names_all, map(_whole, document.paragraphs))) for document in documents)


def _padded(concept: Concept) -> _Phrases:
    return {f" {' '.join(phrase)} ": sure for phrase, sure in concept.phrases.items() if phrase}


@lru_cache(maxsize=30_000)
def _by_theme(paragraph: Paragraph) -> dict[Theme, list[_Found]]:
    sentences = tagged(paragraph)
    shares = shares_of(sentences)
    found: dict[Theme, list[_Found]] = {theme: [] for theme in shares}
    context = next(iter(shares), None)  # the theme last spoken of
    for index, (text, tags) in enumerate(zip(paragraph.sentences, sentences, strict=True)):
        for place, theme in enumerate(tags.shares):
            clauses = [c for c in _clauses(text) if theme in themes_in(c)] if place else [text]
            found[theme].append((index, stemmed(*clauses), _aside(tags, [theme])))
        context = next(iter(tags.shares), context)
        if context and not tags.shares:
            found[context].append((index, stemmed(text), _FROM_CONTEXT))
    return found


def _aside(sentence: Tagged, wanted: Collection[Theme]) -> float:
    """The decision and the projections name many things, and say nothing of them."""
    main = next(iter(sentence.shares))
    if main.routine or (wanted and sentence.shares.keys().isdisjoint(wanted)):
        return 1 if main in wanted else _FAINTEST
    return 1 if main in wanted else _IN_PASSING


def _clauses(text: str) -> list[str]:
    return _CLAUSE_END.split(text)


def _sureness(text: str, phrases: _Phrases) -> float:
    return max(
        (sure for phrase, sure in phrases.items() if phrase in spaced_terms(text)), default=0
    )


def stemmed(*texts: str) -> tuple[str, ...]:
    return tuple(sys.intern(term) for text in texts for term in spaced_terms(text).split())


@lru_cache(maxsize=30_000)
def _whole(paragraph: Paragraph) -> str:
    return "|".join(map(spaced_terms, paragraph.sentences))
