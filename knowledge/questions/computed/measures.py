"""What a question wants of the rows: a count, a total, a change, a list, a yes or a no."""

import re

from knowledge.queries.fields import declared
from knowledge.questions.computed.draft import Draft
from knowledge.questions.computed.ranks import read_place_in_time, read_run, read_superlative
from knowledge.questions.computed.yes_or_no import read_yes_or_no
from knowledge.questions.words.kinds import ASKING, MOVES, ROWS
from knowledge.questions.words.tokens import Clause, Token, use, use_if

_ONLY_DID = re.compile(
    r"(?i)\b(?:s[óo]|somente|apenas) (?:houve|teve|\w+(?:ou|iu|ram))\b|(?:had|saw) only"
)


def read_measure(draft: Draft) -> None:
    _settle_what_is_counted(draft)
    _read_grouping(draft)
    read_run(draft)
    read_superlative(draft)
    read_place_in_time(draft)
    if not draft.measure:
        _read_arithmetic(draft)
    _read_listing(draft)
    if not (draft.measure or draft.pick):
        read_yes_or_no(draft)
    # "Em que anos só cortou?" is of those with no other row, which no query can say.
    is_of_groups = (
        draft.group_by or {"member", "president"} & {*draft.fields} or draft.table == "votes"
    )
    draft.is_unclear |= bool(is_of_groups and _ONLY_DID.search(draft.clause.text))


def _settle_what_is_counted(draft: Draft) -> None:
    """ "Quantos pb" is "quanto", "quantos dias" is "quanto tempo", "total de cortes" a count."""
    clause = draft.clause
    for token in clause.all("total"):
        after = clause.after(token)
        is_of_rows = token.text.lower() == "total" and after.plural and after.tied("de")
        is_of_rows |= bool(draft.on("unanimous")) and not draft.on("direction", "size")
        if is_of_rows and not clause.has("unit", "how_much", "count"):
            token.kind = "count"
    for token in clause.tokens[:1]:
        if token.is_a("unit") and not clause.has(*ASKING):
            token.kind = "how_much"  # "bps cortados em 2012"
    for token in clause.all("count", "how_much"):
        after = clause.after(token)
        if after.is_a("unit"):
            draft.is_unclear |= after.is_a("unit:%") and clause.after(after).is_a(*ROWS)  # a share
            clause.merge(token, after, "how_much", "")
        elif after.is_a("length") and not after.tied("em") and draft.table != "series":
            clause.merge(token, after, "duration", "")
        else:
            use_if(after, "length")
    for token in clause.all("length:1") if clause.had("time:cycle", "between") else ():
        token.kind = "duration"  # "dias entre a última alta e o primeiro corte"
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
        elif token.used and token.plural and draft.table == "meetings":  # "em que anos subiu?"
            draft.group_by = "year"
            draft.is_unclear |= clause.had("not")
        elif clause.before(token).is_a("each") and draft.table == "meetings":
            draft.group_by = "year"
        draft.is_history |= token.used and token.plural
        is_the_one_named = (
            token.tied("em", "de")
            and draft.is_range
            and (not token.plural or clause.after(token).is_a("time"))
        )
        token.used |= draft.group_by == "year" or draft.table == "series" or is_the_one_named
    if _counts_each_year(draft):
        draft.group_by = "year"
    if draft.group_by == "president":
        clause.take("under")
    if clause.has("most") and clause.has("who", "what") and clause.take("office"):
        draft.group_by = "president"
    is_of_each = any(len(c.values) > 1 for c in draft.on("direction")) and not clause.had("or")
    if is_of_each and not draft.group_by:
        draft.group_by = "direction"
    if clause.take("breakdown") and not (draft.group_by or clause.has("ordinal")):
        draft.group_by = "member" if draft.table == "votes" else "year"
    draft.is_history |= draft.group_by is not None


def _counts_each_year(draft: Draft) -> bool:
    """As in "how many in each of 2006 and 2009?"."""
    clause = draft.clause
    years = [t for t in map(clause.after, clause.all("each")) if t.is_a("time:year")]
    return clause.has("count") and any(clause.after(year).is_a("time:year") for year in years)


