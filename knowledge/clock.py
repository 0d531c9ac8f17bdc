"""The Copom's clock, and the months' names."""

import datetime as dt
from functools import cache
from zoneinfo import ZoneInfo

from knowledge.text import fold

SAO_PAULO = "America/Sao_Paulo"
RELEASE_TIMES = {"comunicados": dt.time(18, 30), "atas": dt.time(8), "focus": dt.time(8, 25)}
MONTHS = {
    "pt": (
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"
    ),
    "en": "January February March April May June July August September October November December",
}


def sao_paulo(moment: dt.datetime) -> dt.datetime:
    return moment.astimezone(ZoneInfo(SAO_PAULO))


def at(day: dt.date, time: dt.time = dt.time.min) -> dt.datetime:
    return dt.datetime.combine(day, time, ZoneInfo(SAO_PAULO))


@cache
def month_numbers() -> dict[str, int]:
    """By folded name, whole or in three letters, in both languages."""
    return {
        form: number
        for names in MONTHS.values()
        for number, name in enumerate(fold(names).split(), start=1)
        for form in (name, name[:3])
    }
