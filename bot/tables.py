"""Tables outside a reply: whether one fits a phone, and its CSV, which is safe in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from knowledge.errors import BadInputError
from knowledge.reply import Language, Reply, Table

Rows = Sequence[Sequence[str]]

_NARROW = 38  # the characters across a phone, or Slack's thread pane
_FIGURE = re.compile(r"[-−+]?\d+(?:[.,]\d+)*%?")
# Where a formula would begin: also after a separator, as the spreadsheet may split on another.
_FORMULA = re.compile(r"(^|[,;\t\r\n])(?=[\s\"]*[-=+@])")


def is_wide(rows: Rows) -> bool:
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return sum(widths) + 2 * (len(widths) - 1) > _NARROW


def csv_of(tables: Iterable[Rows], language: Language) -> bytes:
    """With a blank line between tables. Where the comma is the decimal mark, `;` separates."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if language == "pt" else ",")
    for rows in tables:
        writer.writerows([[]] if text.tell() else [])
        writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles the accents


def csv_of_replies(replies: Sequence[Reply]) -> bytes:
    tables = [block for reply in replies for block in reply.blocks if isinstance(block, Table)]
    if not tables:
        raise BadInputError(f"The reply has no table: {replies[0].text.splitlines()[0]}")
    return csv_of(((table.header, *table.rows) for table in tables), replies[0].language)


def _inert(cell: str) -> str:
    if _FIGURE.fullmatch(cell):
        return cell.replace("−", "-").removeprefix("+")
    return _FORMULA.sub(r"\1'", cell)
