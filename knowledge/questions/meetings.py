"""From the references that name meetings to the meetings themselves."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

from knowledge.questions.names import RELATIVE, Names
from knowledge.questions.references import Reference
from knowledge.questions.timeline import Span, Timeline, UnknownMeetingError

_DAY = dt.timedelta(days=1)


def resolve(names: Names, timeline: Timeline, *, comparing: bool, across: bool) -> tuple[int, ...]:
    """The meetings named, oldest first.

    A comparison takes a range's ends, not all of it. Only a question `across` meetings reads
    "depois da 277" as all that followed; to any other, the Selic "depois da 277" is the 277's.
    """
    absolute = [reference for reference in names.meetings if reference.form not in RELATIVE]
    absolute = _with_years(absolute, names, timeline, comparing)
    spans: list[Span] = []
    for previous, reference in zip([None, *absolute], absolute, strict=False):
        span = timeline.span(reference)
        if previous and not comparing and names.is_range(previous, reference):
            span = spans.pop().through(span)
        spans.append(span)
    if len(absolute) == 1:
        (only,), latest = absolute, timeline.of_meeting(timeline.latest)
        if names.before(only, "before_open_range") or names.after(only, "after_open_range"):
            spans = [*spans, latest] if comparing else [spans[0].through(latest)]
        elif across or only.form == "year":
            spans = [_bounded(spans[0], only, names, latest)]
    meetings = sorted({meeting for span in spans for meeting in timeline.meetings_in(span)})
    for reference in names.meetings:
        if reference.form in RELATIVE:
            if across and reference.form == "previous" and not meetings:  # "e antes disso?"
                return tuple(m for m in timeline.corpus.meetings if m < timeline.anchor[0])
            beside = (meetings or timeline.anchor) if comparing else ()
            meetings = sorted({timeline.neighbour(reference, meetings), *beside})
    return tuple(meetings)


def _bounded(span: Span, reference: Reference, names: Names, latest: Span) -> Span:
    if names.before(reference, "before_earlier"):
        return Span(dt.date.min, span.first - _DAY)
    if names.before(reference, "before_later"):
        return Span(span.last + _DAY, max(latest.last, span.last + _DAY))
    return Span(dt.date.min, span.last) if names.before(reference, "before_limit") else span


def _with_years(
    references: Sequence[Reference], names: Names, timeline: Timeline, comparing: bool
) -> list[Reference]:
    """Give a bare month the year that its company implies: "de setembro para novembro de 2025"."""
    dated = []
    for reference in references:
        if reference.month and not reference.year:
            company = next((r for r in references if r.month and r.year), None)
            year = (
                _year_beside(reference, company, names, comparing)
                if company
                else timeline.year_of(reference)
            )
            dated.append(replace(reference, year=year))
        else:
            dated.append(reference)
    return dated


def _year_beside(bare: Reference, company: Reference, names: Names, comparing: bool) -> int:
    if not (bare.month and company.month and company.year):
        raise UnknownMeetingError("unreadable_date")
    if bare.start > company.start and names.is_range(company, bare):
        return company.year + (bare.month < company.month - (6 if comparing else 0))
    if bare.start < company.start:
        return company.year - (bare.month > company.month)
    return company.year + round((company.month - bare.month) / 12)
