"""A question that a table answers, read into a query with every word accounted for."""

from dataclasses import dataclass, replace
from itertools import pairwise

from pydantic import ValidationError

from knowledge.periods import period_end
from knowledge.queries.execution import execute, meetings_in
from knowledge.queries.fields import OF_A_MEETING, TableName, fields_of
from knowledge.queries.model import Condition, Query, Scope
from knowledge.questions.asks import Basis, Declined
from knowledge.questions.choice import has_meeting, periods_of, table_of
from knowledge.questions.conditions import read_conditions
from knowledge.questions.draft import Draft
from knowledge.questions.edits import edit, recall_figure, recall_words
from knowledge.questions.kinds import ACROSS, AGAINST_FOCUS, DECISIONS, FRAME, MOVES, VALUED, VOTING
from knowledge.questions.measures import read_measure
from knowledge.questions.moments import Context, UnreadError
from knowledge.questions.scopes import is_bounded, place
from knowledge.questions.senses import came_out
from knowledge.questions.tables import one_or_many, read_own_words, settle_defaults
from knowledge.questions.tokens import NOTHING, Clause, Token, use, use_if
from knowledge.questions.yes_or_no import read_denial

# They tell a meeting's story, and can't make a fact of it into another.
_NARRATING = (
    *("begin", "end", "edge:end", "still", "members", "same", "apart", "distance"),
    *("field:outturn", "field:revision"),
)
_OF_ONE = (None, "every", "exists")
_STATES = ("field:rate", "field:real_rate")


@dataclass(frozen=True)
class Attempt:
    clause: Clause  # with its account
    query: Query | None
    is_history: bool
    basis: Basis = "all"
    from_latest: bool = False
    asides: tuple[str, ...] = ()  # words that were read as context
    lacks_period: bool = False

    @property
    def leftovers(self) -> list[Token]:
        return [token for token in self.clause if not token.is_a(*FRAME)]

    @property
    def whole(self) -> Query | None:
        """The query, if it leaves no word out."""
        return None if self.leftovers else self.query


def read_query(
    clause: Clause, context: Context, base: Query | None = None, scope: Scope | None = None
) -> Attempt:
    """`base` is the query that a follow-up edits, and `scope` is for a clause that names none."""
    clause = clause.copy()
    if base:
        recall_words(clause, base)
    draft = Draft(clause, context, _table(clause, context, base))
    if base and base.table == draft.table:
        draft.conditions = [(-1, c) for c in base.where if c.field in ("phrase", "indicator")]
    if draft.table in ("projections", "focus") and (periods := periods_of(clause)):
        draft.require(
            periods[0], "period", "=", one_or_many([t.value.period for t in use(*periods)])
        )
    _read_scope(draft, scope)
    read_denial(draft)
    read_own_words(draft)
    read_conditions(draft)
    _read_fields(draft)
    if base:
        recall_figure(draft, base)
    clause.is_question &= base is None or bool(draft.tests and base.fields != ("member",))
    read_measure(draft)
    if base:
        edit(draft, base)
    basis = _settle_scope(draft)
    settle_defaults(draft)
    _read_the_rest(draft)
    return finished(draft, basis)


def finished(draft: Draft, basis: Basis) -> Attempt:
    is_unclear = draft.is_unclear or draft.contradicts_itself or draft.has_a_misread_scope
    try:
        query = None if is_unclear or draft.lacks_period else draft.query()
    except ValidationError:
        query = None
    from_latest = draft.from_latest or basis in ("latest", "all")
    return Attempt(
        draft.clause, query, draft.is_history, basis, from_latest, lacks_period=draft.lacks_period
    )


def meetings_described(clause: Clause, context: Context) -> tuple[int, ...] | None:
    """The meetings that these words pick out, or None if they can't all be read."""
    query = read_query(replace(clause, is_question=False), replace(context, followed=())).whole
    if query is None:
        return None
    if meetings := execute(query, context.corpus).meetings:
        return meetings
    raise UnreadError(Declined("no_such_move"))


