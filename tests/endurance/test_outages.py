"""Decision night, with every service failing in the same way and coming back one by one."""

import pytest

from bot.slack import api
from knowledge.writers.claude import limits, meter
from knowledge.writers.claude.client import Deadline
from tests.endurance.product import NEW_RATE, OLD_RATE
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.anthropic_steps import delivered, failure, html_page, sensible
from tests.fakes.block_kit import shown_text
from tests.fakes.collector import FakeCollector
from tests.fakes.slack import PRIVATE, Fault
from tests.waiting import PATIENCE, wait_until

RATE, TOPIC = "Qual foi a última decisão?", "O que a ata 2 diz sobre a estiagem?"
FAULTS = {  # of the Banco Central, of Anthropic, and the reply of Slack and the collector
    "down": ("down", failure(529), (503, "")),
    "slow": ("slow", delivered("never"), (504, "")),
    "nonsense": ("html", html_page, (200, "<html>")),
}


@pytest.fixture
def collector(monkeypatch):
    with FakeCollector() as collector:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
        monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "50")
        yield collector


@pytest.fixture
def anthropic(monkeypatch):
    monkeypatch.setattr(limits, "PAUSE_SECONDS", 0.5)
    with FakeAnthropic() as anthropic:
        yield anthropic


@pytest.mark.parametrize("fault", FAULTS)
def test_questions_are_answered_throughout_and_all_recovers_by_itself(
    serving, slack, bcb, anthropic, collector, monkeypatch, fault
):
    monkeypatch.setattr(api, "_TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(meter, "Deadline", lambda _: Deadline(1))  # the flash's too
    bcb_fault, model_fault, (status, body) = FAULTS[fault]
    claude = {"anthropic_api_key": anthropic.key, "anthropic_base_url": anthropic.url}
    with serving(**claude, deadline_seconds=1, user_questions_per_minute=10_000) as product:
        bcb.fail(bcb_fault)
        anthropic.always(model_fault)
        collector.reply = status, body.encode()
        if fault == "slow":
            collector.open.clear()
        bcb.publish("comunicado", 6)
        polls = len(bcb.requests)
        assert "café" in product.mention(TOPIC)
        wait_until(lambda: len(bcb.requests) > polls and collector.requests)
        assert OLD_RATE in product.ask(RATE)["text"]
        assert product.ask(TOPIC)["degraded"]

        slack.outage = Fault(status, body, silent=fault == "slow")
        unposted = slack.mention(TOPIC)
        bcb.recover()
        wait_until(lambda: product.latest == 6)
        assert NEW_RATE in product.ask(RATE)["text"]

        slack.outage, collector.reply = None, (200, b"")
        collector.open.set()
        anthropic.always(sensible)
        monkeypatch.setattr(meter, "Deadline", lambda _: Deadline(PATIENCE))
        wait_until(lambda: product.digests(PRIVATE) and slack.replies(unposted))
        wait_until(lambda: product.ask(TOPIC)["writer"] == "claude")
        trace_id = bytes.fromhex(product.ask(RATE)["trace_id"])
        wait_until(lambda: any(span.trace_id == trace_id for span in collector.spans))
        wait_until(lambda: product.healthy)
    (digest,), (answer,) = product.digests(PRIVATE), slack.replies(unposted)
    assert NEW_RATE in shown_text(digest)
    assert "café" in shown_text(answer)
