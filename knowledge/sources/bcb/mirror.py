"""The Banco Central as a source: a local folder, and the requests that keep it up to date."""

from collections.abc import Collection
from pathlib import Path

from filelock import FileLock

from knowledge.errors import CopomError
from knowledge.progress import Progress, silent
from knowledge.reply import DocumentKind
from knowledge.sources.bcb.documents import MirroredDocuments
from knowledge.sources.bcb.english import fetch_english
from knowledge.sources.bcb.files import write
from knowledge.sources.bcb.focus import fetch_focus
from knowledge.sources.bcb.meetings import fetch_calendar, fetch_selic
from knowledge.sources.bcb.prices import fetch_prices
from knowledge.sources.bcb.service import RemoteService, ServiceError, new_client
from knowledge.sources.folder import PUBLIC_SITE, FolderSource
from knowledge.sources.series import SURVEYS
from knowledge.sources.snapshot import ALL_PARTS, DOCUMENT_PARTS, DocumentId, Reading, SourcePart

_FORMAT = b"1\n"
_KINDS: dict[SourcePart, DocumentKind] = {part: kind for kind, part in DOCUMENT_PARTS.items()}
_PUBLIC_SGS = "https://api.bcb.gov.br"
_OTHER_SOURCES = "Try again, or use --source FOLDER, or --source sample for invented meetings."
_FOCUS_PATIENCE = 6  # Olinda's pages are large, and it is slow to start them


def sgs_beside(bcb_url: str) -> str:
    """SGS has a host of its own, but whatever stands in for the site stands in for it too."""
    return _PUBLIC_SGS if bcb_url.rstrip("/") == PUBLIC_SITE else bcb_url


class Mirror:
    def __init__(
        self,
        path: Path,
        bcb_url: str,
        focus_url: str,
        sgs_url: str | None = None,
        *,
        timeout: float = 10,
    ) -> None:
        self._path = path
        self._folder = FolderSource(path)
        self._bcb_url = bcb_url
        self._focus_url = focus_url
        self._sgs_url = sgs_url or sgs_beside(bcb_url)
        self._timeout = timeout

    def fingerprint(self) -> str:
        return self._folder.fingerprint()

    def read(self) -> Reading:
        self._prepare()
        reading = self._folder.read()
        if not reading.snapshot.documents:
            raise CopomError(f"Nothing was fetched from the Banco Central yet. {_OTHER_SOURCES}")
        return reading

    def refresh(
        self,
        parts: Collection[SourcePart] = ALL_PARTS,
        progress: Progress = silent,
        rejected: Collection[DocumentId] = (),
    ) -> dict[SourcePart, str]:
        """Refreshing every part also fills gaps and looks for corrections; anything less polls."""
        self._prepare()
        sweep = set(parts) == set(ALL_PARTS)
        failures: dict[SourcePart, str] = {}
        with new_client() as client:
            site = RemoteService(client, self._bcb_url, self._timeout)
            olinda = RemoteService(client, self._focus_url, self._timeout * _FOCUS_PATIENCE)
            services = {survey.part: olinda for survey in SURVEYS}
            services["prices"] = RemoteService(client, self._sgs_url, self._timeout)
            for part in (part for part in ALL_PARTS if part in parts):
                try:
                    # A lock for each part, so that a long download never delays a poll.
                    with FileLock(self._path / f".{part}.lock"):
                        self._fetch(part, services.get(part, site), sweep, progress, rejected)
                except ServiceError as error:
                    if not self._folder.read().snapshot.documents:
                        raise CopomError(
                            f"Can't get the Banco Central's documents: {error}. {_OTHER_SOURCES}"
                        ) from None
                    failures[part] = f"{error}."
        return failures

    def _fetch(
        self,
        part: SourcePart,
        service: RemoteService,
        sweep: bool,
        progress: Progress,
        rejected: Collection[DocumentId],
    ) -> None:
        # What can't be read is not on file, so a damaged file is fetched again.
        on_file = self._folder.read().snapshot
        if kind := _KINDS.get(part):
            trusted = (key for key in on_file.documents if key.kind == kind and key not in rejected)
            held = {key.meeting: on_file.documents[key] for key in trusted}
            shelf = MirroredDocuments(service, self._path, kind, held)
            (shelf.sweep if sweep or not held else shelf.poll)(progress)
        elif part == "selic":
            fetch_selic(service, self._path, on_file)
        elif part == "calendar":
            fetch_calendar(service, self._path, on_file)
        elif part == "english":
            fetch_english(service, self._path, on_file.english, progress)
        elif part == "prices":
            fetch_prices(service, self._path, on_file)
        else:
            for survey in (survey for survey in SURVEYS if survey.part == part):
                rows = self._folder.focus_rows(survey)
                fetch_focus(service, survey, self._path / survey.file, rows, progress)

    def _prepare(self) -> None:
        for folder in (*_KINDS, "english", "focus", "series"):
            (self._path / folder).mkdir(parents=True, exist_ok=True)
        marker = self._path / "format"
        with FileLock(self._path / ".format.lock"):
            if marker.exists() and marker.read_bytes() != _FORMAT:
                raise CopomError(
                    f"{self._path} was written by another version; delete it to fetch it again."
                )
            write(marker, _FORMAT)
