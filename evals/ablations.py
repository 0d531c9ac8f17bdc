"""What each stage of the search is worth: the same cases, with stages left out."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from evals.cases import Case
from evals.checks import rank_of
from knowledge.errors import CopomError
from knowledge.index.encoders import Encoders
from knowledge.index.generation import Generation
from knowledge.index.generations import Generations
from knowledge.progress import Progress, silent
from knowledge.queries.execution import meetings_in
from knowledge.questions.asks import Search
from knowledge.questions.parsing import parse_question
from knowledge.reply import Language, Thread, aligned
from knowledge.search.passages import find_passages
from knowledge.search.recipe import FULL, Recipe

_STOCK = Recipe(glossary=False, roles=False)
_DENSE_ONLY = replace(_STOCK, sparse=False, rerank=False)
_RECIPES = {
    "dense only": _DENSE_ONLY,
    "BM25 only": replace(_STOCK, dense=False, rerank=False),
    "hybrid": replace(_STOCK, rerank=False),
    "hybrid, reranked": _STOCK,
    "full": FULL,
    "full less glossary": replace(FULL, glossary=False),
    "full less roles": replace(FULL, roles=False),
    "full less dense": replace(FULL, dense=False),
    "full less reranking": replace(FULL, rerank=False),
}
_LEGEND = (
    "first, top 3: where the evidence ranks. answered: in the top 3, and not declined.\n"
    "declined: of the cases whose subject is absent. Every row searches the same meetings."
)


@dataclass(frozen=True)
class _Search:
    """A case that search alone decides, as the parser reads it."""

    case: Case
    ask: Search
    meetings: Sequence[int]
    is_named: bool
    language: Language


_Asked = Sequence[_Search]


@dataclass(frozen=True)
class AblationRow:
    name: str
    answerable: int
    first: int
    top_three: int
    answered: int
    unanswerable: int
    declined: int
    median_ms: float

    def cells(self) -> tuple[str, ...]:
        found = (f"{n}/{self.answerable}" for n in (self.first, self.top_three, self.answered))
        return self.name, *found, f"{self.declined}/{self.unanswerable}", f"{self.median_ms:.0f}"


@dataclass(frozen=True)
class Ablations:
    stages: tuple[AblationRow, ...]
    models: tuple[AblationRow, ...]  # on the cases about named meetings only

    def render(self) -> str:
        columns = ("first", "top 3", "answered", "declined", "p50 ms")
        tables = (
            aligned([(title, *columns), *(row.cells() for row in rows)])
            for title, rows in (("stages", self.stages), ("embedding model", self.models))
            if rows
        )
        return "\n\n".join([*tables, _LEGEND])


def ablate(
    generation: Generation,
    cases: Sequence[Case],
    *,
    expand: Callable[[str], str] | None = None,
    rival: Encoders | None = None,
    progress: Progress = silent,
) -> Ablations:
    """`expand` adds rows for query expansion, and `rival` a comparison with its embedding model."""
    asked = _searches(generation, cases)
    recipes = dict(_RECIPES)
    if expand:
        expansions = {each.ask.subject: expand(each.ask.subject) for each in asked}
        recipes["hybrid, reranked, expanded"] = replace(_STOCK, expand=expansions.__getitem__)
        recipes["full, expanded"] = replace(FULL, expand=expansions.__getitem__)
    stages = _measure(generation, asked, recipes, progress)
    return Ablations(stages, _compare_models(generation, rival, asked, progress) if rival else ())


def _searches(generation: Generation, cases: Sequence[Case]) -> _Asked:
    corpus = generation.corpus
    today = corpus.calendar.ata_day(corpus.latest)
    parsed = [
        (case, parse_question(case.question, corpus, Thread(), today))
        for case in cases
        if (case.asks_for_a_passage or case.absent) and not case.history and case.applies_to(corpus)
    ]
    asked = [
        _Search(
            case,
            part.ask,
            meetings_in(part.ask.scope, corpus),
            part.basis == "named",
            question.language,
        )
        for case, question in parsed
        for part in question.parts[:1]
        if isinstance(part.ask, Search)
    ]
    if not asked:
        raise CopomError("No case asks for a passage, so there is nothing to ablate.")
    return asked


def _compare_models(
    generation: Generation, rival: Encoders, asked: _Asked, progress: Progress
) -> tuple[AblationRow, ...]:
    """On the named meetings alone, so that the rival need not embed the whole corpus."""
    named = [each for each in asked if each.is_named]
    rows: tuple[AblationRow, ...] = ()
    for encoders in (generation.encoders, rival) if named else ():
        name = Path(encoders.embedding_model).name
        recipes = {f"{name}, dense only": _DENSE_ONLY, f"{name}, full": FULL}
        with _generation_for(named, generation, encoders, progress) as small:
            rows += _measure(small, named, recipes, progress)
    return rows


@contextmanager
def _generation_for(
    asked: _Asked, whole: Generation, encoders: Encoders, progress: Progress
) -> Iterator[Generation]:
    meetings = {meeting for each in asked for meeting in each.meetings}
    snapshot = whole.snapshot()
    documents = {key: raw for key, raw in snapshot.documents.items() if key.meeting in meetings}
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Generations(Path(folder), encoders)) as generations,
    ):
        yield generations.build(replace(snapshot, documents=documents), progress)


def _measure(
    generation: Generation, asked: _Asked, recipes: Mapping[str, Recipe], progress: Progress
) -> tuple[AblationRow, ...]:
    rows = []
    for name, recipe in recipes.items():
        rows.append(_row(name, generation, asked, recipe))
        progress("Ablating", len(rows), len(recipes))
    return tuple(rows)


def _row(name: str, generation: Generation, asked: _Asked, recipe: Recipe) -> AblationRow:
    answerable: list[tuple[int | None, bool]] = []
    declined, times = [], []
    for each in asked:
        case, ask, start = each.case, each.ask, time.perf_counter()
        found = find_passages(
            generation,
            ask.subject,
            each.meetings,
            ask.documents,
            language=each.language,
            recipe=recipe,
        )
        times.append(1000 * (time.perf_counter() - start))
        if case.abstain:
            declined.append(not found.confident)
        else:
            answerable.append((rank_of(case, [hit.passage for hit in found.hits]), found.confident))
    return AblationRow(
        name,
        answerable=len(answerable),
        first=sum(rank == 1 for rank, _ in answerable),
        top_three=sum(rank is not None for rank, _ in answerable),
        answered=sum(rank is not None and confident for rank, confident in answerable),
        unanswerable=len(declined),
        declined=sum(declined),
        median_ms=statistics.median(times),
    )
