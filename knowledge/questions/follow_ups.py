"""How a question leans on what came before it: in its own message, or in the conversation."""

import re
from dataclasses import dataclass, replace

from knowledge.queries.meetings import cycle_rows
from knowledge.queries.model import Query
from knowledge.questions.asks import Ask, Declined, Excerpt, Part, Preview
from knowledge.questions.cycles import cycle_at
from knowledge.questions.kinds import (
    ACROSS,
    ASKING,
    BOUNDS,
    DECISIONS,
    FRAME,
    MOVES,
    PROSE,
    STRANGE,
    TOPICS,
    VOTING,
)
from knowledge.questions.moments import Context, UnreadError
from knowledge.questions.names import has_presided
from knowledge.questions.scopes import naming_meetings, place
from knowledge.questions.tokens import Clause, Token, use
from knowledge.reply import DocumentKind, Language

_WHERE = ("time", "governor", "versus", "that", "document", *BOUNDS)
_MEASURES = ("count", "order", "total", "mean")
_WHOLE = (
    *MOVES,
    "cycle",
    "time:cycle",
    "member",
    "field",
    "decision",
    "quote",
    "say",
    "surprise",
    "side",
    "office",
    "who",
    "meeting",
    "focus",
)
_PERSON = re.compile(r"(?i)\b(?:el[ea]s?|he|she|him|her)\b")
_WITH_THEM = re.compile(r"(?:com|with) \w+\W*$")
_THEM = re.compile(r"(?i)\b(?:[dn]el[ea]s|of (?:them|those|these))\b")
_PRONOUN = re.compile(r"(?i)\b(?:[dn]?el[ea]|seus?|suas?|he|she|his|her|him)\b")


@dataclass(frozen=True)
class Setting:
    """What stands around one question."""

    context: Context
    language: Language
    documents: tuple[DocumentKind, ...]
    previous: Ask | None  # the ask before it, in this message or in the conversation
    earlier: Clause | None = None  # the question before it in this message
    later: Clause | None = None  # the one after it in the same sentence


def is_a_tail(clause: Clause, previous: Ask | None) -> bool:
    """Whether it asks only what the answer before it tells anyway: "e quando?"."""
    if not isinstance(previous, Query):
        return clause.only(*FRAME, "that", "say", "reach") and not clause.has("decision")
    is_of_one = len(previous.scope.meetings) == 1
    is_decision = previous.table == "meetings" and {*previous.fields} <= {
        "rate",
        "size",
        "step",
        "expected",
        "surprise",
    }
    told = {
        ("field:size", "field:rate", "reach", "end", "decision"): is_decision,
        ("say",): previous.table == "mentions",
        ("vote",): previous.table == "votes" or bool(previous.keyed("unanimous")),
        ("who",): is_of_one and bool(previous.keyed("unanimous") or "tally" in previous.fields),
        ("count",): previous.table == "votes" or previous.measure == "exists",
        ("ordinal:1", "reach"): bool(previous.pick and previous.pick.order.endswith("est")),
        ("focus", "expect", "leave", "governor", "number:2"): is_of_one
        and bool({"expected", "surprise"} & {*previous.named_fields}),
    }
    shown = [kind for kinds, is_told in told.items() if is_told for kind in kinds]
    is_figure = (
        previous.table in ("focus", "projections")
        and previous.measure == "list"
        and not (previous.pick and previous.pick.order.endswith("est"))
    )
    if (is_figure and clause.has("how_much")) or (clause.has("decision") and not is_decision):
        return False
    return clause.only(*FRAME, *shown, "that", "length", "personal", "both", "total")


def hangs_on(clause: Clause) -> bool:
    """Whether it has no time or person of its own, and so shares the fate of the one before."""
    return not clause.has("time", "member", "governor", "quote", "ordinal", "order", "ever")


def borrow(clause: Clause, setting: Setting) -> None:
    """Take the time, the person or the words that a neighbouring clause gives for both."""
    neighbours = [*clause.remarks[-1:], *filter(None, [setting.earlier])]
    points_at_term = any(clause.after(token).is_a("office") for token in clause.all("that"))
    if (points_at_term or _PRONOUN.search(clause.text)) and not clause.has("member", "governor"):
        _borrow_person(clause, neighbours, setting.context)
    if (
        _PERSON.search(clause.text)
        and clause.has(*VOTING, "unanimous")
        and not clause.has("member", "governor", "time:cycle")
    ):
        _recall_member(clause, setting)
    if clause.has("new", "still", "say", "word", "leave", "enter") and not clause.has(
        "quote", *STRANGE
    ):
        clause.tokens += _copies(
            clause, [t for remark in clause.remarks[-1:] for t in remark.all("quote")]
        )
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


