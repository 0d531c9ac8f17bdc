"""Which table a question is about."""

from knowledge.queries.fields import TableName
from knowledge.questions.times.moments import DAY, Context, Moment
from knowledge.questions.times.scopes import is_bounded
from knowledge.questions.words.kinds import AGAINST_FOCUS, BOUNDS, COMPARING, FRAME, MOVES, VOTING
from knowledge.questions.words.lexicon import is_past_tense
from knowledge.questions.words.tokens import Clause, Token

_PROJECTED = ("field:projection", "field:revision", "at_horizon", "scenario", "wrong_way")
_OF_SURVEYS = ("field:fx", "indicator", "ahead", "field:deviation", "field:respondents")
_SPLIT = ("unanimous:false", "field:tally")


def table_of(clause: Clause, context: Context) -> TableName:
    has = clause.has
    if has("member") or _asks_who(clause):
        return "votes"
    is_compared = has("versus", "changed", "longest", "order") and not has(*MOVES, "field")
    if has("cycle") or (is_compared and len(clause.all("time:cycle")) > 1):
        return "cycles"
    if has("field:real_rate", "field:neutral_rate"):
        return "meetings"
    if has("focus", "ahead") or (has("expect") and not has("copom", "field:projection")):
        return _with_focus(clause, context)
    if has("field:fx"):
        return "projections" if has("scenario") and has("index") else "meetings"
    if has(*_PROJECTED, "field:error", "field:gap") or (has("expect") and has("index")):
        return "projections"
    if has("index", "field:target", "breach", "field:monthly"):
        return "projections" if _is_projected(clause, context) else "series"
    return "days" if _is_of_days(clause, context) else "meetings"


def periods_of(clause: Clause) -> list[Token]:
    """The times that say what a figure is for, rather than when it was given."""
    found = [token for token in clause.all("time") if _is_period(clause, token)]
    if clause.has("at_horizon", "ahead"):
        return [token for token in found if token.tied("para") or token.is_a("time:quarter")]
    figure = next(iter(clause.all("field:projection", "index", "focus")), None)
    if figure and (owned := [token for token in found if token.start > figure.start]):
        return owned  # "em algum momento de 2023 a projeção para 2024…"
    loose = [t for t in clause.all("time:year") if not (t.value.marked or is_bounded(clause, t))]
    is_of_a_year = clause.has("index", "field:projection", "indicator", "field:gap", "field:error")
    return found or (loose[-1:] if is_of_a_year else [])


def has_meeting(moment: Moment, context: Context) -> bool:
    return bool(context.between(moment.since, moment.until + DAY * (moment.form == "day")))


def _is_period(clause: Clause, token: Token) -> bool:
    moment, before = token.value, clause.before(token)
    if moment.marked or moment.fault or before.is_a("over"):
        return False
    if token.is_a("time:month"):  # "a projeção para março de 2028" is that of the first quarter
        ends_quarter = not moment.bare and moment.since.month % 3 == 0
        return (
            ends_quarter
            and token.tied("para")
            and not (clause.has("focus") or is_bounded(clause, token))
        )
    if not token.is_a("time:year", "time:quarter"):
        return False
    if before.is_a("time") and token.tied("e", ",") and not clause.before(before).is_a("between"):
        return _is_period(clause, before) or before.is_a("time:month") == token.tied(",") is True
    if is_bounded(clause, token) and not (token.tied("para") and not before.is_a("time")):
        is_owned = before.is_a("index", "field", "focus") and not token.tied("de", "from", "em")
        return is_owned and not clause.after(token).tied("a", "-")
    return not token.tied("em") or moment.edge == "end" or token.is_a("time:quarter")


def _asks_who(clause: Clause) -> bool:
    """ "Alguém já divergiu?" asks about meetings, and "quem presidiu?" for a field of one."""
    has = clause.has
    is_named = has("who", "group:member") or (
        has("members") and has("what", "count", "list", "where")
    )
    is_of_president = has("office") and not has("side", *_SPLIT)
    is_named |= any(
        clause.after(t).is_a("vote") and is_past_tense(clause.after(t).text)
        for t in clause.all("count")
    )
    is_named &= not (has("count") and has("field:tally"))
    is_named |= any(_is_for_a_move(clause, token) for token in clause.all("vote"))
    is_of_seats = (
        has("members")
        and has("who", "what")
        and clause.only("members", "now", "time", "who", *FRAME)
    )
    return is_of_seats or (is_named and has(*VOTING, *_SPLIT, "direction") and not is_of_president)


def _is_for_a_move(clause: Clause, vote: Token) -> bool:
    """Whether it reads "teve voto para alta?" or "tinha diretor querendo subir?"."""
    move = clause.after(vote)
    is_of_some = clause.before(vote).is_a("members", "ever:some")
    return is_of_some and move.is_a("direction") and move.follows("para", "por", "de", "a")


