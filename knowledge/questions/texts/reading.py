"""A question that the documents' sentences answer: a search, a redline, a timeline, a summary."""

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
    Timeline,
)
from knowledge.questions.texts.doubts import (
    answers_another_question,
    is_described,
    is_of_an_occasion,
)
from knowledge.questions.texts.intents import is_comparing, is_evolving, is_searching
from knowledge.questions.texts.premises import premises_of
from knowledge.questions.texts.subjects import subject_of, timeline_subject
from knowledge.questions.times.moments import Context
from knowledge.questions.times.scopes import naming_meetings, place
from knowledge.questions.words.kinds import FRAME, STRANGE
from knowledge.questions.words.tokens import Clause, Token, number_of
from knowledge.reply import DocumentKind, Language

_Kind = Literal["search", "redline", "timeline", "digest", "excerpt"]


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
    comparing = not searching and is_comparing(clause, previous)
    times = naming_meetings(clause, comparing=comparing, searching=searching)
    placing = place(clause, times, context, across=searching or clause.has("evolve"))
    scope = _adjusted(clause, placing.scope, times)
    named = [] if scope.is_open else meetings_in(scope, context.corpus)
    evolves = is_evolving(clause, times, named, comparing=comparing, searching=searching)
    subject = subject_of(clause, times, language, previous, is_change=comparing or evolves)
    kind = (
        "timeline"
        if evolves and subject
        else _kind(clause, subject, previous, comparing or evolves)
    )
    is_unplaced = (not named and not searching and is_described(clause)) or is_of_an_occasion(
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
        "search": {"subject": subject, "premises": premises_of(clause, times, scope, context)},
        "excerpt": {"paragraph": _paragraph(clause)},
        "digest": {},
        "timeline": {"subject": subject if previous else timeline_subject(clause, times)},
    }
    asked = {"kind": kind, "scope": scope, "documents": documents}
    (ask,) = ASKS.validate_python([asked | details.get(kind, {"subject": subject})])
    if answers_another_question(ask, clause, previous):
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
