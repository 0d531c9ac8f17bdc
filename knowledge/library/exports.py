"""HTML as Word, LibreOffice and pandoc export it, cut down to what its reader sees."""

import re
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.documents.blocks import TextBlock, raised
from knowledge.documents.markup import read_html

_NOT_PROSE = (
    "nav, del, s, strike, template, noscript, svg, form button, [hidden]"
    ", div[title=header], div[title=footer], [title=annotation], .deletion, .comment-start"
)
_UNSEEN = re.compile(r"line-through|display: ?none")
_STRUCK_CLASS = re.compile(r"\.([A-Za-z][\w-]{0,60})\s?\{[^{}]{0,500}line-through")
_BREAK_IN_A_SENTENCE = re.compile(r"<br ?/?>\s*(?=[a-zà-ú])")
_NOTE_LINK = re.compile(r"\[?(\d{1,3})\]?|[↑↩]\W?")
_WIDEST_SPAN = 30


def read_export(html: str) -> list[TextBlock]:
    tree = LexborHTMLParser(_BREAK_IN_A_SENTENCE.sub(" ", html))
    struck = (f".{name}" for css in tree.css("style") for name in _STRUCK_CLASS.findall(css.text()))
    for node in reversed(tree.css(", ".join([_NOT_PROSE, *struck]))):
        node.decompose()
    for node in reversed(tree.css("span[style], p[style]")):
        if _UNSEEN.search(node.attributes["style"] or ""):
            node.decompose()
    for link in tree.css("a[href^='#']"):
        if mark := _NOTE_LINK.fullmatch(link.text().strip()):  # to a footnote, or back from one
            link.replace_with(raised(mark[1] or ""))
    for table in reversed(tree.css("table:has([colspan], [rowspan])")):
        table.inner_html = _without_spans(table)
    return read_html(tree.html or "")


def _without_spans(table: LexborNode) -> str:
    """A merged cell is repeated wherever it reaches, so that each figure keeps its column."""
    rows = [row for part in table.iter() for row in part.iter() if row.tag == "tr"]
    grid: list[dict[int, str]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for cell in (cell for cell in row.iter() if cell.tag in ("td", "th")):
            while left in grid[top]:
                left += 1
            columns = range(left, left + _span(cell, "colspan"))
            for covered in grid[top : top + _span(cell, "rowspan")]:
                covered.update(dict.fromkeys(columns, cell.inner_html or ""))
    captions = (part.text() for part in table.iter() if part.tag == "caption")
    lines = ("".join(f"<td>{row[column]}</td>" for column in sorted(row)) for row in grid)
    return f"<caption>{escape(' '.join(captions))}</caption><tr>{'<tr>'.join(lines)}"


def _span(cell: LexborNode, name: str) -> int:
    given = re.fullmatch(r"[1-9]\d?", cell.attributes.get(name) or "")
    return min(int(given[0]), _WIDEST_SPAN) if given else 1
