"""A reply's blocks as Block Kit. Every limit and all escaping are here, and nothing has effects.

Text goes in `rich_text`, `raw_text` and `plain_text`, which Slack never parses, so no user or
document can ping, link or format. Limits: https://docs.slack.dev/reference/block-kit/blocks
"""

import math
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import quote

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
    aligned,
    bold,
    line,
    plain_text,
)

Json = dict[str, Any]
T = TypeVar("T")

MAX_BLOCKS = 50
MAX_CHARTS = 2
MAX_MESSAGE_CHARS = 12_000  # Slack refuses a message near 13,200, and does not document it
MAX_BLOCK_CHARS = 3_000
MAX_TEXT_CHARS = 4_000  # of the top-level text, in chat.update
MAX_URL_CHARS = 2_000
MAX_CONTROL_LABEL = 75
MAX_OPTIONS = 100
MAX_CHART_TITLE = 50
MAX_CHART_LABEL = 20
MAX_CHART_POINTS = 20
MAX_CHART_SERIES = 12
MAX_TABLE_ROWS = 100
MAX_TABLE_COLUMNS = 20
MAX_TABLE_CHARS = 8_000  # of Slack's 10,000, leaving room for the header
_FRAGMENT_CHARS = 2_000
_LONGEST_FIGURE = 24

_STYLES: dict[Style, Json] = {
    "plain": {},
    "bold": {"style": {"bold": True}},
    "added": {"style": {"bold": True}},
    "dropped": {"style": {"strike": True}},
}
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LOOK_ALIKES = str.maketrans("*_~`|", "∗‗∼ʼ∣")
# Slack makes links of bare addresses and names; an invisible word joiner keeps them text.
_LINKABLE = re.compile(r"(?<=[@#])(?=\w)|(?<=:)(?=//)|(?<=\w)(?=\.[a-z]{2})", re.IGNORECASE)


@dataclass(frozen=True)
class Piece:
    """One Slack block, and what stands for it in a message sent without blocks."""

    block: Json
    text: str = ""
    citations: tuple[Citation, ...] = ()

    @cached_property
    def size(self) -> int:
        return max(_size(self.block), len(self.text) + 1)


def escaped(text: str) -> str:
    """Text for a message's top-level `text`, which is sent with `mrkdwn` off."""
    return _LINKABLE.sub("\u2060", text).translate(_ESCAPES)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def label(text: str, limit: int = MAX_CONTROL_LABEL) -> Json:
    return {"type": "plain_text", "text": shortened(text, limit), "emoji": False}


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
                found += _chart(block, say) if native else []
            case Table() if not is_wide((block.header, *block.rows)):
                found += _fixed_width(block)
            case Table() if table_is_free and (drawn := _table(block)):
                found, table_is_free = found + drawn, False
            case Table():
                found += (part for row in _records(block) for part in _prose(row))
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

    return _grouped(all_pieces, fits)


def _prose(block: Line | Quote) -> list[Piece]:
    lead = f"{block.lead} " if isinstance(block, Quote) and block.lead else ""
    elements = [
        {**_text(text), **_STYLES[run.style]}
        for run in (bold(lead), *block.runs)
        for text in _fragments(run.text)
    ]
    if isinstance(block, Quote) and len(block.citations) == 1 and not lead:
        elements += [_text("\n"), _link(block.citations[0].label, block.citations[0].url)]
    elif block.kind != "line":
        elements += _sources(block.citations, opening=" [" if elements else "[")
    groups = _grouped(elements, lambda group: _size(group) <= MAX_BLOCK_CHARS)
    own = () if block.kind == "line" else block.citations
    return [Piece(_rich_text(_container(block.kind, g)), _spelled(g), own) for g in groups]


def _note(note: Line) -> list[Piece]:
    text = plain_text(note.model_copy(update={"citations": ()}))
    return [_small_print(fragment) for fragment in _fragments(text) if fragment.strip()]


