"""Printed pages into blocks: an ata's PDF, or text that was taken from one.

Paragraphs are numbered and sections lettered, and those say where a block starts. The work is
in what interrupts a paragraph: running heads, and footnotes at the foot of a page or column.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from knowledge.documents.blocks import BlockKind, TextBlock, raised, table_block, tidy
from knowledge.documents.sentences import unmarked

_MEETING_HEAD = re.compile(r"\d+ª Reunião(?: do Copom)?|\d+ bcb\.gov\.br")
_BESIDE_HEAD = re.compile(
    r"Banco Central do Brasil|COPOM|\d\d?|\d\d?º?(?: de \w+)? e \d\d?º? de \w+"
)
_HEADING = re.compile(r"[A-H]\)(?: |$)")
# A heading or a note that came out on the line before its own.
_GLUED = re.compile(r"(?<=[.:]) (?=[A-H]\) [A-Z][^.]{1,100}$|\d [A-Z])")
_NUMBERED = re.compile(r"(\d{1,3})\.(?: |$)")
_NOTE = re.compile(r"(\d\d?) (?=[A-ZÀ-Ý“\"])")
_CAPTION = re.compile(r"Tabela \d+")
_FIGURE = re.compile(r"[-−–]?\d+,\d+")
# The label of a header ends where a period begins, and each period with the word that has its year.
_HEADER_CELL = re.compile(
    r"^.*?(?= \S*\d| [IV]+\b)|(?=\S).*?(?:20|[TQ/])\d\d\S*(?: \D\d?$)?|\S.*", re.IGNORECASE
)
# A mark is glued to a word, a currency, a sentence's end, a year or an exchange rate.
_MARK = r"(?:(?<=[^\W\d])|(?<=[$)%”])|(?<=\D[.,])|(?<=\b20\d\d)|(?<=\d,\d\d)){}(?![\w%]|[.,]\d)"
_STRAY_MARK = re.compile(r"(?<=/US\$)([1-9]) ?(?=[ ,.])(?![.,]\d)")
_LARGEST_SKIP = 3  # printed numbers sometimes repeat or jump


@dataclass
class _Draft:
    kind: BlockKind
    page: int | None
    lines: list[str] = field(default_factory=list)

    @property
    def finished(self) -> bool:
        return unmarked(self.lines[-1]).endswith((".", ":"))


def read_pages(pages: Iterable[tuple[int | None, str]]) -> list[TextBlock]:
    """`pages` holds each page's number, where it is known, and its text."""
    reader = _PageReader()
    for page, text in pages:
        parts = (part for line in text.splitlines() for part in _GLUED.split(tidy(line)) if part)
        for lines in between_running_heads(parts, _MEETING_HEAD, _BESIDE_HEAD):
            reader.read(lines, page)
    return reader.blocks()


def between_running_heads(
    lines: Iterable[str], head: re.Pattern[str], beside: re.Pattern[str]
) -> Iterator[list[str]]:
    """Each page's lines. Those that fit `beside` go only if they stand next to a `head`."""
    kept: list[str] = []
    for marginal, group in groupby(lines, lambda x: bool(head.fullmatch(x) or beside.fullmatch(x))):
        run = list(group)
        if marginal and any(map(head.fullmatch, run)):
            yield kept
            kept = []
        else:
            kept += run
    yield kept


