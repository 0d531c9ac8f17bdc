"""The words that only one table understands, and what goes without saying in each."""

import datetime as dt
from collections.abc import Callable, Sequence
from itertools import product

from knowledge.facts.focus import MAX_AGE
from knowledge.queries.model import Pick, Scope
from knowledge.questions.draft import Draft
from knowledge.questions.kinds import AGAINST_FOCUS, ASKING, COMPARING, FRAME, MOVES, RANKING
from knowledge.questions.tokens import NOTHING, Clause, Token, use, use_if
from knowledge.sources.snapshot import TWELVE_MONTHS

_INDICATORS = {
    "index:ipca": "IPCA",
    "field:rate": "Selic",
    "field:fx": "Câmbio",
    "indicator": "PIB Total",
}
_STATISTICS = {"highest": "maximum", "lowest": "minimum", "": "mean"}
_FIGURES = (
    "field:projection",
    "field:fx",
    "field:neutral_rate",
    "field:real_rate",
    "index",
    "focus",
)
_YEARS_AHEAD = 4
_LONGEST_MONTH = dt.timedelta(31)


def read_own_words(draft: Draft) -> None:
    """Once the scope is known, and before the conditions."""
    _read_moves_of_figures(draft)
    if draft.table in ("projections", "focus", "series"):  # "acompanhar a sequência das projeções"
        for token in draft.clause.all("same", "streak"):
            token.kind = (
                "series" if draft.clause.after(token).is_a(*_FIGURES, "expect") else token.kind
            )
    _READERS.get(draft.table, _meetings)(draft)


def settle_defaults(draft: Draft) -> None:
    """Once everything that was said has been read."""
    is_look_up = not (draft.measure or draft.pick or draft.is_history or draft.is_range)
    if draft.table == "projections":
        is_series = not is_look_up or len(draft.scope.meetings) > 2
        if is_series and not draft.on("period", "at_horizon") and not draft.pick:
            # Each meeting projects several periods: a count or a mean must say which.
            draft.lacks_period = bool(draft.tests or draft.measure in ("count", "mean"))
            if draft.fields[:1] != ["revision"]:
                draft.require(NOTHING, "at_horizon", "=", True)
        if not draft.fields and draft.measure is None:
            draft.ask("projection")
    elif draft.table == "focus":
        _settle_focus(draft, is_look_up=is_look_up)
    elif draft.table == "series" and is_look_up and draft.scope.is_open:
        if draft.fields[:1] == ["target"]:
            draft.scope = Scope(until=dt.date(draft.context.today.year, 12, 31))
        else:
            draft.drop("month")
        draft.pick = Pick(order="last")
    elif draft.table == "cycles" and not (draft.fields or draft.measure or draft.pick):
        draft.ask("size")
    elif draft.table == "days" and not draft.measure:
        draft.pick = draft.pick or Pick(order="last")
    elif draft.table == "meetings" and is_look_up and not draft.fields:
        draft.ask("rate", "step")


def one_or_many(values: Sequence[str]) -> str | tuple[str, ...]:
    return values[0] if len(set(values)) == 1 else tuple(dict.fromkeys(values))


def _read_moves_of_figures(draft: Draft) -> None:
    """In "a projeção subiu" and "o câmbio caiu" it is not the Selic that moved."""
    clause = draft.clause
    for token in clause.all("direction:hike", "direction:cut", "move"):
        subject = clause.before(
            token, "time", "copom", "how_much", "at_horizon", "or", "changed", "ever"
        )
        is_figure = subject.is_a(*_FIGURES) and not token.tied("em", "de", "com", "e", ",")
        if is_figure and clause.after(token).is_a("compare", "sign"):
            use(token)  # "o câmbio caiu abaixo de 5"
            continue
        told = clause.after(token, "how_much")  # "quanto subiu o juro real?"
        is_figure |= told.is_a(*_FIGURES) and (
            token.is_a("move") or (clause.before(token).is_a("how_much") and told.follows("a"))
        )
        if (
            draft.table in ("focus", "series")
            or (is_figure and draft.table != "meetings")
            or (is_figure and not subject.is_a("focus"))
        ):
            is_either = use_if(clause.before(token), "or") or clause.after(token).is_a("or")
            asks_amount = is_either or clause.has("how_much", "unit") or token.is_a("move")
            token.kind = "changed" if asks_amount else "unknown"
            draft.clause.is_question &= not is_either


