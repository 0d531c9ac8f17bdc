"""What changed between two documents: sentences are aligned by their text, never by number."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from knowledge.changes.words import content_words, diff_words, spelling, text_in
from knowledge.documents.model import Document, Passage
from knowledge.facts.decision import read_decision
from knowledge.index.terms import terms
from knowledge.reply import Run

ChangeKind = Literal["kept", "reworded", "added", "dropped"]

# Under this likeness two sentences read better as one dropped and one added. There is no upper
# limit: a sentence is kept only if every word of it is.
_REWORDED = 0.5
_FEWEST_SHARED_WORDS = 3
_OTHER_HALF = 0.28  # the share of a neighbour's words that must come from the same old sentence
_ECHO = 0.85
_PARAPHRASE, _FEWEST_PARAPHRASED = 0.5, 8


@dataclass(frozen=True)
class Change:
    """The fate of one sentence, or of the two that it was split into or merged from."""

    kind: ChangeKind
    passage: Passage  # in the new document, unless it was dropped
    before: Passage | None = None  # the old sentence that was kept or reworded

    @property
    def passages(self) -> tuple[Passage, ...]:
        """The new sentence first."""
        return (self.passage, self.before) if self.before else (self.passage,)

    @cached_property
    def runs(self) -> tuple[Run, ...]:
        if self.before:
            return diff_words(self.before.text, self.passage.text)
        return (Run(text=self.passage.text, style="added" if self.kind == "added" else "dropped"),)

    @cached_property
    def entered(self) -> frozenset[str]:
        """The meaningful words that the old sentence lacked."""
        return self._words_of("added") - self._words_of("dropped")

    @cached_property
    def left(self) -> frozenset[str]:
        return self._words_of("dropped") - self._words_of("added")

    def _words_of(self, style: Literal["added", "dropped"]) -> frozenset[str]:
        return frozenset(content_words(text_in(self.runs, style)))


@lru_cache(maxsize=256)  # each recent document against the one before, and some others
def redline(old: Document, new: Document) -> Sequence[Change]:
    """Every sentence of both, in the new one's order; a dropped one follows its old neighbour.

    Tables are left out: their columns roll, so they are compared period by period.
    """
    before, after = prose(old), prose(new)
    same, similar = _pair(before, after)
    successors = {i: j for j, i in (same | similar).items()}
    before, after = (
        _rejoined(before, {i: after[j] for i, j in successors.items()}),
        _rejoined(after, {j: before[i] for j, i in (same | similar).items()}),
    )
    same, similar = _pair(before, after)
    similar |= _pair_decisions(before, after, taken=same | similar)
    successors = {i: j for j, i in (same | similar).items()}

    dropped_after: defaultdict[int, list[Change]] = defaultdict(list)
    anchor = -1
    for i, passage in enumerate(before):
        anchor = successors.get(i, anchor)
        if i not in successors:
            dropped_after[anchor].append(Change("dropped", passage))

    changes = dropped_after[-1]
    for j, passage in enumerate(after):
        if j in same:
            changes.append(Change("kept", passage, before[same[j]]))
        elif j in similar:
            changes.append(Change("reworded", passage, before[similar[j]]))
        else:
            changes.append(Change("added", passage))
        changes += dropped_after[j]
    return tuple(changes)


def prose(document: Document) -> list[Passage]:
    return [passage for passage in document.sentences() if passage.paragraph.role != "table"]


class Precedents:
    """Sentences already published, to tell what is new from what was only said elsewhere."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._sentences = [
            (passage, terms(passage.text)) for document in documents for passage in prose(document)
        ]

    def nearest(self, passage: Passage) -> Change | None:
        """The passage as a repetition or a rewording of the closest of them, if one is close."""
        words = terms(passage.text)
        scored = ((_likeness(known, words), earlier) for earlier, known in self._sentences)
        likeness, earlier = max(scored, key=lambda pair: pair[0], default=(0, None))
        if earlier is None or likeness < _REWORDED:
            return None
        same = spelling(earlier.text) == spelling(passage.text)
        return Change("kept" if same else "reworded", passage, earlier)

    def paraphrase(self, passage: Passage) -> Passage | None:
        """The one that shares most words with the passage, in any order, if they are enough."""
        words = set(terms(passage.text))
        enough = {
            other: shared
            for other, known in self._sentences
            if (shared := len(words.intersection(known))) >= _FEWEST_PARAPHRASED
            and shared >= _PARAPHRASE * min(len(words), len(set(known)))
        }
        return max(enough, key=enough.__getitem__, default=None)


