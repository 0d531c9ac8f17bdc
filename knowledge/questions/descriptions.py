"""Meetings named by what they were: a governor's term, a cycle, or a place in one."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace

from knowledge.queries.meetings import cycle_rows
from knowledge.queries.rows import Row
from knowledge.questions.asks import Declined
from knowledge.questions.computed import meetings_described
from knowledge.questions.kinds import (
    ACROSS,
    AGAINST_FOCUS,
    BOUNDS,
    COMPARING,
    MOVES,
    NOUNS,
    PROSE,
    STRANGE,
    VOTING,
)
from knowledge.questions.lexicon import is_past_tense
from knowledge.questions.moments import DAY, Context, Moment, UnreadError, years
from knowledge.questions.names import has_presided
from knowledge.questions.scopes import is_bounded
from knowledge.questions.tokens import NOTHING, Clause, Token, use, use_if

_EVENTS = (*MOVES, "unanimous", "surprise", "extraordinary")
_QUALIFIERS = ("number", "unit", "points", *COMPARING, "or_so", "governor", "lean")
_DISTANT = re.compile(r"(?i)[dn]?aquel|that")
_EDGES = ("begin", "end", "edge")
_OTHER_ASKS = (
    *(*PROSE, "say", "quote", "changed", "who", "member", "index", "focus", "at_horizon"),
    *("field:fx", "field:projection", "field:real_rate", "field:neutral_rate"),
)


def read_descriptions(clause: Clause, context: Context) -> None:
    for token in clause.all("member"):
        _read_governor(clause, token, context)
    for token in clause:
        if token.is_a("cycle", "phase"):
            _read_cycle(clause, token, context)
    if clause.has("time:cycle") and clause.has("length", "duration"):
        _read_first_to_last(clause)
    for token in clause.all(*NOUNS):
        _read_decision_that(clause, token, context)
    for token in clause:
        if token.is_a("ordinal", "order", *_EDGES) or _is_dated_event(clause, token):
            _read_one_meeting(clause, token, context)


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


def _read_governor(clause: Clause, token: Token, context: Context) -> None:
    """A president's name stands for the term, unless the question is about a vote."""
    before, after = clause.before(token), clause.after(token)
    first = before if before.is_a("office", "under") and token.adjacent else token
    is_term = after.is_a("office") or (after.is_a("length:365") and after.follows())  # "X years"
    last = after if is_term and not after.tied(",") else token
    if first is last:
        is_voting = clause.has(*VOTING, "enter", "leave", "who") or (
            clause.has("unanimous:false") and not token.tied("com", "em")
        )
        is_acting = clause.has(
            *MOVES,
            *AGAINST_FOCUS,
            *PROSE,
            "field",
            "cycle",
            "phase",
            "unanimous",
            "decision",
            "say",
            "quote",
            "index",
            "focus",
            "expect",
        )
        is_in_office = clause.has("office") and len(clause.all("member")) == 1
        if not (
            has_presided(token.value, context.corpus)
            and (is_in_office or (is_acting and not is_voting))
        ):
            return
    if first.is_a("office") and clause.before(first).is_a("under"):
        first = clause.before(first)
    merged = clause.merge(first, last, "governor", token.value)
    use(*(clause.all("office") if not clause.has("who") else []))
    if clause.before(merged).is_a("since", "before", "after", "until"):  # "desde a gestão Ilan"
        term = meetings_described(clause.copy([merged]), context) or ()
        merged.kind, merged.value = (
            "time",
            replace(context.of_meetings(*term), form="span", meetings=()),
        )


def _read_cycle(clause: Clause, token: Token, context: Context) -> None:
    """One cycle, named by its years, by its first or last meeting, or as the latest."""
    token = _with_direction(clause, token)
    move = clause.before(token)  # "o quinto corte do ciclo de 2011" is of a cycle of cuts
    if not token.value and move.is_a("direction:hike", "direction:cut") and token.tied("de"):
        token.value = move.value
    before, after = clause.before(token), clause.after(token, "copom")
    is_any = token.plural or before.is_a("order", "longest", "each", "count")
    is_any |= token.is_a("cycle") and before.is_a("ever", "what:which") and token.adjacent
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
        held = [row for row in _cycles(token.value, context) if row.meetings[0] <= latest]
        found = held[-2:-1] if first.is_a("previous") or last.is_a("previous") else held[-1:]
        _name_cycle(clause, first, last, replace(_the_cycle(found, context), from_latest=True))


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


def _is_dated_event(clause: Clause, token: Token) -> bool:
    """Whether it reads "até o corte de março de 2026", where the cut only names an end."""
    if not (
        token.is_a(*_EVENTS) and not token.plural and clause.has(*ACROSS, "duration", "how_much")
    ):
        return False
    before, date = clause.before(token), clause.after(token, *_QUALIFIERS)
    is_a_noun = not is_past_tense(token.text.lower())
    if before.is_a("time:month") and token.follows() and is_a_noun:  # "the July 2015 hike"
        return is_bounded(clause, before) or clause.has("between")
    is_bound = before.is_a(*BOUNDS) or clause.after(date).is_a("until") or clause.has("between")
    return date.is_a("time:month") and date.tied("de") and is_bound


