"""What a question wants of the rows: a count, a total, an extreme, a run, a yes or a no."""

import datetime as dt

from knowledge.queries.fields import declared
from knowledge.queries.model import Order, Pick, Scope
from knowledge.questions.draft import Draft
from knowledge.questions.kinds import AGAINST_FOCUS, ASKING, MOVES, NOUNS, RANKING
from knowledge.questions.tokens import NOTHING, Clause, Token, number_of, use, use_if

_ROWS = ("meeting", "decision", "cycle", "unanimous", "side", *MOVES, *AGAINST_FOCUS)
_WITH_SIGN: dict[str, Order] = {"largest": "highest", "smallest": "lowest"}
_LAST = 10**6  # the place of a condition that must come after all the others


def read_measure(draft: Draft) -> None:
    _settle_what_is_counted(draft)
    _read_grouping(draft)
    _read_run(draft)
    _read_superlative(draft)
    _read_place_in_time(draft)
    if not draft.measure:
        _read_arithmetic(draft)
    _read_listing(draft)
    if not (draft.measure or draft.pick):
        _read_yes_or_no(draft)


def _figure_asked(draft: Draft) -> str:
    """The quantity that a rank, a mean or a change is of."""
    named = [name for name in draft.fields if declared()[name].is_quantity]
    special = [name for name in named if name != "rate"]
    if special or draft.table not in ("meetings", "votes"):
        return next(iter(special), "size" if draft.table == "cycles" else draft.main_field)
    if draft.on("surprise", "surprise_size"):
        return "surprise_size"
    is_moved = any(c.value != "hold" or c.op == "!=" for c in draft.on("direction"))
    return "size" if is_moved or draft.clause.has("step") or not named else "rate"


def _settle_what_is_counted(draft: Draft) -> None:
    """ "Quantos pb" is "quanto", "quantos dias" is "quanto tempo", "total de cortes" a count."""
    clause = draft.clause
    for token in clause.all("total"):
        after = clause.after(token)
        is_of_rows = token.text.lower() == "total" and after.plural and after.tied("de")
        if is_of_rows and not clause.has("unit", "how_much", "count"):
            token.kind = "count"
    for token in clause.all("count", "how_much"):
        after = clause.after(token)
        if after.is_a("unit"):
            clause.merge(token, after, "how_much", "")
        elif after.is_a("length") and draft.table != "series":
            clause.merge(token, after, "duration", "")
        else:
            use_if(after, "length")
    if clause.has("duration", "longest"):
        use(*(token for token in clause.all("length") if token.tied("em")))


def _read_grouping(draft: Draft) -> None:
    clause = draft.clause
    for token in clause.all("group"):
        if draft.can_have(token.value) and draft.table not in ("series", "focus"):
            draft.group_by = token.value
        token.used = draft.group_by is not None or token.value == draft.table.removesuffix("s")
    for token in clause.all("length:365"):
        token.used = clause.before(token).is_a("what", "when", "nothing") or token.tied("que")
        if token.used and clause.has("most", "order") and draft.table in ("meetings", "votes"):
            draft.group_by = "year"
        is_the_one_named = (
            token.tied("em", "de")
            and draft.is_range
            and (not token.plural or clause.after(token).is_a("time"))
        )
        token.used |= draft.group_by == "year" or draft.table == "series" or is_the_one_named
    if clause.has("most") and clause.has("who", "what") and clause.take("office"):
        draft.group_by = "president"
    is_of_each = any(len(c.values) > 1 for c in draft.on("direction")) and not clause.had("or")
    if is_of_each and not draft.group_by:
        draft.group_by = "direction"
    if clause.take("breakdown") and not draft.group_by:
        draft.group_by = "member" if draft.table == "votes" else "year"
    draft.is_history |= draft.group_by is not None


