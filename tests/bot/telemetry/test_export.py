import os
import subprocess
import sys
from contextlib import closing

import pytest

from bot.settings import Settings
from bot.slack.app import SlackBot
from bot.telemetry.recording import Telemetry
from knowledge.reply import Reply, line
from knowledge.tracing import stage
from tests.fakes.collector import FakeCollector, attributes
from tests.fakes.desk import FakeDesk
from tests.fakes.slack import FakeSlack
from tests.waiting import PATIENCE, wait_until


@pytest.fixture
def collector():
    with FakeCollector() as fake:
        os.environ.update(OTEL_EXPORTER_OTLP_ENDPOINT=fake.url, OTEL_BSP_SCHEDULE_DELAY="10")
        yield fake


def exported(collector, name):
    return wait_until(lambda: [span for span in collector.spans if span.name == name])[0]


def test_one_trace_runs_from_the_slack_event_to_the_post(collector, telemetry, ask, tmp_path):
    desk = FakeDesk()
    desk.ask = lambda *_, **__: Reply(blocks=(line("oi"),), trace_id=ask(telemetry).id)
    with FakeSlack() as slack:
        bot = SlackBot(Settings(data_dir=tmp_path, **slack.environment), desk)
        bot.start()
        reply = slack.reply_to(slack.mention("pergunta"))
        bot.stop(PATIENCE)
    event, question, post = (
        exported(collector, name) for name in ("slack.event", "question", "slack.post")
    )
    assert question.parent_span_id == post.parent_span_id == event.span_id
    assert {span.trace_id for span in collector.spans} == {event.trace_id}
    assert event.trace_id.hex() in str(reply["blocks"])
    assert attributes(question)["gen_ai.operation.name"] == "invoke_workflow"


def test_no_words_of_a_user_or_a_model_are_exported_by_default(collector, telemetry, ask):
    ask(telemetry, unknown_words=["secreta"])
    with pytest.raises(ValueError, match="secreta"), stage("reindex"):
        raise ValueError("secreta")
    assert attributes(exported(collector, "reindex"))["error.type"] == "ValueError"
    assert attributes(exported(collector, "tool"))["copom.tool"] == "search"
    sent = b"".join(body for *_, body in collector.requests)
    assert b"secreta" not in sent
    assert b"palavras" not in sent


def test_question_text_is_exported_on_request(collector, open_telemetry, ask):
    ask(open_telemetry(export_question_text=True))
    assert "secreta" in attributes(exported(collector, "question"))["copom.question_text"]


def test_closing_sends_the_metrics_with_the_headers_from_dotenv(
    collector, settings, ask, monkeypatch
):
    env_file = settings.data_dir / ".env"
    env_file.write_text("OTEL_EXPORTER_OTLP_HEADERS=x-team=desk\n")
    monkeypatch.setitem(Settings.model_config, "env_file", env_file)
    with closing(Telemetry(settings)) as telemetry:
        ask(telemetry)
    assert wait_until(lambda: collector.metrics)["copom.questions"].sum.data_points[0].as_int == 1
    assert {headers["x-team"] for _, headers, _ in collector.requests} == {"desk"}


def test_disabling_the_sdk_stops_the_export_but_not_the_timings(collector, settings, ask):
    os.environ["OTEL_SDK_DISABLED"] = "true"
    with closing(Telemetry(settings)) as telemetry:
        assert "total" in ask(telemetry).timings_ms
    assert collector.requests == []


def test_the_export_resumes_after_the_collector_talks_nonsense(collector, telemetry, ask):
    collector.reply = 418, b"<html>"
    ask(telemetry)
    exported(collector, "question")
    collector.reply = 200, b""
    later = ask(telemetry)
    wait_until(lambda: later.id in {span.trace_id.hex() for span in collector.spans})


ONE_QUESTION = """
import atexit, threading
atexit.register(lambda: print(*(thread.name for thread in threading.enumerate())))  # runs last

from bot.settings import Settings
from bot.telemetry.recording import Telemetry

telemetry = Telemetry(Settings())
with telemetry.question():
    pass
telemetry.close()
"""


@pytest.mark.parametrize("fault", ["down", "slow"])
def test_a_dead_collector_holds_up_neither_a_question_nor_the_exit(collector, tmp_path, fault):
    collector.close() if fault == "down" else collector.open.clear()
    never_giving_up = {"OTEL_EXPORTER_OTLP_TIMEOUT": str(2 * PATIENCE)}
    left_behind = subprocess.check_output(
        [sys.executable, "-c", ONE_QUESTION],
        env=os.environ | never_giving_up | {"COPOM_DATA_DIR": str(tmp_path)},
        cwd=tmp_path,
        text=True,
        timeout=PATIENCE,
    )
    assert left_behind.count("(shutdown)") == 2  # of the spans' exporter, and of the metrics'
