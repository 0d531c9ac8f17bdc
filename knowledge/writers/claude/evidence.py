"""What the first request holds, so that most questions need no second one."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.documents.model import Document, Paragraph
from knowledge.questions.question import Question
from knowledge.reply import DocumentKind, Reply
from knowledge.search.passages import find_passages
from knowledge.writers.claude.prompts import prompt
from knowledge.writers.claude.sources import Source, passage_source, sources_of
from knowledge.writers.tools import Tools

ROOM_CHARS = 32_000  # a modern meeting's two documents, with some to spare
FEW_MEETINGS = 3
_EXCERPT_CHARS = 18_000
_MOST_HITS = 24
_SHORTEST_FIRST: tuple[DocumentKind, ...] = ("comunicado", "ata")


@dataclass(frozen=True)
class Evidence:
    sources: list[Source]
    whole: list[Document]  # the others are there only in excerpts

    @property
    def coverage(self) -> str:
        """Tells the model whether the silence of its evidence is the documents' own."""
        names = ", ".join(f"{document.kind} {document.meeting}" for document in self.whole)
        return " ".join(
            filter(None, [names and prompt("whole", documents=names), prompt("excerpts")])
        )


def first_evidence(question: Question, tools: Tools, extractive: Reply) -> Evidence:
    """The extractive reply, the meetings' facts, and the documents in scope."""
    scope, corpus = question.scope, tools.corpus
    replies = [extractive]
    if len(scope.meetings) <= FEW_MEETINGS:
        replies += [
            tools.facts(meeting) for meeting in scope.meetings if meeting in corpus.meetings
        ]
    if question.computed and len(scope.meetings) > FEW_MEETINGS:
        read = Evidence([], [])  # a count or a total: no passage adds to it
    else:
        subject = question.subject or question.text
        read = documents_on(subject, scope.meetings, scope.documents, tools, ROOM_CHARS)
    held = {_paragraph(source) for source in read.sources}
    # A passage that is already there is sent again only for what a redline says of it.
    results = [
        source
        for reply in replies
        for source in sources_of(reply, corpus)
        if _paragraph(source) not in held or (reply is extractive and question.intent == "change")
    ]
    return Evidence(list(dict.fromkeys([*read.sources, *results])), read.whole)


def documents_on(
    subject: str, meetings: Sequence[int], kinds: Sequence[DocumentKind], tools: Tools, room: int
) -> Evidence:
    """Each kind of document whole if they all fit, or else its best paragraphs."""
    whole: list[Document] = []
    too_long: list[DocumentKind] = []
    for kind in (kind for kind in _SHORTEST_FIRST if kind in kinds or not kinds):
        if len(meetings) > FEW_MEETINGS:
            too_long.append(kind)
            continue
        documents = list(filter(None, (tools.corpus.document(kind, m) for m in meetings)))
        size = sum(
            len(p.text) for document in documents for p in document.paragraphs if p.searchable
        )
        if size <= room:
            whole, room = whole + documents, room - size
        else:
            too_long.append(kind)
    sources = [_whole(d, p) for d in whole for p in d.paragraphs if p.searchable and p.sentences]
    if too_long:
        sources += _best(subject, meetings, too_long, tools, min(room, _EXCERPT_CHARS))
    return Evidence(sources, whole)


def _best(
    subject: str, meetings: Sequence[int], kinds: Sequence[DocumentKind], tools: Tools, room: int
) -> list[Source]:
    found = find_passages(
        tools.generation, subject, meetings, kinds, language=tools.language, limit=_MOST_HITS
    )
    chosen: dict[tuple[Document, Paragraph], Source] = {}
    for passage in (hit.passage for hit in found.hits):
        place = passage.document, passage.paragraph
        options = (_whole(*place), passage_source(passage))
        source = next((option for option in options if option.size <= room), None)
        if source and place not in chosen:
            chosen[place], room = source, room - source.size
    return list(chosen.values())


def _whole(document: Document, paragraph: Paragraph) -> Source:
    return passage_source(document.whole(paragraph))


def _paragraph(source: Source) -> object:
    """What makes two sources the same text."""
    passage = source.passage
    return (passage.document, passage.paragraph.position) if passage else source
