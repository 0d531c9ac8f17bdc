"""/themes: how much each theme was discussed at each meeting, and each one's timeline."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from bot.tables import Rows
from bot.web.plots import Scale
from bot.web.rendering import NotFoundError, render, wording_for
from bot.web.service import Serving
from knowledge.changes.mentions import FollowedSubject
from knowledge.changes.theme_map import NewSubject, ThemeMap, theme_map
from knowledge.changes.themes import Theme, themes
from knowledge.changes.timelines import timeline
from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.replies.citations import cite
from knowledge.replies.timeline import describe_timeline
from knowledge.replies.wording import Wording

_SHADES = 5
_FULL_COLOUR = 16  # sentences
_MARKED = 0.25  # the share of a theme's changes, by size, that the map marks

page = APIRouter(include_in_schema=False)


@dataclass(frozen=True)
class HeatCell:
    sentences: float  # one shared by two themes is half of each
    passage: Passage
    mark: Literal["turned", "arrived", ""] = ""

    @property
    def shade(self) -> int:
        return math.ceil(_SHADES * math.sqrt(min(1, self.sentences / _FULL_COLOUR)))


@dataclass(frozen=True)
class HeatRow:
    key: str  # in the address of its timeline
    name: str
    cells: Mapping[int, HeatCell]  # by meeting


@page.get("/themes")
def themes_page(
    request: Request, service: Serving, years: Annotated[int, Query(ge=0)] = 5, theme: str = ""
) -> Response:
    generation, words = (
        service.desk.generation(),
        Wording("research", wording_for(request).language),
    )
    corpus, mapped = generation.corpus, theme_map(generation)
    days = corpus.calendar.days
    meetings = [
        m for m in mapped.meetings if not years or days[m].year > days[corpus.latest].year - years
    ]
    shared = {"invented": corpus.invented, "words": words, "years": years, "theme": theme}
    if theme:
        subjects = {key: each.asked[0] for key, each in themes().items()}
        subjects |= {new.names[0]: new.names[0] for new in mapped.new_subjects}
        if theme not in subjects:
            raise NotFoundError("no_theme")
        reply = describe_timeline(generation, subjects[theme], meetings, (), words.language)
        return render(request, "themes", reply=reply, **shared)
    rows = [_theme_row(corpus, mapped, t, words) for t in themes().values() if not t.routine]
    new = [
        _subject_row(s) for s in mapped.new_subjects if s.passages[0].document.meeting in meetings
    ]
    return render(
        request,
        "themes",
        corpus=corpus,
        meetings=meetings,
        columns_by_year=Counter(days[meeting].year for meeting in meetings),
        rows=rows,
        new=new,
        selic=_selic_line(corpus, meetings, words),
        table=_table(corpus, meetings, [*rows, *new], words),
        **shared,
    )


def _theme_row(corpus: Corpus, mapped: ThemeMap, theme: Theme, words: Wording) -> HeatRow:
    cells = _cells((p, shares[theme]) for p, shares in mapped.sentences.items() if theme in shares)
    found = timeline(corpus, FollowedSubject(theme), mapped.meetings)
    turns = found.by_size if found else []
    for turn in turns[: math.ceil(_MARKED * len(turns))]:
        amount = cells[turn.meeting].sentences if turn.meeting in cells else 0
        cells[turn.meeting] = HeatCell(amount, turn.passage, "turned")
    return HeatRow(theme.key, theme.names[words.language], cells)


def _subject_row(subject: NewSubject) -> HeatRow:
    cells = _cells((passage, 1) for passage in subject.passages)
    cells[min(cells)] = replace(cells[min(cells)], mark="arrived")
    return HeatRow(subject.names[0], ", ".join(subject.names), cells)


def _cells(shares: Iterable[tuple[Passage, float]]) -> dict[int, HeatCell]:
    """Each opens the first of the sentences that are most wholly on the subject."""
    by_meeting: defaultdict[int, dict[Passage, float]] = defaultdict(dict)
    for passage, share in shares:
        by_meeting[passage.document.meeting][passage] = share
    return {
        m: HeatCell(sum(of.values()), max(of, key=of.__getitem__)) for m, of in by_meeting.items()
    }


def _selic_line(corpus: Corpus, meetings: Sequence[int], words: Wording) -> dict[str, object]:
    """A step for each column, in percentages of the height."""
    rates = {n: rate for n, m in enumerate(meetings) if (rate := corpus.facts(m).selic) is not None}
    scale = Scale(list(rates.values()))
    points = (f"{x},{scale(rate):.1f}" for n, rate in rates.items() for x in (n, n + 1))
    return {"points": " ".join(points), "ticks": scale.ticks(words)}


def _table(
    corpus: Corpus, meetings: Sequence[int], rows: Sequence[HeatRow], words: Wording
) -> Rows:
    table = [words("map_header").split("|")]
    for meeting in meetings:
        facts = corpus.facts(meeting)
        when = [
            str(meeting),
            words.date(facts.date),
            words.number(facts.selic) if facts.selic else "",
        ]
        table += [
            [
                *when,
                row.name,
                words.number(cell.sentences, 1),
                cell.mark and words(cell.mark),
                cite(cell.passage).tag,
            ]
            for row in rows
            if (cell := row.cells.get(meeting))
        ]
    return table