def _table(clause: Clause, context: Context, base: Query | None) -> TableName:
    """A follow-up stays with its table, if that has every field that it names."""
    if base and base.keyed("president") and not clause.has(*VOTING):
        for token in clause.all("member"):
            token.kind = "governor"
    table = table_of(clause, context)
    if base is None or clause.has("cycle") or (table == "votes" != base.table):
        return table
    if base.table == "focus" and not clause.has("copom", "decision"):
        return "focus"
    if clause.has("focus", *AGAINST_FOCUS) and base.table != "projections":
        return "meetings" if not clause.has("index", "indicator", "field:fx") else table
    named = [t.value if t.is_a("field") else t.kind for t in clause.all("field", *VALUED)]
    is_own = any(name in ("rate", "fx", "tally") for name in named) and base.table != "meetings"
    fits = all(name in fields_of(base.table) for name in named if name != "document")
    return base.table if fits and not is_own else table


def _read_scope(draft: Draft, default: Scope | None) -> None:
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
    terms = [(draft.signed("=", token), token) for token in draft.clause.all("governor")]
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


def _read_fields(draft: Draft) -> None:
    """The fields named, but for one that only says what a condition is about."""
    clause = draft.clause
    for token in clause.all("field"):
        is_theirs = draft.table == "projections" and token.is_a("field:rate") and not draft.tests
        if draft.can_have(token.value) and not is_theirs:
            token.used = True
            if not _is_idle(draft, token):
                draft.ask(token.value)
    if clause.take("reach") and draft.table == "meetings" and not clause.has("duration", "streak"):
        is_reached = [c.op for c in draft.on("rate")] == ["="] and not draft.on("direction")
        if is_reached:
            draft.require(NOTHING, "direction", "!=", "hold")
    if draft.on("unanimous", "tally") or "tally" in draft.fields:
        clause.take("vote")
    elif draft.table == "meetings" and _asks_for_the_vote(clause):
        clause.take("vote")
        draft.ask("tally")


def _asks_for_the_vote(clause: Clause) -> bool:
    """As "como votaram?" and "taxa e votos" do."""
    return any(clause.has("how", "what") or token.tied("e") for token in clause.all("vote"))


def _is_idle(draft: Draft, token: Token) -> bool:
    """ "Cortou a Selic" and "com placar rachado" ask for neither the rate nor the tally."""
    clause, asking = draft.clause, ("what", "how_much", "order", "mean", "where", "how")
    is_asked = clause.before(token).is_a(*asking) or clause.after(token).is_a(*asking[1:4])
    if is_asked or draft.is_one_meeting or draft.table not in ("meetings", "votes"):
        return draft.table == "projections" and token.is_a("field:rate")
    if token.is_a("field:tally"):
        return bool(draft.on("unanimous"))
    return token.is_a("field:rate") and bool(
        draft.on("direction", "size", "unanimous", "surprise", "pace")
    )


def _settle_scope(draft: Draft) -> Basis:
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


def _read_the_rest(draft: Draft) -> None:
    """Words that change nothing in this query, though they would in another."""
    clause = draft.clause
    is_look_up = len(draft.scope.meetings) in (1, 2) and not draft.is_history
    if is_look_up or draft.table == "projections" or "fx" in draft.fields:
        clause.take("document", "texts", "eve")
        if clause.has("how_much") or draft.on("period"):
            clause.take("say")
    if draft.is_one_meeting and draft.table in ("meetings", "votes") and draft.measure in _OF_ONE:
        clause.take(*_NARRATING)
    elif draft.is_one_meeting and draft.on("direction"):
        clause.take("begin")  # the projection "quando começou a subir"
    if draft.group_by == "president":
        clause.take("who")
    is_plain = draft.fields == ["rate", "step"] and not draft.where
    if is_plain and clause.has("when", "date") and not clause.has("decision"):
        draft.fields = ["date", "ata_day"]
        clause.take("future")
    if draft.table == "meetings" and (is_plain or not clause.documents):
        use(*filter(came_out, clause.all("leave")))  # "o corte saiu em qual reunião?"
    if draft.on("rate"):
        clause.take("end", "edge:end")  # "terminou em 15%"
    elif "rate" in draft.fields:
        clause.take("end")
    clause.take("that")
    # In "how much did our desk make?" the asker is the subject.
    use(*(t for t in clause.all("personal") if not clause.before(t).is_a("how_much")))
