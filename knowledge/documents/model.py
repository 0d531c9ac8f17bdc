"""A parsed ata or comunicado."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from knowledge.reply import DocumentKind
from knowledge.sources.snapshot import DocumentId

Role = Literal["body", "footnote", "table", "attendance", "front"]
"""`front` is matter about the document itself: its summary of headings, date, place and hours."""


@dataclass(frozen=True, slots=True)
class Paragraph:
    position: int  # index into Document.paragraphs
    number: int  # as printed; where none is, counted by position
    section: str
    role: Role
    sentences: tuple[str, ...]  # a table has one a row
    rows: tuple[tuple[str, ...], ...] = ()  # a table's cells, header first
    page: int | None = None  # in the PDF, when it was read from one

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def searchable(self) -> bool:
        return self.role not in ("attendance", "front")


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    kind: DocumentKind
    meeting: int
    date: dt.date
    published: dt.date
    title: str
    url: str  # the Banco Central's page, or its PDF where there is only that
    paragraphs: tuple[Paragraph, ...]

    @property
    def id(self) -> DocumentId:
        return DocumentId(self.kind, self.meeting)

    @property
    def dated(self) -> bool:
        """Whether `published` is known. An ata that gives no such day carries its meeting's."""
        return self.kind != "ata" or self.published > self.date

    def whole(self, paragraph: Paragraph) -> "Passage":
        return Passage(self, paragraph, 0, len(paragraph.sentences))

    def sentences(self) -> Iterator["Passage"]:
        """Each sentence of the searchable paragraphs, in reading order."""
        for paragraph in self.paragraphs:
            if paragraph.searchable:
                for index in range(len(paragraph.sentences)):
                    yield Passage(self, paragraph, index, index + 1)


@dataclass(frozen=True, slots=True)
class Passage:
    """Whole consecutive sentences of one paragraph: `paragraph.sentences[start:stop]`."""

    document: Document
    paragraph: Paragraph
    start: int
    stop: int

    @property
    def text(self) -> str:
        return " ".join(self.paragraph.sentences[self.start : self.stop])
