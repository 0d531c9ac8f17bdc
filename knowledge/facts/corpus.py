"""Everything that the bot knows at one moment: parsed documents, series and their facts."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Self, TypeVar

from knowledge.documents.alignment import Pair, align
from knowledge.documents.model import Document, Passage
from knowledge.documents.parse import parse_document
from knowledge.errors import BadInputError
from knowledge.facts.business_days import last_business_day
from knowledge.facts.calendar import Calendar
from knowledge.facts.focus import Focus
from knowledge.facts.meeting import read_facts
from knowledge.facts.members import Roster, printed_names
from knowledge.facts.model import MeetingFacts
from knowledge.reply import DOCUMENT_KINDS, DocumentKind
from knowledge.sources.series import PRICES
from knowledge.sources.snapshot import DocumentId, FocusRow, Prices, SelicMove, Snapshot

T = TypeVar("T")


class Corpus:
    """`documents` may be a lazy mapping: one is read only when something needs it.

    `pairs` gives, for a meeting, its ata's sentences paired with the official English.
    `names` is `printed_names`, where that is already known.
    """

    def __init__(
        self,
        documents: Mapping[DocumentId, Document],
        selic: Sequence[SelicMove],
        calendar: Mapping[int, dt.date],
        focus: Sequence[FocusRow],
        invented: bool = False,
        prices: Prices | None = None,
        pairs: Callable[[int], Sequence[Pair]] | None = None,
        names: frozenset[str] = frozenset(),
    ) -> None:
        self.documents = documents
        self.selic = selic
        self.focus = Focus(focus)
        self.prices: Prices = {index: (prices or {}).get(index, {}) for index in PRICES}
        self.invented = invented
        self.meetings = tuple(sorted({meeting for _, meeting in documents}))
        self._names = names
        self._scheduled = calendar
        self._facts: dict[int, MeetingFacts] = {}
        self._pairs_of = pairs
        self._pairs: dict[int, Sequence[Pair]] = {}
        self._derived: dict[Callable[[Self], Any], Any] = {}

    @classmethod
    def parse(cls, snapshot: Snapshot) -> Self:
        documents = {key: parse_document(raw) for key, raw in snapshot.documents.items()}
        tables = snapshot.selic, snapshot.calendar, snapshot.focus
        pairs = partial(_aligned, documents, snapshot.english)
        return cls(documents, *tables, snapshot.invented, snapshot.prices, pairs)

    @property
    def latest(self) -> int:
        """The newest meeting with a document."""
        return self.meetings[-1]

    @cached_property
    def calendar(self) -> Calendar:
        """The published calendar, completed from the Selic history and the documents."""
        days = {move.meeting: move.date for move in self.selic if not move.between_meetings}
        days.update(self._scheduled)
        for meeting in set(self.meetings) - set(days):
            days[meeting] = self.documents_of(meeting)[0].date
        return Calendar(days, self.documents)

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.documents.values(), lambda meeting: self.facts(meeting).vote)

    @cached_property
    def printed_names(self) -> frozenset[str]:
        """What a word must be among before the roster, which reads every document, is asked."""
        return self._names or printed_names(self.documents.values())

    def derived(self, compute: Callable[[Self], T]) -> T:
        """What a higher layer computes from the corpus, kept for as long as the corpus is."""
        if compute not in self._derived:
            self._derived.setdefault(compute, compute(self))
        kept: T = self._derived[compute]
        return kept

    def warm(self) -> None:
        """Do now what would slow the first question: Focus, the holidays and every vote."""
        self.roster.governor(self.latest)
        last_business_day(self.focus.newest_day or self.facts(self.latest).date)

    def document(self, kind: DocumentKind, meeting: int) -> Document | None:
        return self.documents.get(DocumentId(kind, meeting))

    def documents_of(self, meeting: int) -> list[Document]:
        """Those on file, in order of publication."""
        return list(filter(None, (self.document(kind, meeting) for kind in DOCUMENT_KINDS)))

    def moves_after(self, meeting: int) -> list[SelicMove]:
        """Those made under the meeting's bias, before the next meeting."""
        return [move for move in self.selic if move.meeting == meeting and move.between_meetings]

    def english_sentences(self, meeting: int) -> Sequence[tuple[Passage, str]]:
        """The ata's sentences that have an official English, in order. A few come in twos."""
        if meeting not in self._pairs:
            self._pairs[meeting] = self._pairs_of(meeting) if self._pairs_of else ()
        ata = self.document("ata", meeting) if self._pairs[meeting] else None
        return [
            (Passage(ata, ata.paragraphs[position], start, stop), english)
            for position, start, stop, english in self._pairs[meeting]
            if ata
        ]

    def english(self, passage: Passage) -> str | None:
        """The Banco Central's own English for just these sentences, if all of them have one."""
        if passage.document.kind != "ata":
            return None
        inside = [
            (paired.stop - paired.start, english)
            for paired, english in self.english_sentences(passage.document.meeting)
            if paired.paragraph == passage.paragraph
            and passage.start <= paired.start < paired.stop <= passage.stop
        ]
        whole = sum(count for count, _ in inside) == passage.stop - passage.start
        return " ".join(english for _, english in inside) if inside and whole else None

    def facts(self, meeting: int) -> MeetingFacts:
        """A meeting that is only scheduled has a date and nothing else."""
        if meeting not in self._facts:
            if meeting not in self.calendar.days:
                raise BadInputError(f"Meeting {meeting} is neither on file nor in the calendar.")
            day, documents = self.calendar.days[meeting], self.documents_of(meeting)
            earlier = filter(None, (self.document(kind, meeting - 1) for kind in DOCUMENT_KINDS))
            self._facts[meeting] = read_facts(meeting, day, documents, self.selic, earlier)
        return self._facts[meeting]


def _aligned(
    documents: Mapping[DocumentId, Document], minutes: Mapping[int, str], meeting: int
) -> list[Pair]:
    ata = documents.get(DocumentId("ata", meeting))
    return align(ata, minutes[meeting]) if ata and meeting in minutes else []
