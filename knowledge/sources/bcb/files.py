"""Writing the mirror so that a reader, or a run after a crash, never meets half a file."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from knowledge.errors import CopomError
from knowledge.storage import replacing


def write(path: Path, content: bytes) -> None:
    """Replace a file in one step. An unchanged one is left alone, and so is the fingerprint."""
    if path.exists() and path.read_bytes() == content:
        return
    try:
        with replacing(path, path.with_name(f".{path.name}.draft")) as file:
            file.write(content)
    except OSError as error:
        raise CopomError(f"Can't write {path}: {error.strerror}.") from error


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    write(path, text.getvalue().encode())
