"""CSV as people and spreadsheets save it: any order of columns, and `,`, `;` or tabs."""

import csv
import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from knowledge.errors import CopomError
from knowledge.sources.files import read_text
from knowledge.text import fold

T = TypeVar("T")


def read_rows(
    path: Path, convert: Callable[..., T], columns: tuple[str, ...], optional: tuple[str, ...] = ()
) -> Iterator[T]:
    """Call `convert` with the named cells of each row. Its ValueError gains the line."""
    header, rows = _table(path, columns)
    places = [header.get(fold(name)) for name in columns + optional]
    width = max(header.values()) + 1
    for line, cells in rows:
        try:
            if len(cells) < width or any(cells[width:]):
                raise ValueError(f"{len(cells)} cells under a header of {width}")
            yield convert(*("" if place is None else cells[place].strip() for place in places))
        except ValueError as error:
            raise CopomError(f"{path}, line {line}: {error}.") from None


def _table(
    path: Path, columns: tuple[str, ...]
) -> tuple[dict[str, int], Iterator[tuple[int, list[str]]]]:
    """Each column's place, and the rows with their line numbers.

    The header is the first line that names the columns, and it shows which delimiter is in use.
    """
    text = read_text(path)
    wanted = {fold(name) for name in columns}
    for line, heading in enumerate(io.StringIO(text), start=1):
        for delimiter in ",;\t":
            names = [fold(name.strip('" \n')) for name in heading.split(delimiter)]
            if wanted <= set(names):
                header = {name: place for place, name in enumerate(names) if name}
                return header, _cells(path, text, delimiter, after=line)
    raise CopomError(f"{path}: no header line with the columns {', '.join(columns)}.")


def _cells(path: Path, text: str, delimiter: str, after: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if reader.line_num > after and "".join(cells).strip():
                yield reader.line_num, cells
    except csv.Error as error:
        raise CopomError(f"{path}, line {reader.line_num}: {error}.") from None
