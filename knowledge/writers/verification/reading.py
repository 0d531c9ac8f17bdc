"""What a sentence states: its dates, meetings, periods and figures. Claims and evidence alike."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from knowledge.facts.periods import canonical
from knowledge.writers.verification.spelling import in_digits
from knowledge.writers.verification.vocabulary import pattern, plain, rank_of, table

T = TypeVar("T")

_YEAR = r"(?:19|20)\d\d"
_DAY = r"(?:\d\d? (?:e|and) )?(?P<day>[0-3]?\d)(?:o|st|nd|rd|th)?"
_DATES = (
    rf"\b(?P<year>{_YEAR})-(?P<month>\d\d)-(?P<day>\d\d)\b",
    rf"(?<![\d,.])(?P<day>[0-3]?\d)/(?P<month>[01]\d)(?:/(?P<year>{_YEAR}|\d\d))?\b(?![,.]\d)",
    rf"(?<![\d,.])\b{_DAY} (?:de |of )?(?P<month>{{months}})\b(?:,? (?:de )?(?P<year>{_YEAR}))?",
    rf"\b(?P<month>{{months}}) (?:\d\d?-)?{_DAY}, (?P<year>{_YEAR})\b",
    rf"\b(?P<month>{{months}})(?:\.?/|,? (?:de |of )?(?={_YEAR}))(?P<year>{_YEAR}|\d\d)\b",
    rf"(?:(?<=reuniao de )|(?<=meeting of ))(?P<year>{_YEAR})\b",
    r"\b(?=[a-z]{4}|may(?:'s| meeting)|(?<=in )may)(?!marco (?!e |a |para ))(?P<month>{months})\b",
)
_NTH = r"(?P<quarter>[1-4]|{ordinals})(?:o|st|nd|rd|th)?"
_QUARTERS = (
    rf"\b{_NTH}[ -]?(?:trimestre|trim?\.?|quarter)(?: de | of |[ /])(?P<year>{_YEAR}|\d\d)\b",
    rf"\b(?P<quarter>[1-4])[tq]/?(?P<year>{_YEAR}|\d\d)\b",
    rf"\b(?P<year>{_YEAR})[ -]?[tq](?P<quarter>[1-4])\b",
    rf"\bq(?P<quarter>[1-4])(?: of |[ /])(?P<year>{_YEAR})\b",
)
_ANY_UNIT = "(?:{bp}|{pp}|{points}|{percent}|{money}|{million}|{billion})"
_YEARS = (
    rf"(?<![\d,.$])\b(?P<year>{_YEAR})\b(?![,.]\d| ?{_ANY_UNIT})",
    rf"(?<=fim de )(?P<year>\d\d)\b(?![,.]\d| ?{_ANY_UNIT})",
)
_MEETING = rf"\d{{1,3}}(?:a|st|nd|rd|th)?\b(?![,.]\d| ?{_ANY_UNIT}| {{counted}}\b| ?(?:x|×) ?\d)"
_NEXT_IN_LIST = r"(?: \(\0+\))?(?:, | e | and | a | to |-)"  # past a date that was blanked
_MEETINGS = (
    rf"\b{{document}} (?:n[o.]{{1,2}} ?|da )?{_MEETING}(?:{_NEXT_IN_LIST}{_MEETING})*",
    r"(?<![\d,.])\b\d{1,3}(?:a|st|nd|rd|th)\b(?= {document})",
    r"(?<![\d,.])\b\d{1,3}(?:a|st|nd|rd|th)\b(?! (?:vez|{counted}|{running})\b)",
    r"\b[ac]\d{1,3}\b",
)
_FIGURE = (
    r"(?P<currency>{currency} ?)?(?P<sign>(?<![\w%])[-+])?(?P<number>\d+(?:[.,]\d+)*)"
    rf"(?:[ -]?(?P<unit>{_ANY_UNIT}))?"
)
_FILLER = r"(?: (?:de|em|cerca|quase|of|by|about|around|acumulad[ao]|total|adicional)){0,3} "
_MOVE_BEFORE = rf"\b(?:(?P<up>{{up}})|{{down}})(?<!acima)(?<!abaixo)(?<!above)(?<!below){_FILLER}$"
_MOVE_AFTER = (
    r" (?:(?P<up>acima|above|higher|hike|increase|a mais)|abaixo|below|lower|cut|a menos)\b"
)
_LOOKBACK = 50
_FEWEST_BASIS_POINTS = 10  # "50 pontos" are basis points; "2 pontos" are percentage points


class Span(NamedTuple, Generic[T]):
    start: int
    end: int
    value: T


class Day(NamedTuple):
    """A date, of which a text may give any part."""

    year: int | None
    month: int | None
    day: int | None

    @classmethod
    def of(cls, date: dt.date) -> "Day":
        return cls(date.year, date.month, date.day)

    def agrees(self, other: "Day") -> bool:
        shared = [(a, b) for a, b in zip(self, other, strict=True) if a and b]
        same_grain = bool(self.month) <= bool(other.month) and bool(self.day) <= bool(other.day)
        return bool(shared) and same_grain and all(a == b for a, b in shared)


@dataclass(frozen=True)
class Figure:
    written: str
    size: Decimal  # unsigned; basis points are held as percentage points
    unit: str | None
    sign: int  # as written: -1, +1, or 0 for none
    direction: int  # the sign, or else what the words beside it say: "queda de", "acima"

    @property
    def value(self) -> float:
        return float(self.size) * (self.direction or 1)


@dataclass(frozen=True)
class Reading:
    text: str  # plain, with digits for spelt figures; spans index it
    days: tuple[Span[Day], ...]
    periods: tuple[Span[str], ...]  # "2027", "2028Q1"; a fourth quarter is its year
    meetings: tuple[Span[int], ...]
    figures: tuple[Span[Figure], ...]


@lru_cache(maxsize=1024)
def read(sentence: str, *, evidence: bool = False) -> Reading:
    text = in_digits(plain(sentence), every_number=evidence)
    unread = _Unread(text)
    unread.take("{not_a_figure}")
    quarters = unread.take(*_QUARTERS)
    days = [Span(*match.span(), _day(match)) for match in unread.take(*_DATES)]
    periods = [Span(*match.span(), _period(match)) for match in quarters + unread.take(*_YEARS)]
    meetings = [span for match in unread.take(*_MEETINGS) for span in _numbers_in(match)]
    figures = [Span(*match.span(), _figure(match, text)) for match in unread.take(_FIGURE)]
    return Reading(
        text, tuple(days), tuple(sorted(periods)), tuple(sorted(meetings)), tuple(figures)
    )


class _Unread:
    """Text whose matches are blanked as they are taken, so that no digit is read twice."""

    def __init__(self, text: str) -> None:
        self._text = text

    def take(self, *sources: str) -> list[re.Match[str]]:
        taken: list[re.Match[str]] = []
        for source in sources:
            taken += pattern(source).finditer(self._text)
            self._text = pattern(source).sub(lambda match: "\0" * len(match[0]), self._text)
        return taken


def _numbers_in(match: re.Match[str]) -> Iterator[Span[int]]:
    for at, number in enumerate(re.finditer(r"(\d+)[a-z]*", match[0])):
        start = match.start() + (number.start() if at else 0)
        yield Span(start, match.start() + number.end(), int(number[1]))


def _day(match: re.Match[str]) -> Day:
    year, month, day = (match.groupdict().get(part) for part in Day._fields)
    return Day(
        _full_year(year) if year else None,
        _position(month, "months") if month else None,
        int(day) if day else None,
    )


def _period(match: re.Match[str]) -> str:
    year, quarter = _full_year(match["year"]), match.groupdict().get("quarter")
    return canonical(f"{year}Q{_position(quarter, 'ordinals')}" if quarter else str(year))


def _position(word: str, among: str) -> int:
    return int(word) if word.isdigit() else (rank_of(word, among) or 0) + 1


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if year > 99 else year + (1900 if year >= 90 else 2000)


def _figure(match: re.Match[str], text: str) -> Figure:
    units = (name for name in table("units") if pattern(f"{{{name}}}").match(match["unit"] or ""))
    counts = pattern(r" {counted}\b").match(text, match.end())
    unit = next(units, "money" if match["currency"] else "count" if counts else None)
    whole, *rest = re.split("[.,]", match["number"])
    # "13,625%" has three decimals in either language; "1.175 pb" and "1.234,5" have thousands.
    only_thousands = rest and len(rest[-1]) == 3 and (unit in ("bp", "points") or len(rest) > 1)
    decimals = rest.pop() if rest and not only_thousands else "0"
    size = Decimal(f"{whole}{''.join(rest)}.{decimals}")
    if unit == "bp" or (unit == "points" and size >= _FEWEST_BASIS_POINTS):
        size /= 100
    sign = {"-": -1, "+": 1}.get(match["sign"], 0)
    return Figure(
        written=match[0],
        size=size,
        unit="pp" if unit in ("bp", "points") else unit,
        sign=sign,
        direction=sign or _direction(text, *match.span()),
    )


def _direction(text: str, start: int, end: int) -> int:
    # "Caiu de 5% para 4%" gives levels: neither figure is the size of a fall.
    if re.match(r"(?: a\.a\.| ao ano)?(?: \w+ \d{4})? (?:para|to) \d", text[end:]):
        return 0
    before = pattern(_MOVE_BEFORE).search(text[max(0, start - _LOOKBACK) : start])
    move = before or pattern(_MOVE_AFTER).match(text, end)
    return 0 if move is None else 1 if move["up"] else -1
