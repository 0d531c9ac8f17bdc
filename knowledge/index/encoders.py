"""The embedding model and the cross-encoder, each loaded when it is first needed.

Texts are run one at a time, in a thread for each core. An int8 model scales its numbers by the
batch, so only then does a text get the same result whatever is beside it; and nothing is padded.
"""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from knowledge.index import models
from knowledge.index.vector_cache import VectorCache, Vectors
from knowledge.progress import Progress, silent

T = TypeVar("T")
Item = TypeVar("Item")

_SAVE_EVERY = 256
_MOST_THREADS = 8
_QUERIES_KEPT, _SCORES_KEPT = 2_000, 20_000


class Encoders:
    """Safe to share among threads, and to run in several processes on one cache."""

    def __init__(self, embedding_model: str, rerank_model: str, cache_dir: Path) -> None:
        self.embedding_model = models.identity(embedding_model)
        self._embedder = _once(partial(models.load_embedder, embedding_model, cache_dir))
        self._reranker = _once(partial(models.load_reranker, rerank_model, cache_dir))
        self._cache = VectorCache(
            cache_dir / "vectors" / f"{models.cache_name(embedding_model)}.sqlite"
        )
        # The Copom repeats its sentences, and the gate its questions.
        self.embed_query = lru_cache(_QUERIES_KEPT)(self._embed_query)
        self._score = lru_cache(_SCORES_KEPT)(self._score_afresh)

    def warm(self) -> None:
        """Load both models now, so that the first question doesn't wait for them."""
        self._embedder()
        self._reranker()

    def embed_sentences(self, texts: Sequence[str], progress: Progress = silent) -> Vectors:
        """A unit row for each text. What is done is saved as it goes, and never done again."""
        known = self._cache.read(texts)
        missing = [text for text in dict.fromkeys(texts) if text not in known]
        for start in range(0, len(missing), _SAVE_EVERY):
            batch = missing[start : start + _SAVE_EVERY]
            fresh = dict(zip(batch, on_every_core(self._embed_sentence, batch), strict=True))
            self._cache.write(fresh)
            known |= fresh
            progress("Embedding sentences", start + len(batch), len(missing))
        if not texts:
            return np.empty((0, self._embedder().embedding_size), np.float32)
        return np.stack([known[text] for text in texts])

    def cached(self, texts: Sequence[str]) -> bool:
        """Whether `embed_sentences` would have nothing to compute."""
        return len(self._cache.read(texts)) == len(set(texts))

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        """How well each text answers the query, as a logit."""
        return on_every_core(partial(self._score, query), texts)

    def _embed_sentence(self, text: str) -> Vectors:
        (vector,) = self._embedder().passage_embed([text])
        return _unit(vector)

    def _embed_query(self, text: str) -> Vectors:
        (vector,) = self._embedder().query_embed(text)
        return _unit(vector)

    def _score_afresh(self, query: str, text: str) -> float:
        (score,) = self._reranker().rerank(query, [text])
        return float(score)


def _once(load: Callable[[], T]) -> Callable[[], T]:
    """`load`, run by the first caller while the others wait for its result."""
    lock, loaded = threading.Lock(), cache(load)

    def get() -> T:
        with lock:
            return loaded()

    return get


def on_every_core(work: Callable[[Item], T], items: Sequence[Item]) -> list[T]:
    """For work that is mostly a model's, which runs beside other threads."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(work, items))


def _unit(vector: np.ndarray) -> Vectors:
    return np.asarray(vector / np.linalg.norm(vector), np.float32)
