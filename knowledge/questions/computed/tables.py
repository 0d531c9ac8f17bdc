"""The words that only one table understands, and what goes without saying in each."""

import datetime as dt
from collections.abc import Callable

from knowledge.queries.model import Pick, Scope
from knowledge.questions.computed.draft import Draft
from knowledge.questions.computed.figures import (
    read_focus,
    read_projections,
    read_series,
    settle_focus,
)
from knowledge.questions.computed.members import read_votes
from knowledge.questions.words.kinds import AGAINST_FOCUS, ASKING, COMPARING, FRAME, MOVES
from knowledge.questions.words.tokens import NOTHING, use, use_if

_FIGURES = (
    "field:projection",
    "field:fx",
    "field:neutral_rate",
    "field:real_rate",
    "index",
    "focus",
)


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
        settle_focus(draft, is_look_up=is_look_up)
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
        is_figure |= (
            told.is_a(*_FIGURES) and told.follows("de") and told.tied("de")
        )  # "queda do câmbio"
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


_READERS: dict[str, Callable[[Draft], None]] = {
    "cycles": _cycles,
    "votes": read_votes,
    "projections": read_projections,
    "focus": read_focus,
    "series": read_series,
}
