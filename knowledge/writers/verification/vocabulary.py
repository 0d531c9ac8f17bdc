"""The patterns of vocabulary.toml, and the plain form of text that they are matched against."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

from knowledge.text import fold

_REFERENCE = re.compile(r"\{([a-z_]+)\}")
_FOOTNOTE_MARKS = "*⁰¹²³⁴⁵⁶⁷⁸⁹"
_PLAIN = str.maketrans("“”„«»‘’−–‐‑°", '"""""\'\'----o', _FOOTNOTE_MARKS)


@cache
def table(name: str) -> Any:
    text = files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8")
    return tomllib.loads(text)[name]


def visible(text: str) -> str:
    """Without the characters that could hide a link or split a figure unseen."""
    return "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cf", "Cc"))


def plain(text: str) -> str:
    """One folded line, with ordinary quotation marks and minus signs and no footnote marks."""
    return " ".join(fold(visible(text).translate(_PLAIN)).split())


def ranked(name: str) -> list[str]:
    """The patterns for one list of number words, in order of value."""
    return str(table("numbers")[name]).split()


def rank_of(word: str, name: str) -> int | None:
    return next((at for at, words in enumerate(ranked(name)) if re.fullmatch(words, word)), None)


@cache
def pattern(source: str) -> re.Pattern[str]:
    return re.compile(_expanded(source))


def any_word(alternatives: list[str]) -> re.Pattern[str]:
    return pattern(rf"(?<!\w)(?:{'|'.join(alternatives)})(?![a-z])")


def cue(name: str) -> re.Pattern[str]:
    return any_word([f"{{{name}}}"])


def says(name: str, text: str) -> bool:
    """Whether plain text holds that cue."""
    return cue(name).search(text) is not None


def is_negated(match: re.Match[str]) -> bool:
    """Whether a negation stands in the match or among the three words that lead to it."""
    lead = re.split(r"[,;:]", match.string[: match.start()])[-1].split()[-3:]
    return says("negation", " ".join([*lead, match[0]]))


def topics(text: str) -> set[str]:
    return {name for name, words in table("topics").items() if any_word(words).search(text)}


def _expanded(source: str) -> str:
    def expand(reference: re.Match[str]) -> str:
        named = table("patterns") | table("units") | table("labels")["scenario"]
        alternatives = named.get(reference[1]) or ranked(reference[1])
        return f"(?:{_expanded('|'.join(alternatives))})"

    return _REFERENCE.sub(expand, source)
