"""Decision days, past and scheduled, and the days that follow from them."""

import datetime as dt
import re
from calendar import TUESDAY, WEDNESDAY
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise

from knowledge.documents.model import Document
from knowledge.facts.decision import read_decision
from knowledge.sources.snapshot import DocumentId
from knowledge.text import fold

_LATEST_OPENING_MONTH = 2  # a year's first meeting is in January or early February
_EIGHT_A_YEAR_SINCE = 2006
_LEAST_GAP, _LEAST_GAP_BEFORE = 35, 14  # the fewest days there have been between scheduled meetings
_USUAL_GAP = 365 / 8
_SAYS_EXTRAORDINARY = re.compile(r"\bem (?:sua \w+ )?(?:reuniao|carater) extraordinari")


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
        """The survey's name for a scheduled meeting ("R5/2026"), if we hold its year's start."""
        if meeting not in self.days or self.is_extraordinary(meeting):
            return None
        year = self.days[meeting].year
        first = self.in_year(year)[0]
        if self.days[first].month > _LATEST_OPENING_MONTH:
            return None
        unscheduled = sum(first <= other < meeting for other in self._extraordinary)
        return f"R{meeting - first + 1 - unscheduled}/{year}"

    def is_extraordinary(self, meeting: int) -> bool:
        return meeting in self._extraordinary

    @cached_property
    def _extraordinary(self) -> set[int]:
        """Of two meetings that are closer than the schedule ever puts them, one is extraordinary.

        The days tell, as no source keeps the old schedule, and a title may err (ata 39's does).
        """
        scheduled = list(self.days)
        while crowded := {m for pair in pairwise(scheduled) if self._crowd(*pair) for m in pair}:
            scheduled.remove(max(crowded, key=lambda meeting: self._oddness(meeting, scheduled)))
        # With nothing scheduled after it, a meeting can't be seen to crowd the next.
        if scheduled and self._says_extraordinary(scheduled[-1]):
            scheduled.pop()
        return set(self.days) - set(scheduled)

    def _crowd(self, first: int, second: int) -> bool:
        least = _LEAST_GAP if self.days[first].year >= _EIGHT_A_YEAR_SINCE else _LEAST_GAP_BEFORE
        return (self.days[second] - self.days[first]).days < least

    def _oddness(self, meeting: int, scheduled: list[int]) -> tuple[float, ...]:
        """The odd one says so, or is not on a Wednesday, or leaves the evenest schedule behind."""
        place = scheduled.index(meeting)
        around = scheduled[max(place - 1, 0) : place + 2]
        evened = self._uneven(around) - self._uneven([m for m in around if m != meeting])
        off_day = self.days[meeting].weekday() != WEDNESDAY
        held = DocumentId("comunicado", meeting) in self._documents
        return self._says_extraordinary(meeting), off_day, evened, held, meeting

    def _uneven(self, meetings: list[int]) -> float:
        gaps = (self.days[second] - self.days[first] for first, second in pairwise(meetings))
        return sum((gap.days - _USUAL_GAP) ** 2 for gap in gaps)

    def _says_extraordinary(self, meeting: int) -> bool:
        comunicado = self._documents.get(DocumentId("comunicado", meeting))
        if not comunicado:
            return False
        stating = (sentence.text for sentence in read_decision([comunicado]).sentences)
        titled = "extraordinari" in fold(comunicado.title)
        return titled or any(map(_SAYS_EXTRAORDINARY.search, stating))
