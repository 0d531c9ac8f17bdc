"""Dates as people write them: days, months, quarters and years."""

import datetime as dt
import re
from dataclasses import replace

from knowledge.questions.times.moments import Context, Moment, full_year, months, one_day, years
from knowledge.questions.words.kinds import MOVES
from knowledge.questions.words.tokens import NOTHING, Clause, Token, number_of, use_if

_LONGEST_CYCLE_YEARS = 3
_FIGURES = ("field:projection", "focus", "index", "indicator", "field:target")
Found = tuple[Token, Token, Moment] | None
"""The first and last token of a mention, and what it means."""


def _written(clause: Clause, token: Token, context: Context) -> Found:
    """A date, a quarter or a meeting written with no space in it."""
    figures = [int(digits) for digits in re.findall(r"\d+", str(token.value))]
    match token.kind:
        case "iso_day":
            moment = one_day(*figures)
        case "day":
            moment = one_day(full_year(figures[-1]), figures[-2], figures[-3])
        case "month_year" | "pair" if _is_two_years(clause, token, figures):
            moment = years(*map(full_year, figures))
        case "month_year":
            moment = months(max(figures), min(figures))
        case "pair" if not 0 < figures[1] <= 12:
            moment = months(full_year(figures[1]), figures[0])
        case "pair":
            moment = replace(one_day(context.today.year, figures[1], figures[0]), bare=True)
        case "label":
            moment = context.nth_of_year(figures[0], full_year(figures[1]))
        case "part":
            year, count = figures[::-1] if figures[0] < 1000 else figures
            length = 6 if set("sh") & set(token.value) else 3
            moment = months(full_year(year), count * length, length)
        case "document_number":
            moment = replace(context.of_meetings(*figures), marked=True)
        case _:
            return None
    return token, token, moment


def _is_two_years(clause: Clause, token: Token, figures: list[int]) -> bool:
    """Whether "2011-12" or "21/22" is a span of years rather than a month."""
    apart = figures[1] % 100 - figures[0] % 100
    is_of_many = clause.has("cycle", "phase", "count") or any(t.plural for t in clause.all(*MOVES))
    is_no_month = figures[0] > 12 and (figures[0] < 100 or is_of_many)
    return figures[1] < 100 and 0 < apart <= _LONGEST_CYCLE_YEARS and is_no_month


def _month(clause: Clause, token: Token, context: Context) -> Found:
    if not token.is_a("month"):
        return None
    first, last, day = _around_month(clause, token)
    after, year = clause.after(last), None
    is_tied = after.follows("de", "-") or after.follows(",")  # but not "em maio, de 2009 a 2025"
    if is_tied and _is_year(clause, after, short=not after.tied(",")):
        last, year = after, full_year(int(after.value))
    elif after.is_a("year") and after.follows("de"):
        last, year = after, context.today.year + int(after.value)
    known, month = year or context.today.year, int(token.value)
    moment = one_day(known, month, int(number_of(day))) if day else months(known, month)
    return first, last, replace(moment, bare=year is None)


def _around_month(clause: Clause, month: Token) -> tuple[Token, Token, Token | None]:
    """The ends of "16 e 17 de junho" or "June 16-17", and the day that it gives."""
    before, after = clause.before(month), clause.after(month)
    is_step = before.text == "25" and clause.before(before).is_a(*MOVES)
    if _is_day(before) and month.follows("de", "-") and not is_step:
        eve = clause.before(before)
        return (
            eve if _is_day(eve) and number_of(eve) + 1 == number_of(before) else before,
            month,
            before,
        )
    if _is_day(after) and after.follows():
        day = second if _is_day(second := clause.after(after)) and second.tied("-") else after
        if _is_year(clause, clause.after(day)) or not after.is_a("number"):
            return month, day, day
    return month, month, None


def _part_of_year(clause: Clause, token: Token, context: Context) -> Found:
    unit, year = clause.after(token), clause.after(clause.after(token))
    if not (token.is_a("ordinal", "number") and unit.is_a("quarter", "half")) or unit.plural:
        return None
    length = 3 if unit.is_a("quarter") else 6
    last = 12 if token.value == "-1" else int(number_of(token)) * length
    if year.is_a("year"):
        return token, year, months(context.today.year + int(year.value), last, length)
    if _is_year(clause, year, short=True):
        return token, year, months(full_year(int(year.value)), last, length)
    return None


