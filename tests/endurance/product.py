"""The whole product as `copom serve` wires it, on a clock that runs fast."""

import datetime as dt
import time
from dataclasses import dataclass

import httpx2
from apscheduler.schedulers.background import BackgroundScheduler

from bot.wiring import Services
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import FakeSlack
from tests.jobs.rig import at
from tests.waiting import wait_until

SPEED = 60  # a poll every 15 s comes four times a second
NOON, EVENING = "2031-09-17 12:00", "2031-09-17 18:31"  # of meeting 6
OLD_RATE, NEW_RATE = "9,00%", "8,50%"


class FastClock:
    def __init__(self, text):
        self._start, self._origin = at(text), time.monotonic()

    def __call__(self):
        return self._start + dt.timedelta(seconds=SPEED * (time.monotonic() - self._origin))


class FastScheduler(BackgroundScheduler):
    """APScheduler itself, with each run brought forward to when the fast clock reaches it."""

    def __init__(self, clock):
        super().__init__(timezone="UTC")
        self._fast_clock = clock

    def add_job(self, job, trigger, run_date, **options):
        soon = dt.datetime.now(dt.UTC) + (run_date - self._fast_clock()) / SPEED
        return super().add_job(job, trigger, run_date=soon, **options)


@dataclass
class Product:
    services: Services
    http: httpx2.Client
    slack: FakeSlack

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
        return self.services.desk.generation().corpus.latest

    @property
    def healthy(self):
        return self.http.get("/health").is_success

    def digests(self, channel):
        return [m for m in self.slack.posts if m["channel"] == channel and not m.get("thread_ts")]
