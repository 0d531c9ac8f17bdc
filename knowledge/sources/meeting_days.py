"""Meeting numbers for decision days. The published schedule has days, but no numbers."""

import datetime as dt
from collections.abc import Iterable, Mapping

# A meeting that ends this close to a scheduled day is that meeting, and no extraordinary one.
SAME_MEETING = dt.timedelta(days=3)


def number_scheduled(held: Mapping[int, dt.date], days: Iterable[dt.date]) -> dict[int, dt.date]:
    """The meetings held, then the later of `days` with the numbers that follow."""
    last = max(held)
    later = sorted({day for day in days if day > held[last] + SAME_MEETING})
    return dict(sorted(held.items())) | dict(enumerate(later, start=last + 1))


def reconcile(calendar: Mapping[int, dt.date], held: Mapping[int, dt.date]) -> dict[int, dt.date]:
    """Bring a calendar up to date with the meetings known to have been held.

    It gains those that it lacks. An extraordinary meeting takes the next number, and moves every
    scheduled one up. Any other disagreement stays, for the gate to see.
    """
    days = dict(calendar)
    agreed = max((meeting for meeting in held if held[meeting] == days.get(meeting)), default=0)
    for meeting, day in sorted(held.items()):
        days.setdefault(meeting, day)
        previous = days.get(meeting - 1, dt.date.min)
        if meeting > agreed and previous < day < days[meeting] - SAME_MEETING:
            earlier = {number: days[number] for number in days if number < meeting}
            days = number_scheduled(earlier | {meeting: day}, days.values())
    return dict(sorted(days.items()))
