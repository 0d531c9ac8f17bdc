"""The re-index on APScheduler. Each job books its own next run, so none overlaps itself."""

import datetime as dt
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.background import BackgroundScheduler

from jobs.reindex import Reindexer
from jobs.timetable import LANES, Lane, next_run, routine
from knowledge.clock import SAO_PAULO
from knowledge.errors import CopomError
from knowledge.library.library import Library
from knowledge.sources.snapshot import SourcePart

log = logging.getLogger(__name__)

_MENDING_PAUSE = dt.timedelta(seconds=15)
_LIBRARY_PAUSE = dt.timedelta(seconds=30)
_LIBRARY_QUIET_SECONDS = 3  # a file that changed since may be half written
_AFTER_AN_ERROR = dt.timedelta(minutes=1)
_CLOCK_CHECK_SECONDS = 5.0


class _Stopped(BaseException):
    """Ends a long job at its next step. Like a kill, it leaves the live generation whole."""


class Schedule:
    def __init__(
        self, reindexer: Reindexer, scheduler: Any = None, library: Library | None = None
    ) -> None:
        """`scheduler` is APScheduler's, unless a test brings one with a controlled clock."""
        self._reindexer, self._library = reindexer, library
        self._scheduler = scheduler or BackgroundScheduler(timezone=SAO_PAULO)
        self._stopping = threading.Event()
        self._booking, self._building = threading.Lock(), threading.Lock()
        self._build_booked, self._following_up = threading.Lock(), threading.Lock()
        self._timekeeper = threading.Thread(target=self._keep_time, name="clock", daemon=True)

    @property
    def alive(self) -> bool:
        return bool(self._scheduler.running) and not self._stopping.is_set()

    def start(self, *, after_an_error: bool = False) -> None:
        """Look at every source at once, building the first generation if there is none."""
        self._scheduler.start()
        self._book(self._begin, self._reindexer.clock() + _AFTER_AN_ERROR * after_an_error)
        self._book(self._mend)
        if self._library:
            self._book(partial(self._read_library, self._library))
        self._timekeeper.start()

    def stop(self) -> None:
        with self._booking:
            self._stopping.set()
        if self._timekeeper.is_alive():
            self._timekeeper.join()
        if self._scheduler.running:
            self._scheduler.shutdown()

    def _keep_time(self) -> None:
        """Runs are booked by the clock: once it is set back, all would wait for it to catch up."""
        now = self._reindexer.clock()
        while not self._stopping.wait(_CLOCK_CHECK_SECONDS):
            before, now = now, self._reindexer.clock()
            if now < before:
                log.warning("The clock was set back by %s: every job runs now.", before - now)
                for job in self._scheduler.get_jobs():
                    with suppress(JobLookupError):  # it has just run
                        job.modify(next_run_time=now)

    def _begin(self) -> None:
        # With nothing on file, polls would screen a download that is only half done.
        first = not self._reindexer.ledger.state.passed
        if first and not self._attempt("first index", self._reindexer.ensure_live, self._progress):
            self._book(self._begin, self._reindexer.clock() + _AFTER_AN_ERROR)
            return
        for lane in LANES:
            self._book(partial(self._poll, lane, routine(lane)))

    def _poll(self, lane: Lane, parts: tuple[SourcePart, ...]) -> None:
        reindexer = self._reindexer
        polled = self._attempt("poll", reindexer.poll, parts, self._progress)
        self._want_build()
        failing = reindexer.ledger.state.failures.keys() if polled else parts
        corpus = reindexer.intake.corpus if reindexer.intake else None
        run = next_run(lane, corpus, failing, reindexer.clock())
        self._book(partial(self._poll, lane, run.parts), run.at)

    def _want_build(self) -> None:
        """However many polls ask while one build runs, one more follows."""
        if self._build_booked.acquire(blocking=False):
            self._book(self._build)

    def _build(self) -> None:
        with self._building:
            self._build_booked.release()
            built = self._attempt("re-index", self._promote)
        if not built:
            self._book(self._want_build, self._reindexer.clock() + _AFTER_AN_ERROR)
        elif self._following_up.acquire(blocking=False):
            self._book(self._follow_up)

    def _promote(self) -> None:
        """A new decision is first checked against the Selic history, if that has it yet."""
        if intake := self._reindexer.intake:
            recorded = {move.meeting for move in intake.corpus.selic}
            if any(key.meeting not in recorded for key in intake.proposal.documents):
                self._reindexer.poll(["selic"], self._progress)
        self._reindexer.promote(self._progress)

    def _follow_up(self) -> None:
        self._attempt("judged evaluation", self._reindexer.judge_new_ata)
        self._attempt("backfill", self._backfill)
        self._following_up.release()

    def _backfill(self) -> None:
        if self._reindexer.backfill(self._progress):
            self._want_build()

    def _mend(self) -> None:
        self._attempt("outbox", self._reindexer.notices.retry)
        self._attempt("index check", self._rebuild_if_broken)
        self._book(self._mend, self._reindexer.clock() + _MENDING_PAUSE)

    def _read_library(self, library: Library) -> None:
        sync = partial(library.sync, self._progress, quiet_seconds=_LIBRARY_QUIET_SECONDS)
        self._attempt("reading of the library", sync)
        self._book(partial(self._read_library, library), self._reindexer.clock() + _LIBRARY_PAUSE)

    def _rebuild_if_broken(self) -> None:
        if self._reindexer.is_broken():
            self._want_build()

    def _attempt(self, job: str, work: Callable[..., object], *arguments: object) -> bool:
        """No failure ends a chain of runs. The operators hear of each kind once a day."""
        try:
            work(*arguments)
        except _Stopped:
            return False
        except Exception as error:
            expected = isinstance(error, CopomError | OSError)
            log.error("The %s failed: %s", job, error, exc_info=not expected)
            cause = str(error) if expected else f"{type(error).__name__}: see the log."
            occasion = (job, type(error), self._reindexer.clock().date())
            self._reindexer.notices.alert(occasion, f"The {job} failed.\n{cause}")
            return False
        return True

    def _book(self, job: Callable[[], None], at: dt.datetime | None = None) -> None:
        at = at or self._reindexer.clock()
        with self._booking:
            if not self._stopping.is_set():
                # By default APScheduler drops a run that is more than a second late.
                self._scheduler.add_job(job, "date", run_date=at, misfire_grace_time=None)

    def _progress(self, task: str, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _Stopped
        if done == total:
            log.info("%s: done", task)
