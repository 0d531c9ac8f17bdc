"""A generation's paragraphs, ranked by BM25 from its archive and by dense vectors in Qdrant."""

import threading
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import accumulate, compress
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from knowledge.documents.model import Document, Passage
from knowledge.index.archive import Archive
from knowledge.index.store import StoredPoint, VectorStore
from knowledge.progress import Progress, silent
from knowledge.reply import DocumentKind
from knowledge.sources.snapshot import DocumentId

Mode = Literal["hybrid", "dense", "sparse"]

_KINDS: tuple[DocumentKind, ...] = get_args(DocumentKind)
_POSITIONS = 100_000  # a point's id is its document's number times this, plus its position
_DEPTH = 50  # the least that each vector contributes to the fusion
_DOCUMENTS_KEPT = 128  # whose sentences' vectors stay in memory
_RRF_K = 60  # a small one lets one list's first hit beat any agreement between both
_TIE_BREAK = 0.005  # how much longer the last paragraph's vectors are than the first's


class _Postings(NamedTuple):
    """For the term of each index, `rows[starts[index] : starts[index + 1]]` use it."""

    starts: NDArray[np.int64]
    rows: NDArray[np.int32]
    weights: NDArray[np.float32]


class Index:
    def __init__(self, archive: Archive, store: VectorStore) -> None:
        self._archive, self._store = archive, store
        self._name = archive.manifest.id
        self._vectors = lru_cache(maxsize=_DOCUMENTS_KEPT)(archive.half_vectors)
        self._filling = threading.Lock()
        self._filled = False
        self._keys = list(archive.entries)
        self._lengths = [entry.paragraphs for entry in archive.entries.values()]
        self._first_rows = list(accumulate(self._lengths, initial=0))
        self.size = self._first_rows[-1]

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
        wanted = [
            k.kind in kinds and (meetings is None or k.meeting in meetings) for k in self._keys
        ]
        in_scope, depth = np.repeat(wanted, self._lengths), max(limit, _DEPTH)
        rankings = []
        if mode != "dense":
            rankings.append(self._by_words(terms, in_scope, depth))
        if mode != "sparse" and vector is not None and in_scope.any():
            scope = set(map(_number, compress(self._keys, wanted)))
            rankings.append(self._by_meaning(vector, scope, float(in_scope.mean()), depth))
        fused: dict[int, float] = defaultdict(float)
        for ranking in rankings:
            for rank, point in enumerate(ranking):
                fused[point] += 1 / (_RRF_K + rank)
        best = sorted(fused, key=lambda point: (fused[point], point), reverse=True)
        return [self._passage(point) for point in best[:limit]]

    def similarities(
        self, vector: NDArray[np.float32], sentences: Sequence[Passage]
    ) -> list[float | None]:
        """Each sentence's cosine with the vector, or None until its document is embedded."""
        found: dict[Passage, float] = {}
        by_document = defaultdict(list)
        for sentence in sentences:
            by_document[sentence.document].append(sentence)
        for document, own in by_document.items():
            if (rows := self._vectors(document.id)) is not None:
                lengths = (len(p.sentences) * p.searchable for p in document.paragraphs)
                starts = list(accumulate(lengths, initial=0))
                places = [starts[s.paragraph.position] + s.start for s in own]
                found.update(zip(own, (rows[places] @ vector).tolist(), strict=True))
        return [found.get(sentence) for sentence in sentences]

    def sentence_vectors(self, document: Document) -> NDArray[np.float32] | None:
        """A row for each of `document.sentences()`, or None until the document is embedded."""
        rows = self._vectors(document.id)
        return None if rows is None else rows.astype(np.float32)

    def document_frequency(self, term: str) -> int:
        """How many paragraphs use the term."""
        return self.frequencies.get(term, 0)

    @cached_property
    def frequencies(self) -> Mapping[str, int]:
        """Every term of the corpus, with the number of paragraphs that use it."""
        return self._archive.frequencies()

    def load(self, progress: Progress = silent) -> None:
        """Open the collection, filling it from the archive unless a server has it whole."""
        with self._filling:
            if not self._filled and self._store.count(self._name) != self.size:
                dimensions = self._archive.manifest.dimensions
                self._store.fill(self._name, dimensions, self._points(progress))
            self._filled = True

    def _by_words(
        self, terms: Mapping[str, float], in_scope: NDArray[np.bool_], depth: int
    ) -> list[int]:
        """Embedded Qdrant has no inverted index, and would score every paragraph in Python."""
        starts, rows, weights = self._postings
        scores = np.zeros(self.size)
        for term, weight in terms.items():
            if (index := self._term_indices.get(term)) is not None:
                using = slice(starts[index], starts[index + 1])
                scores[rows[using]] += weight * weights[using]
        found = np.flatnonzero((scores > 0) & in_scope)
        best = found[np.argsort(-scores[found] * self._scale(found), kind="stable")[:depth]]
        return [self._point(row) for row in best.tolist()]

    def _by_meaning(
        self, vector: NDArray[np.float32], scope: Collection[int], share: float, depth: int
    ) -> list[int]:
        """`share` is the part of all paragraphs that the documents of `scope` hold."""
        self.load()
        nearest = partial(self._store.nearest, self._name, vector)
        if share == 1 or not self._store.embedded:
            return nearest(None if share == 1 else scope, depth)
        # Embedded Qdrant takes longer to filter its points than to return them all.
        for fetched in (round(2 * depth / share), self.size):
            kept = [point for point in nearest(None, fetched) if point // _POSITIONS in scope]
            if 2 * len(kept) >= depth or fetched >= self.size:
                break
        return kept[:depth]

    @cached_property
    def _term_indices(self) -> dict[str, int]:
        return {term: index for index, term in enumerate(self.frequencies)}

    @cached_property
    def _postings(self) -> _Postings:
        """The archive has the weights by paragraph."""
        terms, weights, starts = (
            self._archive.array(f"bm25/{name}") for name in ("terms", "weights", "starts")
        )
        rows = np.repeat(np.arange(self.size, dtype=np.int32), np.diff(starts))
        by_term = np.argsort(terms, kind="stable")
        return _Postings(
            np.cumsum([0, *self.frequencies.values()]), rows[by_term], weights[by_term]
        )

    def _scale(self, row: Any) -> Any:
        """Repeated paragraphs would tie, so the newer one is made to win."""
        return 1 + _TIE_BREAK * row / self.size

    def _point(self, row: int) -> int:
        place = bisect_right(self._first_rows, row) - 1
        key = self._keys[place]
        searchable = [p for p in self._archive.document(key).paragraphs if p.searchable]
        return _number(key) * _POSITIONS + searchable[row - self._first_rows[place]].position

    def _passage(self, point: int) -> Passage:
        number, position = divmod(point, _POSITIONS)
        meeting, kind = divmod(number, len(_KINDS))
        document = self._archive.document(DocumentId(_KINDS[kind], meeting))
        paragraph = document.paragraphs[position]
        return document.whole(paragraph)

    def _points(self, progress: Progress) -> Iterator[StoredPoint]:
        row = 0
        for key in self._archive.entries:
            vectors, sentence = self._archive.sentence_vectors(key), 0
            for paragraph in self._archive.document(key).paragraphs:
                if not paragraph.searchable:
                    continue
                own = slice(sentence, sentence + len(paragraph.sentences))
                scale = self._scale(row)
                yield StoredPoint(
                    id=_number(key) * _POSITIONS + paragraph.position,
                    document=_number(key),
                    dense=None if vectors is None else _direction(vectors[own], scale),
                )
                row, sentence = row + 1, own.stop
            progress("Indexing paragraphs", row, self.size)


def _number(document: DocumentId) -> int:
    return document.meeting * len(_KINDS) + _KINDS.index(document.kind)


def _direction(sentences: NDArray[np.float32], scale: float) -> NDArray[np.float32] | None:
    """A paragraph's vector is its sentences' mean: many paragraphs are too long to embed whole."""
    total = sentences.sum(axis=0)
    length = np.linalg.norm(total)
    return total * (scale / length) if length else None
