"""Gathering the spans of one piece of work, and reading them as a trace."""

import datetime as dt
import json
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from opentelemetry.context import Context
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor
from opentelemetry.trace import Status, format_trace_id

from bot.telemetry.traces import Trace, TraceStep
from knowledge.tracing import PREFIX

_KINDS = ("reindex", "question")
_OUR_OWN_WORDS = {"status", "writer", "generation", "intent", "user", "channel", "model"}
_OUR_OWN_WORDS |= {"error.type", "gen_ai.operation.name", "gen_ai.request.model"}


class Gatherer(SpanProcessor):
    """Hands each root span to the listeners when it ends, with its descendants after it."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[Sequence[ReadableSpan]], None]] = []
        self._families: dict[int, list[Span]] = {}  # shared by all the spans under one root
        self._gates: set[int] = set()
        self._lock = threading.Lock()

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        with self._lock:
            if span.parent is None or span.parent.is_remote:
                self._families[_id(span)] = [span]
            # The gate's hundred trial questions would bury the re-index and skew the latencies.
            elif (parent := span.parent.span_id) in self._families and parent not in self._gates:
                family = self._families[_id(span)] = self._families[parent]
                family.append(span)
                if span.name == "gate":
                    self._gates.add(_id(span))

    def on_end(self, span: ReadableSpan) -> None:
        with self._lock:
            family = self._families.get(_id(span))
            if family is None or _id(family[0]) != _id(span):
                return
            for member in family:
                del self._families[_id(member)]
                self._gates.discard(_id(member))
        for listener in self.listeners:
            listener([member for member in family if member.end_time])

    def family(self, span_id: int) -> Sequence[ReadableSpan]:
        """The spans under the same root as this one. It grows until that root ends."""
        with self._lock:
            return self._families.get(span_id, [])


def without_private_words(family: Sequence[ReadableSpan]) -> Sequence[ReadableSpan]:
    """If any of it is private, only figures and the few names that we chose ourselves are kept."""
    if not any(f"{PREFIX}private" in (span.attributes or {}) for span in family):
        return family

    def is_harmless(name: str, value: object) -> bool:
        return isinstance(value, int | float) or name.removeprefix(PREFIX) in _OUR_OWN_WORDS

    return [keeping(span, is_harmless) for span in family]


def keeping(span: ReadableSpan, wanted: Callable[[str, object], bool]) -> ReadableSpan:
    """Events and a status's description carry exceptions' messages, so they are never kept."""
    return ReadableSpan(
        span.name,
        span.context,
        span.parent,
        span.resource,
        {name: value for name, value in (span.attributes or {}).items() if wanted(name, value)},
        kind=span.kind,
        status=Status(span.status.status_code),
        start_time=span.start_time,
        end_time=span.end_time,
        instrumentation_scope=span.instrumentation_scope,
    )


def is_ours(span: ReadableSpan) -> bool:
    """The Anthropic SDK makes spans too."""
    return span.instrumentation_scope is not None and span.instrumentation_scope.name == "copom"


def duration_ms(span: ReadableSpan) -> float:
    return round(((span.end_time or 0) - (span.start_time or 0)) / 1e6, 2)


def timings_ms(family: Sequence[ReadableSpan], span_id: int) -> dict[str, float]:
    """The time of one span as "total", and that of each kind of stage inside it."""
    top = next((span for span in family if _id(span) == span_id), None)
    timings: dict[str, float] = defaultdict(float)
    for span, depth in _walk(family, top) if top else ():
        if is_ours(span) and span.end_time:
            timings[span.name if depth else "total"] += duration_ms(span)
    return {name: round(total, 2) for name, total in timings.items()}


def as_trace(family: Sequence[ReadableSpan]) -> Trace | None:
    """None unless the work was a question or a re-index."""
    root, start = family[0], family[0].start_time or 0
    steps = tuple(
        TraceStep(
            name=span.name,
            depth=depth,
            start_ms=round(((span.start_time or 0) - start) / 1e6, 2),
            duration_ms=duration_ms(span),
            details=_details(span),
        )
        for span, depth in _walk(family, root)
    )
    kind = next((step.name for step in steps if step.name in _KINDS), None)
    if kind is None or root.context is None:
        return None
    started = dt.datetime.fromtimestamp(start / 1e9, dt.UTC)
    return Trace(id=format_trace_id(root.context.trace_id), kind=kind, started=started, steps=steps)


def _walk(
    family: Sequence[ReadableSpan], top: ReadableSpan, depth: int = 0
) -> Iterator[tuple[ReadableSpan, int]]:
    yield top, depth
    for span in family:
        if span.parent and span.parent.span_id == _id(top):
            yield from _walk(family, span, depth + 1)


def _details(span: ReadableSpan) -> dict[str, Any]:
    return {
        name.removeprefix(PREFIX): _decoded(name, value)
        for name, value in (span.attributes or {}).items()
        if name.startswith((PREFIX, "gen_ai.usage.", "gen_ai.request.model", "error.type"))
    }


def _decoded(name: str, value: object) -> object:
    """`record` writes lists and tables as JSON."""
    if not isinstance(value, str):
        return value
    if value.startswith(("[", "{")) and not name.endswith("_text"):
        with suppress(ValueError):
            return json.loads(value)
    return value.encode(errors="replace").decode()  # a command line can pass invalid Unicode


def _id(span: ReadableSpan) -> int:
    return span.context.span_id if span.context else 0
