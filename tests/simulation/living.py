"""The whole product on the default source, living through the releases of a folder, in order.

The clock jumps from one release to the next, and what fell due in between runs once. A seeded share
of the releases meets a mishap. Each must be live, and each digest posted, soon after it is over.
"""

import datetime as dt
import random
from collections import Counter
from contextlib import ExitStack, contextmanager
from typing import NamedTuple
from unittest import mock

from bot import wiring
from bot.settings import Settings
from jobs.schedule import Schedule
from knowledge.facts.business_days import last_business_day
from knowledge.sources.bcb import service
from tests.fakes.bcb import FakeBancoCentral
from tests.fakes.slack import CHANNEL, PRIVATE, FakeSlack, Fault
from tests.jobs.rig import Clock, ManualScheduler, at
from tests.simulation.world import DAY, ata_day

MISHAPS = ("restart", "downtime", "source_outage", "slack_outage", "lost_reply")


class Release(NamedTuple):
    at: dt.datetime
    part: str  # "comunicado", "ata" or "focus"
    what: object  # a meeting, or the last day surveyed


class Life:
    def __init__(self, folder, data, encoders, first_day, seed):
        self.clock, self.chance = Clock(f"{first_day} 12:00"), random.Random(seed)
        self.bcb, self.slack = FakeBancoCentral(folder), FakeSlack()
        self.slack.now = lambda: self.clock().timestamp()  # by which its history is searched
        self.mishaps = Counter()
        self._items, self._rates = dict(self.bcb.items), list(self.bcb.selic)
        self._stack, self._process = ExitStack(), ExitStack()
        self._encoders = encoders
        self._settings = Settings(
            data_dir=data,
            bcb_url=self.bcb.url,
            focus_url=self.bcb.url,
            digest_channels=CHANNEL,
            operators_channel=PRIVATE,
            **self.slack.environment,
        )

    def __enter__(self):
        for part in (
            self.bcb,
            self.slack,
            mock.patch.object(wiring, "Encoders", return_value=self._encoders),
            mock.patch.multiple(service, _LONGEST_PAUSE=0, _FIRST_BACKOFF=0),
            self._process,
        ):
            self._stack.enter_context(part)
        for release in self._documents():
            if release.at > self.clock():
                del self.bcb.items[release.part, release.what]
        today = self.clock().date()
        self.bcb.release_focus(until=today - (today.weekday() + 1) * DAY)
        self._start()
        return self

    def __exit__(self, *error):
        return self._stack.__exit__(*error)

    @property
    def corpus(self):
        return self.services.desk.generation().corpus

    @property
    def digests(self):
        """The desk's posts outside threads, with their keys."""
        posts = (p for p in self.slack.posts if p["channel"] == CHANNEL and not p.get("thread_ts"))
        return [(post["metadata"]["event_payload"]["key"], post) for post in posts]

    def releases(self, last_day):
        """What is still to come out, in order."""
        surveyed = sorted({row["Data"] for rows in self.bcb.focus.values() for row in rows})
        weeks = {day.isocalendar()[:2]: day for day in map(dt.date.fromisoformat, surveyed)}
        surveys = [Release(at(f"{_opening(day)} 08:30"), "focus", day) for day in weeks.values()]
        coming = sorted([*surveys, *self._documents()])
        return [r for r in coming if r.at > self.clock() and r.at.date() <= last_day]

    def live_through(self, release, trouble):
        """`trouble` is the chance of a mishap."""
        mishap = self.chance.choice(MISHAPS) if self.chance.random() < trouble else None
        self.mishaps[mishap] += 1
        if mishap or release.part != "focus":  # or one sweep does for the week, which is quicker
            self._run_to(max(self.clock(), release.at - dt.timedelta(seconds=1)), skipping=True)
        with self._suffering(mishap):
            if release.part == "focus":
                self.bcb.release_focus(until=release.what)
            else:
                self.bcb.items[release.part, release.what] = self._items[release.part, release.what]
        self._run_to(max(self.clock(), release.at), skipping=True)
        self._wait(seconds=15)
        if not self._is_live(release):  # it came at no usual time, or long after a failure
            self.wait_for_the_sweep()
        status = self.services.reindexer.status()
        assert self._is_live(release), f"{release}, after {mishap}\n{status.render()}"
        assert status.rejections == status.undelivered == (), status.render()
        if release.part != "focus":
            assert f"digest:{release.part}:{release.what}" in dict(self.digests), release

    def wait_for_the_sweep(self):
        hour = (self.clock() + dt.timedelta(minutes=16)).replace(minute=44, second=59)
        self._run_to(hour, skipping=True)
        self._wait(seconds=2)

    @contextmanager
    def _suffering(self, mishap):
        if mishap == "downtime":
            self._process.close()
        elif mishap == "source_outage":
            self.bcb.fail(self.chance.choice(["busy", "html", "empty"]))
        elif mishap == "slack_outage":
            self.slack.outage = Fault(503)
        elif mishap == "lost_reply":
            self.slack.fail("chat.postMessage", Fault(502, applied=True))
        yield
        if mishap == "restart":  # between the digest and the swap, if there is a document
            self.services.reindexer.poll(["comunicados", "atas"])
            self._start()
        elif mishap == "downtime":
            self.clock.now += dt.timedelta(hours=self.chance.uniform(1, 12))
            self._start()
        elif mishap in ("source_outage", "slack_outage"):
            self._wait(seconds=2)
            self._wait(minutes=self.chance.uniform(1, 90), skipping=True)
            self.bcb.recover()
            self.slack.outage = None

    def _start(self):
        self._process.close()
        self.services = self._process.enter_context(
            wiring.open_services(self._settings, self.clock)
        )
        self._scheduler = ManualScheduler(self.clock)
        schedule = Schedule(self.services.reindexer, self._scheduler)
        self._process.callback(schedule.stop)
        schedule.start()
        self._wait()

    def _wait(self, skipping=False, **time):
        self._run_to(self.clock() + dt.timedelta(**time), skipping)

    def _run_to(self, moment, skipping):
        # The Selic history has a decision only from the next day.
        self.bcb.selic = [row for row in self._rates if row["date"] < str(moment.date())]
        run = self._scheduler.skip_to if skipping else self._scheduler.run_until
        run(moment.replace(tzinfo=None).isoformat())

    def _is_live(self, release):
        if release.part == "focus":
            return any(row.date == release.what for row in self.corpus.focus.rows)
        return (release.part, release.what) in self.corpus.documents

    def _documents(self):
        for (kind, meeting), item in self._items.items():
            decided = dt.date.fromisoformat(item["dataReferencia"])
            published = item.get("dataPublicacao") or ata_day(decided)
            when = f"{published} 08:00" if kind == "ata" else f"{decided} 18:30"
            yield Release(at(when), kind, meeting)


def _opening(surveyed):
    """The first business day of the next week."""
    week = (surveyed + (7 - surveyed.weekday() + later) * DAY for later in range(5))
    return next(day for day in week if last_business_day(day) == day)
