"""A cycle that a question names: by its years, by its first or last meeting, or as the latest."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace

from knowledge.queries.meetings import cycle_rows, meeting_rows
from knowledge.queries.rows import Row
from knowledge.questions.asks import Declined
from knowledge.questions.times.moments import Context, Moment, UnreadError, years
from knowledge.questions.words.kinds import (
    MOVES,
    NOUNS,
    PROSE,
    STRANGE,
)
from knowledge.questions.words.tokens import NOTHING, Clause, Token, use, use_if

_DISTANT = re.compile(r"(?i)[dn]?aquel|that")


def read_cycles(clause: Clause, context: Context) -> None:
    for token in clause.all("direction"):  # "o fim dos cortes de 2024" is that of their cycle
        edge = clause.before(token, "time")
        if token.plural and edge.is_a("edge") and clause.after(edge).tied("de"):
            token.kind, token.plural = "cycle", False
    for token in clause:
        if token.is_a("cycle", "phase"):
            _read_cycle(clause, token, context)
    for cycle in clause.all("time:cycle")[:1] if clause.has("versus", "changed", "or") else ():
        _read_the_other(clause, cycle, context)
    if clause.has("time:cycle") and clause.has("length", "duration"):
        _read_first_to_last(clause)


def cycle_at(direction: str, first: Moment, last: Moment, verb: str, context: Context) -> Moment:
    """The one that began and ended then; failing that, that began then; failing that, under way."""
    if fault := first.fault or last.fault:
        raise UnreadError(Declined(fault))
    rows = _cycles(direction, context)
    if first == last and first.form == "year":  # "2011-12" begins in the one and ends in the other
        first, last = years(first.since.year), years(last.until.year)
    began = [row for row in rows if first.since <= row.date <= first.until]
    ended = [row for row in rows if last.since <= _end(row) <= last.until]
    during = [row for row in rows if row.date <= last.until and first.since <= _end(row)]
    found = {"begin": began, "end": ended}.get(
        verb, [r for r in began if r in ended] or began or during
    )
    return _the_cycle([row for row in found if row.meetings[1:]] or found, context)


def _read_cycle(clause: Clause, token: Token, context: Context) -> None:
    token = _with_direction(clause, token)
    ways = {move.value for move in clause.all("direction:hike", "direction:cut")}
    if not token.value and len(ways) == 1 and token.tied("de", "em") and clause.has("time"):
        token.value = ways.pop()  # "o quinto corte do ciclo de 2011" is of a cycle of cuts
    before, after = clause.before(token), clause.after(token, "copom")
    is_any = token.plural or (before.is_a("order", "longest", "each", "count") and not token.links)
    is_any |= token.is_a("cycle") and before.is_a("ever", "what:which") and token.follows("de")
    if is_any or after.is_a("order", "longest"):
        token.kind = "cycle"
        return
    first, last, times, verb = _dates_of_cycle(clause, token)
    is_between = after.is_a("between")
    if token.is_a("phase") and not (verb or (times and not times[0].tied("em") and not is_between)):
        token.kind = "direction"  # "o aperto em 2021" is that year's hikes
    elif times:
        cycle = cycle_at(token.value, times[0].value, times[-1].value, verb, context)
        _name_cycle(clause, first, last, cycle)
    else:
        _read_latest_cycle(clause, token, context)


def _with_direction(clause: Clause, token: Token) -> Token:
    """ "Ciclo de alta da Selic" as one token."""
    first, last, direction = token, token, token.value
    while (after := clause.after(last)).is_a("direction", "field:rate", "phase") and after.follows(
        "de"
    ):
        last, direction = after, direction or ("" if after.is_a("field") else after.value)
    if (before := clause.before(token)).is_a("direction") and token.follows():
        first, direction = before, direction or before.value
    merged = clause.merge(first, last, token.kind, direction)
    merged.plural = token.plural
    return merged


def _dates_of_cycle(clause: Clause, token: Token) -> tuple[Token, Token, list[Token], str]:
    """The ends of its name, the times in it, and whether they say when it began or ended."""
    before, after, verb = clause.before(token), clause.after(token, "copom"), ""
    if after.is_a("begin", "end") and clause.after(after).is_a("time"):
        verb, after = after.kind, clause.after(after)
    after = clause.after(after) if after.is_a("between") else after
    if after.is_a("time") and not after.is_a("time:relative") and not after.tied(","):
        end = clause.after(after, "until")
        closes = end.is_a("time") and (end.tied("-", "a", "e") or clause.before(end).is_a("until"))
        times = [after, end] if closes else [after]
        return token, times[-1], [] if clause.after(times[-1]).is_a("onwards") else times, verb
    if before.is_a("time") and token.follows():  # "the 2016-18 cycle"
        opening = clause.before(before)
        times = [opening, before] if opening.is_a("time") and before.tied("-", "a") else [before]
        return times[0], token, times, ""
    return token, token, [], ""


def _read_latest_cycle(clause: Clause, token: Token, context: Context) -> None:
    """Such as "o ciclo atual", "o ciclo anterior" and "quanto já cortou no ciclo"."""
    tags = ("now", "that", "ordinal:-1", "previous")
    before, after = clause.before(token), clause.after(token)
    first = before if before.is_a(*tags) and token.follows() else token
    last = after if after.is_a(*tags) and after.follows() and first is token else token
    is_told = any(r.had("cycle", "phase", "time:cycle") for r in clause.remarks[-1:])
    if first.is_a("that") and is_told:
        use(token)  # the remark before it will lend the cycle
        return
    if first.is_a("that") and _DISTANT.match(first.text) and not context.followed:
        raise UnreadError(Declined("unplaced"))
    is_implied = token.tied("em", "de") and clause.has("how_much", "count", "ordinal", "total")
    is_implied &= not clause.has(
        "time", "mean", "group", "order", "since", "always", *STRANGE, *PROSE
    )
    if (first is not last and not clause.has("since")) or is_implied:
        latest = max(context.followed or (context.latest,))
        is_previous = first.is_a("previous") or last.is_a("previous")
        ways = [t.value for t in clause.all("direction:hike", "direction:cut") if is_previous]
        way = token.value or "".join(ways[:1])  # "quanto caiu no ciclo anterior?"
        held = [row for row in _cycles(way, context) if row.meetings[0] <= latest]
        is_present = bool(held) and held[-1] is _under_way(latest, context)
        found = held[-2:-1] if is_previous and is_present else held[-1:]
        _name_cycle(clause, first, last, replace(_the_cycle(found, context), from_latest=True))


def _under_way(meeting: int, context: Context) -> Row:
    """The last cycle, either way, to have begun by then."""
    return [row for row in _cycles("", context) if row.meetings[0] <= meeting][-1]


def _name_cycle(clause: Clause, first: Token, last: Token, cycle: Moment) -> None:
    is_over = clause.before(first).is_a("after")  # "after the 2016 cycle ended"
    after = clause.after(clause.merge(first, last, "time", cycle))
    use_if(after if is_over else NOTHING, "end")
    date, edge = clause.after(after), cycle.since if after.is_a("begin") else cycle.until
    is_dated = after.is_a("begin", "end") and after.tied("que") and date.is_a("time")
    if is_dated and date.value.since <= edge <= date.value.until:  # "…, que começou em abril"
        use(after, date)
    if after.is_a("edge:start", "edge:end") and not clause.after(after).follows("de"):
        after.kind = "end" if after.value == "end" else "begin"  # "when did it end?"
    if after.is_a("ordinal:-1") and clause.after(after) is NOTHING:  # "how long did it last?"
        after.kind = "last_for"


def _cycles(direction: str, context: Context) -> list[Row]:
    wanted = (direction,) if direction else ("hike", "cut")
    return [row for row in cycle_rows(context.corpus) if row["direction"] in wanted]


def _end(cycle: Row) -> dt.date:
    return dt.date.fromisoformat(str(cycle["end"]))


def _the_cycle(found: Sequence[Row], context: Context) -> Moment:
    if len(found) != 1:
        raise UnreadError(Declined("unplaced" if found else "no_such_move"))
    return replace(context.of_meetings(*found[0].meetings), form="cycle")


def _read_the_other(clause: Clause, cycle: Token, context: Context) -> None:
    """In "o ciclo de 2021 contra o de 2024", the second year is a cycle too."""
    first = clause.after(cycle, "versus", "or")
    last = after if (after := clause.after(first)).is_a("time:year") and after.tied("-") else first
    if first.is_a("time:year"):
        way = str(meeting_rows(context.corpus)[cycle.value.meetings[0]]["direction"])
        clause.merge(first, last, "time", cycle_at(way, first.value, last.value, "", context))


def _read_first_to_last(clause: Clause) -> None:
    """ "Da primeira à última alta" is how a cycle is timed anyway."""
    for first in clause.all("ordinal:1"):
        last = clause.after(first, *MOVES, *NOUNS, "until")
        if last.is_a("ordinal:-1") or (last.is_a("time:meetings") and last.text == "last"):
            use_if(clause.before(first), "between")
            use_if(clause.after(last), *MOVES, *NOUNS)
            use(*clause.through(first, last))
