"""Put the cases to a generation, through the code that serves users."""

import datetime as dt
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from evals.cases import Case
from evals.checks import has_wrong_result, invalid_citations, is_supported, problem_with, rank_of
from evals.report import HIT_DEPTHS, CaseResult, Report
from knowledge.errors import CopomError
from knowledge.facts.corpus import Corpus
from knowledge.index.generation import Generation
from knowledge.progress import Progress, silent
from knowledge.queries.execution import meetings_in
from knowledge.questions.asks import Search
from knowledge.questions.parsing import parse_question
from knowledge.reply import Thread
from knowledge.search.passages import find_passages
from knowledge.writers.answer import Writer, answer

if TYPE_CHECKING:  # the judge imports the Anthropic SDK, which a run without a key doesn't need
    from evals.judge import Judge

log = logging.getLogger(__name__)


def evaluate(
    generation: Generation,
    cases: Sequence[Case],
    *,
    writer: Writer | None = None,
    judge: "Judge | None" = None,
    retrieval: bool = True,
    spent: Callable[[], float] | None = None,
    progress: Progress = silent,
) -> Report:
    """Each is asked on the day of the newest ata, so that a run can be repeated.

    `retrieval` adds the searches behind hit@k and MRR. `spent` gives the writer's running cost.
    """
    corpus = generation.corpus
    today = corpus.calendar.ata_day(corpus.latest)
    runnable = [case for case in cases if case.applies_to(corpus)]
    results = []
    for done, case in enumerate(runnable, start=1):
        before = spent() if spent else 0.0
        result = _run(case, generation, writer, today, retrieval)
        if spent:
            result = replace(result, cost_usd=max(0.0, spent() - before))
        results.append(_judged(result, judge, corpus) if judge else result)
        progress("Evaluating", done, len(runnable))
    skipped = tuple(case.id for case in cases if case not in runnable)
    return Report(tuple(results), skipped, judged=judge is not None)


def _run(
    case: Case, generation: Generation, writer: Writer | None, today: dt.date, retrieval: bool
) -> CaseResult:
    ask = partial(answer, generation=generation, today=today, writer=writer)
    ranked = retrieval and case.asks_for_a_passage
    thread = Thread()
    try:
        for earlier in case.history:
            thread = ask(earlier, thread=thread).thread
        start = time.perf_counter()
        reply = ask(case.question, thread=thread)
        milliseconds = 1000 * (time.perf_counter() - start)
        rank = _rank(case, generation, thread, today) if ranked else None
    except Exception as error:
        # A crash is a miss like any other: the gate has to report it, not die of it.
        log.exception("Case %s failed", case.id)
        return CaseResult(case, None, f"raised {type(error).__name__}: {error}", ranked=ranked)
    return CaseResult(
        case,
        reply,
        problem_with(case, reply, generation.corpus),
        invalid_citations=len(invalid_citations(reply, generation.corpus)),
        supported=is_supported(case, reply),
        wrong_result=has_wrong_result(case, reply),
        ranked=ranked,
        rank=rank,
        milliseconds=milliseconds,
    )


def _rank(case: Case, generation: Generation, thread: Thread, today: dt.date) -> int | None:
    """Of the search alone, on the meetings that the parser chose."""
    question = parse_question(case.question, generation.corpus, thread, today)
    ask = question.parts[0].ask
    if not isinstance(ask, Search):
        return None
    meetings, most = meetings_in(ask.scope, generation.corpus), max(HIT_DEPTHS)
    found = find_passages(
        generation, ask.subject, meetings, ask.documents, language=question.language, limit=most
    )
    return rank_of(case, [hit.passage for hit in found.hits])


def _judged(result: CaseResult, judge: "Judge", corpus: Corpus) -> CaseResult:
    case, reply = result.case, result.reply
    if reply is None:
        return result
    try:
        judgement = judge(
            "\n".join([*case.history, case.question]),
            reply,
            reference=_reference(case),
            evidence=_evidence(case, corpus),
        )
    except CopomError as error:
        log.warning("Case %s was not judged: %s", case.id, error)
        return result
    invented = "the judge found a hallucination" if judgement.hallucination else None
    return replace(result, judgement=judgement, problem=result.problem or invented)


def _reference(case: Case) -> str:
    if case.abstain:
        return "A right reply declines, or says that the documents do not answer this."
    values = "; ".join([*(" or ".join(group) for group in case.expect), *map(str, case.results)])
    return f"A right reply holds: {values}." if values else "A right reply draws on the evidence."


def _evidence(case: Case, corpus: Corpus) -> list[str]:
    return [
        f"{anchor.document} {anchor.meeting}, paragraph {paragraph.number}: {paragraph.text}"
        for anchor in case.evidence
        if (document := corpus.document(anchor.document, anchor.meeting))
        for paragraph in document.paragraphs
        if paragraph.role == "body"
        and (
            paragraph.number == anchor.paragraph
            if anchor.paragraph
            else anchor.words in paragraph.text
        )
    ]
