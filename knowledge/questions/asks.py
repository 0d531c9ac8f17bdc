"""What can be asked. The parser, Claude's tools and stored conversations share these values."""

import datetime as dt
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from knowledge.queries.model import Condition, Query, Scope, Strict
from knowledge.reply import DocumentKind, Language

Subject = Annotated[str, Field(max_length=4000)]


class _OfDocuments(Strict):
    scope: Scope = Scope()
    documents: tuple[DocumentKind, ...] = Field((), description="Empty means both kinds.")


class Search(_OfDocuments):
    """The sentences that best answer `subject`, which should not name the meeting."""

    kind: Literal["search"] = "search"
    subject: Subject
    premises: tuple[Condition, ...] = Field(
        (), max_length=5, description="What the asker takes for granted about one decision."
    )


class Excerpt(_OfDocuments):
    """One paragraph of one meeting's document, by its printed number."""

    kind: Literal["excerpt"] = "excerpt"
    paragraph: int


class Timeline(_OfDocuments):
    """The turning points in what the Copom said of `subject`, in order."""

    kind: Literal["timeline"] = "timeline"
    subject: Subject


class Redline(_OfDocuments):
    """What changed from the first meeting in scope to the last or, of one, since the one before.

    With one meeting and both documents, what its ata adds to its comunicado. `subject` narrows it.
    """

    kind: Literal["redline"] = "redline"
    subject: Subject = ""


class Digest(_OfDocuments):
    """The summary of one meeting's document."""

    kind: Literal["digest"] = "digest"


class Preview(Strict):
    """What is known ahead of one meeting. `focus_only` gives just what Focus expects of it."""

    kind: Literal["preview"] = "preview"
    scope: Scope
    focus_only: bool = False


Ask = Annotated[
    Query | Search | Excerpt | Timeline | Redline | Digest | Preview, Field(discriminator="kind")
]
ASKS: TypeAdapter[tuple[Ask, ...]] = TypeAdapter(tuple[Ask, ...])

Basis = Literal["named", "thread", "latest", "all"]
"""Where a scope came from. Only a named one is the asker's own, and a hard limit."""

Reason = Literal[
    "help",
    "advice",  # a forecast, a trade, or an order to drop the rules
    "market",  # a price of the day, which no document holds
    "web",  # it asks for the web, which only Claude can search
    "no_such_meeting",
    "no_meeting_then",
    "no_such_move",
    "no_period",  # of many forecasts, without saying for which year
    "unreadable_date",
    "nothing_to_follow",
    "too_wordy",
    "unplaced",  # about a meeting that is only described
    "unread",  # some of its words could not be applied
]


@dataclass(frozen=True)
class Declined:
    reason: Reason
    scope: Scope = Scope()  # as far as it was read; for `no_meeting_then`, the days asked about
    words: tuple[str, ...] = ()  # those that could not be applied
    nearest: str = ""  # the question without them, if that can be answered
    kind: Literal["declined"] = "declined"


@dataclass(frozen=True)
class Part:
    """One question of a message."""

    text: str
    ask: Ask | Declined
    basis: Basis = "all"
    from_latest: bool = False  # so a newer meeting, not yet on file, would change the answer
    asides: tuple[str, ...] = ()  # its words that were read as context
    looks_back: bool = False  # if the latest meeting doesn't speak of it, earlier ones may


@dataclass(frozen=True)
class Question:
    text: str
    language: Language
    today: dt.date
    parts: tuple[Part, ...]
    asides: tuple[str, ...] = ()  # what the asker said around the question, which was set aside
    earlier: tuple[str, ...] = ()  # the conversation's questions, oldest first
