"""The state of things at a glance: the latest flash, the next dates and the data's age."""

import datetime as dt
from collections.abc import Iterator

from jobs.status import Status
from knowledge.clock import sao_paulo
from knowledge.facts.corpus import Corpus
from knowledge.replies.wording import Wording
from knowledge.reply import Block, Line, Reply, bold, bullet, line


def describe_home(
    corpus: Corpus, status: Status, today: dt.date, *, flash: Reply, examples: Reply
) -> Reply:
    say = Wording("slack", flash.language)
    sections: dict[str, list[Block]] = {
        "home_flash": [*flash.blocks],
        "home_dates": [*_next_dates(corpus, today, say)],
        "home_data": [*_ages(corpus, status, today, say)],
        "home_examples": [block for block in examples.blocks if block.kind != "note"],
    }
    filled = ((line(bold(say(title))), *blocks) for title, blocks in sections.items() if blocks)
    return flash.changed(blocks=tuple(block for section in filled for block in section))


def _next_dates(corpus: Corpus, today: dt.date, say: Wording) -> Iterator[Line]:
    calendar = corpus.calendar
    dates = [
        (day, kind, meeting)
        for meeting, decided in calendar.days.items()
        if meeting >= corpus.latest
        for kind, day in (("comunicado", decided), ("ata", calendar.ata_day(meeting)))
        if day >= today and (kind, meeting) not in corpus.documents
    ]
    for day, kind, meeting in sorted(dates)[:3]:
        yield bullet(say(f"next_{kind}", meeting=meeting, day=say.date(day)))


def _ages(corpus: Corpus, status: Status, today: dt.date, say: Wording) -> Iterator[Line]:
    newest = corpus.documents_of(corpus.latest)[-1]
    dated = {
        f"{newest.kind.capitalize()} {newest.meeting}": newest.published,
        "Focus": corpus.focus.newest_day,
    }
    for name, day in dated.items():
        if day:
            age = say("days_ago", days=(today - day).days) if day < today else ""
            yield bullet(f"{name}: {say.date(day)}{age}")
    if checks := [source.succeeded for source in status.sources.values() if source.succeeded]:
        checked = sao_paulo(min(checks))
        yield bullet(say("checked", day=say.date(checked.date()), time=checked))
    if any(source.failure for source in status.sources.values()):
        yield bullet(bold(say("source_down")))
