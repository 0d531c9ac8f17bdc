"""`serve`'s end of the control channel: see `bot.control`."""

import asyncio
import json
import logging
import socket
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import StreamingResponse

from bot.control import FOLDER, SOCKET, ControlRequest, Event, Operate
from bot.web.server import BackgroundServer
from knowledge.errors import BadInputError, CopomError

log = logging.getLogger(__name__)

_GRACE_SECONDS = 1  # a re-index can be cut at any point, so a stop doesn't wait for one


@contextmanager
def listening(data_dir: Path, operate: Operate) -> Iterator[None]:
    folder = data_dir / FOLDER
    folder.mkdir(exist_ok=True)
    folder.chmod(0o700)
    (folder / SOCKET).unlink(missing_ok=True)
    with chdir(folder):
        listener = socket.create_server(SOCKET, family=socket.AF_UNIX)
    server = BackgroundServer(_app(operate), listener, _GRACE_SECONDS)
    server.start()
    try:
        yield
    finally:
        server.stop()
        (folder / SOCKET).unlink(missing_ok=True)


def _app(operate: Operate) -> FastAPI:
    app = FastAPI(openapi_url=None, telemetry={"tracing": False, "metrics": False, "logs": False})

    @app.post("/")
    async def run(request: ControlRequest) -> StreamingResponse:
        loop, events = asyncio.get_running_loop(), asyncio.Queue[Event]()

        def tell(event: Event) -> None:
            with suppress(RuntimeError):  # `serve` is stopping
                loop.call_soon_threadsafe(events.put_nowait, event)

        async def lines() -> AsyncIterator[str]:
            while True:
                event = await events.get()
                yield json.dumps(event.model_dump(mode="json")) + "\n"  # in ASCII, with no U+2028
                if event.progress is None:
                    return

        # On a thread of its own, a re-index goes on though its terminal was closed.
        threading.Thread(target=_carry_out, args=(operate, request, tell), daemon=True).start()
        return StreamingResponse(lines(), media_type="application/jsonl")

    return app


def _carry_out(operate: Operate, request: ControlRequest, tell: Callable[[Event], None]) -> None:
    try:
        tell(Event(output=operate(request, lambda *step: tell(Event(progress=step)))))
    except CopomError as error:
        tell(Event(error=str(error), bad_input=isinstance(error, BadInputError)))
    except Exception:
        log.exception("`copom %s` failed.", request.operation)
        tell(Event(error="The running `copom serve` failed on that: see its log."))
