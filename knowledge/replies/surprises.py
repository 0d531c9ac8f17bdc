"""The Selic against Focus over several meetings."""

from collections.abc import Sequence

from knowledge.facts.corpus import Corpus
from knowledge.facts.expectations import SelicGap, selic_gap
from knowledge.replies.composing import MISSING, abstained, answered
from knowledge.replies.series_citations import cite_focus, cite_rate
from knowledge.replies.wording import Wording
from knowledge.reply import Chart, Citation, Language, Reply, Series, Table, bold, line, note

_ROWS = 16


def describe_surprises(corpus: Corpus, meetings: Sequence[int], language: Language) -> Reply:
    """Every meeting of a short span; of a long one, the latest that differed from Focus."""
    say, gaps = Wording("surprises", language), _decided(corpus, meetings)
    compared = [gap for gap in gaps if gap.survey]
    if not compared:
        return abstained(language, say("no_surveys"))
    differing = [gap for gap in compared if gap.difference_bp]
    shown = gaps if len(gaps) <= _ROWS else (differing or gaps)[-_ROWS:]
    stale = sum(gap.stale for gap in differing)
    summary = [
        say("surprises", count=len(differing), of=len(compared)),
        stale and say("stale", count=stale),
        len(gaps) > len(compared) and say("unsurveyed", count=len(gaps) - len(compared)),
    ]
    title = say("title", first=gaps[0].meeting, last=gaps[-1].meeting)
    return answered(
        language,
        line(
            bold(title),
            " " + " ".join(words for words in summary if words),
            citing=_citations(corpus, (differing or compared)[-1], language),
        ),
        _table(corpus, shown, say),
        note(say("stale_note")) if any(gap.stale for gap in shown) else None,
        note(say("shown", count=len(shown))) if len(shown) < len(gaps) else None,
        _chart(shown, say),
    ).changed(data={"meetings": [{"meeting": g.meeting, "selic": g.to_json()} for g in gaps]})


def _decided(corpus: Corpus, meetings: Sequence[int]) -> list[SelicGap]:
    known = (meeting for meeting in sorted(set(meetings)) if meeting in corpus.calendar.days)
    return [gap for meeting in known if (gap := selic_gap(corpus, meeting)).decided is not None]


def _citations(corpus: Corpus, gap: SelicGap, language: Language) -> list[Citation]:
    survey = [cite_focus(gap.survey, gap.meeting, language)] if gap.survey else []
    return [*cite_rate(corpus.facts(gap.meeting), language)[-1:], *survey]


def _table(corpus: Corpus, gaps: Sequence[SelicGap], say: Wording) -> Table:
    def row(gap: SelicGap) -> tuple[str, ...]:
        day = say.date(corpus.calendar.days[gap.meeting])
        decided = (str(gap.meeting), day, say.number(gap.decided) if gap.decided else MISSING)
        if gap.survey is None or gap.difference_bp is None:
            return (*decided, MISSING, MISSING, say("no_survey"))
        surveyed = say("stale_day" if gap.stale else "day", day=say.date(gap.survey.date))
        difference = say.basis_points(gap.difference_bp)
        return (*decided, say.exact(gap.survey.median, 2), difference, surveyed)

    surveyed = [gap for gap in gaps if gap.survey] or gaps
    ends = dict.fromkeys([surveyed[0], surveyed[-1]])
    return Table(
        header=("Copom", say("date"), "Selic", "Focus", say("difference"), say("survey")),
        rows=tuple(map(row, gaps)),
        citations=tuple(c for gap in ends for c in _citations(corpus, gap, say.language)),
    )


def _chart(gaps: Sequence[SelicGap], say: Wording) -> Chart | None:
    differences = {str(g.meeting): g.difference_bp for g in gaps if g.difference_bp is not None}
    if not differences:
        return None
    series = Series(name=say("difference"), values=tuple(differences.values()))
    return Chart(shape="bar", title=say("chart"), categories=tuple(differences), series=(series,))
