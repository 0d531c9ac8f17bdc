"""The Selic against what Focus expected, meeting by meeting."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from bot.tables import Rows
from bot.web.plots import Bar, Dot, Plot, PlotLine, Scale, Tick, fitting_ticks
from knowledge.facts.corpus import Corpus
from knowledge.facts.expectations import SelicGap, selic_gap
from knowledge.replies.wording import Wording
from knowledge.sources.snapshot import SelicMove

_MARGIN = dt.timedelta(30)
_BAR_DAYS = 28


@dataclass(frozen=True)
class PlottedDecision:
    date: dt.date
    gap: SelicGap

    @property
    def verdict(self) -> Literal["unknown", "stale", "surprise", "expected"]:
        if self.gap.difference_bp is None:
            return "unknown"
        return "stale" if self.gap.stale else "surprise" if self.gap.surprised else "expected"


@dataclass(frozen=True)
class History:
    rows: Sequence[PlottedDecision | SelicMove]  # newest first, with the moves between meetings
    table: Rows  # the same, for a spreadsheet
    rates: Plot
    differences: Plot


class _Timeline:
    def __init__(self, first: dt.date, last: dt.date) -> None:
        self.first, self.last = first - _MARGIN, last + _MARGIN
        self.days = (self.last - self.first).days

    def __call__(self, day: dt.date) -> float:
        return 100 * (day - self.first).days / self.days

    def ticks(self, say: Wording) -> list[Tick]:
        years = range(self.first.year, self.last.year + 1)
        months = (1,) if self.days > 3 * 365 else (1, 4, 7, 10)
        days = (dt.date(year, month, 1) for year in years for month in months)
        return fitting_ticks(
            Tick(self(day), str(day.year) if len(months) == 1 else say("month_tick", day=day))
            for day in days
            if self.first <= day <= self.last
        )


def history_of(corpus: Corpus, years: int, say: Wording) -> History | None:
    """The last so many years, or all of them for 0. None when no rate is known."""
    days = corpus.calendar.days
    since = days[corpus.latest].year - years if years else 0
    decisions = [
        PlottedDecision(days[meeting], gap)
        for meeting in corpus.meetings
        if days[meeting].year > since and (gap := selic_gap(corpus, meeting)).decided is not None
    ]
    if not decisions:
        return None
    timeline = _Timeline(decisions[0].date, decisions[-1].date)
    moves = [
        m for m in corpus.selic if m.between_meetings and timeline.first < m.date < timeline.last
    ]
    rows: list[PlottedDecision | SelicMove] = [*decisions, *moves]
    rows.sort(key=lambda row: row.date, reverse=True)
    return History(
        rows,
        [say("history_header").split("|"), *(_cells(row, say) for row in rows)],
        _rates(decisions, moves, timeline, say),
        _differences(decisions, timeline, say),
    )


def _cells(row: PlottedDecision | SelicMove, say: Wording) -> list[str]:
    if isinstance(row, SelicMove):
        return [
            "",
            say.date(row.date),
            say.exact(row.target, 2),
            "",
            "",
            "",
            say("between_meetings"),
        ]
    gap, survey = row.gap, row.gap.survey
    return [
        str(gap.meeting),
        say.date(row.date),
        "" if gap.decided is None else say.exact(gap.decided, 2),
        say.exact(survey.median, 2) if survey else "",
        say.date(survey.date) if survey else "",
        "" if gap.difference_bp is None else say.exact(gap.difference_bp, 0),
        say(f"verdict_{row.verdict}"),
    ]


def _rates(
    decisions: list[PlottedDecision], moves: list[SelicMove], timeline: _Timeline, say: Wording
) -> Plot:
    rates = {d.date: d.gap.decided for d in decisions if d.gap.decided is not None}
    rates |= {move.date: move.target for move in moves}
    surveys = [(d, d.gap.survey) for d in decisions if d.gap.survey]
    scale = Scale([*rates.values(), *(survey.median for _, survey in surveys)])
    steps = [
        (timeline(day), scale(rates[start]))
        for start, end in pairwise([*sorted(rates), timeline.last])
        for day in (start, end)
    ]
    dots = [
        Dot(_style(d, "series1"), timeline(d.date), scale(survey.median), _title(d, say))
        for d, survey in surveys
    ]
    legend = {"series0": say("decided"), "series1": say("expected"), "stale": say("stale_survey")}
    ticks = timeline.ticks(say), scale.ticks(say)
    return Plot(say("rates_chart"), *ticks, legend, [PlotLine("series0", steps)], dots)


def _differences(decisions: list[PlottedDecision], timeline: _Timeline, say: Wording) -> Plot:
    known = [(d, d.gap.difference_bp) for d in decisions if d.gap.difference_bp is not None]
    scale = Scale([-25, 25, *(difference for _, difference in known)])
    legend = {
        "series2": say("surprises"),
        "level": say("verdict_expected"),
        "stale": say("stale_difference"),
    }
    plot = Plot(say("differences_chart"), timeline.ticks(say), scale.ticks(say), legend)
    width = 100 * _BAR_DAYS / timeline.days
    for decision, difference in known:
        x, title = timeline(decision.date), _title(decision, say)
        if difference:
            ends = scale(0), scale(difference)
            plot.bars.append(Bar(_style(decision, "series2"), x, width, ends, title))
        else:  # a dot tells "no difference" from "no survey"
            plot.dots.append(Dot(_style(decision, "level"), x, scale(0), title))
    return plot


def _style(decision: PlottedDecision, usual: str) -> str:
    return "stale" if decision.gap.stale else usual


def _title(decision: PlottedDecision, say: Wording) -> str:
    gap = decision.gap
    parts = [f"Copom {gap.meeting} · {say.date(decision.date)}"]
    if gap.decided is not None and gap.survey:
        survey = {"day": say.date(gap.survey.date), "expected": say.rate(gap.survey.median)}
        parts.append(say("against", decided=say.rate(gap.decided), **survey))
    return " · ".join([*parts, say(f"verdict_{decision.verdict}")])
