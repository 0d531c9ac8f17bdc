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
    def __init__(self, archive: Archive, store: VectorStore, encoders: Encoders) -> None:
        self.archive = archive
        self.manifest = archive.manifest
        self.id = archive.manifest.id
        self.encoders = encoders
        self.index = Index(archive, store)

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus(
            _LazyDocuments(self.archive),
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
            self.corpus.focus.rows,
            self.manifest.invented,
            self.manifest.prices,
            self.archive.english,
        )


class _LazyDocuments(Mapping[DocumentId, Document]):
    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    def __getitem__(self, key: DocumentId) -> Document:
        return self._archive.document(key)

    def __contains__(self, key: object) -> bool:
        return key in self._archive.entries

    def __iter__(self) -> Iterator[DocumentId]:
        return iter(self._archive.entries)

    def __len__(self) -> int:
        return len(self._archive.entries)