def _read_run(draft: Draft) -> None:
    clause = draft.clause
    if draft.table == "cycles" and (
        clause.has("duration") or (clause.has("last_for") and clause.has("length"))
    ):
        clause.take("duration", "length")
        draft.lead_with("days")
    if (
        draft.table == "meetings"
        and not draft.where
        and draft.scope.until
        and clause.take("duration")
    ):
        spanned = draft.context.between(draft.scope.since or dt.date.min, draft.scope.until)
        last_but_one = spanned[:-1]
        draft.measure, draft.fields, draft.scope = "sum", ["days"], Scope(meetings=last_but_one)
        draft.is_unclear = not last_but_one
    if draft.table != "meetings" or not draft.where:
        return
    is_of_holds = [(c.field, c.op, c.value) for c in draft.tests] == [("direction", "=", "hold")]
    if clause.has("streak") and not clause.has("since_when"):
        draft.measure = "streak"
    elif clause.has("duration") or (clause.has("since_when") and not clause.has("order")):
        draft.measure = "duration"
        draft.drop(*["direction"] * bool(draft.on("rate")))  # a level stands from when it was set
    elif clause.has("longest", "order:largest") and is_of_holds and "rate" not in draft.fields:
        draft.measure = "streak"
    else:
        return
    counts_onwards = draft.is_one_meeting and draft.measure == "duration"
    if counts_onwards:
        draft.scope = Scope(since=draft.context.day_of(draft.scope.meetings[0]))
    is_first = counts_onwards or (clause.has("streak:first") and draft.scope.since is not None)
    clause.take("duration", "since_when", "streak", "count", "how_much")
    ranks = clause.take(*RANKING)
    if is_first:
        draft.pick = Pick(order="first")
    elif clause.take("ordinal:-1") or (
        draft.scope.is_open and not ranks and not draft.on("president")
    ):
        draft.pick = Pick(order="last")
    else:
        is_least = any(token.value in ("lowest", "smallest") for token in ranks)
        draft.pick = Pick(
            order="lowest" if is_least else "highest", nth=_nth(clause, [*ranks, NOTHING][0])
        )
    draft.fields, draft.is_history = [], True


def _read_superlative(draft: Draft) -> None:
    clause = draft.clause
    token = next(iter(clause.all(*RANKING)), None)
    if token is None or draft.pick:
        return
    is_among_groups = draft.group_by and not clause.had("group", "breakdown")
    if is_among_groups:
        _rank_groups(draft, token)
    elif token.is_a("order") or (token.is_a("longest") and draft.table == "cycles"):
        _rank_rows(draft, token)


def _rank_groups(draft: Draft, token: Token) -> None:
    """Such as "quem mais divergiu" and "em que ano mais subiu"."""
    clause, is_least = draft.clause, token.value in ("lowest", "smallest")
    is_counted = draft.table == "votes" or clause.has("times", "count", "meeting")
    is_counted |= any(each.plural for each in clause.tokens if each.is_a(*_ROWS))
    is_counted &= not clause.has("total", "unit", "how_much")
    order: Order = "lowest" if is_least else "highest"
    if not is_counted and draft.on("direction"):
        order = "smallest" if is_least else "largest"
    draft.measure, draft.fields = ("count", []) if is_counted else ("sum", ["net"])
    draft.pick = Pick(order=order, nth=_nth(clause, token))
    use(token, *clause.all("count", "total", "breakdown"))


def _rank_rows(draft: Draft, token: Token) -> None:
    clause, name = draft.clause, _ranked_field(draft, token)
    order = token.value if declared()[name].signed else _WITH_SIGN.get(token.value, token.value)
    draft.pick = Pick(order=order, nth=_nth(clause, token), take=_how_many(clause, token))
    use(*(each for each in clause.all("order") if each.value == token.value), token)
    clause.take(*(["total"] if draft.table == "cycles" else []))
    draft.lead_with(name)
    draft.is_history = True
    since = [
        t for t in clause.all("since") if clause.after(t).is_a("what", "when", "meeting", "nothing")
    ]
    if use(*since, *clause.all("since_when")):
        draft.measure = "record"


