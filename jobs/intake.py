"""What a source offers, sorted into what may go live and what may not.

Whatever fails its checks is replaced by its live version, so it holds nothing else back.
"""

import datetime as dt
import hashlib
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import cast

from jobs.gate.candidate import Fault
from jobs.gate.documents import document_problem
from jobs.gate.tables import Tables, check_tables
from knowledge.documents.model import Document
from knowledge.documents.parse import parse_document
from knowledge.errors import CopomError
from knowledge.facts.corpus import Corpus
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

    def changes(self, baseline: Generation | None) -> list[str]:
        """The names of the documents and tables in which it differs from the baseline."""
        tables = zip(Tables._fields, self.tables, Tables.of(baseline), strict=True)
        documents = [f"{kind} {meeting}" for kind, meeting in self.documents]
        return documents + [name for name, new, old in tables if new != old]

    def snapshot(self, baseline: Generation | None) -> Snapshot:
        kept = baseline.snapshot().documents if baseline else {}
        return Snapshot({**kept, **self.documents}, invented=self.invented, **self.tables._asdict())

    def key(self) -> str:
        content = repr((sorted(map(checksum, self.documents.values())), self.tables))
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
    offered: frozenset[DocumentId]  # every document of the source, sound or not

    def holding(self, baseline: Generation) -> "Intake":
        """The same, with nothing new proposed."""
        unchanged = replace(self.proposal, documents={}, tables=Tables.of(baseline))
        return replace(self, proposal=unchanged, faults=())


def screen(reading: Reading, baseline: Generation | None, today: dt.date) -> Intake:
    """Check all that differs from the baseline: the live generation, or the last that was."""
    return _Screening(reading, baseline, today).run()


class _Screening:
    def __init__(self, reading: Reading, baseline: Generation | None, today: dt.date) -> None:
        self._reading, self._offer = reading, reading.snapshot
        self._today = today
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
        self._note_missing()
        tables = self._checked_tables(changed)
        # In order of publication, so that each is checked against sound predecessors only.
        for key in sorted(changed, key=lambda key: (key.meeting, key.kind == "ata")):
            if problem := self._admit(changed[key], tables):
                self._faults.append(Fault.of(key, problem))
        newest = max((key.meeting for key in (*self._entries, *self._sound)), default=0)
        for key, raw in changed.items():
            if key.meeting > newest:
                tables = self._without_word_of(raw, tables)
        sound = {key: changed[key] for key in self._sound}
        return Intake(
            Proposal(sound, tables, self._offer.invented),
            self._corpus(tables),
            tuple(self._faults),
            frozenset(self._offer.documents),
        )

    def _note_missing(self) -> None:
        for kind, part in DOCUMENT_PARTS.items():
            lost = [k for k in self._entries if k.kind == kind and k not in self._offer.documents]
            if lost:
                span = f"from meeting {lost[0].meeting} to {lost[-1].meeting}"
                reason = f"the source lost {len(lost)} that are live, {span}"
                self._faults.append(Fault(subject=part, reason=reason))

    def _checked_tables(self, changed: Mapping[DocumentId, RawDocument]) -> Tables:
        standing = (key for key in self._entries if key not in changed)
        tables, problems = check_tables(self._reading, self._old, self._live, standing, self._today)
        self._faults += [Fault(subject=part, reason=why) for part, why in problems.items()]
        return tables

    def _admit(self, raw: RawDocument, tables: Tables) -> str | None:
        """Take the document, or say why not."""
        try:
            document = parse_document(raw)
        except CopomError as error:
            return str(error)
        live = self._live.documents.get(raw.id)
        problem = document_problem(raw, self._corpus(tables, document), live)
        if problem is None:
            self._sound[raw.id] = document
        return problem

    def _without_word_of(self, raw: RawDocument, tables: Tables) -> Tables:
        """What is new about the newest meeting waits for a sound document of it.

        When a new document and a new row disagree, either may be the wrong one.
        """
        meeting, old = raw.id.meeting, self._old
        selic = [move for move in tables.selic if move.meeting != meeting]
        selic += [move for move in old.selic if move.meeting == meeting]
        # A document that is not in the calendar adds its own day to it, or moves the later ones.
        dated_by_it = tables.calendar.get(meeting) == raw.date != old.calendar.get(meeting)
        return tables._replace(
            selic=tuple(sorted(selic)),
            calendar=old.calendar if dated_by_it and old.calendar else tables.calendar,
        )

    def _corpus(self, tables: Tables, *trying: Document) -> Corpus:
        live = cast("dict[DocumentId, Document]", self._live.documents)  # it is only read
        documents = ChainMap({document.id: document for document in trying}, self._sound, live)
        return Corpus(documents, invented=self._offer.invented, **tables._asdict())
