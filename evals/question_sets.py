"""Sets of labelled questions as JSON lines, such as those in sets/."""

from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError, model_validator

from evals.cases import Anchor, Case
from evals.results import Expected
from knowledge.errors import CopomError
from knowledge.reply import DocumentKind, Value
from knowledge.sources.files import read_text
from knowledge.sources.items import first_problem


class _Evidence(Value):
    doc: DocumentKind
    meeting: int
    anchor: str = Field(min_length=1)


class _Labelled(Value):
    id: str
    kind: str
    question: str
    answerable: bool
    history: tuple[str, ...] = ()
    meetings: tuple[int, ...] = ()
    expect: tuple[tuple[str, ...], ...] = ()
    results: tuple[Expected, ...] = ()
    evidence: tuple[_Evidence, ...] = ()

    @model_validator(mode="after")
    def _has_a_label(self) -> Self:
        if self.answerable and not (self.expect or self.results or self.evidence):
            raise ValueError("an answerable question needs expect, results or evidence")
        return self

    def case(self) -> Case:
        if not self.answerable:
            return Case(self.id, self.kind, self.question, history=self.history)
        return Case(
            self.id,
            self.kind,
            self.question,
            self.meetings,
            self.expect,
            tuple(Anchor(each.doc, each.meeting, None, each.anchor) for each in self.evidence),
            history=self.history,
            results=self.results,
        )


def read_set(path: Path) -> list[Case]:
    cases = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        try:
            cases += [_Labelled.model_validate_json(line).case()] if line.strip() else []
        except ValidationError as error:
            raise CopomError(f"{path}, line {number}: {first_problem(error)}.") from None
    if not cases:
        raise CopomError(f"{path}: no questions.")
    return cases
