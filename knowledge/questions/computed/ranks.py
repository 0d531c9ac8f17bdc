"""Which of the rows a question picks: the largest, the first, the longest run."""

import datetime as dt

from knowledge.queries.fields import declared
from knowledge.queries.model import Measure, Order, Pick, Scope
from knowledge.questions.computed.draft import Draft
from knowledge.questions.words.kinds import MOVES, RANKING, ROWS
from knowledge.questions.words.tokens import NOTHING, Clause, Token, number_of, use, use_if

_WITH_SIGN: dict[str, Order] = {"largest": "highest", "smallest": "lowest"}


def read_run(draft: Draft) -> None:
    clause = draft.clause
    is_timed = clause.has("duration") or (clause.has("last_for") and clause.has("length"))
    if draft.table == "cycles" and is_timed:
        clause.take("duration", "length")
        draft.lead_with("days")
    elif draft.table == "meetings" and not draft.where:
        _read_days_between(draft)
    elif draft.table == "meetings" and (measure := _kind_of_run(draft)):
        draft.measure = measure
        if measure == "duration" and draft.on("rate"):
            draft.drop("direction")  # a level stands from when it was set
        _pick_run(draft)
        draft.fields, draft.is_history = [], True


def _read_days_between(draft: Draft) -> None:
    since, until = draft.scope.since or dt.date.min, draft.scope.until
    if until and draft.clause.take("duration"):
        last_but_one = draft.context.between(since, until)[:-1]
        draft.measure, draft.fields, draft.scope = "sum", ["days"], Scope(meetings=last_but_one)
        draft.is_unclear |= not last_but_one


def _kind_of_run(draft: Draft) -> Measure | None:
    has = draft.clause.has
    is_of_holds = [(c.field, c.op, c.value) for c in draft.tests] == [("direction", "=", "hold")]
    if (has("streak") and not has("since_when", "duration")) or (_stays_on(draft) and has("count")):
        return "streak"
    if has("duration") or (has("since_when") and not has("order")):
        return "duration"
    is_longest = has("longest", "order:largest") and is_of_holds and "rate" not in draft.fields
    return "streak" if is_longest else None


def _stays_on(draft: Draft) -> bool:
    """Whether it reads "after the cycle, how long did they stay on hold?": one spell, not all."""
    clause = draft.clause
    is_a_pause = clause.had("time:cycle") and [c.value for c in draft.tests] == ["hold"]
    return clause.had("after") and (is_a_pause or clause.has("last_for")) and not draft.scope.until


def _pick_run(draft: Draft) -> None:
    clause = draft.clause
    counts_onwards = draft.is_one_meeting and draft.measure == "duration"
    draft.is_unclear |= any(
        clause.after(t).tied("para") for t in clause.all("last_for")
    )  # "levou para"
    draft.is_unclear |= counts_onwards and clause.had("before")
    draft.is_unclear |= clause.has("streak:first") and not (draft.scope.since or draft.on("rate"))
    if counts_onwards:
        draft.scope = Scope(since=draft.context.day_of(draft.scope.meetings[0]))
    is_first = bool(draft.scope.since) and (clause.has("streak:first") or _stays_on(draft))
    clause.take("duration", "since_when", "streak", "count", "how_much")
    rank = next(iter(clause.take(*RANKING)), NOTHING)
    is_up_to = draft.scope.is_open or (clause.had("before") and not draft.scope.since)
    is_present = is_up_to and rank is NOTHING and not draft.on("president")
    if counts_onwards or (is_first and rank is NOTHING):
        draft.pick = Pick(order="first")
    elif clause.take("ordinal:-1") or is_present:
        draft.pick = Pick(order="last")
    else:
        is_least = rank.value in ("lowest", "smallest")
        draft.pick = Pick(order="lowest" if is_least else "highest", nth=_nth(clause, rank))


def read_superlative(draft: Draft) -> None:
    clause = draft.clause
    token = next(iter(clause.all(*RANKING)), None)
    if token is None or draft.pick:
        return
    is_among_groups = draft.group_by and not clause.had("group", "breakdown")
    is_among_groups = is_among_groups or (draft.group_by == "year" and clause.had("length:365"))
    if is_among_groups:
        _rank_groups(draft, token)
    elif token.is_a("order") or (draft.table == "cycles" and _is_of_length(clause, token)):
        _rank_rows(draft, token)


