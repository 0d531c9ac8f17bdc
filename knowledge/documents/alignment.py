"""Pairing an ata's sentences with those of the Banco Central's English minutes.

Paragraphs pair by their number. Within one, sentences pair in order, by their length and by the
spelling that the two languages share. What is unsure stays unpaired.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, product
from math import log
from typing import NamedTuple

from knowledge.decimals import to_number
from knowledge.documents.english import read_paragraphs
from knowledge.documents.model import Document, Paragraph
from knowledge.documents.sentences import split_sentences
from knowledge.text import fold

# How many sentences each side of a pair may take, and what it costs to leave one to one.
_SHAPES = {(1, 1): 0.0, (1, 2): 0.1, (2, 1): 0.1, (1, 3): 0.2, (3, 1): 0.2, (2, 2): 0.2}
_PAIRING = 0.4  # what a pair is worth before its evidence
_USUAL_RATIO, _SLACK = 0.95, 20  # English letters for a Portuguese one; letters that don't count
_MOST_IMBALANCE = 0.4
_IN_STEP = 0.16  # two sentences that each have their match's length did not trade a clause
_USUAL_PAIR = 400  # letters
_NEARLY = 0.75
_LEAST_SHARE = 0.75  # an ata's own minutes reach about 0.9; the previous meeting's, 0.6
_MOST_SENTENCES = 60  # in a paragraph; more are a text that lost its numbers

_WORD = re.compile(r"\w{4,}")
# Not the quarter of "2021Q4" nor "12-month", which the other language may spell out.
_FIGURE = re.compile(r"(?<![\dQ])(?!12.(?:month|meses))\d+(?:[.,]\d+)?")
_YEARS = range(1990, 2100)
# A note or a running head got in, or the end of the sentence was lost.
_BROKEN = re.compile(r"[a-z]{3}\. [a-z]| \.|\dQ(?!\d)|[^.!?:)\"”]$")

_Place = tuple[int, int]
_Path = list[tuple[_Place, _Place]]  # where each pair starts on the two sides, and where it stops


class Pair(NamedTuple):
    """`paragraphs[position].sentences[start:stop]` of an ata, and its official English."""

    position: int
    start: int
    stop: int
    english: str


class _Text(NamedTuple):
    length: int
    trigrams: frozenset[str]

    @classmethod
    def of(cls, text: str) -> "_Text":
        return cls(len(text), frozenset().union(*map(_trigrams, _WORD.findall(text))))

    @classmethod
    def joining(cls, texts: Sequence["_Text"]) -> "_Text":
        trigrams = frozenset().union(*(text.trigrams for text in texts))
        return cls(sum(text.length for text in texts), trigrams)

    def likeness(self, english: "_Text") -> float:
        shared = len(self.trigrams & english.trigrams)
        return 2 * shared / (len(self.trigrams) + len(english.trigrams) or 1)

    def worth(self, english: "_Text") -> float:
        evidence = _PAIRING + self.likeness(english) - _imbalance(self.length, english.length)
        return evidence * (self.length + english.length + 2 * _SLACK) / _USUAL_PAIR


def align(ata: Document, minutes: str) -> list[Pair]:
    """None at all if few pair: the atas repeat each other, and these may be another's minutes."""
    english = dict(read_paragraphs(minutes))
    wholes = {number: _Text.of(text) for number, text in english.items()}
    body = [paragraph for paragraph in ata.paragraphs if paragraph.role == "body"]
    pairs = [
        pair
        for paragraph in body
        if _keeps_its_number(paragraph, wholes)
        for pair in _pairs(paragraph, english[paragraph.number])
    ]
    paired = sum(pair.stop - pair.start for pair in pairs)
    return pairs if paired >= _LEAST_SHARE * sum(len(p.sentences) for p in body) else []


