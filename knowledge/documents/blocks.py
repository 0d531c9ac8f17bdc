"""What every format is read into, before its parts are told apart."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from knowledge.text import RAISED_DIGITS

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b-\u200f\u2060\ufeff]")
_RAISED = str.maketrans("0123456789ao", f"{RAISED_DIGITS}ªº")

BlockKind = Literal["text", "heading", "front", "note", "table"]
"""What the format itself says of a block. `front` is a cover page or a line of the summary."""


@dataclass(frozen=True, slots=True)
class TextBlock:
    text: str
    kind: BlockKind = "text"
    rows: tuple[tuple[str, ...], ...] = ()
    page: int | None = None
    number: int | None = None  # of an item in a list that the format itself numbers


def table_block(rows: list[tuple[str, ...]], page: int | None = None) -> TextBlock:
    return TextBlock(" ".join(map(row_text, rows)), "table", tuple(rows), page)


def row_text(cells: tuple[str, ...]) -> str:
    return " | ".join(filter(None, cells))


def raised(mark: str) -> str:
    """A footnote's mark or an ordinal's letter, as it is printed."""
    return mark.translate(_RAISED)


def tidy(text: str) -> str:
    """Composed accents, single spaces and nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split()).replace(
        " ,", ","
    )
