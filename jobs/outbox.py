"""Messages that must reach a channel exactly once, through restarts, errors and kills.

Slack has no idempotency key. So an attempt is recorded before it is made, each post carries its
key, and a message that may already be in the channel is looked for there before it is sent.
"""

import datetime as dt
import logging
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, Protocol

from filelock import FileLock

from knowledge.errors import CopomError
from knowledge.reply import Reply, Value
from knowledge.storage import Database

logger = logging.getLogger(__name__)

Clock = Callable[[], dt.datetime]
"""The time now, with its zone."""

Audience = Literal["desk", "operators"]

SHELF_LIFE = dt.timedelta(hours=48)
_LONGEST_LIFE = dt.timedelta(days=4)  # from the earliest that a message is posted to its expiry
_CLOCK_SKEW = dt.timedelta(minutes=10)  # the channel's clock is not ours
_AFTER_A_REFUSAL = dt.timedelta(minutes=10)  # somebody has to act first

_MIGRATIONS = (
    """
    CREATE TABLE messages (
        id INTEGER PRIMARY KEY,
        key TEXT NOT NULL,
        channel TEXT NOT NULL,
        parent TEXT,                          -- the key of the message whose thread this is in
        reply TEXT NOT NULL,
        expires REAL NOT NULL,                -- too late to post, though not to update
        revision INTEGER NOT NULL DEFAULT 1,
        shown INTEGER NOT NULL DEFAULT 0,     -- the revision that the channel is known to have
        attempted REAL,
        ts TEXT,
        UNIQUE (key, channel)
    )
    """,
    """
    ALTER TABLE messages ADD COLUMN audience TEXT NOT NULL DEFAULT 'desk';
    ALTER TABLE messages ADD COLUMN failure TEXT;  -- of the last try
    ALTER TABLE messages ADD COLUMN refused REAL;  -- when, if that was a refusal
    UPDATE messages SET audience = 'operators' WHERE key LIKE 'alert:%'
    """,
    """
    UPDATE OR IGNORE messages SET key = 'preview:' || date(expires, 'unixepoch')
    WHERE key LIKE 'preview:%'
    """,
)
_INSERT = "INSERT OR IGNORE INTO messages (key, channel, parent, reply, expires, audience)"
# A post that one channel is still owed, with its thread, is owed to this channel too.
_SHARE = f"""
    {_INSERT} SELECT key, ?, parent, reply, expires, audience FROM messages
    WHERE audience = ? AND coalesce(parent, key) IN (
        SELECT key FROM messages WHERE parent IS NULL AND ts IS NULL AND expires > ?
    )
    ORDER BY id
"""
# A message that expired during an attempt is still due: it may be in the channel, unrecorded.
_DUE = """
    SELECT * FROM messages
    WHERE shown < revision AND iif(
        refused IS NULL,
        expires > :now OR attempted IS NOT NULL OR ts IS NOT NULL,
        expires > :now AND abs(:now - refused) >= :pause
    )
    ORDER BY parent IS NOT NULL, id
"""
_UNDELIVERED = """
    SELECT * FROM messages AS this
    WHERE failure IS NOT NULL AND (refused IS NOT NULL OR expires <= ?) AND NOT EXISTS (
        SELECT * FROM messages WHERE channel = this.channel AND id > this.id AND ts IS NOT NULL
    )
    ORDER BY id
"""


class RefusedError(CopomError):
    """The service said no, as it does for an archived channel. Another try won't help."""


class Publisher(Protocol):
    """A chat service. Each method raises `CopomError` when it fails, and never repeats a post."""

    def post(self, channel: str, reply: Reply, key: str, thread_ts: str | None = None) -> str:
        """Post one message that carries `key`, and return its id.

        Follow-ups in the thread of a top-level post inherit `reply.thread`.
        """

    def update(self, channel: str, ts: str, reply: Reply, key: str) -> None:
        """Replace a message's content, keeping its key and remembering `reply.thread`."""

    def find(
        self, channel: str, key: str, since: dt.datetime, thread_ts: str | None = None
    ) -> str | None:
        """The id of our message with this key, or None when there certainly is none."""


class Undelivered(Value):
    key: str
    channel: str
    audience: Audience
    reason: str

    def __str__(self) -> str:
        return f"{self.key} did not reach {self.channel}. {self.reason}"


