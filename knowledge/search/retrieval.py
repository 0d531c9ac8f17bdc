"""The sentences worth considering for a query, each with the evidence that is cheap to get."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from knowledge.documents.model import Passage
from knowledge.index.generation import Generation
from knowledge.index.index import Index, Mode
from knowledge.index.vector_cache import Vectors
from knowledge.reply import DocumentKind
from knowledge.search import ranking
from knowledge.search.query import Concept, SearchQuery
from knowledge.search.ranking import Candidate, rarity
from knowledge.search.recipe import Recipe

MOST_READ_WHOLE = 8  # meetings: a year's worth
_PARAGRAPHS = 80
_PARAGRAPHS_FOR_A_PHRASE = 600
_MOST_TERMS = 12


def retrieve(
    generation: Generation,
    query: SearchQuery,
    vector: Vectors | None,
    meetings: Sequence[int],
    kinds: Sequence[DocumentKind],
    recipe: Recipe,
) -> list[Candidate]:
    """Every sentence of a few meetings; of many, those of the paragraphs that the index picks."""
    index = generation.index
    if len(meetings) <= MOST_READ_WHOLE:
        documents = (generation.corpus.document(k, m) for m in reversed(meetings) for k in kinds)
        sentences = [s for document in documents if document for s in document.sentences()]
        candidates = ranking.candidates_for(query, sentences)
        columns = zip(*(candidate.mentions for candidate in candidates), strict=True)
        rarities = [rarity(sum(column), len(candidates)) for column in columns]
    else:
        mode: Mode = "hybrid" if recipe.sparse else "dense"
        terms = _sparse(index, query.concepts)
        found = index.search(terms, vector, meetings, kinds, _PARAGRAPHS, mode)
        for concept in query.concepts:
            found += _overlooked(index, concept, found, meetings, kinds)
        sentences = [replace(p, start=n, stop=n + 1) for p in found for n in range(p.stop)]
        candidates = ranking.candidates_for(query, sentences)
        rarities = [rarity(_frequency(index, concept), index.size) for concept in query.concepts]
    if recipe.sparse and candidates:
        ranking.weigh_words(candidates, query, rarities)
    if vector is not None:
        ranking.weigh_meaning(candidates, index.similarities(vector, sentences))
    if recipe.roles:
        ranking.weigh_roles(candidates, query)
    return candidates


def _overlooked(
    index: Index,
    concept: Concept,
    found: Sequence[Passage],
    meetings: Sequence[int],
    kinds: Sequence[DocumentKind],
) -> list[Passage]:
    """BM25 sees no phrases, so a rare one of common words gets a deeper look before a denial."""
    finder = ranking.Finder(concept)

    def names_it(whole: Passage) -> bool:
        return any(map(finder.in_text, whole.paragraph.sentences))

    if not concept.required or any(map(names_it, found)):
        return []
    terms = _sparse(index, [concept, *filter(None, [concept.kind_of])])
    deeper = index.search(terms, None, meetings, kinds, _PARAGRAPHS_FOR_A_PHRASE, "sparse")
    return list(filter(names_it, deeper))[:_PARAGRAPHS]


def _sparse(index: Index, concepts: Sequence[Concept]) -> dict[str, float]:
    """The terms that tell most, with their weights."""
    weights: dict[str, float] = {}
    for concept in concepts:
        importance = 1 if concept.required or concept.standing == "noun" else 0.6
        for phrase, sureness in concept.phrases.items():
            share = importance * sureness / len(phrase) ** 0.3
            weights |= {term: max(share, weights.get(term, 0)) for term in phrase}
    telling = sorted(weights, key=lambda term: (-weights[term] * _term_rarity(index, term), term))
    return {term: weights[term] for term in telling[:_MOST_TERMS]}


def _term_rarity(index: Index, term: str) -> float:
    return rarity(index.document_frequency(term), index.size)


def _frequency(index: Index, concept: Concept) -> float:
    """How many paragraphs use its surest phrases, at most: none outnumbers its rarest term."""
    frequencies: Counter[float] = Counter()
    for phrase, sureness in concept.phrases.items():
        frequencies[sureness] += min(map(index.document_frequency, phrase))
    used = +frequencies
    return used[max(used)] if used else 0
