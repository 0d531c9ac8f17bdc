"""The vectors that one model gave, on disk by text, for every process of the user."""

import hashlib
import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from knowledge.errors import CopomError
from knowledge.storage import Database

Vectors = NDArray[np.float32]

_MIGRATIONS = ("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL)",)


class VectorCache:
    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, texts: Collection[str]) -> dict[str, Vectors]:
        """The vectors of those texts that have one."""
        by_key = {_key(text): text for text in texts}
        with self._transaction() as connection:
            rows = connection.execute(
                "SELECT key, vector FROM vectors WHERE key IN (SELECT value FROM json_each(?))",
                (json.dumps(list(by_key)),),
            )
            return {by_key[key]: np.frombuffer(vector, np.float32) for key, vector in rows}

    def write(self, vectors: Mapping[str, Vectors]) -> None:
        with self._transaction() as connection:
            connection.executemany(
                "INSERT OR IGNORE INTO vectors VALUES (?, ?)",
                [(_key(text), vector.tobytes()) for text, vector in vectors.items()],
            )

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with (
                closing(Database(self._path, _MIGRATIONS)) as database,
                database.transaction() as connection,
            ):
                yield connection
        except (sqlite3.Error, OSError) as error:
            raise CopomError(
                f"Can't use {self._path} ({error}): free some space, or delete it; it is a cache."
            ) from error


def _key(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
