"""The schedule, from a publication to its digest, the swap and a right answer."""

import datetime as dt
import shutil
import threading
from contextlib import ExitStack, closing

import pytest
from apscheduler.schedulers.background import BackgroundScheduler

from bot.settings import Settings
from bot.slack.app import SlackBot
from bot.wiring import open_services
from jobs.reindex import utc_now
from jobs.schedule import Schedule
from knowledge.errors import CopomError
from knowledge.index.archive import DamagedError
from knowledge.sources.folder import FolderSource
from knowledge.sources.snapshot import DOCUMENTS
from tests.fakes.bcb import FakeBancoCentral
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import CHANNEL, FakeSlack
from tests.jobs.rig import OPERATORS, Clock, Folder, ManualScheduler, at
from tests.waiting import wait_until


class Replay:
    """The whole product against the fake Banco Central and the fake Slack."""

    def __init__(self, stack, folder, data, now):
        self.bcb = stack.enter_context(FakeBancoCentral(folder))
        self.slack = stack.enter_context(FakeSlack())
        self.clock = Clock(now)
        self.scheduler = ManualScheduler(self.clock)
        settings = Settings(
            data_dir=data,
            bcb_url=self.bcb.url,
            focus_url=self.bcb.url,
            digest_channels=CHANNEL,
            **self.slack.environment,
        )
        self.services = stack.enter_context(open_services(settings, self.clock))
        bot = SlackBot(settings, self.services.desk)
        stack.callback(bot.stop)
        bot.start()

    @property
    def digests(self):
        return [post for post in self.slack.posts if not post.get("thread_ts")]

    @property
    def corpus(self):
        return self.services.desk.generation().corpus

    def publish(self, kind, meeting, when):
        """Returns the digest, at the moment when it is posted."""
        self.scheduler.skip_to(when)
        posted = len(self.digests)
        self.bcb.publish(kind, meeting)
        while len(self.digests) == posted:
            self.scheduler.step()
            assert (self.clock() - at(when)).total_seconds() <= 15
        assert self.corpus.document(kind, meeting) is None
        return self.digests[-1]

    def ask_and_swap(self, digest, question):
        asked = self.slack.mention(question, thread_ts=digest["ts"])
        wait_until(lambda: self.slack.reactions or self.slack.replies(asked))
        self.scheduler.run_until(self.clock().strftime("%F %T"))
        return shown_text(self.slack.reply_to(asked))


@pytest.fixture
def replay(real_folder, tmp_path, shared_models, monkeypatch):
    for kind, declared in DOCUMENTS.items():  # or each sweep asks for all the earlier ones
        monkeypatch.setitem(DOCUMENTS, kind, declared._replace(first_meeting=277))
    trimmed = Folder(real_folder, tmp_path / "bcb")
    trimmed.publish("selic.csv", "calendar.csv", "focus/selic.csv", "focus/anuais.csv")
    trimmed.publish(*(f"{p}/{m}.json" for p in ("atas", "comunicados") for m in range(277, 281)))
    for table in ("focus/selic.csv", "focus/anuais.csv"):
        trimmed.edit(table, this_year)
    with ExitStack() as stack:
        yield Replay(stack, trimmed.path, tmp_path / "data", "2026-06-17 18:20")


def this_year(table):
    header, *rows = table.splitlines(keepends=True)
    return "".join([header, *(row for row in rows if "2026-" in row)])


def test_meetings_279_and_280_reach_the_desk_by_themselves(replay):
    replay.bcb.withhold(279, 280)
    Schedule(replay.services.reindexer, replay.scheduler).start()
    replay.scheduler.run_until("2026-06-17 18:29:59")
    assert (replay.corpus.latest, replay.digests) == (278, [])

    replay.bcb.requests.clear()
    replay.scheduler.run_until("2026-06-17 18:31:00")
    assert sum("comunicados?" in request for request in replay.bcb.requests) == 5

    digest = replay.publish("comunicado", 279, "2026-06-17 18:31:05")
    assert "14,25%" in shown_text(digest)
    assert "já saiu" in replay.services.desk.ask("Qual foi a última decisão?").text
    assert "14,25%" in replay.ask_and_swap(digest, "Qual foi a decisão?")

    digest = replay.publish("ata", 279, "2026-06-23 08:00:05")
    assert "Ata 279" in replay.ask_and_swap(digest, "O que a ata diz sobre o fiscal?")

    replay.scheduler.skip_to("2026-08-03 08:30:00")
    replay.bcb.release_focus(until=at("2026-07-31").date())
    replay.scheduler.run_until("2026-08-03 08:30:15")
    assert str(replay.corpus.focus.newest_day) == "2026-07-31"

    digest = replay.publish("comunicado", 280, "2026-08-05 18:40:00")
    assert all(text in shown_text(digest) for text in ("14,00%", "31/07"))
    assert "3,8%" in replay.ask_and_swap(digest, "Qual a projeção de IPCA para 2027?")

    digest = replay.publish("ata", 280, "2026-08-11 08:00:05")
    assert "Ata 280" in replay.ask_and_swap(digest, "O que a ata diz sobre o fiscal?")

    replay.bcb.requests.clear()
    replay.scheduler.run_until("2026-08-11 08:05:00")
    assert not any("atas" in request for request in replay.bcb.requests)
    assert len(replay.digests) == 4
    assert replay.services.reindexer.status().last_gate.faults == ()


