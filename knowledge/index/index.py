"""A generation's paragraphs, searchable by BM25 weights and dense vectors."""

import threading
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from knowledge.documents.model import Document, Passage
from knowledge.index.archive import Archive
from knowledge.index.store import Sparse, StoredPoint, VectorStore
from knowledge.progress import Progress, silent
from knowledge.reply import DocumentKind
from knowledge.sources.snapshot import DocumentId

Mode = Literal["hybrid", "dense", "sparse"]

_KINDS: tuple[DocumentKind, ...] = get_args(DocumentKind)
_POSITIONS = 100_000  # a point's id is its document's number times this, plus its position
_DEPTH = 50  # the least that each vector contributes to the fusion
_WIDEST = 1500  # the most that is fetched in place of a filter
_TIE_BREAK = 0.005  # how much longer the last paragraph's vectors are than the first's
_ENOUGH = 5  # hits in the scope, out of that, to do without the filter


class Index:
    def __init__(
        self, archive: Archive, documents: Mapping[DocumentId, Document], store: VectorStore
    ) -> None:
        self._archive, self._documents, self._store = archive, documents, store
        self._name = archive.manifest.id
        self._vectors = lru_cache(maxsize=64)(archive.sentence_vectors)
        self._filling = threading.Lock()
        self._filled = False
        self.size = sum(entry.paragraphs for entry in archive.entries.values())

    def search(
        self,
        terms: Mapping[str, float],
        vector: NDArray[np.float32] | None,
        meetings: Collection[int] | None,
        kinds: Collection[DocumentKind],
        limit: int,
        mode: Mode = "hybrid",
    ) -> list[Passage]:
        """Whole paragraphs, best first. `terms` carry their weights; no `meetings` means all."""
        sparse = None if mode == "dense" else self._sparse(terms)
        dense = None if mode == "sparse" or vector is None else vector.tolist()
        scope = {
            _number(key): entry.paragraphs
            for key, entry in self._archive.entries.items()
            if key.kind in kinds and (meetings is None or key.meeting in meetings)
        }
        if not any(scope.values()) or (sparse is None and dense is None):
            return []
        self.load()
        points = self._best(sparse, dense, scope, limit)
        return [self._passage(point) for point in points[:limit]]

    def sentence_vectors(self, document: Document) -> NDArray[np.float32] | None:
        """A row for each of `document.sentences()`, or None until the document is embedded."""
        return self._vectors(document.id)

    def document_frequency(self, term: str) -> int:
        """How many paragraphs use the term."""
        return self.frequencies.get(term, 0)

    @cached_property
    def frequencies(self) -> Mapping[str, int]:
        """Every term of the corpus, with the number of paragraphs that use it."""
        return self._archive.frequencies()

    def load(self, progress: Progress = silent) -> None:
        """Open the collection, filling it from the archive if it is new, pruned or damaged."""
        with self._filling:
            if not self._filled and self._store.count(self._name) != self.size:
                dimensions = self._archive.manifest.dimensions
                self._store.fill(self._name, dimensions, self._points(progress))
            self._filled = True

    def _best(
        self, sparse: Sparse | None, dense: list[float] | None, scope: dict[int, int], limit: int
    ) -> list[int]:
        """`scope` gives the number of paragraphs of each document that may answer."""
        query = partial(self._store.query, self._name, sparse, dense)
        depth, share = max(limit, _DEPTH), sum(scope.values()) / self.size
        if share == 1:
            return query(None, depth)
        # Embedded Qdrant takes half a second to filter, so a wide scope is first tried without.
        if self._store.embedded and depth / share <= _WIDEST:
            wide = query(None, min(round(3 * depth / share), _WIDEST))
            kept = [point for point in wide if point // _POSITIONS in scope]
            if len(kept) >= min(limit, _ENOUGH):
                return kept
        return query(scope, depth)

    @cached_property
    def _term_indices(self) -> dict[str, int]:
        return {term: index for index, term in enumerate(self.frequencies)}

    def _sparse(self, terms: Mapping[str, float]) -> Sparse | None:
        known = {self._term_indices[t]: w for t, w in terms.items() if t in self._term_indices}
        return Sparse(list(known), list(known.values())) if known else None

    def _passage(self, point: int) -> Passage:
        number, position = divmod(point, _POSITIONS)
        meeting, kind = divmod(number, len(_KINDS))
        document = self._documents[DocumentId(_KINDS[kind], meeting)]
        paragraph = document.paragraphs[position]
        return document.whole(paragraph)

    def _points(self, progress: Progress) -> Iterator[StoredPoint]:
        terms, weights, starts = (
            self._archive.array(f"bm25/{name}") for name in ("terms", "weights", "starts")
        )
        row = 0
        for key in self._archive.entries:
            vectors, sentence = self._archive.sentence_vectors(key), 0
            for paragraph in self._archive.document(key).paragraphs:
                if not paragraph.searchable:
                    continue
                span = slice(starts[row], starts[row + 1])
                own = slice(sentence, sentence + len(paragraph.sentences))
                # Repeated paragraphs would tie, and Qdrant orders ties by how it loaded them.
                scale = 1 + _TIE_BREAK * row / self.size
                yield StoredPoint(
                    id=_number(key) * _POSITIONS + paragraph.position,
                    document=_number(key),
                    sparse=Sparse(terms[span].tolist(), (weights[span] * scale).tolist()),
                    dense=None if vectors is None else _direction(vectors[own], scale),
                )
                row, sentence = row + 1, own.stop
            progress("Indexing paragraphs", row, self.size)


def _number(document: DocumentId) -> int:
    return document.meeting * len(_KINDS) + _KINDS.index(document.kind)


def _direction(sentences: NDArray[np.float32], scale: float) -> list[float] | None:
    """A paragraph's vector is its sentences' mean: many paragraphs are too long to embed whole."""
    total = sentences.sum(axis=0)
    length = np.linalg.norm(total)
    return (total * (scale / length)).tolist() if length else None
