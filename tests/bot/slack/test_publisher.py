import datetime as dt
from contextlib import closing
from functools import partial

import pytest

from bot.slack.publisher import SlackPublisher
from jobs.outbox import Outbox
from knowledge.errors import CopomError
from knowledge.reply import Reply, Thread, line, quote
from tests.fakes.block_kit import shown_text
from tests.fakes.desk import cited
from tests.fakes.slack import CHANNEL, Fault, error, rate_limit
from tests.waiting import wait_until

now = partial(dt.datetime.now, dt.UTC)
DIGEST = Reply(blocks=(line("Copom 901"), quote(cited())), thread=Thread(meetings=(901,)))


@pytest.fixture
def publisher(settings):
    with closing(SlackPublisher(settings.model_copy(update={"slack_app_token": None}))) as opened:
        yield opened


def test_a_digests_thread_and_buttons_work_in_the_bot(slack, publisher, bot, desk):
    slack.fail("chat.postMessage", rate_limit())
    ts = publisher.post(CHANNEL, DIGEST, "digest 901")
    slack.reply_to(slack.mention("e o fiscal?", thread_ts=ts))
    assert desk.asked[0][1].meetings == (901,)
    slack.click(slack.posts[0], "passage-0")
    assert shown_text(wait_until(lambda: slack.private)[0]) == "Contexto de A901 §16"
    assert "deleted" not in slack.posts[0]


def test_the_outbox_posts_once_when_slack_loses_the_reply(slack, publisher, tmp_path):
    for number in range(5):
        publisher.post(CHANNEL, DIGEST, f"earlier {number}")
    slack.fail("chat.postMessage", Fault(502, applied=True))
    with closing(Outbox(tmp_path / "outbox.sqlite", publisher, now, desk=[CHANNEL])) as outbox:
        outbox.post_once("digest", DIGEST)
        assert [outbox.flush(), outbox.flush()] == [False, True]
    assert len(slack.posts) == 6


def test_only_our_own_post_is_found_and_unreadable_history_is_an_error(slack, publisher):
    since = now()
    parent = publisher.post(CHANNEL, DIGEST, "digest")
    child = publisher.post(CHANNEL, DIGEST, "redline", parent)
    assert publisher.find(CHANNEL, "redline", since, parent) == child
    slack.posts[0]["bot_id"] = "BSTAGING"
    assert publisher.find(CHANNEL, "digest", since) is None
    slack.scopes.remove("channels:history")
    with pytest.raises(CopomError, match="missing_scope"):
        publisher.find(CHANNEL, "digest", since)


def test_an_update_whose_blocks_are_refused_does_not_leave_the_old_ones(slack, publisher):
    ts = publisher.post(CHANNEL, DIGEST, "digest")
    slack.fail("chat.update", error("invalid_blocks"))
    publisher.update(CHANNEL, ts, Reply(blocks=(line("Retirado"),)), "digest")
    assert shown_text(slack.posts[0]) == "Retirado"


def test_long_links_are_trimmed_to_keep_a_digest_in_one_message(slack, publisher):
    url = "https://example.org/ata#:~:text=" + "a" * 900
    publisher.post(CHANNEL, Reply(blocks=[quote(cited(n, url=url)) for n in range(20)]), "digest")
    assert "Ata 901 · §19" in shown_text(slack.posts[0])