def _is_of_length(clause: Clause, token: Token) -> bool:
    """Of a cycle: "o mais longo", "o que teve mais altas"."""
    return token.is_a("longest") or (
        token.is_a("most") and clause.after(token).is_a(*MOVES, "meeting")
    )


def _rank_groups(draft: Draft, token: Token) -> None:
    """Such as "quem mais divergiu" and "em que ano mais subiu"."""
    clause, is_least = draft.clause, token.value in ("lowest", "smallest")
    is_counted = draft.table == "votes" or clause.has("times", "count", "meeting")
    is_counted |= any(each.plural for each in clause.tokens if each.is_a(*ROWS))
    is_counted &= not clause.has("total", "net", "unit", "how_much")
    is_counted |= not draft.on("direction") and bool(draft.tests)
    order: Order = "lowest" if is_least else "highest"
    ways = [condition.value for condition in draft.on("direction")]
    if ways in (["hike"], ["cut"]) and not is_least and clause.take("net"):
        order = "highest" if ways == ["hike"] else "lowest"
        draft.drop("direction")
    elif ways and not is_counted:
        order = "smallest" if is_least else "largest"
    draft.measure, draft.fields = ("count", []) if is_counted else ("sum", ["net"])
    draft.pick = Pick(order=order, nth=_nth(clause, token))
    use(token, *clause.all("count", "total", "breakdown"))


def _rank_rows(draft: Draft, token: Token) -> None:
    clause, name = draft.clause, _ranked_field(draft, token)
    order = token.value if declared()[name].signed else _WITH_SIGN.get(token.value, token.value)
    draft.pick = Pick(order=order, nth=_nth(clause, token), take=_how_many(clause, token))
    use(*(each for each in clause.all("order") if each.value == token.value), token)
    if draft.table == "cycles":
        clause.take("total")
    draft.lead_with(name)
    draft.is_history = True
    since = [
        t for t in clause.all("since") if clause.after(t).is_a("what", "when", "meeting", "nothing")
    ]
    if use(*since, *clause.all("since_when")):
        draft.measure = "record"


def _ranked_field(draft: Draft, token: Token) -> str:
    clause, after = draft.clause, draft.clause.after(token)
    if draft.table == "cycles" and (_is_of_length(clause, token) or clause.has("meeting")):
        clause.take("count")
        return "days" if "days" in draft.fields or clause.take("length") else "count"
    if after.is_a("field") and after.value in draft.fields and declared()[after.value].is_quantity:
        return str(after.value)
    if (
        after.is_a("direction:hike", "direction:cut", "move")
        and after.follows()
        and draft.table == "meetings"
    ):
        return "size"  # whatever else the move had: "a maior alta com juro real negativo"
    name = draft.figure
    is_of_level = token.value in ("highest", "lowest") and clause.had("field:rate")
    return (
        "rate"
        if name == "size" and is_of_level and draft.can_have("rate") and not after.is_a(*MOVES)
        else name
    )


def _nth(clause: Clause, token: Token) -> int:
    """The "segunda" of "segunda maior"."""
    before = clause.before(token, *MOVES, "cycle", "streak")
    is_forward = not str(before.value).startswith("-")
    return int(number_of(before)) if is_forward and use_if(before, "ordinal", "nth") else 1


def _how_many(clause: Clause, token: Token) -> int:
    """The "três" of "as três maiores"."""
    beside = (clause.before(token, "field", *MOVES), clause.after(token))
    return next((int(number_of(each)) or 1 for each in beside if use_if(each, "number")), 1)


def read_place_in_time(draft: Draft) -> None:
    clause = draft.clause
    ends = {"begin": 1, "end": -1} if draft.on("cycle") else {}
    if draft.on("member", "president"):
        ends = {"begin": 1, "enter": 1, "leave": -1, "end": -1}
    tokens = clause.all("ordinal", "nth", *ends)
    if draft.pick and draft.fields[:1] == ["rate"]:
        clause.take("ordinal:1")  # "a mínima, e quando chegou lá primeiro": ties are in order
    if not tokens or draft.pick or draft.measure:
        return
    token = tokens[0]
    place = ends.get(token.kind) or int(token.value if token.is_a("ordinal") else number_of(token))
    order: Order = "first" if place > 0 else "last"
    draft.pick = Pick(order=order, nth=min(abs(place), 1000) or 1, take=_how_many(clause, token))
    use(token, *(each for each in tokens if str(ends.get(each.kind, each.value)) == str(place)))
    draft.is_history = True
