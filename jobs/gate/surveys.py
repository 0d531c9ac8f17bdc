"""The gate's checks on the Focus survey.

Each day's survey is judged against the sound ones before it, and a doubtful one holds back only
itself. So neither a long outage nor an error that stays in the source can freeze Focus.
"""

import datetime as dt
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from knowledge.sources.snapshot import FocusRow, Indicator


class Bounds(NamedTuple):
    low: float
    high: float
    jump: float  # from one survey to the next


BOUNDS: Mapping[Indicator, Bounds] = {
    "Selic": Bounds(0.5, 50, jump=3),
    "IPCA": Bounds(-5, 30, jump=2.5),
    "PIB Total": Bounds(-15, 15, jump=4),
    "Câmbio": Bounds(0.5, 20, jump=1.5),
}
_MONTH = dt.timedelta(days=31)
_YEAR = dt.timedelta(days=366)
_FEW_RESPONDENTS = 10
_WITNESSES = 5  # earlier surveys, of which a new median must be near one
_WITHDRAWN_SHARE = 0.01  # of the weekly figures, the most that a correction takes out

_Series = tuple[Indicator, str, int]


def check_surveys(
    offered: Sequence[FocusRow], live: Sequence[FocusRow], until: dt.date
) -> tuple[Sequence[FocusRow], str | None]:
    """The rows that may be live, and the first reason why any of the offer may not."""
    if offered == live:
        return live, None
    sifting = _Sifting(live, offered, until)
    sound, doubt = sifting.run()
    if lost := sifting.lost():
        first = min(row.date for row in lost)
        return [*lost, *sound], f"it lost {len(lost)} of the live figures, from {first}"
    return sound, doubt


class _Sifting:
    def __init__(
        self, live: Sequence[FocusRow], offered: Sequence[FocusRow], until: dt.date
    ) -> None:
        self._live, self._offered, self._until = live, offered, until
        self._was = {row[:4]: row for row in live}
        self._lengths = Counter(map(_series, live))
        self._earlier: defaultdict[_Series, deque[FocusRow]] = defaultdict(
            lambda: deque(maxlen=_WITNESSES)
        )
        days = (row.date for row in live or offered if row.date <= until)
        self._recent = max(days, default=until) - _YEAR

    def run(self) -> tuple[list[FocusRow], str | None]:
        held: dict[dt.date, str] = {}
        unfit: set[FocusRow] = set()
        live_on = _by_day(self._live)
        for day, rows in sorted(_by_day(self._offered).items()):
            if doubt := next(filter(None, map(self._doubt, rows)), None):
                held[day] = doubt
            unfit.update(row for row in rows if not self._plausible(row))
            for row in live_on[day] if doubt else rows:
                if not (_is_thin(row) or row in unfit):
                    self._earlier[_series(row)].append(row)
        sound = [row for row in self._offered if row.date not in held and row not in unfit]
        standing = [row for day in held for row in live_on[day]]
        return sound + standing, next(iter(held.values()), None)

    def lost(self) -> list[FocusRow]:
        """The live rows that are gone, if they are more than a correction takes out.

        They are counted by week, since the mirror thins old daily surveys to weekly ones. A figure
        that comes back under another date was only misdated.
        """
        weeks = set(map(_week, self._offered))
        moved = Counter(_figure(row) for row in self._offered if row[:4] not in self._was)
        gone = [row for row in self._live if _week(row) not in weeks]
        if Counter(map(_figure, gone)) <= moved:
            return []
        whole_surveys = {_week(row)[1:] for row in gone} - {week[1:] for week in weeks}
        return gone if whole_surveys or len(gone) > _WITHDRAWN_SHARE * len(self._live) else []

    def _doubt(self, row: FocusRow) -> str | None:
        was = self._was.get(row[:4])
        unchanged = was and was.median == row.median
        # An oddity of long ago, or among a handful of answers, holds nothing back.
        if unchanged or _is_thin(row) or (not was and row.date < self._recent):
            return None
        name = f"{row.indicator} {row.reference} on {row.date}"
        if not self._plausible(row):
            return f"{row.median} for {name} is not plausible"
        earlier = list(self._earlier[_series(row)])
        # A live figure that stands alone has no better claim than its correction.
        revised = [was] if was and self._lengths[_series(row)] > 1 else []
        against = [other for other in earlier if row.date - other.date <= _MONTH] + revised
        if against and not any(_is_near(row, other) for other in earlier + revised):
            return f"{name} leaps from {against[-1].median} to {row.median}"
        return None

    def _plausible(self, row: FocusRow) -> bool:
        """An operator's word for a figure out of range holds for it, and for those that follow."""
        if _in_range(row) and row.date <= self._until:
            return True
        if (was := self._was.get(row[:4])) and was.median == row.median:
            return True
        accepted = (other for other in self._earlier[_series(row)] if not _in_range(other))
        return row.date <= self._until and any(_is_near(row, other) for other in accepted)


def _in_range(row: FocusRow) -> bool:
    bounds = BOUNDS[row.indicator]
    return bounds.low <= row.median <= bounds.high


def _is_near(row: FocusRow, other: FocusRow) -> bool:
    """In a crisis the mean moves with the median, which it doesn't for a mistyped figure."""
    jump = BOUNDS[row.indicator].jump
    seconded = row.mean is not None and abs(row.mean - row.median) <= jump / 2
    return abs(row.median - other.median) <= (2 * jump if seconded else jump)


def _is_thin(row: FocusRow) -> bool:
    return row.respondents is not None and row.respondents < _FEW_RESPONDENTS


def _series(row: FocusRow) -> _Series:
    return row.indicator, row.reference, row.base


def _figure(row: FocusRow) -> tuple[_Series, float]:
    return _series(row), row.median


def _week(row: FocusRow) -> tuple[str, Indicator, int]:
    return row.reference, row.indicator, row.date.toordinal() - row.date.weekday()


def _by_day(rows: Iterable[FocusRow]) -> defaultdict[dt.date, list[FocusRow]]:
    days = defaultdict(list)
    for row in rows:
        days[row.date].append(row)
    return days
