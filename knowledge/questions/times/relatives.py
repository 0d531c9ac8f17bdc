"""Times that are told from another: "hoje", "a anterior", "um ano depois", "aquele ano"."""

import re
from dataclasses import replace

from knowledge.questions.times.dates import Found
from knowledge.questions.times.moments import Context, Moment, months, years
from knowledge.questions.words.kinds import MOVES, NOUNS, STRANGE
from knowledge.questions.words.tokens import NOTHING, Clause, Token, number_of

_NARROWS = re.compile(r"(?i)(?:s[óo]|only|just) ")


def read_relative(clause: Clause, token: Token, context: Context) -> Found:
    if token.is_a("now"):
        return _now(clause, token, context)
    if token.is_a("previous", "next"):
        return _neighbour(clause, token)
    return _counted_from(clause, token) if token.is_a("before", "after", "ago") else None


def _now(clause: Clause, token: Token, context: Context) -> Found:
    before, after = clause.before(token), clause.after(token)
    opens = before is NOTHING and (after.follows("de") or not after.adjacent)
    is_an_order = token.text.lower() in ("agora", "now") and clause.has(
        "restrict", "except", "that"
    )
    if opens or is_an_order or _NARROWS.match(clause.text):
        token.kind = "follow"  # "agora só os cortes"
        return None
    if before.is_a("cycle", "members") or after.is_a("cycle", "members"):
        return None
    return token, token, replace(context.of_meetings(context.latest, from_latest=True), form="now")


def _neighbour(clause: Clause, token: Token) -> Found:
    """ "A anterior" is a meeting. Beside a move, the word tells which of the moves is meant."""
    before, after = clause.before(token), clause.after(token)
    others = ("length", "focus", "step", "cycle")
    is_of_another = before.is_a(*others, *STRANGE) and token.follows()
    is_of_another |= clause.before(token, "direction").is_a("cycle") and token.follows()
    is_of_another |= after.is_a(*others) and after.follows()
    leads_a_move, is_a_span = after.is_a(*MOVES) and after.follows(), clause.has("between")
    is_sought = after.is_a("direction") and clause.after(after).is_a("after") and clause.has("time")
    if (is_a_span or is_sought) and leads_a_move:  # "entre o fim do ciclo e a próxima alta"
        token.kind, token.value = "ordinal", "1"
    elif is_a_span and token.is_a("next") and before.is_a("direction") and token.follows():
        token.kind, token.value = before.kind, before.value  # "… e a alta seguinte"
        before.kind, before.value = "ordinal", "1"
    elif leads_a_move and token.is_a("previous") and clause.has("before"):
        token.kind, token.value = "ordinal", "-1"  # "before 2023, the previous cut"
    elif not is_of_another:
        return token, token, Moment("relative", shift=1 if token.is_a("next") else -1)
    return None


def _counted_from(clause: Clause, token: Token) -> Found:
    """Such as "duas reuniões antes", "a reunião depois da 270" and "antes disso"."""
    before, after = clause.before(token), clause.after(token)
    sign, count = 1 if token.is_a("after") else -1, clause.before(before)
    if before.is_a(*NOUNS) and count.is_a("number"):
        return count, token, Moment("relative", shift=sign * int(number_of(count)), marked=True)
    is_one = before.is_a("meeting") and not before.plural and not count.is_a("ordinal")
    if is_one and after.is_a("time", "that", "nothing"):
        return before, token, Moment("relative", shift=sign, marked=True)
    is_alone = after.is_a("that") and not clause.after(after).follows()
    if is_alone or after is NOTHING or after.tied(","):
        return token, token, Moment("relative", shift=sign, is_open=True)
    return None


def read_offset(clause: Clause, length: Token, context: Context) -> None:
    """Such as "um ano depois da reunião de junho de 2020" and "dois meses antes"."""
    count, way = clause.before(length), clause.after(length)
    is_loose = way.is_a("time:relative") and way.value.is_open
    origin = way if is_loose else clause.after(way)
    if length.value not in ("30", "365") or not way.follows():
        return
    if is_loose and context.followed and (count.is_a("number") or length.value == "365"):
        start, sign = context.day_of(context.followed[-1]), way.value.shift
    elif way.is_a("before", "after") and origin.is_a("time:month", "time:meetings"):
        start, sign = origin.value.since, 1 if way.is_a("after") else -1
    else:
        return
    steps = min(int(number_of(count)) if count.is_a("number") else 1, 100)
    year, month = divmod(
        12 * start.year + start.month - 1 + sign * steps * (12 if length.value == "365" else 1), 12
    )
    moment = months(year, month + 1) if year > 0 else Moment("month", fault="unreadable_date")
    clause.merge(
        count if count.is_a("number") else length, origin, "time", replace(moment, marked=True)
    )


def read_that_year(clause: Clause, token: Token, context: Context) -> None:
    """ "Aquele ano" is that of the other time in the question, or the conversation's."""
    after = clause.after(token)
    if token.is_a("length"):  # in a second question, so is that of "o primeiro corte do ano"
        if not (clause.start and token.tied("de", "em") and not token.plural and after is NOTHING):
            return
        token.kind, token.value = "that_year", "0"
    shift = int(token.value)
    told = [t for remark in clause.remarks for t in remark.tokens if t.is_a("time")]
    earlier = [t for t in clause.all("time") if t.start < token.start]
    nearest_first = [*earlier[:1], *reversed(told), *clause.all("time")]
    others = [t for t in nearest_first if not (t.value.fault or t.value.shift)]
    if after.is_a("time:year") and after.follows("de", "a"):  # "o próprio ano de 2026"
        clause.merge(token, after, "time", years(after.value.since.year + shift))
    elif year := _year_of(others[0]) if others else context.year:
        is_marked = clause.before(token).is_a("meeting", "document", "series:meetings")
        clause.merge(token, token, "time", replace(years(year + shift), marked=is_marked))


def _year_of(time: Token) -> int:
    """As it was typed: "o aperto de 2025" began in 2024."""
    typed = re.search(r"(?:19|20)\d\d", time.text)
    return int(typed[0] if typed else time.value.since.year)
