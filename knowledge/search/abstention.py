"""Whether the documents answer at all. Some sentence is always the nearest; that proves nothing."""

import re
from collections.abc import Sequence

from knowledge.search.query import Concept, SearchQuery, Standing
from knowledge.search.ranking import Candidate
from knowledge.search.roles import roles_of

# How much a concept speaks for an answer when it is mentioned, and against when it is not.
# The glossary's `wording` has so many paraphrases that its absence says nothing.
_FOR: dict[Standing, float] = {
    "subjects": 1,
    "topic": 1,
    "policy": 1,
    "noun": 0.7,
    "other": 0.3,
    "wording": 0.4,
}
_AGAINST: dict[Standing, float] = {
    "subjects": 0.5,
    "topic": 1,
    "policy": 0,
    "noun": 0.6,
    "other": 0.3,
    "wording": 0,
}
_CLOSE, _FAR = 0.47, 0.25  # cosines, as the default embedding model gives them
_UNRELATED = -4.5  # a logit of the default cross-encoder
_FEW_CONCEPTS = 4
_JUDGED = 3
_SHORTEST_QUOTE = 30
_YEAR = re.compile(r"(?:19|20)\d\d")
_FIGURE = re.compile(r"\d ?(?:%|p\.?[pb]\b|pontos?\b|[mb]ilh|mil\b)|\d,\d|(?:\$|USD) ?\d")


def missing_subjects(query: SearchQuery, candidates: Sequence[Candidate]) -> tuple[Concept, ...]:
    """The things asked about that no paragraph mentions."""
    return tuple(
        concept
        for place, concept in enumerate(query.concepts)
        if concept.required and not any(candidate.context[place] for candidate in candidates)
    )


def may_answer(query: SearchQuery, candidate: Candidate) -> bool:
    """For a figure, it must give one and name a subject, in a paragraph that names them all."""
    text = candidate.passage.text
    if len(text) < _SHORTEST_QUOTE or roles_of(candidate.passage) >= {"vote", "formula"}:
        return False
    if not query.wants_figure:
        return True
    required = [place for place, concept in enumerate(query.concepts) if concept.required]
    named = required or range(len(query.concepts))
    years = [place for place, c in enumerate(query.concepts) if _YEAR.fullmatch(c.typed)]
    return (
        _FIGURE.search(text) is not None
        and all(candidate.context[place] for place in required + years)
        and any(candidate.mentions[place] for place in named)
    )


def is_the_place(query: SearchQuery, ranked: Sequence[Candidate]) -> bool:
    """Among many meetings every word is somewhere, so finding each one proves little.

    The few words of "seca na Amazônia" must meet in a paragraph, and a longer description must
    not be plainly of something else.
    """
    best = ranked[:_JUDGED]
    required = [place for place, concept in enumerate(query.concepts) if concept.required]
    together = any(all(candidate.context[place] for place in required) for candidate in best)
    if required and (together or len(query.concepts) <= _FEW_CONCEPTS):
        return together
    return any(candidate.evidence.get("rerank", 0) > _UNRELATED for candidate in best)


def answers(query: SearchQuery, ranked: Sequence[Candidate]) -> bool:
    """Whether the best sentences' paragraphs mention more of the question than they leave out.

    An idiom leaves out much and means the same, so a close meaning makes up for it.
    """
    best = ranked[:_JUDGED]
    if not best:
        return False
    # Every document speaks of its decision, in whatever words.
    mentioned = [
        concept.standing == "policy" or any(candidate.context[place] for candidate in best)
        for place, concept in enumerate(query.concepts)
    ]
    similarity = max(candidate.evidence.get("meaning", 0) for candidate in best)
    if similarity >= _CLOSE:
        return any(mentioned)
    doubt = 2 if similarity < _FAR else 1
    balance = sum(
        _FOR[concept.standing] if found else -doubt * _AGAINST[concept.standing]
        for concept, found in zip(query.concepts, mentioned, strict=True)
    )
    return balance > 0
