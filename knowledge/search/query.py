"""A subject as typed, turned into the things that an answer should mention."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from knowledge.data import load
from knowledge.index.terms import stem, terms, words
from knowledge.reply import Language
from knowledge.search import glossary, spelling
from knowledge.search.glossary import GlossaryTable, Phrase
from knowledge.text import fold

Standing = GlossaryTable | Literal["topic", "noun", "other"]
"""The glossary's table; or, for a word that it lacks, the part that the word seems to play."""

_MOST_CHARACTERS = 400
_LONG_WORD = 6
_BARE_STEM = 3
_SYNONYM = 0.8
_CLAUSE = re.compile(r"[?!;:()]|[,.](?!\d)")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d_][^\W_]*")
_VERB_ENDING = "(?:[aei]r|[aei]m?|o|ou|[ei]u|[aei]ram|avam?|iam?|[aei]ndo|[ai]d[oa]s?|[aei]riam?)"
_NOT_A_NOUN = re.compile(r"(?:ou|[aei]ram|avam?|[aei]ndo|mente|[aei]r|ed|ly)$")
_PARTICIPLE = re.compile(r"[ai]d[oa]s?$")
_OF = ("de", "do", "da", "dos", "das", "of")


@dataclass(frozen=True)
class Concept:
    typed: str
    said: str  # in the Copom's words where the glossary has them, else as typed
    phrases: Mapping[Phrase, float]  # what counts as mentioning it, and how surely
    standing: Standing
    role: str | None = None
    spelt: str = ""  # a name that its stem would lose: "Milei" is not in every "mil"

    @property
    def required(self) -> bool:
        """Whether a text that never mentions it can't be an answer."""
        return self.standing in ("subjects", "topic")

    def is_spelt_in(self, text: str) -> bool:
        return not self.spelt or self.spelt in words(text)


@dataclass(frozen=True)
class SearchQuery:
    text: str
    concepts: tuple[Concept, ...]
    wants_figure: bool = False

    @property
    def explained(self) -> str:
        """The text, then the Copom's words for its own: the embedding model knows no slang."""
        glosses = (c.said for c in self.concepts if c.said and c.said != c.typed)
        return " ".join([self.text, *glosses])

    @property
    def about_policy(self) -> bool:
        """Whether it asks of the decision or its signals, and not why something else happened."""
        policy = [concept for concept in self.concepts if concept.standing == "policy"]
        only_why = all(concept.role == "rationale" for concept in policy)
        return bool(policy) and not (only_why and any(c.required for c in self.concepts))

    @property
    def roles(self) -> frozenset[str]:
        roles = frozenset(concept.role for concept in self.concepts if concept.role)
        return roles if self.about_policy else roles - {"rationale"}


def read_query(subject: str, language: Language, vocabulary: Collection[str]) -> SearchQuery:
    """`vocabulary` has every term of the corpus."""
    text = " ".join(subject.split())[:_MOST_CHARACTERS]
    concepts: dict[str, Concept] = {}
    for clause in _CLAUSE.split(text):
        for concept in _Clause(clause, language, vocabulary).concepts():
            concepts.setdefault(fold(concept.typed), concept)
    query = SearchQuery(text, tuple(concepts.values()))
    # "De quanto será o ciclo?" is answered in words.
    in_words = query.about_policy and not any(concept.required for concept in query.concepts)
    return replace(query, wants_figure=not in_words and bool(_pattern("figure").search(fold(text))))


def plain_query(subject: str) -> SearchQuery:
    """Each word for itself, with no glossary: the baseline that ablations compare with."""
    unique = dict.fromkeys(word for word in words(subject) if terms(word))
    return SearchQuery(subject, tuple(Concept(w, w, {(stem(w),): 1.0}, "wording") for w in unique))


