"""The typed functions that both writers answer from. Their docstrings are what Claude reads."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from knowledge.documents.citations import cite
from knowledge.facts.corpus import Corpus
from knowledge.index.generation import Generation
from knowledge.replies import figures
from knowledge.replies.changes import describe_changes
from knowledge.replies.decision import describe_decision
from knowledge.replies.gap import describe_gap
from knowledge.replies.phrases import describe_phrase
from knowledge.replies.rates import Measure, describe_rates
from knowledge.replies.surprises import describe_surprises
from knowledge.replies.survey import describe_focus
from knowledge.reply import DocumentKind, Language, Reply, line, quote
from knowledge.search.passages import find_passages, subject_relevance
from knowledge.sources.snapshot import DocumentId, Indicator
from knowledge.wording import Wording

TOOL_NAMES = (
    "search",
    "read",
    "facts",
    "gap",
    "focus",
    "redline",
    "rate_history",
    "phrase_history",
)
_MOST_MISSING = 3

Fact = Literal[
    "all", "rate", "vote", "ipca", "free", "administered", "exchange_rate", "quoted_focus"
]
PhraseLead = Literal["first", "last", "count", "list", "since"]


@dataclass(frozen=True)
class Tools:
    """Each tool returns a cited reply, abstained with the reason where there is nothing to give."""

    generation: Generation
    language: Language

    @property
    def corpus(self) -> Corpus:
        return self.generation.corpus

    @property
    def say(self) -> Wording:
        return Wording("answers", self.language)

    def search(
        self, subject: str, meetings: Sequence[int] = (), documents: Sequence[DocumentKind] = ()
    ) -> Reply:
        """The sentences that best answer `subject`, which should not name the meeting.

        With no `meetings` it searches every one; with no `documents`, atas and comunicados.
        """
        among = meetings or self.corpus.meetings
        found = find_passages(self.generation, subject, among, documents, language=self.language)
        if not found.confident:
            missing = self.say.listed(f"“{words}”" for words in found.missing[:_MOST_MISSING])
            return self.abstain("no_mention" if missing else "not_found", missing=missing)
        quotes = tuple(quote(cite(hit.passage)) for hit in found.hits)
        return Reply(blocks=quotes, language=self.language)

    def read(self, meeting: int, document: DocumentKind) -> Reply:
        """One whole ata or comunicado, paragraph by paragraph."""
        found = self.corpus.document(document, meeting)
        if found is None:
            return self.missing(document, meeting)
        quotes = tuple(
            quote(cite(found.whole(paragraph)))
            for paragraph in found.paragraphs
            if paragraph.searchable
        )
        return Reply(blocks=quotes, language=self.language)

    def facts(
        self,
        meeting: int,
        about: Fact = "all",
        periods: Sequence[str] = (),
        scenario: str | None = None,
    ) -> Reply:
        """A meeting's rate, vote, inflation projections, exchange rate and quoted Focus figures.

        `ipca`, `free` and `administered` are the Copom's projections; `periods` ("2027", "2028Q1")
        and `scenario` narrow them.
        """
        corpus, language = self.corpus, self.language
        match about:
            case "all":
                return figures.describe_facts(corpus, meeting, language)
            case "rate" | "vote":
                return describe_decision(corpus, meeting, language, lead=about)
            case "exchange_rate":
                return figures.describe_exchange_rate(corpus, meeting, language, scenario=scenario)
            case "quoted_focus":
                return figures.describe_quoted_focus(corpus, meeting, language)
            case _:
                return figures.describe_projections(
                    corpus, meeting, language, index=about, periods=periods, scenario=scenario
                )

    def gap(self, meetings: Sequence[int], lead: Literal["selic", "inflation"] = "selic") -> Reply:
        """The Copom against Focus: one meeting's Selic and IPCA, or several meetings' surprises."""
        if len(meetings) != 1:
            return describe_surprises(self.corpus, meetings or self.corpus.meetings, self.language)
        return describe_gap(self.corpus, meetings[0], self.language, lead=lead)

    def focus(
        self,
        indicator: Indicator,
        periods: Sequence[str] = (),
        meeting: int | None = None,
        day: dt.date | None = None,
    ) -> Reply:
        """Focus medians for `periods` ("2027"): before a meeting, on a day, or the newest."""
        return describe_focus(
            self.corpus, indicator, self.language, periods=periods, meeting=meeting, day=day
        )

    def redline(
        self,
        meeting: int,
        document: DocumentKind = "comunicado",
        against: int | None = None,
        subject: str = "",
    ) -> Reply:
        """What changed in a document since an earlier meeting's, by default the previous one.

        A `subject` narrows it.
        """
        old = DocumentId(document, meeting - 1 if against is None else against)
        return self.compare(old, DocumentId(document, meeting), subject)

    def rate_history(
        self, measure: Measure, meetings: Sequence[int] = (), size_bp: float | None = None
    ) -> Reply:
        """Counts, totals, peaks, cycles and last occurrences, over `meetings` or all of them.

        `size_bp` keeps a count, a first or a last to moves of that size.
        """
        among = meetings or self.corpus.meetings
        return describe_rates(self.corpus, measure, among, self.language, size_bp)

    def phrase_history(
        self,
        phrase: str,
        lead: PhraseLead = "list",
        meetings: Sequence[int] = (),
        documents: Sequence[DocumentKind] = (),
    ) -> Reply:
        """Where exact Portuguese words were used: first, last, how often, or since when."""
        among = meetings or self.corpus.meetings
        return describe_phrase(self.corpus, phrase, among, documents, self.language, lead=lead)

    def compare(self, old: DocumentId, new: DocumentId, subject: str = "") -> Reply:
        for wanted in (new, old):
            if wanted not in self.corpus.documents:
                return self.missing(*wanted)
        relevance = subject_relevance(self.generation, subject, self.language)
        return describe_changes(self.corpus, old, new, self.language, relevance=relevance)

    def missing(self, document: DocumentKind, meeting: int) -> Reply:
        return self.abstain(f"no_{document}", meeting=meeting)

    def abstain(self, reason: str, **values: object) -> Reply:
        blocks = tuple(map(line, self.say(reason, **values).splitlines()))
        return Reply(status="abstained", blocks=blocks, language=self.language)
