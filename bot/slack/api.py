"""Slack's Web API, with its failures sorted into those worth another try and the rest."""

import logging
import re
import ssl
import threading
import time
from collections.abc import Callable
from functools import cached_property
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, TypeVar

from slack_sdk import WebClient, WebhookClient
from slack_sdk.errors import SlackApiError, SlackClientError
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from bot.settings import Settings
from bot.slack.elements import MAX_TEXT_CHARS, Json, clipped
from bot.slack.messages import Message
from jobs.outbox import RefusedError
from knowledge.errors import CopomError

log = logging.getLogger(__name__)
T = TypeVar("T")

_TIMEOUT_SECONDS = 10
_TRANSIENT = {"ratelimited", "rate_limited", "internal_error", "fatal_error", "request_timeout"}
_BAD_BLOCKS = {
    "invalid_blocks",
    "invalid_blocks_format",
    "invalid_attachments",
    "msg_blocks_too_long",
    "msg_too_long",
}
_backoff = wait_exponential(multiplier=0.25, max=15)


class SlackRefusedError(RefusedError):
    """Slack understood the call and said no. Trying again won't help."""

    def __init__(self, what: str, code: str) -> None:
        super().__init__(f"Slack refused {what}: {code}. Run `copom doctor`.")
        self.code = code


class SlackUnavailableError(CopomError):
    """Slack is down, slow or unintelligible. The call may have taken effect."""

    def __init__(self, what: str, cause: str) -> None:
        super().__init__(f"Slack did not answer {what}: {cause}.")


class RateLimitedError(SlackUnavailableError):
    """The call had no effect, and may be repeated after a wait."""

    def __init__(self, what: str, retry_after: float) -> None:
        super().__init__(what, "rate limited")
        self.retry_after = retry_after


