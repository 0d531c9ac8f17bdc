"""Stored traces: one for each question and re-index, kept for the retention period."""

import datetime as dt
import time
from collections import defaultdict
from typing import Any

from pydantic import Field

from bot.settings import Settings
from knowledge.errors import CopomError
from knowledge.reply import Value
from knowledge.storage import Database

_MIGRATIONS = [
    """
    CREATE TABLE traces (id TEXT PRIMARY KEY, saved REAL NOT NULL, trace TEXT NOT NULL);
    CREATE INDEX traces_by_age ON traces (saved);
    CREATE TABLE feedback (
        trace_id TEXT, user TEXT, helpful INTEGER NOT NULL, saved REAL NOT NULL,
        PRIMARY KEY (trace_id, user)
    );
    CREATE INDEX feedback_by_age ON feedback (saved)
    """
]


class TraceStep(Value):
    """A span, timed from the start of its trace."""

    name: str
    depth: int
    start_ms: float
    duration_ms: float
    details: dict[str, Any]


class Trace(Value):
    id: str
    kind: str  # "question" or "reindex"
    started: dt.datetime
    steps: tuple[TraceStep, ...]  # each is followed by those inside it
    feedback: dict[str, bool] = Field(default_factory=dict)  # by user

    @property
    def subject(self) -> TraceStep:
        """The question or re-index itself, inside the Slack event if there was one."""
        return next(step for step in self.steps if step.name == self.kind)

    @property
    def cost_usd(self) -> float:
        return float(self.subject.details.get("cost_usd", 0))

    @property
    def flags(self) -> list[str]:
        """Why the run is worth a look."""
        details = self.subject.details
        sources = details.get("evidence") or details.get("citations")
        asked = details.get("question_text")  # a bare mention asks only for help
        found_nothing = asked and details.get("status") == "abstained" and not sources
        flags = {
            "failed": any("error.type" in s.details for s in (self.steps[0], self.subject)),
            "degraded": details.get("degraded"),
            "hit a cap": details.get("hit_cap"),
            "repaired": details.get("repaired"),
            "no evidence": details.get("no_evidence") or found_nothing,
            "thumbs down": False in self.feedback.values(),
        }
        return [flag for flag, raised in flags.items() if raised]


class TraceStore:
    def __init__(self, settings: Settings) -> None:
        self._database = Database(settings.data_dir / "traces.sqlite3", _MIGRATIONS)
        self._retention_days = settings.trace_retention_days
        with self._database.transaction() as sql:
            sql.execute("PRAGMA synchronous = NORMAL")  # no answer waits for the disk
        self._expire()

    def add(self, trace: Trace) -> None:
        with self._database.transaction() as sql:
            row = (trace.id, trace.started.timestamp(), trace.model_dump_json())
            sql.execute("INSERT OR REPLACE INTO traces VALUES (?, ?, ?)", row)
        self._expire()

    def add_feedback(self, trace_id: str, user: str, helpful: bool) -> None:
        """A user's later verdict replaces the earlier."""
        with self._database.transaction() as sql:
            row = (trace_id, user, helpful, time.time())
            sql.execute("INSERT OR REPLACE INTO feedback VALUES (?, ?, ?, ?)", row)

    def read(self, prefix: str = "") -> list[Trace]:
        """The traces whose id starts so, oldest first."""
        with self._database.transaction() as sql:
            query = "SELECT id, trace FROM traces WHERE instr(id, ?) = 1 ORDER BY saved"
            rows = sql.execute(query, (prefix,)).fetchall()
            verdicts = sql.execute("SELECT trace_id, user, helpful FROM feedback").fetchall()
        feedback: dict[str, dict[str, bool]] = defaultdict(dict)
        for trace_id, user, helpful in verdicts:
            feedback[trace_id][user] = bool(helpful)
        return [
            Trace.model_validate_json(stored).model_copy(update={"feedback": feedback[trace_id]})
            for trace_id, stored in rows
        ]

    def get(self, prefix: str) -> Trace:
        match self.read(prefix.strip().lower()):
            case [trace]:
                return trace
            case []:
                days = self._retention_days
                raise CopomError(f"There is no trace {prefix!r}. Traces are kept for {days} days.")
            case several:
                raise CopomError(f"{len(several)} traces start with {prefix!r}: give more digits.")

    def close(self) -> None:
        self._database.close()

    def _expire(self) -> None:
        oldest = time.time() - self._retention_days * 86_400
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM traces WHERE saved < ?", (oldest,))
            sql.execute("DELETE FROM feedback WHERE saved < ?", (oldest,))
