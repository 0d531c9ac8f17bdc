"""The text of a PDF, page by page."""

import re
import threading
from collections.abc import Iterator

import pypdfium2

from knowledge.text import RAISED_DIGITS

_PDFIUM = threading.Lock()  # it isn't thread-safe, even across documents
_AFTER_CRASE = re.compile(r"(?:(?<=\bà)|(?<=\bàs))(?=\w)")
_BETWEEN_LETTERS = re.compile(r"(?<=[a-z,–])(?=[a-z])")
_NUMBER_END = re.compile(r"[0-9](?![0-9]{2}|[0-9]?[.,][0-9])")
_AFTER_A_MARK = re.compile(rf"(?<=[{RAISED_DIGITS}])\r\n(?=[ .,;:)])")  # PDFium ends the line there
_GONE = "\x00"  # holds a struck letter's place, as the others' boxes are found by theirs
_THICKEST_STROKE, _NEAR = 2, 8  # points
_SMALL = 0.87  # a mark's height, as a share of the line's
_NARROWEST_SPACE = 0.07  # as a share of the line's height


def page_texts(pdf: bytes, *, as_seen: bool = False, every_gap: bool = False) -> list[str] | None:
    """None when the bytes are not a PDF that can be opened.

    `as_seen` leaves out what is struck through, and keeps footnote marks as "²", or they would
    turn "5,30" into "5,302".
    `every_gap` looks for a lost space between any two letters, which is slow.
    """
    gaps = _BETWEEN_LETTERS if every_gap else _AFTER_CRASE
    try:
        with _PDFIUM, pypdfium2.PdfDocument(pdf) as document:
            return [_text_of(page.get_textpage(), as_seen, gaps) for page in document]
    except pypdfium2.PdfiumError:
        return None


def _text_of(page: pypdfium2.PdfTextPage, as_seen: bool, gaps: re.Pattern[str]) -> str:
    def space_if_apart(place: re.Match[str]) -> str:
        _, bottom, right, top = page.get_charbox(place.start() - 1, loose=True)
        left = page.get_charbox(place.start(), loose=True)[0]
        return " " if left - right > _NARROWEST_SPACE * (top - bottom) else ""

    def raised_if_so(digit: re.Match[str]) -> str:
        _, bottom, _, top = page.get_charbox(digit.start(), loose=True)
        for place in range(max(digit.start() - 2, 0), min(digit.end() + 3, len(digit.string))):
            _, base, _, cap = page.get_charbox(place, loose=True)
            if top - bottom < _SMALL * (cap - base) and 0.2 < (bottom - base) / (cap - base) < 0.8:
                return RAISED_DIGITS[int(digit[0])]
        return digit[0]

    text = page.get_text_range()
    if as_seen:
        text = _NUMBER_END.sub(raised_if_so, text)
        struck = set(_struck(page))
        text = "".join(_GONE if place in struck else letter for place, letter in enumerate(text))
    # On a tight line PDFium misses a space, as after "à" and "às", though the page shows it.
    text = gaps.sub(space_if_apart, text)
    text = _AFTER_A_MARK.sub("", text.replace(_GONE, "")) if as_seen else text
    # It also joins a line that ends in a hyphen to the next, with U+FFFE for the hyphen.
    return text.replace("\ufffe", "-")


def _struck(page: pypdfium2.PdfTextPage) -> Iterator[int]:
    """The place of each letter under a line that runs through words, and no further."""
    for path in page.page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_PATH], max_depth=1):
        left, bottom, right, top = path.get_bounds()
        if not top - bottom <= _THICKEST_STROKE < right - left:
            continue
        middle = (bottom + top) / 2
        first, last = (page.get_index(x, middle, _NEAR, 0) for x in (left + 2, right - 2))
        if first is None or last is None or last - first > right - left:
            continue
        for place in range(first, last + 1):
            start, foot, end, head = page.get_charbox(place, loose=True)
            through = foot + 0.3 * (head - foot) < middle < foot + 0.7 * (head - foot)
            if through and left < (start + end) / 2 < right:
                yield place