def _read_one_meeting(clause: Clause, anchor: Token, context: Context) -> None:
    """Such as "a última alta do ciclo de 2021", where the question asks something else of it."""
    first = _start_of_description(clause, anchor)
    if first is NOTHING:
        return
    last = anchor
    while _goes_on(clause, last, clause.after(last)):
        last = clause.after(last)
    inside, lead = clause.through(first, last), clause.before(first)
    goes_further = clause.after(last).tied("que") and clause.after(last).is_a("decision", *_EVENTS)
    is_explained = clause.has("why") and any(not t.value.bare for t in clause.all("time:month"))
    if (
        goes_further
        or is_explained
        or not any(token.is_a(*_EVENTS, "governor", "time:cycle") for token in inside)
    ):
        return
    outside = [token for token in clause if token not in inside]
    is_bound = clause.before(first, "time").is_a(*BOUNDS, "versus") or lead.is_a("time:relative")
    is_bound &= not first.tied(",")
    is_located = first.tied("em") and any(
        t.is_a(*STRANGE, "field", "office", "document") for t in outside
    )
    is_about_more = any(t.is_a(*_OTHER_ASKS) for t in outside) and (
        first.tied("em") or not anchor.is_a("order")
    )
    if not (is_bound or is_located or is_about_more or anchor.is_a(*_EVENTS)):
        return
    words = clause.copy(token for token in inside if not token.is_a("document"))
    opening = clause.before(first, "until")
    is_a_span = lead.is_a("until") or clause.before(opening).is_a("between", "since")
    if is_a_span and not words.has("time"):
        words.tokens += _after(opening, last, context)  # "e o primeiro corte"
    if meetings := meetings_described(words, context):
        moment = replace(
            context.of_meetings(*meetings), marked=True, described=not anchor.is_a(*_EVENTS)
        )
        clause.merge(first, last, "time", moment)


def _read_first_to_last(clause: Clause) -> None:
    """ "Da primeira à última alta" is how a cycle is timed anyway."""
    for first in clause.all("ordinal:1"):
        last = clause.after(first, *MOVES, *NOUNS, "until")
        if last.is_a("ordinal:-1") or (last.is_a("time:meetings") and last.text == "last"):
            use_if(clause.before(first), "between")
            use_if(clause.after(last), *MOVES, *NOUNS)
            use(*clause.through(first, last))


def _read_decision_that(clause: Clause, noun: Token, context: Context) -> None:
    """Such as "a decisão que levou a Selic a 14,25%", as one end of a span."""
    lead, last = clause.before(noun), clause.after(noun)
    is_end = lead.is_a(*BOUNDS) or (noun.tied("e", "a", "de") and clause.had("between", "until"))
    is_done = last.tied("que") and last.is_a(*MOVES, "reach", "last_for")
    if noun.plural or not (is_end and is_done):
        return
    while not last.is_a("time") and _is_of_a_decision(clause.after(last)):
        last = clause.after(last)
    words = clause.copy(clause.through(noun, last))
    if lead.is_a("time") and not words.has("time"):
        words.tokens += [
            Token("ordinal", "1", "", last.end, last.end),
            *_after(lead, last, context),
        ]
    words.tokens.append(Token("list", "", "", last.end, last.end))
    if len(meetings := meetings_described(words, context) or ()) == 1:
        clause.merge(noun, last, "time", replace(context.of_meetings(*meetings), marked=True))


def _is_of_a_decision(token: Token) -> bool:
    return token.is_a("field:rate", "time", *_QUALIFIERS) and not token.tied(",", "e")


def _after(opening: Token, last: Token, context: Context) -> list[Token]:
    """The end of a span comes after its opening, if it has one."""
    if not opening.is_a("time"):
        return []
    later = Moment("span", opening.value.until + DAY, context.today)
    return [Token("time", later, "", last.end, last.end)]


def _start_of_description(clause: Clause, anchor: Token) -> Token:
    if anchor.is_a(*_EVENTS) and clause.before(anchor).is_a("time:month") and anchor.follows():
        return clause.before(anchor)
    if not anchor.is_a(*_EDGES):
        head = clause.after(anchor, *_QUALIFIERS, "field:rate")
        return anchor if anchor.is_a(*_EVENTS) or head.is_a(*_EVENTS, *NOUNS) else NOTHING
    if not clause.after(anchor).is_a("time:cycle"):
        return NOTHING
    if anchor.is_a("edge"):
        anchor.kind = "end" if anchor.value == "end" else "begin"
    head = clause.before(anchor)  # "o corte que abriu o ciclo"
    return head if head.is_a(*_EVENTS, *NOUNS) and anchor.tied("que") else anchor


def _goes_on(clause: Clause, last: Token, token: Token) -> bool:
    """Whether the next token still belongs to a description."""
    is_closing = token.tied("e") and token.is_a("time") and clause.before(last).is_a("between")
    if (
        token is NOTHING
        or token.used
        or token.tied(",", "from")
        or (token.tied("e") and not is_closing)
    ):
        return False
    if token.is_a("time"):
        is_next = token.is_a("time:cycle") or not last.is_a("time") or token.tied("a", "-", "e")
        return is_next and not token.is_a("time:relative")
    if last.is_a("time"):
        return token.is_a("onwards")
    if token.is_a(*BOUNDS):
        return clause.after(token).is_a("time")
    if token.is_a("versus", "focus"):
        return last.is_a("surprise", "lean", "versus", "focus")
    if token.is_a("field:rate"):
        return last.is_a(*MOVES, "order", "ordinal")
    return token.is_a(*_EVENTS, *NOUNS, *_QUALIFIERS) and token.adjacent