def _ranked_field(draft: Draft, token: Token) -> str:
    clause, after = draft.clause, draft.clause.after(token)
    if draft.table == "cycles" and (token.is_a("longest") or clause.has("meeting")):
        clause.take("count")
        return "days" if "days" in draft.fields or clause.take("length") else "count"
    if after.is_a("field") and after.value in draft.fields and declared()[after.value].is_quantity:
        return str(after.value)
    name = _figure_asked(draft)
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
    beside = (clause.before(token), clause.after(token))
    return next((int(number_of(each)) or 1 for each in beside if use_if(each, "number")), 1)


def _read_place_in_time(draft: Draft) -> None:
    clause = draft.clause
    ends = {"begin": 1, "end": -1} if draft.on("cycle") else {}
    if draft.on("member", "president"):
        ends = {"begin": 1, "enter": 1, "leave": -1, "end": -1}
    tokens = clause.all("ordinal", "nth", *ends)
    if draft.pick and draft.fields[:1] == ["rate"]:
        clause.take(
            "ordinal:1"
        )  # "a mínima, e quando chegou lá pela primeira vez": ties are in order
    if not tokens or draft.pick or draft.measure:
        return
    token = tokens[0]
    place = ends.get(token.kind) or int(token.value if token.is_a("ordinal") else number_of(token))
    order: Order = "first" if place > 0 else "last"
    draft.pick = Pick(order=order, nth=min(abs(place), 1000) or 1, take=_how_many(clause, token))
    use(token, *(each for each in tokens if ends.get(each.kind) == place))
    draft.is_history = True


def _read_arithmetic(draft: Draft) -> None:
    clause, name = draft.clause, _figure_asked(draft)
    counts_meetings = any(clause.after(t).is_a("meeting", *MOVES) for t in clause.all("count"))
    if clause.take("mean"):
        is_of_lengths = draft.table == "cycles" and bool(
            clause.take("count") or clause.has("meeting")
        )
        draft.measure, draft.fields = "mean", ["count" if is_of_lengths else name]
        draft.is_history = True
    elif draft.table == "cycles" and counts_meetings:
        clause.take("count")
        draft.ask("count")
    elif not draft.pick and clause.take("count"):
        draft.measure, draft.fields = "count", [each for each in draft.fields if each != "rate"]
        draft.is_history |= draft.table != "votes" or clause.has("ever", "times")
        clause.take("total")
    elif _asks_how_far(draft, name):
        draft.drop(*["direction"] * bool(clause.take("net")))
        draft.measure, draft.fields, draft.is_history = "sum", ["net"], True
        clause.take("total", "changed")
    elif clause.has("changed", "versus") or (draft.is_range and name == "revision"):
        _read_change(draft, name)
    elif draft.table == "cycles" and clause.take("total", "how_much"):
        draft.ask("size")


def _asks_how_far(draft: Draft, name: str) -> bool:
    """Whether it asks for the Selic's total move."""
    clause = draft.clause
    if draft.table != "meetings" or name not in ("size", "rate") or draft.pick:
        return False
    if clause.has("total", "net"):
        return True
    is_many = (
        draft.is_range or len(draft.scope.meetings) > 2 or draft.group_by or draft.on("president")
    )
    if not is_many or clause.has("each", "list", "series"):
        return False
    if name == "rate":
        return clause.has("changed") and clause.has("how_much", "unit", "what")
    is_sized = "size" in draft.fields or clause.has("unit")
    return clause.has("how_much") or (bool(draft.on("cycle")) and is_sized)


