"""One immutable generation: a Qdrant collection, and the documents and facts behind it."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.index.archive import Archive
from knowledge.index.building import code_key
from knowledge.index.encoders import Encoders
from knowledge.index.index import Index
from knowledge.index.store import VectorStore
from knowledge.sources.snapshot import DocumentId, Snapshot


class Generation:
    def __init__(
        self,
        archive: Archive,
        store: VectorStore,
        encoders: Encoders,
        other: "Generation | None" = None,
    ) -> None:
        """What `other` has read of the same documents is shared with it, and not read again."""
        self.archive = archive
        self.manifest = archive.manifest
        self.id = archive.manifest.id
        self.encoders = encoders
        self._documents: _LazyDocuments = _LazyDocuments(archive)
        if other:
            self._documents.share(other._documents)
        self.index = Index(archive, self._documents, store)

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus(
            self._documents,
            self.manifest.selic,
            self.manifest.calendar,
            self.archive.focus(),
            self.manifest.invented,
            self.manifest.prices,
            self.archive.pairs,
            frozenset(self.manifest.names),
        )

    @property
    def usable(self) -> bool:
        """Whether its vectors are of the model that will embed the questions."""
        return self.manifest.embedding_model == self.encoders.embedding_model

    @property
    def outdated(self) -> bool:
        """Whether today's model, parser or tokeniser would build it differently."""
        return not self.usable or self.manifest.code != code_key()

    @property
    def unembedded(self) -> list[DocumentId]:
        """The documents that only BM25 finds so far."""
        return [e.id for e in self.manifest.entries if e.paragraphs and not e.embedded]

    def snapshot(self) -> Snapshot:
        """What it was built from."""
        return Snapshot(
            {key: self.archive.raw(key) for key in self.archive.entries},
            self.manifest.selic,
            self.manifest.calendar,
            self.archive.focus(),
            self.manifest.invented,
            self.manifest.prices,
            self.archive.english,
        )


class _LazyDocuments(Mapping[DocumentId, Document]):
    """Each document is read at its first use, and is the same object from then on."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._read: dict[DocumentId, Document] = {}

    def share(self, other: "_LazyDocuments") -> None:
        ours, theirs = self._archive, other._archive
        if ours.manifest.code == theirs.manifest.code:
            same = (key for key, entry in ours.entries.items() if theirs.holds(key, entry.checksum))
            self._read |= {key: other._read[key] for key in same if key in other._read}

    def __getitem__(self, key: DocumentId) -> Document:
        if key in self._read:
            return self._read[key]
        return self._read.setdefault(key, self._archive.document(self._archive.entries[key].id))

    def __contains__(self, key: object) -> bool:
        return key in self._archive.entries

    def __iter__(self) -> Iterator[DocumentId]:
        return iter(self._archive.entries)

    def __len__(self) -> int:
        return len(self._archive.entries)
