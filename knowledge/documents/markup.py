"""HTML into blocks, as a browser would lay them out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.documents.blocks import BlockKind, TextBlock, table_block, tidy

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BREAKS = _HEADINGS | {"p", "div", "li", "ul", "ol", "br", "hr", "blockquote", "table", "td", "th"}
_BREAKS |= {"article", "aside", "dd", "dt", "figcaption", "footer", "header", "pre", "section"}
_KINDS_BY_STRENGTH: tuple[BlockKind, ...] = ("front", "note", "heading")
_BREAK: Final = None


class _Span(NamedTuple):
    text: str
    kinds: frozenset[BlockKind]  # what the tags around it say of it
    raised: bool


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
    for piece in _walk(root, with_tables=with_tables):
        if isinstance(piece, _Span):
            spans.append(piece)
            continue
        if text := _text_of(spans):
            yield TextBlock(text, _kind_of(spans))
        spans = []
        if piece is not _BREAK:
            yield from _table(piece)


def _walk(root: LexborNode, *, with_tables: bool) -> Iterator[_Span | LexborNode | None]:
    """Text, tables and the breaks between blocks, in reading order."""
    # Word leaves tags open by the hundred, so the tree can be too deep for recursion.
    stack: list[tuple[LexborNode, frozenset[BlockKind]] | None] = [_BREAK, (root, frozenset())]
    while stack:
        if (entry := stack.pop()) is _BREAK:
            yield _BREAK
            continue
        node, kinds = entry
        if node.is_text_node:
            raised = node.parent is not None and node.parent.tag == "sup"
            yield _Span(node.text_content or "", kinds, raised)
        elif with_tables and node.tag == "table":
            yield node
        elif node.is_element_node:
            if node.tag in _BREAKS:
                yield _BREAK
                stack.append(_BREAK)
            inside = kinds | _meaning(node)
            stack += reversed([(child, inside) for child in node.iter(include_text=True)])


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
    """Without footnote marks, which would turn "5,30" into "5,302", save one that opens a note."""
    kept: list[str] = []
    begun = False
    for text, _, raised in spans:
        if not (raised and text.strip().isdecimal()):
            kept.append(text)
        elif not begun:
            kept.append(f"{text} ")
        begun = begun or _has_words(text)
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
