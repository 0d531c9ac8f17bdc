"""The rows of a query's table that are in its scope, oldest first."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from knowledge.facts.corpus import Corpus
from knowledge.periods import canonical
from knowledge.queries.fields import declared
from knowledge.queries.inflation import eve_survey, projection_rows, series_rows, survey_row
from knowledge.queries.meetings import cycle_rows, day_rows, meeting_rows, vote_rows
from knowledge.queries.mentions import mention_rows
from knowledge.queries.model import Query, Scope
from knowledge.queries.rows import Row
from knowledge.reply import DOCUMENT_KINDS, DocumentKind
from knowledge.sources.snapshot import Indicator, PriceIndex

_FIRST_TARGET_YEAR = 1999
_YEARS_AHEAD = 4


def rows_in_scope(query: Query, meetings: Sequence[int], corpus: Corpus) -> Iterable[Row]:
    """`meetings` are those of the query's scope."""
    since, until = _window(query.scope, meetings, corpus)
    match query.table:
        case "meetings":
            return (meeting_rows(corpus)[meeting] for meeting in meetings)
        case "cycles":
            return (row for row in cycle_rows(corpus) if row.meetings[0] in meetings)
        case "votes":
            return (row for meeting in meetings for row in vote_rows(corpus, meeting))
        case "projections":
            scenarios: Sequence[str | None] = [str(name) for name in query.keyed("scenario")]
            keys = [
                (index, scenario) for index in _indexes(query) for scenario in scenarios or [None]
            ]
            return (r for m in meetings for key in keys for r in projection_rows(corpus, m, *key))
        case "focus":
            return sorted(_surveys(query, meetings, corpus), key=lambda row: row.date)
        case "series":
            years = _years_unmeasured(query, corpus)
            rows = (row for index in _indexes(query) for row in series_rows(corpus, index, years))
            return sorted((r for r in rows if since <= r.date <= until), key=lambda row: row.date)
        case "days":
            return day_rows(corpus, since, until)
        case "mentions":
            kinds = cast(Sequence[DocumentKind], query.keyed("document") or DOCUMENT_KINDS)
            return mention_rows(corpus, [*map(str, query.keyed("phrase"))], meetings, kinds)


def read_rows(corpus: Corpus, meeting: int) -> None:
    """Read now what a question over all meetings would have to, of this one."""
    row = meeting_rows(corpus)[meeting]
    for field in declared().values():
        row.evidence(field.name)
    vote_rows(corpus, meeting)
    projection_rows(corpus, meeting, "ipca", None)


def names_meetings(scope: Scope) -> bool:
    return bool(scope.meetings or scope.of or scope.shift)


def _window(scope: Scope, meetings: Sequence[int], corpus: Corpus) -> tuple[dt.date, dt.date]:
    """For the tables of days and months, meetings stand for the time from the first to the last."""
    if not names_meetings(scope):
        return scope.since or dt.date.min, scope.until or dt.date.max
    days = [corpus.calendar.days[meeting] for meeting in meetings]
    return min(days, default=dt.date.max), max(days, default=dt.date.min)


def _years_unmeasured(query: Query, corpus: Corpus) -> Sequence[int]:
    """A target is known with no outturn, and a figure by year says that it lacks this one."""
    this_year = corpus.calendar.days[corpus.latest].year
    if {"target", "ceiling"}.intersection(query.fields):
        return range(_FIRST_TARGET_YEAR, this_year + _YEARS_AHEAD + 1)
    return [this_year] if query.fields and query.keyed("month") == (12,) else []


def _indexes(query: Query) -> Sequence[PriceIndex]:
    named = "index" in query.named_fields
    wanted = query.keyed("index") or (declared()["index"].values if named else ["ipca"])
    return cast(Sequence[PriceIndex], list(dict.fromkeys(wanted)))


def _surveys(query: Query, meetings: Sequence[int], corpus: Corpus) -> Iterator[Row]:
    focus, (since, until) = corpus.focus, _window(query.scope, meetings, corpus)
    for indicator in cast(Sequence[Indicator], query.keyed("indicator")):
        asked = [canonical(str(period)) for period in query.keyed("period")]
        years = (period for period in focus.references(indicator) if period.isdigit())
        for period in asked or sorted(years):
            if names_meetings(query.scope):
                eves = ((eve_survey(corpus, indicator, period, m), m) for m in meetings)
                yield from (survey_row(corpus, survey, m) for survey, m in eves if survey)
            else:
                surveys = focus.between(indicator, period, since, until)
                yield from (survey_row(corpus, survey) for survey in surveys)