def _with_last_line(found: list[Piece], sources: Iterable[Citation]) -> list[Piece]:
    """The sources in small print, on one line with the closing note that restates the question."""
    by_tag: dict[str, Citation] = {}
    for citation in sources:
        if citation.tag.strip():
            by_tag.setdefault(citation.tag, citation)
    linked = {citation: _marked_up_link(citation) for citation in by_tag.values()}
    tags = [
        Piece(
            {"type": "context", "elements": [_mrkdwn(" · ".join(map(linked.__getitem__, group)))]},
            escaped(f"[{'; '.join(citation.tag for citation in group)}]"),
            tuple(group),
        )
        for group in _grouped(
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


def _marked_up_link(citation: Citation) -> str:
    """Small print can hold a link only as markup. A tag's characters are made inert in it."""
    tag = shortened(" ".join(citation.tag.split()), MAX_CONTROL_LABEL).translate(_LOOK_ALIKES)
    link = _link(tag, quote(citation.url, safe="%/:=&?~#+!$,;'@()*[]").translate(_ESCAPES))
    return f"<{link['url']}|{escaped(tag)}>" if "url" in link else escaped(tag)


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


def _fixed_width(table: Table) -> list[Piece]:
    header, *rows = aligned((table.header, *table.rows)).split("\n")
    groups = _grouped(rows, lambda group: len("\n".join([header, *group])) <= _FRAGMENT_CHARS)
    texts = [text for group in groups or [[]] for text in _fragments("\n".join([header, *group]))]
    return [*map(_preformatted, texts)]


def _table(table: Table) -> list[Piece]:
    """Slack's table block, which scrolls where text would wrap. Nothing, if it can't hold this."""
    rows = [(row, plain_text(told)) for row, told in zip(table.rows, _records(table), strict=True)]
    sizes = (sum(map(len, (*table.header, *row))) for row in table.rows)
    if len(table.header) > MAX_TABLE_COLUMNS or max(sizes, default=0) > _FRAGMENT_CHARS:
        return []

    def piece(group: Sequence[tuple[Sequence[str], str]]) -> Piece:
        cells = [
            [{"type": "raw_text", "text": cell.strip() or "—"} for cell in row]
            for row in (table.header, *(row for row, _ in group))
        ]
        columns = [
            {"is_wrapped": True} if _is_prose(column) else {"align": "right" if place else "left"}
            for place, column in enumerate(zip(*table.rows, strict=True))
        ]
        block = {"type": "table", "rows": cells, "column_settings": columns}
        return Piece(block, escaped("\n".join(record for _, record in group)))

    def fits(group: Sequence[tuple[Sequence[str], str]]) -> bool:
        return len(group) < MAX_TABLE_ROWS and sum(len(r) for _, r in group) <= MAX_TABLE_CHARS

    return [piece(group) for group in _grouped(rows, fits)]


def _is_prose(column: Iterable[str]) -> bool:
    return max(map(len, column)) > _LONGEST_FIGURE


def _records(table: Table) -> list[Line]:
    """Each row as a line in which every cell follows its heading, and so may wrap."""
    lines = []
    for row in table.rows:
        named = zip(table.header, row, strict=True)
        first, *rest = (f"{heading}: {cell or '—'}".removeprefix(": ") for heading, cell in named)
        lines.append(line(bold(first), "".join(f" · {cell}" for cell in rest)))
    return lines


def _preformatted(text: str) -> Piece:
    element = {"type": "rich_text_preformatted", "elements": [_text(text)]}
    return Piece(_rich_text(element), escaped(text))


def _chart(chart: Chart, say: Wording) -> list[Piece]:
    """A chart that Slack cannot draw is left out, as the reply gives its figures in words."""
    categories = [shortened(name, MAX_CHART_LABEL) for name in chart.categories[-MAX_CHART_POINTS:]]
    series = {
        shortened(one.name, MAX_CHART_LABEL): one.values[-MAX_CHART_POINTS:] for one in chart.series
    }
    drawable = (
        all([chart.title, *categories, *series])
        and 0 < len(set(categories)) == len(categories)
        and 0 < len(series) == len(chart.series) <= MAX_CHART_SERIES
        and all(math.isfinite(value) for values in series.values() for value in values)
    )
    if not drawable:
        return []
    data = [
        {
            "name": name,
            "data": [{"label": x, "value": y} for x, y in zip(categories, values, strict=True)],
        }
        for name, values in series.items()
    ]
    block = {
        "type": "data_visualization",
        "title": shortened(chart.title, MAX_CHART_TITLE),
        "chart": {"type": chart.shape, "series": data, "axis_config": {"categories": categories}},
    }
    if len(categories) == len(chart.categories):
        return [Piece(block)]
    tail = say("chart_tail", shown=len(categories), total=len(chart.categories))
    return [Piece(block), Piece(_small_print(tail).block)]


def _small_print(text: str) -> Piece:
    return Piece({"type": "context", "elements": [label(text, MAX_BLOCK_CHARS)]}, escaped(text))


def _sources(citations: Iterable[Citation], opening: str) -> list[Json]:
    urls: dict[str, str] = {}
    for citation in citations:
        urls.setdefault(citation.tag, citation.url)
    links = [element for tag, url in urls.items() for element in (_text("; "), _link(tag, url))]
    return [_text(opening), *links[1:], _text("]")] if links else []


def _link(text: str, url: str) -> Json:
    # A line break in a link's label breaks the link.
    text = shortened(" ".join(text.split()), MAX_BLOCK_CHARS - MAX_URL_CHARS) or "↗"
    if url.startswith(("https://", "http://")) and len(url) <= MAX_URL_CHARS:
        return {"type": "link", "url": url, "text": text}
    return _text(text)


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _rich_text(element: Json) -> Json:
    return {"type": "rich_text", "elements": [element]}


def _fragments(text: str) -> list[str]:
    """The text cut between words, losing nothing, into parts that each fit a block."""
    if len(text) <= _FRAGMENT_CHARS:
        return [text] if text else []
    return textwrap.wrap(
        text, _FRAGMENT_CHARS, expand_tabs=False, replace_whitespace=False, drop_whitespace=False
    )


def _grouped(items: Iterable[T], fits: Callable[[Sequence[T]], bool]) -> list[list[T]]:
    groups: list[list[T]] = []
    for item in items:
        if groups and fits([*groups[-1], item]):
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def _size(value: object) -> int:
    return sum(map(len, _contents(value)))


def _contents(value: object) -> Iterator[str]:
    """The words and addresses in some Block Kit."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            if key != "type":
                yield from _contents(item)
    elif isinstance(value, list):
        for item in value:
            yield from _contents(item)
