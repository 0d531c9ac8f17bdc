"""The values that verification works on: what was sent, what was claimed, and what is wrong."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from knowledge.reply import Citation

FaultCode = Literal[
    "empty",
    "too_long",
    "uncited",
    "unknown_source",
    "quotation",
    "figure",
    "period",
    "projection",
    "decision",
    "vote",
    "meeting",
    "contradiction",
    "unrelated",
    "plan",
    "link",
    "advice",
    "planted",
]


class Fault(NamedTuple):
    code: FaultCode
    detail: str  # for the model to repair; it may hold the model's words, so it is never posted


@dataclass(frozen=True)
class Excerpt:
    """Evidence that a claim rests on: sentences of a document, or a line that code computed."""

    text: str
    context: str  # its paragraph, or the whole computed result
    citations: tuple[Citation, ...]
    computed: bool = False

    @property
    def meetings(self) -> set[int]:
        return {citation.meeting for citation in self.citations if citation.meeting}


@dataclass(frozen=True)
class Claim:
    """One sentence of an answer, with any lead-in, and what it cites."""

    text: str
    excerpts: tuple[Excerpt, ...] = ()
    bullet: bool = False

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(dict.fromkeys(c for excerpt in self.excerpts for c in excerpt.citations))

    @property
    def meetings(self) -> set[int]:
        return {meeting for excerpt in self.excerpts for meeting in excerpt.meetings}


class Segment(NamedTuple):
    """A stretch of the model's text as the API divides it: anything from a comma to a paragraph."""

    text: str
    excerpts: tuple[Excerpt, ...] = ()
    unknown_sources: int = 0  # citations that point at nothing that was sent


@dataclass(frozen=True)
class Verdict:
    claims: tuple[Claim, ...]  # what may be posted, if there is no fault
    faults: tuple[Fault, ...]
    abstained: bool
    omitted: int  # sentences left out because they cite nothing
