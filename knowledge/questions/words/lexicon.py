"""The lexicon: each phrase that the parser knows, and its meaning."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from types import MappingProxyType
from typing import Any, NamedTuple

from knowledge.data import load
from knowledge.queries.fields import declared
from knowledge.reply import Language
from knowledge.text import fold

Slang = Mapping[str, str]
"""A desk's own words, folded, and what to read in their place."""

NO_SLANG: Slang = MappingProxyType({})

_LONGEST_PHRASE = 10  # words, with their articles
_ENDINGS = {
    "ar": "ar a am e em ou aram ava avam ando ado ada amos armos asse assem",
    "er": "er e em eu eram ia iam endo ido ida emos ermos esse essem",
    "ir": "ir e em iu iram ia iam indo ido ida imos irmos isse issem",
}
_ENGLISH_VERBS_IN_ER = ("deliver", "differ", "enter", "filter", "register", "chair")
_PLURALS = (("oes", "ao"), ("ais", "al"), ("eis", "el"), ("ns", "m"), ("s", ""), ("es", ""))
_PAST_TENSE = re.compile(r"\w{3,}(?:ou|[aei]ram|avam?|[ei]u|ed)")
_DEMONSTRATIVE = re.compile(r"([dn])(ess[ea]s?|est[ea]s?|isso|isto|aquel[ea]s?|aquilo)")


class Meaning(NamedTuple):
    kind: str
    value: str = ""


@dataclass(frozen=True)
class Lexicon:
    phrases: Mapping[tuple[str, ...], Meaning]
    prefixes: frozenset[tuple[str, ...]]
    words: frozenset[str]
    links: Mapping[str, str]
    articles: frozenset[str]

    def longest(self, words: Sequence[str], start: int) -> tuple[Meaning, int, bool] | None:
        """The longest phrase from `start`: its meaning, its end, and whether it is plural."""
        found = None
        paths: list[tuple[tuple[str, ...], bool]] = [((), False)]
        for place in range(start, min(start + _LONGEST_PHRASE, len(words))):
            word = words[place]
            if (word in self.articles or word == "-") and place > start:
                continue
            forms = [(form, False) for form in dict.fromkeys([word, self.links.get(word, word)])]
            forms += [(form, True) for form in singulars(word)]
            longer = [
                ((*path, form), many or plural) for path, many in paths for form, plural in forms
            ]
            skipped = paths if word == "a" and place > start else []
            longer = [(path, many) for path, many in longer if path in self.prefixes]
            if whole := next((each for each in longer if each[0] in self.phrases), None):
                found = self.phrases[whole[0]], place + 1, whole[1]
            if not (paths := longer + skipped):
                break
        return found

    def knows(self, word: str) -> bool:
        return any(form in self.words for form in (word, *singulars(word)))


def entries() -> dict[str, Any]:
    return load("questions/lexicon")


@cache
def lexicon(language: Language) -> Lexicon:
    data, fields = entries(), declared().values()
    listed = [
        ("filler", data["filler"]),
        *((f"field:{field.name}", field.words) for field in fields),
        *((f"{f.name}:{value}", words[2]) for f in fields for value, words in f.values.items()),
        *data["meanings"].items(),
        *((key, words) for key, words in data["only"][language].items() if key != "link:em"),
    ]
    phrases: dict[tuple[str, ...], Meaning] = {}
    # A form that is spelt out outranks the same one made from a verb: "parada" is not "parar".
    for spelt_out in (False, True):
        for key, text in listed:
            for phrase in filter(None, map(str.strip, text.split(","))):
                if ("~" not in phrase) == spelt_out:
                    phrases.update(dict.fromkeys(_expanded(phrase), Meaning(*key.split(":"))))
    links = {word: link for link, words in data["links"].items() for word in words.split()}
    articles = frozenset(data["articles"][language].split())
    links |= dict.fromkeys(data["only"][language].get("link:em", "").split(), "em")
    return Lexicon(
        phrases,
        frozenset(phrase[:end] for phrase in phrases for end in range(1, len(phrase) + 1)),
        frozenset({word for phrase in phrases for word in phrase} | {*links, *articles, *months()}),
        {word: link for word, link in links.items() if word not in articles},
        articles,
    )


@cache
def months() -> dict[str, int]:
    listed = {key: words for key, words in entries()["months"].items() if key.isdigit()}
    return {word: int(number) for number, words in listed.items() for word in words.split()}


def singulars(word: str) -> list[str]:
    return [word[: -len(end)] + one for end, one in _PLURALS if word.endswith(end) and word[3:]]


def is_past_tense(word: str) -> bool:
    return bool(_PAST_TENSE.fullmatch(word))


def uncontracted(word: str) -> list[str]:
    """Such as "nessa" as "em essa"."""
    found = _DEMONSTRATIVE.fullmatch(word)
    return ["de" if found[1] == "d" else "em", found[2]] if found else [word]


def language_of(text: str, default: Language) -> Language:
    """By its commonest words, leaving out quotations, which are Portuguese in any question."""
    used = re.findall(r"[^\W\d_]+", fold(re.sub(r'["“][^"“”]*["”]', " ", text)))
    lead = sum((word in _common("en")) - (word in _common("pt")) for word in used)
    return "en" if lead > 0 else "pt" if lead < 0 else default


@cache
def _common(language: Language) -> frozenset[str]:
    return frozenset(entries()["common"][language].split())


def _expanded(phrase: str) -> Iterator[tuple[str, ...]]:
    def choices(slot: str) -> list[str]:
        forms = [form for word in slot.rstrip("?").split("/") for form in _forms(word)]
        return [*forms, ""] if slot.endswith("?") else forms

    for words in product(*map(choices, phrase.split())):
        yield tuple(filter(None, words))


def _forms(word: str) -> list[str]:
    verb = word.removesuffix("~")
    if verb == word:
        return [word]
    is_english = verb in _ENGLISH_VERBS_IN_ER or verb.endswith("pear")
    if verb[-2:] in _ENDINGS and not is_english:
        return [verb[:-2] + ending for ending in _ENDINGS[verb[-2:]].split()]
    root = verb.removesuffix("e")
    return [verb, f"{verb}s", f"{root}es", f"{root}ed", f"{root}ing"]
