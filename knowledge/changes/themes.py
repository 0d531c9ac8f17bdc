"""The desk's themes, from themes.toml, and which of them a sentence's own words put it under."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from knowledge.data import load
from knowledge.documents.model import Paragraph, Passage
from knowledge.index.terms import words
from knowledge.reply import Language

_LISTED_RISK = re.compile(
    r"^Por (?:um|outro) lado, .*(?:\([ivx]+\)|trajetória.* abaixo d|prêmios de risco)"
)
_ENDING = re.compile(r"(?<=.)(?:oes|ao|ais|[aeo]?s|[aeo])$")
_SINGULARS = {"oes": "ao", "ao": "ao", "ais": "al"}
_AT_HOME = re.compile(r"domestic|brasil")
_LATER_MENTION = 0.8  # a sentence is about what it opens with, more than what it goes on to list


@dataclass(frozen=True)
class Theme:
    key: str
    names: Mapping[Language, str] = field(compare=False, repr=False)
    asked: tuple[str, ...] = field(compare=False, repr=False)
    says: tuple[str, ...] = field(compare=False, repr=False)  # as `uninflected` writes them
    weight: float = field(compare=False, repr=False)
    home: bool = field(compare=False, repr=False)
    routine: bool = field(compare=False, repr=False)


class Tagged(NamedTuple):
    """A sentence. `shares` add up to 1, largest first, and are empty if no word of it tells."""

    shares: Mapping[Theme, float]
    abroad: bool


@cache
def themes() -> dict[str, Theme]:
    """By key, in the order in which they are shown."""
    return {
        key: Theme(
            key,
            {"pt": row["pt"], "en": row["en"]},
            tuple(row["asked"].split(", ")),
            tuple(dict.fromkeys(map(uninflected, row["says"].split(",")))),
            row.get("weight", 1),
            row.get("home", False),
            row.get("routine", False),
        )
        for key, row in load("changes/themes").items()
    }


def themes_of(passage: Passage) -> tuple[Theme, ...]:
    """The main one first; its paragraph's where its own words don't tell. Needs no index."""
    sentences = tagged(passage.paragraph)
    shares = shares_of(sentences[passage.start : passage.stop]) or shares_of(sentences)
    return tuple(shares)


def themes_in(text: str) -> list[Theme]:
    """Those whose words it uses, in order of mention."""
    return list(_scores(uninflected(text)))


def shares_of(sentences: tuple[Tagged, ...]) -> dict[Theme, float]:
    """How many of these sentences each theme takes, the largest first."""
    total: dict[Theme, float] = {}
    for sentence in sentences:
        for theme, share in sentence.shares.items():
            total[theme] = total.get(theme, 0) + share
    return dict(sorted(total.items(), key=lambda item: -item[1]))


def uninflected(text: str) -> str:
    """Its words without number or gender. A stem would take "ativos" for "atividade"."""
    return " ".join(map(_uninflected, words(text)))


@lru_cache(maxsize=50_000)
def _uninflected(word: str) -> str:
    return _ENDING.sub(lambda ending: _SINGULARS.get(ending[0], ""), word)


@lru_cache(maxsize=200_000)  # a timeline reads them all in turn, so too few is as good as none
def tagged(paragraph: Paragraph) -> tuple[Tagged, ...]:
    """Jobs and prices in a paragraph on the world are the world's, until it turns to Brazil."""
    exterior, risks = themes()["exterior"], themes()["risks"]
    sentences, abroad = [], False
    for index, text in enumerate(paragraph.sentences):
        plain = uninflected(text)
        scores = _scores(plain)
        first = next(iter(scores), None)
        if _AT_HOME.search(plain):
            abroad = False
        elif first is exterior and (index == 0 or len(scores) == 1):
            abroad = True
        elif first and first.weight > exterior.weight and first.home:
            abroad = abroad and exterior in scores
        if _LISTED_RISK.search(text):
            scores[risks] = 2 * max(scores.values(), default=1)
        elif abroad:
            scores = {exterior: exterior.weight} | {t: s for t, s in scores.items() if not t.home}
        total = sum(scores.values())
        ordered = sorted(scores, key=lambda theme: -scores[theme])
        sentences.append(Tagged({t: scores[t] / total for t in ordered}, abroad))
    return tuple(sentences)


def _scores(plain: str) -> dict[Theme, float]:
    """In order of first mention. A theme's second phrase counts for less than its first."""
    found = [_theme_saying()[match[0]] for match in _phrases().finditer(plain)]
    return {
        theme: theme.weight * count**0.5 * _LATER_MENTION**place
        for place, (theme, count) in enumerate(Counter(found).items())
    }


@cache
def _theme_saying() -> dict[str, Theme]:
    return {phrase: theme for theme in themes().values() for phrase in theme.says}


@cache
def _phrases() -> re.Pattern[str]:
    """Grouped by initial, since `re` would otherwise try every phrase at every word."""
    longest_first = sorted(_theme_saying(), key=lambda phrase: (phrase[0], -len(phrase)))
    groups = (
        f"{initial}(?:{'|'.join(phrase[1:] for phrase in phrases)})"
        for initial, phrases in groupby(longest_first, itemgetter(0))
    )
    return re.compile(rf"\b(?:{'|'.join(groups)})\b")
