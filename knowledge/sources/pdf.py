"""The text of a PDF, page by page."""

import re
import threading

import pypdfium2

_PDFIUM = threading.Lock()  # it isn't thread-safe, even across documents
_AFTER_CRASE = re.compile(r"(?:(?<=\bà)|(?<=\bàs))(?=\w)")
_BETWEEN_LETTERS = re.compile(r"(?<=[a-z,–])(?=[a-z])")
_NUMBER_END = re.compile(r"[0-9](?![0-9]{2}|[0-9]?[.,][0-9])")
_SMALL = 0.87  # a mark's height, as a share of the line's
_NARROWEST_SPACE = 0.07  # as a share of the line's height


def page_texts(
    pdf: bytes, *, marks_raised: bool = False, every_gap: bool = False
) -> list[str] | None:
    """None when the bytes are not a PDF that can be opened.

    `marks_raised` keeps footnote marks as "²", or they would turn "5,30" into "5,302".
    `every_gap` looks for a lost space between any two letters, which is slow.
    """
    gaps = _BETWEEN_LETTERS if every_gap else _AFTER_CRASE
    try:
        with _PDFIUM, pypdfium2.PdfDocument(pdf) as document:
            return [_text_of(page.get_textpage(), marks_raised, gaps) for page in document]
    except pypdfium2.PdfiumError:
        return None


def _text_of(page: pypdfium2.PdfTextPage, marks_raised: bool, gaps: re.Pattern[str]) -> str:
    def space_if_apart(place: re.Match[str]) -> str:
        _, bottom, right, top = page.get_charbox(place.start() - 1, loose=True)
        left = page.get_charbox(place.start(), loose=True)[0]
        return " " if left - right > _NARROWEST_SPACE * (top - bottom) else ""

    def raised_if_so(digit: re.Match[str]) -> str:
        _, bottom, _, top = page.get_charbox(digit.start(), loose=True)
        for place in range(max(digit.start() - 2, 0), min(digit.end() + 3, len(digit.string))):
            _, base, _, cap = page.get_charbox(place, loose=True)
            if top - bottom < _SMALL * (cap - base) and 0.2 < (bottom - base) / (cap - base) < 0.8:
                return "⁰¹²³⁴⁵⁶⁷⁸⁹"[int(digit[0])]
        return digit[0]

    text = page.get_text_range()
    if marks_raised:
        text = _NUMBER_END.sub(raised_if_so, text)
    # On a tight line PDFium misses a space, as after "à" and "às", though the page shows it.
    text = gaps.sub(space_if_apart, text)
    # It also joins a line that ends in a hyphen to the next, with U+FFFE for the hyphen.
    return text.replace("\ufffe", "-")
