"""A document's sentences as the readers of facts see them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from knowledge.documents.model import Document, Paragraph, Passage
from knowledge.documents.sentences import unmarked
from knowledge.text import fold


class Sentence(NamedTuple):
    text: str  # folded, and without footnote marks
    passage: Passage


def sentences_with(document: Document, cues: Sequence[str] = ()) -> Iterator[Sentence]:
    """Every sentence of the paragraphs with any of the `cues`, which spare folding a long ata."""
    for paragraph in document.paragraphs:
        lowered = paragraph.text.lower()
        if paragraph.role != "front" and (not cues or any(cue in lowered for cue in cues)):
            yield from sentences_in(document, [paragraph])


def sentences_in(document: Document, paragraphs: Iterable[Paragraph]) -> Iterator[Sentence]:
    for paragraph in paragraphs:
        for index, sentence in enumerate(paragraph.sentences):
            text = " ".join(fold(unmarked(sentence)).split())
            yield Sentence(text, Passage(document, paragraph, index, index + 1))
