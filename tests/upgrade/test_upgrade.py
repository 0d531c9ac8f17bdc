"""A data folder that release 0.1.0 wrote opens whole. `write_0_1_0.py` says what is in it."""

import json
import tarfile
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot import wiring
from bot.settings import Settings
from bot.slack.app import SlackBot
from bot.slack.store import SlackStore
from bot.telemetry.traces import TraceStore
from knowledge.sources.source import SAMPLE
from knowledge.writers.claude.spend import SpendLedger
from tests.fakes.bcb import FakeBancoCentral
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import CHANNEL, PRIVATE, FakeSlack
from tests.jobs.rig import Clock

DOCUMENTS = {(kind, meeting) for kind in ("ata", "comunicado") for meeting in (4, 5)}


@pytest.fixture
def old(tmp_path, shared_models):
    """The folder, its settings, and Slack as that release left it. The Banco Central is down."""
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    facts = json.loads((tmp_path / "facts.json").read_text())
    with FakeBancoCentral(SAMPLE) as bcb, FakeSlack() as slack, ExitStack() as stack:
        bcb.fail("empty")
        slack.posts += facts.pop("posts")
        settings = Settings(
            data_dir=tmp_path / "data",
            bcb_url=bcb.url,
            focus_url=bcb.url,
            digest_channels=(CHANNEL, PRIVATE),
            trace_retention_days=36_500,
            **slack.environment,
        )

        def start():
            return stack.enter_context(wiring.open_services(settings, Clock("2031-09-17 19:00")))

        yield SimpleNamespace(settings=settings, slack=slack, bcb=bcb, start=start, **facts)


def test_traces_feedback_spending_and_buttons_are_kept(old):
    with closing(TraceStore(old.settings)) as traces:
        trace = traces.get(old.trace)
    assert trace.subject.details["question_text"] == old.question
    assert trace.feedback == {"UASKER": False}
    with closing(
        SpendLedger(old.settings.data_dir / "spend.sqlite3", 5, lambda: old.written)
    ) as spend:
        assert spend.spent_today() == old.spent > 0
    with closing(SlackStore(old.settings)) as store:
        assert store.reply(f"{CHANNEL}/{old.thread}").citations[0].meeting == 4
        assert "8,50%" in store.reply("digest:comunicado:6").text


def test_the_archive_answers_a_follow_up_and_the_hold_stands_until_the_mirror_goes_live(old):
    services = old.start()
    reindexer = services.reindexer
    assert set(reindexer.ensure_live().corpus.documents) == DOCUMENTS
    assert reindexer.promote().status == "held"
    assert reindexer.status().pending == ("comunicado 6",)
    assert old.bcb.requests == []

    bot = SlackBot(old.settings, services.desk)
    bot.start()
    try:
        asked = old.slack.mention("e qual foi a decisão?", thread_ts=old.thread)
        assert "9,25%" in shown_text(old.slack.reply_to(asked))
    finally:
        bot.stop()

    outcome = reindexer.run(parts=(), by_operator=True)
    assert (outcome.status, outcome.faults) == ("swapped", ())
    corpus = services.desk.generation().corpus
    assert set(corpus.documents) == DOCUMENTS | {("comunicado", 6)}
    assert (corpus.facts(6).selic, str(corpus.focus.newest_day)) == (8.5, "2031-09-12")


def test_the_owed_digest_is_posted_and_the_posted_one_is_not_repeated(old):
    old.start().reindexer.poll(())
    digests = [post for post in old.slack.posts if not post.get("thread_ts")]
    assert [post["channel"] for post in digests] == [CHANNEL, PRIVATE]
    assert all("8,50%" in shown_text(post) for post in digests)
    assert not any("Atualizado" in shown_text(post) for post in digests)


def test_the_mirror_gains_the_series_the_dispersion_and_the_english(old):
    old.bcb.recover()
    services = old.start()
    assert services.reindexer.run(by_operator=True).faults == ()
    corpus = services.desk.generation().corpus
    assert len(corpus.prices["administered"]) == 32
    assert corpus.focus.newest("IPCA", "12m").median == 3.61
    assert corpus.focus.newest("Selic", "R2/2031").mean == 9.21
    assert corpus.english_sentences(5)
