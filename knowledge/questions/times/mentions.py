"""The words that mention a time. `scopes.py` decides which of them say where to look."""

import datetime as dt
import re
from collections.abc import Callable
from dataclasses import replace

from knowledge.questions.times import dates
from knowledge.questions.times.dates import Found, is_measured
from knowledge.questions.times.moments import DAY, Context, Moment
from knowledge.questions.times.relatives import read_offset, read_relative, read_that_year
from knowledge.questions.times.scopes import is_bounded
from knowledge.questions.words.kinds import DECISIONS, MOVES, NOUNS, PROSE
from knowledge.questions.words.tokens import NOTHING, Clause, Token, number_of

_Reader = Callable[[Clause, Token, Context], Found]

_A_FEW = 3  # what "as últimas reuniões" covers
_USUAL_STEP_BP = 25
_HIGHEST_RATE = 45
_DAYS_IN = {"1": 1, "7": 7, "30": 30.44, "365": 365.25}
_TO_DO = re.compile(r" (?:to \w+|a \w+[aei]r) ")
_RESTRICTING = ("unanimous", "member", "cycle", "before", "office", "extraordinary", "not", "under")


def read_times(clause: Clause, context: Context) -> None:
    """Replace the words of each mention of a time with one token."""
    _merge(clause, context, *dates.READERS, _recent, _ago, _nth, _latest, _number, read_relative)
    for token in clause.all("time:year"):
        dates.repeat_month(clause, token)
    for token in clause.all("time"):
        _absorb_noun(clause, _absorb_edge(clause, token))
    for token in clause.all("length"):
        read_offset(clause, token, context)
    for token in clause.all("time"):
        if _is_every_year(clause, token):
            token.kind, token.value = "of_month", token.value.since.month
        elif token.value.bare and not token.value.fault:
            dates.complete_year(clause, token, context)
    for token in clause.all("that_year", "length:365"):
        read_that_year(clause, token, context)
    _merge(clause, context, _nth)  # again, for "a primeira daquele ano"


def _merge(clause: Clause, context: Context, *readers: _Reader) -> None:
    for read in readers:
        for token in clause:
            if found := read(clause, token, context):
                first, last, moment = found
                clause.merge(first, last, "time", moment)


def _is_every_year(clause: Clause, token: Token) -> bool:
    """Whether it reads "altas em dezembro desde 2006", which is of every December."""
    if not (token.is_a("time:month") and token.value.bare) or is_bounded(clause, token):
        return False
    is_wide = clause.has("time:span") or any(is_bounded(clause, t) for t in clause.all("time:year"))
    is_wide |= clause.has("times", "ever:once") and not clause.has("time:year", "that_year")
    return is_wide and clause.has(*DECISIONS, "decision") and not clause.has(*PROSE, "say")


def _counted_back(clause: Clause, noun: Token) -> tuple[Token, int | None] | None:
    """Where "últimas 3" or "3 últimas" starts before a noun, and how many it says."""
    before = clause.before(noun)
    further = clause.before(before) if before.follows() else NOTHING
    if not noun.follows():
        return None
    if before.is_a("number") and further.is_a("ordinal:-1"):
        return further, int(number_of(before))
    if before.is_a("ordinal:-1"):
        return (further, int(number_of(further))) if further.is_a("number") else (before, None)
    return None


def _recent(clause: Clause, token: Token, context: Context) -> Found:
    """Such as "as últimas 3 reuniões" and "os últimos 6 meses"."""
    if not token.is_a(*NOUNS, "length", "twelve") or not (found := _counted_back(clause, token)):
        return None
    first, count = found
    if clause.after(token).is_a("member") and token.is_a("length"):
        return None  # "o último ano do Campos Neto" is not counted from today
    if token.is_a("length", "twelve"):
        days = (count or 1) * _DAYS_IN[token.value or "365"]
        return first, token, Moment("span", _days_before(context, days), context.today)
    if not count and (not token.plural or _is_restricted(clause, token)):
        return None
    held = [meeting for meeting in context.corpus.meetings if meeting <= context.latest]
    return first, token, context.of_meetings(*held[-(count or _A_FEW) :], from_latest=True)


