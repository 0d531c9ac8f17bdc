"""From a message as typed to its tokens."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from knowledge.data import load
from knowledge.index.terms import words as folded_words
from knowledge.questions.words.lexicon import (
    Lexicon,
    Meaning,
    Slang,
    entries,
    is_past_tense,
    lexicon,
    months,
    uncontracted,
)
from knowledge.questions.words.tokens import Token
from knowledge.reply import Language
from knowledge.search import glossary
from knowledge.search.spelling import corrected
from knowledge.text import fold

_PLAIN_PUNCTUATION = str.maketrans("“”«»‘’–—−×", '""""\'\'---x') | {ord("≥"): ">=", ord("≤"): "<="}
_YEAR = r"(?:19|20)\d\d"
# The ways of writing one thing with no space in it, in order of precedence.
_SHAPES = {
    "quote": r""""[^"]{2,300}"|(?<!\w)'[^']{2,300}'(?!\w)""",
    "iso_day": rf"{_YEAR}[-/.]\d\d?[-/.]\d\d?",
    "day": rf"(?:\d\d?-(?=\d\d?/))?\d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?:{_YEAR}|\d\d)(?!\d)",
    "label": rf"r\d\d?/(?:{_YEAR}|\d\d)",
    "part": rf"(?:[1-4][tq]|[12][sh]|[qt][1-4]|h[12])[ /'-]?(?:{_YEAR}|\d\d)(?!\d)"
    rf"|{_YEAR}[ -]?[qt][1-4]",
    "month_year": rf"\d\d?[-/.]{_YEAR}|{_YEAR}-(?:0[1-9]|1[0-2])(?!\d)",
    "pair": r"\d\d?/\d\d(?!\d)",
    "score": r"[1-9] ?x ?\d(?![\d,.]\d)|[4-8](?:-| a | to )[1-4](?![\d,.]?\d| ?%)",
    "document_number": r"(?<![a-z])[ac]\d{3}(?!\d)|#\d+",
    "nth": r"\d+(?:\.?[ao]|st|nd|rd|th)(?![a-z])",
    "number": r"\d+(?:[.,]\d+)?",
    "verb_and_it": r"[a-z]+[aei]-l[oa]s?\b",
    # One noun, whose second half bounds no period: "pass-through in May", "carry-over".
    "compound": r"[a-z]+-(?:through|thru|over)(?![\w-])",
    "word": r"r\$|[a-z]+|[<>]=?|[=%§¶]|(?<=[\da-z])\+(?!\S*\w)|[^\W\d_]+",
    "stop": r"[?!;\n]|\.(?!\w)|\+|(?<= )/(?= [a-z])",
    "pause": r"[,:()]| -+ ",
    "dash": r"[-/']|\.\.+",
}
_PIECE = re.compile("|".join(f"(?P<{name}>{shape})" for name, shape in _SHAPES.items()))
_NUMBER_SIGN = re.compile(r"\b[Nn]\.?º|\b[Nn]o\.(?= ?\d)")
_PING = re.compile(r"<![a-z]+>")
_SHORTEST_CORRECTED = 5
_MOST_A_YEAR = 12


class _Piece(NamedTuple):
    shape: str
    word: str
    start: int
    end: int


def tidy(text: str, slang: Slang) -> str:
    """One line, with abbreviations and the desk's slang spelt out."""
    line = _one_line(text)
    for table in filter(None, (slang, _abbreviations())):
        for found in reversed([*_any_of(tuple(table)).finditer(fold_in_place(line))]):
            line = f"{line[: found.start()]}{table[found[0]]}{line[found.end() :]}"
    return line


def slang_key(words: str) -> str:
    """As `tidy` will meet them in a question."""
    return fold_in_place(_one_line(words))


def _one_line(text: str) -> str:
    composed = unicodedata.normalize("NFC", text).translate(_PLAIN_PUNCTUATION)
    visible = "".join(char for char in composed if unicodedata.category(char) != "Cf")
    plain = _NUMBER_SIGN.sub("número ", _PING.sub(" ", visible).replace("°", "º"))
    return " ".join(plain.split())


def fold_in_place(text: str) -> str:
    """Folded letter for letter, so that a match's span holds in the original too."""
    return text.lower() if text.isascii() else "".join(fold(char)[:1] or " " for char in text)


def scan(message: str, language: Language) -> list[Token]:
    known = lexicon(language)
    pieces = list(_pieces(message, known))
    words = [piece.word for piece in pieces]
    tokens: list[Token] = []
    links: set[str] = set()
    place, adjacent = 0, True
    while place < len(pieces):
        piece, (kind, value, stop, plural) = pieces[place], _read(pieces, words, place, known)
        if kind == "link":
            links.add(value)
        elif kind == "filler":
            links, adjacent = links & {",", "e", "que"}, False
        elif kind != "article":
            end = pieces[stop - 1].end
            text = message[piece.start : end]
            tokens.append(
                Token(kind, value, text, piece.start, end, frozenset(links), adjacent, plural)
            )
            links, adjacent = set(), True
        place = stop
    return tokens


