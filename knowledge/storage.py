"""Files on disk: replaced in one step, or SQLite, versioned and migrated when it is opened."""

import json
import os
import sqlite3
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from knowledge.errors import CopomError


class DamagedFileError(CopomError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged: restore it from a backup, or delete it.")


@contextmanager
def replacing(path: Path, draft: Path) -> Iterator[BinaryIO]:
    """What is written goes to `draft`, and appears at `path` once it is whole and on the disk."""
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Database:
    """One connection, shared by threads. The version is the number of migrations applied.

    A released migration is never edited: a change of format appends another.
    """

    def __init__(self, path: Path, migrations: Sequence[str], *, verify: bool = True) -> None:
        """`verify` reads the whole file, so that damage shows now and not on decision night."""
        self._lock = threading.RLock()
        with failing_plainly(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            # SQLite doesn't make a process wait while another is creating the file.
            with FileLock(f"{path}.lock"), ExitStack() as on_failure:
                self._connection = sqlite3.connect(path, timeout=30, check_same_thread=False)
                on_failure.callback(self.close)
                self._connection.row_factory = sqlite3.Row
                with suppress(PermissionError):  # it is another user's
                    path.chmod(0o600)  # before the log is made, which takes the same mode
                if verify:
                    check_file(path)
                self._migrate(path, migrations)
                on_failure.pop_all()

    def _migrate(self, path: Path, migrations: Sequence[str]) -> None:
        self._connection.execute("PRAGMA journal_mode = WAL")
        (found,) = self._connection.execute("PRAGMA user_version").fetchone()
        if found > len(migrations):
            raise CopomError(f"{path} was written by a newer copom (format {found}): upgrade.")
        for version, script in enumerate(migrations[found:], start=found + 1):
            self._connection.executescript(
                f"BEGIN; {script}; PRAGMA user_version = {version}; COMMIT;"
            )

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._connection:
            yield self._connection

    @contextmanager
    def erasing(self) -> Iterator[sqlite3.Connection]:
        """A transaction after which nothing ever deleted is left in the file or its log."""
        with self.transaction() as sql:
            yield sql
        with self._lock:
            self._connection.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def delete_naming_others(
    sql: sqlite3.Connection, table: str, column: str, path: str, kept: Collection[str]
) -> None:
    """Delete the rows whose JSON lists, at `path`, anything that is not among `kept`."""
    sql.execute(
        f"DELETE FROM {table} WHERE EXISTS (SELECT 1 FROM json_each({column}, ?)"
        " WHERE value NOT IN (SELECT value FROM json_each(?)))",
        (path, json.dumps(list(kept))),
    )


def check_file(path: Path) -> None:
    with failing_plainly(path), closing(sqlite3.connect(path, timeout=30)) as connection:
        if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise DamagedFileError(path)


@contextmanager
def failing_plainly(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        raise CopomError(f"Can't use {path}: {error}.") from error
    except sqlite3.DatabaseError as error:
        raise DamagedFileError(path) from error
