"""What Claude hands in: the parts of a reply, by id. Only a reading holds words of its own."""

from typing import Literal

from pydantic import Field

from knowledge.queries.model import Scope, Strict


class ResultPart(Strict):
    result: str


class QuotePart(Strict):
    quote: tuple[str, ...] = Field(min_length=1, description="Sentence ids.")


class ReadingPart(Strict):
    reading: str
    about: tuple[str, ...] = Field(min_length=1, description="Sentence or result ids.")


class Guess(Strict):
    words: str = Field(description="The asker's own.")
    scope: Scope


class Refusal(Strict):
    reason: Literal["not_found", "unread", "unplaced", "advice", "market"]
    words: str = Field("", description="The asker's own, exactly: those that were not answered.")


class ClaudeDraft(Strict):
    """Ends your turn. Code posts these parts, in this order, and nothing else."""

    kind: Literal["answer"] = "answer"
    parts: tuple[ResultPart | QuotePart | ReadingPart, ...] = Field((), max_length=12)
    guess: Guess | None = None
    declined: Refusal | None = None

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(id_ for part in self.parts for id_ in ids_of(part)))

    @property
    def found_nothing(self) -> bool:
        return not self.parts and self.declined is not None and self.declined.reason == "not_found"

    @property
    def readings(self) -> list[ReadingPart]:
        return [part for part in self.parts if isinstance(part, ReadingPart)]


def ids_of(part: ResultPart | QuotePart | ReadingPart) -> tuple[str, ...]:
    match part:
        case ResultPart():
            return (part.result,)
        case QuotePart():
            return part.quote
        case ReadingPart():
            return part.about