class _PageReader:
    def __init__(self) -> None:
        self._drafts: list[_Draft] = []
        self._notes: list[_Draft] = []
        self._number = 0  # of the last paragraph
        self._in_note = False
        self._marked = 0  # how many notes have had their mark found
        self._unmarked: list[tuple[_Draft, int]] = []  # this page's lines of body text

    def read(self, lines: Sequence[str], page: int | None) -> None:
        """Take in one page."""
        self._in_note, self._unmarked = False, []
        last_start = max((i for i, line in enumerate(lines) if _NUMBERED.match(line)), default=-1)
        for index, line in enumerate(lines):
            if kind := self._opens(line):
                self._drafts.append(_Draft(kind, page))
                self._in_note = False
            elif self._opens_note(line):
                self._notes.append(_Draft("note", page))
                self._in_note = True
            else:
                self._in_note = self._continues_note(line, body_follows=index < last_start)
            draft = self._notes[-1] if self._in_note else self._drafts[-1]
            if not self._in_note:
                self._unmarked.append((draft, len(draft.lines)))
            draft.lines.append(line)
        self._raise_marks()

    def blocks(self) -> list[TextBlock]:
        title = [_Draft("heading", None, ["Notas de rodapé"])] if self._notes else []
        drafts = self._drafts + title + self._notes
        return [block for draft in drafts for block in _blocks_of(draft)]

    def _opens(self, line: str) -> BlockKind | None:
        last = self._drafts[-1] if self._drafts else None
        if _HEADING.match(line):
            return "heading"
        if numbered := _NUMBERED.match(line):
            step = int(numbered[1]) - self._number
            after_stop = last is not None and (last.finished or last.kind == "heading")
            if step == 1 or (after_stop and 0 <= step <= _LARGEST_SKIP):
                self._number += step
                return "text"
        if _CAPTION.fullmatch(line):
            return "table"
        if last is None or (last.kind == "front" and not line[0].islower()):
            return "front"
        return None

    def _opens_note(self, line: str) -> bool:
        note = _NOTE.match(line)
        return note is not None and int(note[1]) == len(self._notes) + 1

    def _continues_note(self, line: str, *, body_follows: bool) -> bool:
        if not self._notes:
            return False
        if self._in_note:
            return not self._notes[-1].finished or (line[0].isupper() and not body_follows)
        # A note cut short at the foot of one column goes on at the foot of the next.
        return not self._notes[-1].finished and self._drafts[-1].finished and line[0].islower()

    def _raise_marks(self) -> None:
        """Find the marks of this page's notes: "5,302" is "5,30²"."""
        for draft, index in self._unmarked:
            while self._marked < len(self._notes):
                note, line = str(self._marked + 1), draft.lines[index]
                draft.lines[index], found = re.subn(_MARK.format(note), raised(note), line, count=1)
                if not found:
                    break
                self._marked += 1
        self._marked = len(self._notes)


def _blocks_of(draft: _Draft) -> list[TextBlock]:
    if draft.kind == "table":
        return _table(draft)
    text = tidy(_joined(draft.lines))
    if draft.kind == "heading":
        text = re.sub(r"(?<=[a-z])\d$", lambda mark: raised(mark[0]), text)
    # Some text keeps a mark though it lost the note. Raised, it no longer reads as a figure.
    text = _STRAY_MARK.sub(lambda mark: raised(mark[1]), text)
    return [TextBlock(text, draft.kind, page=draft.page)]


def _joined(lines: Iterable[str]) -> str:
    """The atas don't hyphenate, so a hyphen that ends a line belongs to its word."""
    return "".join(line if re.search(r"\w-$", line) else f"{line} " for line in lines).strip()


def _table(draft: _Draft) -> list[TextBlock]:
    """Lines of title, a header, rows that end in figures, and perhaps a note."""
    lines, page = draft.lines, draft.page
    figured = [i for i, line in enumerate(lines) if _FIGURE.fullmatch(line.split()[-1])]
    if not figured:
        return [TextBlock(line, page=page) for line in lines]
    header, end = figured[0] - 1, figured[-1] + 1
    rows = [tuple(_HEADER_CELL.findall(lines[header])), *map(_cells, lines[header + 1 : end])]
    note = [TextBlock(_joined(lines[end:]), "note", page=page)] if lines[end:] else []
    titles = (TextBlock(line, page=page) for line in lines[:header])
    return [*titles, table_block(rows, page), *note]


def _cells(line: str) -> tuple[str, ...]:
    words = line.split()
    first = next((i for i, word in enumerate(words) if _FIGURE.fullmatch(word)), len(words))
    return (" ".join(words[:first]), *words[first:])
