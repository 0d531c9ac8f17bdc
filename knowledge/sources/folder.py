"""A folder as a source. docs/sources.md gives its layout."""

import hashlib
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from knowledge.errors import CopomError
from knowledge.progress import Progress, silent
from knowledge.sources import tables
from knowledge.sources.files import read_printed, signature_of
from knowledge.sources.items import read_document
from knowledge.sources.meeting_days import reconcile
from knowledge.sources.series import PRICES, SURVEYS, Survey
from knowledge.sources.snapshot import (
    ALL_PARTS,
    DOCUMENT_PARTS,
    DOCUMENTS,
    ENGLISH,
    DocumentId,
    FocusRow,
    RawDocument,
    Reading,
    Snapshot,
    SourcePart,
)

T = TypeVar("T")

PAGES = "comunicados/pages.csv"
PUBLIC_SITE = "https://www.bcb.gov.br"
_PAGE_URL = PUBLIC_SITE + "/controleinflacao/comunicadoscopom/{}"
_PATTERNS = (
    "*.csv",
    "*/*.csv",
    *(f"{kind.part}/[0-9]*" for kind in (*DOCUMENTS.values(), ENGLISH)),
)


def read_folder(path: Path) -> Snapshot:
    """Read a whole folder, or raise at its first unreadable file."""
    snapshot, faults = FolderSource(path).read()
    for fault in faults.values():
        raise CopomError(fault)
    return snapshot


class FolderSource:
    """Reads a file again only when it has changed."""

    def __init__(self, path: Path, *, invented: bool = False) -> None:
        self.path = path
        self._invented = invented
        self._lock = threading.Lock()
        self._cache: dict[Path, tuple[object, Any]] = {}

    def refresh(
        self,
        parts: Collection[SourcePart] = ALL_PARTS,
        progress: Progress = silent,
        rejected: Collection[DocumentId] = (),
    ) -> dict[SourcePart, str]:
        """Whoever keeps the folder fills it, so there is nothing to fetch."""
        return {}

    def fingerprint(self) -> str:
        files = sorted(map(str, chain.from_iterable(map(self.path.glob, _PATTERNS))))
        signatures = [(file, signature_of(Path(file))) for file in files]
        return hashlib.sha256(repr(signatures).encode()).hexdigest()[:16]

    def read(self) -> Reading:
        if not any((self.path / part).is_dir() for part in DOCUMENT_PARTS.values()):
            raise CopomError(
                f"{self.path} is not a folder with atas/ or comunicados/ in it; "
                "--source takes bcb, sample or such a folder."
            )
        with self._lock:
            return self._read()

    def focus_rows(self, survey: Survey) -> list[FocusRow]:
        """The rows of one Focus table; none if it is missing or unreadable."""
        with self._lock:
            return self._survey(survey, {})

    def _read(self) -> Reading:
        faults: dict[SourcePart, str] = {}
        documents = self._documents(faults)
        pages = self._table(PAGES, tables.read_page_ids, "comunicados", faults) or {}
        for meeting, page in pages.items():
            if found := documents.get(DocumentId("comunicado", meeting)):
                documents[found.id] = replace(found, page_url=_PAGE_URL.format(page))
        selic = self._table("selic.csv", tables.read_selic, "selic", faults) or []
        calendar = self._table("calendar.csv", tables.read_calendar, "calendar", faults) or {}
        focus = [row for survey in SURVEYS for row in self._survey(survey, faults)]
        prices = {
            index: months
            for index, series in PRICES.items()
            if (months := self._table(series.file, tables.read_prices, "prices", faults))
        }
        held = {
            document.claimed_meeting: document.date
            for document in documents.values()
            if document.claimed_meeting == document.id.meeting
        } | {move.meeting: move.date for move in selic if not move.between_meetings}
        calendar = reconcile(calendar, held)
        english = self._english(faults)
        snapshot = Snapshot(documents, selic, calendar, focus, self._invented, prices, english)
        return Reading(snapshot, faults)

    def _english(self, faults: dict[SourcePart, str]) -> dict[int, str]:
        """Of a meeting's two files, the text comes later in order, and so it is the one read."""
        files = {
            int(file.stem): file
            for file in sorted((self.path / ENGLISH.part).glob("[0-9]*"))
            if file.stem.isdecimal() and file.suffix.lower() in (".pdf", ".txt")
        }
        minutes = {}
        for meeting, file in sorted(files.items()):
            with _noting(faults, ENGLISH.part):
                minutes[meeting] = self._cached(read_printed, file)
        return minutes

    def _survey(self, survey: Survey, faults: dict[SourcePart, str]) -> list[FocusRow]:
        reader = partial(tables.read_focus, survey=survey)
        return self._table(survey.file, reader, survey.part, faults) or []

    def _documents(self, faults: dict[SourcePart, str]) -> dict[DocumentId, RawDocument]:
        documents: dict[DocumentId, RawDocument] = {}
        for kind, part in DOCUMENT_PARTS.items():
            for file in sorted((self.path / part).glob("[0-9]*.json")):
                with _noting(faults, part):
                    if not file.stem.isdecimal():
                        raise CopomError(f"{file}: name it by its meeting alone, like 280.json.")
                    key = DocumentId(kind, int(file.stem))
                    if key in documents:
                        raise CopomError(f"{file}: a second file for meeting {key.meeting}.")
                    reader = partial(read_document, filed_as=key)
                    beside = file.with_suffix(".txt"), file.with_suffix(".pdf")
                    documents[key] = self._cached(reader, file, *beside)
        return dict(sorted(documents.items()))

    def _table(
        self,
        name: str,
        reader: Callable[[Path], T],
        part: SourcePart,
        faults: dict[SourcePart, str],
    ) -> T | None:
        with _noting(faults, part):
            if (self.path / name).exists():
                return self._cached(reader, self.path / name)
        return None

    def _cached(self, reader: Callable[[Path], T], file: Path, *beside: Path) -> T:
        signatures = [signature_of(path) for path in (file, *beside)]
        if file not in self._cache or self._cache[file][0] != signatures:
            self._cache[file] = signatures, reader(file)
        value: T = self._cache[file][1]
        return value


@contextmanager
def _noting(faults: dict[SourcePart, str], part: SourcePart) -> Iterator[None]:
    """Keep a part's first fault, and go on."""
    try:
        yield
    except CopomError as error:
        faults.setdefault(part, str(error))
    except OSError as error:
        faults.setdefault(part, f"{error.filename}: {error.strerror}.")
