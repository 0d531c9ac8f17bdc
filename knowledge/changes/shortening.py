"""Long sentences shortened with "…", by whole clauses, losing no change, condition or negation."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from knowledge.changes.words import joined, signals
from knowledge.reply import Run
from knowledge.text import fold

_CLAUSE_END = re.compile(r"(?<=[,;:])(?= )")
_LONGEST_WHOLE = 320
_OPENING = 240  # characters always shown of a sentence with nothing marked
_OPENING_BEFORE_MARKS = 40  # enough to tell the upside list from the downside
_SHORTEST_GAP = 100  # a shorter stretch between commas may be the very object of the verb

_Clause = list[Run]


def shortened(runs: Sequence[Run], longest_whole: int = _LONGEST_WHOLE) -> tuple[Run, ...]:
    if _length(runs) <= longest_whole:
        return tuple(runs)
    clauses = _clauses(runs)
    shown: list[Run] = []
    for needed, group in groupby(zip(clauses, _needed(clauses), strict=True), lambda c: c[1]):
        stretch = [run for clause, _ in group for run in clause]
        shown += stretch if needed or _length(stretch) < _SHORTEST_GAP else [Run(text=" …")]
    return joined(shown)


def _clauses(runs: Sequence[Run]) -> list[_Clause]:
    clauses: list[_Clause] = [[]]
    for run in runs:
        first, *others = _CLAUSE_END.split(run.text) if run.style == "plain" else [run.text]
        clauses[-1].append(Run(text=first, style=run.style))
        clauses += ([Run(text=text)] for text in others)
    return clauses


def _needed(clauses: Sequence[_Clause]) -> Iterator[bool]:
    """A guard word governs what follows it, up to the end of its item in a list."""
    marked = [any(run.style != "plain" for run in clause) for clause in clauses]
    opening = _OPENING_BEFORE_MARKS if any(marked) else _OPENING
    offset, guarded = 0, False
    for clause, changed in zip(clauses, marked, strict=True):
        text = fold("".join(run.text for run in clause))
        guarded = guarded or bool(signals("guards").search(text))
        yield changed or guarded or offset < opening or bool(signals("main_clause").search(text))
        offset += len(text)
        guarded = guarded and not text.endswith(";")


def _length(runs: Sequence[Run]) -> int:
    return sum(len(run.text) for run in runs)
