"""The Copom against Focus, under the Focus rule."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from knowledge.decimals import half_up
from knowledge.facts.corpus import Corpus
from knowledge.facts.focus import is_stale
from knowledge.facts.model import Sourced, basis_points, figure_for
from knowledge.facts.targets import inflation_target
from knowledge.periods import period_end
from knowledge.sources.snapshot import FocusRow


@dataclass(frozen=True)
class SelicGap:
    meeting: int
    decided: float | None
    survey: FocusRow | None = None
    stale: bool = False
    last_five_days: FocusRow | None = None

    @property
    def difference_bp(self) -> float | None:
        if self.decided is None or self.survey is None:
            return None
        return basis_points(self.decided, self.survey.median)

    @property
    def surprised(self) -> bool:
        """Consensus can move in the days that a stale survey misses, so it proves no surprise."""
        return bool(self.difference_bp) and not self.stale

    def to_json(self) -> dict[str, Any]:
        survey = self.survey
        return {
            "decided": self.decided,
            "expected": survey.median if survey else None,
            "survey_date": survey.date.isoformat() if survey else None,
            "stale": self.stale if survey else None,
            "surprise_bp": self.difference_bp,
            "respondents": survey.respondents if survey else None,
            "expected_five_days": self.last_five_days.median if self.last_five_days else None,
        }


@dataclass(frozen=True)
class InflationGap:
    period: str
    copom: Sourced[float]
    survey: FocusRow | None
    stale: bool
    quoted: Sourced[float] | None  # the document's own Focus figure, only where no survey is held

    @property
    def focus(self) -> float | None:
        return self.survey.median if self.survey else self.quoted.value if self.quoted else None

    @property
    def gap(self) -> float | None:
        """Copom minus Focus, to the one decimal that the Copom gives."""
        return None if self.focus is None else half_up(self.copom.value - self.focus, 1)

    @property
    def target(self) -> float | None:
        return inflation_target(period_end(self.period)[0])

    def to_json(self) -> dict[str, Any]:
        return {
            "period": self.period,
            "copom": self.copom.value,
            "focus": None if self.focus is None else half_up(self.focus, 2),
            "gap": self.gap,
            "target": self.target,
            "focus_source": "survey" if self.survey else "quoted" if self.quoted else None,
            "survey_date": self.survey.date.isoformat() if self.survey else None,
            "stale": self.stale if self.survey else None,
        }


def selic_gap(corpus: Corpus, meeting: int) -> SelicGap:
    facts, label = corpus.facts(meeting), corpus.calendar.focus_label(meeting)
    survey = corpus.focus.before_decision("Selic", label, facts.date) if label else None
    if survey is None:
        return SelicGap(meeting, facts.selic)
    stale = is_stale(survey, facts.date)
    return SelicGap(meeting, facts.selic, survey, stale, corpus.focus.last_five_days(survey))


def inflation_gaps(corpus: Corpus, meeting: int) -> list[InflationGap]:
    """One for each period of the headline scenario."""
    facts, gaps = corpus.facts(meeting), []
    for period, copom in facts.projections.items():
        survey = corpus.focus.before_decision("IPCA", period, facts.date)
        quoted = None if survey else figure_for(facts.focus_ipca, period)
        stale = survey is not None and is_stale(survey, facts.date)
        gaps.append(InflationGap(period, copom, survey, stale, quoted))
    return gaps


def gap_json(selic: SelicGap, inflation: Iterable[InflationGap]) -> dict[str, Any]:
    """The fields that `copom gap --json` adds to a reply."""
    periods = [gap.to_json() for gap in inflation]
    return {"meeting": selic.meeting, "selic": selic.to_json(), "inflation": periods}
