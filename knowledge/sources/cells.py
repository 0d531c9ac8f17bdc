"""A spreadsheet's cells as values. Each raises a ValueError that says what it expected.

Focus repeats a few thousand values over many rows, so the caches save both time and memory.
"""

import datetime as dt
import re
from contextlib import suppress
from functools import cache

from knowledge.clock import month_numbers
from knowledge.decimals import to_number
from knowledge.text import fold

_ISO_DAY = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ][\d:.]+(?:Z|[-+]\d\d:?\d\d)?)?")
_BRAZILIAN_DAY = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?: [\d:]+)?")
_YEAR_FIRST = re.compile(r"(?P<year>\d{4})[-/](?P<month>\d\d?)")
_MONTH_FIRST = re.compile(r"(?P<month>\d\d?)[-/](?P<year>\d{4})")
_NAMED_MONTH = re.compile(r"(?P<month>[a-z]{3})\.?[-/ ](?P<year>\d\d|\d{4})")
_DAY_OF_NAMED_MONTH = re.compile(r"(\d\d?)[-/ ]([a-z].+)")
_FIRST_YEAR = 1970  # of the century that a two-digit year is in
_NUMBER = re.compile(r"([-+]?\d+(?:[.,]\d+)?(?:[Ee][-+]?\d\d?)?)\s?%?")
_WHOLE_NUMBER = re.compile(r"(\d+)(?:[.,]00?)?")


@cache
def day(text: str) -> dt.date:
    with suppress(ValueError):
        if match := _ISO_DAY.fullmatch(text):
            return dt.date(*map(int, match.groups()))
        if match := _BRAZILIAN_DAY.fullmatch(text):
            return dt.date(*map(int, reversed(match.groups())))
        if match := _DAY_OF_NAMED_MONTH.fullmatch(fold(text)):
            return month(match[2]).replace(day=int(match[1]))
    raise ValueError(f"{text!r} is not a date like 2026-08-05 or 05/08/2026 (day first)")


def month(text: str) -> dt.date:
    """Its first day. Any other day is refused, since it shows a date written month first."""
    with suppress(ValueError, KeyError):
        if match := _YEAR_FIRST.fullmatch(text) or _MONTH_FIRST.fullmatch(text):
            return dt.date(int(match["year"]), int(match["month"]), 1)
        if match := _NAMED_MONTH.fullmatch(fold(text)):
            year = _FIRST_YEAR + (int(match["year"]) - _FIRST_YEAR) % 100
            return dt.date(year, month_numbers()[match["month"]], 1)
        if day(text).day == 1:
            return day(text)
    raise ValueError(f"{text!r} is not a month like 2026-08, ago/26 or 01/08/2026 (day 1 first)")


@cache
def whole(text: str) -> int:
    if match := _WHOLE_NUMBER.fullmatch(text):
        return int(match[1])
    raise ValueError(f"{text!r} is not a whole number")


@cache
def number(text: str) -> float:
    if match := _NUMBER.fullmatch(text.replace("\N{MINUS SIGN}", "-")):
        return to_number(match[1])
    raise ValueError(f"{text!r} is not a number like 14.25 or 14,25")


def flag(text: str) -> bool:
    if whole(text) > 1:
        raise ValueError(f"{text!r} is neither 0 nor 1")
    return bool(whole(text))
