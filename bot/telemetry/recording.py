"""Setting telemetry up for a process, and what the rest of the bot asks of it."""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache

from opentelemetry import trace
from opentelemetry.sdk.metrics.export import MetricReader
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.sampling import ALWAYS_ON

from bot.settings import Settings
from bot.telemetry import environment
from bot.telemetry.metrics import Metrics
from bot.telemetry.spans import Gatherer, as_trace, is_ours, timings_ms, without_private_words
from bot.telemetry.traces import TraceStore
from knowledge.tracing import stage

log = logging.getLogger(__name__)

_LAST_EXPORT_SECONDS = 0.3  # the most that a dead collector can add to an exit


@dataclass
class QuestionTrace:
    id: str
    timings_ms: dict[str, float] = field(default_factory=dict)  # filled when the question ends


class Telemetry:
    def __init__(self, settings: Settings) -> None:
        environment.prepare()
        self._export, metric_exports = _exports(settings)
        self._store = TraceStore(settings)
        self.metrics = Metrics(Resource.create(), metric_exports)
        self._gatherer = _installed_gatherer()
        self._gatherer.listeners.append(self._finished)

    @contextmanager
    def question(self) -> Iterator[QuestionTrace]:
        """The stage of one question. It joins the caller's trace, if there is one."""
        with stage("question"):
            context = trace.get_current_span().get_span_context()
            family = self._gatherer.family(context.span_id)
            result = QuestionTrace(trace.format_trace_id(context.trace_id))
            yield result
        result.timings_ms = timings_ms(family, context.span_id)

    def feedback(self, trace_id: str, user: str, helpful: bool) -> None:
        self._store.add_feedback(trace_id, user, helpful)

    def close(self) -> None:
        self._gatherer.listeners.remove(self._finished)
        self._store.close()
        # An exporter retries for seconds whatever it is told, so it is left behind if need be.
        deadline = time.monotonic() + _LAST_EXPORT_SECONDS
        endings = [
            threading.Thread(target=part.shutdown, daemon=True)
            for part in (self._export, self.metrics)
        ]
        for ending in endings:
            ending.start()
        for ending in endings:
            ending.join(deadline - time.monotonic())

    def _finished(self, family: Sequence[ReadableSpan]) -> None:
        family = without_private_words(family)
        finished = as_trace(family)
        if not (finished or family[0].name.startswith("slack.")):
            return  # a stray stage, such as one of an evaluation
        for span in family:
            self._export.on_end(span)
        if finished:
            self.metrics.count(finished, {span.name for span in family if is_ours(span)})
            try:
                self._store.add(finished)
            except sqlite3.Error as error:
                log.error("Trace %s was not stored: %s.", finished.id, error)


@cache
def _installed_gatherer() -> Gatherer:
    """OpenTelemetry takes one provider a process, so this outlives each `Telemetry`."""
    gatherer = Gatherer()
    provider = TracerProvider(ALWAYS_ON, shutdown_on_exit=False)  # the audit samples nothing out
    provider.add_span_processor(gatherer)
    trace.set_tracer_provider(provider)
    return gatherer


def _exports(settings: Settings) -> tuple[SpanProcessor, list[MetricReader]]:
    traces, metrics = environment.endpoint("traces"), environment.endpoint("metrics")
    if not (traces or metrics):
        return SpanProcessor(), []
    from bot.telemetry.export import SpanExport, metric_export

    return (
        SpanExport(traces, with_text=settings.export_question_text) if traces else SpanProcessor(),
        [metric_export(metrics)] if metrics else [],
    )
