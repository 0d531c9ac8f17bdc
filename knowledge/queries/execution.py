"""Running a query. All of the bot's arithmetic over meetings is here."""

import datetime as dt
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from statistics import fmean
from typing import Any, TypeVar

from knowledge.errors import BadInputError
from knowledge.facts.corpus import Corpus
from knowledge.facts.history import decided
from knowledge.periods import canonical
from knowledge.queries.fields import OF_A_MEETING, declared
from knowledge.queries.meetings import meeting_rows
from knowledge.queries.model import Condition, Operator, Pick, Query, Scalar, Scope
from knowledge.queries.rows import Cell, Row
from knowledge.queries.tables import rows_in_scope

T = TypeVar("T")

ORDERED: dict[Operator, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_DATES_ONLY = {"meeting", "date", "year", "month", "ata_day"}


@dataclass(frozen=True)
class Group:
    """Rows that share a value of `group_by`, or that form one run, and their measure."""

    key: Cell
    value: Cell
    rows: Sequence[Row]

    @property
    def meetings(self) -> tuple[int, ...]:
        return meetings_of(self.rows)


@dataclass(frozen=True)
class Outcome:
    query: Query
    scope: Sequence[int]  # the meetings that it covers
    considered: Sequence[Row]  # the rows in scope with the keys asked for, whatever else they have
    unknown: Sequence[Row]  # those that might have counted, and lack a value that would tell
    rows: Sequence[Row]  # those that the answer is or counts; for a failed `every`, the exceptions
    value: Cell = None
    groups: Sequence[Group] = field(default_factory=list)
    runs: Sequence[Group] = ()  # every unbroken run, picked or not
    subject: Row | None = None  # the row whose record was asked for
    unplaced: Sequence[int] = ()  # meetings that the scope's own query could not tell about

    @property
    def meetings(self) -> tuple[int, ...]:
        return meetings_of(self.rows)

    @property
    def left_out(self) -> list[int]:
        """The meetings that might have counted, had a value been known."""
        return sorted({*meetings_of(self.unknown), *self.unplaced} - set(self.meetings))


def execute(query: Query, corpus: Corpus) -> Outcome:
    inner = execute(query.scope.of, corpus) if query.scope.of else None
    scope = _placed(query.scope, corpus, inner.meetings if inner else None)
    unplaced = _placed(query.scope, corpus, inner.left_out) if inner else ()
    if not _DATES_ONLY.issuperset(query.named_fields or ["rate"]):
        scope = sorted(set(scope) & set(decided(corpus)))
    keys = [_test(c, corpus) for c in query.where if declared()[c.field].key]
    tests = [_test(c, corpus) for c in query.where if not declared()[c.field].key]
    considered = [
        row for row in rows_in_scope(query, scope, corpus) if all(key(row) for key in keys)
    ]
    if query.table == "cycles" and "direction" not in query.named_fields:
        considered = [row for row in considered if row["direction"] != "hold"]
    claim = tests.pop() if query.measure == "every" and tests else None
    rows: list[Row] = []
    unknown: list[Row] = []
    for row in considered:
        verdicts = [test(row) for test in tests]
        if False not in verdicts:
            is_known = _has_fields(row, query) and (claim is None or claim(row) is not None)
            (rows if is_known and None not in verdicts else unknown).append(row)
    outcome = Outcome(query, scope, considered, unknown, rows, unplaced=unplaced)
    if claim:
        exceptions = [row for row in rows if not claim(row)]
        return replace(outcome, rows=exceptions or rows, value=not exceptions if rows else None)
    return _measured(outcome, corpus)


def meetings_in(scope: Scope, corpus: Corpus) -> list[int]:
    """Those of the calendar, held or not. An open end stops at the last decision on file."""
    return _placed(scope, corpus, execute(scope.of, corpus).meetings if scope.of else None)


def _placed(scope: Scope, corpus: Corpus, among: Sequence[int] | None) -> list[int]:
    days = corpus.calendar.days
    if absent := [meeting for meeting in scope.meetings if meeting not in days]:
        raise BadInputError(f"Meeting {absent[0]} is neither on file nor in the calendar.")
    chosen = set(scope.meetings or (days if scope.until else decided(corpus)))
    if among is not None:
        chosen &= set(among)
    since, until = scope.since or dt.date.min, scope.until or dt.date.max
    moved = (meeting + scope.shift for meeting in chosen if since <= days[meeting] <= until)
    return sorted(meeting for meeting in moved if meeting in days)


def meetings_of(rows: Iterable[Row]) -> tuple[int, ...]:
    return tuple(sorted({meeting for row in rows for meeting in row.meetings}))


def holds(condition: Condition, row: Row, corpus: Corpus) -> bool | None:
    return _test(condition, corpus)(row)


def _test(condition: Condition, corpus: Corpus) -> Callable[[Row], bool | None]:
    values = [_as_cell(condition.field, value, corpus) for value in condition.values]

    def test(row: Row) -> bool | None:
        cell, wanted = row[condition.field], [row[condition.other]] if condition.other else values
        if cell is None or wanted == [None]:
            return None
        cell = canonical(str(cell)) if condition.field == "horizon" else cell
        if condition.op in ORDERED:
            return ORDERED[condition.op](cell, wanted[0])
        found = not cell.isdisjoint(wanted) if isinstance(cell, frozenset) else cell in wanted
        return found == (condition.op == "=")

    return test


def _as_cell(name: str, value: Scalar, corpus: Corpus) -> Cell:
    match declared()[name].unit:
        case "date":
            return dt.date.fromisoformat(str(value))
        case "period":
            return canonical(str(value))
        case "member" | "members":
            return _member(str(value), corpus, presiding=name == "president")
        case _:
            return value


def _member(name: str, corpus: Corpus, *, presiding: bool) -> str:
    roster = corpus.roster
    named = roster.answering_to(name)
    if presiding and named[1:]:
        governors = set(map(roster.governor, corpus.meetings))
        named = [member for member in named if member in governors] or named
    if len(named) == 1:
        return named[0].short
    names = ", ".join(member.short for member in named or roster.members)
    raise BadInputError(
        f"{name!r} {'could be any of' if named else 'is no member on file'}: {names}."
    )


def _has_fields(row: Row, query: Query) -> bool:
    """A measure, a rank or a list needs the first field, and a group its key."""
    if query.group_by and row[query.group_by] is None:
        return False
    only_counts = query.measure in ("count", "exists", "every", "streak", "duration")
    if not query.fields or (only_counts and not query.ranks_rows):
        return True
    return row[query.fields[0]] is not None


def _measured(outcome: Outcome, corpus: Corpus) -> Outcome:
    query, rows = outcome.query, list(outcome.rows)
    if query.measure == "record":
        return _record(outcome, corpus)
    if query.measure in ("streak", "duration"):
        runs = _runs(outcome, corpus)
        return _among(replace(outcome, runs=runs), runs, query.pick or Pick(order="highest"))
    if query.group_by:
        keyed: dict[Cell, list[Row]] = {}
        if query.measure == "count" and query.group_by in ("year", "direction"):  # zeros count too
            years = (row["year"] for row in outcome.considered if query.group_by == "year")
            keyed = {key: [] for key in query.keyed(query.group_by) or years}
        for row in rows:
            keyed.setdefault(row[query.group_by], []).append(row)
        if query.measure == "list":
            kept = {row for same in keyed.values() for row in _picked_rows(same, query)}
            return replace(outcome, rows=[row for row in rows if row in kept], value=len(kept))
        groups = [Group(key, _measure(same, query), same) for key, same in keyed.items()]
        if query.pick:
            return _among(outcome, groups, query.pick)
        return replace(outcome, groups=groups, value=_measure(rows, query))
    rows = _picked_rows(rows, query)
    if query.measure != "list":  # a change runs forward in time, however its rows were ranked
        rows.sort(key=lambda row: row.date)
    unknown = [row for row in outcome.unknown if _could_displace(row, rows, query.pick)]
    return replace(outcome, rows=rows, unknown=unknown, value=_measure(rows, query))


def _measure(rows: Sequence[Row], query: Query) -> Cell:
    if query.measure == "exists":
        return bool(rows)
    if query.measure in ("list", "count"):
        return len(rows)
    numbers = [row.number(query.fields[0]) for row in rows]
    if query.measure == "sum":
        return round(sum(numbers), 4)
    if query.measure == "mean":
        return round(fmean(numbers), 4) if numbers else None
    return round(numbers[-1] - numbers[0], 4) if len(numbers) > 1 else None


def _runs(outcome: Outcome, corpus: Corpus) -> list[Group]:
    """A row that fails or is unknown ends a run, and so does a meeting that the scope skips."""
    query, matching = outcome.query, set(outcome.rows)
    skipped = {meeting: meeting - place for place, meeting in enumerate(outcome.scope)}

    def stretch(row: Row) -> int | None:
        if row not in matching:
            return None
        return skipped[row.meetings[0]] if query.table in OF_A_MEETING else 0

    def length(run: Sequence[Row]) -> float:
        if query.measure == "streak" or query.table == "days":
            return len(run)
        return sum({row.meetings: row.number("days") for row in run}.values())

    runs = [list(run) for key, run in groupby(outcome.considered, stretch) if key is not None]
    groups = [Group(run[0].date, length(run), run) for run in runs]
    is_of_holds = query.measure == "duration" and query.keyed("direction") == ("hold",)
    return [_since_last_move(group, corpus) for group in groups] if is_of_holds else groups


def _since_last_move(holds: Group, corpus: Corpus) -> Group:
    """The Selic stands still from the move before the first hold."""
    move = meeting_rows(corpus).get(holds.meetings[0] - 1)
    if move is None or move["direction"] not in ("hike", "cut"):
        return holds
    return Group(move.date, float(str(holds.value)) + move.number("days"), holds.rows)


def _among(outcome: Outcome, groups: Sequence[Group], pick: Pick) -> Outcome:
    known = [group for group in groups if group.value is not None]
    picked = _picked(known, pick, lambda group: group.value, known.index)
    rows = [row for group in picked for row in group.rows]
    unknown = [row for row in outcome.unknown if _could_displace(row, rows, pick)]
    value = picked[0].value if picked else None
    return replace(outcome, groups=picked, rows=rows, unknown=unknown, value=value)


def _picked_rows(rows: Sequence[Row], query: Query) -> list[Row]:
    if query.pick is None:
        return list(rows)
    return _picked(rows, query.pick, lambda row: row[query.fields[0]], lambda row: row.date)


def _picked(
    items: Sequence[T], pick: Pick, size: Callable[[T], Any], time: Callable[[T], Any]
) -> list[T]:
    def rank(item: T) -> Any:
        if pick.order in ("first", "last"):
            return time(item)
        return size(item) if pick.order in ("highest", "lowest") else abs(size(item))

    ranks = sorted(set(map(rank, items)), reverse=pick.order in ("last", "highest", "largest"))
    chosen = ranks[pick.nth - 1 : pick.nth - 1 + pick.take]
    picked = [item for item in items if rank(item) in chosen]
    is_by_time = pick.order in ("first", "last")
    return picked if is_by_time else sorted(picked, key=lambda item: chosen.index(rank(item)))


def _could_displace(unknown: Row, picked: Sequence[Row], pick: Pick | None) -> bool:
    if pick is None or not picked or pick.order not in ("first", "last"):
        return True
    return (
        unknown.date < picked[-1].date if pick.order == "first" else unknown.date > picked[0].date
    )


def _record(outcome: Outcome, corpus: Corpus) -> Outcome:
    """Earlier rows go the same way, if it is a step; and a level's own spell is no precedent."""
    query, name = outcome.query, outcome.query.fields[0]
    if not outcome.rows:
        return outcome
    subject, lowest = (
        outcome.rows[-1],
        bool(query.pick and query.pick.order in ("lowest", "smallest")),
    )
    where = [condition for condition in query.where if declared()[condition.field].key]
    if name == "size":
        where.append(Condition(field="direction", value=str(subject["direction"])))
    before = Scope(until=subject.date - dt.timedelta(1))
    history = Query(table=query.table, scope=before, where=tuple(where), fields=(name,))
    earlier, value = list(execute(history, corpus).rows), subject.number(name)
    while name == "rate" and earlier and earlier[-1][name] == value:
        earlier.pop()
    reaches = operator.le if lowest else operator.ge
    precedents = [row for row in earlier if reaches(row.number(name), value)]
    return replace(outcome, subject=subject, rows=precedents[-1:], value=value, considered=earlier)
