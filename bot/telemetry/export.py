"""OTLP export. It is imported only when an endpoint is set, and works in background threads."""

from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.metrics.export import MetricReader, PeriodicExportingMetricReader
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExportResult

from bot.telemetry.spans import keeping


class SpanExport(BatchSpanProcessor):
    """Sends spans without what may hold a user's words, unless `with_text` is set."""

    def __init__(self, endpoint: str, *, with_text: bool) -> None:
        super().__init__(OTLPSpanExporter(endpoint))
        self._with_text = with_text

    def on_end(self, span: ReadableSpan) -> None:
        private = () if self._with_text else ("_text", "_words")
        super().on_end(keeping(span, lambda name, _: not name.endswith(private)))


def metric_export(endpoint: str) -> MetricReader:
    return PeriodicExportingMetricReader(OTLPMetricExporter(endpoint))


def accepts_spans(endpoint: str) -> bool:
    """Send an empty batch, with the headers and certificates that a real one would have."""
    return OTLPSpanExporter(endpoint, timeout=2).export([]) is SpanExportResult.SUCCESS