def leans(clause: Clause, setting: Setting) -> bool:
    """Whether it edits the ask before it, rather than asking a whole question of its own."""
    previous = setting.previous
    if previous is None or not clause.tokens:
        return False
    opens = clause.tokens[0].tied("e") or clause.tokens[0].is_a("follow", "restrict")
    has_head = clause.has(*(kind for kind in TOPICS if kind != "governor"), "quote", "say")
    if not isinstance(previous, Query):
        return opens or clause.has("that") or not (has_head or clause.has(*STRANGE, *PROSE[1:]))
    if clause.has(*PROSE) or (clause.has("say") and previous.table != "mentions"):
        return False
    if (clause.has("that") and clause.has(*ACROSS, "what:which")) or (
        setting.earlier and _THEM.search(clause.text)
    ):
        return True
    is_whole = clause.has(*_WHOLE, "unanimous") and clause.has("time:cycle", "time:year")
    is_whole &= clause.has("ever:some", "how_much") or bool(setting.earlier)
    if is_whole or (
        clause.has("member") and clause.has("ever:once") and clause.has(*VOTING, "unanimous")
    ):
        return False
    if setting.earlier and any(
        clause.after(t).is_a("unanimous") and clause.after(t).adjacent for t in clause.all("count")
    ):
        return False  # "… e quantos rachas?" is of all the meetings
    if opens and previous.measure == "count" and clause.only("count", "direction", *FRAME):
        return True  # "e quantos cortes?"
    if clause.has("what", "when", "who", *ASKING[6:], *_MEASURES, "ordinal"):
        return not clause.has(*_WHOLE) or (
            clause.has("begin", "end") and not clause.has(*DECISIONS)
        )
    narrows = len(previous.scope.meetings) != 1 and not clause.has(
        "time", "ever", "field", "decision", "quote"
    )
    return opens or narrows or not (has_head or clause.has(*STRANGE))


def moved(clause: Clause, setting: Setting) -> Part | None:
    """The ask before it again, somewhere else, if the follow-up says only where."""
    previous, context, times = setting.previous, setting.context, clause.all("time")
    if not (
        clause.has("time", "governor", "document") and clause.only(*_WHERE, *FRAME)
    ) or clause.has("decision", "when", "date"):
        return None
    if previous is None:
        is_lost = [t.value.form for t in times] == ["relative"] and not context.followed
        return Part(clause.text, Declined("nothing_to_follow")) if is_lost else None
    if isinstance(previous, Query):
        return None
    if isinstance(previous, Excerpt) and [t.value.marked for t in times if t.value.shift] == [
        False
    ]:
        paragraph = previous.paragraph + times[0].value.shift
        return Part(clause.text, previous.model_copy(update={"paragraph": paragraph}), "thread")
    placing = place(clause, times, context, across=False)
    changes: dict[str, object] = {"scope": placing.scope} if times else {}
    changes |= {} if isinstance(previous, Preview) else {"documents": setting.documents}
    return Part(clause.text, previous.model_copy(update=changes), "named", placing.from_latest)


def name_another_cycle(clause: Clause, previous: Query, context: Context) -> None:
    """After a question about a cycle, "e o de 2013?" and "o que começou em 2019" are cycles too."""
    cycle = next(
        (r for r in cycle_rows(context.corpus) if r.meetings == previous.scope.meetings), None
    )
    times = clause.all("time:year", "time:month")
    if (
        cycle is None
        or len(cycle.meetings) == 1
        or not times
        or not (times[0].tied("de") or clause.has("begin", "end"))
    ):
        return
    verb = next((token.kind for token in clause.take("begin", "end")), "")
    moment = cycle_at(str(cycle["direction"]), times[0].value, times[-1].value, verb, context)
    clause.merge(times[0], times[-1], "time", moment)
    clause.take("what", "how_much")


def _borrow_person(clause: Clause, neighbours: list[Clause], context: Context) -> None:
    named = [
        t for neighbour in neighbours for t in neighbour.tokens if t.is_a("member", "governor")
    ]
    if named:
        in_office = has_presided(named[-1].value, context.corpus)
        in_office = in_office and bool(clause.take("office", "under"))
        is_voting = clause.has("vote", "side", "attend", "enter", "leave")
        in_office |= (
            has_presided(named[-1].value, context.corpus)
            and clause.has(*MOVES, "decision")
            and not is_voting
        )
        in_office |= named[-1].is_a("governor") and not is_voting
        kind = "governor" if in_office else "member"
        clause.imply(kind, named[-1].value)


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
        return any(clause.has(kind) and other.had(kind) for kind in _MEASURES)

    def is_alike(other: Clause) -> bool:
        ways = {token.value for token in clause.all("direction")}
        return measures_alike(other) or any(t.value in ways for t in other.all("direction"))

    lenders = []
    is_open = clause.has("count", "total", "mean") and not clause.has(
        "member", "quote", "ever", "cycle", "number"
    )
    refers_back = clause.has("that", "that_year") or _THEM.search(clause.text) or is_open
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
