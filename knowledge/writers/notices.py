"""What a reply says about itself and the calendar: its scope, its writer, what is not on file."""

import datetime as dt
from collections.abc import Collection, Sequence

from knowledge.facts.corpus import Corpus
from knowledge.questions.question import Scope
from knowledge.questions.timeline import UnknownMeetingError
from knowledge.replies.composing import abstained
from knowledge.reply import Line, Reply, bold, line, note
from knowledge.sources.snapshot import DocumentId
from knowledge.wording import Wording

_MOST_LISTED = 3
_MOST_DATES = 16


def describe_unknown(error: UnknownMeetingError, corpus: Corpus, say: Wording) -> Reply:
    """There is no such meeting: name the ones on either side of the time asked about."""
    days, span = corpus.calendar.days, error.span
    if span is None:
        return abstained(say.language, say(error.reason, first=min(days), last=max(days)))
    before = [meeting for meeting, day in days.items() if day < span.first][-1:]
    after = [meeting for meeting, day in days.items() if day > span.last][:1]
    if not (before and after):
        edges = {"first": _dated(corpus, min(days), say), "last": _dated(corpus, max(days), say)}
        return abstained(say.language, say("off_calendar", **edges))
    when = say.date(span.first) if span.first == span.last else say.month(span.first)
    neighbours = say.listed(_dated(corpus, meeting, say) for meeting in (*before, *after))
    return abstained(say.language, say("no_meeting_then", when=when, neighbours=neighbours))


def describe_absent(meeting: int, corpus: Corpus, today: dt.date, say: Wording) -> Reply:
    """The calendar has the meeting, and we have none of its documents."""
    day = corpus.calendar.days[meeting]
    key = "not_yet_held" if day >= today else "not_on_file"
    latest = _dated(corpus, corpus.latest, say)
    return abstained(say.language, say(key, meeting=meeting, day=say.date(day), latest=latest))


def describe_dates(corpus: Corpus, meetings: Sequence[int], say: Wording) -> Reply:
    calendar = corpus.calendar
    blocks = tuple(
        line(
            say(
                "dates" if corpus.document("ata", meeting) else "dates_expected",
                meeting=meeting,
                day=say.date(calendar.days[meeting]),
                ata_day=say.date(calendar.ata_day(meeting)),
            )
        )
        for meeting in meetings[-_MOST_DATES:]
    )
    count = (line(say("meeting_count", count=len(meetings))),) if len(meetings) > 1 else ()
    return Reply(blocks=(*count, *blocks), language=say.language)


def newer_documents(corpus: Corpus, pending: Collection[DocumentId], say: Wording) -> list[Line]:
    """A document is out and not live: the previous one must not pass for the latest."""
    newer = (d for d in pending if d.meeting >= corpus.latest and d not in corpus.documents)
    return [line(bold(say(f"pending_{kind}", meeting=meeting))) for kind, meeting in sorted(newer)]


def later_decisions(corpus: Corpus, today: dt.date, say: Wording) -> list[Line]:
    days = corpus.calendar.days
    later = [meeting for meeting, day in days.items() if meeting > corpus.latest and day < today]
    if not later:
        return []
    return [
        note(say("later_decision", latest=corpus.latest, newest=_dated(corpus, later[-1], say)))
    ]


def scope_note(scope: Scope, corpus: Corpus, say: Wording) -> str:
    meetings = scope.meetings
    if len(meetings) > _MOST_LISTED:
        where = say("scope_range", first=meetings[0], last=meetings[-1])
    else:
        where = say.listed(_dated(corpus, meeting, say) for meeting in meetings)
    only = say(f"only_{scope.documents[0]}") if len(scope.documents) == 1 else ""
    return say(f"scope_{scope.basis}", where=where) + only


def signed(reply: Reply, corpus: Corpus, *about: str) -> Reply:
    """Close with what it covered and who wrote it."""
    say = Wording("answers", reply.language)
    footer = note(" · ".join([*about, say(f"by_{reply.writer}", model=reply.model)]))
    return marked(reply, corpus).followed_by(footer)


def marked(reply: Reply, corpus: Corpus) -> Reply:
    """Every reply from the sample corpus says that it is invented."""
    invented = note(bold(Wording("answers", reply.language)("invented")))
    return reply.followed_by(invented) if corpus.invented else reply


def _dated(corpus: Corpus, meeting: int, say: Wording) -> str:
    return say("dated", meeting=meeting, day=say.date(corpus.calendar.days[meeting]))
