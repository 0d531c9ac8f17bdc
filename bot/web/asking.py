"""The ask page. Each answer is saved and shown at its own address, so a reload asks nothing."""

import datetime as dt
import logging
import re
import sqlite3
import time
from http import HTTPStatus
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from bot.desk import Desk
from bot.web.answers import SavedAnswer
from bot.web.pages import LiveCorpus
from bot.web.rendering import NotFoundError, render, root_of
from bot.web.service import Asker, Serving
from knowledge.clock import sao_paulo
from knowledge.errors import BadInputError, NotReadyError
from knowledge.facts.corpus import Corpus
from knowledge.reply import Citation, DocumentKind, Quote, Reply, Thread

log = logging.getLogger(__name__)

home = APIRouter(include_in_schema=False)
questions = APIRouter(include_in_schema=False)

# With a slash, anything is the argument. Without, "gap entre as projeções" is still a question.
_COMMAND = re.compile(
    r"/(?:copom-)?(gap|digest)\b(.*)"
    r"|(?:copom[ -])?(gap|digest|resumo) +(\S*\d\S*|pr[oó]xima|(?:pen)?[uú]ltima|next|latest)",
    re.IGNORECASE,
)


async def _form(request: Request) -> dict[str, str]:
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


def _saved(key: str, service: Serving) -> SavedAnswer:
    if answer := service.answers.get(key):
        return answer
    raise NotFoundError("no_answer")


PostedForm = Annotated[dict[str, str], Depends(_form)]
Saved = Annotated[SavedAnswer, Depends(_saved)]


@home.get("/")
def ask_page(request: Request, service: Serving) -> Response:
    try:
        corpus = service.desk.generation().corpus
    except NotReadyError:
        return render(request, "building", build=service.build_status(), with_reason=True)
    return _page(request, corpus)


@home.get("/answers/{key}")
def answer_page(request: Request, key: str, answer: Saved, corpus: LiveCorpus) -> Response:
    return _page(request, corpus, answer, key)


@questions.post("/")
def ask(
    request: Request, form: PostedForm, corpus: LiveCorpus, service: Serving, asker: Asker
) -> Response:
    question, key = form.get("question", "").strip(), form.get("after", "")
    earlier = service.answers.get(key)
    try:
        reply = _reply(service.desk, question, earlier.reply.thread if earlier else Thread(), asker)
    except BadInputError as error:
        return _page(request, corpus, earlier, key, typed=question, problem=str(error))
    return _kept(request, service, question, reply)


@questions.get("/answers/{key}/next/{number}")
def follow(
    request: Request, number: int, answer: Saved, service: Serving, asker: Asker
) -> Response:
    if number not in range(len(answer.reply.suggestions)):
        raise NotFoundError("no_answer")
    question = answer.reply.suggestions[number].question
    reply = service.desk.ask(question, thread=answer.reply.thread, user=asker, with_library=True)
    return _kept(request, service, question, reply)


@questions.get("/meeting")
def command(
    request: Request,
    service: Serving,
    number: str = "",
    show: str = "gap",
    document: DocumentKind | None = None,
) -> Response:
    if show == "digest":
        return _kept(request, service, f"digest {number}", service.desk.digest(number, document))
    return _kept(request, service, f"gap {number}", service.desk.gap(number))


def _reply(desk: Desk, question: str, thread: Thread, asker: str) -> Reply:
    if not (typed := _COMMAND.fullmatch(question)):
        return desk.ask(question, thread=thread, user=asker, with_library=True)
    name, argument = (part.strip() for part in typed.groups() if part is not None)
    return desk.gap(argument) if name.lower() == "gap" else desk.digest(argument)


def _kept(request: Request, service: Serving, question: str, reply: Reply) -> Response:
    answer = SavedAnswer(question=question, reply=reply.changed(data={}), saved=time.time())
    try:
        key = service.answers.keep(answer)
    except sqlite3.OperationalError as error:
        log.error("An answer could not be saved: %s. Is the disk full?", error)
        return _page(request, service.desk.generation().corpus, answer)
    return RedirectResponse(f"{root_of(request)}/answers/{key}", HTTPStatus.SEE_OTHER)


def _page(
    request: Request,
    corpus: Corpus,
    answer: SavedAnswer | None = None,
    key: str = "",
    *,
    typed: str = "",
    problem: str = "",
) -> Response:
    return render(
        request,
        "ask",
        HTTPStatus.BAD_REQUEST if problem else HTTPStatus.OK,
        invented=corpus.invented,
        corpus=corpus,
        answer=answer,
        key=key,
        given=answer and sao_paulo(dt.datetime.fromtimestamp(answer.saved, dt.UTC)),
        compared=answer and _compared(answer.reply),
        typed=typed,
        problem=problem,
    )


def _compared(reply: Reply) -> tuple[Citation, ...]:
    """A source in each of two documents of a kind that the reply sets side by side, new first."""
    quotes = [block for block in reply.blocks if isinstance(block, Quote)]
    reworded = [q.citations for q in quotes if {"added", "dropped"} & {r.style for r in q.runs}]
    for cited in (*reworded, [citation for quote in quotes for citation in quote.citations]):
        by_meeting = {citation.meeting: citation for citation in cited if citation.meeting}
        if len(by_meeting) == 2 and len({citation.document for citation in cited}) == 1:
            return tuple(by_meeting[meeting] for meeting in sorted(by_meeting, reverse=True))
    return ()
