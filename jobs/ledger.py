"""What the re-index remembers between runs. Which generation is live is the alias's to say."""

import datetime as dt
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from jobs.gate.candidate import Fault, GateVerdict
from knowledge.reply import Value
from knowledge.sources.snapshot import DocumentId, SourcePart
from knowledge.storage import Database, failing_plainly

_MIGRATIONS = ("CREATE TABLE state (id INTEGER PRIMARY KEY CHECK (id = 1), state TEXT NOT NULL)",)
_CHANGES_NAMED = 6


class RunOutcome(Value):
    """The end of one run. A swap can have faults too: the good went live without the bad."""

    status: Literal["swapped", "unchanged", "rejected", "held"]
    at: dt.datetime
    generation: str | None  # live after the run
    changes: tuple[str, ...] = ()
    faults: tuple[Fault, ...] = ()
    verdict: GateVerdict = GateVerdict()
    accepted: tuple[Fault, ...] = ()  # let in by an operator
    doubts: tuple[str, ...] = ()

    def with_faults(self, faults: Sequence[Fault]) -> Self:
        status = "rejected" if faults and self.status == "unchanged" else self.status
        return self.model_copy(update={"status": status, "faults": (*self.faults, *faults)})

    @property
    def exit_code(self) -> int:
        return 1 if self.faults else 0

    @property
    def report(self) -> str:
        lines = [self._headline()]
        if self.verdict.score is not None:
            lines.append(f"Golden set: {self.verdict.score:.2f} on {self.verdict.cases} cases.")
        lines += [f"Accepted {fault}" for fault in self.accepted]
        lines += [f"Fault in {fault}" for fault in self.faults]
        if name := next((fault.subject for fault in self.faults if fault.acceptable), None):
            lines.append(f'If it is right as it is: `copom reindex --accept "{name}"`.')
        lines += [f"Withheld {doubt}" for doubt in self.doubts[-_CHANGES_NAMED:]]
        if self.verdict.faults:
            lines += [f"Missed {miss}" for miss in self.verdict.misses]
        return "\n".join(lines)

    def _headline(self) -> str:
        match self.status:
            case "swapped":
                named = ", ".join(self.changes) or "the same input, built again"
                if len(self.changes) > _CHANGES_NAMED:
                    named = f"{len(self.changes)} new or changed documents and tables"
                return f"Swapped: generation {self.generation} is live, with {named}."
            case "unchanged":
                return f"Unchanged: generation {self.generation} is up to date."
            case "held":
                return f"Held: generation {self.generation} stays live until `copom reindex`."
            case "rejected":
                stays = f"generation {self.generation} stays" if self.generation else "nothing is"
                return f"Rejected: {stays} live."


class Check(Value):
    """How a source has been answering."""

    succeeded: dt.datetime | None = None
    failure: str | None = None
    failing_since: dt.datetime | None = None


class Ruling(Value):
    """A rejection that still stands, or an operator's acceptance, and when it was made."""

    name: str
    reason: str
    at: dt.datetime


class Judged(Value):
    ata: int
    score: float | None = None


class LedgerState(BaseModel):
    passed: list[str] = []  # the last generations to pass the gate, newest first
    held_since: dt.datetime | None = None
    offered: frozenset[DocumentId] = frozenset()
    checks: dict[SourcePart, Check] = {}
    rejected: dict[str, GateVerdict] = {}  # by input, so that none is built twice
    last: RunOutcome | None = None  # of the last run that had something to judge
    faults_since: dt.datetime | None = None  # when its faults were first found
    rejections: list[Ruling] = []
    acceptances: list[Ruling] = []
    judged: Judged | None = None

    @property
    def failures(self) -> dict[SourcePart, str]:
        """The sources whose last fetch failed, with why."""
        return {part: check.failure for part, check in self.checks.items() if check.failure}


class RunLedger:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._database = Database(path, _MIGRATIONS)
        with self._database.transaction() as connection:
            row = connection.execute("SELECT state FROM state").fetchone()
        self.state = LedgerState.model_validate_json(row["state"]) if row else LedgerState()

    @contextmanager
    def editing(self) -> Iterator[LedgerState]:
        """Change a copy, which readers see once it is on the disk."""
        with self._lock:
            draft = self.state.model_copy(deep=True)
            yield draft
            if draft != self.state:
                with failing_plainly(self._path), self._database.transaction() as connection:
                    values = (draft.model_dump_json(),)
                    connection.execute("INSERT OR REPLACE INTO state VALUES (1, ?)", values)
                self.state = draft

    def close(self) -> None:
        self._database.close()
