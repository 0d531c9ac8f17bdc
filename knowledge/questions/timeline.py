"""From a reference to the days that it covers, and from those days to meetings."""

import datetime as dt
from calendar import monthrange
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from knowledge.facts.corpus import Corpus
from knowledge.questions.references import Reference
from knowledge.questions.vocabulary import matches

_DAY = dt.timedelta(days=1)
_A_FEW = 3  # what "as últimas reuniões" covers

Reason = Literal["no_such_meeting", "no_meeting_then", "no_such_move", "unreadable_date"]


@dataclass(frozen=True)
class Span:
    first: dt.date
    last: dt.date

    def through(self, other: "Span") -> "Span":
        return Span(min(self.first, other.first), max(self.last, other.last))


class UnknownMeetingError(Exception):
    """The question names a meeting, and there is none such."""

    def __init__(self, reason: Reason, span: Span | None = None) -> None:
        super().__init__(reason)
        self.reason, self.span = reason, span


@dataclass(frozen=True)
class Timeline:
    corpus: Corpus
    today: dt.date
    latest: int  # the newest meeting with the kind of document asked for
    thread: tuple[int, ...] = ()
    looking_ahead: bool = False  # so a bare month may be one that is still to come

    @property
    def days(self) -> Mapping[int, dt.date]:
        return self.corpus.calendar.days

    @property
    def anchor(self) -> tuple[int, ...]:
        """What "a anterior" is counted from."""
        return self.thread or (self.latest,)

    def written_day(self, reference: Reference) -> dt.date:
        """Day first, unless only the American order makes a date."""
        if reference.form in ("ago", "lately"):
            return self.today - reference.count * _length(reference.word)
        if not (reference.month and reference.day):
            if reference.form == "date":
                raise UnknownMeetingError("unreadable_date")
            return self.today - _DAY * (reference.word in ("ontem", "yesterday"))
        month, day = reference.month, reference.day
        try:
            year = reference.year or self.year_of(reference)
            return dt.date(year, day, month) if month > 12 else dt.date(year, month, day)
        except ValueError:
            raise UnknownMeetingError("unreadable_date") from None

    def of_meeting(self, meeting: int) -> Span:
        if meeting not in self.days:
            raise UnknownMeetingError("no_such_meeting")
        return Span(self.days[meeting], self.days[meeting])

    def meetings_in(self, span: Span) -> list[int]:
        held = [meeting for meeting, day in self.days.items() if span.first <= day <= span.last]
        if not held:
            raise UnknownMeetingError("no_meeting_then", span)
        return sorted(held)

    def neighbour(self, reference: Reference, named: Sequence[int]) -> int:
        around = named or self.anchor
        if reference.form == "previous":
            meeting = around[0] - (reference.count or 1)
        elif named or self.thread:
            meeting = around[-1] + 1
        else:
            upcoming = (m for m, day in self.days.items() if day >= self.today and m > self.latest)
            meeting = min(upcoming, default=self.latest + 1)
        return self.meetings_in(self.of_meeting(meeting))[0]

    def year_of(self, reference: Reference) -> int:
        """A bare month is in the thread's year, or else the last whose meeting has been held."""
        if reference.word:
            return self.today.year - reference.word.endswith(("passado", "last year"))
        if self.thread:
            return self.days[self.thread[-1]].year
        begun = dt.date(self.today.year, min(reference.month or 1, 12), 1)
        due = (day for day in self.days.values() if day.replace(day=1) == begun)
        past = min(due, default=begun) <= self.today
        return self.today.year - (not past and not self.looking_ahead)

    def span(self, reference: Reference) -> Span:
        year = reference.year or self.today.year
        match reference.form:
            case "number":
                return self.of_meeting(reference.count)
            case "from_latest":
                return self.of_meeting(self.latest + 1 + reference.count)
            case "recent":
                first = max(self.latest + 1 - (reference.count or _A_FEW), self.corpus.meetings[0])
                return self.of_meeting(first).through(self.of_meeting(self.latest))
            case "nth":
                return self._nth(reference.count, year - bool(reference.word))
            case "move":
                return self._move(reference)
            case "date" | "today" | "ago":
                return self._day(self.written_day(reference))
            case "month":
                return _months(year, reference.month or 0, 1)
            case "period" | "half":
                months = 3 if reference.form == "period" else 6
                return _months(year, reference.count * months, months)
            case "lately":
                return Span(self.written_day(reference), self.today)
            case "since_then":
                return Span(self.days[self.anchor[-1]] + _DAY, self.today)
            case _:
                return _whole(year + reference.count)

    def _nth(self, ordinal: int, year: int) -> Span:
        held = self.meetings_in(_whole(year))
        if not 0 < abs(ordinal) <= len(held):
            raise UnknownMeetingError("no_such_meeting")
        return self.of_meeting(held[ordinal - (ordinal > 0)])

    def _move(self, reference: Reference) -> Span:
        sign = 1 if matches("hike", reference.word) else -1
        among = self.meetings_in(_whole(reference.year)) if reference.year else self.corpus.meetings
        for meeting in sorted(set(among) & set(self.corpus.meetings), reverse=reference.count < 0):
            if (self.corpus.facts(meeting).change_bp or 0) * sign > 0:
                return self.of_meeting(meeting)
        raise UnknownMeetingError("no_such_move")

    def _day(self, day: dt.date) -> Span:
        """A meeting answers to both of its days, and to the day its ata came out."""
        near = [m for m, decided in self.days.items() if -_DAY <= day - decided <= 60 * _DAY]
        for meeting in sorted(near, reverse=True):
            if day in (self.days[meeting], self.days[meeting] - _DAY):
                return self.of_meeting(meeting)
        for meeting in near:
            if day == self.corpus.calendar.ata_day(meeting):
                return self.of_meeting(meeting)
        return Span(day, day)


def _months(year: int, last: int, count: int) -> Span:
    if not count <= last <= 12:
        raise UnknownMeetingError("unreadable_date")
    return Span(dt.date(year, last - count + 1, 1), dt.date(year, last, monthrange(year, last)[1]))


def _length(unit: str) -> dt.timedelta:
    days = 7 if unit.startswith(("semana", "week")) else 30.44 if unit.startswith("m") else 365.25
    return dt.timedelta(days)


def _whole(year: int) -> Span:
    return Span(dt.date(year, 1, 1), dt.date(year, 12, 31))
