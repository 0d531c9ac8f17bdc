"""A follow-up as an edit: what it says replaces what the query had, and the rest stays."""

import re

from knowledge.queries.model import Query, Scope
from knowledge.questions.computed.draft import LAST, Draft
from knowledge.questions.words.kinds import AGAINST_FOCUS, FRAME, MOVES
from knowledge.questions.words.tokens import Clause

_HOW_IT_ENDED = re.compile(r"(?i)quanto (?:deu|foi)\W*$")
_OF_A_DECISION = ("rate", "step", "size", "tally")


def recall_words(clause: Clause, base: Query) -> None:
    """The word that "e o do Focus?", "e quanto deu?" and "e para cima?" leave unsaid."""
    if base.fields[:1] == ("error",) and clause.only("focus"):
        clause.imply("field", "error")
    if (
        base.table == "projections"
        and _HOW_IT_ENDED.search(clause.text)
        and clause.only("how_much")
    ):
        clause.imply("field", "outturn")
    if base.fields[:1] == ("focus",) and clause.only("mean"):
        clause.imply("focus")
    if base.keyed("unanimous") == (False,) and clause.only("who"):
        clause.imply("side", "minority")
    if (
        clause.has("or")
        and clause.only("direction", "or")
        and not {*base.fields} <= {*_OF_A_DECISION}
    ):
        clause.merge(clause.tokens[0], clause.tokens[-1], "changed", "figure")  # "subiu ou caiu?"
    if base.pick and base.pick.order == "last" and base.where and _is_the_one_before(clause):
        clause.merge(clause.tokens[0], clause.tokens[0], "ordinal", str(-base.pick.nth - 1))
    if "surprise" in base.named_fields and clause.only("way"):
        clause.imply("surprise")


def _is_the_one_before(clause: Clause) -> bool:
    """ "E o anterior?" is of the same kind; "e na anterior?" is a meeting."""
    return [(t.is_a("time:relative") and t.value.shift, t.tied("em")) for t in clause] == [
        (-1, False)
    ]


def recall_figure(draft: Draft, base: Query) -> None:
    """ "Mudou?" and "e o menor?" are of the figure that was just told."""
    clause = draft.clause
    if base.table != draft.table or not clause.only("changed", "order", *FRAME):
        return
    if clause.has("changed"):
        draft.ask(*(name for name in base.fields if name not in _OF_A_DECISION))
    elif clause.has("order") and not draft.fields and not draft.tests:
        draft.is_unclear |= any(token.plural for token in clause.all("order"))  # "e maiores?"
        draft.ask(*base.fields if base.ranks_rows else ())


def edit(draft: Draft, base: Query) -> None:
    draft.is_unclear |= base.table == "series" != draft.table  # its months are no meetings
    replaced = {condition.field for condition in draft.where}
    # A term and a span of years each say when, and a period takes the horizon's place.
    replaced |= {"president"} if draft.is_range else set()
    replaced |= {"period", "at_horizon"} if draft.on("period", "at_horizon") else set()
    if draft.scope.is_open and not draft.on("president"):
        draft.scope = base.scope
        draft.is_range = len(base.scope.meetings) != 1 and not base.scope.is_open
        if base.group_by == "survey_of" and base.scope.until:  # it was a look-up on one day
            draft.scope, draft.is_range = (
                Scope(since=base.scope.since, until=base.scope.until),
                False,
            )
    if (
        base.ranks_rows
        and base.pick
        and draft.pick
        and draft.pick.order == "first"
        and not draft.fields
        and not draft.tests
        and draft.pick.nth > 1
    ):
        draft.pick = base.pick.model_copy(update={"nth": draft.pick.nth})  # "e a segunda?"
    _keep_conditions(draft, base, replaced)
    if draft.table == base.table:
        _keep_measure(draft, base)


def _keep_conditions(draft: Draft, base: Query, replaced: set[str]) -> None:
    tested = base.where[-1] if base.measure == "every" else None
    # What was taken for granted of one meeting is not of the next one asked about.
    moves_on = (
        base.table == "meetings" and len(base.scope.meetings) == 1 and draft.scope != base.scope
    )
    if (
        draft.table != base.table
        and draft.is_one_meeting
        and "projections" not in (draft.table, base.table)
    ):
        return
    for condition in base.where:
        is_stale = (moves_on and condition is not tested) or (condition is tested and draft.tests)
        if condition.field not in replaced and draft.can_have(condition.field) and not is_stale:
            draft.conditions.append((LAST if condition is tested else -1, condition))


def _keep_measure(draft: Draft, base: Query) -> None:
    clause = draft.clause
    only_narrows = draft.measure in ("exists", "every") and not clause.has("ever", "whether")
    only_narrows &= len(base.scope.meetings) != 1
    if only_narrows or not (
        draft.measure or draft.pick or clause.has("what") or clause.had("list")
    ):
        is_look_up = base.group_by == "survey_of"  # its defaults are settled afresh
        draft.measure = None if base.measure == "list" else base.measure
        draft.pick = None if is_look_up else base.pick
        draft.group_by = draft.group_by or (None if is_look_up else base.group_by)
    is_ranked = (
        draft.pick is not None and draft.pick == base.pick and draft.pick.order.endswith("est")
    )
    ranks_again = all(pick and pick.order.endswith("est") for pick in (draft.pick, base.pick))
    if ranks_again and not clause.had("field", *MOVES, *AGAINST_FOCUS):  # "e o menor?"
        draft.fields = list(base.fields)
    is_measured_alike = is_ranked or draft.measure == base.measure != "list"
    if not draft.fields or (is_measured_alike and not clause.had("field")):
        draft.fields = list(dict.fromkeys([*base.fields, *draft.fields]))
    draft.is_history |= base.scope.is_open and base.group_by != "survey_of"
