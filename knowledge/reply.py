"""A reply as a value, composed once and drawn by each channel in its own way."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

Language = Literal["pt", "en"]
DocumentKind = Literal["ata", "comunicado"]
DOCUMENT_KINDS: tuple[DocumentKind, ...] = ("comunicado", "ata")  # in order of publication
CitedSource = Literal[DocumentKind, "focus", "selic", "ipca", "file", "web"]
Style = Literal["plain", "bold", "added", "dropped"]

_PLAIN_MARKS: dict[Style, str] = {
    "plain": "{}",
    "bold": "{}",
    "added": "[+{}+]",
    "dropped": "[-{}-]",
}


class Value(BaseModel):
    """An immutable value that can be stored and sent as JSON."""

    model_config = ConfigDict(frozen=True)


class Citation(Value):
    """A source. For an ata or a comunicado, `quote` is whole consecutive sentences of it."""

    document: CitedSource
    meeting: int | None
    section: str = ""
    paragraph: int | None = None
    quote: str
    url: str
    label: str  # "Ata 280 · C) Discussão… · §16", under a quote
    tag: str  # "A280 §16", after a line
    position: int | None = None  # index into Document.paragraphs
    file: str | None = None  # one of the desk's own, by its path in the library
    page: int | None = None
    translation: str | None = None  # of `quote`, in the Banco Central's own English

    def to_json(self) -> dict[str, Any]:
        public = {"document", "meeting", "section", "paragraph", "quote", "url", "label"}
        public |= {"file", "page"} if self.file else set()
        return self.model_dump(include=public | {"translation"} if self.translation else public)


class Run(Value):
    """Literal text in one style. It is never markup."""

    text: str
    style: Style = "plain"


class Line(Value):
    """A line of our own prose. A note is small print; a bullet is a list item."""

    kind: Literal["line", "bullet", "note"] = "line"
    runs: tuple[Run, ...]
    citations: tuple[Citation, ...] = ()


class Quote(Value):
    """The Copom's words, perhaps shortened or redlined, after an optional lead ("Entrou:")."""

    kind: Literal["quote"] = "quote"
    lead: str = ""
    runs: tuple[Run, ...]
    citations: tuple[Citation, ...]


class Table(Value):
    kind: Literal["table"] = "table"
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    citations: tuple[Citation, ...] = ()


class Series(Value):
    name: str
    values: tuple[float, ...]  # one for each category


class Chart(Value):
    """A picture of figures that the reply also gives in words, so text can leave it out."""

    kind: Literal["chart"] = "chart"
    shape: Literal["line", "bar"]
    title: str
    categories: tuple[str, ...]
    series: tuple[Series, ...]
    citations: tuple[Citation, ...] = ()


Block = Annotated[Line | Quote | Table | Chart, Field(discriminator="kind")]


class Result(Value):
    """One thing that was asked, for programs. `meetings` are those that the answer is or counts."""

    value: bool | int | float | str | None = None
    unit: str | None = None
    meetings: tuple[int, ...] = ()


class Suggestion(Value):
    """A next question: `label` names it on a button, and `question` is what is then asked."""

    label: str
    question: str


class FilesAsk(Value):
    """A search of the desk's own files."""

    named: str  # the words that say which
    subject: str
    language: Language = "pt"


class Thread(Value):
    """What a follow-up inherits. Meetings are numbers, so "a última" can't drift later."""

    files_ask: FilesAsk | None = None
    files: tuple[str, ...] = ()  # by id: when one goes, so does whatever holds this thread
    meetings: tuple[int, ...] = ()
    documents: tuple[DocumentKind, ...] = ()
    questions: tuple[str, ...] = ()
    asks: tuple[dict[str, Any], ...] = ()  # the last message's, as JSON: a follow-up edits them


class Reply(Value):
    status: Literal["answered", "abstained"] = "answered"
    blocks: tuple[Block, ...]
    language: Language = "pt"
    understood: str = ""  # the question, restated
    results: tuple[Result, ...] = ()
    unanswered: tuple[str, ...] = ()  # the words of each part that was declined
    suggestions: tuple[Suggestion, ...] = ()
    data: dict[str, Any] = {}  # a command's own JSON fields, such as the gap's figures
    thread: Thread = Thread()
    writer: Literal["claude", "extractive"] = "extractive"
    model: str | None = None
    degraded: bool = False
    generation: str | None = None
    trace_id: str | None = None
    timings_ms: dict[str, float] = {}

    @property
    def citations(self) -> list[Citation]:
        """Each source once, in order of appearance: a reply leads with its best."""
        return list(dict.fromkeys(cited for block in self.blocks for cited in block.citations))

    @property
    def text(self) -> str:
        return "\n".join(filter(None, map(plain_text, self.blocks)))

    def changed(self, **fields: object) -> Self:
        return self.model_copy(update=fields)

    def followed_by(self, *blocks: Block) -> Self:
        return self.changed(blocks=(*self.blocks, *blocks))

    def relinked(self, link: Callable[[Citation], str]) -> Self:
        """The same reply with each citation pointing where `link` says."""

        def relink(block: Block) -> Block:
            moved = tuple(c.model_copy(update={"url": link(c)}) for c in block.citations)
            return block.model_copy(update={"citations": moved})

        return self.changed(blocks=tuple(map(relink, self.blocks)))

    def to_json(self) -> dict[str, Any]:
        """The documented shape that `--json` and the HTTP API share."""
        run = {"writer", "model", "degraded", "generation", "trace_id", "timings_ms"}
        return {
            "status": self.status,
            "text": self.text,
            "citations": [citation.to_json() for citation in self.citations],
            "understood": self.understood,
            "results": [result.model_dump(mode="json") for result in self.results],
            "unanswered": list(self.unanswered),
            **self.model_dump(include=run),
            **self.data,
        }


def bold(text: str) -> Run:
    return Run(text=text, style="bold")


def line(*parts: str | Run, citing: Iterable[Citation] = ()) -> Line:
    return Line(runs=_runs(parts), citations=tuple(dict.fromkeys(citing)))


def bullet(*parts: str | Run, citing: Iterable[Citation] = ()) -> Line:
    return Line(kind="bullet", runs=_runs(parts), citations=tuple(dict.fromkeys(citing)))


def note(*parts: str | Run, citing: Iterable[Citation] = ()) -> Line:
    return Line(kind="note", runs=_runs(parts), citations=tuple(dict.fromkeys(citing)))


def quote(citation: Citation, lead: str = "") -> Quote:
    return Quote(lead=lead, runs=(Run(text=citation.quote),), citations=(citation,))


def plain_text(block: Block) -> str:
    """One block as plain text, with its sources."""
    tags = "; ".join(dict.fromkeys(citation.tag for citation in block.citations))
    sources = f" [{tags}]" if tags else ""
    match block:
        case Line():
            return ("• " if block.kind == "bullet" else "") + _joined(block.runs) + sources
        case Quote():
            alone = len(block.citations) == 1 and not block.lead
            credit = f" — {block.citations[0].label}" if alone else sources
            return f"{block.lead} “{_joined(block.runs)}”{credit}".lstrip()
        case Table():
            return aligned((block.header, *block.rows)) + sources
        case Chart():
            return ""


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Rows as fixed-width text: the first column to the left, figures to the right."""
    first, *rest = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], rest)]).rstrip() for row in rows
    )


def _runs(parts: Iterable[str | Run]) -> tuple[Run, ...]:
    return tuple(Run(text=part) if isinstance(part, str) else part for part in parts)


def _joined(runs: Iterable[Run]) -> str:
    return "".join(_PLAIN_MARKS[run.style].format(run.text) for run in runs)
