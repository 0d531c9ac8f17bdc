"""A time that a question mentions, and what it is counted from."""

import datetime as dt
from calendar import monthrange
from dataclasses import dataclass
from typing import Literal

from knowledge.facts.corpus import Corpus
from knowledge.periods import quarter_key
from knowledge.questions.asks import Declined, Reason

Form = Literal["meetings", "day", "month", "quarter", "year", "span", "cycle", "relative", "now"]

DAY = dt.timedelta(1)


class UnreadError(Exception):
    """The question can't be answered as it stands, for a reason that the asker is told."""

    def __init__(self, declined: Declined) -> None:
        super().__init__(declined.reason)
        self.declined = declined


@dataclass(frozen=True)
class Moment:
    form: Form
    since: dt.date = dt.date.min
    until: dt.date = dt.date.max
    meetings: tuple[int, ...] = ()
    shift: int = 0  # of a relative one
    is_open: bool = False  # "antes disso" may be all that came before
    edge: str = ""  # "start", "middle" or "end" of it
    bare: bool = False  # its year was not given
    marked: bool = False  # a word such as "ata" or "meeting" stands beside it
    described: bool = False  # as "a última alta" is, rather than dated
    from_latest: bool = False
    fault: Reason | None = None  # told only if it turns out to say where to look

    def __str__(self) -> str:
        """So that a token can be asked whether it is a "time:year"."""
        return self.form

    @property
    def period(self) -> str:
        """As the key of a projection."""
        year = self.until.year
        return str(year) if self.form == "year" else quarter_key(year, (self.until.month + 2) // 3)


@dataclass(frozen=True)
class Context:
    corpus: Corpus
    today: dt.date
    latest: int  # the newest meeting with the kind of document asked for
    followed: tuple[int, ...] = ()  # the conversation's meetings
    was_listing: bool = False  # it last asked about many, so "e a última?" is the last of those
    year: int | None = None  # the one that it was last about

    def day_of(self, meeting: int) -> dt.date:
        return self.corpus.calendar.days[meeting]

    def between(self, since: dt.date, until: dt.date) -> tuple[int, ...]:
        return tuple(m for m, day in self.corpus.calendar.days.items() if since <= day <= until)

    def of_meetings(self, *meetings: int, from_latest: bool = False) -> Moment:
        if not meetings or not set(meetings) <= self.corpus.calendar.days.keys():
            return Moment("meetings", fault="no_such_meeting")
        days = self.day_of(meetings[0]), self.day_of(meetings[-1])
        return Moment("meetings", *days, meetings, from_latest=from_latest)

    def nth_of_year(self, place: int, year: int) -> Moment:
        """From the end, of a year that is under way, it counts the meetings held."""
        held = self.between(dt.date(year, 1, 1), dt.date(year, 12, 31))
        if place < 0 and held and held[0] <= self.latest:
            held = tuple(meeting for meeting in held if meeting <= self.latest)
        is_held = 0 < abs(place) <= len(held)
        return self.of_meetings(*[held[place - (place > 0)]] if is_held else [])


def full_year(year: int) -> int:
    """The Copom dates from 1996, so "98" is 1998 and "26" is 2026."""
    return year if year > 99 else year + (1900 if year >= 90 else 2000)


def years(first: int, last: int | None = None) -> Moment:
    return Moment("year", dt.date(first, 1, 1), dt.date(last or first, 12, 31))


def months(year: int, last: int, count: int = 1) -> Moment:
    form: Form = "month" if count == 1 else "quarter" if count == 3 else "span"
    if not count <= last <= 12:
        return Moment(form, fault="unreadable_date")
    end = dt.date(year, last, monthrange(year, last)[1])
    return Moment(form, dt.date(year, last - count + 1, 1), end)


def one_day(year: int, month: int, day: int) -> Moment:
    """Day first, unless only the American order makes a date."""
    try:
        date = dt.date(year, day, month) if month > 12 else dt.date(year, month, day)
    except ValueError:
        return Moment("day", fault="unreadable_date")
    return Moment("day", date, date)
