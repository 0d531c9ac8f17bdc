"""A claim must cite the meeting that it speaks of, and its dates must be the evidence's."""

from collections.abc import Iterator
from dataclasses import dataclass

from knowledge.facts.corpus import Corpus
from knowledge.writers.verification.model import Claim, Fault
from knowledge.writers.verification.reading import Day, Reading, Span, read
from knowledge.writers.verification.vocabulary import says


@dataclass(frozen=True)
class Setting:
    """Where a claim stands among the meetings."""

    corpus: Corpus
    scope: frozenset[int]
    claim: Claim

    @property
    def reading(self) -> Reading:
        return read(self.claim.text)

    @property
    def contexts(self) -> list[Reading]:
        return [read(excerpt.context, evidence=True) for excerpt in self.claim.excerpts]

    @property
    def within_reach(self) -> set[int]:
        """A comparison may also speak of the meeting before the scope."""
        comparing = says("comparison", self.reading.text)
        return {*self.scope, *(meeting - 1 for meeting in self.scope if comparing)}

    def named(self) -> list[Span[int]]:
        """The meetings that it names by number, or by a date that isn't one in its evidence."""
        named = list(self.reading.meetings)
        for start, end, day in self.reading.days:
            cited = self._meetings_on(day, self.claim.meetings)
            others = [] if self._in_evidence(day) else self._meetings_on(day, self.within_reach)
            # "Em junho" could be any year's: it names a meeting only if just one fits.
            if len(found := cited or others) == 1:
                named.append(Span(start, end, found[0]))
        return sorted(named)

    def about(self) -> set[int]:
        """The meetings whose facts it must agree with. None, for a total over many."""
        named = {span.value for span in self.named()}
        quoted = {
            m for excerpt in self.claim.excerpts if not excerpt.computed for m in excerpt.meetings
        }
        meetings = named or quoted or (set(self.scope) if len(self.scope) == 1 else set())
        if says("comparison", self.reading.text):  # it may name only the meeting it starts from
            meetings = self.claim.meetings or meetings
        return meetings & self.corpus.calendar.days.keys()

    def faults(self) -> Iterator[Fault]:
        named = {span.value for span in self.named()}
        comparing = says("comparison", self.reading.text)
        citable = named | self.within_reach if comparing else named or self.scope
        if all(named <= self._mentioned(excerpt.text) for excerpt in self.claim.excerpts):
            citable = named | self.within_reach  # the source itself recalls those meetings
        for excerpt in self.claim.excerpts:
            mentioned = self._mentioned(excerpt.text) if excerpt.computed else set()
            if excerpt.meetings and not (excerpt.meetings | mentioned) & citable:
                yield Fault("meeting", f"it cites meeting {min(excerpt.meetings)}, not its own")
        sourced = self.claim.meetings.union(
            *(self._mentioned(e.context) for e in self.claim.excerpts)
        )
        for meeting in sorted(named - sourced - (self.within_reach if comparing else set())):
            yield Fault("meeting", f"it names meeting {meeting} and cites nothing of it")
        for start, end, day in self.reading.days:
            if not self._in_evidence(day) and not self._meetings_on(day, sourced | named):
                yield Fault("meeting", f"'{self.reading.text[start:end]}' is not its sources' date")

    def _mentioned(self, text: str) -> set[int]:
        return {span.value for span in read(text, evidence=True).meetings}

    def _in_evidence(self, day: Day) -> bool:
        return any(day.agrees(span.value) for context in self.contexts for span in context.days)

    def _meetings_on(self, day: Day, among: set[int]) -> list[int]:
        """Those decided then or, failing any, those whose ata came out then."""
        calendar = self.corpus.calendar
        known = sorted(among & calendar.days.keys())
        decided = [m for m in known if day.agrees(Day.of(calendar.days[m]))]
        cited = (m for m in known if m in self.claim.meetings)
        return decided or [m for m in cited if day.agrees(Day.of(calendar.ata_day(m)))]
