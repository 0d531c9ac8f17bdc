"""The whole product as `copom serve` wires it, on a clock that stands still while its jobs run."""

import datetime as dt
from contextlib import suppress
from dataclasses import dataclass

import httpx2
from apscheduler.schedulers.background import BackgroundScheduler

from bot.settings import Settings
from bot.wiring import Services
from knowledge.errors import NotReadyError
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import PRIVATE, FakeSlack
from tests.jobs.rig import Clock
from tests.waiting import PATIENCE, wait_until

SPEED = 60  # a poll every 15 s comes four times a second
NOON, EVENING = "2031-09-17 12:00", "2031-09-17 18:31"  # of meeting 6
OLD_RATE, NEW_RATE = "9,00%", "8,50%"


def settings_for(data_dir, bcb, slack, **changes):
    addresses = {"bcb_url": bcb.url, "focus_url": bcb.url, "port": 0, **slack.environment}
    changes = {"deadline_seconds": PATIENCE} | changes
    return Settings(data_dir=data_dir, digest_channels=PRIVATE, **addresses, **changes)


class FastScheduler(BackgroundScheduler):
    """APScheduler itself, with each wait shortened. However long a test takes, the hour stays."""

    def __init__(self, clock):
        super().__init__(timezone="UTC")
        self._still_clock = clock

    def add_job(self, job, trigger, run_date, **options):
        soon = dt.datetime.now(dt.UTC) + (run_date - self._still_clock()) / SPEED
        return super().add_job(job, trigger, run_date=soon, **options)


@dataclass
class Product:
    services: Services
    http: httpx2.Client
    slack: FakeSlack
    clock: Clock

    def ask(self, question):
        return self.http.post("/ask", json={"question": question}).raise_for_status().json()

    def mention(self, question, **fields):
        """The answer, which in a digest's thread may come among the digest's own parts."""
        asked = self.slack.mention(question, **fields)

        def answers():
            replies = self.slack.replies(asked)
            return [m for m in replies if "digest:" not in m["metadata"]["event_payload"]["key"]]

        return shown_text(wait_until(answers)[0])

    @property
    def latest(self):
        with suppress(NotReadyError):  # it is being rebuilt
            return self.services.desk.generation().corpus.latest

    @property
    def healthy(self):
        return self.http.get("/health").is_success

    def digests(self, channel):
        return [m for m in self.slack.posts if m["channel"] == channel and not m.get("thread_ts")]
