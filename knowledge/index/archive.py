"""A generation on disk: one zip file, written once and read a member at a time.

The zip format gives what an immutable store needs: a checksum for each member, random access, and
a single rename that makes the whole appear or not at all.
"""

import datetime as dt
import io
import json
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, Field, TypeAdapter

from knowledge.documents.alignment import Pair
from knowledge.documents.model import Document
from knowledge.errors import CopomError
from knowledge.reply import Value
from knowledge.sources.snapshot import DocumentId, FocusRow, Prices, RawDocument, SelicMove
from knowledge.storage import replacing

FORMAT = 1
_UNREADABLE = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error)


class DamagedError(CopomError):
    """A generation's file can't be read."""


class ManifestEntry(Value):
    """What the manifest knows of one document without opening it."""

    id: DocumentId
    checksum: str  # of the raw document
    paragraphs: int  # the searchable ones: each is a point
    embedded: bool


class Manifest(Value):
    format: int = FORMAT
    id: str
    parent: str | None  # what was live when this one was built
    created: dt.datetime
    embedding_model: str
    dimensions: int
    code: str  # a hash of the parser and the tokeniser
    invented: bool
    source: str = ""  # "bcb", "sample" or a folder; 0.1.0 did not record it
    entries: tuple[ManifestEntry, ...]
    selic: tuple[SelicMove, ...]
    calendar: dict[int, dt.date]
    prices: Prices = Field(default_factory=dict)
    translated: tuple[int, ...] = ()  # the meetings whose ata has sentences paired with English
    names: tuple[str, ...] = ()  # the words of the members' names


class _Raw(Value):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    document: RawDocument


@cache
def _documents() -> TypeAdapter[Document]:
    return TypeAdapter(Document)


def raw_json(raw: RawDocument) -> bytes:
    return _Raw(document=raw).model_dump_json().encode()


def _member(folder: str, document: DocumentId) -> str:
    return f"{folder}/{document.kind}-{document.meeting}"


class Archive:
    """Reads one generation. It is safe across threads, and outlives the pruning of its file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.failed = False  # whether a read has met damage
        with self._reading():
            self._zip = ZipFile(path)
            manifest = json.loads(self._zip.read("manifest"))
            if manifest["format"] != FORMAT:
                raise DamagedError(f"{path} has format {manifest['format']}: run `copom reindex`.")
            self.manifest = Manifest.model_validate(manifest)
        self.entries = {entry.id: entry for entry in self.manifest.entries}
        self._parsed: dict[DocumentId, Document] = {}

    def share(self, other: "Archive") -> None:
        """Take the documents that `other` has read and that are the same here."""
        if self.manifest.code == other.manifest.code:
            same = (key for key, entry in self.entries.items() if other.holds(key, entry.checksum))
            self._parsed |= {key: other._parsed[key] for key in same if key in other._parsed}

    def holds(self, document: DocumentId, checksum: str) -> bool:
        return document in self.entries and self.entries[document].checksum == checksum

    def raw(self, document: DocumentId) -> RawDocument:
        return _Raw.model_validate_json(self._read(_member("raw", document))).document

    def document(self, document: DocumentId) -> Document:
        """Read at its first use, and the same object from then on."""
        if document not in self._parsed:
            member = self._read(_member("parsed", self.entries[document].id))
            self._parsed.setdefault(document, _documents().validate_json(member))
        return self._parsed[document]

    def sentence_vectors(self, document: DocumentId) -> NDArray[np.float32] | None:
        stored = self.half_vectors(document)
        return None if stored is None else stored.astype(np.float32)

    def half_vectors(self, document: DocumentId) -> NDArray[np.float16] | None:
        """As they are stored: to widen them all takes longer than to read them."""
        return self.array(_member("vectors", document)) if self.entries[document].embedded else None

    def focus(self) -> list[FocusRow]:
        day = cache(dt.date.fromisoformat)
        rows = json.loads(self._read("focus"), parse_float=cache(float))  # equal values are shared
        return [
            FocusRow(indicator, sys.intern(reference), day(date), *rest)
            for indicator, reference, date, *rest in rows
        ]

    @cached_property
    def english(self) -> dict[int, str]:
        """The English minutes as they came. Questions need only `pairs`."""
        texts = json.loads(self._read("english")) if "english" in self._zip.namelist() else {}
        return {int(meeting): text for meeting, text in texts.items()}

    def pairs(self, meeting: int) -> list[Pair]:
        if meeting not in self.manifest.translated:
            return []
        return [Pair(*pair) for pair in json.loads(self._read(f"pairs/{meeting}"))]

    def frequencies(self) -> dict[str, int]:
        """How many paragraphs use each term. A term's place in it is its index in `bm25/terms`."""
        frequencies: dict[str, int] = json.loads(self._read("frequencies"))
        return frequencies

    def array(self, name: str) -> NDArray[Any]:
        array: NDArray[Any] = np.load(io.BytesIO(self._read(name)))
        return array

    def is_whole(self) -> bool:
        """Whether the file now on disk passes every checksum."""
        try:
            with ZipFile(self.path) as fresh:
                return not self.failed and fresh.testzip() is None
        except _UNREADABLE:
            return False

    def _read(self, name: str) -> bytes:
        with self._reading():
            return self._zip.read(name)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _UNREADABLE as error:
            self.failed = True
            raise DamagedError(f"{self.path} is damaged: run `copom reindex`.") from error


class ArchiveWriter:
    def __init__(self, file: ZipFile) -> None:
        self._zip = file

    def add_document(
        self, raw: RawDocument, document: Document, vectors: NDArray[np.float32] | None
    ) -> None:
        self._zip.writestr(_member("raw", raw.id), raw_json(raw))
        self._zip.writestr(_member("parsed", raw.id), _documents().dump_json(document))
        if vectors is not None:
            self.add_array(_member("vectors", raw.id), vectors.astype(np.float16))

    def add_focus(self, rows: Sequence[FocusRow]) -> None:
        self._zip.writestr("focus", json.dumps(list(rows), default=dt.date.isoformat))

    def add_english(self, minutes: Mapping[int, str], pairs: Mapping[int, list[Pair]]) -> None:
        self._zip.writestr("english", json.dumps(dict(minutes)))
        for meeting, paired in pairs.items():
            self._zip.writestr(f"pairs/{meeting}", json.dumps(paired))

    def add_frequencies(self, frequencies: dict[str, int]) -> None:
        self._zip.writestr("frequencies", json.dumps(frequencies))

    def add_array(self, name: str, array: NDArray[Any]) -> None:
        buffer = io.BytesIO()
        np.save(buffer, array)
        self._zip.writestr(name, buffer.getvalue(), ZIP_STORED)

    def add_manifest(self, manifest: Manifest) -> None:
        self._zip.writestr("manifest", manifest.model_dump_json())


@contextmanager
def writing(path: Path) -> Iterator[ArchiveWriter]:
    """Write an archive that appears at `path` only once it is complete and on the disk."""
    with (
        replacing(path, path.with_suffix(".partial")) as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        yield ArchiveWriter(archive)
