"""The desk's own words: a CSV file, read again whenever it changes."""

import logging
from pathlib import Path

from knowledge.errors import CopomError
from knowledge.questions.words.lexicon import Slang
from knowledge.questions.words.scanning import slang_key
from knowledge.sources.files import signature_of
from knowledge.sources.spreadsheet import read_rows

log = logging.getLogger(__name__)

_LONGEST = 200  # characters of a cell
_MOST = 2000


class SlangFile:
    """A file that is bad at the start is an error. One that goes bad later changes nothing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._read = signature_of(path), read_slang(path)

    def __call__(self) -> Slang:
        known, slang = self._read
        if (version := signature_of(self._path)) != known:
            try:
                slang = read_slang(self._path)
            except CopomError as error:
                log.warning("%s The slang stays as it was.", error)
            self._read = version, slang
        return slang


def read_slang(path: Path) -> Slang:
    slang: dict[str, str] = {}

    def add(words: str, meaning: str) -> None:
        key, meaning = slang_key(words), " ".join(meaning.split())
        if not (meaning and any(map(str.isalpha, key))):
            raise ValueError("give the slang, with at least one letter, and its meaning")
        if max(len(key), len(meaning)) > _LONGEST or len(slang) == _MOST:
            raise ValueError(f"the limits are {_LONGEST} characters a cell and {_MOST} rows")
        if slang.setdefault(key, meaning) != meaning:
            raise ValueError(f"{words!r} already means {slang[key]!r}")

    try:
        list(read_rows(path, add, ("slang", "meaning")))
    except CopomError as error:
        raise CopomError(f"COPOM_SLANG_FILE: {error}") from None
    return slang
