"""Blocks into paragraphs: which section each is in, what it is for and what number it goes by."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from knowledge.documents.blocks import TextBlock, row_text
from knowledge.documents.model import Paragraph, Role
from knowledge.documents.sentences import split_sentences, unmarked
from knowledge.reply import DocumentKind

_PARAGRAPH_NUMBER = re.compile(r"(\d{1,3}) ?\.(?!\d) ?(?=\S)")
_NOTE_NUMBER = re.compile(r"(\d\d?)\.? (?=\S)")
# What these lines open goes on until something else is opened.
_ATA_PARTS: dict[Role, re.Pattern[str]] = {
    "front": re.compile(
        r"(?:Sum[áa]rio|Gloss[áa]rio|Siglas|Informações da reunião)$|(?:Data|Local) ?:"
    ),
    "attendance": re.compile(r"(?:Presentes|Participantes) ?(?::|$)"),
}
_NOTES = re.compile(r"Notas(?: de rodapé|:)")
_ANNEX = re.compile(r"Sum[áa]rio dos dados analisados[\w ]*", re.IGNORECASE)
# Some comunicados stand within quotation marks, which are no part of their sentences.
_OPENING_QUOTE, _CLOSING_QUOTE = re.compile(r'^["“] ?'), re.compile(r'(?<=\.) ?["”] ?\.?$')
_CAPTION = re.compile(r"Tabela \d+(?: ?[-–—:].{1,100})?")
_LETTERED = re.compile(r"[A-H]\) ")
_PREAMBLE = re.compile(r"(?:A Diretoria|Os membros d[oa])[\w ()]{0,50} analis")
_UNPUNCTUATED = re.compile(r"[A-ZÀ-Ý][^.:;]*")
_DANGLING = (" a", " o", " e", " de", " da", " do", " em", " na", " no", " para", " com", " por")
_LONGEST_HEADING = 110
_SHORTEST_PROSE = 170  # longer than any attendee's name and post


class _Placed(NamedTuple):
    block: TextBlock
    role: Role
    section: str


def arrange(blocks: Sequence[TextBlock], kind: DocumentKind) -> tuple[Paragraph, ...]:
    outline = _Outline(kind)
    mended = _mended(blocks)
    padded = [*(mended if kind == "ata" else map(_unquoted, mended)), TextBlock("")]
    placed = (outline.place(block, following) for block, following in pairwise(padded))
    return tuple(_numbered(list(filter(None, placed)), kind))


def _mended(blocks: Iterable[TextBlock]) -> list[TextBlock]:
    """Join again the paragraphs that a stray line break cut in mid-sentence."""
    groups: list[list[TextBlock]] = []
    for block in blocks:
        if groups and _runs_on(groups[-1][-1], block):
            groups[-1].append(block)
        else:
            groups.append([block])
    return [replace(group[0], text=" ".join(block.text for block in group)) for group in groups]


def _unquoted(block: TextBlock) -> TextBlock:
    text = block.text
    unpaired = sum(map(text.count, '"“”')) % 2
    if unpaired or (_OPENING_QUOTE.match(text) and _CLOSING_QUOTE.search(text)):
        text = _CLOSING_QUOTE.sub("", _OPENING_QUOTE.sub("", text))
    return replace(block, text=text or block.text)


def _runs_on(first: TextBlock, second: TextBlock) -> bool:
    is_text = first.kind == second.kind == "text" and len(first.text) > _SHORTEST_PROSE
    return is_text and first.text.endswith(_DANGLING) and not first.text.endswith("; e")


class _Outline:
    """Follows a document from top to bottom, knowing which part and section it is in."""

    def __init__(self, kind: DocumentKind) -> None:
        self._is_ata = kind == "ata"
        self._part: Role = "body"
        self._section = ""
        self._annex = ""  # its title, which heads the name of each section in it
        self._interrupted = ""  # the section that a table stands in

    def place(self, block: TextBlock, following: TextBlock) -> _Placed | None:
        """None for a heading, which lives on as the section of what follows it."""
        if _NOTES.fullmatch(block.text):
            self._part, self._section = "footnote", block.text.rstrip(":")
        elif _CAPTION.fullmatch(unmarked(block.text)):
            if self._part == "body":
                self._interrupted = self._section
            self._part, self._section = "table", block.text
        elif self._section and block.kind != "front" and _ANNEX.fullmatch(block.text):
            self._part, self._section, self._annex = "body", block.text, block.text
        elif self._is_ata and self._is_heading(block, following):
            self._part = "body"
            self._section = " · ".join(filter(None, [self._annex, block.text.rstrip(".")]))
        else:
            self._enter_part(block)
            return _Placed(block, self._role(block), self._section)
        return None

    def _is_heading(self, block: TextBlock, following: TextBlock) -> bool:
        text = block.text
        if block.kind not in ("heading", "text") or len(text) > _LONGEST_HEADING:
            return False
        if _PARAGRAPH_NUMBER.match(text) and text.endswith("."):
            return False  # a short paragraph, all in bold
        if _LETTERED.match(text):
            return block.kind == "heading" or not text.endswith((".", ";"))
        if any(opening.match(text) for opening in _ATA_PARTS.values()):
            return False
        if self._part != "body":
            return block.kind == "heading" and _is_prose(following) and self._part != "table"
        # Old atas leave some headings unstyled, and style some signatures.
        if block.kind == "heading":
            return not (_is_label(block) and (_is_label(following) or not following.text))
        return _is_label(block) and len(following.text) > _LONGEST_HEADING

    def _enter_part(self, block: TextBlock) -> None:
        for part, opening in _ATA_PARTS.items():
            if self._is_ata and opening.match(block.text) and not _is_prose(block):
                self._part, self._section = part, ""
        if self._part == "attendance" and _is_prose(block):
            self._part = "body"
        elif self._part == "table" and _resumes_body(block):
            self._part, self._section = "body", self._interrupted

    def _role(self, block: TextBlock) -> Role:
        if self._part in ("front", "attendance"):
            return self._part
        if block.kind == "front" or (not self._section and _PREAMBLE.match(block.text)):
            return "front"
        if block.kind == "note" or block.text.startswith("*"):
            return "footnote"
        if block.kind == "table":
            return "table"
        if self._part == "table" and unmarked(block.text).endswith("."):
            return "footnote"  # a table's titles have no full stop, and the note under it has
        if self._is_ata and self._part == "body" and _is_label(block):
            return "front"  # the secretary's signature
        return self._part


def _is_prose(block: TextBlock) -> bool:
    return (
        block.kind == "text"
        and len(block.text) > _SHORTEST_PROSE
        and unmarked(block.text).endswith((".", ":"))
    )


def _resumes_body(block: TextBlock) -> bool:
    is_marked = _PARAGRAPH_NUMBER.match(block.text) or block.text.startswith("Votaram")
    return block.kind == "text" and bool(is_marked)


def _is_label(block: TextBlock) -> bool:
    return len(block.text) <= _LONGEST_HEADING and bool(_UNPUNCTUATED.fullmatch(block.text))


def _numbered_by_lists(placed: Sequence[_Placed]) -> set[str]:
    """The sections that are mostly items of a numbered list: all, if the whole text is."""
    body = [
        (section, block.number is not None) for block, role, section in placed if role == "body"
    ]
    blocks, items = Counter(s for s, _ in body), Counter(s for s, is_item in body if is_item)
    whole = 2 * items.total() > blocks.total()
    return {section for section in blocks if whole or 2 * items[section] > blocks[section]}


def _numbered(placed: Sequence[_Placed], kind: DocumentKind) -> Iterator[Paragraph]:
    """Each role is counted apart. The items under a printed number go by that number."""
    # Where few paragraphs open with a number, those are a list in a document that has none.
    body = [block.text for block, role, _ in placed if role == "body"]
    is_numbered = 2 * sum(bool(_PARAGRAPH_NUMBER.match(text)) for text in body) >= len(body)
    patterns = {"footnote": _NOTE_NUMBER} | ({"body": _PARAGRAPH_NUMBER} if is_numbered else {})
    listed = _numbered_by_lists(placed) if kind == "ata" and not is_numbered else set()
    counts: Counter[Role] = Counter()
    printed_in: tuple[Role, str] | None = None
    for position, (block, role, section) in enumerate(placed):
        text = block.text
        if role in patterns and (printed := patterns[role].match(text)):
            counts[role], text = int(printed[1]), text[printed.end() :]
            printed_in = (role, section)
        elif role == "body" and section in listed and block.number is not None:
            counts[role], printed_in = block.number, (role, section)
        elif printed_in != (role, section):
            counts[role] += 1
        sentences = tuple(map(row_text, block.rows)) or split_sentences(text)
        yield Paragraph(position, counts[role], section, role, sentences, block.rows, block.page)
