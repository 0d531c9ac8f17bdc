"""What a source offers, sorted into what may go live and what may not.

Whatever fails its checks is replaced by its live version, so it holds nothing else back.
"""

import datetime as dt
import hashlib
from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import cast

from jobs.gate.candidate import Fault, name_of
from jobs.gate.documents import DocumentChecks
from jobs.gate.tables import Tables, check_tables
from knowledge.documents.model import Document
from knowledge.documents.parse import parse_document
from knowledge.errors import CopomError
from knowledge.facts.corpus import Corpus
from knowledge.facts.meeting import PROJECTIONS_SINCE
from knowledge.index.building import checksum
from knowledge.index.generation import Generation
from knowledge.sources.snapshot import (
    DOCUMENT_PARTS,
    DocumentId,
    RawDocument,
    Reading,
    Snapshot,
)


@dataclass(frozen=True)
class Proposal:
    """A candidate's input: the baseline's documents, with these on top, and these tables."""

    documents: Mapping[DocumentId, RawDocument]
    tables: Tables
    invented: bool
    dropped: frozenset[DocumentId] = frozenset()  # only ever on an operator's word

    def changes(self, baseline: Generation | None) -> list[str]:
        """The names of the documents and tables in which it differs from the baseline."""
        tables = zip(Tables._fields, self.tables, Tables.of(baseline), strict=True)
        documents = [name_of(key) for key in self.documents]
        documents += [f"no {name_of(key)}" for key in sorted(self.dropped)]
        return documents + [name for name, new, old in tables if new != old]

    def snapshot(self, baseline: Generation | None) -> Snapshot:
        kept = baseline.snapshot().documents if baseline else {}
        documents = {key: raw for key, raw in kept.items() if key not in self.dropped}
        return Snapshot(
            {**documents, **self.documents}, invented=self.invented, **self.tables._asdict()
        )

    def key(self) -> str:
        content = repr((sorted(map(checksum, self.documents.values())), self.tables, self.dropped))
        return hashlib.sha256(content.encode()).hexdigest()

    def parts(self, baseline: Generation | None, blamed: set[DocumentId]) -> Iterator["Proposal"]:
        """What to try when the whole is rejected: the new documents alone, the tables alone."""
        if baseline is None:
            return
        new = {
            key: raw
            for key, raw in self.documents.items()
            if key not in baseline.archive.entries and key not in blamed
        }
        yield replace(self, documents=new, tables=Tables.of(baseline))
        yield replace(self, documents={})


@dataclass(frozen=True)
class Intake:
    proposal: Proposal
    corpus: Corpus  # what would be live with the proposal
    faults: tuple[Fault, ...]
    doubts: tuple[str, ...]  # the facts that are withheld, of the meetings that it touches
    offered: frozenset[DocumentId]  # every document of the source, sound or not

    def holding(self, baseline: Generation) -> "Intake":
        """The same, with nothing new proposed."""
        unchanged = replace(self.proposal, documents={}, tables=Tables.of(baseline))
        return replace(self, proposal=unchanged, faults=())


def screen(
    reading: Reading, baseline: Generation | None, today: dt.date, accepted: Collection[str] = ()
) -> Intake:
    """Check all that differs from the baseline: the live generation, or the last that was.

    `accepted` names the inputs that an operator lets in as they are.
    """
    return _Screening(reading, baseline, today, accepted).run()


def doubts_about(corpus: Corpus, meetings: Collection[int]) -> tuple[str, ...]:
    """Of the older documents, which have no fixed form, only a contradiction is worth a look."""
    return tuple(
        f"the {withheld.fact} of meeting {facts.meeting}: {withheld.reason}"
        for facts in map(corpus.facts, sorted(meetings))
        if facts.conflict or facts.date >= PROJECTIONS_SINCE
        for withheld in facts.withheld
    )