def _read(
    pieces: Sequence[_Piece], words: Sequence[str], place: int, known: Lexicon
) -> tuple[str, str, int, bool]:
    """What starts here: its kind and value, where it stops, and whether it is plural."""
    shape, word, _, _ = pieces[place]
    if _is_month(pieces, place, known):
        return "month", str(months()[word]), place + 1, False
    if shape == "stop":
        return shape, word, place + 1, False
    if _only_orders_the_talk(pieces, place):
        return "filler", "", place + 1, False
    if shape == "acronym" and known.phrases.get((word,)) == Meaning("filler"):
        return "unknown", word, place + 1, False  # "IR" is a tax, though "ir" is a verb
    if shape == "nth" and (place_in_order := int(re.sub(r"\D", "", word))) <= _MOST_A_YEAR:
        return "ordinal", str(place_in_order), place + 1, False
    if found := known.longest(words, place):
        meaning, stop, plural = found
        if stop > place + 1 or word not in (*known.links, *known.articles):
            return (
                meaning.kind,
                meaning.value,
                stop,
                plural or words[stop - 1] in ("copons", "meses"),
            )
    if shape in ("pause", "dash"):
        return "link", "," if shape == "pause" else "-", place + 1, False
    if word in known.articles:
        return "article", "", place + 1, False
    if word in known.links:
        return "link", known.links[word], place + 1, False
    return "unknown" if shape in ("word", "acronym", "compound") else shape, word, place + 1, False


def _only_orders_the_talk(pieces: Sequence[_Piece], place: int) -> bool:
    """As "Primeiro," and "Agora," do where they open a sentence."""
    opens = not place or pieces[place - 1].shape == "stop" or pieces[place - 1].word in (":", "e")
    is_apart = [piece.word for piece in pieces[place + 1 : place + 2]] in ([","], [":"])
    return opens and is_apart and pieces[place].word in entries()["connectives"].split()


def _is_month(pieces: Sequence[_Piece], place: int, known: Lexicon) -> bool:
    word = pieces[place].word
    if word not in months():
        return False
    if word not in entries()["months"]["doubtful"].split():
        return True
    before = pieces[place - 1].word if place else ""
    after = [piece for piece in pieces[place + 1 : place + 3] if piece.word not in ("de", "of")]
    dated = any(piece.shape in ("number", "nth") or piece.word in months() for piece in after[:1])
    dated = dated or (len(after) == 2 and after[1].shape in ("number", "word") and _ties(after))
    is_english = "a" in known.articles
    if is_english and word != "may":
        return bool(after) and after[0].shape == "dash" and dated
    led = (
        before in known.links
        or (is_english and before.isdigit())
        or before in ("the", "between", "since", "entre", "desde")
    )
    return dated or (led and word != "dez")


def _ties(after: Sequence[_Piece]) -> bool:
    """Whether it goes on as "/24" or as "e out" does."""
    link, other = after
    return (link.shape == "dash" and other.shape == "number") or other.word in months()


def _pieces(message: str, known: Lexicon) -> Iterator[_Piece]:
    for found in _PIECE.finditer(fold_in_place(message)):
        shape = next(name for name in _SHAPES if found[name])
        if shape == "verb_and_it":  # "empregá-lo"
            yield _Piece("word", found[0].partition("-")[0] + "r", *found.span())
            continue
        if shape != "word":
            yield _Piece(shape, found[0], *found.span())
            continue
        typed = message[found.start() : found.end()]
        word = "eh" if typed in ("é", "É") else _respelt(found[0], typed, known)
        shape = "acronym" if typed.isupper() and typed[1:] and not message.isupper() else shape
        yield from (_Piece(shape, each, *found.span()) for each in uncontracted(word))


def _respelt(word: str, typed: str, known: Lexicon) -> str:
    """One slip of the fingers from a word of the lexicon, unless it is a name or a word itself."""
    if (
        len(word) < _SHORTEST_CORRECTED
        or known.knows(word)
        or word in _other_words()
        or is_past_tense(word)
        or word.endswith(("ria", "riam"))
    ):
        return word
    near = word if typed.istitle() and len(word) < 7 else corrected(word, _steering(known.words))
    return word if near == f"{word}r" else near  # "desconta" is no slip for "descontar"


@cache
def _steering(words: frozenset[str]) -> list[str]:
    return sorted(word for word in words if len(word) >= _SHORTEST_CORRECTED)


@cache
def _other_words() -> frozenset[str]:
    asking = folded_words(load("search/asking")["filler"])
    return frozenset({*glossary.known_words(), *load("search/english")["words"], *asking})


@cache
def _abbreviations() -> dict[str, str]:
    return {fold(short): full for short, full in entries()["abbreviations"].items()}


@cache
def _any_of(phrases: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    return re.compile(rf"(?<![a-z.'&/-])(?:{longest_first})(?![\w'&-]|\.\w)")
