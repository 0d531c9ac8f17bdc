"""An inflation figure must be the typed facts' for that period, scenario, index and forecaster."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from knowledge.facts.model import MeetingFacts, PriceIndex, Scenario
from knowledge.facts.periods import canonical
from knowledge.writers.verification.reading import Figure
from knowledge.writers.verification.vocabulary import says, topics

_UNNAMED = "unnamed"


class Stated(NamedTuple):
    """A figure, and what its sentence may give it for. An empty set is left unsaid."""

    figure: Figure
    periods: set[str]
    scenarios: set[str]
    indices: set[str]
    owners: set[str]

    def clashes(self, other: "Stated", *, owners: bool = True) -> bool:
        pairs = [(self.periods, other.periods), *([(self.owners, other.owners)] if owners else [])]
        return any(ours and theirs and not ours & theirs for ours, theirs in pairs)


class _Fact(NamedTuple):
    value: float
    period: str
    scenarios: set[str]
    price_index: str
    owner: str

    def fits(self, stated: Stated) -> bool:
        return (
            self.period in (stated.periods or {self.period})
            and self.owner in (stated.owners or {self.owner})
            and self.price_index in (stated.indices or {"ipca"})
            and (self.owner == "focus" or bool(self.scenarios & (stated.scenarios or {_UNNAMED})))
        )


def agrees_with_projections(
    stated: Stated, claim: str, meetings: Sequence[MeetingFacts]
) -> bool | None:
    """None when the typed facts have nothing to say of it."""
    projected = "projection" in topics(claim)
    on_inflation = projected or says("inflation", claim) or "focus" in topics(claim)
    if stated.figure.unit not in ("percent", None) or "other" in stated.owners:
        return None
    if not (on_inflation or stated.indices or stated.scenarios):
        return None
    if projected and "focus" not in topics(claim):
        stated = stated._replace(owners={"copom"})
    facts = [fact for meeting in meetings for fact in _facts(meeting)]
    if equal := [fact for fact in facts if abs(fact.value) == float(stated.figure.size)]:
        return any(fact.fits(stated) for fact in equal)
    is_headline = projected and says("inflation", claim) and stated.owners == {"copom"}
    if is_headline and stated.figure.unit and stated.periods and not stated.scenarios:
        return False if any(fact.fits(stated) for fact in facts) else None
    return None


def _facts(meeting: MeetingFacts) -> Iterator[_Fact]:
    for scenario in meeting.scenarios:
        names = _names(scenario, meeting)
        for index in get_args(PriceIndex):
            for period, figure in scenario.figures(index).items():
                yield _Fact(figure.value, canonical(period), names, index, "copom")
    for period, figure in meeting.focus_ipca.items():
        yield _Fact(figure.value, canonical(period), set(), "ipca", "focus")


def _names(scenario: Scenario, meeting: MeetingFacts) -> set[str]:
    """What a claim may call a scenario. Only the headline may go unnamed."""
    names: set[str] = {scenario.name}
    if scenario.rate_path:
        names.add("constant" if scenario.rate_path == "constant" else "focus_path")
    if scenario.name in ("hybrid", "constant") or scenario.rate_path == "constant":
        names.add("constant_fx")
    if scenario is (meeting.headline or meeting.scenarios[0]):
        unused = {"reference", "basic"} - {other.name for other in meeting.scenarios}
        return {*names, _UNNAMED, *unused}
    return names if scenario.name == "reference" else {*names, "alternative"}
