"""What outlives a restart: the questions claimed, each thread's subject, and buttons' replies.

Answering needs no disk, so what a full one refuses is held in memory instead.
"""

import logging
import sqlite3
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from bot.settings import Settings
from knowledge.reply import Reply, Thread, Value
from knowledge.storage import Database, delete_naming_others

log = logging.getLogger(__name__)

_MOST_UNSAVED = 5_000
_MIGRATIONS = [
    """
    CREATE TABLE claims (key TEXT PRIMARY KEY, question TEXT, saved REAL NOT NULL);
    CREATE TABLE threads (key TEXT PRIMARY KEY, thread TEXT NOT NULL, saved REAL NOT NULL);
    CREATE TABLE replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL, saved REAL NOT NULL);
    CREATE TABLE marks (channel TEXT, ts TEXT, PRIMARY KEY (channel, ts));
    CREATE INDEX claims_by_age ON claims (saved);
    CREATE INDEX threads_by_age ON threads (saved);
    CREATE INDEX replies_by_age ON replies (saved)
    """
]


class Asked(Value):
    """A message that is owed a reply."""

    channel: str
    ts: str
    thread: str
    user: str
    text: str
    refusal: str | None = None  # the notice to give in place of an answer
    restarts: int = 0
    shared: bool = True  # with another organisation, unless the channel is known not to be
    about: Thread | None = None  # of what was forwarded or clicked, in place of the thread's own
    button: str | None = None  # the suggestion that was clicked; `ts` is then the click's

    @property
    def key(self) -> str:
        return f"{self.channel}/{self.button or self.ts}"

    @property
    def conversation(self) -> tuple[str, str]:
        """All of a direct message is one conversation. In a channel, it is a user in a thread."""
        return self.user, self.channel if self.channel.startswith("D") else self.thread


class SlackStore:
    def __init__(self, settings: Settings) -> None:
        self._database = Database(settings.data_dir / "slack.sqlite3", _MIGRATIONS)
        self._retention = settings.trace_retention_days * 86_400
        self._lock = threading.RLock()
        self._unsaved: dict[tuple[str, str], str] = {}
        with self._database.transaction() as sql:
            # A commit then survives a kill without making an acknowledgement wait for the disk.
            sql.execute("PRAGMA synchronous = NORMAL")

    def claim(self, asked: Asked) -> bool:
        """True only for the first delivery of a message."""
        with self._lock:
            first = self._read("claims", "key", asked.key) is None
            if first:
                self._keep("claims", asked.key, asked)
        return first

    def settle(self, asked: Asked) -> None:
        with _unless_full(), self._database.transaction() as sql:
            sql.execute("UPDATE claims SET question = NULL WHERE key = ?", (asked.key,))

    def reopen(self) -> list[Asked]:
        """The questions that the last run left unsettled, each with one more restart counted."""
        with self._database.transaction() as sql:
            rows = sql.execute(
                "UPDATE claims SET question ="
                " json_set(question, '$.restarts', json_extract(question, '$.restarts') + 1)"
                " WHERE question IS NOT NULL RETURNING question"
            ).fetchall()
        return sorted((Asked.model_validate_json(row[0]) for row in rows), key=lambda a: a.ts)

    def thread(self, channel: str, ts: str) -> Thread:
        found = self._read("threads", "thread", f"{channel}/{ts}")
        return Thread.model_validate_json(found) if found else Thread()

    def latest_thread(self, channel: str, since: float) -> Thread:
        """Of the channel's threads, the one that was last spoken in, if that was since then."""
        with self._database.transaction() as sql:
            query = "SELECT thread FROM threads WHERE saved > ? AND instr(key, ?) = 1"
            row = sql.execute(f"{query} ORDER BY saved DESC", (since, f"{channel}/")).fetchone()
        return Thread.model_validate_json(row[0]) if row else Thread()

    def keep_thread(self, channel: str, ts: str, thread: Thread) -> None:
        if thread != Thread():  # help has no subject, and must not erase the thread's
            self._keep("threads", f"{channel}/{ts}", thread)

    def reply(self, key: str) -> Reply | None:
        found = self._read("replies", "reply", key)
        return Reply.model_validate_json(found) if found else None

    def keep_reply(self, key: str, reply: Reply) -> None:
        self._keep("replies", key, reply.changed(data={}))

    def forget_files(self, kept: Collection[str]) -> None:
        """Erase the threads and replies that name any of the desk's files but these."""
        with self._database.erasing() as sql:
            delete_naming_others(sql, "threads", "thread", "$.files", kept)
            delete_naming_others(sql, "replies", "reply", "$.thread.files", kept)

    def mark(self, channel: str, ts: str) -> None:
        with _unless_full(), self._database.transaction() as sql:
            sql.execute("INSERT OR IGNORE INTO marks VALUES (?, ?)", (channel, ts))

    def unmark(self, channel: str, ts: str) -> None:
        with _unless_full(), self._database.transaction() as sql:
            sql.execute("DELETE FROM marks WHERE channel = ? AND ts = ?", (channel, ts))

    def marks(self) -> list[tuple[str, str]]:
        with self._database.transaction() as sql:
            return [(channel, ts) for channel, ts in sql.execute("SELECT channel, ts FROM marks")]

    def close(self) -> None:
        self._database.close()

    def _read(self, table: str, column: str, key: str) -> str | None:
        with self._lock, self._database.transaction() as sql:
            row = sql.execute(f"SELECT {column} FROM {table} WHERE key = ?", (key,)).fetchone()
            return self._unsaved.get((table, key), row[0] if row else None)

    def _keep(self, table: str, key: str, value: Value) -> None:
        now, text = time.time(), value.model_dump_json()
        with self._lock:
            self._unsaved[table, key] = text
            with _unless_full():
                with self._database.transaction() as sql:
                    sql.execute(
                        f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", (key, text, now)
                    )
                    sql.execute(f"DELETE FROM {table} WHERE saved < ?", (now - self._retention,))
                del self._unsaved[table, key]
            if len(self._unsaved) > _MOST_UNSAVED:
                del self._unsaved[next(iter(self._unsaved))]


@contextmanager
def _unless_full() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        log.error("Slack's state could not be saved: %s. Is the disk full?", error)
