"""The public pages: read, compare and chart."""

from itertools import groupby
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from bot.web.history import history_of
from bot.web.links import linked_passage
from bot.web.reading import anchors_of, neighbours_of, redline_paragraphs, sentence_ages, with_marks
from bot.web.rendering import NotFoundError, render, wording_for
from bot.web.service import Serving
from knowledge.changes.redline import redline
from knowledge.changes.tables import marked_tables
from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.replies.comparison import previous_document

library = APIRouter(include_in_schema=False)


def _live_corpus(service: Serving) -> Corpus:
    return service.desk.generation().corpus


LiveCorpus = Annotated[Corpus, Depends(_live_corpus)]


@library.get("/documents")
def documents_page(request: Request, corpus: LiveCorpus) -> Response:
    days = corpus.calendar.days
    years = groupby(reversed(corpus.meetings), lambda meeting: days[meeting].year)
    return render(request, "documents", invented=corpus.invented, corpus=corpus, years=years)


@library.get("/{kind}/{meeting}")
def reader_page(
    request: Request,
    corpus: LiveCorpus,
    kind: str,
    meeting: str,
    at: int = 0,
    quote: str = "",
    since: bool = False,
) -> Response:
    document = _named(corpus, f"{kind}-{meeting}")
    earlier, later = neighbours_of(corpus, document)
    return render(
        request,
        "reader",
        invented=corpus.invented,
        document=document,
        anchors=anchors_of(document),
        is_citation=bool(quote),
        cited=linked_passage(document, at, quote) if quote else None,
        with_marks=with_marks,
        since=since,
        ages=sentence_ages(corpus, document) if since or quote else {},
        days=corpus.calendar.days,
        earlier=earlier,
        later=later,
        siblings=[other for other in corpus.documents_of(document.meeting) if other.kind != kind],
    )


@library.get("/redline")
def redline_page(request: Request, corpus: LiveCorpus, old: str = "", new: str = "") -> Response:
    after = _named(corpus, new) if new else corpus.documents_of(corpus.latest)[-1]
    previous = previous_document(corpus, after.id) or after.id
    before = _named(corpus, old) if old else corpus.documents[previous]
    changes = redline(before, after)
    return render(
        request,
        "redline",
        invented=corpus.invented,
        corpus=corpus,
        old=before,
        new=after,
        kinds=[change.kind for change in changes],
        paragraphs=redline_paragraphs(changes),
        tables=[(shown, marked_tables(before, shown)) for shown in (after, before)],
    )


@library.get("/selic")
def selic_page(
    request: Request, corpus: LiveCorpus, years: Annotated[int, Query(ge=0)] = 5
) -> Response:
    history = history_of(corpus, years, wording_for(request))
    return render(request, "selic", invented=corpus.invented, history=history, years=years)


@library.get("/docs")
def api_page(request: Request) -> Response:
    return render(request, "api", schema=request.app.openapi())


def _named(corpus: Corpus, name: str) -> Document:
    """The document that a name such as "ata-280" means."""
    for key in corpus.documents:
        if name == f"{key.kind}-{key.meeting}":
            return corpus.documents[key]
    raise NotFoundError("no_document")
