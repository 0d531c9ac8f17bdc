"""Two documents side by side: their redline, and each change as a quote with its sources."""

from functools import cached_property

from knowledge.changes.redline import Change, Precedents, redline
from knowledge.changes.shortening import shortened
from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.replies.citations import SHORTEST_QUOTE, cite
from knowledge.replies.wording import Wording
from knowledge.reply import Citation, Language, Quote, Run
from knowledge.sources.snapshot import DocumentId


def previous_document(corpus: Corpus, document: DocumentId) -> DocumentId | None:
    """The newest earlier document of the same kind."""
    earlier = (DocumentId(document.kind, m) for m in corpus.meetings[::-1] if m < document.meeting)
    return next((candidate for candidate in earlier if candidate in corpus.documents), None)


class Comparison:
    def __init__(
        self, corpus: Corpus, old: DocumentId, new: DocumentId, language: Language
    ) -> None:
        self.corpus = corpus
        self.old, self.new = corpus.documents[old], corpus.documents[new]
        self.say = Wording("changes", language)
        self.changes = redline(self.old, self.new)

    def quoted(self, change: Change, *, whole: bool = False) -> Quote:
        """The change after its verb, and where the same was or is said."""
        return quote_change(change, f"{self.say(change.kind)}{self.echo(change)}:", whole=whole)

    def echo(self, change: Change) -> str:
        """A remark, if the other side has the words that entered, or much the same sentence."""
        # An added sentence may repeat a clause of an old one that is paired with another.
        earlier = self._old_meeting if change.kind == "added" else self._old_sibling
        near = earlier.nearest(change.passage) if change.entered else None
        if near and near.before and not near.entered & change.entered:
            return self.say("already_in", tag=cite(near.before).tag)
        other_side = self._old_meeting if change.kind == "added" else self._new_text
        similar = None if change.before else other_side.paraphrase(change.passage)
        return self.say("close_to", tag=cite(similar).tag) if similar else ""

    @cached_property
    def _new_text(self) -> Precedents:
        return Precedents([self.new])

    @cached_property
    def _old_meeting(self) -> Precedents:
        return Precedents([self.old, *self._siblings()])

    @cached_property
    def _old_sibling(self) -> Precedents:
        return Precedents(self._siblings())

    def _siblings(self) -> list[Document]:
        """The two meetings' other documents, where they came out before the new one."""
        if self.old.meeting >= self.new.meeting:
            return []
        earlier = self.corpus.documents_of(self.old.meeting)
        if self.new.kind == "ata":
            earlier += filter(None, [self.corpus.document("comunicado", self.new.meeting)])
        return [document for document in earlier if document.id != self.old.id]


def quote_change(change: Change, lead: str = "", *, whole: bool = False) -> Quote:
    """Only a rewording is marked: the lead tells that a whole sentence entered or left."""
    runs = change.runs if change.kind == "reworded" else (Run(text=change.passage.text),)
    return Quote(
        lead=lead,
        runs=runs if whole else shortened(runs),
        citations=citations_of(change),
    )


def citations_of(change: Change) -> tuple[Citation, ...]:
    """The new sentence, then the old. A scrap such as "sem declaração" is too short to cite."""
    citations = map(cite, change.passages)
    return tuple(c for c in citations if sum(map(str.isalnum, c.quote)) >= SHORTEST_QUOTE)