class Outbox:
    """What each audience should see. `flush` makes it so, in the channels that it has now."""

    def __init__(
        self,
        path: Path,
        publisher: Publisher,
        clock: Clock,
        *,
        desk: Sequence[str] = (),
        operators: Sequence[str] = (),
    ) -> None:
        self._database = Database(path, _MIGRATIONS)
        self._publisher = publisher
        self._clock = clock
        self._channels: dict[Audience, Sequence[str]] = {"desk": desk, "operators": operators}
        self._opened = clock()
        self._flushing = FileLock(path.with_suffix(".lock"))

    def post_once(
        self,
        key: str,
        reply: Reply,
        *,
        audience: Audience = "desk",
        expires: dt.datetime | None = None,
        parent: str | None = None,
    ) -> None:
        """Queue a message for each channel that has not had one with this key."""
        deadline = (expires or self._clock() + SHELF_LIFE).timestamp()
        for channel in self._channels[audience]:
            values = (key, channel, parent, reply.model_dump_json(), deadline, audience)
            self._execute(f"{_INSERT} VALUES (?, ?, ?, ?, ?, ?)", *values)

    def show(
        self, key: str, reply: Reply, *, expires: dt.datetime, parent: str | None = None
    ) -> None:
        """Queue a message for the desk, or an update wherever one with this key was posted."""
        self._execute(
            "UPDATE messages SET reply = ?, revision = revision + 1, refused = NULL"
            " WHERE key = ? AND reply != ?",
            *(content := reply.model_dump_json(), key, content),
        )
        self.post_once(key, reply, expires=expires, parent=parent)

    def flush(self) -> bool:
        """Send what is due. False if something failed: it stays queued until it expires."""
        failed: set[tuple[str, str]] = set()
        with self._flushing:
            for message in self._due():
                thread = (message["channel"], message["parent"] or message["key"])
                if message["parent"] and thread in failed:
                    continue  # a thread keeps its order
                try:
                    self._deliver(message)
                except CopomError as error:
                    failed.add(thread)
                    refused = self._clock().timestamp() if isinstance(error, RefusedError) else None
                    self._set(message, failure=str(error), refused=refused)
                    logger.warning("%s waits for %s: %s", message["key"], message["channel"], error)
        return not failed

    def undelivered(self) -> list[Undelivered]:
        """What was refused, or failed until it expired, in a channel that took nothing since."""
        return [
            Undelivered(key=m["key"], channel=m["channel"], audience=m["audience"], reason=reason)
            for m in self._execute(_UNDELIVERED, self._clock().timestamp())
            if self._is_addressed(m) and (reason := m["failure"])
        ]

    def close(self) -> None:
        self._database.close()

    def _due(self) -> list[sqlite3.Row]:
        now = self._clock().timestamp()
        for audience, channels in self._channels.items():
            for channel in channels:
                self._execute(_SHARE, channel, audience, now)
        with self._database.transaction() as connection:
            due = connection.execute(_DUE, {"now": now, "pause": _AFTER_A_REFUSAL.total_seconds()})
            return [message for message in due if message["ts"] or self._is_addressed(message)]

    def _is_addressed(self, message: sqlite3.Row) -> bool:
        return message["channel"] in self._channels[message["audience"]]

    def _deliver(self, message: sqlite3.Row) -> None:
        channel, key, thread_ts = message["channel"], message["key"], self._thread_ts(message)
        if message["parent"] and thread_ts is None:
            return
        reply = Reply.model_validate_json(message["reply"])
        if ts := message["ts"] or self._find(message, thread_ts):
            # Also after a find: that post may be an earlier revision.
            self._publisher.update(channel, ts, reply, key)
        elif (now := self._clock().timestamp()) < message["expires"]:
            self._set(message, attempted=message["attempted"] or now)
            ts = self._publisher.post(channel, reply, key, thread_ts)
        else:
            self._set(message, attempted=None)
            return
        self._set(message, ts=ts, shown=message["revision"], failure=None, refused=None)

    def _find(self, message: sqlite3.Row, thread_ts: str | None) -> str | None:
        """A try may have got through, or this file may be a backup from before the post."""
        since = dt.datetime.fromtimestamp(message["expires"], dt.UTC) - _LONGEST_LIFE
        if message["attempted"] is None and since > self._opened:
            return None
        since = min(since, self._clock()) - _CLOCK_SKEW
        try:
            return self._publisher.find(message["channel"], message["key"], since, thread_ts)
        except RefusedError:
            if message["attempted"] is None:
                return None  # a history that we may not read is no reason to withhold news
            raise

    def _thread_ts(self, message: sqlite3.Row) -> str | None:
        parents = self._execute(
            "SELECT ts FROM messages WHERE key = ? AND channel = ?",
            *(message["parent"], message["channel"]),
        )
        return parents[0]["ts"] if parents else None

    def _set(self, message: sqlite3.Row, **columns: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in columns)
        statement = f"UPDATE messages SET {assignments} WHERE id = ?"
        self._execute(statement, *columns.values(), message["id"])

    def _execute(self, statement: str, *values: object) -> list[sqlite3.Row]:
        with self._database.transaction() as connection:
            return connection.execute(statement, values).fetchall()
