"""The gate's checks on the Selic history, the calendar and the Focus survey."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from jobs.gate.documents import LARGEST_STEP, SAME_MEETING
from knowledge.facts.corpus import Corpus
from knowledge.facts.meeting import read_facts
from knowledge.sources.snapshot import DocumentId, FocusRow, Indicator, SelicMove


class _Bounds(NamedTuple):
    low: float
    high: float
    jump: float  # between two surveys that are at most a month apart


_FOCUS_BOUNDS: Mapping[Indicator, _Bounds] = {
    "Selic": _Bounds(0.5, 50, jump=3),
    "IPCA": _Bounds(-5, 30, jump=2.5),
    "PIB Total": _Bounds(-15, 15, jump=4),
    "Câmbio": _Bounds(0.5, 20, jump=1.5),
}
_MONTH = dt.timedelta(days=31)
_YEAR = dt.timedelta(days=366)
_FEW_RESPONDENTS = 10
_WITHDRAWN_SHARE = 0.01  # of Focus's weekly figures, the most that a correction takes out


def selic_problem(
    moves: Sequence[SelicMove], live: Corpus, standing: Iterable[DocumentId]
) -> str | None:
    """`standing` holds the live documents that did not change: the history must agree with them."""
    kept = {(move.meeting, move.between_meetings) for move in moves}
    if lost := [m.meeting for m in live.selic if (m.meeting, m.between_meetings) not in kept]:
        return f"it lost {len(lost)} of the live decisions, from meeting {lost[0]}'s"
    fresh = set(moves) - set(live.selic)
    bounds = _FOCUS_BOUNDS["Selic"]
    for before, move in zip([None, *moves], moves, strict=False):
        leaps = live.selic and before and abs(move.target - before.target) > LARGEST_STEP
        if move in fresh and (leaps or not bounds.low <= move.target <= bounds.high):
            return f"{move.target}% at meeting {move.meeting} is not plausible"
    changed = {move.meeting for move in fresh}
    for key in standing:
        if key.meeting in changed:
            document = live.documents[key]
            if conflict := read_facts(key.meeting, document.date, [document], moves).conflict:
                return f"at meeting {key.meeting}, {conflict}"
    return None


def calendar_problem(
    days: Mapping[int, dt.date], live: Mapping[int, dt.date], held: Iterable[int]
) -> str | None:
    """A scheduled meeting may move. One that was `held` may not."""
    if lost := sorted(set(live) - set(days)):
        return f"it lost {len(lost)} of the live meetings, from {lost[0]}"
    for meeting in held:
        if meeting in live and abs(days[meeting] - live[meeting]) > SAME_MEETING:
            return f"meeting {meeting} moved from {live[meeting]} to {days[meeting]}"
    for (_, earlier), (meeting, day) in pairwise(sorted(days.items())):
        if day <= earlier:
            return f"meeting {meeting} is dated {day}, no later than the one before it"
    return None


def plausible(row: FocusRow, until: dt.date) -> bool:
    bounds = _FOCUS_BOUNDS[row.indicator]
    return bounds.low <= row.median <= bounds.high and row.date <= until


def focus_problem(rows: Sequence[FocusRow], live: Corpus, until: dt.date) -> str | None:
    """A survey is judged against the live ones. An oddity of long ago holds nothing back."""
    before, after = _weeks(live.focus.rows), _weeks(rows)
    lost = before - after
    whole_weeks = {week[1:] for week in lost} - {week[1:] for week in after}
    if whole_weeks or len(lost) > _WITHDRAWN_SHARE * len(before):
        monday = dt.date.fromordinal(min(week[-1] for week in lost))
        return f"it lost {len(lost)} of the live weekly figures, from the week of {monday}"
    recent = (live.focus.newest_day or max((row.date for row in rows), default=until)) - _YEAR
    fresh = (row for row in set(rows) - set(live.focus.rows) if not _is_thin(row))
    for row in sorted(fresh, key=lambda row: row[:4]):
        name = f"{row.indicator} {row.reference} on {row.date}"
        last = live.focus.newest(
            row.indicator, row.reference, row.date, row.date - _MONTH, row.base
        )
        if not plausible(row, until) and (last or row.date > recent):
            return f"{row.median} for {name} is not plausible"
        if last and abs(row.median - last.median) > _FOCUS_BOUNDS[row.indicator].jump:
            return f"{name} leaps from {last.median} to {row.median}"
    return None


def _is_thin(row: FocusRow) -> bool:
    """A median of a handful of answers can leap with no error, and must not stop the survey."""
    return row.respondents is not None and row.respondents < _FEW_RESPONDENTS


def _weeks(rows: Iterable[FocusRow]) -> set[tuple[str, Indicator, int]]:
    """By week, since the mirror thins the older daily surveys to weekly ones."""
    return {
        (row.reference, row.indicator, row.date.toordinal() - row.date.weekday()) for row in rows
    }
