"""The words of a text as BM25 counts them: folded, stemmed, and without stop words."""

import re
from functools import lru_cache, partial

import Stemmer

from knowledge.data import word_set
from knowledge.text import fold

_WORD = re.compile(r"\d+(?:[.,]\d+)?|[a-z][a-z0-9]*")

# People type without accents, so words are folded first. The stemmer knows suffixes only as they
# are spelt, so these get their accents back (and "-ária" joins "-ário", which it would not).
_SUFFIXES = {
    "cao": "ção",
    "coes": "ção",
    "sao": "são",
    "soes": "são",
    "encia": "ência",
    "encias": "ência",
    "ancia": "ância",
    "ancias": "ância",
    "avel": "ável",
    "aveis": "ável",
    "ivel": "ível",
    "iveis": "ível",
    "aria": "ario",
    "arias": "ario",
    "ais": "al",
    "gens": "gem",
}
_SUFFIX = re.compile(f"(?<=[a-z]{{2}})(?:{'|'.join(_SUFFIXES)})$")
_listed = partial(word_set, "index/stop_words")


def words(text: str) -> list[str]:
    """Every word and number, folded."""
    return _WORD.findall(fold(text))


def terms(text: str) -> list[str]:
    stop_words = _listed("grammar")
    return [stem(word) for word in words(text) if word not in stop_words]


@lru_cache(maxsize=60_000)
def spaced_terms(text: str) -> str:
    """The text's terms with a space around each, so that a phrase is found as a substring."""
    return f" {' '.join(terms(text))} "


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The stem of a folded word."""
    if word in _listed("unstemmed"):
        return word.removesuffix("s")
    spelt = _SUFFIX.sub(lambda suffix: _SUFFIXES[suffix[0]], word)
    # A stemmer can't be shared by threads, and making one costs a microsecond.
    return fold(Stemmer.Stemmer("portuguese", 0).stemWord(spelt))