def _is_projected(clause: Clause, context: Context) -> bool:
    """Inflation that is asked of a meeting, or of a time still to come, is the Copom's figure."""
    has, times = clause.has, [token.value for token in clause.all("time")]
    if "tabela d" in clause.text.lower():  # the documents' own table
        return True
    if has("field:target", "field:outturn", "field:monthly", "order", "breach", "end", "edge:end"):
        return False
    if any(token.plural for token in clause.all("length:365")):
        return False
    of_meeting = any(time.marked or time.form == "meetings" for time in times) or bool(
        clause.documents
    )
    given = [time.since for time in times if time.form == "month" and has_meeting(time, context)]
    of_meeting |= any(
        t.form == "year" and t.until > day for t in times for day in given
    ) and not has(*BOUNDS)
    is_coming = any(time.until >= context.today and time.form != "now" for time in times)
    return of_meeting or has("copom") or (not has("twelve", "ordinal") and (is_coming or not times))


def _is_of_days(clause: Clause, context: Context) -> bool:
    """Whether it asks for the Selic in force on a day with no meeting, or its mean over days."""
    times = clause.all("time")
    if not clause.has("field:rate") or clause.has(*MOVES, *_SPLIT, "decision", "meeting", "number"):
        return False
    if any(token.value.marked or token.value.fault for token in times):
        return False
    if clause.has("mean"):
        return bool(times) and not clause.has("governor", "time:cycle")
    is_point = len(times) == 1 and times[0].is_a("time:day", "time:month")
    return (
        is_point and not is_bounded(clause, times[0]) and not has_meeting(times[0].value, context)
    )


def _with_focus(clause: Clause, context: Context) -> TableName:
    has, periods = clause.has, periods_of(clause)
    if (
        has("mean")
        and not has("copom", "field:error", "field:gap", *AGAINST_FOCUS)
        and len(clause.all("time")) - len(periods) <= 1
        and not any(
            is_bounded(clause, t) or t.is_a("time:year")
            for t in clause.all("time")
            if t not in periods
        )
    ):
        return "focus"  # only the survey has the mean of the answers
    of_prices = has("index", "at_horizon", "scenario", "wrong_way", "field:gap", "field:outturn")
    of_prices &= not has("field:rate") and (bool(periods) or not has(*MOVES, "decision"))
    is_of_moves = has(*AGAINST_FOCUS, "decision") or any(t.plural for t in clause.all(*MOVES))
    if not of_prices and (is_of_moves or (has(*MOVES) and not periods)) and not has(*_OF_SURVEYS):
        return "meetings"
    if not (of_prices or periods) and clause.only("copom", "versus", "focus", "time"):
        return "meetings"  # "Copom x Focus em junho" is the Selic first, and then the projections
    is_ours = has("copom", "field:gap", "minus", "field:projection", "field:error", "wrong_way")
    is_compared = has(
        "versus", "minus", "between", *COMPARING, "field:gap", "field:error", "wrong_way"
    )
    is_compared |= any(token.tied("e") for token in clause.all("focus", "copom", "how_much"))
    is_compared &= not clause.reads("between", "time")
    if has(*COMPARING) and not (of_prices or periods or has("field:projection", "number")):
        return "meetings"  # "entregou menos do que o Focus esperava?"
    is_compared |= has("field:outturn") or (
        has("copom") and any(t.tied("from") for t in clause.all("focus"))
    )
    is_ours |= has("field:outturn") and _is_at_past_meetings(clause, periods, context)
    if not has("field:rate", *_OF_SURVEYS) and (
        (is_ours and is_compared) or clause.documents or has("at_horizon")
    ):
        return "projections"
    if has(*_OF_SURVEYS) or not _is_at_past_meetings(clause, periods, context):
        return "focus"
    if has("field:rate") or not (periods or of_prices):
        return "focus" if periods else "meetings"
    return "projections"


def _is_at_past_meetings(clause: Clause, periods: list[Token], context: Context) -> bool:
    """Rather than on some survey's day, now, or for a meeting that is still to come."""
    times = [token for token in clause.all("time") if token not in periods]
    if any(t.value.since > context.day_of(context.latest) or t.value.shift > 0 for t in times):
        return False
    if clause.has("series:meetings", "meeting", "governor"):
        return not any(t.is_a("time:day") and not t.value.marked for t in times)
    is_path = clause.has("order", "mean", "evolve", "series", "changed", "since", "until")
    if not times:
        return not is_path and bool(context.followed) and context.followed[-1] <= context.latest
    if clause.has("since") and len(times) == 1:
        return False
    if any(t.value.marked or t.is_a("time:meetings", "time:relative") for t in times):
        return True
    return (
        len(times) == 1
        and times[0].is_a("time:month")
        and not is_path
        and has_meeting(times[0].value, context)
    )
