"""A row of a table: its cells, each with the sources that it was read from."""

import datetime as dt
from collections.abc import Callable, Mapping
from typing import NamedTuple

from knowledge.documents.model import Passage
from knowledge.queries.fields import declared
from knowledge.sources.snapshot import FocusRow, PriceIndex, SelicMove

Cell = bool | int | float | str | dt.date | frozenset[str] | None
"""None is unknown: no condition holds of it, and none fails."""


class Outturn(NamedTuple):
    """A month of a price index, and the twelve months that end with it."""

    series: PriceIndex
    month: dt.date
    monthly: float
    twelve_months: float | None


Evidence = Passage | SelicMove | FocusRow | Outturn


class Cells(NamedTuple):
    """Values read together. One that is missing is unknown."""

    values: Mapping[str, Cell]
    evidence: tuple[Evidence | None, ...] = ()


class Row:
    """Its own cells, then its meeting's, which are read a group at a time and only when needed."""

    __slots__ = ("_of_meeting", "_own", "meetings")

    def __init__(
        self,
        meetings: tuple[int, ...],
        *own: Cells,
        of_meeting: Callable[[str], Cells] | None = None,
    ) -> None:
        self.meetings, self._own, self._of_meeting = meetings, own, of_meeting

    def __getitem__(self, field: str) -> Cell:
        return self._cells(field).values.get(field)

    def number(self, field: str) -> float:
        """A cell that is known to be one."""
        cell = self[field]
        if not isinstance(cell, int | float):
            raise TypeError(f"{field} is {cell!r}")
        return cell

    @property
    def date(self) -> dt.date:
        day = self["date"]
        if not isinstance(day, dt.date):
            raise TypeError("every row has a date")
        return day

    def evidence(self, field: str) -> list[Evidence]:
        return [source for source in self._cells(field).evidence if source]

    def joined(self, *own: Cells) -> "Row":
        """A row of another table about this meeting."""
        return Row(self.meetings, *own, of_meeting=self._of_meeting)

    def _cells(self, field: str) -> Cells:
        for cells in self._own:
            if field in cells.values:
                return cells
        group = declared()[field].meeting_group
        return self._of_meeting(group) if group and self._of_meeting else Cells({})


def difference(one: float | None, other: float | None, places: int = 4) -> float | None:
    return None if one is None or other is None else round(one - other, places) + 0.0


def size_of(step: float | None) -> float | None:
    return None if step is None else abs(step)
