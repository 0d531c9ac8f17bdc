"""A yes or no that takes two results to settle. Claude says which two, and code compares them."""

from collections.abc import Mapping
from typing import Literal

from knowledge.errors import BadInputError
from knowledge.queries.execution import ORDERED
from knowledge.queries.model import Strict
from knowledge.replies.wording import Wording
from knowledge.reply import Reply, Result, bold, line
from knowledge.writers.extractive import merged


class FigureComparison(Strict):
    """Whether `first op second` holds, of the ids of two results with one figure each.

    Its result is a yes or no, followed by both.
    """

    kind: Literal["compare"] = "compare"
    first: str
    op: Literal["<", "<=", ">", ">="]
    second: str


def compared(comparison: FigureComparison, results: Mapping[str, Reply]) -> Reply:
    ids = (comparison.first, comparison.second)
    first, second = (_figure(id_, results) for id_ in ids)
    if first.unit != second.unit:
        raise BadInputError("The two figures are in different units.")
    holds = ORDERED[comparison.op](first.value, second.value)
    sides = [results[id_] for id_ in ids]
    say = Wording("claude", sides[0].language)
    verdict = say("holds" if holds else "does_not_hold", relation=say(comparison.op))
    reply = merged(sides, [line(bold(verdict)), *sides[0].blocks, *sides[1].blocks])
    return reply.changed(results=(Result(value=holds), first, second))


def _figure(id_: str, results: Mapping[str, Reply]) -> Result:
    match results[id_].results if id_ in results else ():
        case (Result(value=int() | float() as value) as only,) if not isinstance(value, bool):
            return only
    raise BadInputError(f"{id_} is not a result with exactly one figure.")
