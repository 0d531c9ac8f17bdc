"""The Focus survey's medians, by series and date."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from math import prod
from operator import attrgetter

from knowledge.facts.business_days import last_business_day, week_before
from knowledge.periods import canonical, four_quarters_to, is_quarter
from knowledge.sources.snapshot import TWELVE_MONTHS, FocusRow, Indicator

HEADLINE, LAST_FIVE_DAYS = 0, 1  # the survey's `baseCalculo`
MAX_AGE = dt.timedelta(14)

_SeriesKey = tuple[Indicator, str, int]
_DATE = attrgetter("date")


class Focus:
    """A reference is a meeting ("R5/2026"), a year ("2027"), a quarter ("2028Q1") or "12m"."""

    def __init__(self, rows: Sequence[FocusRow]) -> None:
        self.rows = rows

    @cached_property
    def newest_day(self) -> dt.date | None:
        """The date of the newest survey. The twelve-month series comes apart, so it has no say."""
        ends = (rows[-1] for rows in self._series.values())
        return max((row.date for row in ends if row.reference != TWELVE_MONTHS), default=None)

    def references(self, indicator: Indicator) -> list[str]:
        return [ref for name, ref, base in self._series if (name, base) == (indicator, HEADLINE)]

    def between(
        self, indicator: Indicator, reference: str, since: dt.date, until: dt.date
    ) -> list[FocusRow]:
        """Every survey between two days, both included, as `newest` would give each."""
        rows = self._series.get((indicator, reference, HEADLINE), [])
        rows = rows[bisect_left(rows, since, key=_DATE) : bisect_right(rows, until, key=_DATE)]
        if indicator != "IPCA" or not is_quarter(reference):
            return rows
        return list(filter(None, (self.newest(indicator, reference, r.date, r.date) for r in rows)))

    def newest(
        self,
        indicator: Indicator,
        reference: str,
        until: dt.date = dt.date.max,
        since: dt.date = dt.date.min,
        base: int = HEADLINE,
    ) -> FocusRow | None:
        """The newest survey between two days, both included.

        A quarter's IPCA covers twelve months, as the Copom's does, so a fourth quarter is its year.
        """
        if indicator == "IPCA":
            reference = canonical(reference)
            if is_quarter(reference):
                return self._twelve_months(reference, until, since, base)
        return self._newest((indicator, reference, base), until, since)

    def before_decision(
        self, indicator: Indicator, reference: str, decision: dt.date
    ) -> FocusRow | None:
        """The Focus rule: the newest survey up to the Friday before, at most 14 days old."""
        return self.newest(indicator, reference, week_before(decision), decision - MAX_AGE)

    def unpublished_at(
        self, indicator: Indicator, reference: str, decision: dt.date
    ) -> FocusRow | None:
        """A survey of the meeting's own week, which came out only after the decision."""
        return self.newest(indicator, reference, decision, week_before(decision) + dt.timedelta(1))

    def last_five_days(self, row: FocusRow) -> FocusRow | None:
        """The same survey over only the last five business days' answers."""
        return self.newest(row.indicator, row.reference, row.date, row.date, LAST_FIVE_DAYS)

    def _newest(self, key: _SeriesKey, until: dt.date, since: dt.date) -> FocusRow | None:
        rows = self._series.get(key, [])
        after = bisect_right(rows, until, key=_DATE)
        return rows[after - 1] if after and rows[after - 1].date >= since else None

    def _twelve_months(
        self, quarter: str, until: dt.date, since: dt.date, base: int
    ) -> FocusRow | None:
        """The survey asks for each quarter's own inflation: compound four, all of the same day."""
        last = self._newest(("IPCA", quarter, base), until, since)
        if last is None:
            return None
        rows = [
            self._newest(("IPCA", q, base), last.date, last.date) for q in four_quarters_to(quarter)
        ]
        if not all(rows):
            return None
        growth = prod(1 + row.median / 100 for row in rows if row)
        return FocusRow(
            "IPCA", quarter, last.date, base, round((growth - 1) * 100, 4), last.respondents
        )

    @cached_property
    def _series(self) -> dict[_SeriesKey, list[FocusRow]]:
        grouped: defaultdict[_SeriesKey, list[FocusRow]] = defaultdict(list)
        for row in self.rows:
            grouped[row.indicator, row.reference, row.base].append(row)
        return {key: sorted(rows, key=_DATE) for key, rows in grouped.items()}


def is_stale(row: FocusRow, decision: dt.date) -> bool:
    """Whether a survey is older than the last business day of the week before the meeting."""
    return row.date < last_business_day(week_before(decision))
