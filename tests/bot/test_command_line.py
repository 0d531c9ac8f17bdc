"""The command, alone and beside a running `serve`."""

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
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from bot import cli
from knowledge.sources.source import SAMPLE
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import FakeSlack
from tests.waiting import PATIENCE, patient_client, wait_until

COPOM = Path(sys.executable).with_name("copom")
FIRST_RUN = 5 * PATIENCE  # it may have to download the models
QUESTION = "O que a ata de março de 2031 diz sobre a estiagem?"


class Terminal:
    """The installed command, in processes of its own."""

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
            timeout=FIRST_RUN,
        )

    def json(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    @contextmanager
    def serving(self, *arguments):
        log = self.folder / "serve.log"
        command = [COPOM, "serve", "--port", "0", *arguments]
        with log.open("w") as out:
            process = subprocess.Popen(command, cwd=self.folder, env=self.environment, stderr=out)
        try:
            wait_until(lambda: "Ready." in log.read_text() or process.poll() is not None, FIRST_RUN)
            assert process.poll() is None, log.read_text()
            yield re.search(r"http://\S+", log.read_text())[0].rstrip("/")
        finally:
            process.send_signal(signal.SIGTERM)
            assert process.wait(PATIENCE) == 0, log.read_text()


@pytest.fixture
def in_process(tmp_path, shared_models, monkeypatch, capfd):
    """A terminal whose commands run in this process, and so import and load nothing."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bot.dispatch.start_logging", lambda _: None)  # pytest has the log

    class InProcess(Terminal):
        def run(self, *arguments):
            with (
                patch.dict(os.environ, self.environment),
                patch.object(sys, "argv", ["copom", *arguments]),
                pytest.raises(SystemExit) as end,
            ):
                cli.main()
            code, (stdout, stderr) = end.value.code, capfd.readouterr()
            if isinstance(code, str):  # as the interpreter ends
                code, stderr = 1, f"{stderr}{code}\n"
            return subprocess.CompletedProcess(arguments, code, stdout, stderr)

    return partial(InProcess, tmp_path)


@pytest.fixture(scope="module")
def slack():
    with FakeSlack() as slack:
        yield slack


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """A folder in which a first question was asked, its answer, and the mode that it left."""
    folder = tmp_path_factory.mktemp("desk")
    (folder / "data").mkdir(mode=0o755)
    (reply,) = Terminal(folder).json("--source", "sample", "ask", "qual", "a", "Selic?")
    return SimpleNamespace(folder=folder, reply=reply, mode=(folder / "data").stat().st_mode)


@pytest.fixture(scope="module")
def served(first_run, slack):
    terminal = Terminal(first_run.folder, **slack.environment)
    with terminal.serving("--source", "sample") as url, patient_client(url) as terminal.http:
        terminal.url = url
        yield terminal


@pytest.fixture
def beside(served, in_process):
    return in_process(COPOM_DATA_DIR=str(served.folder / "data"))


def test_slack_http_and_the_command_line_give_the_same_answer(served, slack):
    (printed,) = served.json("ask", QUESTION)
    posted = served.http.post("/ask", json={"question": QUESTION}).json()
    assert (posted["text"], posted["citations"]) == (printed["text"], printed["citations"])
    assert printed["citations"][0]["quote"] in shown_text(slack.reply_to(slack.mention(QUESTION)))
    assert printed["timings_ms"]["total"] > 0


def test_health_covers_the_generation_the_schedule_and_slack(served):
    checks = served.http.get("/health").json()["checks"]
    assert checks == {"generation": True, "scheduler": True, "slack": True}


def test_a_range_gives_a_line_a_meeting(beside):
    assert [facts["change_bp"] for facts in beside.json("facts", "4-6")] == [0, -25, -50]
    assert [gap["selic"]["surprise_bp"] for gap in beside.json("gap", "4-6")] == [0, -25, 0]


def test_a_table_is_the_same_csv_on_the_command_line_and_over_http(served):
    fetched = served.http.get("/gap", params={"meeting": "4-6", "format": "csv"})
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


def test_operators_commands_work_beside_serve(beside):
    (status,) = beside.json("status")
    assert status["generation"]["documents"] == 12
    assert beside.json("reindex")[0]["status"] == "unchanged"
    assert "no previous generation" in beside.run("rollback").stderr
    (digest,) = beside.json("digest", "--document", "ata")
    assert "Ata 6" in beside.run("trace", digest["trace_id"]).stdout
    assert beside.run("eval", "--threshold", "0.5").returncode == 0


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


def test_a_first_question_builds_the_index_and_prints_only_the_answer(first_run):
    assert "8,50%" in first_run.reply["text"]
    assert stat.S_IMODE(first_run.mode) == 0o700


def test_an_index_of_other_data_does_not_answer_for_the_named_source(in_process, tmp_path):
    for name in ("first", "copy", "shorter"):
        shutil.copytree(SAMPLE, tmp_path / name)
    (tmp_path / "shorter" / "atas" / "006.json").unlink()
    terminal = in_process(COPOM_GATE_THRESHOLD="0")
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


def test_a_mistyped_source_is_named(in_process):
    done = in_process().run("ask", "Selic?", "--source", "smaple")
    assert re.fullmatch("copom: The source must be .*smaple is none.\n", done.stderr)


def test_with_a_key_claude_writes_and_the_key_reaches_no_output_or_stored_file(
    in_process, api, tmp_path, caplog
):
    terminal = in_process(
        COPOM_SOURCE="sample",
        COPOM_DEADLINE_SECONDS=str(PATIENCE),
        ANTHROPIC_API_KEY=api.key,
        ANTHROPIC_BASE_URL=api.url,
    )
    (reply,) = terminal.json("ask", QUESTION)
    (report,) = terminal.json("eval", "--samples", "1", "--threshold", "0")
    told = terminal.run("trace", reply["trace_id"]).stdout
    assert (reply["writer"], reply["degraded"]) == ("claude", False)
    assert "claude-haiku-5-5" in told
    assert {bool(case["judgement"]) for case in report["cases"]} == {True}
    assert api.key not in f"{reply} {report} {told} {caplog.text}"
    stored = (path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert not any(api.key.encode() in content for content in stored)