def _ago(clause: Clause, token: Token, context: Context) -> Found:
    """Such as "ontem", "há um ano" and "two weeks ago"."""
    if token.is_a("yesterday") or (token.is_a("now") and _is_of_today(clause, token)):
        day = context.today - DAY * token.is_a("yesterday")
        return token, token, Moment("day", day, day)
    if not token.is_a("length"):
        return None
    count = clause.before(token) if clause.before(token).is_a("number") else token
    days = (1 if count is token else number_of(count)) * _DAYS_IN[token.value]
    moment = Moment("day", _days_before(context, days), _days_before(context, days))
    if clause.after(token).is_a("ago"):
        return count, clause.after(token), moment
    lead = clause.before(count)
    return (lead, token, moment) if lead.is_a("ever:some") and count.follows() else None


def _is_of_today(clause: Clause, token: Token) -> bool:
    """Whether it reads "a decisão de hoje", which yesterday's must not pass for."""
    return token.tied("de") and clause.before(token).is_a(*NOUNS)


def _noun_after(clause: Clause, token: Token) -> Token:
    """The "reunião" of "primeira reunião", or the token itself if it stands alone."""
    noun = clause.after(token)
    if noun.is_a("copom") and clause.after(noun).is_a(*NOUNS):
        return clause.after(noun)
    return noun if noun.is_a(*NOUNS) and noun.follows() else token


def _nth(clause: Clause, token: Token, context: Context) -> Found:
    """Such as "a primeira de 2024"."""
    if token.is_a("edge:end") and clause.after(token).is_a("meeting", "vote", "decision", *MOVES):
        token.kind, token.value = "ordinal", "-1"  # "the final meeting"
    if (
        token.is_a("begin", "end", "edge:end")
        and token.tied("que")
        and clause.before(token).is_a(*NOUNS)
    ):
        return _edge_of_year(clause, token, context)
    if not token.is_a("ordinal"):
        return None
    if re.match(r"(?i)segundo [ao]s? ", clause.message[token.start :]):
        token.kind = "that"  # "segundo a ata" is "according to"
        return None
    year = clause.after(_noun_after(clause, token), "copom")
    if not (year.is_a("time:year") and year.tied("de", "em")) or _is_restricted(clause, year):
        return None
    if clause.after(year).is_a("onwards", "time", "until") or clause.has("quote", "word"):
        return None
    moment = context.nth_of_year(int(token.value), year.value.since.year)
    return token, year, replace(moment, marked=True)


def _edge_of_year(clause: Clause, verb: Token, context: Context) -> Found:
    """Such as "a reunião que abriu 2024"."""
    year = clause.after(verb)
    if not (year.is_a("time:year") and year.follows()):
        return None
    moment = context.nth_of_year(1 if verb.is_a("begin") else -1, year.value.since.year)
    return clause.before(verb), year, replace(moment, marked=True)


def _latest(clause: Clause, token: Token, context: Context) -> Found:
    """Such as "a última ata", "a reunião passada" and "na penúltima"."""
    place = int(token.value) if token.is_a("ordinal") else -token.is_a("now", "new")
    before, after, noun = clause.before(token), clause.after(token), _noun_after(clause, token)
    if place >= 0 or noun.plural or (token.is_a("new") and not noun.is_a("document")):
        return None
    if (
        token.text.lower() == "last"
        and noun is token
        and before.is_a("copom", "time", "personal", "cycle", "phase")
    ):
        return None  # "when did the Copom last cut?", "how long did it last?"
    if noun is token and before.is_a("focus") and token.follows():
        token.kind = "now"  # "o Focus mais recente" is the newest survey, not a meeting's
        return None
    first = before if noun is token and before.is_a(*NOUNS) and token.follows() else token
    if first is noun:
        is_alone = after is NOTHING or after.tied(",", "e", "para", "a") or after.is_a("versus")
        is_of_another = after.follows() and not after.is_a("copom")
        if token.is_a("now") or is_of_another or not (is_alone or token.tied("em")):
            return None
        if (
            context.was_listing
            or (clause.continues and after is NOTHING and clause.has("what", "when"))
        ) and not token.tied("em"):
            return None
    is_sought = clause.before(first).is_a("what:which", "when") and clause.has(
        "say", "quote", "word"
    )
    is_restricted = (
        clause.reads("before", "time")
        or _is_restricted(clause, noun)
        or (before.is_a("member") and not token.links)
    )
    if is_restricted or (is_sought and not first.tied("em", "de", "por")):
        return None
    moment = context.of_meetings(context.latest + 1 + place, from_latest=True)
    return first, noun, replace(moment, marked=True)


