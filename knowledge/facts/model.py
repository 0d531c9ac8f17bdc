"""A meeting's facts, each with the passage it was read from. What is uncertain is absent."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from knowledge.documents.model import Passage
from knowledge.facts.targets import inflation_target
from knowledge.periods import period_end, same_period
from knowledge.sources.snapshot import PriceIndex as PriceIndex
from knowledge.sources.snapshot import SelicMove

T = TypeVar("T")

Bias = Literal["up", "down", "none"]
RatePath = Literal["focus", "constant"]
ScenarioName = Literal["reference", "market", "hybrid", "basic", "constant", "alternative"]


@dataclass(frozen=True, slots=True)
class Sourced(Generic[T]):
    value: T
    passage: Passage


Figures = Mapping[str, Sourced[float]]
"""Percentages by period, keyed as the document names it: "2027" or "2028Q1"."""


def figure_for(figures: Figures, period: str) -> Sourced[float] | None:
    """A period's figure, whether it is keyed as a year or as that year's fourth quarter."""
    return next((figure for key, figure in figures.items() if same_period(key, period)), None)


def basis_points(new: float, old: float) -> float:
    """The difference between two rates, as an int where it is whole."""
    difference = round((new - old) * 100, 2)
    return int(difference) if difference.is_integer() else difference


@dataclass(frozen=True)
class Dissent:
    """What the minority voted for. Names are published from meeting 167."""

    names: tuple[str, ...]
    rate: float | None
    change_bp: float | None
    bias: Bias | None
    passage: Passage


@dataclass(frozen=True)
class Vote:
    """An old document may say "unanimous" and give no count."""

    votes_for: int | None
    votes_against: int
    majority: tuple[str, ...]
    dissent: Dissent | None
    passage: Passage

    @property
    def unanimous(self) -> bool:
        return self.votes_against == 0


@dataclass(frozen=True)
class Withheld:
    """A fact that is in doubt, and the sentences to show in its place."""

    fact: Literal["rate", "vote"]
    reason: str  # in English, for the operators
    passages: tuple[Passage, ...]  # empty where no sentence seems to speak of it


@dataclass(frozen=True)
class Scenario:
    name: ScenarioName
    rate_path: RatePath | None  # the Selic that it assumes
    ipca: Figures = field(default_factory=dict)
    free: Figures = field(default_factory=dict)
    administered: Figures = field(default_factory=dict)
    fx: Sourced[float] | None = None  # BRL per USD: the constant rate, or the starting one
    fx_path: Passage | None = None  # the year-end rates, where they too come from Focus
    likeliest: bool = False  # the Copom said that it is more likely than the headline

    def figures(self, index: PriceIndex) -> Figures:
        return {"ipca": self.ipca, "free": self.free, "administered": self.administered}[index]


@dataclass(frozen=True)
class MeetingFacts:
    meeting: int
    date: dt.date
    stated: Sourced[float] | None = None  # the Selic target, as the text gives it
    recorded: SelicMove | None = None  # and as the history does, once it has the meeting
    previous: float | None = None  # the target in force when the meeting began
    conflict: str | None = None  # how the sources disagree about the decision, if they do
    bias: Sourced[Bias] | None = None
    vote: Vote | None = None
    withheld: tuple[Withheld, ...] = ()  # a document's silence on the vote is no doubt
    scenarios: tuple[Scenario, ...] = ()  # the headline first
    horizon: Sourced[str] | None = None  # the one period that policy aims at
    horizon_years: Sourced[tuple[str, ...]] | None = None  # or the calendar years that it spans
    focus_ipca: Figures = field(default_factory=dict)  # as the documents quote it

    @property
    def selic(self) -> float | None:
        if self.conflict:
            return None
        if self.stated:
            return self.stated.value
        return self.recorded.target if self.recorded else None

    @property
    def change_bp(self) -> float | None:
        if self.selic is None or self.previous is None:
            return None
        return basis_points(self.selic, self.previous)

    @property
    def headline(self) -> Scenario | None:
        """The first scenario whose Selic path comes from Focus."""
        return next((s for s in self.scenarios if s.rate_path == "focus" and s.ipca), None)

    @property
    def projections(self) -> Figures:
        return self.headline.ipca if self.headline else {}

    @property
    def fx(self) -> Sourced[float] | None:
        """The headline's exchange rate or, failing that, the reference scenario's."""
        main = (s for s in self.scenarios if s is self.headline or s.name == "reference")
        return next((scenario.fx for scenario in main if scenario.fx), None)

    def to_json(self) -> dict[str, Any]:
        vote, headline = self.vote, self.headline
        dissent = vote.dissent if vote else None
        return {
            "meeting": self.meeting,
            "date": self.date.isoformat(),
            "selic": self.selic,
            "change_bp": self.change_bp,
            "votes_for": vote.votes_for if vote else None,
            "votes_against": vote.votes_against if vote else None,
            "dissenters": list(dissent.names) if dissent else [],
            "projections": _values(self.projections),
            "focus_ipca": _values(self.focus_ipca),
            "fx": self.fx.value if self.fx else None,
            "horizon": self.horizon.value if self.horizon else None,
            "horizon_years": list(self.horizon_years.value) if self.horizon_years else [],
            "bias": self.bias.value if self.bias else None,
            "unanimous": vote.unanimous if vote else None,
            "dissent_selic": dissent.rate if dissent else None,
            "dissent_change_bp": dissent.change_bp if dissent else None,
            "free": _values(headline.free) if headline else {},
            "administered": _values(headline.administered) if headline else {},
            "targets": {
                period: inflation_target(period_end(period)[0]) for period in self.projections
            },
            "scenarios": [_scenario_json(scenario) for scenario in self.scenarios],
            "conflict": self.conflict,
        }


def _values(figures: Figures) -> dict[str, float]:
    return {period: figure.value for period, figure in figures.items()}


def _scenario_json(scenario: Scenario) -> dict[str, Any]:
    return {
        "name": scenario.name,
        "rate_path": scenario.rate_path,
        "ipca": _values(scenario.ipca),
        "free": _values(scenario.free),
        "administered": _values(scenario.administered),
        "fx": scenario.fx.value if scenario.fx else None,
    }
