"""Printed or typed lines back into paragraphs, with nothing known of the document's layout."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from knowledge.documents.blocks import BlockKind, TextBlock, tidy
from knowledge.documents.sentences import split_sentences

_BULLET = re.compile(r"[•▪◦‣*–-] ")
_FOOTNOTE = re.compile(r"[¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹]?(?: |$)")
_FINISHED = re.compile(r"""[.!?:][)"”’⁰¹²³⁴⁵⁶⁷⁸⁹]{0,3}$""")
_JOINING = re.compile(r" (?:[aoe]|[ao]s|ou|d[eoa]|em|n[oa]|para|por|com|que|não|the|of|to|and)$")
_PAGE_NUMBER = re.compile(r"^\d+\b|\b(?:\d+ ?(?:/|de|of) ?)?\d+$")
_FULL, _FULL_IF_FINISHED = 0.7, 0.9  # a line that goes on, as a share of the page's widest lines
_NARROWEST_COLUMN = 40  # characters
_WIDEST_COLUMN = 200  # a longer line is a whole paragraph, as a word processor saves text
_MARGIN = 5  # lines at each end of a page


def unwrap(pages: Sequence[str]) -> list[TextBlock]:
    """A sentence that runs over the foot of a page stays whole, on the page where it starts."""
    body: list[TextBlock] = []
    notes: list[TextBlock] = []
    for page, lines in enumerate(_without_running_heads(pages), start=1):
        foot = next((n for n, line in enumerate(lines) if _FOOTNOTE.match(line)), len(lines))
        paragraphs = list(filter(None, _paragraphs(lines[:foot])))
        if body and paragraphs and _runs_on(body[-1].text, paragraphs[0]):
            ending, *rest = split_sentences(paragraphs[0])
            body[-1] = replace(body[-1], text=f"{body[-1].text} {ending}", kind="text")
            paragraphs[0] = " ".join(rest)
        body += [TextBlock(text, _kind(text), page=page) for text in paragraphs if text]
        notes += [TextBlock(text, "note", page=page) for text in _paragraphs(lines[foot:])]
    return body + notes


def _without_running_heads(pages: Sequence[str]) -> list[list[str]]:
    """The first page keeps its own, which is often the title."""
    lined = [[tidy(line) for line in page.strip().splitlines()] for page in pages]
    margins = [
        {
            place: _PAGE_NUMBER.sub("", line).strip()
            for place, line in enumerate(lines)
            if line and not _FINISHED.search(line) and min(place, len(lines) - 1 - place) < _MARGIN
        }
        for lines in lined
    ]
    seen = Counter(line for margin in margins for line in set(margin.values()))
    usual = max(1 if len(pages) == 2 else 2, len(pages) / 3)
    running = {line for line, count in seen.items() if count > usual} | {"", "Página", "Page"}
    return [
        [line for n, line in enumerate(lines) if margin.get(n) not in running or not (page or n)]
        for page, (lines, margin) in enumerate(zip(lined, margins, strict=True))
    ]


def _paragraphs(lines: Sequence[str]) -> Iterator[str]:
    widths = sorted(map(len, lines))
    width = max([_NARROWEST_COLUMN, *widths[: len(widths) * 9 // 10 + 1]])
    kept: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        kept.append(line if re.search(r"\w-$", line) else f"{line} ")
        full = width * (_FULL_IF_FINISHED if _FINISHED.search(line) else _FULL)
        wrapped = full <= len(line) <= _WIDEST_COLUMN or _runs_on(line, following)
        if not following or not wrapped or _BULLET.match(following):
            yield "".join(kept).strip()
            kept = []


def _runs_on(text: str, following: str) -> bool:
    unfinished = bool(text) and not _FINISHED.search(text)
    return unfinished and (following[:1].islower() or bool(_JOINING.search(text)))


def _kind(text: str) -> BlockKind:
    titled = text[0].isupper() and not (_FINISHED.search(text) or re.search(r"\d[.,]\d", text))
    return "heading" if titled else "text"