class _Screening:
    def __init__(
        self,
        reading: Reading,
        baseline: Generation | None,
        today: dt.date,
        accepted: Collection[str],
    ) -> None:
        self._reading, self._offer = reading, reading.snapshot
        self._today, self._accepted = today, accepted
        self._entries = baseline.archive.entries if baseline else {}
        self._live = baseline.corpus if baseline else Corpus({}, (), {}, ())
        self._old = Tables.of(baseline)
        self._sound: dict[DocumentId, Document] = {}
        self._faults = [Fault(subject=part, reason=why) for part, why in reading.faults.items()]

    def run(self) -> Intake:
        changed = {
            key: raw
            for key, raw in self._offer.documents.items()
            if key not in self._entries or checksum(raw) != self._entries[key].checksum
        }
        dropped = self._check_missing()
        tables = self._checked_tables(changed)
        self._check_documents(changed, tables)
        for key in changed.keys() - self._sound.keys():
            tables = self._without_day_of(changed[key], tables)
        sound = {key: changed[key] for key in self._sound}
        corpus = self._corpus(tables)
        moves = set(tables.selic) - set(self._old.selic)
        touched = {key.meeting for key in sound} | {move.meeting for move in moves}
        return Intake(
            Proposal(sound, tables, self._offer.invented, dropped),
            corpus,
            tuple(self._faults),
            doubts_about(corpus, touched),
            frozenset(self._offer.documents),
        )

    def _check_missing(self) -> frozenset[DocumentId]:
        """The live documents that the source lost, if that loss is accepted."""
        dropped: list[DocumentId] = []
        for kind, part in DOCUMENT_PARTS.items():
            lost = [k for k in self._entries if k.kind == kind and k not in self._offer.documents]
            readable = not any(fault.subject == part for fault in self._faults)
            if lost and readable and part in self._accepted:
                dropped += lost
            elif lost:
                span = f"from meeting {lost[0].meeting} to {lost[-1].meeting}"
                reason = f"the source lost {len(lost)} that are live, {span}"
                self._faults.append(Fault(subject=part, reason=reason, acceptable=readable))
        return frozenset(dropped)

    def _checked_tables(self, changed: Mapping[DocumentId, RawDocument]) -> Tables:
        standing = (key for key in self._entries if key not in changed)
        tables, problems = check_tables(
            self._reading, self._old, self._live, standing, self._today, self._accepted
        )
        self._faults += [
            Fault(subject=part, reason=why, acceptable=True) for part, why in problems.items()
        ]
        return tables

    def _check_documents(self, changed: Mapping[DocumentId, RawDocument], tables: Tables) -> None:
        """In order of publication, so that each is read after its sound predecessors only."""
        parsed: dict[DocumentId, Document] = {}
        for key in sorted(changed, key=lambda key: (key.meeting, key.kind == "ata")):
            try:
                parsed[key] = parse_document(changed[key])
            except CopomError as error:
                self._faults.append(Fault(subject=name_of(key), reason=str(error), document=key))
        checks = DocumentChecks(parsed, self._live.documents)
        for key, document in parsed.items():
            problem = checks.problem(changed[key], self._corpus(tables, document))
            if problem and name_of(key) not in self._accepted:
                self._faults.append(Fault.of(key, problem))
            else:
                self._sound[key] = document

    def _without_day_of(self, rejected: RawDocument, tables: Tables) -> Tables:
        """A document on a day of its own renumbers the calendar. A rejected one must not."""
        meeting, old = rejected.id.meeting, self._old.calendar
        vouched = meeting in {m.meeting for m in tables.selic} | {k.meeting for k in self._sound}
        dated_by_it = tables.calendar.get(meeting) == rejected.date != old.get(meeting)
        return tables._replace(calendar=old) if old and dated_by_it and not vouched else tables

    def _corpus(self, tables: Tables, *trying: Document) -> Corpus:
        live = cast("dict[DocumentId, Document]", self._live.documents)  # it is only read
        documents = ChainMap({document.id: document for document in trying}, self._sound, live)
        series = tables.selic, tables.calendar, tables.focus
        return Corpus(documents, *series, self._offer.invented, tables.prices)
