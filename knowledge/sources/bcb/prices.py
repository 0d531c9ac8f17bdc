"""Mirroring the monthly price indexes from SGS, the Banco Central's time-series service."""

import datetime as dt
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, RootModel

from knowledge.sources import cells
from knowledge.sources.bcb.files import write_csv
from knowledge.sources.bcb.service import RemoteService, ServiceError
from knowledge.sources.series import PRICES
from knowledge.sources.snapshot import Snapshot
from knowledge.sources.tables import PRICE_COLUMNS

_FIRST_YEAR = 1998  # that of the oldest ata
_YEARS_A_REQUEST = 10  # SGS refuses more
_FirstDay = Annotated[dt.date, BeforeValidator(lambda value: cells.month(str(value)))]


class _Month(BaseModel, allow_inf_nan=False):
    month: _FirstDay = Field(validation_alias="data")
    change: float = Field(validation_alias="valor")


class _Months(RootModel[list[_Month]]):
    pass


def fetch_prices(sgs: RemoteService, mirror: Path, on_file: Snapshot) -> None:
    """Each whole history: it is small, and old months are sometimes revised."""
    years = range(_FIRST_YEAR, max(on_file.calendar.values()).year + 1, _YEARS_A_REQUEST)
    for index, series in PRICES.items():
        months = {m.month: m.change for year in years for m in decade(sgs, series.code, year)}
        # One may go, as a month that was put out by mistake would.
        if len(lost := on_file.prices.get(index, {}).keys() - months.keys()) > 1:
            raise ServiceError(f"series {series.code} lost {len(lost)} months, from {min(lost)}")
        if months:
            write_csv(mirror / series.file, PRICE_COLUMNS, sorted(months.items()))


def decade(sgs: RemoteService, code: int, year: int) -> list[_Month]:
    """A series' months in the ten years from `year`."""
    last = year + _YEARS_A_REQUEST - 1
    query = {"formato": "json", "dataInicial": f"01/01/{year}", "dataFinal": f"31/12/{last}"}
    try:
        return sgs.json(f"dados/serie/bcdata.sgs.{code}/dados", query, _Months).root
    except ServiceError as error:
        if error.status == HTTPStatus.NOT_FOUND:  # its word for dates with no figures
            return []
        raise