def _read_arithmetic(draft: Draft) -> None:
    clause, name = draft.clause, draft.figure
    counts_meetings = clause.reads("count", "meeting", *MOVES)
    if clause.take("mean"):
        is_of_lengths = draft.table == "cycles" and bool(
            clause.take("count") or clause.has("meeting")
        )
        draft.measure, draft.fields = "mean", ["count" if is_of_lengths else name]
        draft.is_history = True
    elif _asks_for_the_tally(draft):
        clause.take("count", "vote")
        draft.lead_with("tally")
    elif draft.table == "cycles" and counts_meetings:
        clause.take("count")
        draft.ask("count")
    elif not draft.pick and clause.take("count"):
        draft.measure, draft.fields = "count", [each for each in draft.fields if each != "rate"]
        draft.is_history |= draft.table != "votes" or clause.has("ever", "times")
        # A figure that is named and not tested was meant as a condition, which wasn't read.
        is_of_figures = draft.table in ("series", "focus") and not draft.tests
        draft.is_unclear |= is_of_figures or (
            "expected" in draft.fields and not _tests_focus(draft)
        )
        clause.take("total")
    elif _asks_how_far(draft, name):
        if clause.take("net"):
            draft.drop("direction")
        draft.measure, draft.fields, draft.is_history = "sum", ["net"], True
        clause.take("total", "changed")
    elif clause.has("changed", "versus") or (draft.is_range and name == "revision"):
        _read_change(draft, name)
    elif draft.table == "cycles" and clause.take("total", "how_much"):
        draft.ask("size")


def _asks_for_the_tally(draft: Draft) -> bool:
    """What is counted of one meeting is its votes."""
    clause = draft.clause
    is_of_votes = clause.had("vote", "field:tally", "unanimous")
    is_of_one = draft.is_one_meeting or (draft.scope.is_open and len(draft.context.followed) == 1)
    is_plain = not clause.reads("count", *ROWS, "times")
    return (
        draft.table == "meetings" and is_of_one and is_of_votes and is_plain and clause.has("count")
    )


def _tests_focus(draft: Draft) -> bool:
    return any(declared()[condition.field].meeting_group == "survey" for condition in draft.where)


def _asks_how_far(draft: Draft, name: str) -> bool:
    """Whether it asks for the Selic's total move."""
    clause = draft.clause
    if draft.table != "meetings" or name not in ("size", "rate"):
        return False
    if draft.pick:  # "quanto subiu nas três primeiras?"
        is_by_time = draft.pick.order in ("first", "last")
        return (
            is_by_time
            and draft.pick.take > 1
            and clause.has("how_much", "total")
            and not clause.has("each")
        )
    if clause.has("total", "net"):
        return True
    is_many = (
        draft.is_range or len(draft.scope.meetings) > 2 or draft.group_by or draft.on("president")
    )
    if not is_many or clause.has("each", "list", "series"):
        return False
    if name == "rate":
        in_points = any(" " in token.text for token in clause.all("how_much"))  # "quantos pontos"
        return in_points or (clause.has("changed") and clause.has("how_much", "unit", "what"))
    is_sized = "size" in draft.fields or clause.has("unit")
    return clause.has("how_much") or (bool(draft.on("cycle")) and is_sized)


def _read_change(draft: Draft, name: str) -> None:
    """Of one series it is the last minus the first. Otherwise the figures stand side by side."""
    clause, context = draft.clause, draft.context
    if clause.has("series"):
        clause.take("changed")
        return
    if draft.pick or (not draft.fields and draft.main_field == "rate"):
        return
    asks_amount = clause.has("how_much", "unit") or name == "revision"
    asks_amount |= draft.table == "focus" and clause.had("time:day") and clause.has("changed:noun")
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
        draft.lead_with("rate" if is_of_level and not clause.has("step") else draft.figure)
    is_sought = clause.has("when", "times", "ever:once", "ever:history")
    is_sought |= clause.has("ever") and not draft.context.followed
    is_of_one_vote = draft.table == "votes" and draft.context.followed  # "who were the dissenters?"
    is_sought |= not is_of_one_vote and any(t.plural for t in clause.tokens if t.is_a(*ROWS))
    is_sought |= any(
        _is_asked_for(clause, token) for token in clause.all("meeting", "copom", "document")
    )
    draft.is_history |= is_sought and bool(draft.tests)


def _is_asked_for(clause: Clause, noun: Token) -> bool:
    """Whether it reads "em que reunião", "qual copom" or "a reunião em que"."""
    after = clause.after(noun, "copom")
    is_defined = noun.is_a("meeting") and (after.tied("que") or after.is_a("where", "what"))
    return clause.before(noun).is_a("what:which") or noun.tied("que") or is_defined
