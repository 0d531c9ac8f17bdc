import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from unittest.mock import patch

import pytest

from bot.doctor import diagnose
from bot.doctor.services import SCOPES
from bot.settings import Settings
from knowledge.sources.source import SAMPLE
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.anthropic_steps import failure, sensible
from tests.fakes.bcb import FakeBancoCentral
from tests.fakes.collector import FakeCollector
from tests.fakes.slack import CHANNEL, UNJOINED, FakeSlack, Fault
from tests.waiting import PATIENCE, wait_until


@pytest.fixture
def examine(tmp_path, monkeypatch):
    """The findings by name. Nothing is configured but what the test gives."""
    monkeypatch.setattr("bot.doctor.services._TIMEOUT_SECONDS", PATIENCE)

    def examine(**given):
        local = {"source": "sample", "data_dir": tmp_path / "data", "cache_dir": tmp_path}
        return {finding.name: finding for finding in diagnose(Settings(**local | given))}

    with patch.dict(os.environ):
        yield examine


@pytest.fixture
def slack():
    with FakeSlack() as fake:
        yield fake


def failures(findings):
    return {name: str(finding) for name, finding in findings.items() if finding.status == "failed"}


def test_what_is_not_configured_is_skipped_and_nothing_is_created(examine, tmp_path):
    findings = examine()
    assert [name for name, f in findings.items() if f.status != "skipped"] == [
        "Settings",
        "Stored state",
        "Source",
    ]
    assert failures(findings) == {}
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("given", "name", "advice"),
    [
        ({"data_dir": f"{__file__}/data"}, "Settings", "COPOM_DATA_DIR"),
        ({"host": "0.0.0.0"}, "Settings", "COPOM_API_TOKEN"),
        ({"golden_file": "absent.csv"}, "Settings", "COPOM_GOLDEN_FILE"),
        ({"digest_channels": "C1"}, "Slack", "SLACK_BOT_TOKEN"),
        ({"library_dir": "absent"}, "Library", "COPOM_LIBRARY_DIR"),
        ({"library_channels": "C1"}, "Library", "there is no folder"),
        (
            {"library_dir": SAMPLE, "library_channels": "C1", "allowed_channels": "C2"},
            "Library",
            "COPOM_ALLOWED_CHANNELS",
        ),
        ({"source": "absent"}, "Source", "COPOM_SOURCE"),
    ],
)
def test_a_wrong_setting_is_named(examine, given, name, advice):
    assert advice in failures(examine(**given))[name]


def test_a_damaged_file_and_a_cut_model_are_named(examine, tmp_path):
    for path in ("data/traces.sqlite3", "mine/model.onnx"):
        (tmp_path / path).parent.mkdir()
        (tmp_path / path).write_bytes(b"cut short" * 99)
    found = failures(examine(rerank_model=str(tmp_path / "mine")))
    assert "traces.sqlite3 is damaged" in found["Stored state"]
    assert "damaged" in found[f"Model {tmp_path / 'mine'}"]


def test_the_default_models_pass(examine, encoders):
    encoders.warm()
    findings = examine(cache_dir=Settings().cache_dir)
    assert [f.status for name, f in findings.items() if name.startswith("Model")] == ["ok", "ok"]


def test_the_scopes_asked_for_are_the_manifests(slack):
    assert slack.scopes == SCOPES


def test_slack_channels_are_checked_without_posting_or_connecting(examine, slack):
    found = failures(examine(**slack.environment, digest_channels=(CHANNEL, UNJOINED, "#juros")))
    assert list(found) == [f"Channel {UNJOINED}", "Channel #juros"]
    assert "/invite" in found[f"Channel {UNJOINED}"]
    assert "not its name" in found["Channel #juros"]
    assert (slack.posts, slack.socket.opened) == ([], 0)


def test_a_missing_scope_a_wrong_token_and_an_outage_are_told_apart(examine, slack):
    slack.scopes.remove("commands")
    found = failures(examine(**slack.environment | {"SLACK_APP_TOKEN": "hunter2"}))
    assert "it lacks commands" in found["Slack bot token"]
    assert "invalid_auth" in found["Slack app token"]
    assert "hunter2" not in str(found)
    slack.outage = Fault(503)
    assert "connection" in failures(examine(**slack.environment))["Slack bot token"]


def test_the_web_needs_a_key_and_the_accounts_leave(examine):
    examine = partial(examine, web_domains="bcb.gov.br")
    assert "ANTHROPIC_API_KEY" in failures(examine())["Web"]
    with FakeAnthropic() as api:
        examine = partial(examine, ANTHROPIC_API_KEY=api.key, ANTHROPIC_BASE_URL=api.url)
        assert failures(examine()) == {}
        assert api.requests[-1]["tool_choice"] == {"type": "none"}
        api.script(sensible, sensible, failure(400))
        assert "Console" in failures(examine())["Web"]


def test_the_key_and_each_model_are_tried(examine):
    with FakeAnthropic() as api:
        examine = partial(examine, ANTHROPIC_BASE_URL=api.url)
        (misnamed,) = failures(examine(ANTHROPIC_API_KEY=api.key, judge_model="x")).values()
        refused = failures(examine(ANTHROPIC_API_KEY="wrong"))
    assert "COPOM_JUDGE_MODEL" in misnamed
    assert ["ANTHROPIC_API_KEY" in advice for advice in refused.values()] == [True, True]


def test_the_banco_centrals_two_hosts_are_checked_apart(examine):
    with FakeBancoCentral(SAMPLE) as bcb:
        examine = partial(examine, source="bcb", bcb_url=bcb.url, focus_url=bcb.url)
        assert failures(examine()) == {}
        bcb.fail("html", part="focus")
        assert list(failures(examine())) == ["Focus"]
        bcb.fail("html", part="prices")
        assert list(failures(examine())) == ["Focus", "SGS"]


def test_a_qdrant_server_must_list_its_collections(examine, tmp_path):
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as http:
        threading.Thread(target=http.serve_forever, args=(0.02,), daemon=True).start()
        examine = partial(examine, qdrant_url=f"http://127.0.0.1:{http.server_port}")
        assert "(404)" in failures(examine())["Qdrant"]
        (tmp_path / "collections").write_text('{"result": {"collections": []}}')
        assert examine()["Qdrant"].status == "ok"
        http.shutdown()


def test_the_collector_must_accept_a_batch(examine):
    with FakeCollector() as collector:
        os.environ["OTEL_EXPORTER_OTLP_ENDPOINT"] = collector.url
        wait_until(lambda: examine()["Collector"].status == "ok")  # it is given two seconds
        collector.reply = 401, b""
        assert "OTEL_EXPORTER_OTLP_ENDPOINT" in failures(examine())["Collector"]
