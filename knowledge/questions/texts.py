"""A question that the documents' sentences answer: a search, a redline, a timeline, a summary."""

import re
from dataclasses import replace
from typing import Literal

from knowledge.queries.execution import meetings_in
from knowledge.queries.model import Condition, Query, Scope
from knowledge.questions.asks import (
    ASKS,
    Ask,
    Basis,
    Declined,
    Digest,
    Part,
    Redline,
    Search,
    Timeline,
)
from knowledge.questions.computed import read_query
from knowledge.questions.kinds import FRAME, MOVES, PROSE, STRANGE, TABULATED
from knowledge.questions.moments import Context
from knowledge.questions.scopes import naming_meetings, place
from knowledge.questions.subjects import subject_of, timeline_subject
from knowledge.questions.tokens import NOTHING, Clause, Token, number_of
from knowledge.reply import DocumentKind, Language

_Kind = Literal["search", "redline", "timeline", "digest", "excerpt"]
_IS_THERE = re.compile(r"(?i)(?:(?:is|are) there|has|have) ")
_FIND = re.compile(
    r"(?i)\b(?:(?:is|was|are|were) there|find|lembro|remember|(?:ach|procur|busc|localiz)[aeo]r?)\b"
)
_MEETINGS_A_YEAR = 8
_COMPUTED = ("count", "duration", "order", "longest", "mean", "total")
_OF_USES = ("list", "count", "whenever", "all", "after", "ordinal", "new", "since_when")
_OF_TABLES = ("who", "absent", "unanimous", "side", "wrong_way", "duration")
_CLAIMS = ("direction", "field:rate", "number", "unit", "points", "unanimous")


def read_text(
    clause: Clause,
    context: Context,
    language: Language,
    documents: tuple[DocumentKind, ...],
    previous: Ask | None,
) -> Part:
    """`previous` is the ask that this one continues, if it is a follow-up."""
    clause, text = clause.copy(), clause.text
    searching = is_searching(clause)
    comparing = not searching and _is_comparing(clause, previous)
    times = naming_meetings(clause, comparing=comparing, searching=searching)
    placing = place(clause, times, context, across=searching or clause.has("evolve"))
    scope = _adjusted(clause, placing.scope, times)
    named = [] if scope.is_open else meetings_in(scope, context.corpus)
    evolves = _evolves(clause, times, named, comparing=comparing, searching=searching)
    subject = subject_of(clause, times, language, previous, is_change=comparing or evolves)
    kind = (
        "timeline"
        if evolves and subject
        else _kind(clause, subject, previous, comparing or evolves)
    )
    is_unplaced = (not named and not searching and _is_described(clause)) or _is_of_an_occasion(
        clause, times, context
    )
    is_of_every_cycle = not named and clause.has("before", "after") and clause.has("cycle")
    if is_of_every_cycle or (kind == "search" and is_unplaced):
        return Part(text, Declined("unplaced"))
    basis: Basis = "named"
    if scope.is_open:
        scope, basis = _default_scope(kind, previous, context, searching=searching)
    elif kind == "redline" and len(named) > 2:
        scope = Scope(meetings=(named[0], named[-1]))
    details: dict[_Kind, dict[str, object]] = {
        "search": {"subject": subject, "premises": _premises(clause, times, scope, context)},
        "excerpt": {"paragraph": _paragraph(clause)},
        "digest": {},
        "timeline": {"subject": subject if previous else timeline_subject(clause, times)},
    }
    asked = {"kind": kind, "scope": scope, "documents": documents}
    (ask,) = ASKS.validate_python([asked | details.get(kind, {"subject": subject})])
    if _answers_another_question(ask, clause, previous):
        return Part(text, Declined("unread", words=(text,)))
    is_of_text = (
        documents or clause.has("summary", "say") or not clause.has("what", "how", "how_much")
    )
    if isinstance(ask, Digest) and (len(named) > 1 or not is_of_text):
        if not clause.only(*FRAME, "time", "summary", "say", "document", "personal", "that"):
            return Part(text, Declined("unread", words=(text,)))
        ask = Query(scope=scope, fields=("rate", "step"))
    looks_back = basis == "latest" and (
        bool(documents) or clause.has("copom", "say", "field", "reading")
    )
    from_latest = placing.from_latest or basis in ("latest", "all")
    return Part(text, ask, basis, from_latest, looks_back=looks_back)


