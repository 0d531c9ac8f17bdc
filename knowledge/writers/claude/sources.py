"""Evidence as `search_result` blocks, and the way back from a citation to what was sent."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from anthropic.types import Message, SearchResultBlockParam, TextCitation

from knowledge.documents.citations import cite, locate, place_of
from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.reply import Block, Citation, Line, Quote, Reply, Table, plain_text
from knowledge.writers.verification.model import Excerpt, Segment


@dataclass(frozen=True)
class Source:
    """One search result: a passage's sentences, a tool's computed lines, or a remark of ours."""

    origin: str
    title: str
    blocks: tuple[str, ...]
    passage: Passage | None = None
    computed: tuple[Excerpt, ...] = ()  # one for each block

    @property
    def size(self) -> int:
        return sum(map(len, self.blocks))

    def excerpts(self, start: int, stop: int) -> tuple[Excerpt, ...]:
        """What citing these blocks amounts to: nothing, for a remark."""
        if self.passage is None:
            return self.computed[start:stop]
        first = self.passage.start
        cited = replace(self.passage, start=first + start, stop=first + stop)
        return (Excerpt("\n".join(self.blocks[start:stop]), cited.paragraph.text, (cite(cited),)),)


def passage_source(passage: Passage, remark: str = "") -> Source:
    document, paragraph = passage.document, passage.paragraph
    title = [place_of(document, paragraph), paragraph.section[:24], remark]
    return Source(
        origin=f"{document.kind.capitalize()} {document.meeting}, {document.date:%Y-%m}",
        title=" ".join(dict.fromkeys(filter(None, title))) or document.kind,
        blocks=paragraph.sentences[passage.start : passage.stop],
        passage=passage,
    )


def remark_source(text: str) -> Source:
    return Source("note", "not evidence", (text,))


def sources_of(reply: Reply, corpus: Corpus) -> list[Source]:
    """Any reply as evidence: its own lines in one result, and a result for each passage."""
    lines = [
        (text, block.citations or tuple(reply.citations[:1]))
        for block in reply.blocks
        for text in _computed_lines(block)
        if text.strip()
    ]
    whole = "\n".join(text for text, _ in lines)
    sources = []
    if lines and reply.status == "abstained":
        sources.append(remark_source(whole))
    elif lines:
        computed = tuple(Excerpt(text, whole, cited, computed=True) for text, cited in lines)
        title = "; ".join(dict.fromkeys(cited.tag for cited in reply.citations[:4])) or "computed"
        sources.append(Source("computed", title, tuple(text for text, _ in lines), None, computed))
    for block in reply.blocks:
        if isinstance(block, Quote):
            found = filter(None, (passage_of(cited, corpus) for cited in block.citations))
            sources += [passage_source(passage, _change_in(block)) for passage in found]
    return sources


def passage_of(citation: Citation, corpus: Corpus) -> Passage | None:
    if citation.meeting and citation.document in ("ata", "comunicado"):
        document = corpus.document(citation.document, citation.meeting)
        return locate(document, citation) if document else None
    return None


def _change_in(quote: Quote) -> str:
    """What a redline says of a passage. It goes in the title, where it can't be cited as text."""
    edits = tuple(run for run in quote.runs if run.style in ("added", "dropped"))
    return f"{quote.lead} {plain_text(Line(runs=edits))}".strip()


def _computed_lines(block: Block) -> Iterator[str]:
    if isinstance(block, Line):
        yield "".join(run.text for run in block.runs)
    elif isinstance(block, Table):
        for name, *cells in block.rows:
            named = (f"{head} {cell}" for head, cell in zip(block.header[1:], cells, strict=True))
            yield f"{block.header[0]} {name}: {'; '.join(named)}".strip()


class Sent:
    """The search results of one conversation, numbered as the API numbers them."""

    def __init__(self) -> None:
        self.sources: list[Source] = []

    @property
    def computed(self) -> list[Excerpt]:
        return [excerpt for source in self.sources for excerpt in source.computed]

    def add(self, sources: Iterable[Source]) -> list[SearchResultBlockParam]:
        """The blocks to send next. They must go into the conversation in the order of the calls."""
        added = list(sources)
        self.sources += added
        return [
            SearchResultBlockParam(
                type="search_result",
                source=source.origin,
                title=source.title,
                content=[{"type": "text", "text": text} for text in source.blocks],
                citations={"enabled": True},
            )
            for source in added
        ]

    def segments(self, message: Message) -> list[Segment]:
        segments = []
        for block in message.content:
            if block.type == "text":
                found = [self._resolve(citation) for citation in block.citations or ()]
                excerpts = tuple(excerpt for each in found for excerpt in each or ())
                segments.append(Segment(block.text, excerpts, found.count(None)))
        return segments

    def _resolve(self, citation: TextCitation) -> tuple[Excerpt, ...] | None:
        if citation.type != "search_result_location":
            return None
        if not 0 <= citation.search_result_index < len(self.sources):
            return None
        source = self.sources[citation.search_result_index]
        start, stop = citation.start_block_index, citation.end_block_index
        sent = "".join(source.blocks[start:stop])
        same = "".join(citation.cited_text.split()) == "".join(sent.split())
        return (
            source.excerpts(start, stop)
            if same and 0 <= start < stop <= len(source.blocks)
            else None
        )
