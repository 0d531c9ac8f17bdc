"""A subject as typed, turned into the things that an answer should mention."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

from knowledge.data import load, word_set
from knowledge.index.terms import stem, terms, words
from knowledge.reply import Language
from knowledge.search import glossary, spelling
from knowledge.search.glossary import GlossaryEntry, GlossaryTable, Phrase
from knowledge.search.translation import Translator
from knowledge.text import fold

Standing = GlossaryTable | Literal["topic", "noun", "other"]
"""The glossary's table; or, for a word that it lacks, the part that the word seems to play."""

_MOST_CHARACTERS = 400
_LONG_WORD = 6
_BARE_STEM = 3
_SYNONYM = 0.8
_CLAUSE = re.compile(r"[?!;:()]|[,.](?!\d)")
_HOLE = re.compile(r", ,| (?=[,?])")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d_][^\W_]*")
_VERB_ENDING = "(?:[aei]r|[aei]m?|o|ou|[ei]u|[aei]ram|avam?|iam?|[aei]ndo|[ai]d[oa]s?|[aei]riam?)"
_NOT_A_NOUN = {
    "pt": re.compile(r"(?:ou|[aei]ram|avam?|[aei]ndo|mente|[aei]r)$"),
    "en": re.compile(r"(?:ed|ly)$"),
}
# Verbs, and adjectives that judge ("pujante", "sluggish") where others classify ("rural").
_NAMES_NO_KIND = re.compile(
    r"(?:\d|[oei]u|[ae]m|ava|[aei]ndo|(?:nte|[ai]d[oa]|os[oa])s?|vel|veis|il|ed|y|ing|ish|ful|ous)$"
)
_PARTICIPLE = re.compile(r"[ai]d[oa]s?$")
_OF = ("de", "do", "da", "dos", "das", "of")
_listed = partial(word_set, "search/asking")


@dataclass(frozen=True)
class Concept:
    typed: str
    said: str  # in the Copom's words where the glossary has them, else as typed
    phrases: Mapping[Phrase, float]  # what counts as mentioning it, and how surely
    standing: Standing
    role: str | None = None
    spelt: str = ""  # how a word starts, if its stem loses that: "Milei" is not in every "mil"
    kind_of: "Concept | None" = None  # for "elétrico", the "carro elétrico" that it must stand by

    @property
    def required(self) -> bool:
        """Whether a text that never mentions it can't be an answer."""
        return self.standing in ("subjects", "topic")

    def is_spelt_in(self, text: str) -> bool:
        return not self.spelt or any(word.startswith(self.spelt) for word in words(text))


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
        names_a_thing = any(c.required or c.standing == "noun" for c in self.concepts)
        return bool(policy) and not (only_why and names_a_thing)

    @property
    def roles(self) -> frozenset[str]:
        roles = frozenset(concept.role for concept in self.concepts if concept.role)
        return roles if self.about_policy else roles - {"rationale"}


def read_query(
    subject: str,
    language: Language,
    vocabulary: Collection[str],
    translator: Translator | None = None,
) -> SearchQuery:
    """`vocabulary` has every term of the corpus."""
    text = " ".join(subject.split())[:_MOST_CHARACTERS]
    concepts: dict[str, Concept] = {}
    for clause in _CLAUSE.split(text):
        for concept in _Clause(clause, language, vocabulary, translator).concepts():
            concepts.setdefault(fold(concept.typed), concept)
    query = SearchQuery(_gist(text, concepts.values()), tuple(concepts.values()))
    # "De quanto será o ciclo?" is answered in words.
    in_words = query.about_policy and not any(concept.required for concept in query.concepts)
    return replace(query, wants_figure=not in_words and bool(_pattern("figure").search(fold(text))))


def _gist(text: str, concepts: Iterable[Concept]) -> str:
    """From the first concept on, less the commas of what was cut: the models read all else too."""
    first = next((concept.typed.split()[0] for concept in concepts), "")
    start = re.search(rf"\b{re.escape(first)}", text)
    return _HOLE.sub("", text[start.start() if start else 0 :])


def plain_query(subject: str) -> SearchQuery:
    """Each word for itself, with no glossary: the baseline that ablations compare with."""
    unique = dict.fromkeys(word for word in words(subject) if terms(word))
    return SearchQuery(subject, tuple(Concept(w, w, {(stem(w),): 1.0}, "wording") for w in unique))


