"""The Socket Mode half of the fake Slack: envelopes out, acknowledgements in."""

import json
import socket
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

from tests.waiting import wait_until


@dataclass
class Envelope:
    type: str
    payload: dict
    retry_attempt: int = 0
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    sent: float = 0
    acknowledged: bool = False


class _Connection(ServerConnection):
    # websockets takes the latency off the ping interval, and so floods a client that is slow once.
    latency = property(lambda _: 0, lambda *_: None)


class FakeSocket:
    def __init__(self):
        self.envelopes = {}
        self.opened = 0
        self.rivals = 0  # connections that `hello` reports besides the bot's own
        self._connections = []
        self._tickets = set()
        # Frequent pings wake the SDK's reader, which otherwise takes 3 s to notice a close.
        self._server = serve(
            self._serve,
            "127.0.0.1",
            0,
            ping_interval=0.05,
            ping_timeout=None,
            close_timeout=0.1,
            create_connection=_Connection,
        )
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    @property
    def connected(self):
        return bool(self._connections)

    def new_url(self):
        """An address that works once."""
        self._tickets.add(ticket := uuid.uuid4().hex)
        return f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}/link/?ticket={ticket}"

    def deliver(self, envelope):
        self.envelopes[envelope.id] = envelope
        wait_until(lambda: self.connected)
        envelope.sent = time.monotonic()
        frame = {
            "envelope_id": envelope.id,
            "type": envelope.type,
            "payload": envelope.payload,
            "accepts_response_payload": envelope.type != "events_api",
            "retry_attempt": envelope.retry_attempt,
            "retry_reason": "timeout" if envelope.retry_attempt else "",
        }
        self.send_raw(json.dumps(frame))
        return envelope

    def all_acknowledged(self):
        return all(envelope.acknowledged for envelope in self.envelopes.values())

    def redeliver(self, envelope):
        return self.deliver(Envelope(envelope.type, envelope.payload, envelope.retry_attempt + 1))

    def send_raw(self, frame):
        self._connections[-1].send(frame)

    def ask_to_reconnect(self):
        self.send_raw(json.dumps({"type": "disconnect", "reason": "refresh_requested"}))

    def drop(self):
        """Cut every connection without a word, as a network does."""
        connections, self._connections = self._connections, []
        for connection in connections:
            with suppress(OSError):
                connection.socket.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.drop()
        self._server.shutdown()

    def _serve(self, connection):
        ticket = connection.request.path.partition("ticket=")[2]
        if ticket not in self._tickets:
            return
        self._tickets.remove(ticket)
        with suppress(ConnectionClosed):
            connection.send(json.dumps({"type": "hello", "num_connections": 1 + self.rivals}))
            self._connections.append(connection)
            self.opened += 1
            for frame in connection:
                self.envelopes[json.loads(frame)["envelope_id"]].acknowledged = True
        with suppress(ValueError):
            self._connections.remove(connection)
