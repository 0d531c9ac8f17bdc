"""Everything that a source holds at one moment, before any parsing."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from knowledge.reply import DocumentKind

Indicator = Literal["Selic", "IPCA", "PIB Total", "Câmbio"]
INDICATORS: tuple[Indicator, ...] = get_args(Indicator)
TWELVE_MONTHS = "12m"  # the reference of the smoothed IPCA expected over the next twelve months

PriceIndex = Literal["ipca", "free", "administered"]
Prices = Mapping[PriceIndex, Mapping[dt.date, float]]
"""Each index's change in percent, by the first day of the month measured, oldest first."""

SourcePart = Literal[
    "comunicados", "atas", "selic", "calendar", "focus", "ipca_12m", "prices", "english"
]
ALL_PARTS: tuple[SourcePart, ...] = get_args(SourcePart)


class Published(NamedTuple):
    """A kind of text that the Banco Central publishes for each meeting."""

    part: SourcePart  # its folder too
    first_meeting: int  # the oldest to fetch; the site's lists may stop short of it
    listing: str  # the site's list of its PDFs and pages


DOCUMENTS: Mapping[DocumentKind, Published] = {
    "comunicado": Published("comunicados", 46, "comunicadoscopompublicacao"),
    "ata": Published("atas", 21, "atascopom"),
}
DOCUMENT_PARTS = {kind: published.part for kind, published in DOCUMENTS.items()}
ENGLISH = Published("english", 200, "copomminutes")  # earlier minutes have another layout


class DocumentId(NamedTuple):
    kind: DocumentKind
    meeting: int


@dataclass(frozen=True, slots=True)
class RawDocument:
    id: DocumentId  # where it is filed
    claimed_meeting: int  # what the item says of itself; the gate compares the two
    date: dt.date  # the decision day
    published: dt.date
    title: str
    format: Literal["html", "text", "pdf"]
    body: bytes  # UTF-8, unless it is a PDF
    pdf_url: str | None = None
    page_url: str | None = None  # a comunicado's page, where the source knows it


class SelicMove(NamedTuple):
    """The target after a decision, or after a move made between meetings under a bias."""

    meeting: int
    date: dt.date
    between_meetings: bool
    target: float


class FocusRow(NamedTuple):
    indicator: Indicator
    reference: str  # a meeting ("R5/2026"), a year ("2027"), a quarter ("2028Q1") or "12m"
    date: dt.date  # the survey's
    base: int  # `baseCalculo`: 0 is the last 30 days' answers, 1 the last five business days'
    median: float
    respondents: int | None
    mean: float | None = None
    deviation: float | None = None
    minimum: float | None = None
    maximum: float | None = None


@dataclass(frozen=True)
class Snapshot:
    documents: Mapping[DocumentId, RawDocument]
    selic: Sequence[SelicMove]  # oldest first
    calendar: Mapping[int, dt.date]  # decision days, past and scheduled
    focus: Sequence[FocusRow]
    invented: bool = False  # the sample corpus
    prices: Prices = field(default_factory=dict)  # only the indexes that it has
    english: Mapping[int, str] = field(default_factory=dict)  # the text of each meeting's minutes


class Reading(NamedTuple):
    """What could be read. An unreadable file is left out, and named under its part."""

    snapshot: Snapshot
    faults: dict[SourcePart, str]
