"""A phrase or a sentence across meetings: its first and last use, its count and its run."""

import re
from collections.abc import Sequence
from itertools import groupby, islice, takewhile
from typing import Literal
from weakref import WeakKeyDictionary

from knowledge.documents.citations import cite
from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.reply import (
    DOCUMENT_KINDS,
    Block,
    DocumentKind,
    Language,
    Line,
    Reply,
    bold,
    line,
    note,
    quote,
)
from knowledge.sources.snapshot import DocumentId
from knowledge.text import fold
from knowledge.wording import Wording

Lead = Literal["first", "last", "count", "list", "since"]

_WORD = re.compile(r"\w+")
_LONGEST_ECHO = 120
_MOST_DATED = 12
_MOST_RANGES = 25

_folded: WeakKeyDictionary[Corpus, dict[DocumentId, str]] = WeakKeyDictionary()


def find_uses(corpus: Corpus, phrase: str, documents: Sequence[DocumentId]) -> list[DocumentId]:
    """Those of the documents that have the phrase, in whole words, whatever the case or accents."""
    words = _WORD.findall(fold(phrase))
    if not words:
        return []
    pattern, longest = _pattern(phrase), max(words, key=len)
    texts = ((document, _text(corpus, document)) for document in documents)
    return [document for document, text in texts if longest in text and pattern.search(text)]


def describe_phrase(
    corpus: Corpus,
    phrase: str,
    meetings: Sequence[int],
    kinds: Sequence[DocumentKind],
    language: Language,
    *,
    lead: Lead,
) -> Reply:
    """No meetings or no kinds means all of them. A run is followed back past the meetings given."""
    scope = sorted(meetings or corpus.meetings)
    if lead == "since":
        scope = [meeting for meeting in corpus.meetings if meeting <= scope[-1]]
    wanted = [kind for kind in DOCUMENT_KINDS if kind in (kinds or DOCUMENT_KINDS)]
    searched = [DocumentId(k, m) for m in scope for k in wanted if (k, m) in corpus.documents]
    history = _History(corpus, phrase, searched, Wording("phrases", language))
    if not history.uses:
        return Reply(status="abstained", blocks=history.never(), language=language)
    writers = {
        "first": history.first,
        "last": history.last,
        "count": history.count,
        "list": history.count,
        "since": history.since,
    }
    return Reply(blocks=(*writers[lead](), history.coverage()), language=language)


