"""From a word as typed to the terms that the documents would have for it."""

import re
from collections.abc import Collection

from rapidfuzz import process
from rapidfuzz.distance import OSA

from knowledge.data import load
from knowledge.decimals import to_number
from knowledge.index.terms import stem, terms
from knowledge.search.glossary import Phrase

_SHORTEST_TYPO = 5
_SHORTEST_WRONG_LETTER = 8  # in a shorter word, another letter usually makes another word
_SHORTEST_ROOT = 5
_TELLING_PREFIX = 9
_FAMILY = 0.7
_NAMES = "dois tres quatro cinco seis sete oito nove dez onze doze"
_SMALL_NUMBERS = {str(number): name for number, name in enumerate(_NAMES.split(), 2)}


def corrected(word: str, known: Collection[str]) -> str:
    """The known word that is one slip of the fingers away, or else the word itself."""
    if len(word) < _SHORTEST_TYPO:
        return word
    for other, _, _ in process.extract(word, list(known), scorer=OSA.distance, score_cutoff=1):
        same_letters = len(other) != len(word) or sorted(other) == sorted(word)
        if other[0] == word[0] and (same_letters or len(word) >= _SHORTEST_WRONG_LETTER):
            return str(other)
    return word


def phrases_for(word: str, vocabulary: Collection[str]) -> dict[Phrase, float]:
    """The word's term, its translation, its family ("câmbio", "cambial") or its right spelling."""
    if word[0].isdigit():
        return dict.fromkeys(((number,) for number in sorted(_printed(word))), 1.0)
    roots = {stem(word), *_translations(word)}
    if len(stem(word)) >= _SHORTEST_WRONG_LETTER and not any(r in vocabulary for r in roots):
        roots.add(corrected(stem(word), vocabulary))
    long_roots = tuple(root[:_TELLING_PREFIX] for root in roots if len(root) >= _SHORTEST_ROOT)
    family = {(term,): _FAMILY for term in vocabulary if term.startswith(long_roots)}
    return family | {(root,): 1.0 for root in sorted(roots)}


def _translations(english: str) -> list[str]:
    singular, known = english.removesuffix("s"), load("search/english")["words"]
    if translation := known.get(english) or known.get(singular):
        return terms(translation)
    return [
        stem(_respelt(singular.removesuffix(ending) + portuguese))
        for ending, portuguese in load("search/english")["endings"].items()
        if singular.endswith(ending)
    ]


def _respelt(cognate: str) -> str:
    """As Portuguese spells it: "Libya" is "Líbia", and "commission" is "comissão"."""
    plain = cognate.replace("y", "i").replace("ph", "f").replace("th", "t").replace("ct", "t")
    return re.sub(r"([^rsaeiou])\1", r"\1", plain)


def _printed(number: str) -> set[str]:
    """5 may be printed as cinco, 5,0 or 5,00; and 50, if basis points, as 0,5 or 0,50."""
    value = to_number(number)
    values = [value, value / 100] if value <= 300 and value % 25 == 0 else [value]
    forms = {f"{v:.{places}f}" for v in values for places in (1, 2) if round(v, places) == v}
    spelt = terms(_SMALL_NUMBERS.get(number, ""))
    return {number, *spelt, *(form.replace(".", ",") for form in forms)}
