"""The vectors that one model gave, on disk by text, for every process of the user."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from knowledge.errors import CopomError
from knowledge.storage import DamagedFileError, Database

log = logging.getLogger(__name__)

T = TypeVar("T")
Vectors = NDArray[np.float32]

_MIGRATIONS = ("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL)",)


class VectorCache:
    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, texts: Collection[str]) -> dict[str, Vectors]:
        """The vectors of those texts that have one."""
        by_key = {_key(text): text for text in texts}
        query = "SELECT key, vector FROM vectors WHERE key IN (SELECT value FROM json_each(?))"
        rows = self._run(lambda sql: sql.execute(query, (json.dumps(list(by_key)),)).fetchall())
        return {by_key[key]: np.frombuffer(vector, np.float32) for key, vector in rows}

    def write(self, vectors: Mapping[str, Vectors]) -> None:
        rows = [(_key(text), vector.tobytes()) for text, vector in vectors.items()]
        self._run(lambda sql: sql.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows))

    def _run(self, work: Callable[[sqlite3.Connection], T], *, afresh: bool = False) -> T:
        try:
            with (
                closing(Database(self._path, _MIGRATIONS, verify=False)) as database,
                database.transaction() as connection,
            ):
                return work(connection)
        except sqlite3.OperationalError as error:
            raise CopomError(
                f"Can't use {self._path} ({error}): free some space, or delete it; it is a cache."
            ) from error
        except (DamagedFileError, sqlite3.DatabaseError):
            if afresh:
                raise
        log.warning("The cache %s is damaged, and will be filled again.", self._path)
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)
        return self._run(work, afresh=True)


def _key(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
