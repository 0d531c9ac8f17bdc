"""Every recent paragraph under its themes, and the subjects that arose outside them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from knowledge.changes.mentions import stemmed
from knowledge.changes.stances import recent_meetings
from knowledge.changes.themes import Theme, tagged, themes, themes_of, uninflected
from knowledge.data import load
from knowledge.documents.model import Document, Passage
from knowledge.index.generation import Generation
from knowledge.index.index import Index
from knowledge.index.terms import terms
from knowledge.text import fold

# Cosines between sentences less their mean, as the default embedding model gives them.
_FITS = 0.42
_AKIN = 0.22
_REPEATS = 0.85
_WARM_UP = 8  # meetings, before which every word is new
_ARRIVAL = 3  # meetings, within which a subject must be spoken of in several ways
_FEWEST_WAYS = 3
_UNHEARD = 0.4  # the least share of a word's uses that come after it arrives
_CHUNK = 2_000  # vectors
_COMPLEMENT = r" (?:[dn][aeo]s? \w+|\w+(?:al|ic[ao]|iv[ao])\b|[A-Z]\w+)"
_USE = re.compile(rf"\b(?P<before>\w+) (?=(?P<word>\w[\w-]*)(?P<after>{_COMPLEMENT})?)")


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
    vectors: NDArray[np.float16]  # as they are stored, and widened only a few at a time
    mean: NDArray[np.float32]

    def centred(self, rows: list[int] | slice) -> NDArray[np.float32]:
        """All of the Copom's sentences are alike, so their mean is taken out."""
        return _unit(self.vectors[rows] - self.mean)


_maps: WeakKeyDictionary[Generation, ThemeMap] = WeakKeyDictionary()


def theme_map(generation: Generation) -> ThemeMap:
    if generation not in _maps:
        _maps[generation] = _mapped(generation)
    return _maps[generation]


def _mapped(generation: Generation) -> ThemeMap:
    """Words tag most sentences, and those teach the vectors to tag the rest."""
    corpus = generation.corpus
    meetings = recent_meetings(corpus)
    documents = [document for meeting in meetings for document in corpus.documents_of(meeting)]
    shares = {
        passage: tagged(passage.paragraph)[passage.start].shares
        for document in documents
        for passage in document.sentences()
        if passage.paragraph.role == "body"
    }
    fitting: dict[Passage, NDArray[np.float32]] = {}
    subjects: list[NewSubject] = []
    if embedded := _embedded(generation.index, documents):
        fits = _fits(embedded, shares)
        fitting = {p: fits[row] for row, p in enumerate(embedded.sentences) if not shares[p]}
        subjects = _new_subjects(embedded, fits, generation.index.frequencies)
    shares |= {p: _by_meaning(p, fitting.get(p)) for p, found in shares.items() if not found}
    return ThemeMap(tuple(meetings), shares, tuple(subjects))


def _embedded(index: Index, documents: Sequence[Document]) -> _Embedded | None:
    """The body's sentences that have vectors."""
    sentences: list[Passage] = []
    stored = bytearray()  # which grows in place
    for document in documents:
        if (rows := index.sentence_vectors(document)) is not None:
            in_body = [passage.paragraph.role == "body" for passage in document.sentences()]
            sentences += compress(document.sentences(), in_body)
            stored += rows[in_body].astype(np.float16).tobytes()
    if not sentences:
        return None
    vectors = np.frombuffer(stored, np.float16).reshape(len(sentences), -1)
    return _Embedded(sentences, vectors, vectors.mean(axis=0, dtype=np.float32))


def _by_meaning(passage: Passage, fit: NDArray[np.float32] | None) -> dict[Theme, float]:
    """The nearest theme. Unless it fits well, the paragraph's own has the better claim."""
    around = themes_of(passage)[:1]
    if fit is not None and fit.max() >= (_FITS if around else _AKIN):
        return {list(themes().values())[fit.argmax()]: 1.0}
    return dict.fromkeys(around, 1.0)