def _read_change(draft: Draft, name: str) -> None:
    """Of one series it is the last minus the first. Otherwise the figures stand side by side."""
    clause, context = draft.clause, draft.context
    if draft.pick or clause.has("series") or not (draft.fields or draft.main_field != "rate"):
        clause.take(*["changed"] * clause.has("series"))
        return
    asks_amount = clause.has("how_much", "unit") or name == "revision"
    asks_amount |= clause.has("changed:figure") and not clause.has("how")
    is_verb = bool(clause.take("changed"))
    clause.take("versus")
    if draft.is_one_meeting or (draft.scope.is_open and draft.table != "focus"):
        (meeting,) = draft.scope.meetings or context.followed[-1:] or (context.latest,)
        if meeting - 1 in context.corpus.calendar.days:
            draft.scope = draft.scope.model_copy(update={"meetings": (meeting - 1, meeting)})
    keys = draft.on("period", "at_horizon", "month")
    is_one_series = draft.main_field == "rate" or (
        keys and all(len(c.values) == 1 for c in draft.where)
    )
    if (
        is_one_series
        and declared()[name].is_quantity
        and (asks_amount or (is_verb and not draft.is_range))
    ):
        draft.measure, draft.fields = "change", ["projection" if name == "revision" else name]
    draft.is_history |= draft.table == "focus"


def _read_listing(draft: Draft) -> None:
    clause = draft.clause
    if draft.group_by and not draft.measure and not draft.pick:
        draft.measure = "count"
    if clause.take("series", "evolve", "list", "all", "each", "whenever", "both"):
        draft.is_history = True
    asks_size = clause.has("how_much", "step") and draft.fields in ([], ["rate"])
    if asks_size and draft.table == "meetings" and not draft.measure:
        is_of_level = any(token.tied("para", "em", "a") for token in clause.all("how_much"))
        draft.lead_with("rate" if is_of_level and not clause.has("step") else _figure_asked(draft))
    is_sought = clause.has("when", "times", "ever:once", "ever:history")
    is_sought |= clause.has("ever") and not draft.context.followed
    is_sought |= any(token.plural for token in clause.tokens if token.is_a(*_ROWS))
    is_sought |= any(
        _is_asked_for(clause, token) for token in clause.all("meeting", "copom", "document")
    )
    draft.is_history |= is_sought and bool(draft.tests)


def _is_asked_for(clause: Clause, noun: Token) -> bool:
    """Whether it reads "em que reunião", "qual copom" or "a reunião em que"."""
    after = clause.after(noun, "copom")
    is_defined = noun.is_a("meeting") and (after.tied("que") or after.is_a("where", "what"))
    return clause.before(noun).is_a("what:which") or noun.tied("que") or is_defined


def _read_yes_or_no(draft: Draft) -> None:
    clause, tests = draft.clause, draft.tests
    leading = ("time", "copom", "since", "request")
    opening = next((t for t in clause.tokens if not t.is_a(*leading)), NOTHING)
    is_marked = clause.has("ever", "always", "whether", "or_not")
    # "Já subiu quando o Focus…?" has a "quando", and still asks whether.
    asking = [
        t
        for t in clause.tokens
        if t.is_a(*ASKING, "series") and not (t.is_a("when") and is_marked and t is not opening)
    ]
    is_open = bool(asking) or (opening.tied("que") and opening.is_a(*NOUNS, "field", "index"))
    is_listed = opening.plural and (opening.adjacent or clause.had("request")) and not is_marked
    if (
        is_open
        or is_listed
        or not (clause.is_question or is_marked)
        or not (tests or draft.on("member"))
    ):
        return
    is_many = (
        draft.is_range
        or len(draft.scope.meetings) > 1
        or (draft.is_history and not draft.is_one_meeting)
    )
    is_always = bool(tests and clause.take("always"))
    if is_always or (tests and not is_many and draft.table != "votes"):
        # "O Focus acertou o corte?" takes the cut for granted.
        tested = ([c for c in tests if c.field not in ("direction", "size")] or tests)[-1]
        draft.conditions = [(_LAST if c is tested else place, c) for place, c in draft.conditions]
        draft.measure, draft.is_history = "every", draft.is_history or is_always
    else:
        draft.measure = "exists"
