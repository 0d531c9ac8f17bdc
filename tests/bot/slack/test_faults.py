import os
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from pydantic import SecretStr

from bot.slack import api, working
from bot.slack.app import COMMAND, EVENTS, HOME_OPENED
from bot.slack.messages import notice
from knowledge.errors import CopomError
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import MANIFEST, Fault, error, rate_limit
from tests.waiting import wait_until


def answers(slack, mention):
    return [shown_text(reply).split("\n")[0] for reply in slack.replies(mention)]


def test_a_429_is_waited_out(slack, bot):
    slack.fail("chat.postMessage", rate_limit(1))
    started = time.monotonic()
    slack.reply_to(slack.mention("a"))
    assert time.monotonic() - started >= 1


@pytest.mark.parametrize("applied", [False, True], ids=["lost", "posted"])
@pytest.mark.parametrize(
    ("status", "body"),
    [(503, ""), (200, "<html>"), (200, "[1]"), (200, '{"ok": true}'), (200, '{"ok": tr')],
)
def test_after_nonsense_from_slack_the_answer_is_there_once(
    slack, bot, stop, status, body, applied
):
    slack.fail("chat.postMessage", Fault(status, body, applied=applied))
    mention = slack.mention("a")
    wait_until(lambda: slack.calls["conversations.replies"] and slack.posts)
    stop()
    assert answers(slack, mention) == ["Resposta: a"]


def test_a_post_that_times_out_is_not_repeated(slack, start, stop, monkeypatch):
    monkeypatch.setattr(api, "_TIMEOUT_SECONDS", 1)
    start()
    slack.fail("chat.postMessage", Fault(applied=True, silent=True))
    mention = slack.mention("a")
    wait_until(lambda: slack.calls["conversations.replies"])
    stop()
    assert answers(slack, mention) == ["Resposta: a"]


def test_refused_blocks_go_as_text_and_a_refused_answer_as_an_error(slack, bot):
    slack.fail("chat.postMessage", error("invalid_blocks"))
    assert "blocks" not in slack.reply_to(slack.mention("a"))
    slack.fail("chat.postMessage", error("invalid_arguments"))
    assert shown_text(slack.reply_to(slack.mention("b"))) == notice("failed").text


def test_the_socket_is_replaced_on_request_and_survives_nonsense(slack, bot, caplog):
    wait_until(lambda: slack.socket.connected)
    slack.socket.rivals = 2
    slack.socket.ask_to_reconnect()
    wait_until(lambda: "Another connection" in caplog.text and slack.socket.opened > 1)
    for frame in ("<html>", "{", '{"type": "events_api", "envelope_id": "x", "payload": {}}'):
        slack.socket.send_raw(frame)
    assert "Resposta: a" in shown_text(slack.reply_to(slack.mention("a")))


def test_through_an_outage_the_bot_is_unhealthy_and_then_recovers_by_itself(slack, bot, desk):
    desk.open.clear()
    during = slack.mention("a")
    wait_until(lambda: slack.reactions)
    slack.outage = Fault(503)
    slack.socket.drop()
    desk.open.set()
    wait_until(lambda: not bot.healthy)
    slack.outage = None
    wait_until(lambda: bot.healthy)
    slack.socket.redeliver(during)
    slack.reply_to(slack.mention("b"))
    wait_until(lambda: not slack.reactions)
    assert answers(slack, during) == ["Resposta: a"]


def test_a_start_during_an_outage_connects_when_it_ends(slack, start):
    slack.outage = Fault(200, "<html>")
    bot = start()
    assert not bot.healthy
    slack.outage = None
    assert "Resposta: a" in shown_text(slack.reply_to(slack.mention("a")))


@pytest.mark.parametrize("setting", ["slack_bot_token", "slack_app_token"])
def test_a_refused_token_is_named_and_not_shown(start, setting):
    with pytest.raises(CopomError, match=f"^{setting.upper()}: Slack says invalid_auth") as raised:
        start(**{setting: SecretStr("hunter2")})
    assert "hunter2" not in str(raised.value)


def test_stopping_finishes_the_questions_in_hand(slack, bot, stop, desk):
    desk.open.clear()
    mention = slack.mention("a")
    wait_until(lambda: slack.reactions)
    stopping = threading.Thread(target=stop)
    stopping.start()
    wait_until(lambda: not bot.healthy)
    desk.open.set()
    stopping.join()
    assert answers(slack, mention) == ["Resposta: a"]
    assert not slack.reactions


