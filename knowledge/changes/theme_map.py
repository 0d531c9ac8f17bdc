"""Every recent paragraph under its themes, and the subjects that arose outside them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowledge.changes.mentions import stemmed
from knowledge.changes.stances import recent_meetings
from knowledge.changes.themes import Theme, tagged, themes, themes_of
from knowledge.documents.model import Passage
from knowledge.index.generation import Generation
from knowledge.index.terms import terms
from knowledge.text import fold
from knowledge.wording import load

# Cosines between sentences less their mean, as the default embedding model gives them.
_FITS = 0.42
_AKIN = 0.22
_REPEATS = 0.85
_WARM_UP = 8  # meetings, before which every word is new
_ARRIVAL = 3  # meetings, within which a subject must be spoken of in several ways
_FEWEST_WAYS = 3
_UNHEARD = 0.4  # the least share of a word's uses that come after it arrives
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class NewSubject:
    names: tuple[str, ...]  # its most used new words, as printed
    passages: tuple[Passage, ...]  # each sentence with one of them, in order


@dataclass(frozen=True)
class ThemeMap:
    meetings: tuple[int, ...]
    sentences: Mapping[Passage, Mapping[Theme, float]]  # shares, for those of every body paragraph
    new_subjects: tuple[NewSubject, ...]  # in order of arrival


class _Embedded(NamedTuple):
    sentences: list[Passage]
    vectors: NDArray[np.float32]
    fits: NDArray[np.float32]  # of each sentence to each theme


@lru_cache(maxsize=1)
def theme_map(generation: Generation) -> ThemeMap:
    """Words tag most sentences, and those teach the vectors to tag the rest."""
    corpus = generation.corpus
    meetings = recent_meetings(corpus)
    documents = [document for meeting in meetings for document in corpus.documents_of(meeting)]
    by_words = {
        passage: tagged(passage.paragraph)[passage.start].shares
        for document in documents
        for passage in document.sentences()
        if passage.paragraph.role == "body"
    }
    vectors = {
        passage: vector
        for document in documents
        if (rows := generation.index.sentence_vectors(document)) is not None
        for passage, vector in zip(document.sentences(), rows, strict=True)
        if passage in by_words
    }
    nearest: dict[Passage, tuple[Theme, ...]] = {}
    subjects: list[NewSubject] = []
    if vectors:
        embedded = _fitted(vectors, by_words)
        every = list(themes().values())
        rows = zip(embedded.sentences, embedded.fits, strict=True)
        nearest = {passage: (every[fit.argmax()],) for passage, fit in rows if fit.max() >= _FITS}
        subjects = _new_subjects(embedded, generation.index.frequencies)
    shares = {
        passage: found or dict.fromkeys(nearest.get(passage) or themes_of(passage)[:1], 1.0)
        for passage, found in by_words.items()
    }
    return ThemeMap(tuple(meetings), shares, tuple(subjects))


def _fitted(
    vectors: Mapping[Passage, NDArray[np.float32]], shares: Mapping[Passage, Mapping[Theme, float]]
) -> _Embedded:
    """All of the Copom's sentences are alike, so their mean is taken out first."""
    matrix = np.stack(list(vectors.values()))
    matrix = _unit(matrix - matrix.mean(axis=0))
    weights = np.array([[shares[p].get(t, 0) ** 2 for p in vectors] for t in themes().values()])
    return _Embedded(list(vectors), matrix, matrix @ _unit(weights @ matrix).T)


def _unit(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths, lengths, 1), np.float32)


def _new_subjects(embedded: _Embedded, frequencies: Mapping[str, int]) -> list[NewSubject]:
    """Clusters grow from new nouns, since unseeded ones only find the boilerplate again."""
    clusters: list[tuple[list[str], set[int], set[int]]] = []
    for name, first, every in _arrivals(embedded, frequencies):
        shared = (c for c in clusters if 2 * len(c[1] & first) >= min(len(c[1]), len(first)))
        if not (cluster := next(shared, None)):
            clusters.append(cluster := ([], first, set()))
        cluster[0].append(name)
        cluster[2].update(every)
    return [
        NewSubject(tuple(names[:3]), tuple(embedded.sentences[row] for row in sorted(rows)))
        for names, _, rows in sorted(clusters, key=lambda cluster: min(cluster[2]))
    ]


def _arrivals(
    embedded: _Embedded, frequencies: Mapping[str, int]
) -> Iterator[tuple[str, set[int], list[int]]]:
    """Each new noun, the most used first, with the rows of its first uses and of all."""
    sentences, uses = embedded.sentences, defaultdict(list)
    for row, passage in enumerate(sentences):
        for term in dict.fromkeys(stemmed(passage.text)):
            uses[term].append(row)
    start = sentences[0].document.meeting + _WARM_UP
    for term, rows in sorted(uses.items(), key=lambda item: -len(item[1])):
        arrived = sentences[rows[0]].document.meeting
        paragraphs = {(sentences[row].document, sentences[row].paragraph.position) for row in rows}
        if arrived < start or len(paragraphs) < _UNHEARD * frequencies.get(term, 0):
            continue
        first = [row for row in rows if sentences[row].document.meeting < arrived + _ARRIVAL]
        if _stands_apart(embedded, first):
            name = _as_a_noun(term, [sentences[row].text for row in first])
            yield from [(name, set(first), rows)] if name else []


def _stands_apart(embedded: _Embedded, rows: Sequence[int]) -> bool:
    """Whether these sentences say several things of one matter, which fits no theme."""
    alike = embedded.vectors[rows] @ embedded.vectors[rows].T
    ways = np.flatnonzero(~np.triu(alike >= _REPEATS, 1).any(axis=0))
    if len(ways) < _FEWEST_WAYS:
        return False
    akin = alike[np.ix_(ways, ways)][np.triu_indices(len(ways), 1)].mean()
    return bool(akin >= _AKIN and embedded.fits[rows][ways].mean(axis=0).max() < _FITS)


def _as_a_noun(term: str, texts: Sequence[str]) -> str | None:
    """Its usual spelling, if it mostly follows an article or a preposition."""
    before_a_noun, uses = load("timeline")["before_a_noun"].split(), []
    for text in texts:
        words = _WORD.findall(text)
        uses += [(before, word) for before, word in pairwise(words) if terms(word) == [term]]
    nouns = [word for before, word in uses if fold(before) in before_a_noun or word.istitle()]
    if 3 * len(nouns) <= 2 * len(uses) or not term.isalpha():
        return None
    return Counter(nouns).most_common(1)[0][0]
