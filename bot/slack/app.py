"""The Bolt app on its socket, from start to stop."""

import logging
import math
import re
import threading
import time
from contextlib import suppress

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.error import BoltError
from slack_sdk.socket_mode.builtin import SocketModeClient

from bot.desk import Desk
from bot.settings import Settings
from bot.slack.api import SlackApi, SlackRefusedError, SlackUnavailableError
from bot.slack.elements import Json
from bot.slack.interactions import Interactions
from bot.slack.messages import FEEDBACK, NEXT, PASSAGE, SHARE
from bot.slack.questions import Questions
from bot.slack.store import SlackStore
from knowledge.errors import CopomError

log = logging.getLogger(__name__)

COMMAND = "/copom-gap"
EVENTS = ("app_mention", "message")
HOME_OPENED = "app_home_opened"
_PING_SECONDS = 3  # the SDK replaces a socket after four without a pong, and retries at this pace
_PROBE_SECONDS = 1
_READ_BYTES = 1 << 18  # the SDK recurses once a read, which a burst in small reads would overflow


class SlackBot:
    def __init__(self, settings: Settings, desk: Desk) -> None:
        if settings.slack_app_token is None:
            raise CopomError("SLACK_APP_TOKEN is not set: see docs/setup.md.")
        self._app_token = settings.slack_app_token.get_secret_value()
        self._api = SlackApi(settings)
        self._store = SlackStore(settings)
        self._questions = Questions(settings, desk, self._api, self._store)
        self._interactions = Interactions(settings, desk, self._api, self._store, self._questions)
        self._pools = (self._interactions.pool, *self._questions.pools)
        self._socket: SocketModeHandler | None = None
        self._connecting = threading.Lock()
        self._stopping = threading.Event()

    @property
    def healthy(self) -> bool:
        connected = self._socket is not None and self._socket.client.is_connected()
        return connected and all(pool.alive for pool in self._pools)

    def start(self) -> None:
        """Connect. A refused token is an error; if Slack is only down, keep trying meanwhile."""
        self._questions.resume()
        try:
            self._connect()
        except SlackUnavailableError as error:
            log.warning("%s Trying again in the background.", error)
            threading.Thread(target=self._keep_connecting, name="slack", daemon=True).start()

    def stop(self, grace_seconds: float = 10) -> None:
        """Take no more questions, give those in hand so long, and visibly fail the rest."""
        deadline = time.monotonic() + grace_seconds
        with self._connecting:
            self._stopping.set()
            if self._socket:
                self._socket.close()  # type: ignore[no-untyped-call]
        self._interactions.pool.drain(deadline)
        self._questions.stop(deadline)
        self._api.close()
        for pool in self._pools:
            pool.close()
        self._store.close()

    def _keep_connecting(self) -> None:
        try:
            self._api.patiently(self._connect, math.inf)
        except CopomError as error:
            log.error("%s", error)

    def _connect(self) -> None:
        with self._connecting:
            if self._stopping.is_set():
                return
            self._authenticate("SLACK_BOT_TOKEN", "auth.test")
            opened = self._authenticate(
                "SLACK_APP_TOKEN", "apps.connections.open", app_token=self._app_token
            )
            self._socket = SocketModeHandler(
                self._build_app(),
                self._app_token,
                logger=logging.getLogger("slack_sdk.socket_mode"),
                ping_interval=_PING_SECONDS,
                receive_buffer_size=_READ_BYTES,
            )
            self._socket.client.message_listeners.append(_warn_of_rivals)
            self._socket.client.wss_uri = opened.get("url", "")
            # From here the SDK reconnects by itself, even if this first handshake fails.
            self._socket.client.connect()
            threading.Thread(target=self._watch, args=[self._socket.client], daemon=True).start()

    def _watch(self, client: SocketModeClient) -> None:
        """Replace a socket that was cut, on which the SDK would spin for five of its pings."""
        while not self._stopping.wait(_PROBE_SECONDS):
            try:
                if session := client.current_session:
                    session.ping()
            except OSError:
                client.disconnect()
                with suppress(Exception):  # the SDK logs it, and keeps trying
                    client.connect_to_new_endpoint()

    def _authenticate(self, variable: str, method: str, **arguments: str) -> Json:
        try:
            return self._api.call(method, **arguments)
        except SlackRefusedError as error:
            raise CopomError(f"{variable}: Slack says {error.code}; see docs/setup.md.") from None

    def _build_app(self) -> App:
        # Bolt warns that it ignores SLACK_BOT_TOKEN when given a client, which holds that token.
        quiet = logging.getLogger("slack_bolt")
        quiet.setLevel(logging.ERROR)
        try:
            # Listeners only claim and queue. Running them before the acknowledgement means that
            # Slack resends an event which we died before recording.
            app = App(
                client=self._api.client,
                logger=quiet,
                process_before_response=True,
                request_verification_enabled=False,  # the socket's envelopes are not signed
            )
        except (BoltError, OSError) as error:
            raise SlackUnavailableError("auth.test", type(error).__name__) from None
        queued = self._interactions.listener
        for event in EVENTS:
            app.event(event)(lambda body: self._questions.receive(body))
        app.command(COMMAND)(queued(self._interactions.gap))
        app.action(re.compile(f"^{PASSAGE}-"))(queued(self._interactions.passage))
        app.action(re.compile(f"^{NEXT}-"))(queued(self._interactions.suggestion))
        app.event(HOME_OPENED)(queued(self._interactions.home))
        app.action(SHARE)(queued(self._interactions.share))
        app.action(FEEDBACK)(queued(self._interactions.feedback))
        return app


def _warn_of_rivals(_client: object, message: Json, _raw: str | None) -> None:
    # While a socket is being replaced, Slack counts the old one and the new.
    if message.get("type") == "hello" and message.get("num_connections", 1) > 1:
        log.warning("Another connection uses this Slack app, and may take some of the questions.")