class _Clause:
    def __init__(
        self,
        text: str,
        language: Language,
        vocabulary: Collection[str],
        translator: Translator | None,
    ) -> None:
        self._language, self._vocabulary, self._translator = language, vocabulary, translator
        self._typed = [token for token in _TOKEN.findall(text) if words(token)]
        self._words = [self._respelt(place) for place in range(len(self._typed))]

    def concepts(self) -> list[Concept]:
        found: list[Concept] = []
        place, occasion, topic, in_subject = 0, False, False, False
        while place < len(self._words):
            ahead = " ".join(self._words[place : place + 4])
            # "Depois da eleição, como ficou o fiscal?" is not about the election.
            occasion = occasion or bool(_pattern("occasion").match(ahead))
            concept, length = self._concept_at(place, topic)
            place += length
            if concept:
                found.append(replace(concept, standing="wording") if occasion else concept)
                if in_subject and _listed("after_subject").issuperset(self._words[place:][:1]):
                    found[-2:] = self._compound(*found[-2:])
            in_subject = topic and concept is not None and not occasion
            if concept:
                topic = topic and (self._leads_on(place) or self._is_unheard_of(place))
            topic = topic or bool(_pattern("topic").match(ahead))
        return found

    def _compound(self, first: Concept, second: Concept) -> list[Concept]:
        """The word that tells a subject's kind must stand by it: "carro elétrico", "electric car".

        A name stands alone, and a word of the glossary has too many paraphrases.
        """
        english = self._language == "en"
        head, kind = (second, first) if english else (first, second)
        is_known = kind.typed[0].isupper() or glossary.look_up(words(kind.typed))
        if is_known or _NAMES_NO_KIND.search(fold(kind.typed)):
            return [first, second]
        whole = replace(head, typed=f"{first.typed} {second.typed}")
        sure = {phrase: sureness for phrase, sureness in kind.phrases.items() if sureness == 1}
        kind = replace(kind, phrases=sure, standing="topic", kind_of=whole)
        return [kind, head] if english else [head, kind]

    def _concept_at(self, place: int, topic: bool) -> tuple[Concept | None, int]:
        """The concept that starts at this word, if any, and how many words it takes."""
        word = self._words[place]
        entry, length = glossary.look_up(self._words[place:]) or (None, 1)
        if length == 1 and self._opens_a_name(place):
            typed = " ".join(self._typed[place : place + 2])
            return self._translated(Concept(typed, typed, {tuple(terms(typed)): 1.0}, "topic")), 2
        # "IR" and "IA" are subjects; "ir" and "ia" are verbs.
        if length == 1 and _is_filler(word) and not (entry and self._typed[place].isupper()):
            return None, 1
        typed = " ".join(self._typed[place : place + length])
        if entry:
            return _glossed(typed, self._words[place : place + length], entry), length
        phrases = spelling.phrases_for(word, self._vocabulary)
        concept = self._translated(Concept(typed, typed, phrases, self._standing(place, topic)))
        is_bare = len(stem(word)) <= _BARE_STEM < len(word) - 1 and len(concept.phrases) == 1
        if is_bare and concept.standing in ("topic", "noun"):
            return replace(concept, spelt=word.removesuffix("s")[:-1]), 1
        return concept, 1

    def _translated(self, concept: Concept) -> Concept:
        if self._language != "en" or self._translator is None or concept.typed[0].isdigit():
            return concept
        learnt: dict[Phrase, float] = {(term,): 1.0 for term in self._translator(concept.typed)}
        return replace(concept, phrases={**concept.phrases, **learnt})

    def _standing(self, place: int, topic: bool) -> Standing:
        word = self._words[place]
        if self._is_name(place):
            return "topic"
        if word[0].isdigit() or _NOT_A_NOUN[self._language].search(word):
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
        is_common = self._language == "en" or stem(self._words[place]) in self._vocabulary
        return len(titled) == 2 and telling and is_common

    def _is_name(self, place: int) -> bool:
        shouting = all(token.isupper() for token in self._typed if token.isalpha())
        return place > 0 and self._typed[place][0].isupper() and not shouting

    def _respelt(self, place: int) -> str:
        word = words(self._typed[place])[0]
        known = stem(word) in self._vocabulary or _is_filler(word) or glossary.look_up([word])
        return word if known or self._is_name(place) else spelling.corrected(word, _known_words())


def _glossed(typed: str, folded: list[str], entry: GlossaryEntry) -> Concept:
    own = tuple(terms(" ".join(folded)))
    if entry.phrases.get(own) != 1:
        # The Copom may borrow the desk's phrase ("fiscal cliff"); one word has other senses.
        borrowed = {own: 1.0} if len(own) > 1 and entry.table == "subjects" else {}
        return Concept(typed, entry.said, borrowed | entry.phrases, entry.table, entry.role)
    # The Copom uses these very words, so they count for more than their synonyms.
    synonyms = {phrase: min(sureness, _SYNONYM) for phrase, sureness in entry.phrases.items()}
    return Concept(typed, typed, synonyms | {own: 1.0}, entry.table, entry.role)


def _is_filler(word: str) -> bool:
    return word in _listed("filler") or not terms(word) or bool(_filler_verb().fullmatch(word))


@cache
def _known_words() -> list[str]:
    """Short filler is left out, or "wheat" would be a slip for "what"."""
    filler = (word for word in _listed("filler") if len(word) >= _LONG_WORD)
    return [*sorted(glossary.known_words()), *load("search/english")["words"], *sorted(filler)]


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(load('search/asking')[name])})")


@cache
def _filler_verb() -> re.Pattern[str]:
    roots = "|".join(verb[:-2] for verb in _listed("filler_verbs"))
    return re.compile(f"(?:{roots}){_VERB_ENDING}")
