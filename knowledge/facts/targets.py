"""The inflation target of each year, as the Conselho Monetário Nacional set it."""

from typing import NamedTuple

from knowledge.data import load


class Target(NamedTuple):
    since: int
    centre: float
    band: float


def target_of(year: int) -> Target | None:
    """None before inflation targeting began."""
    targets = (Target(**entry) for entry in reversed(load("facts/targets")["target"]))
    return next((target for target in targets if target.since <= year), None)


def inflation_target(year: int) -> float | None:
    target = target_of(year)
    return target.centre if target else None
