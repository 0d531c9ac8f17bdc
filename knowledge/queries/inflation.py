"""The tables of figures by period: the Copom's projections, Focus, and what happened."""

import datetime as dt
from collections.abc import Iterator, Sequence
from math import prod

from knowledge.facts.business_days import week_before
from knowledge.facts.corpus import Corpus
from knowledge.facts.expectations import InflationGap
from knowledge.facts.focus import is_stale
from knowledge.facts.model import Figures, MeetingFacts, Scenario, Sourced, figure_for
from knowledge.facts.targets import target_of
from knowledge.periods import canonical, period_end, quarter_key, same_period
from knowledge.queries.meetings import meeting_rows
from knowledge.queries.rows import Cell, Cells, Outturn, Row, difference
from knowledge.sources.snapshot import FocusRow, Indicator, PriceIndex


def choose_scenario(scenarios: Sequence[Scenario], wanted: str | None) -> Scenario | None:
    """By its name or its Selic path. The desk's words for the main one fit any headline."""
    named = [each for each in scenarios if wanted in (None, each.name)]
    by_path = [each for each in scenarios if each.rate_path == wanted]
    if wanted in ("reference", "basic", "market"):
        by_path = [each for each in scenarios if each.rate_path == "focus"]
    elif wanted == "alternative":
        by_path = [each for each in scenarios[1:] if each.name != "reference"]
    return next(iter(named + by_path), None)


def projection_rows(
    corpus: Corpus, meeting: int, index: PriceIndex, scenario: str | None
) -> Sequence[Row]:
    """One for each period that the scenario projects, or for which the Copom quotes Focus."""
    known, key = corpus.derived(_projections_so_far), (meeting, index, scenario)
    if key not in known:
        known[key] = list(_projection_rows(corpus, *key))
    return known[key]


def survey_row(corpus: Corpus, survey: FocusRow, meeting: int | None = None) -> Row:
    """With a `meeting`, the survey stands for its eve."""
    realised = survey.indicator == "IPCA" and outturn_of(corpus, "ipca", survey.reference)
    values: dict[str, Cell] = {
        "date": survey.date,
        "year": survey.date.year,
        "indicator": survey.indicator,
        "period": survey.reference,
        "survey_of": f"{survey.indicator} {survey.reference}",
        "median": survey.median,
        "mean": survey.mean,
        "deviation": survey.deviation,
        "minimum": survey.minimum,
        "maximum": survey.maximum,
        "respondents": survey.respondents,
    }
    if meeting is not None:
        day = corpus.calendar.days[meeting]

        values |= {"stale": is_stale(survey, day), "unpublished": survey.date > week_before(day)}
    outturn = realised.twelve_months if realised else None
    errors = {"outturn": outturn, "error": difference(survey.median, outturn, 2)}
    meetings = () if meeting is None else (meeting,)
    return Row(meetings, Cells(values, (survey,)), Cells(errors, (realised or None,)))


def eve_survey(corpus: Corpus, indicator: Indicator, period: str, meeting: int) -> FocusRow | None:
    """By the Focus rule; failing that, the survey of the meeting's own week."""
    focus, day = corpus.focus, corpus.calendar.days[meeting]
    return focus.before_decision(indicator, period, day) or focus.unpublished_at(
        indicator, period, day
    )


def series_rows(corpus: Corpus, index: PriceIndex, years: Sequence[int]) -> Iterator[Row]:
    """Each month measured, and the December of each of `years`."""
    measured = corpus.derived(_outturns)[index]
    for month in sorted({*measured, *(dt.date(year, 12, 1) for year in years)}):
        realised = measured.get(month)
        outturn = realised.twelve_months if realised else None
        values: dict[str, Cell] = {
            "date": month,
            "year": month.year,
            "month": month.month,
            "index": index,
            "period": ""
            if month.month % 3
            else canonical(quarter_key(month.year, month.month // 3)),
            "monthly": realised.monthly if realised else None,
            "outturn": outturn,
        }
        yield Row((), Cells(values, (realised,)), Cells(_against_target(month.year, outturn)))


def outturn_of(corpus: Corpus, index: PriceIndex, period: str) -> Outturn | None:
    if not period[:4].isdigit():
        return None
    year, quarter = period_end(period)
    return corpus.derived(_outturns)[index].get(dt.date(year, 3 * quarter, 1))


def _outturns(corpus: Corpus) -> dict[PriceIndex, dict[dt.date, Outturn]]:
    def outturn(index: PriceIndex, month: dt.date) -> Outturn:
        prices, last = corpus.prices[index], 12 * month.year + month.month
        year = [dt.date(n // 12, n % 12 + 1, 1) for n in range(last - 12, last)]
        growth = prod(1 + prices[m] / 100 for m in year) if set(year) <= prices.keys() else None
        return Outturn(index, month, prices[month], growth and round((growth - 1) * 100, 2))

    return {
        index: {month: outturn(index, month) for month in months}
        for index, months in corpus.prices.items()
    }


def _projections_so_far(_: Corpus) -> dict[tuple[int, PriceIndex, str | None], list[Row]]:
    return {}


def _figures(facts: MeetingFacts, index: PriceIndex, scenario: str | None) -> Figures:
    chosen = choose_scenario(facts.scenarios, scenario) if scenario else facts.headline
    return chosen.figures(index) if chosen else {}


def _projection_rows(
    corpus: Corpus, meeting: int, index: PriceIndex, scenario: str | None
) -> Iterator[Row]:
    facts = corpus.facts(meeting)
    figures, quotes = _figures(facts, index, scenario), facts.focus_ipca if index == "ipca" else {}
    has_earlier = meeting - 1 in corpus.calendar.days
    earlier = _figures(corpus.facts(meeting - 1), index, scenario) if has_earlier else {}
    for period in sorted({*map(canonical, figures), *map(canonical, quotes)}, key=period_end):
        own, before, quoted = (figure_for(each, period) for each in (figures, earlier, quotes))
        survey = (
            corpus.focus.before_decision("IPCA", period, facts.date) if index == "ipca" else None
        )
        realised = outturn_of(corpus, index, period)
        value, outturn = _value(own), realised.twelve_months if realised else None
        focus = survey.median if survey else _value(quoted)
        source, quote = (figure.passage if figure else None for figure in (own, quoted))
        keys: dict[str, Cell] = {
            "index": index,
            "period": period,
            "scenario": scenario,
            "at_horizon": bool(facts.horizon and same_period(facts.horizon.value, period)),
        }
        projected = {"projection": value, "revision": difference(value, _value(before))}
        compared = {
            "focus": focus,
            "gap": InflationGap(period, own, survey, False, quoted).gap if own else None,
            "focus_error": difference(focus, outturn, 2),
        }
        yield meeting_rows(corpus)[meeting].joined(
            Cells(keys),
            Cells(projected | _against_target(period_end(period)[0], value), (source,)),
            Cells({"quoted": _value(quoted)}, (quote,)),
            Cells(compared, (survey or quote,)),
            Cells({"outturn": outturn, "error": difference(value, outturn, 2)}, (realised,)),
        )


def _value(figure: Sourced[float] | None) -> float | None:
    return figure.value if figure else None


def _against_target(year: int, figure: float | None) -> dict[str, Cell]:
    target = target_of(year)
    centre, ceiling = (target.centre, target.centre + target.band) if target else (None, None)
    return {"target": centre, "ceiling": ceiling, "excess": difference(figure, centre)}
