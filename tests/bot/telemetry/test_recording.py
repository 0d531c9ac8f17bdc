import datetime as dt
import logging
import sqlite3
from contextlib import closing

import pytest
from opentelemetry.trace import get_tracer
from prometheus_client.parser import text_string_to_metric_families

from bot.telemetry.traces import TraceStore
from knowledge.errors import CopomError
from knowledge.tracing import stage


def stored(settings):
    with closing(TraceStore(settings)) as store:
        return store.read()


def samples(telemetry):
    families = text_string_to_metric_families(telemetry.metrics.page().decode())
    return {(s.name, *sorted(s.labels.values())): s.value for f in families for s in f.samples}


def test_the_timings_and_the_stored_trace_come_from_the_same_spans(telemetry, ask, settings):
    asked = ask(telemetry)
    (trace,) = stored(settings)
    assert trace.id == asked.id
    assert [step.name for step in trace.steps] == ["question", "parse", "tool", "tool"]
    question, parse, *tools = (step.duration_ms for step in trace.steps)
    expected = {"total": question, "parse": parse, "tool": sum(tools)}
    assert asked.timings_ms == pytest.approx(expected)
    assert trace.subject.details["evidence"] == ["A901 §3"]


def test_a_question_joins_its_callers_trace_but_times_only_itself(telemetry, ask, settings):
    with stage("slack.event"):
        with stage("earlier"):
            pass
        asked = ask(telemetry)
    assert set(asked.timings_ms) == {"total", "parse", "tool"}
    assert [(trace.id, trace.steps[0].name) for trace in stored(settings)] == [
        (asked.id, "slack.event")
    ]


def test_a_reindex_is_stored_without_the_gates_trial_questions(telemetry, settings):
    with stage("reindex"):
        with stage("gate", score=0.9), stage("search"), stage("embed"):
            pass
        with stage("swap"):
            pass
    (trace,) = stored(settings)
    assert [step.name for step in trace.steps] == ["reindex", "gate", "swap"]


def test_a_failed_question_is_stored_and_counted(telemetry, settings):
    with pytest.raises(KeyError), telemetry.question():
        raise KeyError
    assert stored(settings)[0].flags == ["failed"]
    assert samples(telemetry)["copom_questions_total", "failed", "none"] == 1


def test_a_trace_that_cannot_be_stored_costs_no_answer(telemetry, ask, settings, caplog):
    with closing(sqlite3.connect(settings.data_dir / "traces.sqlite3")) as sql:
        sql.execute("DROP TABLE traces")
    with caplog.at_level(logging.ERROR):
        assert ask(telemetry).id in caplog.text


def test_traces_expire_after_the_retention_period(telemetry, ask, settings):
    ask(telemetry)
    (fresh,) = stored(settings)
    with closing(TraceStore(settings)) as store:
        for days in (29, 31):
            started = fresh.started - dt.timedelta(days=days)
            store.add(fresh.model_copy(update={"id": f"old{days}", "started": started}))
    assert [trace.id for trace in stored(settings)] == ["old29", fresh.id]


def test_the_metrics_page_follows_the_spans_and_the_gauges(telemetry, ask):
    telemetry.metrics.watch_source_ages(lambda: {"focus": 120.0})
    telemetry.metrics.watch_gate_score(lambda: 0.9)
    ask(telemetry, status="abstained")
    usage = {"gen_ai.usage.input_tokens": 900, "gen_ai.request.model": "m"}
    with get_tracer("sdk").start_as_current_span("create", attributes=usage):
        ask(telemetry, degraded=True, cost_usd=0.25)
    assert (
        samples(telemetry).items()
        >= {
            ("copom_stage_duration_seconds_count", "question", "tool"): 4,
            ("copom_questions_total", "answered", "extractive"): 1,
            ("copom_abstentions_total",): 1,
            ("copom_degraded_total",): 1,
            ("copom_cost_usd_total",): 0.25,
            ("gen_ai_client_token_usage_sum", "input", "m"): 900,
            ("copom_source_age_seconds", "focus"): 120,
            ("copom_gate_score",): 0.9,
        }.items()
    )


@pytest.mark.parametrize(
    "variables",
    [
        {"OTEL_EXPORTER_OTLP_ENDPOINT": "127.0.0.1:4318"},
        {"OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1", "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"},
    ],
)
def test_a_wrong_variable_is_named(open_telemetry, monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(CopomError, match=f"^{name}: "):
        open_telemetry()
