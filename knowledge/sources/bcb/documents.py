"""Mirroring the atas or the comunicados."""

import json
import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from pathlib import Path

from pydantic import BaseModel, Field

from knowledge.progress import Progress
from knowledge.reply import DocumentKind
from knowledge.sources.bcb.files import write, write_csv
from knowledge.sources.bcb.service import RemoteService, ServiceError
from knowledge.sources.folder import PAGES, PUBLIC_SITE
from knowledge.sources.items import Day, Item
from knowledge.sources.snapshot import DOCUMENT_PARTS, DOCUMENTS, Published, RawDocument
from knowledge.sources.tables import PAGE_COLUMNS

log = logging.getLogger(__name__)

SITE = "api/servico/sitebcb"
_EVERY = 1000
_RECENT = 3
_FAILURES_IN_A_ROW = 3
_TAG = re.compile(r"<[^<>]*>")
_PAGE_ID = re.compile(r"/comunicadoscopom/(\d+)$")


class _Listing(BaseModel):
    conteudo: list[Item] = Field(min_length=1)


class _Details(BaseModel):
    conteudo: list[Item]  # empty for a document that isn't published


class Publication(BaseModel):
    day: Day = Field(validation_alias="DataReferencia")
    title: str | None = Field(None, validation_alias="Titulo")
    file: str | None = Field(None, validation_alias="Url")
    page: str | None = Field(None, validation_alias="LinkPagina")


class _Publications(BaseModel):
    conteudo: list[Publication]


@dataclass(frozen=True)
class MirroredDocuments:
    """The documents of one kind in the mirror."""

    site: RemoteService
    mirror: Path
    kind: DocumentKind
    on_file: Mapping[int, RawDocument]

    def poll(self, progress: Progress) -> None:
        """Two requests: the list, then the new document or, failing one, the newest again."""
        listed = self._list(_RECENT)
        unseen = range(max(self.on_file) + 1, max(listed) + 1)
        self._fetch_all(sorted(unseen or [max(listed)], reverse=True), listed, progress)

    def sweep(self, progress: Progress) -> None:
        """Fetch every missing document, newest first, and the recent ones again for corrections."""
        listed = self._list(_EVERY)
        meetings = range(max(listed), min(*listed, DOCUMENTS[self.kind].first_meeting) - 1, -1)
        recent = meetings[:_RECENT]
        wanted = [m for m in meetings if m in recent or m not in self.on_file]
        self._fetch_all(wanted, listed, progress)
        if self.kind == "comunicado":
            self._look_up_pages(listed)

    def _list(self, count: int) -> dict[int, Item]:
        path = f"{SITE}/copom/{DOCUMENT_PARTS[self.kind]}"
        items = self.site.json(path, {"quantidade": count}, _Listing).conteudo
        return {item.meeting: item for item in items}

    def _fetch_all(self, meetings: list[int], listed: dict[int, Item], progress: Progress) -> None:
        fetch_each(self.kind, meetings, partial(self._fetch, listed=listed), progress)

    def _fetch(self, meeting: int, listed: dict[int, Item]) -> None:
        item = self._details(meeting, listed.get(meeting))
        if item is None or not (item.html or item.pdf_url):
            # The newest may be listed a moment before its text is there.
            if meeting in self.on_file or (meeting in listed and meeting < max(listed)):
                raise ServiceError("it is published, but the reply was empty")
            return
        if item.meeting != meeting:
            raise ServiceError(f"the reply was meeting {item.meeting}'s")
        held = self.on_file.get(meeting)
        if held and held.format == "html" and _length(item.html) < _length(held.body.decode()) / 2:
            raise ServiceError("the reply lacks most of the text on file")
        path = self.mirror / DOCUMENT_PARTS[self.kind] / f"{meeting:03}.json"
        if item.pdf_url and not item.html:
            # The PDF goes first: the JSON is what puts a document on file.
            write(path.with_suffix(".pdf"), self.site.pdf(item.pdf_url))
        write(path, json.dumps(item.as_served(self.kind), ensure_ascii=False, indent=1).encode())

    def _details(self, meeting: int, listed: Item | None) -> Item | None:
        path = f"{SITE}/copom/{DOCUMENT_PARTS[self.kind]}_detalhes"
        try:
            items = self.site.json(path, {"nro_reuniao": meeting}, _Details).conteudo
        except ServiceError as error:
            # One public client reports this status for the atas that exist only as a PDF.
            only_pdf = self.kind == "ata" and error.status == HTTPStatus.INTERNAL_SERVER_ERROR
            if only_pdf and listed and meeting not in self.on_file:
                for publication in publications(self.site, DOCUMENTS["ata"]):
                    if publication.day == listed.date and publication.file:
                        url = f"{PUBLIC_SITE}{publication.file}"
                        return listed.model_copy(update={"pdf_url": url})
            raise
        return items[0] if items else None

    def _look_up_pages(self, listed: dict[int, Item]) -> None:
        """Find the comunicados' page ids. Without them links go to the listing: no fault."""
        newest = self.on_file.get(max(listed))
        if newest and newest.page_url:
            return
        try:
            found = publications(self.site, DOCUMENTS["comunicado"])
        except ServiceError as error:
            log.info("No page ids for the comunicados: %s", error)
            return
        meeting_on = {item.date: meeting for meeting, item in listed.items()}
        pages = {
            meeting_on[publication.day]: page[1]
            for publication in found
            if publication.day in meeting_on and (page := _PAGE_ID.search(publication.page or ""))
        }
        if len(pages) > sum(bool(document.page_url) for document in self.on_file.values()):
            write_csv(self.mirror / PAGES, PAGE_COLUMNS, sorted(pages.items()))


def publications(site: RemoteService, published: Published) -> list[Publication]:
    query = {"quantidade": _EVERY, "filtro": ""}
    return site.json(f"{SITE}/{published.listing}/ultimas", query, _Publications).conteudo


def fetch_each(
    name: str, meetings: list[int], fetch: Callable[[int], None], progress: Progress
) -> None:
    """Go on past a bad document, but give up on a service that is down."""
    failures: list[str] = []
    in_a_row = 0
    for done, meeting in enumerate(meetings, start=1):
        try:
            fetch(meeting)
            in_a_row = 0
        except ServiceError as error:
            failures.append(f"{name} {meeting}: {error}")
            in_a_row += 1
            if in_a_row == _FAILURES_IN_A_ROW:
                break
        if len(meetings) > _RECENT:
            progress(f"Fetching {name.removesuffix('s')}s", done, len(meetings))
    if failures:
        raise ServiceError(failures[0])


def _length(html: str | None) -> int:
    return len(_TAG.sub("", html or ""))
