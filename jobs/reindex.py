"""The re-index. Each step reconciles state, so any of them can be repeated, or killed.

`poll` is the quick half: fetch, screen, post digests. `promote` is the slow half: build, gate,
swap. They take different locks, so a build never delays a digest.
"""

import datetime as dt
import logging
import threading
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from evals.cases import load_cases
from jobs.gate.candidate import Fault, GateVerdict, to_accept
from jobs.intake import Intake, screen
from jobs.ledger import RunLedger, RunOutcome
from jobs.notices import Notices
from jobs.outbox import Clock
from jobs.promotion import Promotion
from jobs.status import Status, describe_status
from jobs.watch import Watch
from knowledge.errors import CopomError
from knowledge.index.building import sentence_texts
from knowledge.index.generation import Generation
from knowledge.index.generations import Generations
from knowledge.progress import Progress, silent
from knowledge.sources.snapshot import ALL_PARTS, DocumentId, RawDocument, SourcePart
from knowledge.sources.source import Source
from knowledge.tracing import record, stage

log = logging.getLogger(__name__)


def utc_now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class Reindexer:
    def __init__(
        self,
        source: Source,
        generations: Generations,
        *,
        threshold: float = 0.70,
        golden_file: Path | None = None,
        notices: Notices | None = None,
        after_new_ata: Callable[[Generation], float] | None = None,
        clock: Clock = utc_now,
    ) -> None:
        """`after_new_ata` gives a generation's judged score, from 0 to 1."""
        self.clock = clock
        self.notices = notices or Notices()
        self.ledger = RunLedger(generations.folder / "reindex.sqlite3")
        self._source, self._generations = source, generations
        self._threshold, self._golden_file = threshold, golden_file
        self._watch = Watch(self.ledger, self.notices, generations.folder / "reports", clock)
        self._judge = after_new_ata
        self._building, self._announcing = threading.Lock(), threading.Lock()
        self._screening, self._settled = threading.Lock(), threading.Condition()
        self._screened: tuple[object, Intake] | None = None
        self._offered_at = time.monotonic()  # when a document last came out
        self._announced: Intake | None = None
        self._refused: Mapping[DocumentId, RawDocument] = {}

    def run(
        self,
        parts: Collection[SourcePart] = ALL_PARTS,
        progress: Progress = silent,
        by_operator: bool = False,
        accept: Collection[str] = (),
    ) -> RunOutcome:
        """Fetch, build, gate, swap. An operator's run releases a hold, and embeds everything.

        `accept` names rejected inputs to let in as they are now. The golden set must still pass.
        """
        with stage("reindex"):
            self._poll(parts, progress)
            accepted = [to_accept(name, self._standing_faults()) for name in accept]
            if by_operator:
                with self.ledger.editing() as state:
                    state.held_since = None
            outcome = self._promote(progress, by_operator, accepted)
        self.judge_new_ata()
        down = self.ledger.state.failures
        faults = [Fault(subject=part, reason=down[part]) for part in parts if part in down]
        return outcome.with_faults(faults)

    def poll(self, parts: Collection[SourcePart], progress: Progress = silent) -> None:
        with stage("reindex"):
            self._poll(parts, progress)

    def promote(self, progress: Progress = silent) -> RunOutcome:
        with stage("reindex"):
            return self._promote(progress, thorough=False)

    def ensure_live(self, progress: Progress = silent) -> Generation:
        """The live generation, first built if there is none, or it is damaged or outdated."""
        live = self._generations.live()
        if live and not live.outdated and live.archive.is_whole():
            return live
        with stage("reindex"):
            self._poll(() if self._has_mirror() else ALL_PARTS, progress)
            outcome = self._promote(progress, thorough=False)
        if live := self._generations.live():
            for fault in outcome.faults:  # whoever asked is about to get answers without it
                log.error("Left out of the index: %s", fault)
            return live
        raise CopomError(f"The gate rejected the index ({outcome.faults[0]}): see `copom status`.")

    def is_broken(self) -> bool:
        """Whether an index that once served has stopped doing so. It reads no document."""
        live = self._generations.live()
        return live.archive.failed if live else bool(self.ledger.state.passed)

    def rollback(self, progress: Progress = silent) -> Generation:
        """Make the previous generation live again, and hold it until an operator's run."""
        with self._building:
            previous = self._generations.previous()
            if previous is None:
                raise CopomError("There is no previous generation to roll back to.")
            previous.index.load(progress)
            with self.ledger.editing() as state:
                state.held_since, state.passed = self.clock(), [previous.id]
            self._generations.swap(previous)
            self._generations.prune()
        self._watch.rolled_back(previous.id)
        return previous

    def backfill(self, progress: Progress = silent) -> bool:
        """Embed what the live generation left for later. True if there was anything to do."""
        encoders, embedded = self._generations.encoders, False
        live = self._generations.live()
        waiting = [live.archive.document(key) for key in live.unembedded] if live else []
        del live  # or its collection would stay in memory past the next swap
        for done, texts in enumerate(map(sentence_texts, reversed(waiting)), start=1):
            if not encoders.cached(texts):
                with self._building:  # a document at a time, so that a build soon has the cores
                    encoders.embed_sentences(texts)
                embedded = True
                progress("Embedding older documents", done, len(waiting))
        return embedded

    def judge_new_ata(self) -> None:
        if self._judge and (live := self._generations.live()):
            self._watch.judge(live, self._judge, self._threshold)

    def status(self) -> Status:
        live, undelivered = self._generations.live(), self.notices.undelivered()
        return describe_status(live, self.ledger.state, self.pending(), undelivered, self.clock())

    def pending(self) -> set[DocumentId]:
        """The documents that are out and not live: on their way, rejected, or rolled back."""
        live = self._generations.live()
        return set(self.ledger.state.offered.difference(live.archive.entries if live else ()))

    def wait_for(self, wanted: DocumentId | int, timeout: float) -> bool:
        """Wait while a document, or any of a meeting, is on its way. False if it still is.

        `timeout` runs from when it came out, so a queue of waiters waits no longer than one.
        """

        def absent() -> set[DocumentId]:
            return {key for key in self.pending() if wanted in (key, key.meeting)}

        def settled() -> bool:
            held = self.ledger.state.held_since
            coming = self.intake.proposal.documents if self.intake and not held else {}
            return all(coming.get(key) in (None, self._refused.get(key)) for key in absent())

        with self._settled:
            return self._settled.wait_for(settled, self._offered_at + timeout - time.monotonic())

    @property
    def intake(self) -> Intake | None:
        """What the source offered at the last look."""
        return self._screened[1] if self._screened else None

    def close(self) -> None:
        self.ledger.close()

    def _standing_faults(self) -> tuple[Fault, ...]:
        last = self.ledger.state.last
        return (*self._screen(self._baseline()).faults, *(last.verdict.faults if last else ()))

    def _has_mirror(self) -> bool:
        """Whether a first download was finished, and is still there."""
        with suppress(CopomError):
            return bool(self.ledger.state.passed and self._source.read())
        return False

    def _poll(self, parts: Collection[SourcePart], progress: Progress) -> None:
        with stage("fetch", parts=list(parts)):
            last = self.ledger.state.last
            rejected = {fault.document for fault in last.faults if fault.document} if last else ()
            failures = self._source.refresh(parts, progress, rejected) if parts else {}
            record(failed=list(failures))
        self._announce()
        self._watch.fetched(parts, failures)

    def _announce(self) -> None:
        with self._announcing:
            intake, live = self._screen(self._baseline()), self._generations.live()
            news = intake is not self._announced and intake.corpus.meetings
            if news and self.notices.announce(intake.corpus, live.corpus if live else None):
                self._announced = intake
                self._watch.doubted(intake.doubts)
            if live and not live.outdated:
                self.notices.post_notes(live.corpus)
            self.notices.alert_undelivered()

    def _baseline(self) -> Generation | None:
        """The live generation or, if that is lost or damaged, the last whole one that passed."""
        names = (self._generations.live_id(), *self.ledger.state.passed)
        found = filter(None, map(self._generations.get, names))
        return next((generation for generation in found if generation.archive.is_whole()), None)

    def _screen(self, baseline: Generation | None) -> Intake:
        with self._screening:
            key = (self._source.fingerprint(), baseline and baseline.id)
            if self._screened is None or self._screened[0] != key:
                with stage("parse"):
                    intake = screen(self._source.read(), baseline, self.clock().date())
                with self.ledger.editing() as state:
                    if not intake.offered <= state.offered:
                        self._offered_at = time.monotonic()
                    state.offered = intake.offered
                self._screened = key, intake
            return self._screened[1]

    def _promote(
        self, progress: Progress, thorough: bool, accepted: Sequence[Fault] = ()
    ) -> RunOutcome:
        with self._building:
            try:
                outcome = self._reconcile(progress, thorough, accepted)
            finally:
                with self._settled:
                    self._settled.notify_all()
            record(outcome=outcome.status, generation=outcome.generation)
            live = self._generations.live()
            self._watch.gated(outcome, live.archive.entries if live else ())
            if outcome.status == "swapped":
                self._announce()
            self._generations.prune()
        return outcome

    def _reconcile(
        self, progress: Progress, thorough: bool, accepted: Sequence[Fault]
    ) -> RunOutcome:
        baseline = self._baseline()
        intake, names = self._screen(baseline), [fault.subject for fault in accepted]
        if names:  # for this run alone: what it makes live is not checked again
            intake = screen(self._source.read(), baseline, self.clock().date(), names)
        held = self.ledger.state.held_since is not None
        if held and baseline:
            intake = intake.holding(baseline)
        if baseline and not intake.proposal.changes(baseline) and self._stands(baseline, thorough):
            return self._outcome("held" if held else "unchanged").with_faults(intake.faults)
        cases = load_cases(intake.proposal.invented, self._golden_file)
        promotion = Promotion(
            self._generations,
            self.ledger,
            baseline,
            cases,
            self._threshold,
            progress,
            thorough,
            names,
        )
        swapped, verdict = promotion.attempt(intake)
        self._refused = intake.proposal.documents if verdict.faults else {}
        changes = swapped.changes(baseline) if swapped else []
        outcome = self._outcome("swapped" if swapped else "rejected", changes, verdict)
        if verdict.faults:
            return outcome.with_faults([*self._screen(baseline).faults, *verdict.faults])
        news = {"accepted": tuple(accepted), "doubts": intake.doubts}
        return outcome.model_copy(update=news).with_faults(intake.faults)

    def _stands(self, baseline: Generation, thorough: bool) -> bool:
        """Whether building the same input again would give nothing better."""
        if baseline.id != self._generations.live_id() or baseline.outdated:
            return False
        # The backfill goes from the newest to the oldest, so this stops early until it is done.
        texts = (sentence_texts(baseline.archive.document(key)) for key in baseline.unembedded)
        return not baseline.unembedded or not (
            thorough or all(map(baseline.encoders.cached, texts))
        )

    def _outcome(
        self,
        status: Literal["swapped", "unchanged", "rejected", "held"],
        changes: Collection[str] = (),
        verdict: GateVerdict | None = None,
    ) -> RunOutcome:
        live = self._generations.live()
        return RunOutcome(
            status=status,
            at=self.clock(),
            generation=live.id if live else None,
            changes=tuple(changes),
            verdict=verdict or GateVerdict(),
        )
