"""What a reply says about itself and the calendar: its scope, its writer, what is not on file."""

import datetime as dt
from collections.abc import Collection

from knowledge.facts.corpus import Corpus
from knowledge.queries.model import Scope
from knowledge.questions.asks import Declined
from knowledge.replies.composing import abstained
from knowledge.replies.wording import Wording
from knowledge.reply import Line, Reply, Suggestion, bold, line, note
from knowledge.sources.snapshot import DocumentId

_MOST_WORDS = 6


def describe_declined(declined: Declined, corpus: Corpus, say: Wording) -> Reply:
    days = corpus.calendar.days
    if declined.reason == "no_meeting_then":
        return abstained(say.language, _neighbours(declined.scope, corpus, say))
    words = say.listed(f"“{words}”" for words in declined.words[:_MOST_WORDS])
    lines = say(declined.reason, first=min(days), last=max(days), words=words).splitlines()
    offers = []
    if declined.nearest:
        lines.append(say("nearest", question=declined.nearest))
        offers.append(Suggestion(label=say("offer_nearest"), question=declined.nearest))
    blocks = tuple(map(line, lines))
    return Reply(
        status="abstained", blocks=blocks, language=say.language, suggestions=tuple(offers)
    )


def describe_absent(meeting: int, corpus: Corpus, today: dt.date, say: Wording) -> Reply:
    """The calendar has the meeting, and we have none of its documents."""
    day = corpus.calendar.days[meeting]
    key = "not_yet_held" if day >= today else "not_on_file"
    latest = _dated(corpus, corpus.latest, say)
    return abstained(say.language, say(key, meeting=meeting, day=say.date(day), latest=latest))


def with_freshness(
    reply: Reply,
    corpus: Corpus,
    today: dt.date,
    pending: Collection[DocumentId],
    *,
    from_latest: bool,
) -> Reply:
    """Say so when the newest meeting on file is not the newest that there is."""
    say, days = Wording("answers", reply.language), corpus.calendar.days
    later = [meeting for meeting, day in days.items() if meeting > corpus.latest and day < today]
    if from_latest and later:
        newest = _dated(corpus, later[-1], say)
        reply = reply.followed_by(note(say("later_decision", latest=corpus.latest, newest=newest)))
    if not (from_latest or max(reply.thread.meetings, default=0) >= corpus.latest):
        return reply
    return reply.changed(blocks=(*newer_documents(corpus, pending, say), *reply.blocks))


def newer_documents(corpus: Corpus, pending: Collection[DocumentId], say: Wording) -> list[Line]:
    """A document is out and not live: the previous one must not pass for the latest."""
    newer = (d for d in pending if d.meeting >= corpus.latest and d not in corpus.documents)
    return [line(bold(say(f"pending_{kind}", meeting=meeting))) for kind, meeting in sorted(newer)]


def signed(reply: Reply, corpus: Corpus) -> Reply:
    """Close with the question as it was understood, and who wrote the answer."""
    by = Wording("answers", reply.language)(f"by_{reply.writer}", model=reply.model)
    return marked(reply, corpus).followed_by(note(" · ".join(filter(None, [reply.understood, by]))))


def marked(reply: Reply, corpus: Corpus) -> Reply:
    """Every reply from the sample corpus says that it is invented."""
    invented = note(bold(Wording("answers", reply.language)("invented")))
    return reply.followed_by(invented) if corpus.invented else reply


def _dated(corpus: Corpus, meeting: int, say: Wording) -> str:
    return say("dated", meeting=meeting, day=say.date(corpus.calendar.days[meeting]))


def _neighbours(asked: Scope, corpus: Corpus, say: Wording) -> str:
    """There was no meeting on those days: name the ones on either side."""
    days, since, until = (
        corpus.calendar.days,
        asked.since or dt.date.min,
        asked.until or dt.date.max,
    )
    before = [meeting for meeting, day in days.items() if day < since][-1:]
    after = [meeting for meeting, day in days.items() if day > until][:1]
    if not (before and after):
        first, last = (_dated(corpus, meeting, say) for meeting in (min(days), max(days)))
        return say("off_calendar", first=first, last=last)
    when = say.date(since) if since == until else say.month(since)
    neighbours = say.listed(_dated(corpus, meeting, say) for meeting in (*before, *after))
    return say("no_meeting_then", when=when, neighbours=neighbours)