def _answers_another_question(ask: Ask, clause: Clause, previous: Ask | None) -> bool:
    """A summary is no count, and a few passages are not all the uses of some words."""
    is_of_words = clause.documents or clause.has("say", "subject", "what:thing", "quote", *PROSE)
    if clause.has(*_OF_TABLES) and not is_of_words:
        return True
    if isinstance(ask, Redline):
        return not (ask.scope.meetings or ask.scope.since or ask.scope.of)
    if isinstance(ask, Search) and _narrows_what_was_said(clause):
        return True
    if isinstance(ask, Digest):
        return clause.has(*_COMPUTED) or (
            isinstance(previous, Query) and not clause.has("summary", "say")
        )
    is_of_uses = clause.has("quote") and clause.has(*_OF_USES)
    is_of_figures = clause.has("list", "each") and clause.has(*TABULATED)
    is_an_edit = isinstance(previous, Query) and not clause.has(*STRANGE, *PROSE, "say", "document")
    return isinstance(ask, Search) and (is_of_uses or is_of_figures or is_an_edit)


def _narrows_what_was_said(clause: Clause) -> bool:
    """No search can leave a subject out, find a silence, or tell who in the committee spoke."""
    named = ("member", "governor") if clause.had("time:meetings", "time:month") else ("member",)
    is_spoken_by = any(
        t.is_a(*named) and clause.after(t).is_a("say") and " " not in t.text and not t.links
        for t in clause.tokens
    )
    is_unsaid = clause.has("what:thing") and any(
        clause.after(t).is_a("say") for t in clause.all("not")
    )
    leaving_out = (t for t in clause.all("except", "compare:>") if clause.before(t).is_a("say"))
    return is_spoken_by or is_unsaid or any(clause.after(t).is_a(*STRANGE) for t in leaving_out)


def is_searching(clause: Clause) -> bool:
    """With no meeting named, "quando falou…" and "em que ata…" mean all of them."""
    if _IS_THERE.match(clause.text) and not clause.has("time", "still"):
        return True
    for token in clause:
        before, after = clause.before(token, "copom"), clause.after(token)
        stands_out = before.is_a("nothing", "request") or token.tied(",", "e") or after is NOTHING
        if token.is_a("when", "where", "since_when") and stands_out:
            return True
        if token.is_a("document", "meeting", "texts", "length:365", "prose") and _is_sought(
            clause, token
        ):
            return True
        if token.is_a("ever:once") or (token.is_a("times") and before.is_a("ordinal")):
            return True
    return False


def _is_sought(clause: Clause, noun: Token) -> bool:
    """Whether it reads "qual ata", "em que reunião", "alguma ata" or "o trecho em que"."""
    before = clause.before(noun, "copom")
    lead = clause.message[before.end or clause.start : noun.start].lower().split()
    if noun.is_a("prose"):
        return clause.after(noun, "copom").tied("que") or clause.after(noun).is_a("where", "say")
    is_defined = clause.after(noun).is_a("where") or clause.after(noun, "copom").tied("que")
    if (
        is_defined
        and (clause.has("request") or _FIND.search(clause.text))
        and not before.is_a("ordinal", "time")
    ):
        return not clause.has("time")
    if before.is_a("ordinal") and before.tied("em"):  # "na primeira reunião da pandemia"
        return False
    if before.is_a("what:which", "ever", "count", "ordinal", "list"):
        return noun.adjacent or before.is_a("what:which")
    return (before.is_a("what") and not lead) or lead[-1:] in (["que"], ["em"], ["numa"], ["tem"])


