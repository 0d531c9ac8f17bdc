"""The answers given on the ask page, each kept under an address that can't be guessed."""

import secrets
import time
from collections.abc import Collection
from pathlib import Path

from knowledge.reply import Reply, Value
from knowledge.storage import Database, delete_naming_others

_MIGRATIONS = [
    """
    CREATE TABLE answers (key TEXT PRIMARY KEY, answer TEXT NOT NULL, saved REAL NOT NULL);
    CREATE INDEX answers_by_age ON answers (saved)
    """
]


class SavedAnswer(Value):
    question: str
    reply: Reply  # its thread is what a follow-up inherits
    saved: float


class SavedAnswers:
    def __init__(self, path: Path, retention_days: int) -> None:
        self._database = Database(path, _MIGRATIONS)
        self._retention = retention_days * 86_400

    def keep(self, answer: SavedAnswer) -> str:
        key = secrets.token_urlsafe(16)
        with self._database.transaction() as sql:
            row = key, answer.model_dump_json(), answer.saved
            sql.execute("INSERT INTO answers VALUES (?, ?, ?)", row)
            sql.execute("DELETE FROM answers WHERE saved < ?", (time.time() - self._retention,))
        return key

    def get(self, key: str) -> SavedAnswer | None:
        with self._database.transaction() as sql:
            query = "SELECT answer FROM answers WHERE key = ? AND saved >= ?"
            row = sql.execute(query, (key, time.time() - self._retention)).fetchone()
        return SavedAnswer.model_validate_json(row[0]) if row else None

    def forget_files(self, kept: Collection[str]) -> None:
        """Erase the answers that name any of the desk's files but these."""
        with self._database.erasing() as sql:
            delete_naming_others(sql, "answers", "answer", "$.reply.thread.files", kept)

    def close(self) -> None:
        self._database.close()
