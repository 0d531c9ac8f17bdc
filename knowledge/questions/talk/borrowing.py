"""What a question leaves unsaid and a neighbour gives: a time, a person, or quoted words."""

import re
from dataclasses import replace

from knowledge.queries.model import Query
from knowledge.questions.asks import Declined
from knowledge.questions.talk.setting import MEASURES, THEM, Setting
from knowledge.questions.times.moments import Context, UnreadError
from knowledge.questions.times.scopes import naming_meetings
from knowledge.questions.words.kinds import (
    ACROSS,
    ASKING,
    BOUNDS,
    MOVES,
    STRANGE,
    VOTING,
)
from knowledge.questions.words.names import has_presided
from knowledge.questions.words.tokens import Clause, Token, use

_PERSON = re.compile(r"(?i)\b(?:el[ea]s?|he|she|him|her)\b")
_WITH_THEM = re.compile(r"(?:com|with) \w+\W*$")
_PRONOUN = re.compile(r"(?i)\b(?:[dn]?el[ea]|seus?|suas?|he|she|his|her|him)\b")


def borrow(clause: Clause, setting: Setting) -> None:
    """Take the person, the words or the time that a neighbouring clause gives for both."""
    points_at_someone = clause.reads("that", "office") or _PRONOUN.search(clause.text)
    if points_at_someone and not clause.has("member", "governor"):
        neighbours = [*clause.remarks[-1:], *filter(None, [setting.earlier])]
        _borrow_person(clause, neighbours, setting.context)
    is_of_a_voter = _PERSON.search(clause.text) and clause.has(*VOTING, "unanimous")
    if is_of_a_voter and not clause.has("member", "governor", "time:cycle"):
        _recall_member(clause, setting)
    is_of_words = clause.has("new", "still", "say", "word", "leave", "enter")
    if is_of_words and not clause.has("quote", *STRANGE):
        quotes = [token for remark in clause.remarks[-1:] for token in remark.all("quote")]
        clause.tokens += _copies(clause, quotes)
    _borrow_time(clause, setting)


def _borrow_time(clause: Clause, setting: Setting) -> None:
    has_period = clause.has("field:projection", "index", "indicator") or (
        clause.has("focus") and clause.has("field")
    )
    own = [t for t in clause.all("time") if not (t.is_a("time:year") and has_period)]
    if own and all(token.is_a("time:relative") for token in own):  # "antes dele, …"
        points = [t for r in clause.remarks[-1:] for t in r.all("time:month", "time:meetings")]
        clause.tokens += _copies(clause, points[-1:])
    if own or clause.has("governor"):
        return
    for lender in _lenders(clause, setting):
        if times := _with_bounds(lender, naming_meetings(lender.copy()) or lender.all("time")):
            clause.tokens += _copies(clause, times)
            use(*clause.all("that_year:0"))
            return
    if clause.remarks and clause.has(*ACROSS) and _points_at_nothing(clause):
        raise UnreadError(Declined("unplaced"))


def has_lost_its_meeting(clause: Clause, setting: Setting) -> bool:
    """After many meetings, "e em que nível ele deixou a Selic?" is not about the latest."""
    is_after_many = isinstance(setting.previous, Query) and not setting.previous.scope.is_open
    return is_after_many and bool(_PRONOUN.search(clause.text) or clause.has("that"))


def _borrow_person(clause: Clause, neighbours: list[Clause], context: Context) -> None:
    named = [
        t for neighbour in neighbours for t in neighbour.tokens if t.is_a("member", "governor")
    ]
    if not named:
        return
    person, is_voting = named[-1], clause.has("vote", "side", "attend", "enter", "leave")
    in_office = person.is_a("governor") and not is_voting
    if has_presided(person.value, context.corpus):
        in_office |= bool(clause.take("office", "under"))
        in_office |= clause.has(*MOVES, "decision") and not is_voting
    clause.imply("governor" if in_office else "member", person.value)


def _recall_member(clause: Clause, setting: Setting) -> None:
    """The member last asked about. Those whom an answer named are not kept, so it declines."""
    previous = setting.previous
    if not (isinstance(previous, Query) and previous.table == "votes") or setting.earlier:
        return
    if len(named := previous.keyed("member")) != 1:
        raise UnreadError(Declined("unread", words=tuple(_PERSON.findall(clause.text))))
    clause.imply("member", named[0], "com" if _WITH_THEM.search(clause.text) else "")
    if setting.context.followed and not clause.has("time", "ever", "when", *ACROSS):
        clause.imply("time", setting.context.of_meetings(*setting.context.followed), "em")


def _points_at_nothing(clause: Clause) -> bool:
    """As "quantas altas ele teve?" does, if the remark before it gave no time and no person."""
    is_about_it = clause.has("member", "quote", "field", "time")
    return bool(_PRONOUN.search(clause.text)) and not is_about_it


def _lenders(clause: Clause, setting: Setting) -> list[Clause]:
    """Two counts or two look-ups in one sentence share a time; so does whatever refers back."""
    earlier, later = setting.earlier, setting.later

    def measures_alike(other: Clause) -> bool:
        return any(clause.has(kind) and other.had(kind) for kind in MEASURES)

    def is_alike(other: Clause) -> bool:
        ways = {token.value for token in clause.all("direction")}
        return measures_alike(other) or any(t.value in ways for t in other.all("direction"))

    lenders = []
    is_open = clause.has("count", "total", "mean") and not clause.has(
        "member", "quote", "ever", "cycle", "number"
    )
    refers_back = clause.has("that", "that_year") or THEM.search(clause.text) or is_open
    if earlier and (refers_back or (clause.continues and is_alike(earlier))):
        lenders.append(earlier)
    if later and (measures_alike(later) or not (clause.has(*ACROSS) or later.has(*ACROSS))):
        lenders.append(later)
    is_record = clause.has("member", "ever", "ordinal", "before", "since_when", "order")
    is_record &= not clause.has("that", "that_year")
    is_record &= not (clause.has("ordinal:1") and clause.has("times") and not clause.has(*ASKING))
    return [*lenders, *([] if is_record else clause.remarks[-1:])]


def _with_bounds(lender: Clause, times: list[Token]) -> list[Token]:
    starts = {token.start for token in times}
    if any(token.is_a("time:relative", "time:now") for token in times):
        return []
    return [
        token
        for token in lender.tokens
        if token.start in starts
        or token.is_a("governor")
        or (token.is_a(*BOUNDS) and lender.after(token).start in starts)
        or (token.is_a("onwards") and lender.before(token).start in starts)
    ]


def _copies(clause: Clause, tokens: list[Token]) -> list[Token]:
    """As if they were said at the clause's end."""
    copies = [replace(token, start=clause.end, end=clause.end, used=False) for token in tokens]
    for opening in copies[:1]:
        opening.links = frozenset({",", "em"})
    return copies
