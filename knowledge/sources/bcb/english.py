"""Mirroring the English minutes. The text is kept, and not the PDF that is twenty times larger."""

import re
from collections.abc import Collection
from http import HTTPStatus
from pathlib import Path

from knowledge.progress import Progress
from knowledge.sources.bcb.documents import fetch_each, publications
from knowledge.sources.bcb.files import write
from knowledge.sources.bcb.service import RemoteService, ServiceError
from knowledge.sources.files import text_of_pdf
from knowledge.sources.snapshot import ENGLISH

_TITLE = re.compile(r"\s*(\d{1,3}) ?(?:st|nd|rd|th)\b")  # the listing has no other number


def fetch_english(
    site: RemoteService, mirror: Path, on_file: Collection[int], progress: Progress
) -> None:
    """Every one that is missing, newest first, and the newest again for corrections."""
    files = _listed(site)
    if on_file and not files:
        raise ServiceError("the list of English minutes was empty")

    def fetch(meeting: int) -> None:
        try:
            pdf = site.pdf(files[meeting])
        except ServiceError as error:
            if error.status == HTTPStatus.NOT_FOUND:  # listed early, or a dead link
                return
            raise
        if not (text := text_of_pdf(pdf)):
            raise ServiceError("its PDF holds no text")
        write(mirror / ENGLISH.part / f"{meeting:03}.txt", text.encode())

    wanted = [m for m in sorted(files, reverse=True) if m == max(files) or m not in on_file]
    fetch_each("English minutes", wanted, fetch, progress)


def _listed(site: RemoteService) -> dict[int, str]:
    try:
        listing = publications(site, ENGLISH)
    except ServiceError as error:
        if error.status == HTTPStatus.NOT_FOUND:  # a stand-in for the site may not offer them
            return {}
        raise
    files = {
        int(title[1]): item.file
        for item in reversed(listing)
        if item.file and (title := _TITLE.match(item.title or ""))
    }
    return {m: file for m, file in files.items() if m >= ENGLISH.first_meeting} or files
