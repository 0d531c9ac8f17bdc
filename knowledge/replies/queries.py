"""A query's reply. One meeting's facts come with the rest of what a desk reads beside them."""

from collections.abc import Sequence
from typing import cast

from knowledge.facts.corpus import Corpus
from knowledge.queries.execution import Outcome, execute, holds
from knowledge.queries.fields import declared
from knowledge.queries.model import Condition, Query
from knowledge.queries.tables import names_meetings
from knowledge.replies.decision import describe_decision
from knowledge.replies.figures import describe_exchange_rate
from knowledge.replies.gap import describe_gap
from knowledge.replies.outcomes import describe_outcome
from knowledge.replies.phrasing import Phrasing
from knowledge.replies.projections import describe_projections
from knowledge.replies.rows import RowView
from knowledge.replies.uses import describe_uses, is_about_uses
from knowledge.replies.wording import messages
from knowledge.reply import Language, Reply, Result, bold, line, note
from knowledge.sources.snapshot import PriceIndex

_NOT_ON_A_CARD = {"net", "previous_size", "pace", "days", "dissent_lean", "expected_direction"}


def describe_query(
    query: Query, corpus: Corpus, language: Language, *, whole: bool = False
) -> Reply:
    """`whole` puts every row in the table, for a program or a spreadsheet."""
    outcome, words = execute(query, corpus), Phrasing(corpus, language)
    if is_about_uses(query):
        reply = describe_uses(outcome, words)
    else:
        reply = _of_one_meeting(outcome, words) or describe_outcome(outcome, words, whole=whole)
    left_out = outcome.left_out
    if reply.status == "answered" and left_out and left_out != outcome.scope:
        count, meetings = words.counted(len(left_out), "meetings"), words.ranges(left_out)
        reply = reply.followed_by(note(words.say("unknown", count=count, meetings=meetings)))
    return reply.changed(understood=words.restated(query))


def correction(
    premises: Sequence[Condition], meeting: int, corpus: Corpus, language: Language
) -> Reply | None:
    """The true decision, if the question took another for granted."""
    words = Phrasing(corpus, language)
    query = Query.model_validate({"scope": {"meetings": [meeting]}, "where": premises})
    rows = execute(query, corpus).considered
    failed = [c for c in premises for row in rows if holds(c, row, corpus) is False]
    if not failed:
        return None
    keys = (f"not_{failed[0].field}_{failed[0].value}".lower(), f"not_{failed[0].field}")
    key = next(
        (key for key in keys if failed[0].op == "=" and key in messages("queries")), "not_so"
    )
    denial = line(bold(words.say(key, test=words.condition(failed[0]))))
    of_vote = declared()[failed[0].field].meeting_group == "vote"
    card = describe_decision(corpus, meeting, language, lead="vote" if of_vote else "rate")
    return card.changed(blocks=(denial, *card.blocks))


def _of_one_meeting(outcome: Outcome, words: Phrasing) -> Reply | None:
    query = outcome.query
    is_plain = query.measure in ("list", "every") and not (query.pick or query.group_by)
    if not (is_plain and len(outcome.scope) == 1 and names_meetings(query.scope)):
        return None
    (meeting,), view = outcome.scope, RowView(query, outcome.considered, words)
    premises = query.where[:-1] if query.measure == "every" else query.where
    if query.table == "meetings" and (
        denial := correction(premises, meeting, words.corpus, words.language)
    ):
        return denial
    card = _card(outcome, meeting, words)
    if card is None or card.status == "abstained":
        return card
    if query.measure == "every":
        if outcome.value is None:
            return card.changed(status="abstained")
        verdict = bold(words.say("yes" if outcome.value else "no") + ". ")
        lead, *rest = card.blocks
        lead = line(verdict, *lead.runs, citing=lead.citations) if lead.kind == "line" else lead
        result = Result(value=bool(outcome.value), meetings=(meeting,))
        return card.changed(blocks=(lead, *rest), results=(result,))
    results = [
        view.result(row, name)
        for row in outcome.rows
        for name in query.fields or ["rate"]
        if row[name] is not None
    ]
    if query.table == "votes" and outcome.rows:
        names = words.say.listed(str(result.value) for result in results)
        counted = [words.counted(len(outcome.rows), "members"), *map(words.condition, query.where)]
        lead = line(bold(f"{', '.join(counted)}: {names}."))
        card = card.changed(blocks=(lead, *card.blocks))
    return card.changed(results=tuple(results))


def _card(outcome: Outcome, meeting: int, words: Phrasing) -> Reply | None:
    query, corpus, language = outcome.query, words.corpus, words.language
    asked = query.fields or ([query.where[-1].field] if query.measure == "every" else ["rate"])
    groups = {declared()[name].meeting_group for name in asked}
    scenario = next(map(str, query.keyed("scenario")), None)
    if _NOT_ON_A_CARD.intersection(query.fields):
        return None
    match query.table:
        case "meetings" if groups <= {"decision", "vote"} and "previous_step" not in asked:
            first = declared()[asked[0]].meeting_group
            return describe_decision(
                corpus, meeting, language, lead="vote" if first == "vote" else "rate"
            )
        case "meetings" if groups <= {"decision", "survey"} and "survey" in groups:
            card = describe_gap(corpus, meeting, language).changed(data={})
            is_surveyed = any(row["expected"] is not None for row in outcome.considered)
            return card if is_surveyed else card.changed(status="abstained")
        case "meetings" if asked == ("fx",):
            return describe_exchange_rate(corpus, meeting, language)
        case "votes" if asked == ("member",) and not query.keyed("member"):
            is_named = any(row["side"] for row in outcome.considered) or query.where
            return describe_decision(corpus, meeting, language, lead="vote") if is_named else None
        case "projections" if set(asked) == {"projection"} and len(query.keyed("index")) <= 1:
            index = cast(PriceIndex, next(iter(query.keyed("index")), "ipca"))
            periods = [*map(str, query.keyed("period"))]
            if query.keyed("at_horizon"):
                periods = [str(row["period"]) for row in outcome.considered]
            return describe_projections(
                corpus, meeting, language, index=index, periods=periods, scenario=scenario
            )
    return None
