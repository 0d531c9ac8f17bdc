"""The library's text and its index, in one SQLite file beside the generations.

It keeps no vectors: embedding 6,000 pages would take the cores from a new ata, and leave traces of
the text in a cache that outlives the file.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from knowledge.library.folder import FolderEntry
from knowledge.library.formats import FileParagraph
from knowledge.library.reader import Indexed
from knowledge.storage import DamagedFileError, Database

_MIGRATIONS = [
    """
    CREATE TABLE files (
        path BLOB PRIMARY KEY, name TEXT NOT NULL, signature TEXT NOT NULL,
        content TEXT NOT NULL, title TEXT NOT NULL, fault TEXT NOT NULL
    );
    CREATE TABLE excerpts (
        id INTEGER PRIMARY KEY, content TEXT NOT NULL,
        text TEXT NOT NULL, page INTEGER, heading TEXT NOT NULL, row INTEGER
    );
    CREATE INDEX excerpts_by_content ON excerpts (content);
    CREATE VIRTUAL TABLE search USING fts5 (terms, tokenize = "ascii tokenchars '.,'");
    CREATE VIRTUAL TABLE vocabulary USING fts5vocab (search, row)
    """
]
_UNFILED = "content NOT IN (SELECT content FROM files)"


@dataclass(frozen=True)
class File:
    path: Path
    name: str
    signature: str
    content: str = ""  # a digest of its text, which duplicates share
    title: str = ""  # its opening headings
    fault: str = ""  # why it was skipped

    @property
    def id(self) -> str:
        """This text under this name. It tells nothing of either."""
        return _digest([self.name, self.content])


class Shelf:
    def __init__(self, path: Path) -> None:
        try:
            self._database = Database(path, _MIGRATIONS, verify=False)  # no question waits for it
            self.files()
        except (DamagedFileError, sqlite3.DatabaseError):  # it is all made from the folder
            for part in ("", "-wal", "-shm"):
                Path(f"{path}{part}").unlink(missing_ok=True)
            self._database = Database(path, _MIGRATIONS)

    def files(self) -> tuple[File, ...]:
        """Of duplicates, the one with the shortest name comes first: "x", before "x (1)"."""
        with self._database.transaction() as sql:
            rows = sql.execute("SELECT * FROM files ORDER BY length(name), name").fetchall()
        return tuple(File(Path(os.fsdecode(path)), *rest) for path, *rest in rows)

    def put(self, entry: FolderEntry, indexed: Indexed, title: str = "") -> None:
        content = _digest([excerpt for excerpt, _ in indexed]) if indexed else ""
        row = (bytes(entry.path), entry.name, entry.signature, content, title, entry.fault)
        with self._database.transaction() as sql:
            sql.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", row)
            if sql.execute("SELECT 1 FROM excerpts WHERE content = ?", (content,)).fetchone():
                return
            (last,) = sql.execute("SELECT coalesce(max(id), 0) FROM excerpts").fetchone()
            numbered = list(enumerate(indexed, start=last + 1))
            sql.executemany(
                "INSERT INTO excerpts VALUES (?, ?, ?, ?, ?, ?)",
                ((n, content, *excerpt) for n, (excerpt, _) in numbered),
            )
            sql.executemany(
                "INSERT INTO search (rowid, terms) VALUES (?, ?)",
                ((n, terms) for n, (_, terms) in numbered),
            )

    def remove(self, files: Iterable[File]) -> None:
        """Takes these off the disk, and any text that no file has any more."""
        with self._database.erasing() as sql:
            sql.executemany("DELETE FROM files WHERE path = ?", ((bytes(f.path),) for f in files))
            sql.execute(
                f"DELETE FROM search WHERE rowid IN (SELECT id FROM excerpts WHERE {_UNFILED})"
            )
            if sql.execute(f"DELETE FROM excerpts WHERE {_UNFILED}").rowcount:
                # Until its segments are merged, the index only marks the words as deleted.
                sql.execute("INSERT INTO search (search) VALUES ('optimize')")

    def frequencies(self) -> dict[str, int]:
        """Every term, with the number of excerpts that use it."""
        with self._database.transaction() as sql:
            return dict(map(tuple, sql.execute("SELECT term, doc FROM vocabulary")))

    def matching(
        self, match: str, contents: Collection[str], limit: int
    ) -> list[tuple[str, FileParagraph]]:
        """The best by BM25 for an FTS5 query, or with none the first, each after its content."""
        found = (
            "JOIN search ON search.rowid = id WHERE search MATCH :match AND" if match else "WHERE"
        )
        with self._database.transaction() as sql:
            rows = sql.execute(
                f"SELECT content, text, page, heading, row FROM excerpts {found}"
                " +content IN (SELECT value FROM json_each(:contents))"
                f" ORDER BY {'rank' if match else 'id'} LIMIT :limit",
                {"match": match, "contents": json.dumps(list(contents)), "limit": limit},
            )
            return [(content, FileParagraph(*excerpt)) for content, *excerpt in rows]

    def close(self) -> None:
        self._database.close()


def _digest(value: object) -> str:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=12).hexdigest()