def _meetings(draft: Draft) -> None:
    clause = draft.clause
    is_bare = draft.is_one_meeting and clause.only("office", *FRAME)
    if (is_bare or clause.has("who", "what")) and clause.has("office") and not clause.has("most"):
        clause.take("office", "who")
        draft.ask("president")
    if clause.has("ever") or not clause.has(*ASKING):
        clause.take("members")  # "did anyone dissent?"
    actual = clause.all("field:outturn")  # "o corte efetivo"
    use(*(t for t in actual if clause.before(t, "field:rate").is_a(*MOVES, "decision", "time")))
    use(*(t for t in clause.all("between") if clause.before(t).is_a(*AGAINST_FOCUS)))
    if clause.has("field:fx"):  # the scenario that assumes it is named in the reply
        clause.take("scenario", "field:projection")
    if clause.has("field:real_rate"):  # the formula is shown
        clause.take("focus", "ahead", "twelve", "expect", "field:rate", "index:ipca")
    if clause.has("field:neutral_rate"):
        clause.take("field:projection")
        if clause.has("number") and clause.take(
            "changed", "field:revision", "reach", "last_for", *MOVES
        ):
            use(*clause.all("number")[:-1])  # "de 4 para 4,5"
            draft.pick, draft.is_history = Pick(order="first"), True  # when it was set there
    if clause.take("calendar"):
        draft.ask("date", "ata_day")
    is_tested = clause.has(*AGAINST_FOCUS, *COMPARING) or (
        clause.has(*MOVES) and not draft.is_one_meeting
    )
    is_open = draft.is_one_meeting and clause.has("what", "how_much", "how", "where")
    if clause.has("focus", "expect", *AGAINST_FOCUS) and (is_open or not is_tested):
        clause.take("focus", "expect", "versus", "eve", "minus", "surprise", "in_line")
        clause.take("field:gap", "field:outturn", "field:projection")
        draft.ask("expected", "surprise")


def _cycles(draft: Draft) -> None:
    clause = draft.clause
    for token in clause.take("cycle"):
        use_if(clause.before(token), "between")  # "entre os ciclos de alta"
        if token.value:
            draft.require(token, "direction", "=", token.value)
    asks_level = clause.has("field:rate") and clause.has("what", "where", "end")
    if asks_level and not clause.has("unit", "order", "longest", "duration", *COMPARING, *MOVES):
        draft.ask("previous_rate" if clause.has("begin", "edge:start") else "end_rate")
    _read_step_of_cycle(draft)
    clause.take("begin", "end", "edge", "field:rate")
    if len([token for token in clause.tokens if token.is_a("time:cycle")]) > 1:
        clause.take("versus", "changed", "or")
    draft.is_history = True


def _read_step_of_cycle(draft: Draft) -> None:
    """In "começaram com 25 pb" and "o último corte dos ciclos", a size is one step's."""
    clause = draft.clause
    for token in clause.all("begin", "end", "ordinal:1", "ordinal:-1"):
        after = clause.after(token)
        is_of_a_step = after.tied("com") if token.is_a("begin", "end") else after.is_a(*MOVES)
        if is_of_a_step:
            name = "first_step" if token.is_a("begin", "ordinal:1") else "last_step"
            token.kind, token.value = "field", name
            clause.take("field:size", "step", "move")


def _votes(draft: Draft) -> None:
    clause = draft.clause
    asks_who = clause.has("who", "members", "group:member")
    _read_members(draft, clause.all("member"), asks_who=asks_who)
    asks_how = clause.has("how") or (clause.has("vote") and clause.has("what"))
    if (clause.take("field:tally", "evolve") or asks_how) and not asks_who:
        draft.ask("side", "wanted")
    for token, member in product(clause.all("as_director"), draft.on("member")):
        draft.require(token, "president", "!=", member.value)
    if asks_who and not draft.on("member"):
        is_many = draft.is_range or clause.has("ever", *RANKING) or draft.on("president", "allies")
        if is_many and not draft.is_one_meeting:
            draft.group_by = "member"
        elif not clause.has("count"):
            draft.ask("member")
    is_of_one = bool(draft.context.followed) and clause.has("how")
    draft.is_history |= bool(draft.on("member", "allies")) and not is_of_one
    use(*(token for token in clause.all("between") if clause.after(token).is_a("side")))
    if clause.only("members", "now", "who", *FRAME):
        clause.take("now")  # "os membros atuais"
    clause.take("members", "attend", "who", "vote")


