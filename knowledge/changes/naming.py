"""The subject of a timeline, found among the words that came with it.

The words fall into phrases, and the subject is the phrase that the glossary or a theme knows best.
Whatever qualifies it stays, known or not, and so does a name: a subject that the documents lack
must find nothing, and never the timeline of the word beside it.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise, takewhile
from typing import NamedTuple

from knowledge.changes.mentions import FollowedSubject, adjoin, documents_with
from knowledge.changes.themes import Theme, themes
from knowledge.data import word_set
from knowledge.documents.model import Document
from knowledge.index.terms import terms, words
from knowledge.reply import Language
from knowledge.search import glossary
from knowledge.search.query import Concept, read_query

_LONGEST = 400  # characters
_NARROWEST = 1 / 3  # of the documents that speak of the rest
_PAUSE = re.compile(r"[,.;:?!()–—]|\s-\s")
_VERB = re.compile(r"(?:ou|[ei]u|[aei]ram|avam?|[aei]ndo|mente)$")
_FROM_TO = re.compile(r"(?i)(?:^|(?<=[,;:?]))\s*(?:d[eoa]|from) [^,;:?]+ (?:ao?|à|to) [^,;:?]+")
_listed = partial(word_set, "changes/timelines")


class Named(NamedTuple):
    subject: FollowedSubject | None
    left_out: tuple[str, ...]  # as typed


class _Word(NamedTuple):
    concept: Concept
    start: int
    link: str | None  # to the word before: "of", "and"…, "" if it adjoins, None after a break

    @property
    def end(self) -> int:
        return self.start + len(self.concept.typed)


def read_subject(
    text: str, language: Language, vocabulary: Collection[str], documents: Sequence[Document]
) -> Named:
    """`vocabulary` has every term of the corpus, and `documents` are those asked about."""
    text = " ".join(text.split())[:_LONGEST]
    phrases = _phrases(text, language, vocabulary)
    if not phrases:
        return Named(None, ())
    asides = [range(*match.span()) for match in _FROM_TO.finditer(text)]  # "de vilão a mocinho"
    best = max(
        phrases,
        key=lambda p: (not any(p[0].start in aside for aside in asides), max(map(_rank, p))),
    )
    every = [word for phrase in phrases for word in phrase]
    taken = _qualified(best, language, documents)
    taken = [word for word in every if word in taken or _is_name(word, text, vocabulary)]
    left_out = (
        text[phrase[0].start : phrase[-1].end] if len(rest) == len(phrase) else _typed(rest, text)
        for phrase in phrases
        if (rest := [word for word in phrase if word not in taken])
    )
    if theme := _theme([word.concept for word in taken]):
        return Named(FollowedSubject(theme), tuple(left_out))
    concepts = list(_concepts(taken))
    if len(concepts) > 1:
        concepts.sort(key=lambda concept: documents_with([concept], documents))
    subject = FollowedSubject(None, tuple(concepts), _typed(taken, text))
    return Named(subject, tuple(left_out))


def _phrases(text: str, language: Language, vocabulary: Collection[str]) -> list[list[_Word]]:
    phrases: list[list[_Word]] = []
    end = 0
    for concept in read_query(text, language, vocabulary).concepts:
        pattern = r"\W+".join(map(re.escape, concept.typed.split()))
        found = re.compile(rf"\b{pattern}").search(text, end)
        if not found or _only_frames(concept):
            continue
        link = _link(text[end : found.start()]) if phrases else None
        word = _Word(replace(concept, typed=found[0]), found.start(), link)
        if link is None:
            phrases.append([])
        phrases[-1].append(word if link == "" and found[0].islower() else _as_a_noun(word))
        end = found.end()
    return phrases


def _only_frames(concept: Concept) -> bool:
    return concept.role == "rationale" or " ".join(words(concept.typed)) in _listed("about_wording")


def _link(gap: str) -> str | None:
    if _PAUSE.search(gap):
        return None
    small = [word for word in words(gap) if word not in _listed("articles")]
    if not small:
        return None if words(gap) else ""
    kinds = ("of", "and", "at")
    return next((kind for kind in kinds if small[1:] == [] and small[0] in _listed(kind)), None)


def _as_a_noun(word: _Word) -> _Word:
    """The glossary takes "Americanas" for the adjective of "tarifas americanas"."""
    typed = word.concept.typed
    if word.concept.role != "external" or " " in typed or glossary.is_listed(words(typed)[0]):
        return word
    return word._replace(concept=Concept(typed, typed, {}, "topic"))


def _rank(word: _Word) -> int:
    """How surely it is what was asked about. "Recado" is the guidance only for want of better."""
    concept = word.concept
    if concept.standing == "subjects" or _is_a_theme(concept):
        return 3
    if concept.standing == "policy":
        return 1 if concept.role == "guidance" else 2
    return 0 if _VERB.search(concept.typed) or not concept.phrases else 1


def _qualified(
    phrase: Sequence[_Word], language: Language, documents: Sequence[Document]
) -> list[_Word]:
    """Less "a novela do", "saga" or "azedou", unless the documents put it next to the subject."""
    is_known = max(map(_rank, phrase)) > 1
    head = max(phrase if is_known else reversed(phrase), key=_rank)
    place = phrase.index(head)

    def belongs(word: _Word) -> bool:
        own = word.concept
        if language == "pt":  # to the glossary, "novela" is "incerteza"
            own = replace(own, phrases={tuple(terms(own.typed)): 1})
        return _rank(word) > 1 or adjoin(own, head.concept, documents)

    def trails(word: _Word) -> bool:
        if head.concept.role == "external" and _is_glossed(word.concept):  # "Chinese banks"
            return False
        return word.link == "" and (language == "en" or bool(_VERB.search(word.concept.typed)))

    leading = pairwise(phrase[: place + 1])
    before = [word for word, after in leading if after.link not in ("of", "at") or belongs(word)]
    after = takewhile(lambda word: not trails(word) or belongs(word), phrase[place + 1 :])
    return _loosened([*before, head, *after], documents)


def _loosened(taken: list[_Word], documents: Sequence[Document]) -> list[_Word]:
    """Less a common word that hides most of what is said of the rest: "aperto necessário"."""

    def spread(some: Sequence[_Word]) -> int:
        return documents_with(_concepts(some), documents)

    if len(taken) == 1:
        return taken
    _, *others = sorted(taken, key=lambda word: spread([word]))
    for word in reversed(others):
        rest = [other for other in taken if other is not word]
        is_plain = _rank(word) <= 1 and not word.concept.typed[0].isupper()
        if is_plain and spread(taken) < _NARROWEST * spread(rest):
            taken = rest
    return taken


def _is_name(word: _Word, text: str, vocabulary: Collection[str]) -> bool:
    """Capitalised, or a word that the documents lack, set before a colon as the topic."""
    concept = word.concept
    unheard_of = not any(term in vocabulary for phrase in concept.phrases for term in phrase)
    is_topic = not word.start and unheard_of and text[word.end :].lstrip(" ,").startswith(":")
    is_proper = concept.standing == "topic" and concept.typed[0].isupper()
    return is_topic or is_proper or (not concept.phrases and concept.standing == "topic")


def _concepts(taken: Sequence[_Word]) -> tuple[Concept, ...]:
    """Either of "combustíveis e energia" will do, and so will either name of one thing."""
    concepts: list[Concept] = []
    for word in taken:
        concept = word.concept
        either = word.link == "and" and all(map(_is_glossed, (*concepts[-1:], concept)))
        if concepts and (either or concept.phrases.keys() == concepts[-1].phrases.keys()):
            first = concepts.pop()
            concept = replace(first, phrases={**concept.phrases, **first.phrases})
        concepts.append(concept)
    return tuple(concepts)


def _is_glossed(concept: Concept) -> bool:
    return bool(concept.phrases and glossary.look_up(words(concept.typed)))


def _typed(some: Sequence[_Word], text: str) -> str:
    """With the small words between them, where nothing else was."""
    typed = some[0].concept.typed
    for before, word in pairwise(some):
        gap = text[before.end : word.start]
        joined = before.end <= word.start and _link(gap) is not None
        typed += (gap if joined else " … ") + word.concept.typed
    return typed


def _theme(concepts: Sequence[Concept]) -> Theme | None:
    """The one that they name, and go no further than."""
    if not all(concept.phrases for concept in concepts):
        return None
    for named in (" ".join(c.typed for c in concepts), " ".join(c.said for c in concepts)):
        telling = _telling(named)
        for theme, names in _names().items():
            if any(name <= telling for name in names) and telling <= frozenset().union(*names):
                return theme
    return None


def _is_a_theme(concept: Concept) -> bool:
    return any(_telling(concept.typed) in names for names in _names().values())


def _telling(text: str) -> frozenset[str]:
    return frozenset(terms(text)) - {"of", "the", "and"}


@cache
def _names() -> dict[Theme, list[frozenset[str]]]:
    return {theme: list(map(_telling, theme.asked)) for theme in themes().values()}
