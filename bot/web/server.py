"""HTTP servers, each on a thread of its own."""

import os
import socket
import threading

import uvicorn
from fastapi import FastAPI

from bot.web.access import is_loopback
from knowledge.errors import CopomError

_GRACE_SECONDS = 25  # longer than a question's deadline
_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    ("Content-Security-Policy", _POLICY),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "private, no-cache"),
]


class BackgroundServer:
    def __init__(self, app: FastAPI, listener: socket.socket, grace_seconds: int) -> None:
        self._socket = listener
        config = uvicorn.Config(
            app,
            headers=_HEADERS,
            server_header=False,
            log_config=None,
            log_level="warning",
            access_log=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=grace_seconds,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(
            target=self._server.run, args=([self._socket],), name="http", daemon=True
        )

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def start(self) -> None:
        """The socket already listens, so a request sent from now on is answered."""
        self._thread.start()

    def stop(self) -> None:
        """Take no more requests, and wait for those in hand."""
        self._server.should_exit = True
        if self.alive:
            self._thread.join()
        self._socket.close()


class WebServer(BackgroundServer):
    """Takes its port when it is made, so that a busy one is reported before any long work."""

    def __init__(self, app: FastAPI, host: str, port: int) -> None:
        if not (is_loopback(host) or app.state.has_token):
            raise CopomError(f"COPOM_HOST: {host} is not loopback, so set COPOM_API_TOKEN too.")
        super().__init__(app, _listen(host, port), _GRACE_SECONDS)
        self.port: int = self._socket.getsockname()[1]
        self.url = f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown host"
        raise CopomError(
            f"Can't listen on {host}:{port}: {reason}. Change --port, COPOM_PORT or COPOM_HOST."
        ) from error
    # Connections inherit this. Without it, each reply on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
