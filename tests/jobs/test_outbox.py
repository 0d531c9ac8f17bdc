import datetime as dt
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.outbox import Outbox
from knowledge.errors import CopomError
from knowledge.reply import Reply, line
from tests.fakes.channels import Channels, Killed

NOW = dt.datetime(2031, 1, 29, 18, 31, tzinfo=dt.UTC)
LATER = NOW + dt.timedelta(hours=1)


def said(text):
    return Reply(blocks=(line(text),))


def shown(channels):
    return [(message.channel, message.reply.text) for message in channels.messages]


@pytest.fixture
def channels():
    return Channels()


@pytest.fixture
def start(tmp_path, channels):
    """Each call is a new process on the same file."""
    started = []

    def start(now=NOW, desk=("C1",)):
        started.append(Outbox(tmp_path / "outbox.sqlite3", channels, lambda: now, desk=desk))
        return started[-1]

    yield start
    for outbox in started:
        outbox.close()


def test_a_key_is_posted_once_a_channel_across_restarts(start, channels):
    for text in ("first", "second"):
        outbox = start(desk=["C1", "C2"])
        outbox.post_once("alert", said(text))
        assert outbox.flush()
    assert shown(channels) == [("C1", "first"), ("C2", "first")]


def test_a_channel_that_is_down_waits_without_holding_back_another(start, channels):
    outbox = start(desk=["C1", "C2"])
    channels.down = {"C1"}
    outbox.post_once("alert", said("a"))
    assert not outbox.flush()
    assert shown(channels) == [("C2", "a")]
    channels.down = set()
    assert outbox.flush()
    assert shown(channels) == [("C2", "a"), ("C1", "a")]


def test_a_post_that_was_never_recorded_is_found_and_brought_up_to_date(start, channels):
    outbox = start()
    outbox.show("digest", said("old"), expires=LATER)
    channels.after_posts = [Killed()]
    with pytest.raises(Killed):
        outbox.flush()
    restarted = start(now=LATER)
    restarted.show("digest", said("new"), expires=LATER)
    assert restarted.flush()
    assert shown(channels) == [("C1", "new")]


def test_only_new_content_updates_a_post(start, channels):
    outbox = start()
    for text in ("old", "old", "new", "new"):
        outbox.show("digest", said(text), expires=LATER)
        outbox.flush()
    assert (shown(channels), channels.updates) == ([("C1", "new")], 1)


def test_a_message_that_waited_too_long_is_not_posted(start, channels):
    outbox = start()
    outbox.show("digest", said("a"), expires=LATER)
    channels.down = {"C1"}
    outbox.flush()
    channels.down = set()
    assert start(now=LATER).flush()
    assert channels.messages == []
    assert [lost.reason for lost in start(now=LATER).undelivered()] == ["C1 is down."]


def test_a_refused_post_is_reported_tried_seldom_and_given_up_when_it_expires(start, channels):
    channels.archived = {"C1"}
    start().show("digest", said("a"), expires=LATER)
    start().show("redline", said("b"), expires=LATER, parent="digest")
    tried = []
    for minutes in (0, 1, 9, 10, 11, 60, 6000):
        calls = channels.calls
        start(now=NOW + dt.timedelta(minutes=minutes)).flush()
        tried += [minutes] * (channels.calls > calls)
    assert tried == [0, 10]
    assert list(map(str, start().undelivered())) == ["digest did not reach C1. C1 is archived."]
    assert start(desk=["C2"]).undelivered() == []


def test_a_refused_post_goes_once_the_channel_takes_it(start, channels):
    channels.archived = {"C1"}
    start().show("digest", said("a"), expires=LATER)
    start().flush()
    channels.archived = set()
    assert start(now=NOW + dt.timedelta(minutes=10)).flush()
    assert (shown(channels), start().undelivered()) == ([("C1", "a")], [])


def test_a_backup_from_before_a_post_does_not_repeat_it(tmp_path, channels):
    for file in ("original", "backup"):
        with closing(Outbox(tmp_path / file, channels, lambda: NOW, desk=["C1"])) as outbox:
            outbox.show("digest", said("a"), expires=LATER)
            outbox.show("redline", said("b"), expires=LATER, parent="digest")
            assert outbox.flush()
    assert shown(channels) == [("C1", "a"), ("C1", "b")]


def test_what_is_owed_goes_to_the_present_channels_and_updates_to_every_post(start, channels):
    before = start()
    before.show("posted", said("old"), expires=LATER)
    before.flush()
    before.show("owed", said("a"), expires=LATER)
    before.show("redline", said("b"), expires=LATER, parent="owed")
    after = start(now=NOW, desk=["C2", "C3"])
    assert after.flush()
    assert shown(channels) == [("C1", "old"), ("C2", "a"), ("C3", "a"), ("C2", "b"), ("C3", "b")]
    after.show("posted", said("withdrawn"), expires=NOW)
    assert after.flush()
    assert (shown(channels)[0], len(channels.messages)) == (("C1", "withdrawn"), 5)


def test_concurrent_flushes_post_once(start, channels):
    outboxes = [start(), start()]
    for number in range(20):
        outboxes[0].post_once(str(number), said("a"))
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(Outbox.flush, outboxes * 2))
    assert len(channels.messages) == 20


@given(st.lists(st.sampled_from([None, Killed(), CopomError("Timed out.")]), max_size=4))
def test_a_thread_arrives_whole_and_in_order_whatever_fails(tmp_path_factory, failures):
    path = tmp_path_factory.mktemp("outbox") / "outbox.sqlite3"
    channels = Channels(after_posts=list(failures))
    for _ in range(len(failures) + 1):
        with closing(Outbox(path, channels, lambda: NOW, desk=["C1"])) as outbox, suppress(Killed):
            outbox.show("post", said("post"), expires=LATER)
            for part in "abc":
                outbox.show(part, said(part), expires=LATER, parent="post")
            outbox.flush()
    assert [(m.key, m.thread_ts) for m in channels.messages] == [
        ("post", None),
        *((part, "1.0") for part in "abc"),
    ]
