"""The evidence that a sentence answers a query, and the score that it adds up to."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from knowledge.documents.model import Passage
from knowledge.facts.meeting import PROJECTIONS_SINCE
from knowledge.index.terms import spaced_terms
from knowledge.search.glossary import Phrase
from knowledge.search.query import Concept, SearchQuery, Standing
from knowledge.search.roles import roles_of

# docs/search.md tells how these were set.
_WEIGHTS = {
    "words": 4.5,  # the share of the query's concepts that it mentions
    "paragraph_words": 5.0,
    "meaning": 3.0,
    "paragraph_meaning": 6.0,
    "rerank": 0.6,
    "modern": 2.0,  # six sevenths of the text are old atas' data, which a desk rarely means
    "beside_policy": -1.5,  # an ata's sections on the data, when asked about the decision
    "formula": -3.0,
    "agenda": -2.5,
    "fragment": -2.0,
    "abroad": -1.0,
    "aside": -2.0,  # risk lists and decisions mention many subjects, and say little of any
}
_IMPORTANCE: dict[Standing, float] = {
    "subjects": 1.0,
    "topic": 1.0,
    "noun": 0.9,
    "policy": 0.7,
    "other": 0.6,
    "wording": 0.5,
}
_RISKS = frozenset({"risks", "upside_risk", "downside_risk"})
# Guidance need not say "sinalização", and what "sinaliza" need not be guidance.
_KNOWN_BY_ROLE = _RISKS | {"guidance", "rationale"}
_HALF_SURE = 0.5
_SHORT = 60


@dataclass
class Candidate:
    passage: Passage  # one sentence
    mentions: list[float]  # how surely it mentions each concept of the query, from 0 to 1
    context: list[float] = field(default_factory=list)  # the same for its paragraph and heading
    evidence: dict[str, float] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return sum(_WEIGHTS[name] * value for name, value in self.evidence.items())


def candidates_for(query: SearchQuery, sentences: Sequence[Passage]) -> list[Candidate]:
    """The sentences of a paragraph must come together, and in order."""
    finders = [Finder(concept, query.roles) for concept in query.concepts]
    candidates = [Candidate(s, [finder.in_sentence(s) for finder in finders]) for s in sentences]
    for together in _by_paragraph(candidates):
        heading = [finder.in_text(together[0].passage.paragraph.section) for finder in finders]
        rows = [heading, *(candidate.mentions for candidate in together)]
        context = [max(column) for column in zip(*rows, strict=True)]
        for candidate in together:
            candidate.context = context
    return candidates


def ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)


def rarity(frequency: float, among: int) -> float:
    """Zero for what no text mentions, as it can't tell them apart."""
    return math.log(1 + among / (frequency + 0.5)) if frequency else 0.0


def weigh_words(
    candidates: Sequence[Candidate], query: SearchQuery, rarities: Sequence[float]
) -> None:
    """The rarer a concept, the larger its share. `rarities` follow the query's concepts."""
    weights = [_IMPORTANCE[c.standing] * r for c, r in zip(query.concepts, rarities, strict=True)]
    for candidate in candidates:
        candidate.evidence["words"] = _share(weights, candidate.mentions)
        candidate.evidence["paragraph_words"] = _share(weights, candidate.context)


def weigh_meaning(candidates: Sequence[Candidate], similarities: Sequence[float | None]) -> None:
    """A sentence that has no vector yet is taken to be as close as the others are on average."""
    known = [similarity for similarity in similarities if similarity is not None]
    usual = sum(known) / len(known) if known else 0.0
    for candidate, similarity in zip(candidates, similarities, strict=True):
        candidate.evidence["meaning"] = usual if similarity is None else similarity
    for together in _by_paragraph(candidates):
        best = max(candidate.evidence["meaning"] for candidate in together)
        for candidate in together:
            candidate.evidence["paragraph_meaning"] = best


def weigh_roles(candidates: Sequence[Candidate], query: SearchQuery) -> None:
    asked = query.roles
    only_policy = query.about_policy and not any(concept.required for concept in query.concepts)
    for candidate in candidates:
        passage, roles = candidate.passage, roles_of(candidate.passage)
        candidate.evidence |= {
            "beside_policy": only_policy
            and "policy" not in roles
            and passage.document.kind == "ata",
            "modern": passage.document.date >= PROJECTIONS_SINCE,
            "formula": "formula" in roles,
            "agenda": "agenda" in roles,
            "fragment": passage.paragraph.role == "table" or len(passage.text) < _SHORT,
            "abroad": "external" in roles - asked,
            "aside": ("decision" in roles and "rationale" not in asked)
            or ("risks" in roles and not asked & _RISKS),
        }


class Finder:
    """Tells how surely a text mentions one concept."""

    def __init__(self, concept: Concept, asked: frozenset[str] = frozenset()) -> None:
        surest_first = sorted(concept.phrases.items(), key=lambda item: -item[1])
        self._phrases = [(f" {' '.join(phrase)} ", weight) for phrase, weight in surest_first]
        self._concept = concept
        self._role = concept.role if concept.role in _KNOWN_BY_ROLE & asked else None

    def in_text(self, text: str) -> float:
        spaced = spaced_terms(text)
        found = next((weight for phrase, weight in self._phrases if phrase in spaced), 0.0)
        whole = self._concept.kind_of
        if found and whole and not self._follows(whole.phrases, spaced):
            return 0.0
        return found if found and self._concept.is_spelt_in(text) else 0.0

    def in_sentence(self, sentence: Passage) -> float:
        in_words = self.in_text(sentence.text)
        if self._role is None:
            return in_words
        return (
            max(in_words, _HALF_SURE) if self._role in roles_of(sentence) else in_words * _HALF_SURE
        )

    def _follows(self, heads: Iterable[Phrase], spaced: str) -> bool:
        """Whether, somewhere among these terms, the concept comes soon after one of `heads`."""
        ours = "|".join(re.escape(phrase) for phrase, _ in self._phrases)
        theirs = "|".join(re.escape(" ".join(head)) for head in heads)
        return bool(re.search(rf" (?:{theirs})(?: \S+)?(?:{ours})", spaced))


def _by_paragraph(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    groups = groupby(candidates, lambda c: (c.passage.document, c.passage.paragraph.position))
    return [list(together) for _, together in groups]


def _share(weights: Sequence[float], found: Sequence[float]) -> float:
    total = sum(weights)
    return sum(w * f for w, f in zip(weights, found, strict=True)) / total if total else 0.0
