"""Reading a question's words with the patterns and lists that the wording folder holds."""

import re
import unicodedata
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from knowledge.reply import Language
from knowledge.text import fold
from knowledge.wording import load

_WORD = re.compile(r"[^\W\d_]+")
# A lone letter is a word only between spaces: "p.p." and "C279" are not abbreviations.
_TYPED_WORD = re.compile(r"\b[rR](?:\*|-star\b)|[^\W\d_]{2,}|(?<!\S)[^\W\d_](?!\S)")
_SHORT_YEARS = re.compile(r"(?<![\d/-])(20)(\d\d)[-/](1[3-9]|[2-9]\d)(?![\d/-])")  # 2021-22
_MACRO = re.compile(r"\{([a-z_]+)\}")
_PLAIN_PUNCTUATION = str.maketrans("“”«»‘’–—−°", '""""\'\'---º')


def tidy(text: str) -> str:
    """One line, with abbreviations spelt out and the words that steer the parser spelt right."""
    composed = unicodedata.normalize("NFC", text).translate(_PLAIN_PUNCTUATION)
    visible = "".join(char for char in composed if unicodedata.category(char) != "Cf")
    spaced = _SHORT_YEARS.sub(r"\1\2-\1\3", " ".join(visible.split()))
    return _TYPED_WORD.sub(lambda word: _respelt(word[0]), spaced)


def fold_in_place(text: str) -> str:
    """Folded letter for letter, so that a match's span holds in the original too."""
    return "".join(fold(char)[:1] or " " for char in text)


def language_of(text: str, default: Language) -> Language:
    """By its commonest words, leaving out quotations, which are Portuguese in any question."""
    used = _WORD.findall(fold(re.sub(r'"[^"]*"', " ", text)))
    lead = sum((word in _common("en")) - (word in _common("pt")) for word in used)
    return "en" if lead > 0 else "pt" if lead < 0 else default


def cues_in(text: str) -> frozenset[str]:
    """The names of the cues that folded text matches."""
    return frozenset(name for name in load("cues")["cues"] if _cue(name).search(text))


def matches(name: str, text: str) -> re.Match[str] | None:
    return compiled(f"{{{name}}}").search(text)


def words(table: str) -> dict[str, int]:
    values: dict[str, int] = load("references")[table]
    return values


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(_expanded(pattern))


@cache
def _cue(name: str) -> re.Pattern[str]:
    return compiled(rf"(?<!\w)(?:{'|'.join(load('cues')['cues'][name])})(?!\w)")


def _expanded(pattern: str) -> str:
    """`{name}` stands for a macro, or for any word of one of the tables of values."""

    def expand(macro: re.Match[str]) -> str:
        named = load("references")["macros"] | load("cues")["macros"]
        return f"(?:{_expanded(named.get(macro[1]) or '|'.join(words(macro[1])))})"

    return _MACRO.sub(expand, pattern)


@cache
def _common(language: Language) -> frozenset[str]:
    return frozenset(load("spelling")["common"][language].split())


def _respelt(word: str) -> str:
    spelling, folded = load("spelling"), fold(word)
    if folded in spelling["abbreviations"]:
        return str(spelling["abbreviations"][folded])
    keywords = spelling["keywords"].split()
    if folded in keywords or folded[:-1] in keywords or folded in spelling["lookalikes"].split():
        return word
    near = process.extractOne(folded, keywords, scorer=OSA.distance, score_cutoff=1)
    return near[0] if near and near[0][0] == folded[:1] else word
