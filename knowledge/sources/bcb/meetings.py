"""Mirroring the Selic history and the calendar."""

import datetime as dt
from pathlib import Path

from pydantic import BaseModel, Field

from knowledge.sources.bcb.documents import SITE
from knowledge.sources.bcb.files import write_csv
from knowledge.sources.bcb.service import RemoteService, ServiceError
from knowledge.sources.items import Day
from knowledge.sources.meeting_days import number_scheduled
from knowledge.sources.snapshot import Snapshot
from knowledge.sources.tables import CALENDAR_COLUMNS, SELIC_COLUMNS

# Before this day `MetaSelic` is another rate, the TBC.
_FIRST_SELIC_TARGET = dt.date(1999, 3, 5)
_DAY = dt.timedelta(days=1)


class _Period(BaseModel):
    meeting: int = Field(validation_alias="NumeroReuniaoCopom")
    decided: Day | None = Field(validation_alias="DataReuniaoCopom")
    starts: Day = Field(validation_alias="DataInicioVigencia")
    target: float | None = Field(validation_alias="MetaSelic")


class _History(BaseModel):
    conteudo: list[_Period] = Field(min_length=1)


class _Event(BaseModel):
    day: Day = Field(validation_alias="dataEvento")


class _Schedule(BaseModel):
    conteudo: list[_Event] = Field(min_length=1)


def fetch_selic(site: RemoteService, mirror: Path, on_file: Snapshot) -> None:
    periods = site.json(f"{SITE}/historicotaxasjuros", {}, _History).conteudo
    rows: list[tuple[int, dt.date, int, float]] = []
    for period in sorted(periods, key=lambda period: period.starts):
        if period.starts < _FIRST_SELIC_TARGET or period.target is None:
            continue
        # A move made under a bias repeats its meeting's number.
        if rows and rows[-1][0] == period.meeting:
            rows.append((period.meeting, period.starts - _DAY, 1, period.target))
        elif period.decided:
            rows.append((period.meeting, period.decided, 0, period.target))
    if len(rows) < len(on_file.selic):
        raise ServiceError(
            f"the Selic history shrank from {len(on_file.selic)} to {len(rows)} rows"
        )
    write_csv(mirror / "selic.csv", SELIC_COLUMNS, rows)


def fetch_calendar(site: RemoteService, mirror: Path, on_file: Snapshot) -> None:
    held = {move.meeting: move.date for move in on_file.selic if not move.between_meetings}
    if not held:
        raise ServiceError("the schedule can't be numbered without the Selic history")
    year = held[max(held)].year
    query = {
        "inicioAgenda": f"'{year}-01-01'",
        "fimAgenda": f"'{year + 2}-12-31'",
        "lista": "Reuniões do Copom",
    }
    days = {event.day for event in site.json(f"{SITE}/calendario/anual", query, _Schedule).conteudo}
    # Each meeting is an event on each of its two days, and decides on the second.
    calendar = number_scheduled(held, (day for day in days if day + _DAY not in days))
    reach = max(on_file.calendar.values()).year
    if max(calendar.values()).year < reach:
        raise ServiceError(f"the schedule no longer reaches {reach}")
    write_csv(mirror / "calendar.csv", CALENDAR_COLUMNS, calendar.items())