def _year(clause: Clause, token: Token, context: Context) -> Found:
    before, after = clause.before(token), clause.after(token)
    if token.is_a("decade") and after.tied("de") and _is_year(clause, after):
        first, last = int(after.value), clause.after(after)
        is_spelt_out = last.tied("a") and last.text == str(first + 9)
        return (
            None
            if first % 10
            else (token, last if is_spelt_out else after, years(first, first + 9))
        )
    if token.is_a("year") and token.text.endswith("corrente") and clause.has("time"):
        token.kind = "that_year"  # current at that meeting
        return None
    if token.is_a("year") and token.plural:
        token.kind, token.value = "length", "365"  # "cada um destes anos"
        return None
    if token.is_a("year"):
        return token, token, years(context.today.year + int(token.value))
    is_next = before.is_a("time:year") and token.tied("-", "a", "e")
    is_bounded = before.is_a("since", "edge", "before", "after", "except") or after.is_a("onwards")
    is_bounded &= not (before.is_a("except") and token.tied("de"))  # "fora os de 25" are steps
    of_cycle = clause.before(token, "direction", "begin").is_a("cycle", "phase")
    of_figure = clause.has(*_FIGURES) and (token.tied("para") or before.is_a(*_FIGURES))
    closes = (
        token.tied("em") and after is NOTHING and not clause.has("field:rate", "direction:hold")
    )
    is_step = token.text == "25" and before.is_a(*MOVES, "field:rate")
    short = is_next or is_bounded or of_cycle or ((of_figure or closes) and not is_step)
    if not _is_year(clause, token, short=short):
        return None
    is_sought = clause.before(before).is_a("what", "each", "count") or before.tied("que")
    is_named = before.is_a("length:365") and token.follows("de") and not is_sought
    return before if is_named else token, token, years(full_year(int(token.value)))


def repeat_month(clause: Clause, year: Token) -> None:
    """ "Março de 2021, 2022 e 2023" is three months."""
    month, after = clause.before(year), clause.after(year)
    is_listed = (year.follows("e", "de") and year.tied("e")) or (
        year.follows(",") and after.is_a("time:year")
    )
    is_free = not clause.before(month).is_a("between", "since") and not clause.has(*_FIGURES)
    if month.is_a("time:month") and not month.value.bare and is_listed and is_free:
        year.value = months(year.value.since.year, month.value.since.month)


def complete_year(clause: Clause, token: Token, context: Context) -> None:
    moment, year = token.value, _implied_year(clause, token, context)
    month, day = moment.since.month, moment.since.day
    dated = one_day(year, month, day) if moment.form == "day" else months(year, month)
    token.value = replace(moment, since=dated.since, until=dated.until, fault=dated.fault)


def _implied_year(clause: Clause, token: Token, context: Context) -> int:
    """That of its company ("de setembro a novembro de 2025"), the conversation's, or the last."""
    month: int = token.value.since.month
    named = clause.all("time:year")
    dated = [t for t in clause.all("time:month", "time:day") if not t.value.bare]
    refers_back = [int(each.value) for each in clause.take("that_year")]
    if dated:
        other: dt.date = dated[0].value.since
        if token.start < dated[0].start:
            return other.year - (month > other.month)
        if token.links == {"a"} or clause.before(token).is_a("until") or refers_back:
            return other.year + (refers_back[0] if refers_back else int(month < other.month))
        return other.year + round((other.month - month) / 12)
    if len(named) == 1 and (refers_back or not clause.has(*_FIGURES)):
        named[0].used = not clause.has(*_FIGURES) and (token.value.marked or token.tied("em"))
        return int(named[0].value.since.year) + sum(refers_back)
    told = [t.value for remark in clause.remarks for t in remark.all("time") if not t.value.shift]
    if told and not told[-1].fault and (refers_back or told[-1].since.year == told[-1].until.year):
        return int(told[-1].until.year) + sum(refers_back)
    if context.followed and not refers_back:  # after December, "e em janeiro?" is the next one
        day = context.day_of(context.followed[-1])
        is_next = clause.after(token).is_a("time:relative") and clause.after(token).value.shift > 0
        if (
            use_if(clause.after(token) if is_next else NOTHING, "time")
            or month + 12 - day.month <= 2
        ):
            return day.year + (month <= day.month)
    if context.year:
        return context.year + sum(refers_back)
    begun = months(context.today.year, month)
    due = min(map(context.day_of, context.between(begun.since, begun.until)), default=begun.since)
    looks_ahead = clause.has("future", "preview", "calendar", "expect")
    return context.today.year - (due > context.today and not looks_ahead)


def is_measured(clause: Clause, number: Token) -> bool:
    """Whether it reads "25 bps" or "3 vezes"."""
    after = clause.after(number)
    is_next = after.follows() and not clause.message[number.end : after.start].strip()
    return after.is_a("unit", "or_so", "times", "length", "streak") and is_next


def _is_day(token: Token) -> bool:
    is_number = token.is_a("number", "nth", "ordinal")
    return is_number and bool(re.fullmatch(r"(?:[0-2]?\d|3[01])\D{0,2}", token.text))


def _is_year(clause: Clause, token: Token, *, short: bool = False) -> bool:
    shape = r"(?:19|20)\d\d" + r"|[0-39]\d" * short
    is_shaped = token.is_a("number") and bool(re.fullmatch(shape, token.text))
    return is_shaped and not is_measured(clause, token)


READERS = (_written, _month, _part_of_year, _year)
"""In order: each sees only the words that those before it left."""