class _Clause:
    def __init__(self, text: str, language: Language, vocabulary: Collection[str]) -> None:
        self._language, self._vocabulary = language, vocabulary
        self._typed = [token for token in _TOKEN.findall(text) if words(token)]
        self._words = [self._respelt(place) for place in range(len(self._typed))]

    def concepts(self) -> Iterator[Concept]:
        place, occasion, topic = 0, False, False
        while place < len(self._words):
            ahead = " ".join(self._words[place : place + 4])
            # "Depois da eleição, como ficou o fiscal?" is not about the election.
            occasion = occasion or bool(_pattern("occasion").match(ahead))
            concept, length = self._concept_at(place, topic)
            place += length
            if concept:
                yield replace(concept, standing="wording") if occasion else concept
                topic = topic and (self._leads_on(place) or self._is_unheard_of(place))
            topic = topic or bool(_pattern("topic").match(ahead))

    def _concept_at(self, place: int, topic: bool) -> tuple[Concept | None, int]:
        """The concept that starts at this word, if any, and how many words it takes."""
        word = self._words[place]
        entry, length = glossary.look_up(self._words[place:]) or (None, 1)
        if length == 1 and self._opens_a_name(place):
            typed = " ".join(self._typed[place : place + 2])
            return Concept(typed, typed, {tuple(terms(typed)): 1.0}, "topic"), 2
        # "IR" and "IA" are subjects; "ir" and "ia" are verbs.
        if length == 1 and _is_filler(word) and not (entry and self._typed[place].isupper()):
            return None, 1
        typed = " ".join(self._typed[place : place + length])
        if entry is None:
            phrases = spelling.phrases_for(word, self._vocabulary)
            concept = Concept(typed, typed, phrases, self._standing(place, topic))
            is_bare = self._is_name(place) and len(stem(word)) <= _BARE_STEM < len(word) - 1
            return replace(concept, spelt=word) if is_bare else concept, 1
        own = tuple(terms(" ".join(self._words[place : place + length])))
        if entry.phrases.get(own) != 1:
            return Concept(typed, entry.said, entry.phrases, entry.table, entry.role), length
        # The Copom uses these very words, so they count for more than their synonyms.
        synonyms = {phrase: min(sureness, _SYNONYM) for phrase, sureness in entry.phrases.items()}
        return Concept(typed, typed, synonyms | {own: 1.0}, entry.table, entry.role), length

    def _standing(self, place: int, topic: bool) -> Standing:
        word = self._words[place]
        if self._is_name(place):
            return "topic"
        if word[0].isdigit() or _NOT_A_NOUN.search(word):
            return "wording"
        # In "a novela do fiscal", what follows "do" is the subject.
        if self._leads_on(place + 1):
            return "other"
        # In English, the noun is the last of "stubborn services inflation".
        if self._language == "en" and not all(map(_is_filler, self._words[place + 1 : place + 2])):
            return "other"
        if topic:
            return "topic"
        return "noun" if not place or self._words[place - 1] in _listed("before_noun") else "other"

    def _leads_on(self, place: int) -> bool:
        return place + 1 < len(self._words) and self._words[place] in _OF

    def _is_unheard_of(self, place: int) -> bool:
        """Such a word right after a subject is part of its name, as in "banco master"."""
        word = "".join(self._words[place : place + 1])
        known = stem(word) in self._vocabulary or _is_filler(word) or glossary.look_up([word])
        return self._language == "pt" and not known and not _PARTICIPLE.search(word)

    def _opens_a_name(self, place: int) -> bool:
        """In "Auxílio Brasil" a common word starts a name, and means nothing alone."""
        pair = range(place, min(place + 2, len(self._words)))
        titled = [n for n in pair if self._is_name(n) and self._typed[n].istitle()]
        telling = not any(_is_filler(self._words[n]) for n in pair)
        return len(titled) == 2 and telling and stem(self._words[place]) in self._vocabulary

    def _is_name(self, place: int) -> bool:
        shouting = all(token.isupper() for token in self._typed if token.isalpha())
        return place > 0 and self._typed[place][0].isupper() and not shouting

    def _respelt(self, place: int) -> str:
        word = words(self._typed[place])[0]
        known = stem(word) in self._vocabulary or _is_filler(word) or glossary.look_up([word])
        return word if known or self._is_name(place) else spelling.corrected(word, _known_words())


def _is_filler(word: str) -> bool:
    return word in _listed("filler") or not terms(word) or bool(_filler_verb().fullmatch(word))


@cache
def _known_words() -> list[str]:
    """Short filler is left out, or "wheat" would be a slip for "what"."""
    filler = (word for word in _listed("filler") if len(word) >= _LONG_WORD)
    return [*sorted(glossary.known_words()), *load("search/english")["words"], *sorted(filler)]


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(load("search/asking")[name].split())


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(load('search/asking')[name])})")


@cache
def _filler_verb() -> re.Pattern[str]:
    roots = "|".join(verb[:-2] for verb in _listed("filler_verbs"))
    return re.compile(f"(?:{roots}){_VERB_ENDING}")
