"""HTML into blocks, as a browser would lay them out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Final, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.documents.blocks import BlockKind, TextBlock, raised, table_block, tidy

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BREAKS = _HEADINGS | {"p", "div", "li", "ul", "ol", "br", "hr", "blockquote", "table", "td", "th"}
_BREAKS |= {"article", "aside", "dd", "dt", "figcaption", "footer", "header", "pre", "section"}
_KINDS_BY_STRENGTH: tuple[BlockKind, ...] = ("front", "note", "heading")
_BREAK: Final = None
_MARK = re.compile(r"\s*(\d+|[ao])(\s*)")


class _Span(NamedTuple):
    text: str
    kinds: frozenset[BlockKind]  # what the tags around it say of it
    is_raised: bool
    number: int | None  # of the list item that it is in


class _Context(NamedTuple):
    kinds: frozenset[BlockKind] = frozenset()
    is_raised: bool = False
    numbers: Iterator[int] | None = None  # those of the nearest list, if it is numbered in digits
    number: int | None = None


def read_html(html: str) -> list[TextBlock]:
    tree = LexborHTMLParser(html)
    tree.strip_tags(["head", "script", "style"])
    blocks = list(_blocks(tree.root, with_tables=True)) if tree.root else []
    sizes = [len(block.text) for block in blocks if block.kind == "heading"]
    if 2 * sum(sizes) > sum(len(block.text) for block in blocks) and len(sizes) > 1:
        # A tag left open has made nearly everything bold, so bold marks no heading.
        return [replace(b, kind="text") if b.kind == "heading" else b for b in blocks]
    return blocks


def _blocks(root: LexborNode, *, with_tables: bool) -> Iterator[TextBlock]:
    spans: list[_Span] = []
    last_item = None
    for piece in _walk(root, with_tables=with_tables):
        if isinstance(piece, _Span):
            spans.append(piece)
            continue
        if text := _text_of(spans):
            item = next(span.number for span in spans if span.text.strip())
            yield TextBlock(text, _kind_of(spans), number=item if item != last_item else None)
            last_item = item
        spans = []
        if piece is not _BREAK:
            yield from _table(piece)


def _walk(root: LexborNode, *, with_tables: bool) -> Iterator[_Span | LexborNode | None]:
    """Text, tables and the breaks between blocks, in reading order."""
    # Word leaves tags open by the hundred, so the tree can be too deep for recursion.
    stack: list[tuple[LexborNode, _Context] | None] = [_BREAK, (root, _Context())]
    while stack:
        if (entry := stack.pop()) is _BREAK:
            yield _BREAK
            continue
        node, context = entry
        if node.is_text_node:
            yield _Span(node.text_content or "", context.kinds, context.is_raised, context.number)
        elif with_tables and node.tag == "table":
            yield node
        elif node.is_element_node:
            if node.tag in _BREAKS:
                yield _BREAK
                stack.append(_BREAK)
            inside = _entered(node, context)
            stack += reversed([(child, inside) for child in node.iter(include_text=True)])


def _entered(node: LexborNode, context: _Context) -> _Context:
    context = context._replace(kinds=context.kinds | _meaning(node))
    attributes = node.attributes
    if node.tag == "sup":
        return context._replace(is_raised=True)
    if node.tag in ("ol", "ul"):
        in_digits = node.tag == "ol" and attributes.get("type") not in ("a", "A", "i", "I")
        start = _integer(attributes.get("start"), default=1)
        return context._replace(numbers=count(start) if in_digits else None)
    if node.tag == "li" and context.numbers:
        # An item whose number is hidden still uses one up.
        number = next(context.numbers)
        hidden = re.search(r"list-style[\w-]*: ?none", attributes.get("style") or "")
        return context._replace(number=None if hidden else number)
    return context


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"\d{1,4}", text) else default


def _meaning(node: LexborNode) -> set[BlockKind]:
    tag, attributes = node.tag, node.attributes
    if tag in _HEADINGS or tag in ("b", "strong") or (tag == "a" and "name" in attributes):
        return {"heading"}
    if tag == "a" and (attributes.get("href") or "").startswith("#"):
        return {"front"}  # a line of the summary
    if tag == "sub" or attributes.get("class") == "notasrodape":
        return {"note"}
    return set()


def _text_of(spans: list[_Span]) -> str:
    """Footnote marks stay raised, save one that opens a note: that is the note's number."""
    kept: list[str] = []
    begun = False
    for span in spans:
        mark = _MARK.fullmatch(span.text) if span.is_raised else None
        if mark and begun:
            kept.append(raised(mark[1]) + mark[2])
        else:
            kept.append(f"{span.text} " if mark else span.text)
        begun = begun or _has_words(span.text)
    return tidy("".join(kept))


def _kind_of(spans: list[_Span]) -> BlockKind:
    worded = [span.kinds for span in spans if _has_words(span.text)] or [frozenset()]
    return next((kind for kind in _KINDS_BY_STRENGTH if all(kind in k for k in worded)), "text")


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _table(table: LexborNode) -> Iterator[TextBlock]:
    rows = []
    for part in table.iter():
        if part.tag == "caption":
            yield from _blocks(part, with_tables=False)
        else:
            rows += [tuple(map(_cell, row.iter())) for row in part.iter() if row.tag == "tr"]
    if filled := [row for row in rows if any(row)]:
        yield table_block(filled)


def _cell(cell: LexborNode) -> str:
    return " ".join(block.text for block in _blocks(cell, with_tables=False))
