"""The TOML files that stand beside the code: word lists, declarations and messages."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    """`load("search/glossary")` is knowledge/search/glossary.toml. Callers share it: read only."""
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def word_set(name: str, key: str) -> frozenset[str]:
    """A list that the file writes as words with spaces between them."""
    return frozenset(load(name)[key].split())