def _number(clause: Clause, token: Token, context: Context) -> Found:
    """A meeting's number, told from a step, a rate and a count by its company."""
    if not token.is_a("number", "nth", "ordinal") or not re.fullmatch(r"\d{1,3}\D*", token.text):
        return None
    before, after, number = clause.before(token), clause.after(token), int(number_of(token))
    if is_measured(clause, token) or before.is_a("paragraph", "compare", "bigger"):
        return None
    is_named = before.is_a(*NOUNS) and not token.links and (token.adjacent or number > 100)
    is_named &= not (after.is_a(*MOVES, "order") or (before.plural and number <= 100))
    is_next = before.is_a("time:meetings") and token.tied("-", "a", "e", "para")
    is_next = is_next and (number > 100) == (max(before.value.meetings, default=0) > 100)
    is_next |= before.is_a("until") and clause.before(before).is_a("time:meetings")
    opens_range = after.is_a("number") and after.tied("-") and before is NOTHING
    is_lone = clause.text.strip(" ?") == token.text
    is_placed = bool(re.search(r"(?i)\b(?:[nd]a|at) $", clause.message[: token.start]))
    is_placed &= number > _HIGHEST_RATE or (token.is_a("ordinal") and not after.follows("de"))
    is_sure = is_named or is_next or opens_range or is_lone or is_placed or token.is_a("nth")
    # Nothing says what it is: "a alta de 100" is a step, and "de 279" a meeting.
    if is_sure or (100 < number < 400 and number % _USUAL_STEP_BP):
        return token, token, replace(context.of_meetings(number), marked=is_sure)
    return None


def _absorb_edge(clause: Clause, token: Token) -> Token:
    """Take in the "fim de" before a year, and the "dia" or "mês de" before a date."""
    before = clause.before(token)
    if not (token.is_a("time:year", "time:month", "time:day") and token.follows("de", "-")):
        return token
    if before.is_a("edge"):
        return clause.merge(before, token, "time", replace(token.value, edge=before.value))
    is_sought = clause.before(before).is_a("what", "each", "count") or before.tied("que")
    if before.is_a("length:30", "length:1") and not is_sought:
        return clause.merge(before, token, "time", token.value)
    return token


def _absorb_noun(clause: Clause, token: Token) -> None:
    """Mark a time that "reunião de" or "ata" stands beside, and take that word in."""
    before, after, marked = (
        clause.before(token),
        clause.after(token),
        replace(token.value, marked=True),
    )
    is_wide = token.is_a("time:year", "time:quarter", "time:span")
    nouns = ("meeting", "document", "series:meetings", *(() if is_wide else NOUNS))
    if before.is_a(*nouns) and token.follows("de", "from"):
        token.value = marked
        is_sought = clause.before(before).is_a("count", "what", "ordinal", "ever")
        if not (is_sought or before.is_a("decision", "series")):
            token = clause.merge(before, token, "time", marked)
    if after.is_a(*nouns) and after.follows():
        # "Em maio o Copom cortou" has no "May Copom" in it.
        if not after.is_a("copom") or not clause.message[token.end : after.start].strip():
            token.value = marked
        if after.is_a("meeting", "document") or (token.value.marked and after.is_a("copom")):
            clause.merge(token, after, "time", marked)


def _is_restricted(clause: Clause, noun: Token) -> bool:
    """Whether it goes on to say which: "a última reunião com voto dividido"."""
    after = clause.after(noun) if clause.after(noun).tied("que") else clause.after(noun, "copom")
    if after.tied(",") or after is NOTHING:
        return False
    if after.is_a("where", "when") or (after.is_a("what") and after.tied("em")):
        return True
    is_infinitive = after.tied("a") or _TO_DO.match(clause.message[noun.end : after.start])
    to_do = bool(is_infinitive) and after.is_a("say", "direction", "word", "quote")
    to_do |= after.is_a("say") and after.text.lower().endswith(("ing", "ndo"))
    to_do |= after.text.lower().startswith(("sem ", "without "))
    return after.tied("que", "com") or to_do or (after.is_a(*_RESTRICTING) and after.adjacent)


def _days_before(context: Context, days: float) -> dt.date:
    return context.today - dt.timedelta(min(days, 100 * _DAYS_IN["365"]))
