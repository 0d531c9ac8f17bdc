"""From the words that a user typed, and the thread they are in, to a `Question`."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from knowledge.facts.corpus import Corpus
from knowledge.questions.follow_ups import follow
from knowledge.questions.intents import NEVER_ANSWERED, intent_of
from knowledge.questions.measures import measure_of
from knowledge.questions.meetings import resolve
from knowledge.questions.names import Names
from knowledge.questions.question import Question, Scope
from knowledge.questions.references import Reference
from knowledge.questions.timeline import Timeline, UnknownMeetingError
from knowledge.questions.vocabulary import language_of
from knowledge.questions.wish import Wish, cut, read_wish
from knowledge.reply import DOCUMENT_KINDS, DocumentKind, Language, Thread

_AHEAD = {"future", "scheduled", "expects"}
_ACROSS = {"count", "total", "peak", "trough", "largest", "first", "last"}


def parse_question(text: str, corpus: Corpus, thread: Thread, today: dt.date) -> Question:
    """Raises UnknownMeetingError when the question names a meeting that never was."""
    own = read_wish(text)
    wish = reduce(follow, [*map(read_wish, thread.questions), own])
    documents = tuple(kind for kind in DOCUMENT_KINDS if kind in own.cues) or thread.documents
    latest = _latest(corpus, documents)
    timeline = Timeline(corpus, today, latest, thread.meetings, bool(wish.cues & _AHEAD))
    meetings, day = _named(wish, timeline)
    if _is_signalled_for(wish) and len(meetings) == 1 and meetings[0] - 1 in timeline.days:
        meetings = (meetings[0] - 1,)
    if meetings:
        scope = Scope(meetings, "named", documents)
    elif _is_about_all(wish, everything := Scope(corpus.meetings, "all", documents), thread):
        scope = everything
    elif thread.meetings:
        scope = Scope(thread.meetings, "thread", documents)
    else:
        scope = Scope((latest,), "latest", documents)
    asked_on = (
        today if scope.basis in ("latest", "all") else corpus.calendar.days[scope.meetings[-1]]
    )
    periods = tuple(dict.fromkeys(_periods(wish.names, asked_on)))
    upcoming = scope.meetings[0] > corpus.latest
    intent = intent_of(
        wish.cues, scope, phrase=wish.phrase, periods=bool(periods), upcoming=upcoming
    )
    if wish.is_bare and (intent == "passages" or wish.names_only):
        intent = "summary" if meetings or documents else "help"
    forms = {reference.form for reference in wish.names.meetings}
    from_latest = {"from_latest", "recent", "next"} if upcoming else {"from_latest", "recent"}
    return Question(
        text=text,
        language=asker_language(text, thread),
        scope=scope,
        subject=cut(wish.subject, "comparison_words") if intent == "change" else wish.subject,
        intent="focus" if day and intent in ("gap", "outlook") else intent,
        cues=wish.cues,
        periods=periods,
        phrase=wish.phrase,
        step_bp=wish.step_bp,
        rate=wish.rate,
        paragraph=wish.paragraph,
        day=day,
        counts_from_latest=scope.basis in ("latest", "all") or bool(forms & from_latest),
        earlier=thread.questions,
    )


def parse_argument(text: str, corpus: Corpus, today: dt.date) -> Question | None:
    """A command's argument: meetings alone, the latest if it is empty, and None if it is more."""
    wish = read_wish(f"reunião {text}")
    named = wish.names.meetings or not text.strip()
    if not (named and wish.names_only):
        return None
    question = parse_question(f"reunião {text}", corpus, Thread(), today)
    return replace(question, text=text, language=language_of(text, "pt"))


def asker_language(text: str, thread: Thread) -> Language:
    return language_of(text, language_of(" ".join(thread.questions), "pt"))


def _latest(corpus: Corpus, documents: tuple[DocumentKind, ...]) -> int:
    """The newest meeting, or for "a última ata" the newest whose ata is out."""
    held = (
        m for m in reversed(corpus.meetings) if all((k, m) in corpus.documents for k in documents)
    )
    return next(held, corpus.latest)


def _named(wish: Wish, timeline: Timeline) -> tuple[tuple[int, ...], dt.date | None]:
    """The meetings named; or the day, when it dates a survey or a rate in force."""
    names, cues = wish.names, wish.cues
    if cues & NEVER_ANSWERED:
        return (), None
    # Beside a word such as "ata", a date can only mean a meeting.
    loose = names.only if names.only and not names.is_marked(names.only) else None
    if loose and "focus" in cues and _dates_a_survey(names, loose):
        return (), timeline.written_day(loose)
    comparing = "comparing" in cues or ("contrast" in cues and not cues & {"rate", "decision"})
    across = bool(cues & _ACROSS) or cues >= {"searching", "speech"}
    try:
        return resolve(names, timeline, comparing=comparing, across=across), None
    except UnknownMeetingError as unknown:
        span = unknown.span
        if not (span and loose) or span.first > timeline.today:
            raise
        if "focus" in cues and "surprise" not in cues:
            return (), span.last
        before = [meeting for meeting, day in timeline.days.items() if day < span.first]
        in_force = "rate" in cues and ("in_force" in cues or loose.form != "month")
        if before and in_force and not cues & {"decision", "copom", "speech", "why"}:
            return (max(before),), span.last
        raise


def _dates_a_survey(names: Names, reference: Reference) -> bool:
    a_day = reference.form in ("date", "today")
    return reference.form == "ago" or (a_day and names.before(reference, "focus_date"))


def _is_signalled_for(wish: Wish) -> bool:
    """What was signalled "para a reunião de setembro" is in the meeting before that one."""
    only, signal = wish.names.only, "guidance" in wish.cues and "comparing" not in wish.cues
    return signal and only is not None and wish.names.before(only, "before_signalled")


def _is_about_all(wish: Wish, everything: Scope, thread: Thread) -> bool:
    """With no meeting named: "quando falou…" and "o pico da Selic" mean all of them."""
    if wish.cues & {"scheduled", "comparing"} and "searching" not in wish.cues:
        return False
    dated = wish.cues & {"first", "last", "count"} or (
        "wording" in wish.cues and not thread.meetings
    )
    if "searching" in wish.cues or (wish.phrase and dated):
        return True
    if wish.cues >= {"since", "level"}:
        return True
    if wish.cues & {"why", "reading", "guidance", "other_figure", "speech"}:
        return False
    measure = measure_of(wish.cues, everything)
    return measure is not None and measure != "dissents" and len(thread.meetings) <= 1


def _periods(names: Names, asked_on: dt.date) -> Iterable[str]:
    for period in names.periods:
        if period.form == "this_year":
            yield str(asked_on.year + period.count)
        else:
            yield f"{period.year}Q{period.count}" if period.count else str(period.year)
