"""The library, kept in step with its folder. It shares no lock with the Copom's documents."""

import threading
import time
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property, partial
from itertools import takewhile
from pathlib import Path

from knowledge.library.folder import FolderEntry, entries, look_at
from knowledge.library.formats import UnreadableError
from knowledge.library.reader import Indexed, read_apart
from knowledge.library.shelf import File, Shelf
from knowledge.progress import Progress, silent

SAMPLE = Path(__file__).with_name("sample")
_TASK = "Reading the library"
_TITLE_LINES = 3

Forget = Callable[[Collection[str]], None]
"""Erases whatever was kept of any file whose id is not among these."""


class Library:
    def __init__(self, folder: Path | None, store: Path, forget: Forget = lambda ids: None) -> None:
        """With no folder it is empty, and a sync erases what an earlier one left."""
        self.folder, self._forget = folder, forget
        self.shelf = Shelf(store)
        self.listed = self.shelf.files()  # in memory, so that no question waits for a sync
        self._syncing = threading.Lock()
        self._tried: set[str] = set()  # so a file that fails is read once a process
        self._erased = False  # a killed run may have left an erasure half done
        self._forget_again = False

    @property
    def files(self) -> list[File]:
        """Those that can be searched."""
        return [file for file in self.listed if self.folder and not file.fault]

    @cached_property
    def frequencies(self) -> dict[str, int]:
        return self.shelf.frequencies()

    def still_has(self, file: File) -> bool:
        """Whether it is in the folder, unchanged: one that just went is not quoted meanwhile."""
        if self.folder is None or not file.path.is_relative_to(self.folder):
            return False
        return look_at(self.folder, file.path).signature == file.signature

    def sync(self, progress: Progress = silent, *, quiet_seconds: float = 0) -> None:
        """Erase what went, then read what is new, leaving what changed in the last seconds."""
        with self._syncing:
            if self._forget_again:  # an answer that was under way may have been saved since
                self._forget({file.id for file in self.files})
                self._forget_again = False
            present = {entry.path: entry for entry in entries(self.folder)} if self.folder else {}
            self._erase([file for file in self.listed if file.path not in present])
            known = {file.path: file for file in self.listed}
            due = [
                entry
                for entry in present.values()
                if self._differs(entry, known.get(entry.path))
                and not 0 <= time.time() - entry.modified < quiet_seconds
            ]
            # Small files first, as a large one is the likeliest to be slow.
            for done, entry in enumerate(sorted(due, key=lambda entry: entry.size)):
                waiting = partial(progress, _TASK, done, len(due))
                waiting()
                self._take(entry, waiting)
                self._erased &= entry.path not in known
            self._erase([])
            if due:
                progress(_TASK, len(due), len(due))

    def ensure_read(self) -> None:
        """For a first question, where neither the schedule nor `copom reindex` has run."""
        if not (self.listed or self._syncing.locked()):
            self.sync()

    def close(self) -> None:
        self.shelf.close()

    def _differs(self, entry: FolderEntry, file: File | None) -> bool:
        if file is None or entry.signature != file.signature:
            return True
        if entry.fault:
            return entry.fault != file.fault
        return bool(file.fault) and entry.signature not in self._tried

    def _take(self, entry: FolderEntry, waiting: Callable[[], None]) -> None:
        indexed: Indexed = []
        try:
            if not entry.fault:
                data = entry.read()
                self._tried.add(entry.signature)
                indexed = read_apart(data, entry.path.suffix.lower(), waiting)
        except UnreadableError as error:
            entry = replace(entry, fault=str(error))
        self.shelf.put(entry, indexed, _title(indexed))
        self._refresh()

    def _erase(self, gone: list[File]) -> None:
        if gone or not self._erased:
            self._erased = False
            self.shelf.remove(gone)
            self._refresh()
            self._forget({file.id for file in self.files})
            self._erased = self._forget_again = True

    def _refresh(self) -> None:
        self.listed = self.shelf.files()
        vars(self).pop("frequencies", None)


def _title(indexed: Indexed) -> str:
    opening = (excerpt for excerpt, _ in indexed[:_TITLE_LINES])
    return "\n".join(each.text for each in takewhile(lambda e: e.text == e.heading, opening))
