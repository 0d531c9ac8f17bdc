"""A loopback Messages API that refuses what the real one refuses, and misbehaves on request.

A script is a list of steps, one a request: `anthropic_steps` makes the usual ones.
"""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.fakes.anthropic_checks import RefusedError, check_request, require
from tests.fakes.anthropic_steps import Raw, as_message, failure, sensible

MODELS = {"claude-haiku-5-5", "claude-haiku-4-5", "claude-sonnet-5-6", "claude-opus-5-6"}


class FakeAnthropic:
    key = "dummy-key"

    def __init__(self):
        self.requests = []
        self.refused = []  # why, for each request that the real API would refuse
        self.hung_up = threading.Event()  # a client gave up on a dripping response
        self.closing = threading.Event()
        self._steps = deque()
        self._default = sensible
        self._cached = set()
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *steps):
        self._steps.extend(steps)

    def always(self, step):
        """What follows the script."""
        self._default = step

    def respond(self, path, headers, request):
        if self.key not in (
            headers["x-api-key"],
            headers.get("authorization", "")[len("Bearer ") :],
        ):
            return failure(401, "invalid x-api-key")(request)
        if path != "/v1/messages" or request.get("model") not in MODELS:
            return failure(404)(request)
        try:
            require(headers.get("anthropic-version"), "anthropic-version is required")
            check_request(request)
        except RefusedError as refusal:
            self.refused.append(str(refusal))
            return failure(400, str(refusal))(request)
        with self._lock:
            self.requests.append(request)
            step = self._steps.popleft() if self._steps else self._default
            prefix = json.dumps([request.get("tools"), request.get("system")])
            seen = prefix in self._cached
            self._cached.add(prefix)
        outcome = step(request)
        if isinstance(outcome, Raw):
            return outcome
        message = as_message(request, outcome)
        if "cache_control" in prefix and "usage" not in outcome:
            kind = "cache_read_input_tokens" if seen else "cache_creation_input_tokens"
            message["usage"][kind] = len(prefix) // 4
        return Raw(json.dumps(message).encode())


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        fake = self.server.fake
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        raw = fake.respond(self.path, self.headers, request)
        if raw.delivery == "never":
            fake.closing.wait()
            return
        self.send_response(raw.status)
        self.send_header("content-type", raw.content_type)
        self.send_header("content-length", str(len(raw.body)))
        if raw.status == 429:
            self.send_header("retry-after", "600")
        self.end_headers()
        try:
            self._deliver(raw, fake.closing)
        except OSError:
            fake.hung_up.set()

    def _deliver(self, raw, closing):
        if raw.delivery != "drip":
            self.wfile.write(
                raw.body if raw.delivery == "whole" else raw.body[: len(raw.body) // 2]
            )
            return
        for byte in raw.body:
            self.wfile.write(bytes([byte]))
            if closing.wait(0.1):
                return

    def log_message(self, *_):
        pass
