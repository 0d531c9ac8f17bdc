"""Which files a few words name: "o relatório de junho" is RPM_2031-06.pdf."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from knowledge.clock import month_numbers
from knowledge.data import load
from knowledge.index.terms import terms
from knowledge.library.shelf import File
from knowledge.text import fold

Key = str | int
"""A word's stem, a month from 1 to 12, or a year."""

_WORD = re.compile(r"\d+|[a-z]+")
_YEAR_FIRST = re.compile(r"(?<!\d)(20\d\d)[-_. ]?(0[1-9]|1[0-2])(?:[-_. ]?[0-3]\d)?(?!\d)")
_YEAR_LAST = re.compile(r"(?<!\d)(?:[0-3]\d[-_./])?(0[1-9]|1[0-2])[-_./](20\d\d)(?!\d)")


@cache
def listed(*names: str) -> frozenset[str]:
    return frozenset(
        word for name in names for word in load("library/lexicon")["lexicon"][name].split()
    )


def files_named(named: str, files: Iterable[File]) -> list[File]:
    """Those whose name or opening headings have every word. A whole name means that file alone."""
    wanted = keys(named) - _unnaming()
    found = [file for file in files if wanted <= _keys_of(file)]
    if listed("newest") & set(_WORD.findall(fold(named))):
        newest = max(map(_date, found), default=None)
        return [file for file in found if _date(file) == newest]
    return [file for file in found if keys(file.path.name) == keys(named)] or found


@lru_cache(maxsize=4096)
def keys(text: str) -> frozenset[Key]:
    text = _YEAR_LAST.sub(lambda date: f" {date[2]}-{date[1]} ", fold(text))
    found: set[Key] = {int(part) for date in _YEAR_FIRST.findall(text) for part in date}
    words = _WORD.findall(_YEAR_FIRST.sub(" ", text))
    for before, word in zip(["", *words], words, strict=False):
        if word in month_numbers():
            found.add(month_numbers()[word])
        elif re.fullmatch(r"20\d\d", word) or (
            before in month_numbers() and re.fullmatch(r"\d\d", word)
        ):
            found.add(2000 + int(word[-2:]))
        else:
            found.update(terms(load("library/lexicon")["same"].get(word, word)))
    return frozenset(found)


@cache
def _unnaming() -> frozenset[Key]:
    lists = "library", "ours", "ours_after", "any_file", "our_file", "newest", "of", "article"
    return keys(" ".join(listed(*lists)))


def _keys_of(file: File) -> frozenset[Key]:
    return keys(f"{file.name} {file.title}")


def _date(file: File) -> list[int]:
    return sorted((key for key in _keys_of(file) if isinstance(key, int)), reverse=True)
