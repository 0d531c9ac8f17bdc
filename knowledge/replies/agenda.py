"""What comes after a document, from the meeting calendar."""

import datetime as dt

from knowledge.facts.corpus import Corpus
from knowledge.replies.wording import Wording
from knowledge.reply import Citation, Language, Line, line
from knowledge.sources.snapshot import DocumentId

_CALENDAR_URL = "https://www.bcb.gov.br/controleinflacao/copom"


def next_dates(corpus: Corpus, document: DocumentId, language: Language) -> list[Line]:
    say = Wording("digest", language)
    calendar = corpus.calendar
    parts = []
    if document.kind == "comunicado":
        parts.append(say("ata_due", day=_with_weekday(calendar.ata_day(document.meeting), say)))
    day = calendar.days.get(document.meeting + 1)
    if day and day >= corpus.documents[document].published:  # the first atas came months late
        parts.append(say("next_meeting", meeting=document.meeting + 1, day=_with_weekday(day, say)))
    text = " · ".join(parts)
    return [line(text, citing=[cite_calendar(text, language)])] if parts else []


def cite_calendar(dates: str, language: Language) -> Citation:
    say = Wording("digest", language)
    return Citation(
        document="selic",
        meeting=None,
        quote=dates,
        url=_CALENDAR_URL,
        label=say("calendar_label"),
        tag=say("calendar_tag"),
    )


def _with_weekday(day: dt.date, say: Wording) -> str:
    return f"{say('weekdays').split()[day.weekday()]} {say.date(day)}"
