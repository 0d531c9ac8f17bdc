"""What could be news in a document, each sentence with the traits by which it is weighed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from math import log1p
from statistics import fmean

from knowledge.changes.redline import Change, Precedents, prose, redline
from knowledge.changes.salience import is_cosmetic, topic_of
from knowledge.changes.words import cues_in, text_in
from knowledge.documents.model import Document, Paragraph, Passage
from knowledge.facts.corpus import Corpus
from knowledge.index.terms import terms
from knowledge.search.roles import roles_of

_MEETINGS_REMEMBERED = 8  # a year
_FEWEST_WORDS = 4
_FEWEST_NEW_PHRASES = 2

Traits = dict[str, float]


@dataclass(frozen=True)
class News:
    change: Change  # in an ata, `before` may be the comunicado's sentence that this one expands
    traits: Traits


def news_in(corpus: Corpus, new: Document, old: Document | None) -> list[News]:
    """In reading order. `old` is the previous document of the kind; nothing later is read."""
    fates = redline(old, new) if old else [Change("added", passage) for passage in prose(new)]
    changes = [replace(c, kind="kept") if is_cosmetic(c) else c for c in fates]
    comunicado = corpus.document("comunicado", new.meeting) if new.kind == "ata" else None
    earlier = [m for m in corpus.meetings if m < new.meeting][-_MEETINGS_REMEMBERED:]
    year = [document for meeting in earlier for document in corpus.documents_of(meeting)]
    just_said = _said(old, comunicado)
    ever_said = _said(*year, comunicado)
    still_said = _said(new, comunicado)
    changes = [change for change in changes if _says_something(change)]
    if comunicado:
        changes = list(_unannounced(changes, comunicado))

    paragraphs_with = Counter(word for p in new.paragraphs for word in set(terms(p.text)))

    def novelty(change: Change) -> Traits:
        near, far = (still_said,) * 2 if change.kind == "dropped" else (just_said, ever_said)
        words, phrases = set(terms(change.passage.text)), _phrases(change.passage.text)
        return {
            "new_phrases": len(phrases - near) / len(phrases),
            "new_phrases_in_a_year": len(phrases - far) / len(phrases),
            "new_words": log1p(len(words - near)) / 2,
            "new_words_in_a_year": log1p(len(words - far)) / 2,
            "new_words_dwelt_on": log1p(sum(paragraphs_with[w] > 1 for w in words - near)) / 2,
        }

    novelties = [novelty(change) for change in changes]
    by_paragraph: defaultdict[Paragraph, list[float]] = defaultdict(list)
    for change, found in zip(changes, novelties, strict=True):
        by_paragraph[change.passage.paragraph].append(found["new_phrases"])
    places = {document: _places(document) for document in filter(None, (new, old))}
    return [
        News(
            change,
            found
            | {"new_paragraph": fmean(by_paragraph[change.passage.paragraph])}
            | places[change.passage.document][change.passage.paragraph]
            | _wording(change),
        )
        for change, found in zip(changes, novelties, strict=True)
    ]


def _said(*documents: Document | None) -> frozenset[str]:
    return frozenset[str]().union(*map(_words_and_phrases, filter(None, documents)))


@lru_cache(maxsize=4 * _MEETINGS_REMEMBERED)
def _words_and_phrases(document: Document) -> frozenset[str]:
    texts = [passage.text for passage in prose(document)]
    return frozenset(item for text in texts for item in (*terms(text), *_phrases(text)))


def _phrases(text: str) -> set[str]:
    return {" ".join(pair) for pair in pairwise(terms(text))}


def _says_something(change: Change) -> bool:
    """More than a formula, or the last meeting's figures."""
    topic = topic_of(change)
    old_figures = topic == "figures" and change.kind == "dropped"
    long_enough = len(terms(change.passage.text)) >= _FEWEST_WORDS
    return long_enough and topic != "routine" and not old_figures


def _unannounced(changes: Iterable[Change], comunicado: Document) -> Iterator[Change]:
    """An ata's changes, less those that its comunicado had told a week before."""
    said, announced = _said(comunicado), Precedents([comunicado])
    for change in changes:
        near = announced.nearest(change.passage)
        if near is None:
            yield change
        elif change.kind == "dropped" or is_cosmetic(near) or not near.entered:
            continue
        elif len(_phrases(change.passage.text) - said) >= _FEWEST_NEW_PHRASES:
            yield near if len(near.entered) < len(change.entered) else change


def _places(document: Document) -> dict[Paragraph, Traits]:
    """Where each paragraph stands. The Copom builds up to its message, and says it last."""
    paragraphs = [p for p in document.paragraphs if p.searchable]
    body = [p for p in paragraphs if p.role == "body"]
    argued = [p for p in body if "vote" not in roles_of(Passage(document, p, 0, 1))] or body
    closing = [p for p in argued if p.section == argued[-1].section]
    if closing != argued and "decision" in roles_of(document.whole(closing[0])):
        argued = argued[: -len(closing)]  # a section that opens with the decision only repeats
    places: dict[Paragraph, Traits] = {p: {"after_the_argument": 1} for p in paragraphs}
    for from_end, paragraph in enumerate(reversed(argued)):
        places[paragraph] = {
            "lateness": 1 - from_end / len(argued),
            "near_the_end": 1 / (1 + from_end),
            "last_section": paragraph.section == argued[-1].section,
            "first_section": paragraph.section == argued[0].section,
        }
    return places


def _wording(change: Change) -> Traits:
    passage, topic = change.passage, topic_of(change)
    cues = cues_in(passage.text)
    edited = cues_in(text_in(change.runs, "added", "dropped")) if change.kind == "reworded" else ()
    names = [
        change.kind,
        f"topic_{topic}",
        f"{change.kind}_{topic}",
        *(f"word_{word}" for word in terms(passage.text) if word.isalpha()),
        *(f"role_{role}" for role in roles_of(passage)),
        *(f"says_{cue}" for cue in cues),
        *(f"changes_{cue}" for cue in (cues if change.kind == "added" else edited)),
    ]
    return dict.fromkeys(names, 1.0) | {
        "length": log1p(len(terms(passage.text))) - 3,
        "opens_paragraph": passage.start == 0,
        "closes_paragraph": passage.stop == len(passage.paragraph.sentences),
    }
