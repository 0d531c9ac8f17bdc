"""Mirroring one table of the Focus survey."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, AliasChoices, BaseModel, Field

from knowledge.periods import is_quarter, period_end
from knowledge.progress import Progress
from knowledge.sources.bcb.files import write, write_csv
from knowledge.sources.bcb.service import RemoteService, ServiceError
from knowledge.sources.series import Survey
from knowledge.sources.snapshot import TWELVE_MONTHS, FocusRow, Indicator
from knowledge.sources.tables import FOCUS_STATISTICS, SMOOTHED, focus_columns, focus_reference

ODATA = "olinda/servico/Expectativas/versao/v1/odata"
_PAGE_ROWS = 10_000
# Asking again for the last weeks picks up revisions, and makes an empty reply a sure fault.
_OVERLAP = dt.timedelta(weeks=4)
_FIRST_YEAR = 2000
# Marks a whole history. One that was fetched with fewer columns is fetched again.
_COMPLETE = ",".join(FOCUS_STATISTICS).encode()


class _Row(BaseModel, allow_inf_nan=False):
    indicator: Indicator = Field(validation_alias="Indicador")
    reference: Annotated[str, AfterValidator(focus_reference)] = Field(
        TWELVE_MONTHS, validation_alias=AliasChoices("Reuniao", "DataReferencia")
    )
    date: dt.date = Field(validation_alias="Data")
    base: int = Field(validation_alias="baseCalculo", ge=0)
    median: float | None = Field(validation_alias="Mediana")
    respondents: int | None = Field(validation_alias="numeroRespondentes", ge=0)
    mean: float | None = Field(None, validation_alias="Media")
    deviation: float | None = Field(None, validation_alias="DesvioPadrao")
    minimum: float | None = Field(None, validation_alias="Minimo")
    maximum: float | None = Field(None, validation_alias="Maximo")


class _Page(BaseModel):
    value: list[_Row]


def fetch_focus(
    olinda: RemoteService,
    table: Survey,
    path: Path,
    on_file: Sequence[FocusRow],
    progress: Progress,
) -> None:
    """Fetch the surveys newer than those on file, then any older ones that are still missing."""
    complete = path.with_suffix(".complete")
    rows = list(on_file)
    if rows:
        # A misdated survey must not put the true ones out of reach, nor outlive its correction.
        days = sorted({row.date for row in rows})[-2:]
        since = min(days[0], days[-1] - _OVERLAP)
        # Saved only when whole: half of it would leave a hole that no later refresh looks at.
        recent = [row for page in _pages(olinda, table, since=since) for row in page]
        if not recent:
            raise ServiceError(f"{table.entity_set} gave no rows since {since}")
        misdated = days[-1] if days[-1] > recent[0].date + _OVERLAP else None
        if misdated or not set(recent) <= set(rows):
            rows = _save(path, table, [*(row for row in rows if row.date != misdated), *recent])
        if complete.exists() and complete.read_bytes() == _COMPLETE:
            return
    complete.unlink(missing_ok=True)
    reached = min((row.date for row in rows if row.mean is not None), default=None)
    for page in _pages(olinda, table, until=reached):
        rows = _save(path, table, [*rows, *page])
        newest, oldest = rows[-1].date.year, min(row.date for row in page or rows).year
        progress(f"Fetching {table.entity_set}", newest - oldest, newest - _FIRST_YEAR + 1)
    if rows:
        write(complete, _COMPLETE)
        progress(f"Fetching {table.entity_set}", 1, 1)


def _pages(
    olinda: RemoteService, table: Survey, since: dt.date | None = None, until: dt.date | None = None
) -> Iterator[list[FocusRow]]:
    """Whole surveys, newest first.

    Rows of one date come in no fixed order, so `$skip` would lose and repeat some. Each page
    starts instead at the date where the last one was cut.
    """
    while True:
        page = _page(olinda, table, since, until)
        if not page:
            if table.optional and not until:
                return
            raise ServiceError(f"{table.entity_set} gave no rows")
        cut = page[-1].date if len(page) == _PAGE_ROWS else None
        if cut and cut == (until or page[0].date):
            raise ServiceError(f"{table.entity_set} gave a whole page for {cut} alone")
        yield [FocusRow(**vars(row)) for row in page if row.date != cut and row.median is not None]
        if not cut:
            return
        until = cut


def _page(
    olinda: RemoteService, table: Survey, since: dt.date | None, until: dt.date | None
) -> list[_Row]:
    names = " or ".join(f"Indicador eq '{name}'" for name in table.indicators)
    bounds = [f"Data {test} '{day}'" for test, day in (("ge", since), ("le", until)) if day]
    smoothed = [] if table.reference else [f"{SMOOTHED} eq 'S'"]
    query = {
        "$format": "json",
        "$filter": " and ".join([f"({names})", *smoothed, *bounds]),
        "$select": ",".join([*focus_columns(table), *FOCUS_STATISTICS]),
        "$orderby": "Data desc",
        "$top": _PAGE_ROWS,
    }
    return olinda.json(f"{ODATA}/{table.entity_set}", query, _Page).value


def _save(path: Path, table: Survey, rows: Sequence[FocusRow]) -> list[FocusRow]:
    kept = thin(rows)
    write_csv(
        path,
        [*focus_columns(table), *FOCUS_STATISTICS],
        ((row.indicator, _as_served(row.reference), *row[2:]) for row in kept),
    )
    return kept


def thin(rows: Iterable[FocusRow]) -> list[FocusRow]:
    """Keep every day of this year and last, and before that each series' last day of each week.

    That day is the one that the weekly report prints and that the Focus rule picks, and it is a
    fifth of the rows. Of two rows for one day, the later in `rows` stays. Oldest first.
    """
    by_date = sorted(rows, key=lambda row: row.date)
    kept = {}
    for row in by_date:
        daily = row.date.year >= by_date[-1].date.year - 1
        period = row.date if daily else row.date.isocalendar()[:2]
        kept[row.indicator, row.reference, row.base, period] = row
    return sorted(kept.values(), key=lambda row: (row.date, row[:4]))


def _as_served(reference: str) -> str:
    if reference == TWELVE_MONTHS:
        return "S"
    return "{1}/{0}".format(*period_end(reference)) if is_quarter(reference) else reference