def _read_members(draft: Draft, members: list[Token], *, asks_who: bool) -> None:
    clause = draft.clause
    if (
        len(members) == 2
        and clause.has("both", "while_both")
        and not clause.has("same", "apart", "side")
    ):
        draft.require(members[0], "member", "=", members[0].value)
        draft.require(members[1], "peers", "=", members[1].value)
        clause.take("both", "while_both", "how")
    elif len(members) == 2 and clause.has("same", "apart"):
        relation = clause.take("same", "apart")[0]
        is_apart = relation.is_a("apart") == (draft.signed("=", relation) == "=")
        draft.require(members[0], "member", "=", members[0].value)
        draft.require(members[1], "peers", "=", members[1].value)
        draft.require(relation, "opponents" if is_apart else "allies", "=", members[1].value)
        clause.take("while_both", "both", "versus")
    elif (
        members
        and asks_who
        and (clause.has("same") or any(t.tied("com") for t in clause.all("who", "member")))
    ):
        others = (
            t for t in clause.all("most") if draft.is_one_meeting or clause.after(t).is_a("same")
        )
        use(*clause.all("same"), *others)  # "quem mais votou com ele?"
        draft.require(members[0], "allies", "=", members[0].value)
        if not draft.is_one_meeting:
            draft.require(NOTHING, "side", "=", "minority")
    elif (
        len(members) == 1
        and asks_who
        and clause.before(members[0]).is_a("side:minority", "versus")
        and members[0].follows()
    ):
        use(clause.before(members[0]))  # "quem votou contra ela?"
        draft.require(members[0], "opponents", "=", members[0].value)
    elif members and all(token.tied("e", ",") for token in members[1:]):
        draft.require(members[0], "member", "=", one_or_many([t.value for t in use(*members)]))
        if members[1:] and clause.has("count"):
            draft.group_by = "member"
        use(*(t for t in clause.all("office") if t.tied("de", "em")))  # "no mandato dela"


def _projections(draft: Draft) -> None:
    clause = draft.clause
    clause.take("eve")
    if clause.has("field:projection") or draft.on("period"):
        clause.take("twelve")
    for token in clause.all("field:rate"):  # "com a Selic parada" is a scenario
        if (held := clause.after(token)).is_a("direction:hold") and draft.is_one_meeting:
            clause.merge(token, held, "scenario", "constant")
    for token in clause.all("surprise"):  # "por quanto errou", "missed by how much"
        if clause.has("how_much", "unit", "field:outturn"):
            token.kind, token.value = "field", "error"
    is_tested = clause.has(*COMPARING) and not clause.has("number")
    if clause.has("focus") and not is_tested and not clause.has("wrong_way"):
        _read_focus_beside_projection(draft)
    elif clause.has("field:outturn") and clause.has("field:projection") and _asks_distance(clause):
        draft.ask("error")
    elif clause.has("field:target") and clause.take("distance", "minus", "versus"):
        clause.take("field:target", "between")
        draft.ask("excess")
    clause.take("expect", "end", "edge:end")
    if clause.has("at_horizon"):
        clause.take("quarter")
    if clause.has("field:error", "field:revision", "field:gap"):
        clause.take("distance", "field:projection", "field:outturn", "versus", "index:ipca")


def _asks_distance(clause: Clause) -> bool:
    """Whether it reads "a quantos pontos do realizado" or "projetado contra realizado"."""
    is_measured = clause.has("count", "how_much") and (
        clause.has("unit")
        or any(t.tied("de", "from") for t in clause.all("field:outturn", "index"))
    )
    return bool(clause.take("versus", "minus", "changed", "distance")) or (
        is_measured and not clause.has(*COMPARING)
    )


def _read_focus_beside_projection(draft: Draft) -> None:
    clause = draft.clause
    is_beside = any(
        t.tied("e") and t is not clause.tokens[0] for t in clause.all("focus", "copom", "how_much")
    )
    if clause.take("field:error") or (clause.has("field:outturn") and _asks_distance(clause)):
        if is_beside:
            draft.ask("error")
        draft.ask("focus_error")
        clause.take("field:outturn", "versus")
    elif (
        clause.take("minus", "field:gap", "versus", "distance", "between", "apart")
        or is_beside
        or any(t.tied("from") for t in clause.all("focus"))
    ):
        draft.ask("gap")
        if clause.had("between"):
            clause.take("changed:text")  # "diferença entre"
    else:
        draft.ask("quoted" if clause.documents or clause.has("say") else "focus")
    clause.take("focus", "field:projection", "say")