class SlackApi:
    def __init__(self, settings: Settings) -> None:
        if settings.slack_bot_token is None:
            raise CopomError("SLACK_BOT_TOKEN is not set: see docs/setup.md.")
        self.client = WebClient(
            settings.slack_bot_token.get_secret_value(),
            base_url=str(settings.slack_api_url),
            timeout=_TIMEOUT_SECONDS,
            ssl=ssl.create_default_context(),  # else every call loads the certificates again
            retry_handlers=[],  # the SDK would resend a post that may have arrived
        )
        self._closed = threading.Event()

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def call(self, method: str, **arguments: object) -> Json:
        """One try. The reply's headers are under "headers"."""
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            response = getattr(self.client, method.replace(".", "_"))(**given)
        except SlackApiError as error:
            failed = error.response
            raise _failure(
                method, failed.status_code, failed.get("error"), failed.headers
            ) from None
        # The SDK raises the last two on a body that is cut short or is not a JSON object.
        except (OSError, HTTPException, SlackClientError, ValueError, AttributeError) as error:
            raise SlackUnavailableError(method, type(error).__name__) from None
        return {**response.data, "headers": {k.lower(): v for k, v in response.headers.items()}}

    def patiently(
        self,
        attempt: Callable[[], T],
        seconds: float,
        *,
        on: type[Exception] = SlackUnavailableError,
    ) -> T:
        """Keep trying while Slack is unavailable, for so long or until `close`."""
        deadline = time.monotonic() + seconds

        def pause(seconds: float) -> None:
            if self._closed.wait(seconds):
                raise SlackUnavailableError("in time", "the bot is stopping")

        return Retrying(
            retry=retry_if_exception_type(on),
            wait=_wait,
            stop=lambda state: time.monotonic() + state.upcoming_sleep > deadline,
            sleep=pause,
            reraise=True,
        )(attempt)

    def post(self, channel: str, message: Message, key: str, thread: str | None) -> str:
        """One try, which returns the `ts`. The message carries `key`, by which `find` knows it."""

        def send(content: Json) -> str:
            sent = self.call(
                "chat.postMessage",
                channel=channel,
                thread_ts=thread,
                metadata=_metadata(key),
                **content,
            )
            if "ts" not in sent:
                raise SlackUnavailableError("chat.postMessage", "its reply names no message")
            return str(sent["ts"])

        return _rich_or_plain(send, message)

    def post_once(
        self,
        channel: str,
        message: Message,
        key: str,
        thread: str | None,
        *,
        since: float,
        maybe_posted: bool,
        patience: float,
    ) -> str:
        """Slack has no idempotency key, so after a try whose outcome is unknown, look first."""

        def attempt() -> str:
            nonlocal maybe_posted
            try:
                if maybe_posted and (found := self.find(channel, key, thread, since=since)):
                    return found
            except SlackRefusedError as error:
                log.warning("Risking a repeat rather than silence. %s", error)
            try:
                return self.post(channel, message, key, thread)
            except SlackUnavailableError as error:
                maybe_posted = maybe_posted or not isinstance(error, RateLimitedError)
                raise

        return self.patiently(attempt, patience)

    def find(self, channel: str, key: str, thread: str | None, *, since: float) -> str | None:
        """The `ts` of our own post with this key, among the messages later than `since`."""
        method = "conversations.replies" if thread else "conversations.history"
        cursor = None
        while True:
            page = self.call(
                method,
                channel=channel,
                ts=thread,
                oldest=f"{since:.6f}",
                include_all_metadata=True,
                limit=200,
                cursor=cursor,
            )
            if "messages" not in page:
                raise SlackUnavailableError(method, "its reply lists no messages")
            for message in page["messages"]:
                keyed = message.get("metadata", {}).get("event_payload") == {"key": key}
                if keyed and message.get("bot_id") in (None, self._bot_id):
                    return str(message["ts"])
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                return None

    @cached_property
    def _bot_id(self) -> object:
        return self.call("auth.test").get("bot_id")

    def update(self, channel: str, ts: str, message: Message, key: str, *, patience: float) -> None:
        def send(content: Json) -> None:
            text = clipped(content["text"], MAX_TEXT_CHARS)
            # Without an empty list, Slack would keep showing the old blocks.
            edited = {"blocks": [], **content, "text": text}
            self.call("chat.update", channel=channel, ts=ts, metadata=_metadata(key), **edited)

        self.patiently(lambda: _rich_or_plain(send, message), patience)

    def whisper(
        self, channel: str, user: str, thread: str, message: Message, *, patience: float
    ) -> None:
        """Show a message in a thread to one user."""

        def send(content: Json) -> None:
            self.call("chat.postEphemeral", channel=channel, user=user, thread_ts=thread, **content)

        self.patiently(lambda: _rich_or_plain(send, message), patience)

    def respond(self, url: str, message: Message, *, patience: float) -> None:
        """Answer a command or a click privately, even where the bot is not a member."""

        def send(content: Json) -> None:
            self.hook(url, response_type="ephemeral", replace_original=False, **content)

        self.patiently(lambda: _rich_or_plain(send, message), patience)

    def hook(self, url: str, **body: object) -> None:
        """One try at a `response_url`. The address is a secret, and stays out of errors."""
        webhook = WebhookClient(url, _TIMEOUT_SECONDS, self.client.ssl, retry_handlers=[])
        try:
            response = webhook.send_dict(body)
        except (OSError, HTTPException, SlackClientError, ValueError) as error:
            raise SlackUnavailableError("a private reply", type(error).__name__) from None
        if response.status_code != HTTPStatus.OK:
            # These addresses give the error bare or as JSON, and bad blocks sometimes as a 500.
            named = next((code for code in _BAD_BLOCKS if code in response.body), response.body)
            raise _failure("a private reply", response.status_code, named, response.headers)

    def close(self) -> None:
        """End every wait for another try."""
        self._closed.set()


def _metadata(key: str) -> Json:
    return {"event_type": "copom_message", "event_payload": {"key": key}}


def _rich_or_plain(send: Callable[[Json], T], message: Message) -> T:
    try:
        return send(message.rich)
    except SlackRefusedError as error:
        if error.code not in _BAD_BLOCKS:
            raise
        log.warning("Slack refused the blocks (%s), so the message goes as text.", error.code)
        return send(message.plain)


def _failure(what: str, status: int, code: object, headers: dict[str, Any]) -> CopomError:
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        delay = next((str(v) for k, v in headers.items() if k.lower() == "retry-after"), "")
        return RateLimitedError(what, int(delay) if delay.isdecimal() else 1)
    if not (isinstance(code, str) and re.fullmatch(r"[a-z_]{1,60}", code)):
        return SlackUnavailableError(what, f"an unreadable reply with status {status}")
    down = code in _TRANSIENT or status >= HTTPStatus.INTERNAL_SERVER_ERROR or "unavailable" in code
    if down and code not in _BAD_BLOCKS:
        return SlackUnavailableError(what, code)
    return SlackRefusedError(what, code)


def _wait(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    return error.retry_after if isinstance(error, RateLimitedError) else _backoff(state)
