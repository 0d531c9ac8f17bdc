"""A corpus of real decision days and rates with no text, and an ask written on one line."""

import datetime as dt

from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.queries.execution import meetings_in
from knowledge.queries.model import Query
from knowledge.questions.asks import Declined
from knowledge.questions.parsing import MOST_FOLLOWED, parse_question
from knowledge.reply import Thread
from knowledge.sources.snapshot import DocumentId, SelicMove

TODAY = dt.date(2026, 8, 20)
_RECENT = """2024-01-31 2024-03-20 2024-05-08 2024-06-19 2024-07-31 2024-09-18 2024-11-06 2024-12-11
2025-01-29 2025-03-19 2025-05-07 2025-06-18 2025-07-30 2025-09-17 2025-11-05 2025-12-10
2026-01-28 2026-03-18 2026-04-29 2026-06-17 2026-08-05 2026-09-16 2026-11-04"""
DAYS = {38: dt.date(1999, 9, 1), 39: dt.date(1999, 9, 22)} | dict(
    enumerate(map(dt.date.fromisoformat, _RECENT.split()), start=260)
)


_RATES = """11.25 10.75 10.5 10.5 10.5 10.75 11.25 12.25 13.25 14.25 14.75 15 15 15 15 15 15
14.75 14.5 14.25 14"""


def corpus_without(*absent):
    documents = {
        DocumentId(kind, meeting): Document(kind, meeting, day, day + dt.timedelta(6), "", "", ())
        for meeting, day in DAYS.items()
        for kind in ("ata", "comunicado")
        if meeting <= 280 and (kind, meeting) not in absent
    }
    rates = enumerate(map(float, _RATES.split()), start=260)
    return Corpus(documents, [SelicMove(m, DAYS[m], False, rate) for m, rate in rates], DAYS, [])


CORPUS = corpus_without()


def parse(*messages, corpus=CORPUS, today=TODAY):
    thread = Thread()
    for text in messages:
        question = parse_question(text, corpus, thread, today)
        ask, asked = question.parts[-1].ask, (*thread.questions, text)
        if not isinstance(ask, Declined):
            meetings = meetings_in(ask.scope, corpus)
            followed = meetings if len(meetings) <= MOST_FOLLOWED else ()
            thread = Thread(meetings=followed, asks=(ask.model_dump(mode="json"),))
        thread = thread.model_copy(update={"questions": asked})
    return question


def read(*messages, corpus=CORPUS, today=TODAY):
    parts = parse(*messages, corpus=corpus, today=today).parts
    return " + ".join(written(part.ask, corpus) for part in parts)


def written(ask, corpus):
    """Such as "count direction=hike size>50 @268-275". All meetings go without saying."""
    if isinstance(ask, Declined):
        return " ".join([ask.reason, *ask.words])
    if not isinstance(ask, Query):
        return " ".join(filter(None, [ask.kind, _scope(ask, corpus)]))
    pick = ask.pick and ask.pick.order + f"#{ask.pick.nth}" * (ask.pick.nth > 1)
    words = [
        ask.table if ask.table != "meetings" else "",
        ask.measure if ask.measure != "list" else "",
        pick,
        ",".join(ask.fields),
        ask.group_by and f"by:{ask.group_by}",
        *(f"{c.field}{c.op}{c.other or '|'.join(map(str, c.values))}" for c in ask.where),
        _scope(ask, corpus),
    ]
    return " ".join(filter(None, words))


def _scope(ask, corpus):
    scope = ask.scope
    if scope.of:
        return f"@({written(scope.of, corpus)})" + f"{scope.shift:+}" * bool(scope.shift)
    if getattr(ask, "table", "") in ("focus", "series", "days") and not scope.meetings:
        return "" if scope.is_open else f"@{scope.since or ''}..{scope.until or ''}"
    meetings = [] if scope.is_open else meetings_in(scope, corpus)
    is_run = len(meetings) > 2 and meetings[-1] - meetings[0] == len(meetings) - 1
    listed = f"{meetings[0]}-{meetings[-1]}" if is_run else ",".join(map(str, meetings))
    return listed and f"@{listed}"
