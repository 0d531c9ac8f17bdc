"""Fits the weights by which a flash ranks sentences, and scores flashes against labelled points.

    python -m evals.flash fit FOLDER LABELS...    # writes knowledge/changes/weights.toml
    python -m evals.flash cross FOLDER LABELS...  # each meeting by weights fitted without it
    python -m evals.flash score FOLDER LABELS...  # by the weights that ship

A line of LABELS is a document and its points, headline first. Each point lists the sentences that
would make it, by a few of their words: see flash_fitted.jsonl.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knowledge import changes
from knowledge.changes.news import news_in
from knowledge.changes.points import TraitWeights, fitted_weights, ranked_points
from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.index.terms import words
from knowledge.replies.comparison import previous_document
from knowledge.replies.flash import Flash
from knowledge.reply import DOCUMENT_KINDS, DocumentKind, Value
from knowledge.sources.folder import read_folder
from knowledge.sources.snapshot import DocumentId

_HEADLINE_WEIGHT = 2.5
_PENALTY = 8
# A smaller scale is a larger penalty: on a single word, and on what holds for one kind alone.
_WORD_SCALE, _KIND_SCALE = 0.4, 0.5
_FEWEST_DOCUMENTS = 8  # so that no weight serves one meeting
_SMALLEST_WEIGHT = 0.02
_STEPS, _STEP, _MOMENTUM = 150, 0.0015, 0.85
_HEADER = """\
# Written by `python -m evals.flash fit`. A sentence's score is the sum of its traits (news.py),
# each times its weight: [in a comunicado, in an ata].
"""


class LabelledPassage(Value):
    doc: DocumentKind
    meeting: int
    anchor: str

    def is_in(self, document: DocumentId, text: str) -> bool:
        inside = "".join(words(self.anchor)) in "".join(words(text))
        return inside and document == (self.doc, self.meeting)


class LabelledPoint(Value):
    evidence: tuple[LabelledPassage, ...]

    def is_among(self, quotes: Iterable[tuple[DocumentId, str]]) -> bool:
        return any(e.is_in(*quote) for quote in quotes for e in self.evidence)


class Label(Value):
    meeting: int
    document: DocumentKind
    points: tuple[LabelledPoint, ...]


class Example(NamedTuple):
    label: Label
    traits: list[dict[str, float]]  # of each sentence
    answers: list[list[int]]  # for each point, the sentences that would make it


def read_labels(path: Path) -> list[Label]:
    return list(map(Label.model_validate_json, path.read_text(encoding="utf-8").splitlines()))


def example_of(corpus: Corpus, label: Label) -> Example:
    news = news_in(corpus, *_pair(corpus, label))
    quotes = [[(p.document.id, p.text) for p in each.change.passages] for each in news]
    answers = [[n for n, q in enumerate(quotes) if point.is_among(q)] for point in label.points]
    return Example(label, [each.traits for each in news], answers)


def fit(examples: Sequence[Example]) -> TraitWeights:
    """A conditional logit: each labelled point is a choice among its document's sentences."""
    seen = Counter(trait for each in examples for trait in set().union(*each.traits))
    names = sorted(trait for trait, documents in seen.items() if documents >= _FEWEST_DOCUMENTS)
    columns = {name: column for column, name in enumerate(names)}
    is_word = np.array([name.startswith("word_") for name in names])
    shared, own = np.where(is_word, _WORD_SCALE, 1), np.where(is_word, 0, _KIND_SCALE)
    tables = [_table(each.traits, columns) for each in examples]
    fitted = velocity = np.zeros((1 + len(DOCUMENT_KINDS), len(names)))  # shared, then by kind
    for _ in range(_STEPS):
        gradient = _PENALTY * fitted
        for each, table in zip(examples, tables, strict=True):
            row = 1 + DOCUMENT_KINDS.index(each.label.document)
            odds = np.exp(table @ (shared * fitted[0] + own * fitted[row]))
            slope = _residuals(odds, each.answers) @ table
            gradient[0] += shared * slope
            gradient[row] += own * slope
        velocity = _MOMENTUM * velocity + gradient
        fitted = fitted - _STEP * velocity
    weights = (shared * fitted[0] + own * fitted[1:]).round(2) + 0  # with no negative zero
    kept = np.flatnonzero(abs(weights).max(axis=0) >= _SMALLEST_WEIGHT)
    return {
        kind: {names[column]: float(row[column]) for column in kept}
        for kind, row in zip(DOCUMENT_KINDS, weights, strict=True)
    }


def covered(corpus: Corpus, label: Label, weights: TraitWeights) -> list[bool]:
    """For each labelled point, whether a point of the flash cites it."""
    new, old = _pair(corpus, label)
    flash = Flash(corpus, new, ranked_points(corpus, new, old, weights), "pt")
    quotes = [
        (DocumentId(citation["document"], citation["meeting"]), citation["quote"])
        for point in flash.reply.data["flash"]["points"]
        for citation in point
    ]
    return [point.is_among(quotes) for point in label.points]


def report(corpus: Corpus, labels: Sequence[Label], weights: Callable[[int], TraitWeights]) -> str:
    lines = []
    for kind in DOCUMENT_KINDS:
        found = [covered(corpus, e, weights(e.meeting)) for e in labels if e.document == kind]
        headlines = f"{sum(points[0] for points in found)}/{len(found)}"
        points = f"{sum(map(sum, found))}/{sum(map(len, found))}"
        lines.append(f"{kind}: headline in {headlines}, points {points}")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=["fit", "cross", "score"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("labels", type=Path, nargs="+")
    args = parser.parse_args()
    corpus = Corpus.parse(read_folder(args.folder))
    files = {path: read_labels(path) for path in args.labels}
    examples = [example_of(corpus, label) for labels in files.values() for label in labels]
    if args.task == "fit":
        _write(fit(examples))
        return

    @cache
    def weights(meeting: int) -> TraitWeights:
        others = [each for each in examples if each.label.meeting != meeting]
        return fit(others) if args.task == "cross" else fitted_weights()

    for path, labels in files.items():
        print(f"{path.name}\n{report(corpus, labels, weights)}")  # noqa: T201


def _pair(corpus: Corpus, label: Label) -> tuple[Document, Document | None]:
    new = DocumentId(label.document, label.meeting)
    old = previous_document(corpus, new)
    return corpus.documents[new], corpus.documents[old] if old else None


def _table(traits: Sequence[dict[str, float]], columns: dict[str, int]) -> np.ndarray:
    table = np.zeros((len(traits), len(columns)))
    for row, sentence in zip(table, traits, strict=True):
        for name in sentence.keys() & columns.keys():
            row[columns[name]] = sentence[name]
    return table


def _residuals(odds: np.ndarray, answers: Sequence[list[int]]) -> np.ndarray:
    """How much more probability each sentence has than the labels would give it."""
    residuals = np.zeros_like(odds)
    for place, right in enumerate(answers):
        if right:
            weight = 1 if place else _HEADLINE_WEIGHT
            residuals += weight * odds / odds.sum()
            residuals[right] -= weight * odds[right] / odds[right].sum()
    return residuals


def _write(weights: TraitWeights) -> None:
    names = sorted(weights["ata"], key=lambda name: (name.startswith("word_"), name))
    rows = (f"{name} = {[weights[kind][name] for kind in DOCUMENT_KINDS]}\n" for name in names)
    path = Path(changes.__file__).with_name("weights.toml")
    path.write_text(_HEADER + "".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
