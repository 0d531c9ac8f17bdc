"""The web application: its routes, who may use each, and how failures are told."""

from collections.abc import Callable, Mapping
from http import HTTPStatus
from importlib.metadata import version

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from bot.desk import Desk
from bot.web import api, asking, members, pages, themes
from bot.web.access import Access, Capacity
from bot.web.answers import SavedAnswers
from bot.web.rendering import NotFoundError, render, wording_for
from bot.web.service import BuildStatus, Service, service_of
from knowledge.errors import BadInputError, CopomError, NotReadyError
from knowledge.replies.wording import Wording, messages

MAX_BODY_BYTES = 64 * 1024
WAITING_PER_WORKER = 4


def create_app(
    desk: Desk,
    answers: SavedAnswers,
    *,
    health: Callable[[], Mapping[str, bool]],
    build_status: Callable[[], BuildStatus],
    metrics: Callable[[], bytes],
    token: str | None = None,
    public_url: str | None = None,
    workers: int = 4,
) -> FastAPI:
    app = FastAPI(
        title="copom",
        summary="Answers from the Copom's atas and comunicados and the Focus survey.",
        version=version("copom"),
        docs_url=None,  # both load their scripts from a CDN
        redoc_url=None,
        # FastAPI's own spans and logs would carry users' words; a question has its own trace.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.service = Service(desk, answers, health, build_status, metrics)
    app.state.has_token = bool(token)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.add_middleware(_refusing_long_bodies)

    access = Access(token, public_url)
    reader, member = Depends(access.reader), Depends(access.member)
    # Apart, so that the public pages can't crowd out questions, nor either the health check.
    answering = Depends(Capacity(workers, workers * WAITING_PER_WORKER).turn)
    reading = Depends(Capacity(running=2, waiting=32).turn)
    asker = [Depends(access.same_site), member, answering]
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    app.include_router(api.questions, dependencies=asker)
    app.include_router(api.probes, dependencies=[reader])
    app.include_router(api.monitoring, dependencies=[member])
    app.include_router(asking.home, dependencies=[member])
    app.include_router(asking.questions, dependencies=asker)
    for public in (pages.library, themes.page, members.page):
        app.include_router(public, dependencies=[reader, reading])

    for failure in (HTTPException, RequestValidationError, NotFoundError, CopomError, Exception):
        app.add_exception_handler(failure, _report)
    return app


def _refusing_long_bodies(app: ASGIApp) -> ASGIApp:
    """Starlette's limit answers a declared length in bare English, whatever the page's language."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        if int(request.headers.get("content-length", 0)) <= MAX_BODY_BYTES:
            await app(scope, receive, send)
        else:
            refusal = await _report(request, HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE))
            await refusal(scope, receive, send)

    return guarded


async def _report(request: Request, error: Exception) -> Response:
    """One line on what went wrong: a page for a browser, JSON for anything else."""
    status, detail = _explained(error)
    headers = error.headers if isinstance(error, HTTPException) else None
    if "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": detail}, status, headers)
    if isinstance(error, NotReadyError):
        # The reason for a failed build may name local paths, and this page may be public.
        build = (await service_of(request)).build_status()
        return render(request, "building", status, build=build, with_reason=False)
    say = wording_for(request)
    if isinstance(error, NotFoundError):
        detail = say(str(error))
    elif not isinstance(error, BadInputError):  # that one is already in the asker's language
        detail = say(
            f"status_{status}" if f"status_{status}" in messages("pages") else "status_404"
        )
    response = render(request, "problem", status, status=status, detail=detail)
    response.headers.update(headers or {})
    return response


def _explained(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException():
            return error.status_code, error.detail
        case NotFoundError():
            return HTTPStatus.NOT_FOUND, Wording("pages", "en")(str(error))
        case RequestValidationError():
            problem = error.errors()[0]
            place = ".".join(str(part) for part in problem["loc"] if isinstance(part, str))
            return HTTPStatus.UNPROCESSABLE_ENTITY, f"{place}: {problem['msg']}."
        case BadInputError():
            return HTTPStatus.BAD_REQUEST, str(error)
        case CopomError():
            return HTTPStatus.SERVICE_UNAVAILABLE, str(error)
        case _:
            return HTTPStatus.INTERNAL_SERVER_ERROR, "Something failed. The log has the details."
