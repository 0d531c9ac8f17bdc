"""The JSON API. Nothing here changes what the bot knows or posts."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from bot.tables import csv_of_replies
from bot.web.rendering import csv_response
from bot.web.schemas import Answer, AskRequest, GapAnswer, Health, Problem
from bot.web.service import Asker, Serving
from knowledge.queries.model import Query as TypedQuery
from knowledge.reply import DocumentKind, Language, Reply

questions = APIRouter(
    responses={
        400: {
            "model": Problem,
            "description": "The question is too long, or has no table for CSV.",
        },
        401: {"model": Problem, "description": "The token is missing or wrong."},
        403: {"model": Problem, "description": "Sent by another site, or to an unknown host."},
        413: {"description": "The body is over 64 KB."},
        422: {"model": Problem, "description": "The request has the wrong shape."},
        429: {"model": Problem, "description": "Too many requests are in hand."},
        503: {"model": Problem, "description": "No generation is live, or a service is down."},
    }
)
probes = APIRouter()
monitoring = APIRouter()

KindParameter = Annotated[
    DocumentKind | None, Query(description="ata or comunicado. The newer by default.")
]
Meeting = Annotated[
    str, Query(description="Such as 279, jun/26 or penúltima. The latest by default.")
]


async def _responder(
    shape: Annotated[
        Literal["json", "csv"], Query(alias="format", description="csv gives the reply's tables.")
    ] = "json",
) -> Callable[[Reply], Response]:
    if shape == "csv":
        return lambda reply: csv_response(csv_of_replies([reply]), "copom")
    return lambda reply: JSONResponse(reply.to_json())


Respond = Annotated[Callable[[Reply], Response], Depends(_responder)]


@questions.post("/ask", response_model=Answer)
def ask(body: AskRequest, service: Serving, asker: Asker, respond: Respond) -> Response:
    """Answer a question, citing the sentences that say so."""
    return respond(service.desk.ask(body.question, user=asker, with_library=True))


@questions.post("/query", response_model=Answer)
def query(
    body: TypedQuery, service: Serving, respond: Respond, language: Language = "pt"
) -> Response:
    """Run a typed query. Its table has every row, and no model is called."""
    return respond(service.desk.query(body, language))


@questions.get("/gap", response_model=GapAnswer)
def gap(service: Serving, respond: Respond, meeting: Meeting = "") -> Response:
    """A meeting's decision and projections against the Focus survey."""
    return respond(service.desk.gap(meeting))


@questions.get("/digest", response_model=Answer)
def digest(
    service: Serving, respond: Respond, meeting: Meeting = "", document: KindParameter = None
) -> Response:
    """What a meeting's ata or comunicado changed."""
    return respond(service.desk.digest(meeting, document))


@probes.get("/health", responses={503: {"model": Health, "description": "A check fails."}})
def health(service: Serving, response: Response) -> Health:
    """503 unless there is a live generation and both Slack and the scheduler are running."""
    checks = dict(service.health())
    if all(checks.values()):
        return Health(status="ok", checks=checks)
    response.status_code = HTTPStatus.SERVICE_UNAVAILABLE
    return Health(status="failing", checks=checks)


@monitoring.get("/metrics", response_class=Response)
def metrics(service: Serving) -> Response:
    """Metrics in Prometheus's text format."""
    return Response(service.metrics(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