def _is_comparing(clause: Clause, previous: Ask | None) -> bool:
    points = clause.all("time:meetings", "time:month", "time:relative", "time:day")
    is_pair = len(points) > 1 or len(clause.documents) > 1 or any(t.value.shift < 0 for t in points)
    if clause.has("why") and not is_pair:
        return False
    if any(_is_of_the_text(clause, token, is_pair=is_pair) for token in clause.all("changed")):
        return True
    moved = ("new", "enter", "leave")
    asks_what = any(
        clause.after(t, "copom", "document").is_a(*moved)
        for t in clause.all("what", "ever", "that")
    )
    is_new = any(
        not clause.after(t).follows() or clause.after(t).is_a("reading") for t in clause.all("new")
    )
    was_said = (
        isinstance(previous, Search)
        and clause.has("that")
        and clause.has("ever:once", "time:relative")
    )
    return asks_what or is_new or was_said or (is_pair and clause.has("versus", *moved, "not"))


def _is_of_the_text(clause: Clause, change: Token, *, is_pair: bool) -> bool:
    """Rather than "a mudança da meta", or a change that the Copom spoke of."""
    owner = clause.after(change)
    is_reported = any(token.start < change.start for token in clause.all("say", "guidance"))
    is_between_things = owner.is_a("between") and clause.after(owner).is_a(*STRANGE)
    if not is_pair and (is_between_things or (is_reported and change.tied("de"))):
        return False
    if change.is_a("changed:noun") and not is_pair:
        return not (
            is_reported or (owner.is_a(*STRANGE, "index", "field") and owner.tied("de", "em"))
        )
    return not change.is_a("changed:figure") or (clause.has("how") and is_pair)


def _evolves(
    clause: Clause, times: list[Token], named: list[int], *, comparing: bool, searching: bool
) -> bool:
    is_wide = any(t.is_a("time:year", "time:span", "time:cycle", "time:quarter") for t in times)
    is_wide |= clause.had("since", "onwards") and len(named) > 2
    if clause.has("evolve"):
        is_turn = searching and not is_wide and len(clause.all(*STRANGE, "say", "reading")) > 2
        return not is_turn and (is_wide or not 0 < len(named) <= 2)
    is_path = clause.has("over", "series", "summary", "changed") or (
        clause.has("prose") and not clause.has("say")
    )
    # Over more than a year, all but a plain "o que disse" or "qual ata" is a story.
    is_plain = (
        searching
        or clause.has("why", "how_much", "ever")
        or (clause.has("what") and clause.has("say"))
    )
    is_path |= len(named) > _MEETINGS_A_YEAR and (clause.has("how") or not is_plain)
    came_or_went = (
        searching and clause.has("enter", "leave") and not clause.has("say", "copom", "ever")
    )
    is_revised = clause.has("field:revision", "changed", "direction")
    came_or_went |= clause.has("when") and any(
        clause.after(t).is_a("say") for t in clause.all("begin")
    )
    came_or_went |= clause.has("since_when") and clause.has("same")
    came_or_went |= searching and clause.has("field:neutral_rate") and is_revised
    return (is_wide and (comparing or is_path)) or came_or_went


def _kind(clause: Clause, subject: str, previous: Ask | None, is_change: bool) -> _Kind:
    if is_change:
        return "redline"
    if _paragraph(clause):
        return "excerpt"
    if isinstance(previous, Redline | Timeline) and not clause.has("say", "why", "how", "what"):
        return previous.kind
    is_summary = clause.has("summary") and not clause.has(
        *STRANGE, "guidance", "reading", "index", "field"
    )
    return "digest" if is_summary or not subject else "search"


def _is_described(clause: Clause) -> bool:
    """Whether it means one meeting by something that isn't read: "a reunião da pandemia"."""
    for token in clause.all("meeting"):
        before, after = clause.before(token), clause.after(token)
        is_qualified = after.is_a(*STRANGE, "after", "before", "member") and not after.tied(",")
        is_pointed_at = token.tied("em", "de") or before.is_a("that")
        if not token.plural and (before.is_a("ordinal") or (is_pointed_at and is_qualified)):
            return True
    return False


