"""Block Kit's smallest parts, with every limit and all escaping. Nothing here has effects.

Text goes in `rich_text`, `raw_text` and `plain_text`, which Slack never parses, so no user or
document can ping, link or format. Limits: https://docs.slack.dev/reference/block-kit/blocks
"""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import quote

from knowledge.reply import (
    Citation,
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
FRAGMENT_CHARS = 2_000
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
        return max(characters_in(self.block), len(self.text) + 1)


def escaped(text: str) -> str:
    """Text for a message's top-level `text`, which is sent with `mrkdwn` off."""
    return _LINKABLE.sub("\u2060", text).translate(_ESCAPES)


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def label(text: str, limit: int = MAX_CONTROL_LABEL) -> Json:
    return {"type": "plain_text", "text": clipped(text, limit), "emoji": False}


def marked_up_link(citation: Citation) -> str:
    """Small print can hold a link only as markup. A tag's characters are made inert in it."""
    tag = clipped(" ".join(citation.tag.split()), MAX_CONTROL_LABEL).translate(_LOOK_ALIKES)
    link = link_element(tag, quote(citation.url, safe="%/:=&?~#+!$,;'@()*[]").translate(_ESCAPES))
    return f"<{link['url']}|{escaped(tag)}>" if "url" in link else escaped(tag)


def small_print(text: str) -> Piece:
    return Piece({"type": "context", "elements": [label(text, MAX_BLOCK_CHARS)]}, escaped(text))


def link_element(text: str, url: str) -> Json:
    # A line break in a link's label breaks the link.
    text = clipped(" ".join(text.split()), MAX_BLOCK_CHARS - MAX_URL_CHARS) or "↗"
    if url.startswith(("https://", "http://")) and len(url) <= MAX_URL_CHARS:
        return {"type": "link", "url": url, "text": text}
    return text_element(text)


def text_element(text: str) -> Json:
    return {"type": "text", "text": text}


def rich_text(element: Json) -> Json:
    return {"type": "rich_text", "elements": [element]}


def fragments(text: str) -> list[str]:
    """The text cut between words, losing nothing, into parts that each fit a block."""
    if len(text) <= FRAGMENT_CHARS:
        return [text] if text else []
    return textwrap.wrap(
        text, FRAGMENT_CHARS, expand_tabs=False, replace_whitespace=False, drop_whitespace=False
    )


def grouped(items: Iterable[T], fits: Callable[[Sequence[T]], bool]) -> list[list[T]]:
    groups: list[list[T]] = []
    for item in items:
        if groups and fits([*groups[-1], item]):
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def characters_in(value: object) -> int:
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
