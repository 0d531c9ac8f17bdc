"""A document's tables against an older one's. Columns roll, so a cell is found by its period."""

from collections.abc import Iterator
from typing import NamedTuple

from knowledge.changes.words import diff_words
from knowledge.documents.model import Document, Paragraph
from knowledge.facts.pairing import find_period
from knowledge.periods import canonical
from knowledge.reply import Run
from knowledge.text import fold

_Place = tuple[str, str, str]  # a cell's table, row and column


class MarkedTable(NamedTuple):
    paragraph: Paragraph
    captions: tuple[str, ...]  # its title and its unit
    rows: tuple[tuple[tuple[Run, ...], ...], ...]  # each cell's runs, header first


def marked_tables(old: Document, new: Document) -> Iterator[MarkedTable]:
    """The new tables: a revised cell shows both values, and one with no earlier value is added."""
    earlier = {place: cell for t in _tables(old) for row in _cells(old, t) for place, cell in row}
    for table in _tables(new):
        header, *body = _cells(new, table)
        headings = tuple((Run(text=cell),) for _, cell in header)
        marked = (tuple(diff_words(earlier.get(at, ""), cell) for at, cell in row) for row in body)
        yield MarkedTable(table, _captions(new, table), (headings, *marked))


def _tables(document: Document) -> list[Paragraph]:
    return [paragraph for paragraph in document.paragraphs if paragraph.rows]


def _captions(document: Document, table: Paragraph) -> tuple[str, ...]:
    beside = (p for p in document.paragraphs if (p.role, p.section) == ("table", table.section))
    return tuple(paragraph.text for paragraph in beside if not paragraph.rows)


def _cells(document: Document, table: Paragraph) -> list[list[tuple[_Place, str]]]:
    name = fold(" ".join(_captions(document, table)) or table.section)
    headings = map(fold, table.rows[0])
    columns = [canonical(find_period(text, document.date.year) or text) for text in headings]
    return [
        [((name, fold(row[0]), column), cell) for column, cell in zip(columns, row, strict=False)]
        for row in table.rows
    ]