def _is_of_an_occasion(clause: Clause, times: list[Token], context: Context) -> bool:
    """Whether it is placed by some event or level, which no search can find."""
    is_dated = context.followed or any(not token.is_a("time:relative") for token in times)
    is_of_rate = clause.has("unit:bp") or (clause.has("field:rate") and clause.has("reach", "move"))
    is_of_words = clause.documents or clause.has("say", *PROSE)
    inner = [
        t
        for t in clause.all("when", "times")
        if clause.before(t) is not NOTHING and clause.has("what:thing")
    ]
    if not is_dated and any(clause.after(t, "copom").is_a("field:rate", *MOVES) for t in inner):
        return True  # "o que disse quando a Selic estava em 2%?"
    return is_of_rate and clause.has(*STRANGE) and not (is_dated or is_of_words)


def _adjusted(clause: Clause, scope: Scope, times: list[Token]) -> Scope:
    """For a term, a cycle's opening, and what was signalled "para a reunião de setembro"."""
    governors = clause.take("governor")
    if len(scope.meetings) == 1 and len(times) == 1 and times[0].tied("para"):
        is_signalled = any(token.start < times[0].start for token in clause.all("guidance"))
        if is_signalled and not clause.has("changed") and not times[0].value.described:
            return Scope(meetings=(max(scope.meetings[0] - 1, 1),))
    if [time.value.form for time in times] == ["cycle"] and clause.has("begin"):
        return Scope(meetings=scope.meetings[:1])
    if governors and not scope.meetings:  # beside a date, the name only describes the meeting
        term = Query(where=(Condition(field="president", value=governors[0].value),))
        return scope.model_copy(update={"of": term})
    return scope


def _default_scope(
    kind: _Kind, previous: Ask | None, context: Context, *, searching: bool
) -> tuple[Scope, Basis]:
    if previous and previous.kind == kind and not searching:
        return previous.scope, "all" if previous.scope.is_open else "thread"
    if searching or kind == "timeline":
        return Scope(), "all"
    if context.followed:
        return Scope(meetings=context.followed), "thread"
    return Scope(meetings=(context.latest,)), "latest"


def _paragraph(clause: Clause) -> int:
    numbers = (clause.after(token) for token in clause.all("paragraph"))
    return next((int(number_of(number)) for number in numbers if number.is_a("number")), 0)


def _premises(
    clause: Clause, times: list[Token], scope: Scope, context: Context
) -> tuple[Condition, ...]:
    """What "por que cortou 50…?" and "o corte de março…" take for granted."""
    if len(scope.meetings) != 1 or clause.has("side", "members", "or", "guidance"):
        return ()
    if _asks_why_it_held(clause):
        return (Condition(field="direction", value="hold"),)
    if clause.has("not", "vote"):
        return ()
    stated = _claim_after_why(clause) or (_claim_before(clause, times[0]) if times else [])
    query = (
        read_query(replace(clause.copy(stated), is_question=False), context).whole
        if stated
        else None
    )
    return (
        tuple(c for c in query.where if c.field != "rate")
        if query and query.table == "meetings"
        else ()
    )


def _asks_why_it_held(clause: Clause) -> bool:
    """Whether it reads "por que não mexeu nos juros?"."""
    return clause.has("why") and any(clause.after(t).is_a("move") for t in clause.all("not"))


def _claim_after_why(clause: Clause) -> list[Token]:
    """A move in the infinitive was only debated."""
    stated: list[Token] = []
    token = next(iter(clause.all("why")), NOTHING)
    passed_over = ("why", "time", "copom", "decision", "document", "reach", "last_for")
    while (token := clause.after(token, *passed_over)).is_a(*_CLAIMS):
        stated.append(token)
    # "O que o levou a subir" and "o que fez o Copom subir" take it as done.
    is_done = clause.had("decision") or (stated and stated[0].tied("a")) or " fez " in clause.text
    is_debated = stated and stated[0].text.lower().endswith("r") and not is_done
    return [] if is_debated else stated


def _claim_before(clause: Clause, time: Token) -> list[Token]:
    stated: list[Token] = []
    token = time
    while token.follows("de") and (token := clause.before(token)).is_a(*_CLAIMS):
        stated.insert(0, token)
    return stated if stated and stated[0].is_a("direction") and time.tied("de") else []
