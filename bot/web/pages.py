"""The pages: ask, read, compare and chart."""

from http import HTTPStatus
from itertools import groupby
from typing import Annotated
from urllib.parse import parse_qs

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from bot.web.history import history_of
from bot.web.links import linked_passage
from bot.web.reading import anchors_of, neighbours_of, redline_paragraphs
from bot.web.rendering import render, wording_for
from bot.web.service import Asker, Serving
from knowledge.changes.redline import redline
from knowledge.changes.tables import marked_tables
from knowledge.documents.model import Document
from knowledge.errors import BadInputError, NotReadyError
from knowledge.facts.corpus import Corpus
from knowledge.replies.comparison import previous_document

home = APIRouter(include_in_schema=False)
questions = APIRouter(include_in_schema=False)
library = APIRouter(include_in_schema=False)


def _live_corpus(service: Serving) -> Corpus:
    return service.desk.generation().corpus


async def _typed_question(request: Request) -> str:
    form = parse_qs((await request.body()).decode(errors="replace"))
    return form.get("question", [""])[0].strip()


Live = Annotated[Corpus, Depends(_live_corpus)]
Typed = Annotated[str, Depends(_typed_question)]


@home.get("/")
def ask_page(request: Request, service: Serving) -> Response:
    try:
        corpus = _live_corpus(service)
    except NotReadyError:
        return render(request, "building", build=service.build_status(), with_reason=True)
    return _ask_page(request, corpus, question="")


@questions.post("/")
def answer_page(
    request: Request, question: Typed, corpus: Live, service: Serving, asker: Asker
) -> Response:
    try:
        reply = service.desk.ask(question, user=asker)
    except BadInputError as error:
        return _ask_page(request, corpus, HTTPStatus.BAD_REQUEST, question=question, problem=error)
    return _ask_page(request, corpus, question=question, reply=reply)


@library.get("/documents")
def documents_page(request: Request, corpus: Live) -> Response:
    days = corpus.calendar.days
    years = groupby(reversed(corpus.meetings), lambda meeting: days[meeting].year)
    return render(request, "documents", invented=corpus.invented, corpus=corpus, years=years)


@library.get("/{kind}/{meeting}")
def reader_page(
    request: Request, corpus: Live, kind: str, meeting: str, at: int = 0, quote: str = ""
) -> Response:
    document = _named(request, corpus, f"{kind}-{meeting}")
    earlier, later = neighbours_of(corpus, document)
    return render(
        request,
        "reader",
        invented=corpus.invented,
        document=document,
        anchors=anchors_of(document),
        is_citation=bool(quote),
        cited=linked_passage(document, at, quote) if quote else None,
        earlier=earlier,
        later=later,
        siblings=[other for other in corpus.documents_of(document.meeting) if other.kind != kind],
    )


@library.get("/redline")
def redline_page(request: Request, corpus: Live, old: str = "", new: str = "") -> Response:
    after = _named(request, corpus, new) if new else corpus.documents_of(corpus.latest)[-1]
    previous = previous_document(corpus, after.id) or after.id
    before = _named(request, corpus, old) if old else corpus.documents[previous]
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
def selic_page(request: Request, corpus: Live, years: Annotated[int, Query(ge=0)] = 5) -> Response:
    history = history_of(corpus, years, wording_for(request))
    return render(request, "selic", invented=corpus.invented, history=history, years=years)


@library.get("/docs")
def api_page(request: Request) -> Response:
    return render(request, "api", schema=request.app.openapi())


def _ask_page(request: Request, corpus: Corpus, code: int = 200, **values: object) -> Response:
    return render(request, "ask", code, invented=corpus.invented, corpus=corpus, **values)


def _named(request: Request, corpus: Corpus, name: str) -> Document:
    """The document that a name such as "ata-280" means."""
    for key in corpus.documents:
        if name == f"{key.kind}-{key.meeting}":
            return corpus.documents[key]
    raise HTTPException(HTTPStatus.NOT_FOUND, wording_for(request)("no_document"))