def scheduled(rig):
    scheduler = ManualScheduler(rig.clock)
    Schedule(rig.reindexer, scheduler).start()
    return scheduler


class Unreachable(FolderSource):
    down = True

    def refresh(self, parts, *_):
        if self.down:
            raise CopomError("The service can't be reached.")
        return {}


def test_a_first_start_that_fails_is_alerted_once_and_tried_again(
    start, folder, tmp_path, channels
):
    shutil.rmtree(tmp_path / "data")
    source = Unreachable(folder.path, invented=True)
    rig = start(source)
    scheduler = scheduled(rig)
    scheduler.run_until("2031-09-17 18:34")
    source.down = False
    scheduler.run_until("2031-09-17 18:35")
    assert rig.generations.live().corpus.latest == 5
    assert [post.channel for post in channels.posts] == [OPERATORS]


def test_an_index_damaged_while_serving_is_rebuilt_within_seconds(rig):
    rig.clock.now = at("2031-09-25 20:50")
    scheduler = scheduled(rig)
    scheduler.run_until("2031-09-25 20:50")
    path = rig.generations.live().archive.path
    path.write_bytes(bytes(path.stat().st_size))
    with pytest.raises(DamagedError):
        rig.ask("O que a ata de março de 2031 diz sobre a estiagem?")
    scheduler.run_until("2031-09-25 20:50:15")
    assert "estiagem" in rig.ask("O que a ata de março de 2031 diz sobre a estiagem?").text


class NothingCached:
    def __init__(self, encoders):
        self._encoders, self._embedded = encoders, set()

    def cached(self, texts):
        return self._embedded.issuperset(texts)

    def embed_sentences(self, texts):
        self._embedded.update(texts)
        return self._encoders.embed_sentences(texts)

    def __getattr__(self, name):
        return getattr(self._encoders, name)


def test_older_documents_get_their_vectors_in_the_next_generation(
    start, tmp_path, encoders, monkeypatch
):
    shutil.rmtree(tmp_path / "data")
    monkeypatch.setattr("jobs.promotion.PROJECTIONS_SINCE", at("2031-03-01").date())
    rig = start(encoders=NothingCached(encoders))
    assert rig.reindexer.ensure_live().unembedded == [("ata", 1), ("comunicado", 1)]
    scheduled(rig).run_until("2031-09-17 18:31")
    assert rig.generations.live().unembedded == []


def test_apscheduler_runs_the_jobs_at_start_up_and_stops_cleanly(rig, folder):
    folder.publish("comunicados/006.json")
    rig.reindexer.clock = utc_now
    schedule, threads = Schedule(rig.reindexer), set(threading.enumerate())
    with closing(rig):
        schedule.start()
        try:
            assert schedule.alive
            wait_until(lambda: rig.generations.live().corpus.latest == 6)
        finally:
            schedule.stop()
    assert not schedule.alive
    wait_until(lambda: set(threading.enumerate()) <= threads)


def test_polls_go_on_when_the_clock_is_set_back(rig, folder, channels, monkeypatch):
    class Wall(dt.datetime):
        @classmethod
        def now(cls, zone):
            return rig.clock().astimezone(zone)

    monkeypatch.setattr("apscheduler.schedulers.base.datetime", Wall)
    monkeypatch.setattr("jobs.schedule._CLOCK_CHECK_SECONDS", 0.01)
    readers = set()

    def clock():
        now = rig.clock()
        readers.add(threading.current_thread().name)
        return now

    rig.reindexer.clock, rig.reindexer.promote = clock, lambda *_: None
    rig.clock.now = at("2031-09-17 21:31")
    scheduler = BackgroundScheduler(timezone="UTC")
    schedule = Schedule(rig.reindexer, scheduler)
    schedule.start()
    try:
        wait_until(lambda: sum(j.next_run_time > rig.clock() for j in scheduler.get_jobs()) == 4)
        folder.publish("comunicados/006.json")
        wait_until(lambda: "clock" in readers)
        rig.clock.now = at("2031-09-17 18:31")
        wait_until(lambda: channels.posts)
    finally:
        schedule.stop()
