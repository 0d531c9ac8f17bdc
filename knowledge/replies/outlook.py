"""What Focus expects of a coming meeting, and how that has moved since the last one."""

from collections.abc import Sequence
from typing import NamedTuple

from knowledge.facts.corpus import Corpus
from knowledge.facts.expectations import SelicGap, gap_json
from knowledge.facts.history import decided
from knowledge.facts.model import basis_points
from knowledge.replies.composing import MISSING, abstained, answered, move_in_words, name_of
from knowledge.replies.series_citations import cite_rate, cite_surveys
from knowledge.replies.wording import Wording
from knowledge.reply import Chart, Language, Line, Reply, Series, Table, bold, line, note
from knowledge.sources.snapshot import FocusRow, Indicator

_MEETINGS_AHEAD = 4
_YEARS_AHEAD = 3
_INDICATORS: tuple[Indicator, ...] = ("Selic", "IPCA")


class _Expectation(NamedTuple):
    label: str
    now: FocusRow
    then: FocusRow | None  # on the eve of the last meeting


def describe_next(corpus: Corpus, language: Language, *, meeting: int | None = None) -> Reply:
    """By default, the meeting after the last decision on file."""
    say, days = Wording("outlook", language), corpus.calendar.days
    last = decided(corpus)[-1]
    meeting = meeting or last + 1
    if meeting not in days:
        return abstained(language, say("no_calendar", meeting=meeting))
    name, label = name_of(corpus, meeting, language), corpus.calendar.focus_label(meeting)
    survey = corpus.focus.newest("Selic", label) if label else None
    if survey is None:
        return abstained(language, say("no_survey", name=name))

    def expected(title: str, indicator: Indicator, reference: str | None) -> list[_Expectation]:
        now = corpus.focus.newest(indicator, reference) if reference else None
        if now is None:
            return []
        then = corpus.focus.before_decision(indicator, now.reference, days[last])
        return [_Expectation(title, now, None if then == now else then)]

    path = [
        found
        for each in range(meeting, meeting + _MEETINGS_AHEAD)
        for found in expected(f"Copom {each}", "Selic", corpus.calendar.focus_label(each))
    ]
    yearly = [
        found
        for indicator in _INDICATORS
        for year in range(days[meeting].year, days[meeting].year + _YEARS_AHEAD)
        for found in expected(say(indicator, year=year), indicator, str(year))
    ]
    outdated = survey.date <= days[last]
    return answered(
        language,
        _headline(corpus, meeting, None if outdated else last, survey, say),
        note(say("before_last", meeting=last)) if outdated else _since(path[0], meeting, last, say),
        _table(path + yearly, meeting, last, say),
        _chart(path, last, say),
    ).changed(data=gap_json(SelicGap(meeting, None, survey, outdated), []))


def _headline(
    corpus: Corpus, meeting: int, last: int | None, survey: FocusRow, say: Wording
) -> Line:
    """The step is measured from the `last` decision, which the survey must have known of."""
    language, recent = say.language, corpus.focus.last_five_days(survey)
    name = name_of(corpus, meeting, language)
    words = say("expects", name=name, day=say.date(survey.date), rate=say.rate(survey.median))
    citations = cite_surveys([survey, recent] if recent else [survey], meeting, language)
    details = [] if last else [say("stale")]
    if last and (rate := corpus.facts(last).selic) is not None:
        change = basis_points(survey.median, rate)
        key = "step" if meeting == last + 1 else "cumulative"
        move = move_in_words(change, language)
        details.append(say(key, move=move, total=say.basis_points(change), rate=say.rate(rate)))
        citations += cite_rate(corpus.facts(last), language)
    if survey.respondents:
        details.append(say("respondents", count=survey.respondents))
    if recent:
        details.append(say("five_days", rate=say.rate(recent.median)))
    return line(bold(words), f" ({'; '.join(details)})" if details else "", citing=citations)


def _since(expected: _Expectation, meeting: int, last: int, say: Wording) -> Line:
    _, now, then = expected
    if then is None:
        return note(say("no_earlier", meeting=last))
    change = basis_points(now.median, then.median)
    words = say(
        "moved" if change else "unmoved",
        meeting=last,
        day=say.date(then.date),
        rate=say.rate(then.median),
        change=say.basis_points(change),
    )
    return line(words, citing=cite_surveys([then], meeting, say.language))


def _table(expected: Sequence[_Expectation], meeting: int, last: int, say: Wording) -> Table:
    def median(row: FocusRow | None) -> str:
        if row is None:
            return MISSING
        return say.exact(row.median, 2) if row.indicator == "Selic" else say.number(row.median)

    rows = [row for each in expected for row in (each.now, each.then) if row]
    return Table(
        header=("Focus %", say("eve_of", meeting=last), say("now"), say("date")),
        rows=tuple(
            (each.label, median(each.then), median(each.now), say.date(each.now.date))
            for each in expected
        ),
        citations=tuple(cite_surveys(rows, meeting, say.language)),
    )


def _chart(path: Sequence[_Expectation], last: int, say: Wording) -> Chart:
    series = [Series(name=say("now"), values=tuple(each.now.median for each in path))]
    earlier = tuple(each.then.median for each in path if each.then)
    if len(earlier) == len(path):
        series.append(Series(name=say("eve_of", meeting=last), values=earlier))
    categories = tuple(each.label for each in path)
    return Chart(shape="line", title=say("chart"), categories=categories, series=tuple(series))
