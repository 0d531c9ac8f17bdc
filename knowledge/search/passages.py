"""The sentences that answer a question: choose paragraphs, rank their sentences, judge the best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from knowledge.documents.model import Passage
from knowledge.index.generation import Generation
from knowledge.reply import DocumentKind, Language
from knowledge.search.abstention import answers, is_the_place, may_answer, missing_subjects
from knowledge.search.excerpts import Hit, distinct, excerpts
from knowledge.search.query import SearchQuery, plain_query, read_query
from knowledge.search.ranking import Candidate, candidates_for, ranked
from knowledge.search.recipe import FULL, Recipe
from knowledge.search.retrieval import MOST_READ_WHOLE, retrieve
from knowledge.search.roles import roles_of
from knowledge.search.translation import Translator
from knowledge.tracing import record, stage

_KINDS: tuple[DocumentKind, ...] = ("ata", "comunicado")
_SHORTLIST = 12
_FEWEST = 3  # or a sentence that only echoes the question would be the whole reply
_WITHIN_REACH = 4.0  # the cross-encoder rarely makes up a larger lead


@dataclass(frozen=True)
class Found:
    hits: list[Hit]  # best first
    confident: bool  # when False, the documents don't say, and any hits are merely the nearest
    missing: tuple[str, ...] = ()  # what was asked about, as typed, that they never mention
    untranslated: bool = False  # `missing` is English that we may just lack the Portuguese for


def find_passages(
    generation: Generation,
    subject: str,
    meetings: Sequence[int],
    kinds: Sequence[DocumentKind],
    *,
    language: Language,
    limit: int = 3,
    recipe: Recipe = FULL,
) -> Found:
    """Search these meetings only, and both kinds of document if `kinds` is empty."""
    query = _query(generation, subject, language, recipe)
    if not query.concepts:
        return Found([], confident=False)
    with stage("embed"):
        vector = generation.encoders.embed_query(query.explained) if recipe.dense else None
    with stage("search", query_text=query.explained):
        candidates = retrieve(generation, query, vector, meetings, kinds or _KINDS, recipe)
        missing = missing_subjects(query, candidates)
        names = tuple((concept.kind_of or concept).typed for concept in missing)
        eligible = [candidate for candidate in candidates if may_answer(query, candidate)]
        shortlist = distinct(ranked(eligible), max(_SHORTLIST, 2 * limit))
        record(sentences=len(candidates), missing_text=names)
    if recipe.rerank and not missing:
        shortlist = _reranked(generation, query, shortlist)
    hits = excerpts(shortlist, limit, lead_in=not query.wants_figure)
    placed = len(meetings) <= MOST_READ_WHOLE or is_the_place(query, shortlist)
    untranslated = language == "en" and any(c.standing != "subjects" for c in missing)
    confident = not missing and placed and answers(query, shortlist)
    return Found(hits, confident, names, untranslated)


def subject_relevance(
    generation: Generation, subject: str, language: Language
) -> Callable[[Sequence[Passage]], list[float]] | None:
    """Scores passages from 0 to 1, those on the subject from 0.5 up. None if there is none."""
    query = read_query(subject, language, generation.index.frequencies)
    named = tuple(c for c in query.concepts if c.required or c.standing == "policy")
    named = tuple(c for c in named if c.said)
    if not named:
        return None
    query = replace(query, concepts=named)

    def relevance(candidate: Candidate) -> float:
        roles = roles_of(candidate.passage)
        # Guidance is known by its role alone: activity, too, "sinaliza" things.
        each = [
            float("guidance" in roles) if concept.role == "guidance" else mention
            for concept, mention in zip(named, candidate.mentions, strict=True)
        ]
        return (max(each) + sum(each) / len(each)) / 2

    return lambda passages: [relevance(each) for each in candidates_for(query, passages)]


def _query(generation: Generation, subject: str, language: Language, recipe: Recipe) -> SearchQuery:
    if recipe.glossary:
        translator = generation.corpus.derived(Translator) if language == "en" else None
        query = read_query(subject, language, generation.index.frequencies, translator)
    else:
        query = plain_query(subject)
    if recipe.expand is None:
        return query
    return replace(query, concepts=query.concepts + plain_query(recipe.expand(subject)).concepts)


def _reranked(
    generation: Generation, query: SearchQuery, shortlist: list[Candidate]
) -> list[Candidate]:
    """The cross-encoder is most of a search's cost, so it reads only real contenders."""
    near = sum(each.score > shortlist[0].score - _WITHIN_REACH for each in shortlist)
    contenders = shortlist[: max(near, _FEWEST)]
    if len(contenders) > 1:
        with stage("rerank", sentences=len(contenders)):
            texts = [candidate.passage.text for candidate in contenders]
            scores = generation.encoders.rerank(query.text, texts)
        for candidate, score in zip(contenders, scores, strict=True):
            candidate.evidence["rerank"] = score
    return ranked(contenders)