def _keeps_its_number(paragraph: Paragraph, english: Mapping[int, _Text]) -> bool:
    """Whether no neighbour is clearly more like it, as one would be if the numbering slipped."""
    text, number = _Text.of(paragraph.text), paragraph.number
    near = {n: text.likeness(english[n]) for n in range(number - 2, number + 3) if n in english}
    return number in near and near[number] > _NEARLY * max(near.values())


def _pairs(paragraph: Paragraph, text: str) -> Iterator[Pair]:
    ours, theirs = paragraph.sentences, split_sentences(_without_marks(text, paragraph.text))
    if max(len(ours), len(theirs)) > _MOST_SENTENCES:
        return
    path = _best_path(_runs(ours), _runs(theirs), (len(ours), len(theirs)))
    starts = {start for start, _ in path} | {(len(ours), len(theirs))}
    stops = {stop for _, stop in path} | {(0, 0)}
    for (i, j), (m, n) in path:
        portuguese, english = " ".join(ours[i:m]), " ".join(theirs[j:n])
        # Beside a sentence that was left out, some of the words may belong to that one.
        flush = (i, j) in stops and (m, n) in starts
        if (
            flush
            and _imbalance(len(portuguese), len(english)) <= _MOST_IMBALANCE
            and _same_figures(portuguese, english)
            and not _BROKEN.search(english)
        ):
            yield Pair(paragraph.position, i, m, english)


def _runs(sentences: Sequence[str]) -> dict[_Place, _Text]:
    """Each run of sentences that a pair may take, by its start and stop."""
    texts = list(map(_Text.of, sentences))
    return {
        (start, stop): _Text.joining(texts[start:stop])
        for start, stop in combinations(range(len(texts) + 1), 2)
        if (1, stop - start) in _SHAPES
    }


def _best_path(ours: Mapping[_Place, _Text], theirs: Mapping[_Place, _Text], end: _Place) -> _Path:
    """The pairs, in order, that are worth most together. A sentence may be left out."""

    def in_step(i: int, j: int) -> bool:
        return _imbalance(ours[i - 1, i].length, theirs[j - 1, j].length) <= _IN_STEP

    best: dict[_Place, tuple[float, _Path]] = {}
    for i, j in product(range(end[0] + 1), range(end[1] + 1)):
        options = [best[i - 1, j], best[i, j - 1]] if i and j else [(0.0, [])]
        for (m, n), cost in _SHAPES.items():
            if m <= i and n <= j and not (m == n > 1 and in_step(i - 1, j - 1) and in_step(i, j)):
                total, path = best[i - m, j - n]
                worth = ours[i - m, i].worth(theirs[j - n, j]) - cost
                options.append((total + worth, [*path, ((i - m, j - n), (i, j))]))
        best[i, j] = max(options)
    return best[end][1]


def _imbalance(portuguese: int, english: int) -> float:
    return abs(log((english + _SLACK) / (_USUAL_RATIO * portuguese + _SLACK)))


@lru_cache(maxsize=10_000)
def _trigrams(word: str) -> frozenset[str]:
    marked = f" {fold(word)}"
    return frozenset(marked[i : i + 3] for i in range(len(marked) - 2))


def _without_marks(english: str, portuguese: str) -> str:
    """A note's mark after a figure reads as one more digit: "5.602" for the ata's "5,60"."""
    known = set(_FIGURE.findall(portuguese.replace(",", ".")))

    def mended(figure: re.Match[str]) -> str:
        marked = figure[0] not in known and figure[0][:-1] in known and len(figure[0]) > 4
        return figure[0][:-1] if marked else figure[0]

    return _FIGURE.sub(mended, english)


def _same_figures(portuguese: str, english: str) -> bool:
    """One side may name a year that the other calls "this year"."""
    ours, theirs = (set(map(to_number, _FIGURE.findall(text))) for text in (portuguese, english))
    return (ours <= theirs or theirs <= ours) and all(figure in _YEARS for figure in ours ^ theirs)
