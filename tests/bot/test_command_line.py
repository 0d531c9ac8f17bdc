"""The installed command, in processes of its own, alone and beside a running `serve`."""

import json
import os
import re
import shutil
import signal
import socket
import stat
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest

from knowledge.sources.source import SAMPLE
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import FakeSlack
from tests.waiting import wait_until

COPOM = Path(sys.executable).with_name("copom")
QUESTION = "O que a ata de março de 2031 diz sobre a estiagem?"


class Terminal:
    def __init__(self, folder, **variables):
        self.folder = folder
        self.environment = os.environ | {"COPOM_DATA_DIR": str(folder / "data"), **variables}

    def run(self, *arguments, stdin=None):
        return subprocess.run(
            [COPOM, *arguments],
            cwd=self.folder,
            env=self.environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    def json(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    @contextmanager
    def serving(self, *arguments, timeout=300):
        log = self.folder / "serve.log"
        command = [COPOM, "serve", "--port", "0", *arguments]
        with log.open("w") as out:
            process = subprocess.Popen(command, cwd=self.folder, env=self.environment, stderr=out)
        try:
            wait_until(lambda: "Ready." in log.read_text() or process.poll() is not None, timeout)
            assert process.poll() is None, log.read_text()
            yield re.search(r"http://\S+", log.read_text())[0].rstrip("/")
        finally:
            process.send_signal(signal.SIGTERM)
            assert process.wait(60) == 0, log.read_text()


@pytest.fixture(scope="module")
def slack():
    with FakeSlack() as slack:
        yield slack


@pytest.fixture(scope="module")
def served(tmp_path_factory, slack):
    terminal = Terminal(tmp_path_factory.mktemp("served"), **slack.environment)
    with terminal.serving("--source", "sample") as terminal.url:
        yield terminal


def test_slack_http_and_the_command_line_give_the_same_answer(served, slack):
    (printed,) = served.json("ask", QUESTION)
    posted = httpx2.post(f"{served.url}/ask", json={"question": QUESTION}).json()
    assert (posted["text"], posted["citations"]) == (printed["text"], printed["citations"])
    assert printed["citations"][0]["quote"] in shown_text(slack.reply_to(slack.mention(QUESTION)))
    assert printed["timings_ms"]["total"] > 0


def test_health_covers_the_generation_the_schedule_and_slack(served):
    checks = httpx2.get(f"{served.url}/health").json()["checks"]
    assert checks == {"generation": True, "scheduler": True, "slack": True}


def test_a_range_gives_a_line_a_meeting(served):
    assert [facts["change_bp"] for facts in served.json("facts", "4-6")] == [0, -25, -50]
    assert [gap["selic"]["surprise_bp"] for gap in served.json("gap", "4-6")] == [0, -25, 0]


def test_a_table_is_the_same_csv_on_the_command_line_and_over_http(served):
    fetched = httpx2.get(f"{served.url}/gap", params={"meeting": "4-6", "format": "csv"})
    assert served.run("gap", "4-6", "--csv").stdout.splitlines() == fetched.text.splitlines()
    assert len(fetched.text.splitlines()) == 4


def test_a_link_to_our_reader_gives_the_question_its_meeting(served, slack):
    asked = slack.mention(f"qual foi a decisão nessa? :pray: <{served.url}/ata/5>")
    assert "9,00%" in shown_text(slack.reply_to(asked))


def test_the_home_tab_has_the_flash_the_dates_the_age_and_examples(served, slack):
    slack.event("app_home_opened", "", "DUSER", "UASKER", tab="home")
    shown = shown_text(wait_until(lambda: slack.homes.get("UASKER")))
    for expected in ("Ata 6", "05/11/2031: decisão do Copom 7", "Fontes consultadas", "?"):
        assert expected in shown


def test_operators_commands_work_beside_serve(served):
    (status,) = served.json("status")
    assert status["generation"]["documents"] == 12
    assert served.json("reindex")[0]["status"] == "unchanged"
    assert "no previous generation" in served.run("rollback").stderr
    (digest,) = served.json("digest", "--document", "ata")
    assert "Ata 6" in served.run("trace", digest["trace_id"]).stdout
    assert served.run("eval", "--threshold", "0.5").returncode == 0


def test_a_batch_answers_line_for_line_and_names_its_bad_lines(served):
    follow_up = {"id": 1, "question": "e na anterior?", "history": ["decisão de set/31"]}
    lines = ["\ufeff" + json.dumps(follow_up), "", "not json", json.dumps({"question": "a" * 4001})]
    done = served.run("ask", "--batch", stdin="\r\n".join(lines))
    good, unreadable, long = map(json.loads, done.stdout.splitlines())
    assert good["citations"][0]["meeting"] == 5
    assert unreadable["text"].startswith("Line 3: Invalid JSON")
    assert "4000" in long["error"]
    assert done.returncode == 1


def test_only_the_owner_can_reach_the_running_serve(served):
    assert stat.S_IMODE((served.folder / "data" / "control").stat().st_mode) == 0o700


def test_a_second_serve_and_another_source_are_refused_in_a_line(served):
    second = served.run("serve", "--port", "0", "--source", "sample")
    other = served.run("ask", "Selic?", "--source", str(served.folder))
    assert re.fullmatch("copom: `copom serve` is already running on .*\n", second.stderr)
    assert re.fullmatch("copom: .* running on the source sample.*\n", other.stderr)
    assert (second.returncode, other.returncode, other.stdout) == (1, 1, "")


def test_a_first_question_builds_the_index_and_prints_only_the_answer(tmp_path):
    (tmp_path / "data").mkdir(mode=0o755)
    (reply,) = Terminal(tmp_path).json("--source", "sample", "ask", "qual", "a", "Selic?")
    assert "8,50%" in reply["text"]
    assert stat.S_IMODE((tmp_path / "data").stat().st_mode) == 0o700


def test_an_index_of_other_data_does_not_answer_for_the_named_source(tmp_path):
    for name in ("first", "copy", "shorter"):
        shutil.copytree(SAMPLE, tmp_path / name)
    (tmp_path / "shorter" / "atas" / "006.json").unlink()
    terminal = Terminal(tmp_path, COPOM_GATE_THRESHOLD="0")
    assert terminal.json("facts", "--source", "first") == terminal.json("facts", "--source", "copy")
    refused = terminal.run("facts", "--source", "shorter")
    assert re.fullmatch("copom: The index was built from .*first, not .*\n", refused.stderr)


def test_serve_does_not_start_without_its_golden_file(tmp_path):
    done = Terminal(tmp_path, COPOM_GOLDEN_FILE="gone.csv").run("serve", "--source", "sample")
    assert re.fullmatch("copom: COPOM_GOLDEN_FILE: .*gone.csv.*\n", done.stderr)


def test_an_unreachable_service_on_the_first_run_is_one_line_that_names_the_way_out(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        done = Terminal(tmp_path, COPOM_BCB_URL=url, COPOM_FOCUS_URL=url).run("ask", "Selic?")
    assert re.fullmatch("copom: .*--source.*\n", done.stderr)
    assert (done.returncode, done.stdout) == (1, "")


def test_a_mistyped_source_is_named(tmp_path):
    done = Terminal(tmp_path).run("ask", "Selic?", "--source", "smaple")
    assert re.fullmatch("copom: The source must be .*smaple is none.\n", done.stderr)


def test_with_a_key_claude_writes_and_the_key_reaches_no_output_or_stored_file(tmp_path):
    with FakeAnthropic() as api:
        terminal = Terminal(
            tmp_path, COPOM_SOURCE="sample", ANTHROPIC_API_KEY=api.key, ANTHROPIC_BASE_URL=api.url
        )
        (reply,) = terminal.json("ask", QUESTION)
        (report,) = terminal.json("eval", "--samples", "1", "--threshold", "0")
    assert (reply["writer"], reply["degraded"]) == ("claude", False)
    assert "claude-haiku-5-5" in terminal.run("trace", reply["trace_id"]).stdout
    assert all(case["judgement"] for case in report["cases"])
    stored = (path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert not any(api.key.encode() in content for content in stored)