def test_stopping_visibly_fails_what_does_not_finish_in_time(slack, start, stop, desk):
    start(workers=1)
    desk.open.clear()
    slack.mention("a"), slack.mention("b")
    wait_until(lambda: len(slack.reactions) == 2)
    stop(grace_seconds=0)
    assert list(map(shown_text, slack.posts)) == [notice("restarted").text] * 2
    assert not slack.reactions


STUCK_BOT = """
import sys
from bot.settings import Settings
from bot.slack.app import SlackBot
from tests.fakes.desk import FakeDesk

desk = FakeDesk()
if sys.argv[1] == "answering":
    desk.open.clear()
SlackBot(Settings(_env_file=None), desk).start()
sys.stdin.read()
"""


@contextmanager
def killed_while(doing, slack, settings):
    environment = os.environ | slack.environment | {"COPOM_DATA_DIR": str(settings.data_dir)}
    command = [sys.executable, "-c", STUCK_BOT, doing]
    root = Path(__file__).parents[3]
    with subprocess.Popen(command, env=environment, cwd=root, stdin=subprocess.PIPE) as process:
        try:
            wait_until(lambda: slack.socket.connected)
            yield
        finally:
            process.kill()
    wait_until(lambda: not slack.socket.connected)


def test_a_question_in_hand_at_a_kill_is_answered_after_the_restart(slack, settings, start):
    with killed_while("answering", slack, settings):
        mention = slack.mention("a")
        wait_until(lambda: slack.reactions)
    start()
    wait_until(lambda: answers(slack, mention) == ["Resposta: a"] and not slack.reactions)


def test_a_question_that_outlives_two_kills_is_visibly_given_up(slack, settings, start, desk):
    with killed_while("answering", slack, settings):
        mention = slack.mention("a")
        wait_until(lambda: mention.acknowledged)
    with killed_while("answering", slack, settings):
        pass
    start()
    assert shown_text(slack.reply_to(mention)) == notice("restarted").text
    assert desk.asked == []


def test_a_kill_between_posting_and_recording_repeats_nothing(slack, settings, start, stop):
    slack.fail("chat.postMessage", Fault(applied=True, silent=True))
    with killed_while("posting", slack, settings):
        slack.reply_to(slack.mention("a"))
    start()
    stop()
    assert (slack.calls["conversations.replies"], len(slack.posts)) == (1, 1)


def test_a_burst_is_acknowledged_before_any_answer_and_each_question_gets_one_reply(
    slack, start, stop, desk, monkeypatch
):
    monkeypatch.setattr(working, "time", SimpleNamespace(monotonic=lambda: 0))  # all in a minute
    monkeypatch.setattr(working, "_DELAY_SECONDS", 0)
    start(workers=4, queue_size=150)
    desk.open.clear()
    slack.fail(
        "chat.postMessage", *[rate_limit(), Fault(500, applied=True), error("fatal_error")] * 4
    )
    mentions = []
    for number in range(200):
        mentions.append(slack.mention(f"pergunta {number}", user=f"U{number % 30}"))
        if number % 10 == 0:
            slack.command(str(number))
            slack.socket.redeliver(mentions[-1])
    wait_until(slack.socket.all_acknowledged)
    wait_until(lambda: len(slack.private) == 20 and len(slack.reactions) >= 20)
    desk.open.set()
    wait_until(lambda: len(slack.posts) >= 200)
    stop()
    outcomes = Counter(re.sub(r" \d+", "", str(answers(slack, mention))) for mention in mentions)
    busy = notice("busy").text.split("\n")[:1]
    assert outcomes == {"['Resposta: pergunta']": 154, str(busy): 46}
    assert slack.calls["reactions.add"] == 20
    assert not slack.reactions


def test_the_manifest_declares_what_the_app_listens_to():
    manifest = yaml.safe_load(MANIFEST.read_text())
    events = manifest["settings"]["event_subscriptions"]["bot_events"]
    assert tuple(event.partition(".")[0] for event in events) == (HOME_OPENED, *EVENTS)
    assert [command["command"] for command in manifest["features"]["slash_commands"]] == [COMMAND]
