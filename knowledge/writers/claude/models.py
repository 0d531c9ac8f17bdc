"""What each model costs and accepts, from models.toml."""

import json
import re
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast

from anthropic.types import ServerToolUsage, Usage

from knowledge.data import load
from knowledge.writers.claude.client import Request

_CACHE_WRITE_FACTOR = 1.25
_LONG_PROMPT_TOKENS = 100_000
_FEWEST_CHARS_PER_TOKEN = 2.5
_USD_A_SEARCH = 0.01
_MOST_TOKENS_A_SEARCH = 45_000  # its pages are input, and are read again after each later search


@dataclass(frozen=True)
class ModelCard:
    input: float
    output: float
    cache_read: float
    long_prompt_factor: float = 1
    effort: Literal["low", "medium", "high"] | None = None

    def cost(self, usage: Usage) -> float:
        """In US$, at list price."""
        factor = self.long_prompt_factor if prompt_tokens(usage) > _LONG_PROMPT_TOKENS else 1
        per_million = (
            usage.input_tokens * self.input
            + (usage.cache_creation_input_tokens or 0) * self.input * _CACHE_WRITE_FACTOR
            + (usage.cache_read_input_tokens or 0) * self.cache_read
            + usage.output_tokens * self.output
        )
        searches = usage.server_tool_use.web_search_requests if usage.server_tool_use else 0
        return factor * per_million / 1e6 + searches * _USD_A_SEARCH


@cache
def model_card(model: str) -> ModelCard:
    listed = load("writers/claude/models")
    return ModelCard(**listed.get(re.sub(r"-\d{8}$", "", model), listed["unlisted"]))


def prompt_tokens(usage: Usage) -> int:
    """`input_tokens` alone leaves out what was read from the cache or written to it."""
    cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
    return usage.input_tokens + cached


def most_usage(request: Request) -> Usage:
    """A generous guess, to set aside before a call: the whole JSON, all output, all searches."""
    size = len(json.dumps(request, ensure_ascii=False, default=str))
    tools = cast(list[dict[str, int]], request.get("tools", []))
    searches = sum(tool.get("max_uses", 0) for tool in tools)
    return Usage(
        input_tokens=searches * _MOST_TOKENS_A_SEARCH,
        server_tool_use=ServerToolUsage(web_search_requests=searches, web_fetch_requests=0),
        cache_creation_input_tokens=round(size / _FEWEST_CHARS_PER_TOKEN),
        output_tokens=request["max_tokens"],
    )
