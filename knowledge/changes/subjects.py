"""A redline narrowed to one subject."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from knowledge.changes.redline import Change
from knowledge.changes.salience import salience, substance
from knowledge.changes.words import text_in
from knowledge.documents.model import Passage

Relevance = Callable[[Sequence[Passage]], Sequence[float]]
"""A score from 0 to 1 for each passage."""

_ON_SUBJECT = 0.5
_NEARLY_BEST = 0.85
# What orders sentences that are about equally relevant, most telling first.
_CHANGED_WORDS_SHARE, _PARAGRAPH_SHARE, _SALIENCE_SHARE = 0.2, 0.3, 0.015
_EACH_COMMA, _MOST_COMMAS = 0.015, 6


def about_subject(changes: Sequence[Change], relevance: Relevance) -> list[Change]:
    """The changes on the subject, best first, with the kept sentences that are squarely on it.

    A sentence in a paragraph about the subject beats one that lists it among other things, and a
    rewording counts for more when the subject is in the very words that changed.
    """
    passages = [passage for change in changes for passage in change.passages]
    scores = dict(zip(passages, relevance(passages), strict=True))
    score = {change: max(scores[passage] for passage in change.passages) for change in changes}
    floor = max(_ON_SUBJECT, _NEARLY_BEST * max(score.values(), default=0))
    found = [c for c in changes if score[c] >= (floor if c.kind == "kept" else _ON_SUBJECT)]
    in_words = dict(zip(found, relevance([_changed_words(c) for c in found]), strict=True))
    in_paragraph = defaultdict(list)
    for passage, value in scores.items():
        in_paragraph[passage.paragraph].append(value)

    def priority(change: Change) -> float:
        neighbours = in_paragraph[change.passage.paragraph]
        return (
            score[change] * (1 + substance(change)) / 2
            + _CHANGED_WORDS_SHARE * in_words[change]
            + _PARAGRAPH_SHARE * sum(neighbours) / (len(neighbours) + 2)
            + _SALIENCE_SHARE * salience(change)
            - _EACH_COMMA * min(change.passage.text.count(","), _MOST_COMMAS)
        )

    return sorted(found, key=priority, reverse=True)


def _changed_words(change: Change) -> Passage:
    """Only to be scored: it is no text of the document."""
    if change.kind in ("added", "dropped"):
        return change.passage
    words = text_in(change.runs, "added", "dropped")
    paragraph = replace(change.passage.paragraph, sentences=(words,))
    return Passage(change.passage.document, paragraph, 0, 1)
