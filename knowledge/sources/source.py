"""What every source does, and which one a name means."""

from collections.abc import Collection
from pathlib import Path
from typing import Protocol

from knowledge.progress import Progress, silent
from knowledge.sources.folder import FolderSource
from knowledge.sources.snapshot import ALL_PARTS, DocumentId, Reading, SourcePart

SAMPLE = Path(__file__).with_name("sample")


class Source(Protocol):
    def refresh(
        self,
        parts: Collection[SourcePart] = ALL_PARTS,
        progress: Progress = silent,
        rejected: Collection[DocumentId] = (),
    ) -> dict[SourcePart, str]:
        """Fetch what is new, and return the parts that failed, with why.

        A document that is not published yet is no failure. The `rejected` ones on file are fetched
        again, whatever their age.
        """

    def read(self) -> Reading:
        """What is on file now. Raises `CopomError` if there is nothing at all."""

    def fingerprint(self) -> str:
        """A cheap value that changes whenever `read` would."""


def open_source(
    name: str, mirror: Path, *, bcb_url: str, focus_url: str, sgs_url: str | None = None
) -> Source:
    """Open "bcb", "sample" or a folder. Only the first uses the mirror and the addresses."""
    if name == "bcb":
        from knowledge.sources.bcb.mirror import Mirror  # only this source needs an HTTP client

        return Mirror(mirror, bcb_url, focus_url, sgs_url)
    if name == "sample":
        return FolderSource(SAMPLE, invented=True)
    return FolderSource(Path(name).expanduser())
