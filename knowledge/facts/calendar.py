"""Decision days, past and scheduled, and the days that follow from them."""

import datetime as dt
from calendar import TUESDAY
from collections.abc import Mapping

from knowledge.documents.model import Document
from knowledge.sources.snapshot import DocumentId

_LATEST_OPENING_MONTH = 2  # a year's first meeting is in January or early February


class Calendar:
    def __init__(
        self, days: Mapping[int, dt.date], documents: Mapping[DocumentId, Document]
    ) -> None:
        self.days: Mapping[int, dt.date] = dict(sorted(days.items()))
        self._documents = documents

    def ata_day(self, meeting: int) -> dt.date:
        """When the ata came out or, until that is known, the Tuesday after the decision."""
        if (ata := self._documents.get(DocumentId("ata", meeting))) and ata.dated:
            return ata.published
        day = self.days[meeting]
        return day + dt.timedelta((TUESDAY - day.weekday()) % 7 or 7)

    def in_year(self, year: int) -> list[int]:
        return [meeting for meeting, day in self.days.items() if day.year == year]

    def first_from(self, day: dt.date) -> int | None:
        """The first meeting that decides on that day or later."""
        return next((meeting for meeting, decided in self.days.items() if decided >= day), None)

    def focus_label(self, meeting: int) -> str | None:
        """The survey's name for a meeting ("R5/2026"), if we hold the start of its year."""
        if meeting not in self.days:
            return None
        year = self.days[meeting].year
        first = self.in_year(year)[0]
        if self.days[first].month > _LATEST_OPENING_MONTH:
            return None
        return f"R{meeting - first + 1}/{year}"
