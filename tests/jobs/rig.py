"""A re-index on a folder that a test can spoil, with a controlled clock."""

import datetime as dt
import heapq
import itertools
import json
import shutil
from contextlib import ExitStack, closing
from zoneinfo import ZoneInfo

from jobs.digests import Digests
from jobs.notices import Notices
from jobs.outbox import Outbox
from jobs.reindex import Reindexer, utc_now
from knowledge.index.generations import Generations
from knowledge.reply import Thread
from knowledge.writers.answer import answer

DESK, OPERATORS = "CDESK", "COPERATORS"


def at(text):
    return dt.datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("America/Sao_Paulo"))


class Clock:
    def __init__(self, text):
        self.now = at(text)

    def __call__(self):
        return self.now


class ManualScheduler:
    """Stands for APScheduler: runs each job in the test's thread when the clock reaches it."""

    def __init__(self, clock):
        self.running = False
        self._clock, self._jobs, self._order = clock, [], itertools.count()

    def start(self):
        self.running = True

    def shutdown(self):
        self.running = False

    def add_job(self, job, trigger, run_date, misfire_grace_time):
        heapq.heappush(self._jobs, (run_date, next(self._order), job))

    def run_until(self, text):
        while self._jobs[0][0] <= at(text):
            self.step()
        self._clock.now = at(text)

    def skip_to(self, text):
        """As after a laptop's sleep: what is overdue runs once."""
        self._clock.now = at(text)
        self.run_until(text)

    def step(self):
        due, _, job = heapq.heappop(self._jobs)
        self._clock.now = max(due, self._clock.now)
        job()


class Rig:
    def __init__(self, data, source, encoders, publisher, clock, **options):
        self.clock, self.publisher, self._stack = clock, publisher, ExitStack()
        self.generations = self._own(Generations(data, encoders))
        # The sample is set in the future, and Slack's history is searched by the real time.
        outbox = Outbox(
            data / "outbox.sqlite3",
            publisher,
            lambda: min(clock(), utc_now()),
            desk=[DESK],
            operators=[OPERATORS],
        )
        digests = self._own(Digests(data / "digests.sqlite3", self._own(outbox), clock))
        notices = Notices(outbox, digests)
        self.reindexer = self._own(
            Reindexer(source, self.generations, notices=notices, clock=clock, **options)
        )

    def ask(self, text, thread=None):
        live, pending = self.generations.live(), self.reindexer.pending()
        today = self.clock().date()
        return answer(text, live, today=today, thread=thread or Thread(), pending=pending)

    def close(self):
        self._stack.close()

    def _own(self, resource):
        return self._stack.enter_context(closing(resource))


class Folder:
    """A copy of a source folder, to add to and to spoil."""

    def __init__(self, original, path):
        self.original, self.path = original, path

    def publish(self, *names):
        for name in names:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.original / name, self.path / name)

    def edit(self, name, change):
        path = self.path / name
        before = path.read_text(encoding="utf-8")
        assert change(before) != before
        path.write_text(change(before), encoding="utf-8")

    def edit_text(self, name, change):
        item = json.loads((self.path / name).read_text(encoding="utf-8"))
        field = "textoAta" if "textoAta" in item else "textoComunicado"
        assert change(item[field]) != item[field]
        self.set(name, **{field: change(item[field])})

    def set(self, name, **fields):
        self.edit(name, lambda text: json.dumps(json.loads(text) | fields))

    def drop_lines(self, name, holding):
        self.edit(name, lambda t: "".join(x for x in t.splitlines(True) if holding not in x))
