"""Keeping the record of each run, and telling the operators what needs them."""

import datetime as dt
import logging
import threading
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from pathlib import Path

from jobs.ledger import Check, Judged, Ruling, RunLedger, RunOutcome
from jobs.notices import Notices
from jobs.outbox import Clock
from knowledge.clock import sao_paulo
from knowledge.index.generation import Generation
from knowledge.sources.snapshot import DocumentId, SourcePart

log = logging.getLogger(__name__)

_OUTAGE = dt.timedelta(minutes=30)  # the services fail now and then, which needs nobody
_JUDGED_DROP = 0.05  # more than the judge's own noise
_REPORTS_KEPT = 50
_DOUBTS_ALERTED = 3  # at a time


class Watch:
    def __init__(self, ledger: RunLedger, notices: Notices, reports: Path, clock: Clock) -> None:
        self._ledger, self._notices, self._reports, self._clock = ledger, notices, reports, clock
        self._judging = threading.Lock()

    def fetched(self, parts: Collection[SourcePart], failures: Mapping[SourcePart, str]) -> None:
        now = self._clock()
        with self._ledger.editing() as state:
            for part in parts:
                old = state.checks.get(part, Check())
                since = old.failing_since or now
                state.checks[part] = (
                    Check(succeeded=old.succeeded, failure=failures[part], failing_since=since)
                    if part in failures
                    else Check(succeeded=now)
                )
        for part, failure in failures.items():
            since = self._ledger.state.checks[part].failing_since or now
            if since == now:
                log.warning("Can't fetch %s: %s", part, failure)
            if now - since >= _OUTAGE:
                text = f"The source of {part} is down; its last good data stay live.\n{failure}"
                self._notices.alert((part, since.timestamp()), text)

    def gated(self, outcome: RunOutcome, live: Container[DocumentId]) -> None:
        """The same faults, found again, keep their first record, and are raised once a day."""
        if outcome.status != "held":
            self._keep_rulings(outcome)
        last = self._ledger.state.last
        repeated = last is not None and last.faults == outcome.faults
        if outcome.status == "swapped" or (not repeated and outcome.status != "held"):
            with self._ledger.editing() as state:
                state.last = outcome
                state.faults_since = state.faults_since if repeated else outcome.at
            log.log(logging.WARNING if outcome.faults else logging.INFO, "%s", outcome.report)
        if outcome.faults and (since := self._ledger.state.faults_since):
            # A rejected correction leaves the live text, and so its digest, standing.
            self._notices.withdraw(f for f in outcome.faults if f.document not in live)
            days = max(0, (outcome.at - since).days)
            again = f"Still rejected, since {sao_paulo(since):%Y-%m-%d %H:%M}.\n" * bool(days)
            occasion = (since.timestamp(), days, *map(str, outcome.faults))
            self._notices.alert(occasion, again + outcome.report)
            self._keep_report(outcome, since)
        elif outcome.accepted:
            self._notices.alert(("accepted", outcome.generation), outcome.report)

    def doubted(self, doubts: Sequence[str]) -> None:
        for doubt in doubts[-_DOUBTS_ALERTED:]:
            log.warning("Withheld %s", doubt)
            advice = "Answers and the digest quote the text in its place."
            self._notices.alert(doubt, f"A fact is withheld.\nIt is {doubt}.\n{advice}")

    def rolled_back(self, generation: str) -> None:
        text = f"Rolled back to generation {generation}. Nothing goes live until `copom reindex`."
        self._notices.alert((generation, self._ledger.state.held_since), text)

    def judge(
        self, live: Generation, judge: Callable[[Generation], float], threshold: float
    ) -> None:
        """Run the judged evaluation once for each ata after the first that is seen."""
        ata = max((key.meeting for key in live.archive.entries if key.kind == "ata"), default=0)
        with self._judging:
            before = self._ledger.state.judged
            if before and before.ata >= ata:
                return
            # Noted before it runs: it costs money, so a crash must not repeat it.
            with self._ledger.editing() as state:
                state.judged = Judged(ata=ata, score=before.score if before else None)
            if before is None:
                return
            score = judge(live)
            with self._ledger.editing() as state:
                state.judged = Judged(ata=ata, score=score)
        if score < threshold or (before.score and score < before.score - _JUDGED_DROP):
            was = f"it was {before.score:.2f}" if before.score else f"the least is {threshold:.2f}"
            text = f"After ata {ata} the judged score is {score:.2f}; {was}. See `copom eval`."
            log.warning("%s", text)
            self._notices.alert(("judged", ata), text)

    def _keep_rulings(self, outcome: RunOutcome) -> None:
        with self._ledger.editing() as state:
            began = {rejection.name: rejection.at for rejection in state.rejections}
            state.rejections = [
                Ruling(name=f.subject, reason=f.reason, at=began.get(f.subject, outcome.at))
                for f in outcome.faults
            ]
            state.acceptances += [
                Ruling(name=f.subject, reason=f.reason, at=outcome.at) for f in outcome.accepted
            ]

    def _keep_report(self, outcome: RunOutcome, since: dt.datetime) -> None:
        self._reports.mkdir(exist_ok=True)
        path = self._reports / f"{since.astimezone(dt.UTC):%Y%m%d-%H%M%S}.txt"
        path.write_text(outcome.report + "\n", encoding="utf-8")
        for old in sorted(self._reports.iterdir())[:-_REPORTS_KEPT]:
            old.unlink()
