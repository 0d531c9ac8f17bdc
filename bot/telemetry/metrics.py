"""Metrics, derived from finished traces and read from gauges."""

from collections.abc import Callable, Mapping, Sequence

from opentelemetry.exporter.prometheus import PrometheusMetricReader
from opentelemetry.metrics import CallbackOptions, Observation
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import MetricReader
from opentelemetry.sdk.resources import Resource
from prometheus_client import CollectorRegistry, generate_latest

from bot.telemetry.traces import Trace

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 60, 120, 600)
_TOKENS = (64, 256, 1_024, 4_096, 16_384, 65_536, 262_144)


class Metrics:
    def __init__(self, resource: Resource, exports: Sequence[MetricReader]) -> None:
        self._registry = CollectorRegistry()
        page = PrometheusMetricReader(scope_info_enabled=False, registry=self._registry)
        self._provider = MeterProvider([page, *exports], resource, shutdown_on_exit=False)
        self._meter = meter = self._provider.get_meter("copom")
        self._duration = meter.create_histogram(
            "copom.stage.duration",
            "s",
            "Time in each stage of a question or a re-index.",
            explicit_bucket_boundaries_advisory=_SECONDS,
        )
        self._tokens = meter.create_histogram(
            "gen_ai.client.token.usage",
            "{token}",
            "Tokens of each call to the model.",
            explicit_bucket_boundaries_advisory=_TOKENS,
        )
        self._questions = meter.create_counter("copom.questions", description="By outcome.")
        self._abstentions = meter.create_counter("copom.abstentions", description="Not answered.")
        self._degraded = meter.create_counter(
            "copom.degraded", description="Answered without something that is configured."
        )
        self._cost = meter.create_counter("copom.cost.usd", description="At list price.")
        # An alert on a counter's increase needs to have seen its zero.
        for counter in (self._abstentions, self._degraded, self._cost):
            counter.add(0)

    def count(self, trace: Trace, stages: set[str]) -> None:
        for step in trace.steps:
            if step.name in stages:
                labels = {"operation": trace.kind, "stage": step.name}
                self._duration.record(step.duration_ms / 1_000, labels)
            for direction in ("input", "output"):
                if tokens := step.details.get(f"gen_ai.usage.{direction}_tokens"):
                    model = step.details.get("gen_ai.request.model", "")
                    labels = {"gen_ai.token.type": direction, "gen_ai.request.model": model}
                    self._tokens.record(tokens, labels)
        if trace.kind == "question":
            details = trace.subject.details
            status = details.get("status", "failed")
            self._questions.add(1, {"status": status, "writer": details.get("writer", "none")})
            self._abstentions.add(int(status == "abstained"))
            self._degraded.add(int(bool(details.get("degraded"))))
            self._cost.add(trace.cost_usd)

    def watch_source_ages(self, ages: Callable[[], Mapping[str, float]]) -> None:
        def observe(_: CallbackOptions) -> list[Observation]:
            return [Observation(seconds, {"source": name}) for name, seconds in ages().items()]

        self._meter.create_observable_gauge("copom.source.age", [observe], "s", "By source.")

    def watch_gate_score(self, score: Callable[[], float | None]) -> None:
        def observe(_: CallbackOptions) -> list[Observation]:
            return [] if (latest := score()) is None else [Observation(latest)]

        self._meter.create_observable_gauge("copom.gate.score", [observe], description="0 to 1.")

    def watch_rejections(self, ages: Callable[[], Mapping[str, float]]) -> None:
        def count(_: CallbackOptions) -> list[Observation]:
            return [Observation(len(ages()))]

        def age(_: CallbackOptions) -> list[Observation]:
            return [Observation(max(ages().values(), default=0))]

        self._meter.create_observable_gauge("copom.rejections", [count], description="Standing.")
        self._meter.create_observable_gauge("copom.rejection.age", [age], "s", "Of the oldest.")

    def page(self) -> bytes:
        return generate_latest(self._registry)

    def shutdown(self) -> None:
        self._provider.shutdown()