def distinct(changes: Iterable[Change]) -> Iterator[Change]:
    """Without those that echo an earlier one, as an ata's decision echoes its discussion."""
    seen: list[tuple[ChangeKind, list[str]]] = []
    for change in changes:
        words = terms(change.passage.text)
        if all(kind != change.kind or _likeness(known, words) < _ECHO for kind, known in seen):
            seen.append((change.kind, words))
            yield change


def _rejoined(sentences: Sequence[Passage], partners: Mapping[int, Passage]) -> list[Passage]:
    """Two neighbours as one passage, where they are the halves of one sentence on the other side.

    Otherwise the words that only crossed the full stop would show as dropped and added.
    """
    passages: list[Passage] = []
    for n, sentence in enumerate(sentences):
        last = passages[-1] if passages else None
        if last and last.paragraph is sentence.paragraph and last.stop - last.start == 1:
            both = replace(last, stop=sentence.stop)
            paired = [k for k in (n - 1, n) if k in partners]
            if len(paired) == 1 and _needs_both(partners[paired[0]], sentences[paired[0]], both):
                passages[-1] = both
                continue
        passages.append(sentence)
    return passages


def _needs_both(whole: Passage, half: Passage, both: Passage) -> bool:
    words, one, two = terms(whole.text), terms(half.text), terms(both.text)
    gained = LCSseq.similarity(words, two) - LCSseq.similarity(words, one)
    return gained >= max(_FEWEST_SHARED_WORDS, _OTHER_HALF * (len(two) - len(one)))


def _pair(
    before: Sequence[Passage], after: Sequence[Passage]
) -> tuple[dict[int, int], dict[int, int]]:
    same = _pair_identical(before, after)
    return same, _pair_similar(before, after, taken=same)


def _pair_identical(before: Sequence[Passage], after: Sequence[Passage]) -> dict[int, int]:
    """Old positions by new position."""
    waiting: defaultdict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for i, passage in enumerate(before):
        waiting[spelling(passage.text)].append(i)
    twins = enumerate(waiting[spelling(passage.text)] for passage in after)
    return {j: positions.popleft() for j, positions in twins if positions}


def _pair_similar(
    before: Sequence[Passage], after: Sequence[Passage], taken: dict[int, int]
) -> dict[int, int]:
    """Old positions by new position, among those not taken. The most alike pair up first."""
    used = set(taken.values())
    old = {i: terms(p.text) for i, p in enumerate(before) if i not in used}
    new = {j: terms(p.text) for j, p in enumerate(after) if j not in taken}
    candidates = sorted(
        (-likeness, abs(i - j), i, j)
        for i, j in _sharing_enough(old, new)
        if (likeness := _likeness(old[i], new[j])) >= _REWORDED
    )
    pairs: dict[int, int] = {}
    for *_, i, j in candidates:
        if i not in used and j not in pairs:
            pairs[j] = i
            used.add(i)
    return pairs


def _sharing_enough(
    old: Mapping[int, list[str]], new: Mapping[int, list[str]]
) -> Iterator[tuple[int, int]]:
    """The few pairs that can reach `_REWORDED`, sifted from all in one call."""
    shared = process.cdist(list(old.values()), list(new.values()), scorer=LCSseq.similarity)
    shorter = np.minimum.outer([*map(len, old.values())], [*map(len, new.values())])
    rows, columns = list(old), list(new)
    return ((rows[r], columns[c]) for r, c in np.argwhere(shared >= _REWORDED * shorter))


def _pair_decisions(
    before: Sequence[Passage], after: Sequence[Passage], taken: dict[int, int]
) -> dict[int, int]:
    """The decision follows the decision, however differently the two are worded."""
    old = (i for i in _deciding(before) if i not in taken.values())
    new = (j for j in _deciding(after) if j not in taken)
    return dict(zip(new, old, strict=False))


def _deciding(passages: Sequence[Passage]) -> list[int]:
    decision = read_decision([passages[0].document]) if passages else None
    stating = [sentence.passage.text for sentence in decision.sentences] if decision else []
    return [n for n, passage in enumerate(passages) if passage.text in stating]


def _likeness(one: Sequence[str], other: Sequence[str]) -> float:
    """From 0 to 1. It leans to the shorter sentence, as rewording often only adds a clause."""
    if one == other:
        return 1
    shared = LCSseq.similarity(one, other)
    if shared < _FEWEST_SHARED_WORDS:
        return 0
    return (shared / len(one) + shared / len(other)) / 2
