"""From a snapshot to a generation's archive, reusing what an earlier one already holds."""

import datetime as dt
import hashlib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from knowledge.documents.alignment import Pair, align
from knowledge.documents.model import Document
from knowledge.documents.parse import parse_document
from knowledge.facts.members import printed_names
from knowledge.index.archive import (
    Archive,
    ArchiveWriter,
    Manifest,
    ManifestEntry,
    raw_json,
    writing,
)
from knowledge.index.encoders import Encoders
from knowledge.index.terms import spaced_terms
from knowledge.progress import Progress
from knowledge.sources.snapshot import DocumentId, RawDocument, Snapshot
from knowledge.tracing import record, stage

_PACKAGE = Path(__file__).parents[1]
_READING_CODE = (
    "decimals.py",
    "documents/*.py",
    "index/building.py",
    "index/terms.py",
    "sources/pdf.py",
    "text.py",
    "index/stop_words.toml",
)
_READING_LIBRARIES = ("bm25s", "pypdfium2", "pystemmer", "selectolax")


@cache
def code_key() -> str:
    """Changes with whatever turns raw documents into paragraphs and terms."""
    files = sorted(path for pattern in _READING_CODE for path in _PACKAGE.glob(pattern))
    versions = " ".join(map(version, _READING_LIBRARIES)).encode()
    return hashlib.sha256(b"".join([versions, *map(Path.read_bytes, files)])).hexdigest()[:16]


def checksum(raw: RawDocument) -> str:
    return hashlib.sha256(raw_json(raw)).hexdigest()[:16]


def sentence_texts(document: Document) -> list[str]:
    return [sentence.text for sentence in document.sentences()]


def write_generation(
    path: Path,
    snapshot: Snapshot,
    encoders: Encoders,
    parent: Archive | None,
    dense_from: int,
    progress: Progress,
    source: str,
) -> None:
    """Write the archive. Meetings before `dense_from` get only vectors that cost nothing."""
    checksums = {key: checksum(raw) for key, raw in sorted(snapshot.documents.items())}
    reusable = _unchanged(parent, checksums)
    documents: dict[DocumentId, Document] = {}
    with stage("parse", documents=len(checksums), reused=len(reusable)):
        for done, key in enumerate(checksums, start=1):
            documents[key] = (
                reusable[key].document(key)
                if key in reusable
                else parse_document(snapshot.documents[key])
            )
            progress("Reading documents", done, len(checksums))

    pairs = _pairs(snapshot.english, documents, reusable)
    entries = []
    dimensions = 0
    with writing(path) as writer, stage("embed"):
        for done, (key, document) in enumerate(documents.items(), start=1):
            vectors = _vectors(document, encoders, reusable.get(key), dense_from)
            dimensions = dimensions if vectors is None else vectors.shape[1]
            writer.add_document(snapshot.documents[key], document, vectors)
            entries.append(
                ManifestEntry(
                    id=key,
                    checksum=checksums[key],
                    paragraphs=sum(paragraph.searchable for paragraph in document.paragraphs),
                    embedded=vectors is not None,
                )
            )
            progress("Embedding documents", done, len(documents))
        record(embedded=sum(entry.embedded for entry in entries))
        _add_bm25(writer, list(documents.values()))
        writer.add_focus(snapshot.focus)
        writer.add_english(snapshot.english, pairs)
        writer.add_manifest(
            Manifest(
                id=path.stem,
                parent=parent.manifest.id if parent else None,
                created=dt.datetime.now(dt.UTC),
                embedding_model=encoders.embedding_model,
                dimensions=dimensions or len(encoders.embed_query("Copom")),
                code=code_key(),
                invented=snapshot.invented,
                source=source,
                entries=tuple(entries),
                selic=tuple(snapshot.selic),
                calendar=dict(snapshot.calendar),
                prices=snapshot.prices,
                translated=tuple(pairs),
                names=tuple(sorted(printed_names(documents.values()))),
            )
        )


def _unchanged(
    parent: Archive | None, checksums: dict[DocumentId, str]
) -> dict[DocumentId, Archive]:
    if parent is None or parent.manifest.code != code_key() or not parent.is_whole():
        return {}
    return {key: parent for key, digest in checksums.items() if parent.holds(key, digest)}


def _pairs(
    english: Mapping[int, str],
    documents: Mapping[DocumentId, Document],
    reusable: Mapping[DocumentId, Archive],
) -> dict[int, list[Pair]]:
    """Only an ata or an English text that changed is aligned again."""
    pairs = {}
    for meeting, minutes in sorted(english.items()):
        key = DocumentId("ata", meeting)
        if key in reusable and reusable[key].english.get(meeting) == minutes:
            pairs[meeting] = reusable[key].pairs(meeting)
        elif key in documents:
            pairs[meeting] = align(documents[key], minutes)
    return {meeting: paired for meeting, paired in pairs.items() if paired}


def _vectors(
    document: Document, encoders: Encoders, donor: Archive | None, dense_from: int
) -> NDArray[np.float32] | None:
    same_model = donor and donor.manifest.embedding_model == encoders.embedding_model
    if donor and same_model and donor.entries[document.id].embedded:
        return donor.sentence_vectors(document.id)
    texts = sentence_texts(document)
    if texts and (document.meeting >= dense_from or encoders.cached(texts)):
        return encoders.embed_sentences(texts)
    return None


def _add_bm25(writer: ArchiveWriter, documents: Sequence[Document]) -> None:
    """Store bm25s's weights as one sparse row for each searchable paragraph."""
    import bm25s

    vocabulary: dict[str, int] = {}
    paragraphs = [
        [
            vocabulary.setdefault(term, len(vocabulary))
            for sentence in paragraph.sentences
            for term in spaced_terms(sentence).split()
        ]
        for document in documents
        for paragraph in document.paragraphs
        if paragraph.searchable
    ]
    model = bm25s.BM25()
    model.index((paragraphs, dict(vocabulary)), create_empty_token=False, show_progress=False)
    # bm25s keeps a column for each term, and Qdrant wants a row for each paragraph.
    rows, frequencies = model.scores["indices"], np.diff(model.scores["indptr"])
    by_row = np.argsort(rows, kind="stable")
    columns = np.repeat(np.arange(len(vocabulary), dtype=np.int32), frequencies)
    writer.add_array("bm25/terms", columns[by_row])
    writer.add_array("bm25/weights", model.scores["data"][by_row])
    writer.add_array("bm25/starts", np.searchsorted(rows[by_row], np.arange(len(paragraphs) + 1)))
    writer.add_frequencies(dict(zip(vocabulary, frequencies.tolist(), strict=True)))
