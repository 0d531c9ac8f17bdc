"""The desk's words and the Copom's for the same things, from glossary.toml."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast

from knowledge.data import load
from knowledge.index.terms import terms, words

Phrase = tuple[str, ...]
"""Consecutive terms."""

GlossaryTable = Literal["policy", "subjects", "wording"]

_INFLECTION = re.compile(
    r"(?<=[a-z]{4})(?:[aei]ram|[aei]ndo|avam?|[aei]rem|[aei]r|[ae]m|ou|[ei]u|ing|ed|[aeo]s?)$"
    r"|(?<=[a-z]{3})s$"
)
_LONGEST_PHRASE = 5
_NEAR = 0.5


@dataclass(frozen=True)
class GlossaryEntry:
    phrases: dict[Phrase, float]  # what the documents may say, and how surely it means this
    wordings: tuple[str, ...]  # the Copom's words for it, the usual ones first
    role: str | None
    table: GlossaryTable

    @property
    def said(self) -> str:
        return next(iter(self.wordings), "")


def look_up(typed: Sequence[str]) -> tuple[GlossaryEntry, int] | None:
    """The entry for the longest run at the start of these folded words, and the run's length."""
    for length in range(min(len(typed), _LONGEST_PHRASE), 0, -1):
        for form in (_spelling, _root):
            if entry := _entries(form).get(tuple(map(form, typed[:length]))):
                return entry, length
    return None


def is_listed(word: str) -> bool:
    """Whether this very spelling leads to an entry, and not only its root."""
    return (word,) in _entries(_spelling)


def known_words() -> set[str]:
    """Every word that leads to an entry, to correct typos against."""
    return {word for typed, _ in _triggers() for word in words(typed)}


@cache
def _entries(form: Callable[[str], str]) -> dict[tuple[str, ...], GlossaryEntry]:
    return {tuple(map(form, words(typed))): entry for typed, entry in reversed(_triggers())}


@cache
def _triggers() -> list[tuple[str, GlossaryEntry]]:
    """In order of precedence: a phrase of the desk's comes before the same one of the Copom's."""
    desk: list[tuple[str, GlossaryEntry]] = []
    copom: list[tuple[str, GlossaryEntry]] = []
    for table, rows in load("search/glossary").items():
        for row in rows:
            same, near = _split(row.get("copom", "")), _split(row.get("near", ""))
            phrases = {tuple(terms(phrase)): _NEAR for phrase in near}
            phrases |= {tuple(terms(phrase)): 1.0 for phrase in same}
            entry = GlossaryEntry(phrases, tuple(same), row.get("role"), cast(GlossaryTable, table))
            desk += [(phrase, entry) for phrase in _split(row["desk"])]
            copom += [(phrase, entry) for phrase in same]
    return desk + copom


def _split(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split(",") if phrase.strip()]


def _root(word: str) -> str:
    """Less than a stem, which would join "economia" and "economista"."""
    return _INFLECTION.sub("", re.sub("oes$", "ao", _spelling(word)))


def _spelling(word: str) -> str:
    """Joins "do", "da" and "de", which people swap freely."""
    return "de" if word in ("do", "da", "dos", "das") else word