def _focus(draft: Draft) -> None:
    clause, context = draft.clause, draft.context
    named = {
        token: name for token in clause for kind, name in _INDICATORS.items() if token.is_a(kind)
    }
    coming = [meeting for meeting in draft.scope.meetings if meeting > context.latest]
    if ahead := clause.take("ahead", "twelve"):
        draft.require(ahead[0], "period", "=", TWELVE_MONTHS)
    indicators = list(named.values()) or ["Selic" if coming and not draft.on("period") else "IPCA"]
    if named or not draft.on("indicator"):
        draft.drop("indicator")
        draft.require(NOTHING, "indicator", "=", one_or_many(indicators))
    use(*named, *clause.all("focus", "expect", "eve", "field:projection", "edge:end", "end"))
    labels = [
        label for meeting in coming if (label := context.corpus.calendar.focus_label(meeting))
    ]
    if labels and indicators == ["Selic"] and not draft.on("period"):
        draft.require(NOTHING, "period", "=", one_or_many(labels))
    if coming:
        draft.scope = Scope()
    is_of_answers = clause.has("field:deviation", "mean") or len(clause.all("order")) > 1
    if is_of_answers and not (draft.is_range or clause.has("when")):
        if clause.has("field:deviation"):
            draft.ask("deviation")
        statistics = clause.take("order:highest", "order:lowest", "mean")
        draft.ask(*(_STATISTICS[token.value] for token in statistics))


def _settle_focus(draft: Draft, *, is_look_up: bool) -> None:
    context, scope = draft.context, draft.scope
    draft.fields = draft.fields or ["median"]
    if not draft.on("period") and is_look_up:
        day = context.day_of(scope.meetings[-1]) if scope.meetings else scope.until
        first = (day or context.corpus.focus.newest_day or context.today).year
        draft.require(NOTHING, "period", "=", tuple(map(str, range(first, first + _YEARS_AHEAD))))
    draft.lacks_period = not draft.on("period")
    if is_look_up and not scope.meetings:
        if scope.since and scope.since == scope.until:
            draft.scope = Scope(since=scope.since - MAX_AGE, until=scope.until)
        draft.pick, draft.group_by = Pick(order="last"), "survey_of"


def _series(draft: Draft) -> None:
    clause, since, until = draft.clause, draft.scope.since, draft.scope.until
    is_month = bool(since and until and until - since <= _LONGEST_MONTH)
    is_year = bool(since and until and since.year == until.year)
    is_rolling = clause.has("twelve") and (not is_year or clause.has("order", "series"))
    is_rolling |= clause.has("field:monthly") or (clause.has("length:30") and not is_month)
    # Only twelve months are compounded, so no other stretch has a total.
    is_whole = is_year and since and (since.month == 1 and until and until.month == 12)
    is_part = is_year and not (is_whole or is_month or is_rolling or clause.has("twelve", "order"))
    is_summed = (
        clause.has("total")
        and draft.is_range
        and not (is_year or clause.has("twelve", "order", "each", "group"))
    )
    draft.is_unclear |= bool(is_part or is_summed)
    is_realised = bool(clause.take("twelve", "total", "field:outturn"))
    clause.take("end", "edge:end", "length:30")
    if clause.has("field:target") and not (
        is_realised or clause.has(*COMPARING, "breach", "distance")
    ):
        clause.take("index:ipca")
    elif clause.has("field:target") and clause.take("distance", "minus", "versus"):
        clause.take("field:target")
        draft.ask("excess")
    elif not clause.has("field:monthly"):
        if (is_month or is_rolling) and not is_realised:
            draft.ask("monthly")
        draft.ask("outturn")
    if is_year and not is_rolling:
        clause.take("changed")  # how much prices rose in a year is its inflation
    if not is_month and not is_rolling:
        draft.require(NOTHING, "month", "=", until.month if is_year and until else 12)


_READERS: dict[str, Callable[[Draft], None]] = {
    "cycles": _cycles,
    "votes": _votes,
    "projections": _projections,
    "focus": _focus,
    "series": _series,
}
