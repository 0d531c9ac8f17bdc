import os
import resource
from contextlib import ExitStack, contextmanager

import pytest

from bot.telemetry.report import describe_traces
from tests.endurance.product import NEW_RATE, NOON, OLD_RATE
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import PRIVATE
from tests.waiting import wait_until

SEARCH = "Quando o Copom já falou em precatórios?"
INDEX_FOLDERS = ("generations", "qdrant")


@contextmanager
def full_disk():
    """This process can write no byte to any file. Unlike a small mount, it needs no privilege."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def ruin(folder):
    """In place, as a failing disk does: whoever has a file open reads the damage too."""
    with ExitStack() as stack:  # all are opened first, since a rebuild may remove them
        files = [stack.enter_context(p.open("r+b")) for p in folder.rglob("*") if p.is_file()]
        for file in files:
            file.write(b"\xff" * os.fstat(file.fileno()).st_size)


@pytest.mark.usefixtures("capsys")  # pytest would otherwise keep the output in a file
def test_on_a_full_disk_questions_are_answered_and_nothing_stored_is_lost(
    serving, slack, bcb, caplog
):
    with serving() as product:
        stored = product.ask(SEARCH)
        opening = slack.mention("Qual foi a decisão da reunião 2?")
        thread = slack.reply_to(opening)["thread_ts"]
        with full_disk():
            bcb.publish("comunicado", 6)
            wait_until(lambda: "File too large" in caplog.text or "I/O error" in caplog.text)
            assert product.ask(SEARCH)["citations"] == stored["citations"]
            assert OLD_RATE in product.mention("Qual foi a última decisão?")
            slack.command("5")
            assert "9,25%" in shown_text(wait_until(lambda: slack.private)[0])
        wait_until(lambda: product.latest == 6 and product.digests(PRIVATE))
        assert "Comunicado 1" in product.mention("e na anterior?", thread_ts=thread)
        assert SEARCH in describe_traces(
            product.services.settings, stored["trace_id"], as_json=False
        )
    (digest,) = product.digests(PRIVATE)
    assert NEW_RATE in shown_text(digest)


@pytest.mark.usefixtures("capsys")
def test_on_a_full_disk_a_question_meant_for_claude_is_still_answered(serving):
    with FakeAnthropic() as api:
        claude = {"anthropic_api_key": api.key, "anthropic_base_url": api.url}
        with serving(NOON, **claude) as product, full_disk():
            assert "Ata 4" in product.ask(SEARCH)["text"]


@pytest.mark.parametrize("folder", INDEX_FOLDERS)
def test_an_index_found_damaged_at_the_start_is_rebuilt_from_the_mirror(
    serving, data_dir, bcb, folder
):
    ruin(data_dir / "index" / folder)
    bcb.fail("down")
    with serving() as product:
        assert "Ata 4" in product.mention(SEARCH)
        assert product.healthy
        assert not product.digests(PRIVATE)


@pytest.mark.parametrize("folder", INDEX_FOLDERS)
def test_an_index_damaged_while_serving_is_rebuilt_and_takes_the_next_document(
    serving, data_dir, bcb, folder
):
    with serving() as product:
        before = product.ask(SEARCH)
        ruin(data_dir / "index" / folder)
        bcb.publish("comunicado", 6)
        wait_until(lambda: product.healthy and product.latest == 6)
        assert product.ask(SEARCH)["citations"] == before["citations"]
        assert "café" in product.mention("O que a ata 2 diz sobre a estiagem?")
    assert len(product.digests(PRIVATE)) == 1


@pytest.mark.usefixtures("capsys")
def test_on_a_full_disk_slack_answers_once_and_a_thread_keeps_its_meeting(serving, slack):
    with serving() as product, full_disk():
        opening = slack.mention("Qual foi a decisão da reunião 2?")
        thread = slack.reply_to(opening)["thread_ts"]
        slack.socket.redeliver(opening)
        assert "Comunicado 1" in product.mention("e na anterior?", thread_ts=thread)
        slack.command("5")
        assert "9,25%" in shown_text(wait_until(lambda: slack.private)[0])
    assert sum(post.get("thread_ts") == thread for post in slack.posts) == 2
