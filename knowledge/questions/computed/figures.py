"""The words of a question about the Copom's projections, Focus or realised inflation."""

import datetime as dt

from knowledge.facts.focus import MAX_AGE
from knowledge.queries.model import Pick, Scope
from knowledge.questions.computed.draft import Draft, one_or_many
from knowledge.questions.words.kinds import COMPARING
from knowledge.questions.words.tokens import NOTHING, Clause, use
from knowledge.sources.snapshot import TWELVE_MONTHS

_INDICATORS = {
    "index:ipca": "IPCA",
    "field:rate": "Selic",
    "field:fx": "Câmbio",
    "indicator": "PIB Total",
}
_STATISTICS = {"highest": "maximum", "lowest": "minimum", "": "mean"}
_YEARS_AHEAD = 4
_LONGEST_MONTH = dt.timedelta(31)


def read_projections(draft: Draft) -> None:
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


def read_focus(draft: Draft) -> None:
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


def settle_focus(draft: Draft, *, is_look_up: bool) -> None:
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


def read_series(draft: Draft) -> None:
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
