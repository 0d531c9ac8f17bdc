"""Where a question names a meeting or a time. `meetings.py` decides what each one points at."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from knowledge.questions.vocabulary import compiled, words
from knowledge.wording import load

Form = Literal[
    "period",  # a quarter or year-end: what a figure is for
    "half",  # of a year
    "date",
    "today",
    "ago",  # "há um ano"
    "lately",  # "os últimos 12 meses"
    "since_then",
    "nth",  # "primeira de 2024"
    "move",  # "o primeiro corte de 2023"
    "recent",  # "as últimas 3"
    "month",
    "number",
    "from_latest",  # "última", "penúltima"
    "previous",
    "next",
    "this_year",
    "year",
]


@dataclass(frozen=True)
class Reference:
    form: Form
    start: int
    end: int
    count: int = 0  # a meeting's number, an ordinal (negative from the end), a quarter
    year: int | None = None
    month: int | None = None
    day: int | None = None
    word: str = ""


def find_references(text: str) -> list[Reference]:
    """Each reference in folded text, left to right. Of two that overlap, the earlier form wins."""
    found = []
    for form, pattern in _patterns():
        for match in pattern.finditer(text):
            found.append(_read(form, match))
            text = text[: match.start()] + "\0" * len(match[0]) + text[match.end() :]
    return sorted(found, key=lambda reference: reference.start)


@cache
def _patterns() -> tuple[tuple[Form, re.Pattern[str]], ...]:
    def each() -> Iterator[tuple[Form, re.Pattern[str]]]:
        for form, patterns in load("references")["forms"].items():
            yield from ((form, compiled(pattern)) for pattern in patterns)

    return tuple(each())


def _read(form: Form, match: re.Match[str]) -> Reference:
    groups = {name: value for name, value in match.groupdict().items() if value}
    month = groups.get("month")
    return Reference(
        form,
        *match.span(),
        count=_value(groups.get("count", "0"), "ordinals", "cardinals", "offsets"),
        year=_full_year(int(groups["year"])) if "year" in groups else None,
        month=_value(month, "months") if month else None,
        day=int(groups["day"]) if "day" in groups else None,
        word=groups.get("word", ""),
    )


def _value(word: str, *tables: str) -> int:
    if digits := re.match(r"\d+", word):
        return int(digits[0])
    return next(
        value
        for table in tables
        for pattern, value in words(table).items()
        if re.fullmatch(pattern, word)
    )


def _full_year(year: int) -> int:
    """The Copom dates from 1996, so "98" is 1998 and "26" is 2026."""
    return year if year > 99 else year + (1900 if year >= 90 else 2000)
