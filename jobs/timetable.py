"""When to look at each source next, as a pure function of the calendar, the state and the clock."""

import datetime as dt
from calendar import SATURDAY
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple, get_args

from knowledge.clock import RELEASE_TIMES, at, sao_paulo
from knowledge.documents.model import Document
from knowledge.facts.business_days import last_business_day
from knowledge.facts.calendar import Calendar
from knowledge.facts.corpus import Corpus
from knowledge.sources.snapshot import ALL_PARTS, DOCUMENT_PARTS, DocumentId, SourcePart

Lane = Literal["comunicados", "atas", "focus"]
"""Each source has its own chain of runs, so that a slow one delays no other."""

LANES: tuple[Lane, ...] = get_args(Lane)

# How often to ask, by how late the release is. After a day the hourly look is enough.
_PACE = (
    (dt.timedelta(hours=2), dt.timedelta(seconds=15)),
    (dt.timedelta(hours=6), dt.timedelta(minutes=1)),
    (dt.timedelta(hours=24), dt.timedelta(minutes=10)),
)
_AFTER_A_FAILURE = dt.timedelta(minutes=5)
_HOURLY_MINUTE = 45  # clear of every release
_ATA_MORNINGS = 3  # a holiday has put an ata off to Wednesday or Thursday
_DAY = dt.timedelta(days=1)


class PlannedRun(NamedTuple):
    at: dt.datetime
    parts: tuple[SourcePart, ...]


def released(document: Document, calendar: Calendar) -> dt.datetime:
    """When it came out or, for an ata that doesn't say, the last morning on which it was due."""
    day = document.published
    if document.kind == "ata" and not document.dated:
        day = calendar.ata_day(document.meeting) + (_ATA_MORNINGS - 1) * _DAY
    return at(day, RELEASE_TIMES[DOCUMENT_PARTS[document.kind]])


def routine(lane: Lane) -> tuple[SourcePart, ...]:
    """What a lane looks at outside a release. Focus's, being the slowest, sweeps everything."""
    return ALL_PARTS if lane == "focus" else (lane,)


def next_run(
    lane: Lane, corpus: Corpus | None, failing: Collection[SourcePart], now: dt.datetime
) -> PlannedRun:
    """`corpus` holds the calendar and what has arrived sound; `failing`, what is down."""
    now = sao_paulo(now)
    hourly = now.replace(minute=_HOURLY_MINUTE, second=0, microsecond=0)
    runs = [PlannedRun(hourly if hourly > now else hourly + dt.timedelta(hours=1), routine(lane))]
    if not set(failing).isdisjoint(routine(lane)):
        runs.append(PlannedRun(now + _AFTER_A_FAILURE, routine(lane)))
    for day in _release_days(lane, corpus, now.date()) if corpus else ():
        release = at(day, RELEASE_TIMES[lane])
        if release > now:
            runs.append(PlannedRun(release, (lane,)))
        else:
            runs += [
                PlannedRun(now + pause, (lane,)) for late, pause in _PACE if now - release < late
            ]
    return min(runs)


def _release_days(lane: Lane, corpus: Corpus, today: dt.date) -> Iterator[dt.date]:
    """The days on which something that has not arrived is due."""
    if lane == "focus":
        yield from _survey_days(corpus, today)
        return
    for meeting, day in corpus.calendar.days.items():
        if lane == "comunicados" and DocumentId("comunicado", meeting) not in corpus.documents:
            yield day
        if lane == "atas" and DocumentId("ata", meeting) not in corpus.documents:
            first = corpus.calendar.ata_day(meeting)
            yield from (first + later * _DAY for later in range(_ATA_MORNINGS))


def _survey_days(corpus: Corpus, today: dt.date) -> Iterator[dt.date]:
    """A week's surveys come out on the next week's first business day, one table after another."""
    monday = today - today.weekday() * _DAY
    coming = corpus.calendar.first_from(today)
    label = corpus.calendar.focus_label(coming) if coming else None
    rows = corpus.focus.newest("Selic", label or ""), corpus.focus.newest("IPCA", str(today.year))
    newest = min((row.date for row in rows if row), default=corpus.focus.newest_day)
    if newest is None or newest < last_business_day(monday - _DAY):
        week = (monday + later * _DAY for later in range(SATURDAY))
        yield from [day for day in week if last_business_day(day) == day][:1]