class _History:
    def __init__(
        self, corpus: Corpus, phrase: str, searched: Sequence[DocumentId], say: Wording
    ) -> None:
        self._corpus = corpus
        self._phrase = phrase
        self._echo = phrase if len(phrase) <= _LONGEST_ECHO else phrase[:_LONGEST_ECHO] + "…"
        self._searched = searched
        self._say = say
        self.uses = find_uses(corpus, phrase, searched)

    def never(self) -> tuple[Block, ...]:
        if not self._searched:
            return (line(self._say("no_documents")),)
        return line(self._say("never", phrase=self._echo)), self.coverage()

    def first(self) -> list[Block]:
        return self._extreme("first", self.uses)

    def last(self) -> list[Block]:
        return self._extreme("last", self.uses[::-1])

    def count(self) -> list[Block]:
        headline = self._say("count", phrase=self._echo, documents=self._counted(self.uses))
        blocks: list[Block] = [line(bold(headline)), *self._meetings()]
        if len(self.uses) == 1:
            return [*blocks, quote(cite(self._sentence(self.uses[0])))]
        for key, use in (("oldest", self.uses[0]), ("newest", self.uses[-1])):
            blocks.append(quote(cite(self._sentence(use)), self._say(key, where=self._where(use))))
        return blocks

    def since(self) -> list[Block]:
        """The unbroken run of each kind of document that ends at its last use."""
        blocks: list[Block] = []
        used = set(self.uses)
        runs = []
        for kind, uses in _by_kind(self.uses).items():
            of_kind = _by_kind(self._searched)[kind]
            backwards = reversed(of_kind[: of_kind.index(uses[-1]) + 1])
            runs.append((list(takewhile(used.__contains__, backwards))[::-1], uses, of_kind[-1]))
        runs.sort(key=lambda found: (-found[0][-1].meeting, found[0][0].meeting))
        for run, uses, newest in runs:
            key = "only" if len(run) == 1 else "since" if run[-1] == newest else "until"
            ends = {"start": self._where(run[0]), "end": self._where(run[-1])}
            text = self._say(key, phrase=self._echo, documents=self._counted(run), **ends)
            if uses[0] != run[0]:
                text += self._say("earlier", where=self._where(uses[0]))
            cited = [cite(self._sentence(use)) for use in (run[0], run[-1])]
            blocks.append(line(text if blocks else bold(text), citing=cited))
        return [*blocks, quote(cite(self._sentence(runs[0][0][0])))]

    def coverage(self) -> Line:
        first, last = self._searched[0].meeting, self._searched[-1].meeting
        meetings = first if first == last else f"{first}–{last}"
        documents = self._counted(self._searched)
        return note(self._say("coverage", documents=documents, meetings=meetings))

    def _extreme(self, key: str, uses: Sequence[DocumentId]) -> list[Block]:
        leader, *others = (of_kind[0] for of_kind in _by_kind(uses).values())
        return [
            line(bold(self._say(key, phrase=self._echo, where=self._where(leader)))),
            quote(cite(self._sentence(leader))),
            *(
                line(
                    self._say(f"{key}_{use.kind}", where=self._where(use)),
                    citing=[cite(self._sentence(use))],
                )
                for use in others
            ),
            line(self._say("total", documents=self._counted(uses))),
            *self._meetings(),
        ]

    def _meetings(self) -> list[Line]:
        return [
            line(self._say(f"{kind}_list", meetings=self._listed(uses)))
            for kind, uses in _by_kind(self.uses).items()
        ]

    def _sentence(self, use: DocumentId) -> Passage:
        text = _text(self._corpus, use)
        position = next(_pattern(self._phrase).finditer(text)).start()
        sentences = self._corpus.documents[use].sentences()
        return next(islice(sentences, text.count("\n", 0, position), None))

    def _where(self, use: DocumentId) -> str:
        day = self._say.date(self._corpus.calendar.days[use.meeting])
        return self._say(f"{use.kind}_of", meeting=use.meeting, day=day)

    def _counted(self, documents: Sequence[DocumentId]) -> str:
        return self._say.listed(
            self._say(kind if len(found) == 1 else f"{kind}s", count=len(found))
            for kind, found in sorted(_by_kind(documents).items())
        )

    def _listed(self, uses: Sequence[DocumentId]) -> str:
        """A few meetings with their dates; many as ranges, the newest kept."""
        meetings = [use.meeting for use in uses]
        if len(meetings) <= _MOST_DATED:
            days = self._corpus.calendar.days
            return ", ".join(f"{m} ({self._say.date(days[m])})" for m in meetings)
        runs = groupby(enumerate(meetings), lambda pair: pair[1] - pair[0])
        spans = ([meeting for _, meeting in run] for _, run in runs)
        ranges = [f"{span[0]}–{span[-1]}" if span[1:] else str(span[0]) for span in spans]
        return ("…, " if len(ranges) > _MOST_RANGES else "") + ", ".join(ranges[-_MOST_RANGES:])


def _by_kind(documents: Sequence[DocumentId]) -> dict[DocumentKind, list[DocumentId]]:
    grouped: dict[DocumentKind, list[DocumentId]] = {}
    for document in documents:
        grouped.setdefault(document.kind, []).append(document)
    return grouped


def _pattern(phrase: str) -> re.Pattern[str]:
    """The phrase's words with any punctuation between them, inside one sentence."""
    return re.compile(r"\b" + r"[^\w\n]+".join(_WORD.findall(fold(phrase))) + r"\b")


def _text(corpus: Corpus, document: DocumentId) -> str:
    """A document folded, one sentence a line. It is kept for as long as its corpus is."""
    texts = _folded.setdefault(corpus, {})
    if document not in texts:
        texts[document] = fold("\n".join(s.text for s in corpus.documents[document].sentences()))
    return texts[document]
