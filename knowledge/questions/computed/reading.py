"""A question that a table answers, read into a query with every word accounted for."""

from dataclasses import dataclass, replace

from pydantic import ValidationError

from knowledge.queries.execution import execute
from knowledge.queries.fields import TableName, fields_of
from knowledge.queries.model import Query, Scope
from knowledge.questions.asks import Basis, Declined
from knowledge.questions.computed.choice import periods_of, table_of
from knowledge.questions.computed.conditions import read_conditions
from knowledge.questions.computed.draft import Draft, one_or_many
from knowledge.questions.computed.edits import edit, recall_figure, recall_words
from knowledge.questions.computed.measures import read_measure
from knowledge.questions.computed.placing import read_scope, settle_scope
from knowledge.questions.computed.tables import read_own_words, settle_defaults
from knowledge.questions.computed.yes_or_no import read_denial
from knowledge.questions.times.moments import Context, UnreadError
from knowledge.questions.words.kinds import (
    AGAINST_FOCUS,
    FRAME,
    VALUED,
    VOTING,
)
from knowledge.questions.words.senses import came_out
from knowledge.questions.words.tokens import NOTHING, Clause, Token, use

# They tell a meeting's story, and can't make a fact of it into another.
_NARRATING = (
    *("begin", "end", "edge:end", "still", "members", "same", "apart", "distance"),
    *("field:outturn", "field:revision"),
)
_OF_ONE = (None, "every", "exists")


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
    read_scope(draft, scope)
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
    basis = settle_scope(draft)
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
