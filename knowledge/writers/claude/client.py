"""One call to the Messages API that ends, by our own deadline, in a message or a `ModelError`."""

import contextvars
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Literal, TypeVar, cast

import anthropic
import httpx2
from anthropic.types import Message
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

from knowledge.errors import CopomError

Request = MessageCreateParamsNonStreaming
T = TypeVar("T")
FailureReason = Literal[
    "timeout",
    "unavailable",
    "rate_limited",
    "bad_key",
    "bad_request",
    "bad_response",
    "refusal",
    "budget",
    "user_rate",
    "cap",
    "prose",
    "internal",
]

_REASON_BY_STATUS: dict[int, FailureReason] = {
    401: "bad_key",
    402: "budget",
    403: "bad_key",
    408: "timeout",
    429: "rate_limited",
}


class ModelError(CopomError):
    """Why Claude gave no usable answer. It never repeats what the server said."""

    def __init__(self, reason: FailureReason, *, maybe_billed: bool = False) -> None:
        super().__init__(f"Claude gave no usable answer ({reason}).")
        self.reason = reason
        self.maybe_billed = maybe_billed


class Deadline:
    """A limit on total time. An HTTP timeout is not one: each byte that arrives restarts it."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def run(self, work: Callable[[], T]) -> T:
        """Wait for `work` until the deadline. Late work is left behind, and can't delay an exit."""
        if not self.remaining:
            raise ModelError("timeout")
        future: Future[T] = Future()

        def attempt() -> None:
            try:
                future.set_result(work())
            except Exception as error:  # noqa: BLE001 - raised again in the waiting thread
                future.set_exception(error)

        threading.Thread(target=contextvars.copy_context().run, args=[attempt], daemon=True).start()
        try:
            future.exception(self.remaining)
        except TimeoutError:
            raise ModelError("timeout", maybe_billed=True) from None
        return future.result()


class _LimitedBody(httpx2.SyncByteStream):
    """Ends a dripping response, so that a call which was left behind doesn't hold its thread."""

    def __init__(self, body: httpx2.SyncByteStream, seconds: float) -> None:
        self._body = body
        self._deadline = Deadline(seconds)

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._body:
            if not self._deadline.remaining:
                raise httpx2.ReadTimeout("The body took too long.")
            yield chunk

    def close(self) -> None:
        self._body.close()


def _limit_body(response: httpx2.Response) -> None:
    body = cast(httpx2.SyncByteStream, response.stream)
    response.stream = _LimitedBody(body, response.request.extensions["timeout"]["read"])


def connect(api_key: str, base_url: str | None = None) -> anthropic.Anthropic:
    return anthropic.Anthropic(
        api_key=api_key,
        base_url=base_url,
        # The SDK's retries obey any Retry-After, however long, and would escape the spend cap.
        max_retries=0,
        http_client=anthropic.DefaultHttpxClient(event_hooks={"response": [_limit_body]}),
    )


def send(client: anthropic.Anthropic, request: Request, deadline: Deadline) -> Message:
    """A well-formed message. Whether its stop reason will do is for the caller to say."""
    try:
        parsed: object = deadline.run(
            lambda: client.messages.create(**request, timeout=deadline.remaining)
        )
        # The SDK validates nothing, and hands back an HTML body as a string.
        fields = parsed.to_dict(warnings=False) if isinstance(parsed, Message) else parsed
        return Message.model_validate(fields)
    except anthropic.APIStatusError as error:
        otherwise: FailureReason = (
            "bad_request" if 400 <= error.status_code < 500 else "unavailable"
        )
        raise ModelError(_REASON_BY_STATUS.get(error.status_code, otherwise)) from None
    except (anthropic.AnthropicError, ValueError) as error:
        if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
            raise ModelError("unavailable") from None
        late = isinstance(error, anthropic.APITimeoutError)
        raise ModelError("timeout" if late else "bad_response", maybe_billed=True) from None


def final_text(message: Message) -> str:
    """The words of a message that ended of its own accord."""
    require_finished(message)
    return "".join(block.text for block in message.content if block.type == "text")


def require_finished(message: Message) -> None:
    match message.stop_reason:
        case "end_turn":
            return
        case "refusal":
            raise ModelError("refusal")
        case "max_tokens" | "model_context_window_exceeded" | "tool_use":
            raise ModelError("cap")
        case _:
            raise ModelError("bad_response")
