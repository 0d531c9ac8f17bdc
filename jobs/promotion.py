"""From a screened intake to a live generation: build, gate, swap."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from evals.cases import Case
from jobs.gate.candidate import Fault, GateVerdict, examine
from jobs.intake import Intake, Proposal
from jobs.ledger import RunLedger
from knowledge.facts.meeting import PROJECTIONS_SINCE
from knowledge.index.building import code_key
from knowledge.index.generation import Generation
from knowledge.index.generations import KEPT, Generations
from knowledge.progress import Progress
from knowledge.tracing import record, stage

_REMEMBERED = 8  # rejected inputs


@dataclass(frozen=True)
class Promotion:
    """One attempt to replace `baseline`."""

    generations: Generations
    ledger: RunLedger
    baseline: Generation | None
    cases: Sequence[Case]
    threshold: float
    progress: Progress
    thorough: bool  # embed even the old documents, and retry what was rejected before
    accepted: Collection[str]

    def attempt(self, intake: Intake) -> tuple[Proposal | None, GateVerdict]:
        """What went live, if anything did, and the verdict on the whole."""
        whole = intake.proposal
        dense_from = 0 if self.thorough else _recent(intake)
        verdict = self._try(whole, dense_from)
        if not verdict.faults:
            return whole, verdict
        blamed = {fault.document for fault in verdict.faults if fault.document}
        for part in whole.parts(self.baseline, blamed):
            changes = part.changes(self.baseline)
            smaller = changes and changes != whole.changes(self.baseline)
            if smaller and not self._try(part, dense_from).faults:
                return part, verdict
        return None, verdict

    def _try(self, proposal: Proposal, dense_from: int) -> GateVerdict:
        key = self._key(proposal)
        if not self.thorough and (known := self.ledger.state.rejected.get(key)):
            return known
        snapshot = proposal.snapshot(self.baseline)
        if not snapshot.documents:
            return GateVerdict(faults=(Fault(subject="source", reason="it has no sound document"),))
        candidate = self.generations.build(snapshot, self.progress, dense_from)
        new = proposal.documents.keys()
        with stage("gate"):
            verdict = examine(
                candidate,
                self.baseline,
                new,
                self.cases,
                self.threshold,
                self.progress,
                self.accepted,
            )
            record(passed=not verdict.faults, score=verdict.score, cases=verdict.cases)
        with self.ledger.editing() as state:
            if verdict.faults:
                state.rejected = dict([*state.rejected.items(), (key, verdict)][-_REMEMBERED:])
            else:
                state.passed = [candidate.id, *state.passed][:KEPT]
        if not verdict.faults:
            with stage("swap", generation=candidate.id):
                self.generations.swap(candidate)
        return verdict

    def _key(self, proposal: Proposal) -> str:
        """Everything on which a verdict depends."""
        baseline = self.baseline and self.baseline.id
        model = self.generations.encoders.embedding_model
        inputs = (proposal.key(), baseline, model, code_key(), self.threshold, self.cases)
        return hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]


def _recent(intake: Intake) -> int:
    """The first meeting to embed at once. The older six sevenths of the text can wait."""
    corpus = intake.corpus
    days = corpus.calendar.days
    return next((m for m in corpus.meetings if days[m] >= PROJECTIONS_SINCE), max(days, default=0))
