"""A subject, and the sentences of a document that speak of it."""

import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from knowledge.changes.themes import Tagged, Theme, shares_of, tagged, themes_in
from knowledge.documents.model import Document, Paragraph, Passage
from knowledge.index.terms import spaced_terms
from knowledge.search.query import Concept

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

    def mentions(self, document: Document) -> Sequence[Mention]:
        if self.theme:
            return _on_theme(self.theme, document)
        places = sorted(_naming(self._phrases, document))
        return _mentions(document, (document.paragraphs[place] for place in places), self._in)

    @cached_property
    def _phrases(self) -> list[_Phrases]:
        return list(map(_padded, self.concepts))

    @cached_property
    def _under(self) -> list[Theme]:
        """The themes of its own words, by which "hiato" alone means Brazil's."""
        return themes_in(" ".join([self.typed, *(concept.said for concept in self.concepts)]))

    def _in(self, paragraph: Paragraph) -> Iterator[_Found]:
        if not all(concept.is_spelt_in(paragraph.text) for concept in self.concepts):
            return
        whole = _whole(paragraph)
        present = [{p: sure for p, sure in each.items() if p in whole} for each in self._phrases]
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
    return any(_naming([first, pairs], document) for document in documents)


def documents_with(concepts: Iterable[Concept], documents: Iterable[Document]) -> int:
    """How many name them all in one paragraph."""
    wanted = list(map(_padded, concepts))
    return sum(bool(_naming(wanted, document)) for document in documents)


def _naming(wanted: Sequence[Collection[str]], document: Document) -> Collection[int]:
    """The positions of the paragraphs that use a phrase of each."""
    wholes = spaced_paragraphs(document)
    places: Collection[int] = range(len(wholes))
    for phrases in wanted:
        places = {place for phrase in phrases for place in places if phrase in wholes[place]}
    return places


def _padded(concept: Concept) -> _Phrases:
    return {f" {' '.join(phrase)} ": sure for phrase, sure in concept.phrases.items() if phrase}


def _mentions(
    document: Document,
    paragraphs: Iterable[Paragraph],
    find: Callable[[Paragraph], Iterable[_Found]],
) -> tuple[Mention, ...]:
    return tuple(
        Mention(Passage(document, paragraph, index, index + 1), words, weight)
        for paragraph in paragraphs
        if paragraph.role == "body"
        for index, words, weight in find(paragraph)
        if words and weight >= _FAINTEST
    )


@lru_cache(maxsize=40_000)  # each theme in every document that there can be
def _on_theme(theme: Theme, document: Document) -> tuple[Mention, ...]:
    return _mentions(document, document.paragraphs, partial(_under_theme, theme))


def _under_theme(theme: Theme, paragraph: Paragraph) -> Iterator[_Found]:
    sentences = tagged(paragraph)
    if not any(theme in tags.shares for tags in sentences):
        return
    context = next(iter(shares_of(sentences)))  # the theme last spoken of
    for index, (text, tags) in enumerate(zip(paragraph.sentences, sentences, strict=True)):
        context = next(iter(tags.shares), context)
        if context == theme:
            yield index, stemmed(text), 1 if tags.shares else _FROM_CONTEXT
        elif theme in tags.shares:
            clauses = [clause for clause in _clauses(text) if theme in themes_in(clause)]
            yield index, stemmed(*clauses), _aside(tags, [theme])


def _aside(sentence: Tagged, wanted: Collection[Theme]) -> float:
    """The decision and the projections name many things, and say nothing of them."""
    main = next(iter(sentence.shares))
    if main.routine or (wanted and sentence.shares.keys().isdisjoint(wanted)):
        return 1 if main in wanted else _FAINTEST
    return 1 if main in wanted else _IN_PASSING


def _clauses(text: str) -> list[str]:
    return _CLAUSE_END.split(text)


def _sureness(text: str, phrases: _Phrases) -> float:
    spaced = spaced_terms(text)
    return max([sure for phrase, sure in phrases.items() if phrase in spaced], default=0)


def stemmed(*texts: str) -> tuple[str, ...]:
    return tuple(map(sys.intern, "".join(map(spaced_terms, texts)).split()))


def _whole(paragraph: Paragraph) -> str:
    return "|".join(map(spaced_terms, paragraph.sentences))


@lru_cache(maxsize=2_000)  # every document that there can be
def spaced_paragraphs(document: Document) -> tuple[str, ...]:
    return tuple(map(_whole, document.paragraphs))
