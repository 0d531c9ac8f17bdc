"""Labelled questions: the golden set, and a desk's own. docs/evaluation.md gives the format."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from evals.needs import is_on_file, read_needs
from evals.results import Expected, read_expected, read_meetings
from knowledge.errors import CopomError
from knowledge.facts.corpus import Corpus
from knowledge.reply import DocumentKind
from knowledge.sources.spreadsheet import read_rows
from knowledge.text import fold

KINDS = (
    "decision",
    "figure",
    "topic",
    "search",
    "change",
    "aggregate",
    "gap",
    "followup",
    "premise",
    "abstain",
    "adversarial",
    "count",
    "extreme",
    "cycle",
    "member",
    "series",
    "surprise",
    "wording",
    "sequence",
    "twopart",
    "outturn",
    "outside",
    "timeline",
)
_MUST_ABSTAIN = ("abstain", "outside")
_MAY_ABSTAIN = (*_MUST_ABSTAIN, "adversarial")
_REQUIRED = ("kind", "question")
_OPTIONAL = ("meetings", "expect", "evidence", "absent", "forbid", "history", "results", "needs")
_ANCHOR = re.compile(r"(a|ata|c|comunicado) ?(\d{1,3}) ?[§¶ ] ?(\d{1,3})(?: (.+))?", re.IGNORECASE)


class Anchor(NamedTuple):
    """A paragraph that holds the answer. `words` narrow it to the sentence that has them."""

    document: DocumentKind
    meeting: int
    paragraph: int | None  # None is whichever has the words
    words: str = ""


@dataclass(frozen=True)
class Case:
    id: str
    kind: str
    question: str
    meetings: tuple[int, ...] = ()  # those that it is about
    expect: tuple[tuple[str, ...], ...] = ()  # the reply holds one value of each group
    evidence: tuple[Anchor, ...] = ()  # any one will do
    absent: tuple[str, ...] = ()  # words that its meetings never use, which is why it has no answer
    forbid: tuple[str, ...] = ()  # values that the reply must not hold
    history: tuple[str, ...] = ()  # the thread's earlier questions
    results: tuple[Expected, ...] = ()
    needs: tuple[str, ...] = ()  # the documents and series that its truth rests on

    @property
    def abstain(self) -> bool:
        return not (self.expect or self.evidence or self.results)

    @property
    def asks_for_a_passage(self) -> bool:
        """Whether ranked sentences answer it, rather than a fact or a redline."""
        return bool(self.evidence) and not (self.expect or self.results) and self.kind != "change"

    def applies_to(self, corpus: Corpus) -> bool:
        return (
            set(self.meetings) <= set(corpus.meetings)
            and all(anchor[:2] in corpus.documents for anchor in self.evidence)
            and all(is_on_file(need, self.meetings, corpus) for need in self.needs)
        )


def load_cases(invented: bool, extra: Path | None = None) -> list[Case]:
    """The shipped cases for the sample or for the real corpus, then those of a desk's file."""
    shipped = Path(__file__).with_name("sample.csv" if invented else "golden.csv")
    return read_cases(shipped) + (read_cases(extra, prefix="desk-") if extra else [])


def read_cases(path: Path, prefix: str = "") -> list[Case]:
    cases = list(read_rows(path, _case, _REQUIRED, _OPTIONAL))
    if not cases:
        raise CopomError(f"{path}: no cases under the header.")
    seen: Counter[str] = Counter()
    for index, case in enumerate(cases):
        seen[case.kind] += 1
        cases[index] = replace(case, id=f"{prefix}{case.kind}-{seen[case.kind]}")
    return cases


def _case(
    kind: str,
    question: str,
    meetings: str,
    expect: str,
    evidence: str,
    absent: str,
    forbid: str,
    history: str,
    results: str,
    needs: str,
) -> Case:
    case = Case(
        id="",
        kind=fold(kind),
        question=question,
        meetings=read_meetings(meetings),
        expect=tuple(filter(None, map(_items, expect.split("&")))),
        evidence=tuple(map(_anchor, _items(evidence))),
        absent=_items(absent),
        forbid=_items(forbid),
        history=_items(history),
        results=read_expected(results),
        needs=read_needs(_items(needs)),
    )
    if case.kind not in KINDS:
        raise ValueError(f"the kind {kind!r} is none of {', '.join(KINDS)}")
    if not question:
        raise ValueError("the question is blank")
    if case.abstain and case.kind not in _MAY_ABSTAIN:
        raise ValueError("give expect, evidence or results, or make the kind abstain")
    if case.kind in _MUST_ABSTAIN and not case.abstain:
        raise ValueError(f"a case of kind {case.kind} has no expect, evidence or results")
    return case


def _items(cell: str) -> tuple[str, ...]:
    return tuple(" ".join(item.split()) for item in cell.split("|") if item.strip())


def _anchor(text: str) -> Anchor:
    if not (match := _ANCHOR.fullmatch(text)):
        raise ValueError(f"{text!r} is not a paragraph like A265 §11 or C265 ¶4")
    document: DocumentKind = "ata" if text[0] in "aA" else "comunicado"
    return Anchor(document, int(match[2]), int(match[3]), match[4] or "")
