"""What is in the library's folder, without ever leaving it."""

import os
import stat
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from knowledge.library.formats import FORMATS, UnreadableError

MOST_BYTES = 50 * 2**20
_LEFTOVERS = ("thumbs.db", "desktop.ini", ".tmp", ".part", ".crdownload", "~")


@dataclass(frozen=True)
class FolderEntry:
    name: str  # its path in the folder, as people see it
    path: Path
    signature: str = ""  # changes when the file does
    modified: float = 0
    size: int = 0
    fault: str = ""

    def read(self) -> bytes:
        """The very file that was listed, or nothing: it may be changing, or swapped for a link."""
        try:
            with open(self.path, "rb", opener=_without_blocking) as file:
                data = file.read(MOST_BYTES + 1)
                if _signature(os.fstat(file.fileno())) != self.signature:
                    raise UnreadableError("it is still being written")
        except OSError as error:
            raise UnreadableError(_cause(error)) from None
        return data


def entries(folder: Path) -> Iterator[FolderEntry]:
    """Every file but the hidden ones, and what editors and browsers leave about."""
    errors: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=errors.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for name in files + links:
            if not (name.startswith((".", "~$")) or name.lower().endswith(_LEFTOVERS)):
                yield look_at(folder, Path(parent, name))
    for error in errors:
        path = Path(error.filename)
        yield FolderEntry(_name(folder, path), path, fault=_cause(error))


def look_at(folder: Path, path: Path) -> FolderEntry:
    name, target = _name(folder, path), Path(os.path.realpath(path))
    if not target.is_relative_to(folder.resolve()):
        return FolderEntry(name, path, fault="a link that leads out of the folder")
    try:
        found = target.lstat()
    except OSError as error:
        return FolderEntry(name, path, fault=_cause(error))
    if not stat.S_ISREG(found.st_mode):
        return FolderEntry(name, path, fault="not a plain file")
    if path.suffix.lower() not in FORMATS:
        return FolderEntry(name, path, fault="not PDF, Word (.docx), Markdown, text, HTML or CSV")
    if found.st_size > MOST_BYTES:
        return FolderEntry(name, path, fault=f"over {MOST_BYTES >> 20} MB: split it")
    return FolderEntry(name, path, _signature(found), found.st_mtime, found.st_size)


def _name(folder: Path, path: Path) -> str:
    name = os.fsencode(path.relative_to(folder)).decode(errors="backslashreplace")
    return "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", name))


def _signature(found: os.stat_result) -> str:
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"


def _cause(error: OSError) -> str:
    return f"it can't be opened ({error.strerror})"


def _without_blocking(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NONBLOCK)
