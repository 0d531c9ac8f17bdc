"""The gate's checks on a built candidate: nothing lost, everything findable, answers as good."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Self

import numpy as np

from evals.cases import Case
from evals.report import CaseResult, Report
from evals.run import evaluate
from jobs.gate.documents import shrinkage
from knowledge.documents.model import Document, Paragraph, Passage
from knowledge.errors import BadInputError
from knowledge.index.encoders import on_every_core
from knowledge.index.generation import Generation
from knowledge.index.terms import terms
from knowledge.progress import Progress, silent
from knowledge.reply import Value
from knowledge.sources.snapshot import DocumentId

# A new document shifts every term's weight, which can tip a borderline case either way.
_TOLERATED_DROP = 0.025
_NEW_PROBED, _OTHERS_PROBED = 6, 6
_PROBES, _PROBE_TERMS, _PROBE_DEPTH = 3, 6, 10
_MISSES_SHOWN = 10


def name_of(document: DocumentId) -> str:
    return f"{document.kind} {document.meeting}"


class Fault(Value):
    subject: str  # "ata 281", "focus", "golden set"
    reason: str
    document: DocumentId | None = None
    acceptable: bool = False  # whether an operator may let the subject in as it is

    @classmethod
    def of(cls, document: DocumentId, reason: str) -> Self:
        return cls(subject=name_of(document), reason=reason, document=document, acceptable=True)

    def __str__(self) -> str:
        return f"{self.subject}: {self.reason}"


def to_accept(name: str, faults: Sequence[Fault]) -> Fault:
    """The fault that an operator names: "Ata 75", "ata-075" and "ata75" are one name."""
    spelled = re.compile(r"[a-z]+|[1-9]\d*").findall
    for fault in faults:
        if spelled(fault.subject) == spelled(name.casefold()):
            if not fault.acceptable:
                raise BadInputError(f"That can't be accepted, only mended. {fault}")
            return fault
    names = ", ".join(dict.fromkeys(f'"{fault.subject}"' for fault in faults if fault.acceptable))
    raise BadInputError(f'"{name}" is not rejected. What can be accepted: {names or "nothing"}.')


class GateVerdict(Value):
    faults: tuple[Fault, ...] = ()
    score: float | None = None  # None when the golden set was not reached
    cases: int = 0
    misses: tuple[str, ...] = ()


def examine(
    candidate: Generation,
    live: Generation | None,
    new: Collection[DocumentId],
    cases: Sequence[Case],
    threshold: float,
    progress: Progress = silent,
    accepted: Collection[str] = (),
) -> GateVerdict:
    """`new` holds the documents that `live` lacks, or has in another text."""
    faults = [*(_losses(candidate, live) if live else ()), *_unretrievable(candidate, new)]
    if faults := [fault for fault in faults if fault.subject not in accepted]:
        return GateVerdict(faults=tuple(faults))
    report = evaluate(candidate, cases, retrieval=False, progress=progress)
    reasons = []
    if report.ungrounded:
        reasons.append(f"a quote is not in its document, in {', '.join(report.ungrounded)}")
    if report.results and report.score < threshold:
        reasons.append(f"the score of {report.score:.2f} is under the threshold of {threshold:.2f}")
    live = live if live and live.usable else None
    unfair = {wrong.id for wrong in report.wrong_results if _is_unfair(wrong, candidate, live)}
    fair = Report(tuple(result for result in report.results if result.id not in unfair))
    if live and (worse := _regressed(fair, live)):
        reasons.append(f"the live generation answers better, in {', '.join(worse)}")
    faults = [Fault(subject="golden set", reason=reason) for reason in reasons]
    faults += (fault for fault in _newly_wrong(fair, live) if fault.subject not in accepted)
    return GateVerdict(
        faults=tuple(faults),
        score=report.score if report.results else None,
        cases=len(report.results),
        misses=tuple(f"{miss.id}: {miss.problem}" for miss in report.misses[:_MISSES_SHOWN]),
    )


def _is_unfair(wrong: CaseResult, candidate: Generation, live: Generation | None) -> bool:
    """Whether a fact that it needs is withheld, or a new meeting outdates it ("since 2020")."""
    corpus, meetings = candidate.corpus, wrong.case.meetings
    newer = set(corpus.meetings) - {*live.corpus.meetings, *meetings} if live else set()
    results = wrong.reply.results if wrong.reply else ()
    is_outdated = any(newer.intersection(result.meetings) for result in results)
    return is_outdated or any(corpus.facts(meeting).withheld for meeting in meetings)


def _newly_wrong(report: Report, live: Generation | None) -> Iterator[Fault]:
    """One that is served already holds nothing back. Any can be accepted, as a label can err."""
    for wrong in report.wrong_results:
        served = evaluate(live, [wrong.case], retrieval=False).wrong_results if live else ()
        if wrong.problem not in (same.problem for same in served):
            reason = f"“{wrong.case.question}” {wrong.problem}"
            yield Fault(subject=f"case {wrong.id}", reason=reason, acceptable=True)


def _losses(candidate: Generation, live: Generation) -> Iterator[Fault]:
    """A new parser can lose text from a document that did not change."""
    if candidate.manifest.code == live.manifest.code:
        return
    for key, entry in candidate.archive.entries.items():
        was = live.archive.entries.get(key)
        if was and was.checksum == entry.checksum:
            reason = shrinkage(live.archive.document(key), candidate.archive.document(key))
            if reason:
                yield Fault.of(key, reason)


def _unretrievable(candidate: Generation, new: Collection[DocumentId]) -> Iterator[Fault]:
    """Search for paragraphs of the newest documents, and of a few spread over the rest."""
    newest = sorted(new, key=lambda key: key.meeting)[-_NEW_PROBED:]
    others = [key for key in candidate.archive.entries if key not in newest]
    probed = [*newest, *others[:: len(others) // _OTHERS_PROBED + 1]]
    return filter(None, on_every_core(partial(_probe, candidate), probed))


def _probe(candidate: Generation, key: DocumentId) -> Fault | None:
    document = candidate.corpus.documents[key]
    searchable = (p for p in document.paragraphs if p.searchable and terms(p.text))
    probes = sorted(searchable, key=lambda p: len(p.text))[-_PROBES:]
    if probes and not _found_by_terms(candidate, document, probes[-1]):
        return Fault.of(key, "its paragraphs can't be found by their words")
    if candidate.archive.entries[key].embedded and not _half_are_found(candidate, probes):
        return Fault.of(key, "its vectors don't match its text: clear the vector cache")
    return None


def _found_by_terms(candidate: Generation, document: Document, paragraph: Paragraph) -> bool:
    index = candidate.index
    rarest = sorted(sorted(set(terms(paragraph.text))), key=index.document_frequency)
    query = dict.fromkeys(rarest[:_PROBE_TERMS], 1.0)
    # A stock paragraph can be outranked by its many near copies, hence the slower second try.
    return any(
        _holds(index.search(query, None, scope, [document.kind], _PROBE_DEPTH, "sparse"), paragraph)
        for scope in (None, [document.meeting])
    )


def _half_are_found(candidate: Generation, probes: Sequence[Paragraph]) -> bool:
    """Embedding is most of the gate's time, so it stops as soon as that is known."""
    found = (probe for probe in probes if _found_by_vector(candidate, probe))
    return all(next(found, None) for _ in range(math.ceil(len(probes) / 2)))


def _found_by_vector(candidate: Generation, paragraph: Paragraph) -> bool:
    """The query comes from the model, so that a damaged cache on disk can't vouch for itself."""
    vector = np.mean([candidate.encoders.embed_query(s) for s in paragraph.sentences], axis=0)
    found = candidate.index.search({}, vector, None, ["ata", "comunicado"], _PROBE_DEPTH, "dense")
    return _holds(found, paragraph)


def _holds(found: Sequence[Passage], paragraph: Paragraph) -> bool:
    return any(passage.text == paragraph.text for passage in found)


def _regressed(report: Report, live: Generation) -> list[str]:
    """The cases that the candidate newly misses, if they outweigh those that it newly gets."""
    tolerated = _TOLERATED_DROP * len(report.results)
    if len(report.misses) <= tolerated:
        return []
    retried = evaluate(live, [miss.case for miss in report.misses], retrieval=False)
    lost = [result.id for result in retried.results if result.right]
    if len(lost) <= tolerated:
        return []
    right = [result.case for result in report.results if result.right]
    gained = evaluate(live, right, retrieval=False).misses
    return lost if len(lost) - len(gained) > tolerated else []
