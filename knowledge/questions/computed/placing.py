"""The meetings or days that a computed question covers."""

from itertools import pairwise

from knowledge.periods import period_end
from knowledge.queries.execution import meetings_in
from knowledge.queries.fields import OF_A_MEETING
from knowledge.queries.model import Condition, Query, Scope
from knowledge.questions.asks import Basis
from knowledge.questions.computed.choice import has_meeting
from knowledge.questions.computed.draft import Draft, one_or_many
from knowledge.questions.times.scopes import is_bounded, place
from knowledge.questions.words.kinds import (
    ACROSS,
    AGAINST_FOCUS,
    DECISIONS,
    FRAME,
    MOVES,
)
from knowledge.questions.words.tokens import NOTHING, Clause, Token, use, use_if

_STATES = ("field:rate", "field:real_rate")


def read_scope(draft: Draft, default: Scope | None) -> None:
    clause, context, times = draft.clause, draft.context, draft.clause.all("time")
    _read_terms(draft)
    across = _is_across(draft)
    for token in times:  # the Selic "depois da 277" is the 277's
        is_meeting = token.is_a("time:meetings") or token.value.marked
        is_glossed = clause.after(token).tied(",") and clause.tokens[0].is_a(*_STATES)
        if (
            is_meeting
            and (is_glossed or not across)
            and clause.has(*_STATES)
            and not clause.has(*MOVES)
        ):
            _as_meeting(clause.before(token), "after")
        if is_meeting and _is_of_an_eve(clause):
            clause.take("ordinal:-1")
            _as_meeting(clause.before(token), "before", "previous")
    placing = place(clause, times, context, by_date=_is_by_date(draft), across=across)
    draft.scope, draft.is_range, draft.from_latest = (
        placing.scope,
        placing.is_range,
        placing.from_latest,
    )
    if not times and default:
        draft.scope, draft.is_range = default, len(default.meetings) != 1
    for token in use(*clause.all("governor")[:1]):  # of a table that has no president
        term = Query(where=(Condition(field="president", value=token.value),))
        draft.scope, draft.is_range = draft.scope.model_copy(update={"of": term}), True
    draft.conditions += [(clause.end, exclusion) for exclusion in placing.exclusions]
    draft.is_history |= bool(placing.exclusions)
    excluded = {m for c in placing.exclusions if c.field == "meeting" for m in c.values}
    if excluded and not draft.scope.is_open:  # "os cortes de 2024, fora o último" is not the latest
        draft.is_unclear |= excluded.isdisjoint(meetings_in(draft.scope, context.corpus))
    if any(
        token.value.meetings == draft.scope.meetings for token in times if token.is_a("time:cycle")
    ):
        draft.require(NOTHING, "cycle", "=", draft.scope.meetings[0])
    if draft.table in ("focus", "series") and times and all(t.is_a("time:now") for t in times):
        draft.scope = Scope()
    is_year_end = [token.value.edge for token in times] == ["end"] and not across
    draft.is_range &= not (is_year_end and draft.table == "meetings")
    draft.is_range |= len(times) > 1 and not draft.scope.meetings
    draft.is_unclear |= _are_of_two_questions(clause, times)


def _read_terms(draft: Draft) -> None:
    """Several governors' terms are added up."""
    clause = draft.clause
    terms = [(draft.signed("=", token), token) for token in clause.all("governor")]
    # "… quando o Tombini assumiu" is a day, and not a term.
    draft.is_unclear |= [token.kind for token in clause.tokens[-2:]] == ["when", "governor"]
    for op, token in terms:
        names = [other.value for sign, other in terms if sign == op]
        draft.require(token, "president", op, one_or_many(names))
        draft.is_history = True


def _are_of_two_questions(clause: Clause, times: list[Token]) -> bool:
    """As in "o maior corte de 2006 e se houve racha em 2021", which must not be added up."""
    free = [time for time in times if not is_bounded(clause, time)]
    months = [time for time in free if time.is_a("time:month")]
    if any(other.links == {"em"} and other.adjacent for other in months[1:]):
        return True  # "para a reunião de dezembro, em setembro"
    return any(
        token.is_a(*DECISIONS, "field") or (token.tied("e") and token.is_a(*FRAME))
        for one, other in pairwise(time for time in free if time.is_a("time:year"))
        if one.value.since != other.value.since
        for token in clause.through(one, other)
    )


def _is_of_an_eve(clause: Clause) -> bool:
    """Focus "antes da 279" is that of its eve, and so is "o último Focus antes da 279"."""
    others = [t for t in clause.all(*ACROSS, "changed", "evolve") if not t.is_a("ordinal:-1")]
    is_last = all(clause.after(token).is_a("focus") for token in clause.all("ordinal:-1"))
    return clause.has("focus") and is_last and not others


def _as_meeting(token: Token, *kinds: str) -> None:
    if use_if(token, *kinds):
        token.kind = "meeting"


def _is_across(draft: Draft) -> bool:
    clause = draft.clause
    is_plural = any(t.plural for t in clause.all(*MOVES, *AGAINST_FOCUS, "meeting", "decision"))
    is_total = clause.has("how_much") and clause.has(*MOVES)
    is_dated = draft.table in ("series", "cycles") or (
        draft.table == "focus" and not clause.has("meeting")
    )
    return clause.has(*ACROSS, "ever", "evolve", "when") or is_plural or is_total or is_dated


def _is_by_date(draft: Draft) -> bool:
    """In Focus, one month stands for its meeting's eve, if it has a meeting."""
    clause, times = draft.clause, draft.clause.all("time")
    if draft.table != "focus" or len(times) != 1 or not times[0].is_a("time:month"):
        return draft.table in ("focus", "series", "days")
    moment = times[0].value
    is_path = clause.has("order", "mean", "since", "until", "changed", "evolve", "series")
    is_of_meeting = (
        moment.marked or times[0].tied("para", "em") or clause.before(times[0]).is_a("field:rate")
    )
    return (is_path and not clause.has("field:deviation")) or not (
        is_of_meeting and has_meeting(moment, draft.context)
    )


def settle_scope(draft: Draft) -> Basis:
    """With none named, a history is of all meetings; a look-up, of the thread's or the latest."""
    context = draft.context
    if draft.on("cycle"):  # the scope has it: as a condition it only told what was asked
        draft.drop("cycle")
        is_whole = not draft.where and (
            draft.measure == "duration" or not (draft.measure or draft.pick or draft.fields)
        )
        if is_whole:
            draft.fields = ["days", "count"] if draft.measure else ["size", "count"]
            draft.table, draft.measure, draft.pick = "cycles", None, None
    if not draft.scope.is_open:
        return "named"
    ends = [
        period_end(str(value))[0]
        for c in draft.on("period")
        for value in c.values
        if str(value)[:4].isdigit()
    ]
    is_over = not context.followed and any(
        year < context.day_of(context.latest).year for year in ends
    )
    draft.is_history |= is_over and draft.table == "projections"
    is_of_one = not draft.is_history or (draft.measure == "record" and not draft.tests)
    if draft.table not in OF_A_MEETING or draft.on("president") or not is_of_one:
        return "all"
    draft.scope = Scope(meetings=context.followed or (context.latest,))
    return "thread" if context.followed else "latest"
