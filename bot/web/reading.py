"""Documents and redlines, arranged for a page."""

from collections.abc import Iterable
from itertools import groupby
from unicodedata import digit

from knowledge.changes.redline import Change
from knowledge.changes.words import spelling
from knowledge.documents.model import Document, Paragraph
from knowledge.facts.corpus import Corpus
from knowledge.replies.comparison import previous_document


def anchors_of(document: Document) -> list[str]:
    """One for each paragraph: "p16" for §16, and "p16-2" for an item under it."""
    anchors: list[str] = []
    uses: dict[str, int] = {}
    for paragraph in document.paragraphs:
        name = f"{'p' if paragraph.role == 'body' else paragraph.role}{paragraph.number}"
        uses[name] = uses.get(name, 0) + 1
        anchors.append(name if uses[name] == 1 else f"{name}-{uses[name]}")
    return anchors


def neighbours_of(corpus: Corpus, document: Document) -> tuple[int | None, int | None]:
    """The meetings of the previous and the next document of its kind."""
    meetings = [meeting for kind, meeting in corpus.documents if kind == document.kind]
    return (
        max((meeting for meeting in meetings if meeting < document.meeting), default=None),
        min((meeting for meeting in meetings if meeting > document.meeting), default=None),
    )


def redline_paragraphs(changes: Iterable[Change]) -> list[list[Change]]:
    """The changes by paragraph. A dropped sentence stays with the rest of its old paragraph."""
    groups: list[list[Change]] = []
    in_group: list[Paragraph] = []  # of either document
    for change in changes:
        if not any(change.passage.paragraph is paragraph for paragraph in in_group):
            groups.append([])
            in_group = []
        groups[-1].append(change)
        in_group += [passage.paragraph for passage in change.passages]
    return groups


def sentence_ages(corpus: Corpus, document: Document) -> dict[str, int]:
    """For each sentence, the first meeting of the unbroken run of its kind that has it verbatim."""
    standing = {sentence.text: spelling(sentence.text) for sentence in document.sentences()}
    ages = dict.fromkeys(standing, document.meeting)
    key = document.id
    while standing and (earlier := previous_document(corpus, key)):
        key = earlier
        said = {spelling(sentence.text) for sentence in corpus.documents[key].sentences()}
        standing = {text: words for text, words in standing.items() if words in said}
        ages |= dict.fromkeys(standing, key.meeting)
    return ages


def with_marks(text: str) -> list[tuple[str, int | None]]:
    """The text in pieces. A footnote's mark, which is in raised digits, comes with its number."""
    pieces = groupby(text, lambda character: character.isdigit() and not character.isdecimal())
    joined = (("".join(characters), is_mark) for is_mark, characters in pieces)
    return [
        (piece, int("".join(str(digit(c)) for c in piece)) if is_mark else None)
        for piece, is_mark in joined
    ]
