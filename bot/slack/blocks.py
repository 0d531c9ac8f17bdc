"""A reply's blocks as Block Kit, and those as messages."""

from collections.abc import Iterable, Sequence

from bot.slack.elements import (
    MAX_BLOCK_CHARS,
    MAX_BLOCKS,
    MAX_CHARTS,
    MAX_MESSAGE_CHARS,
    Json,
    Piece,
    characters_in,
    escaped,
    fragments,
    grouped,
    link_element,
    marked_up_link,
    rich_text,
    small_print,
    text_element,
)
from bot.slack.figures import as_records, chart_blocks, fixed_width, table_blocks
from bot.tables import is_wide
from knowledge.replies.wording import Wording
from knowledge.reply import (
    Block,
    Chart,
    Citation,
    Line,
    Quote,
    Style,
    Table,
    bold,
    plain_text,
)

_STYLES: dict[Style, Json] = {
    "plain": {},
    "bold": {"style": {"bold": True}},
    "added": {"style": {"bold": True}},
    "dropped": {"style": {"strike": True}},
}


def pieces(blocks: Iterable[Block], say: Wording, *, native: bool = True) -> list[Piece]:
    """The blocks, each split if it is too long, and then the sources of our own lines.

    `native` allows charts and a table block, which Slack draws only in a message.
    """
    found: list[Piece] = []
    sources: list[Citation] = []
    table_is_free = native  # Slack takes one table a message, and a digest must be one message
    for block in blocks:
        match block:
            case Chart():
                found += chart_blocks(block, say) if native else []
            case Table() if not is_wide((block.header, *block.rows)):
                found += fixed_width(block)
            case Table() if table_is_free and (drawn := table_blocks(block)):
                found, table_is_free = found + drawn, False
            case Table():
                found += (part for row in as_records(block) for part in _prose(row))
            case Line(kind="note"):
                found += _note(block)
            case _:
                found += _prose(block)
        # A quote or an item of a list is of one meeting among several, so it keeps its own tags.
        sources += () if block.kind in ("quote", "bullet") else block.citations
    return _with_last_line(found, sources)


def pages(all_pieces: Iterable[Piece], *, spare_blocks: int) -> list[list[Piece]]:
    """Pieces in order, grouped into as few messages as Slack accepts."""

    def fits(page: Sequence[Piece]) -> bool:
        kinds = [piece.block["type"] for piece in page]
        return (
            len(page) + spare_blocks <= MAX_BLOCKS
            and kinds.count("data_visualization") <= MAX_CHARTS
            and kinds.count("table") <= 1
            and sum(piece.size for piece in page) <= MAX_MESSAGE_CHARS
        )

    return grouped(all_pieces, fits)


def _prose(block: Line | Quote) -> list[Piece]:
    lead = f"{block.lead} " if isinstance(block, Quote) and block.lead else ""
    elements = [
        {**text_element(text), **_STYLES[run.style]}
        for run in (bold(lead), *block.runs)
        for text in fragments(run.text)
    ]
    if isinstance(block, Quote) and len(block.citations) == 1 and not lead:
        elements += [
            text_element("\n"),
            link_element(block.citations[0].label, block.citations[0].url),
        ]
    elif block.kind != "line":
        elements += _sources(block.citations, opening=" [" if elements else "[")
    groups = grouped(elements, lambda group: characters_in(group) <= MAX_BLOCK_CHARS)
    own = () if block.kind == "line" else block.citations
    return [Piece(rich_text(_container(block.kind, g)), _spelled(g), own) for g in groups]


def _note(note: Line) -> list[Piece]:
    text = plain_text(note.model_copy(update={"citations": ()}))
    return [small_print(fragment) for fragment in fragments(text) if fragment.strip()]


def _with_last_line(found: list[Piece], sources: Iterable[Citation]) -> list[Piece]:
    """The sources in small print, on one line with the closing note that restates the question."""
    by_tag: dict[str, Citation] = {}
    for citation in sources:
        if citation.tag.strip():
            by_tag.setdefault(citation.tag, citation)
    linked = {citation: marked_up_link(citation) for citation in by_tag.values()}
    tags = [
        Piece(
            {"type": "context", "elements": [_mrkdwn(" · ".join(map(linked.__getitem__, group)))]},
            escaped(f"[{'; '.join(citation.tag for citation in group)}]"),
            tuple(group),
        )
        for group in grouped(
            linked, lambda g: sum(len(linked[c]) + 3 for c in g) <= MAX_BLOCK_CHARS
        )
    ]
    if not (tags and found and found[-1].block["type"] == "context"):
        return found + tags
    last, closing = tags.pop(), found[-1]
    elements = last.block["elements"] + closing.block["elements"]
    both = Piece(
        {**last.block, "elements": elements}, f"{last.text} {closing.text}", last.citations
    )
    return [*found[:-1], *tags, both]


def _mrkdwn(text: str) -> Json:
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def _spelled(elements: Iterable[Json]) -> str:
    """Elements as bare text, in which struck words must not pass for the Copom's present ones."""
    return escaped(
        "".join(
            f"[-{element['text']}-]" if "strike" in element.get("style", {}) else element["text"]
            for element in elements
        )
    )


def _container(kind: str, elements: list[Json]) -> Json:
    if kind == "quote":
        return {"type": "rich_text_quote", "elements": elements}
    section = {"type": "rich_text_section", "elements": elements}
    if kind == "bullet":
        return {"type": "rich_text_list", "style": "bullet", "elements": [section]}
    return section


def _sources(citations: Iterable[Citation], opening: str) -> list[Json]:
    urls: dict[str, str] = {}
    for citation in citations:
        urls.setdefault(citation.tag, citation.url)
    links = [
        element
        for tag, url in urls.items()
        for element in (text_element("; "), link_element(tag, url))
    ]
    return [text_element(opening), *links[1:], text_element("]")] if links else []