def _fits(
    embedded: _Embedded, shares: Mapping[Passage, Mapping[Theme, float]]
) -> NDArray[np.float32]:
    """Of each sentence to each theme."""
    tags = [shares[passage] for passage in embedded.sentences]
    weights = np.array([[each.get(t, 0) for each in tags] for t in themes().values()]) ** 2
    chunks = [slice(start, start + _CHUNK) for start in range(0, len(tags), _CHUNK)]
    centres = _unit(np.sum([weights[:, rows] @ embedded.centred(rows) for rows in chunks], axis=0))
    return np.concatenate([embedded.centred(rows) @ centres.T for rows in chunks])


def _unit(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths, lengths, 1), np.float32)


def _new_subjects(
    embedded: _Embedded, fits: NDArray[np.float32], frequencies: Mapping[str, int]
) -> list[NewSubject]:
    """Clusters grow from new nouns, since unseeded ones only find the boilerplate again."""
    clusters: list[tuple[list[str], set[int], set[int]]] = []
    for name, first, every in _arrivals(embedded, fits, frequencies):
        shared = (c for c in clusters if 2 * len(c[1] & first) >= min(len(c[1]), len(first)))
        if not (cluster := next(shared, None)):
            clusters.append(cluster := ([], first, set()))
        if not any(name in other or other in name for other in cluster[0]):
            cluster[0].append(name)
        cluster[2].update(every)
    return [
        NewSubject(tuple(names[:3]), tuple(embedded.sentences[row] for row in sorted(rows)))
        for names, _, rows in sorted(clusters, key=lambda cluster: min(cluster[2]))
    ]


def _arrivals(
    embedded: _Embedded, fits: NDArray[np.float32], frequencies: Mapping[str, int]
) -> Iterator[tuple[str, set[int], list[int]]]:
    """Each new noun, the most used first, with the rows of its first uses and of all."""
    sentences, uses = embedded.sentences, defaultdict(list)
    for row, passage in enumerate(sentences):
        for term in dict.fromkeys(stemmed(passage.text)):
            uses[term].append(row)
    start = sentences[0].document.meeting + _WARM_UP
    for term, rows in sorted(uses.items(), key=lambda item: -len(item[1])):
        arrived = sentences[rows[0]].document.meeting
        if arrived < start:
            continue
        paragraphs = {(sentences[row].document, sentences[row].paragraph.position) for row in rows}
        if len(paragraphs) < _UNHEARD * frequencies.get(term, 0):
            continue
        first = [row for row in rows if sentences[row].document.meeting < arrived + _ARRIVAL]
        texts = [sentences[row].text for row in first]
        if _stands_apart(embedded.centred(first), fits[first]) and (name := _name(term, texts)):
            named = [row for row in rows if uninflected(name) in uninflected(sentences[row].text)]
            yield name, set(first), named


def _stands_apart(vectors: NDArray[np.float32], fits: NDArray[np.float32]) -> bool:
    """Whether these sentences say several things of one matter, which fits no theme."""
    alike = vectors @ vectors.T
    ways = np.flatnonzero(~np.triu(alike >= _REPEATS, 1).any(axis=0))
    if len(ways) < _FEWEST_WAYS:
        return False
    akin = alike[np.ix_(ways, ways)][np.triu_indices(len(ways), 1)].mean()
    return bool(akin >= _AKIN and fits[ways].mean(axis=0).max() < _FITS)


def _name(term: str, texts: Sequence[str]) -> str | None:
    """Its usual spelling, with the word that always completes it; None unless it is a noun."""
    before_a_noun = load("changes/timelines")["before_a_noun"].split()
    uses = [
        use for text in texts for use in _USE.finditer(text) if terms(use["word"])[:1] == [term]
    ]
    nouns = [use for use in uses if fold(use["before"]) in before_a_noun or use["word"].istitle()]
    if 3 * len(nouns) <= 2 * len(uses) or not term.isalpha():
        return None
    ((phrase, count),) = Counter(use["word"] + (use["after"] or "") for use in nouns).most_common(1)
    return phrase if 3 * count >= 2 * len(nouns) else nouns[0]["word"]
