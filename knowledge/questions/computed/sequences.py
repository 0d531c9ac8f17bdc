"""What the Copom did at the meeting after it said or did something."""

from dataclasses import replace

from knowledge.queries.model import Condition, Query, Scope
from knowledge.questions.computed.phrases import read_phrase
from knowledge.questions.computed.reading import Attempt, read_query
from knowledge.questions.times.moments import Context, Moment
from knowledge.questions.words.kinds import AGAINST_FOCUS, ASKING, BOUNDS, MOVES
from knowledge.questions.words.tokens import NOTHING, Clause, Token, use

_EVENTS = (
    *MOVES,
    *AGAINST_FOCUS,
    "unanimous",
    "side",
    "quote",
    "say",
    "word",
    "extraordinary",
    "score",
    "reach",
)
_MARKERS = ("after", "whenever", "when", "each")
_WHEN = ("time", "onwards", "since", "between", "until", "governor")


def read_sequence(clause: Clause, context: Context) -> Attempt | None:
    """None unless the question has both an event and the meeting after it."""
    clause = clause.copy()
    for token in clause.all("next"):  # "o passo seguinte"
        token.kind, token.value = "time", Moment("relative", shift=1)
    shifts = [
        token
        for token in clause.all("time:relative")
        if token.value.shift > 0
        and not (
            token.value.is_open
            and clause.has("ordinal:1")
            and clause.has(*MOVES)
            and not clause.has("quote")
        )
    ]
    if clause.has("guidance", "focus", "expect", "why") and not clause.has("quote", "surprise"):
        return None
    event = _event(clause, shifts)
    rest = [t for t in clause if t not in event and t not in shifts and not t.is_a(*_MARKERS[:2])]
    if (
        clause.has("each", "all") and clause.is_question and not clause.has(*ASKING)
    ):  # "was every one followed by…?"
        rest.append(Token("always", "", "", clause.end, clause.end))
    if not any(t.is_a(*_EVENTS) for t in event) or any(
        t.is_a("time", "say", "reading") for t in rest
    ):
        return None
    context = replace(context, followed=())
    cause = _cause(replace(clause.copy(event), is_question=False), context)
    if cause.query is None or cause.query.measure not in ("list", "exists"):
        return replace(cause, query=None)
    scope = Scope(of=cause.query, shift=shifts[0].value.shift if shifts else 1)
    effect = _effect(clause.copy(rest), scope, context)
    tokens = sorted([*cause.clause.tokens, *effect.clause.tokens], key=lambda token: token.start)
    return Attempt(replace(clause, tokens=tokens), effect.query, is_history=True, basis="named")


def _event(clause: Clause, shifts: list[Token]) -> list[Token]:
    """From its marker to where the question resumes, with any time that stands elsewhere."""
    tokens = list(clause)
    if joints := clause.take("then"):  # "uma alta seguida de um corte"
        return [
            t
            for t in tokens
            if (t.start < joints[0].start and not t.is_a("ever", *ASKING))
            or (t.is_a(*_WHEN) and t not in shifts)
        ]
    opening = _marker(clause, shifts)
    if opening is None:  # "teve racha em maio/24, e na seguinte?"
        commas = [
            n
            for n, t in enumerate(tokens)
            if n and shifts and t.tied(",") and t.start <= shifts[0].start
        ]
        return tokens[: commas[-1]] if commas else []
    event: list[Token] = []
    for token in tokens[tokens.index(opening) + 1 :]:
        resumes = token.is_a("what", "how_much", "how") or token in shifts
        if event and (resumes or (token.tied(",") and not token.is_a("time", *BOUNDS))):
            break
        event.append(token)
    dating = [t for t in tokens if t.is_a(*_WHEN) or (t.is_a("after") and _bounds(clause, t))]
    return [t for t in tokens if (t in event or t in dating) and t not in shifts]


def _marker(clause: Clause, shifts: list[Token]) -> Token | None:
    for token in clause.all(*_MARKERS):
        after = clause.after(token)
        is_marker = not _bounds(clause, token) if token.is_a("after") else bool(shifts)
        if is_marker and (not token.is_a("each") or after.is_a(*_EVENTS, "ordinal")):
            return token
    event = clause.after(shifts[0], "meeting", "decision", "that") if shifts else NOTHING
    is_followed = event.tied("a", "de", "que") or event.is_a("ordinal", "where", "when", *_EVENTS)
    is_followed &= not event.is_a("time:month", "time:meetings", "time:day")
    is_followed |= (
        event.is_a("time") and clause.after(event).is_a(*_EVENTS) and clause.after(event).follows()
    )
    return shifts[0] if is_followed else None


def _bounds(clause: Clause, after: Token) -> bool:
    """As in "depois de 2018", but not in "depois do comunicado de 2018 que falou em X"."""
    time = clause.after(after)
    return time.is_a("time") and not (time.value.marked and clause.after(time).tied("que"))


def _cause(event: Clause, context: Context) -> Attempt:
    use(*(t for t in event.all("after") if not _bounds(event, t)))
    event.imply("list")
    if not event.has("quote", "say", "word", "document"):
        return read_query(event, context)
    if event.has("quote"):
        event.take("move", "guidance")  # "prometeu ajuste de “X”"
    return read_phrase(event, context) or Attempt(event, None, is_history=True)


def _effect(clause: Clause, scope: Scope, context: Context) -> Attempt:
    if is_repeated := bool(clause.take("same", "pace:same", "follow")):
        clause.take("always")
    attempt = read_query(clause, context, scope=scope)
    query = attempt.query
    if query is None or query.table != "meetings":
        return attempt
    if query.pick and query.where:  # "o primeiro corte depois de…" need not be the next meeting's
        return replace(attempt, query=None)
    if is_repeated:
        where = (*query.where, Condition(field="pace", value="same"))
        return replace(attempt, query=Query(scope=scope, where=where, measure="every"))
    # "Subiram quanto na seguinte?" takes the hike for granted, and asks for the decision.
    is_sought = any(clause.after(t).plural for t in clause.all("what:which"))
    is_open = (clause.had(*ASKING) and not is_sought) or not query.where
    is_plain = (
        query.measure != "count"
        and not query.pick
        and set(query.fields) <= {"rate", "step", "size", "net"}
    )
    return (
        replace(attempt, query=Query(scope=scope, fields=("step", "rate")))
        if is_open and is_plain
        else attempt
    )
