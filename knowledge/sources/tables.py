"""The tables of a folder: Selic history, calendar, page ids, Focus and prices."""

import datetime as dt
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from knowledge.periods import quarter_key
from knowledge.sources import cells
from knowledge.sources.series import Survey
from knowledge.sources.snapshot import INDICATORS, TWELVE_MONTHS, FocusRow, Indicator, SelicMove
from knowledge.sources.spreadsheet import read_rows
from knowledge.text import fold

SELIC_COLUMNS = ("meeting", "date", "between_meetings", "target")
CALENDAR_COLUMNS = ("meeting", "date")
PAGE_COLUMNS = ("meeting", "id")
PRICE_COLUMNS = ("data", "valor")
FOCUS_STATISTICS = ("numeroRespondentes", "Media", "DesvioPadrao", "Minimo", "Maximo")
SMOOTHED = "Suavizada"

_INDICATOR_NAMED = {fold(name): name for name in INDICATORS}
_GARBLED = re.compile(r"c.{1,3}mbio")  # "CÃ¢mbio", after Excel opened UTF-8 as Windows-1252
_QUARTERS = 4


def read_selic(path: Path) -> list[SelicMove]:
    targets: dict[dt.date, float] = {}

    def move(meeting: str, day: str, between_meetings: str, target: str) -> SelicMove:
        read = SelicMove(
            cells.whole(meeting), cells.day(day), cells.flag(between_meetings), cells.number(target)
        )
        if targets.setdefault(read.date, read.target) != read.target:
            raise ValueError(f"{day} already has another target")
        return read

    moves = set(read_rows(path, move, SELIC_COLUMNS))
    return sorted(moves, key=lambda move: (move.date, move.meeting))


def read_calendar(path: Path) -> dict[int, dt.date]:
    days: dict[int, dt.date] = {}

    def entry(meeting: str, day: str) -> tuple[int, dt.date]:
        if days.setdefault(cells.whole(meeting), cells.day(day)) != cells.day(day):
            raise ValueError(f"meeting {meeting} already has another date")
        return cells.whole(meeting), cells.day(day)

    return dict(sorted(read_rows(path, entry, CALENDAR_COLUMNS)))


def read_page_ids(path: Path) -> dict[int, int]:
    """The id of each comunicado's page on the Banco Central's site."""

    def entry(meeting: str, page: str) -> tuple[int, int]:
        return cells.whole(meeting), cells.whole(page)

    return dict(read_rows(path, entry, PAGE_COLUMNS))


def read_prices(path: Path) -> dict[dt.date, float]:
    """Each month's change, oldest first. A month with no figure isn't out yet."""
    changes: dict[dt.date, float] = {}

    def entry(month: str, value: str) -> tuple[dt.date, float] | None:
        if not value:
            return None
        if changes.setdefault(cells.month(month), cells.number(value)) != cells.number(value):
            raise ValueError(f"{month} already has another value")
        return cells.month(month), cells.number(value)

    return dict(sorted(filter(None, read_rows(path, entry, PRICE_COLUMNS))))


def read_focus(path: Path, survey: Survey) -> list[FocusRow]:
    """The rows of the table's indicators. One without a median says nothing."""

    def row(
        name: str, subject: str, day: str, base: str, median: str, count: str, *spread: str
    ) -> FocusRow | None:
        indicator = _indicator(name)
        if indicator is None or indicator not in survey.indicators or not median:
            return None
        if not (survey.reference or _is_smoothed(subject)):
            return None
        return FocusRow(
            indicator,
            focus_reference(subject) if survey.reference else TWELVE_MONTHS,
            cells.day(day),
            cells.whole(base),
            cells.number(median),
            cells.whole(count) if count else None,
            *map(_statistic, spread),
        )

    return list(filter(None, read_rows(path, row, focus_columns(survey), FOCUS_STATISTICS)))


def focus_columns(survey: Survey) -> tuple[str, ...]:
    """The required ones. With `FOCUS_STATISTICS` after them, they are in `FocusRow`'s order."""
    return "Indicador", survey.reference or SMOOTHED, "Data", "baseCalculo", "Mediana"


@cache
def focus_reference(text: str) -> str:
    """What an expectation is for, as `FocusRow` names it."""
    if named := re.fullmatch(r"((?:R\d\d?/)?\d{4})(?:[.,]00?)?", text.upper()):
        return named[1]
    # Excel takes the quarter "2/2028" for February, and saves it as "fev/28" or "01/02/2028".
    with suppress(ValueError):
        if (quarter := cells.month(text)).month <= _QUARTERS:
            return quarter_key(quarter.year, quarter.month)
    raise ValueError(f"{text!r} is not a meeting (R5/2026), a year (2027) or a quarter (1/2028)")


@cache
def _indicator(text: str) -> Indicator | None:
    if not text:
        raise ValueError("the indicator is blank")
    name = _GARBLED.sub("cambio", fold(text))
    return _INDICATOR_NAMED.get(" ".join(re.findall(r"\w+", name)))


def _statistic(text: str) -> float | None:
    """These are optional, and each tool has its own way to write that one is missing."""
    with suppress(ValueError):
        return cells.number(text) if text else None
    return None


def _is_smoothed(text: str) -> bool:
    if text.upper() not in ("S", "N"):
        raise ValueError(f"{text!r} is neither S nor N")
    return text.upper() == "S"
