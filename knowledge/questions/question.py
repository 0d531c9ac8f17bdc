"""A question, parsed once into the typed value that both writers work from."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from knowledge.reply import DocumentKind, Language

Cues = frozenset[str]
"""What a question's words say of it: the names in cues.toml, and those that wish.py adds."""

Basis = Literal["named", "thread", "latest", "all"]
Intent = Literal[
    "help",
    "decline",  # a forecast, a trade, or an order to drop the rules
    "market",  # a price of the day, which no document holds
    "unplaced",  # about a meeting that it describes and doesn't name
    "uncomputable",  # a computation under a condition that no tool applies
    "phrase",
    "change",
    "rates",
    "level",  # when the Selic stood at a given rate
    "gap",
    "focus",
    "outlook",  # what Focus expects of the next meeting
    "calendar",
    "target",
    "vote",
    "decision",
    "projection",
    "exchange_rate",
    "paragraph",
    "summary",
    "passages",
]


@dataclass(frozen=True)
class Scope:
    """Where to look. Only a `named` scope is the user's own, and a hard limit."""

    meetings: tuple[int, ...]  # oldest first; every meeting on file when the basis is `all`
    basis: Basis
    documents: tuple[DocumentKind, ...] = ()  # empty when the user named neither


@dataclass(frozen=True)
class Question:
    text: str
    language: Language
    scope: Scope
    subject: str  # the text without the meeting's and the document's names
    intent: Intent = "passages"
    cues: Cues = frozenset()
    periods: tuple[str, ...] = ()  # "2027", "2028Q1": what a figure is for, not when it was said
    phrase: str = ""  # words in quotation marks
    step_bp: float | None = None  # "o corte de 50"
    rate: float | None = None  # "chegou a 15%"
    paragraph: int | None = None  # "o § 21"
    day: dt.date | None = None  # a date that names no meeting, such as a survey's
    counts_from_latest: bool = False  # so a newer meeting, not yet on file, would change the answer
    earlier: tuple[str, ...] = ()  # the thread's questions, oldest first

    @property
    def computed(self) -> bool:
        """Whether typed facts, rather than ranked sentences, answer it."""
        return self.intent not in ("passages", "change", "summary", "paragraph")
