"""The inflation half of the gap: the Copom's projections against Focus and the target."""

from collections.abc import Sequence

from knowledge.facts.corpus import Corpus
from knowledge.facts.expectations import InflationGap, inflation_gaps
from knowledge.facts.focus import is_stale
from knowledge.facts.model import MeetingFacts
from knowledge.periods import canonical, is_quarter, period_end
from knowledge.replies.composing import MISSING, sources
from knowledge.replies.projections import horizon_line, in_words, scenario_in_words, scenario_line
from knowledge.replies.series_citations import cite_surveys
from knowledge.replies.wording import Wording
from knowledge.reply import Block, Chart, Citation, Language, Line, Series, Table, line, note


def inflation_blocks(
    corpus: Corpus, meeting: int, gaps: Sequence[InflationGap], language: Language
) -> list[Block]:
    facts, say = corpus.facts(meeting), Wording("gap", language)
    if facts.headline is None:
        return [note(say("no_projections"))]
    figures = Wording("figures", language)
    earlier = inflation_gaps(corpus, meeting - 1) if meeting - 1 in corpus.meetings else []
    blocks = [
        _table(meeting, gaps, earlier, say),
        _basis_note(gaps, scenario_in_words(facts.headline, figures), say),
        _fresher_line(facts, gaps, say),
        *(scenario_line(s, "ipca", figures) for s in facts.scenarios[1:] if s.likeliest),
        horizon_line(facts, language),
        _drift_line(corpus, meeting, gaps, say),
        _path_line(corpus, meeting, gaps, say),
    ]
    return [block for block in blocks if block]


def inflation_chart(
    meeting: int, compared: Sequence[InflationGap], language: Language
) -> Chart | None:
    if not compared:
        return None
    say = Wording("gap", language)
    series = {
        "Copom": [gap.copom.value for gap in compared],
        "Focus": [round(gap.focus, 2) for gap in compared if gap.focus is not None],
        say("target"): [gap.target for gap in compared if gap.target is not None],
    }
    return Chart(
        shape="bar",
        title=say("inflation_chart", meeting=meeting),
        categories=tuple(say.period(gap.period) for gap in compared),
        series=tuple(Series(name=name, values=tuple(values)) for name, values in series.items()),
    )


def _table(
    meeting: int, gaps: Sequence[InflationGap], earlier: Sequence[InflationGap], say: Wording
) -> Table:
    periods = {canonical(gap.period) for gap in gaps}
    before = {
        canonical(gap.period): gap
        for gap in earlier
        if gap.gap is not None and canonical(gap.period) in periods
    }
    header = ["IPCA %", "Copom", "Focus", "Gap", f"Gap {meeting - 1}", say("target")]
    rows = [
        [
            say.period(gap.period),
            say.exact(gap.copom.value),
            _focus_cell(gap, say),
            _gap_cell(gap, say),
            _earlier_cell(before.get(canonical(gap.period)), say),
            say.exact(gap.target) if gap.target else MISSING,
        ]
        for gap in gaps
    ]
    previous = _citations(list(before.values()), meeting - 1, say.language)
    return Table(
        header=tuple(header),
        rows=tuple(map(tuple, rows)),
        citations=(*_citations(gaps, meeting, say.language), *previous),
    )


def _basis_note(gaps: Sequence[InflationGap], scenario: str, say: Wording) -> Line:
    """What was compared with what, and what is missing."""
    days = dict.fromkeys(say.date(gap.survey.date) for gap in gaps if gap.survey)
    lacking = [say.period(gap.period) for gap in gaps if gap.focus is None]
    compounded = any(gap.survey and is_quarter(gap.survey.reference) for gap in gaps)
    parts = [
        say("basis", scenario=scenario),
        say("basis_survey", days=say.listed(days)) if days else None,
        say("basis_quoted") if any(gap.quoted for gap in gaps) else None,
        say("basis_compounded") if compounded else None,
        say("basis_lacking", periods=say.listed(lacking)) if lacking else None,
    ]
    return note(" ".join(filter(None, parts)))


def _fresher_line(facts: MeetingFacts, gaps: Sequence[InflationGap], say: Wording) -> Line | None:
    """The Copom saw the survey of its own week, which a stale one on file may be far from."""
    if not (facts.focus_ipca and any(gap.stale for gap in gaps)):
        return None
    words = say("fresher", figures=in_words(facts.focus_ipca, Wording("figures", say.language)))
    return line(words, citing=sources(facts.focus_ipca.values()))


def _drift_line(
    corpus: Corpus, meeting: int, gaps: Sequence[InflationGap], say: Wording
) -> Line | None:
    """How Focus itself moved between the two meetings, for each projected year."""
    days, focus = corpus.calendar.days, corpus.focus
    if meeting - 1 not in days:
        return None
    pairs = [
        (old, new)
        for year in _years(gaps)
        if (old := focus.before_decision("IPCA", year, days[meeting - 1]))
        and (new := focus.before_decision("IPCA", year, days[meeting]))
    ]
    if not pairs:
        return None
    moves = (
        f"{new.reference}: {say.number(old.median)} → {say.number(new.median)}"
        for old, new in pairs
    )
    stale = any(
        is_stale(old, days[meeting - 1]) or is_stale(new, days[meeting]) for old, new in pairs
    )
    return line(
        say("drift", meeting=meeting - 1, moves=_flagged(" · ".join(moves), stale, say)),
        citing=[
            *cite_surveys([old for old, _ in pairs], meeting - 1, say.language),
            *cite_surveys([new for _, new in pairs], meeting, say.language),
        ],
    )


def _path_line(
    corpus: Corpus, meeting: int, gaps: Sequence[InflationGap], say: Wording
) -> Line | None:
    day = corpus.calendar.days[meeting]
    rows = [
        row for year in _years(gaps) if (row := corpus.focus.before_decision("Selic", year, day))
    ]
    if not rows:
        return None
    ends = " · ".join(say("year_end_rate", year=r.reference, rate=say.rate(r.median)) for r in rows)
    path = _flagged(ends, any(is_stale(row, day) for row in rows), say)
    return line(say("path", path=path), citing=cite_surveys(rows, meeting, say.language))


def _years(gaps: Sequence[InflationGap]) -> list[str]:
    return list(dict.fromkeys(str(period_end(gap.period)[0]) for gap in gaps))


def _focus_cell(gap: InflationGap, say: Wording) -> str:
    if gap.survey:
        return _flagged(say.number(gap.survey.median), gap.stale, say)
    return say("quoted_figure", value=say.exact(gap.quoted.value)) if gap.quoted else MISSING


def _gap_cell(gap: InflationGap | None, say: Wording) -> str:
    return MISSING if gap is None or gap.gap is None else say.number(gap.gap, 1, signed=True)


def _earlier_cell(gap: InflationGap | None, say: Wording) -> str:
    return _flagged(_gap_cell(gap, say), bool(gap and gap.stale), say)


def _flagged(words: str, stale: bool, say: Wording) -> str:
    return say("stale_figure", value=words) if stale else words


def _citations(gaps: Sequence[InflationGap], meeting: int, language: Language) -> list[Citation]:
    stated = sources([*(gap.copom for gap in gaps), *(gap.quoted for gap in gaps)])
    return [*stated, *cite_surveys([gap.survey for gap in gaps if gap.survey], meeting, language)]
