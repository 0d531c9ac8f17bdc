"""A follow-up that changes how a meeting was described: "e a de 2024?", "e no fim?".

The ask before it holds only the meeting that was found, so its question is put again instead.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from knowledge.questions.words.kinds import MOVES
from knowledge.questions.words.lexicon import Slang, language_of
from knowledge.questions.words.scanning import scan, tidy
from knowledge.questions.words.tokens import Token


def in_full(questions: Sequence[str], slang: Slang) -> str:
    """The last of a conversation's questions, with what it takes from the one before."""
    return reduce(_completed, (tidy(question, slang) for question in questions))


def _completed(earlier: str, message: str) -> str:
    said, new = (_words(text) for text in (earlier, message))
    is_described = any(
        _slot(one) in ("ordinal", "edge") and other.is_a(*MOVES, "cycle", "phase")
        for one, other in pairwise(said)
    )
    if not (is_described and new and new[0].tied("e")):
        return message
    swaps = []
    for token in new:
        places = [old for old in said if _slot(old) == _slot(token)]
        if len(places) != 1:
            return message
        swaps.append((places[0], token))
    for old, token in sorted(swaps, key=lambda swap: -swap[0].start):
        earlier = earlier[: old.start] + token.text + earlier[old.end :]
    return earlier


def _words(message: str) -> list[Token]:
    return [token for token in scan(message, language_of(message, "pt")) if not token.is_a("stop")]


def _slot(token: Token) -> str:
    """A place, an edge and a year may be swapped for another. Any other word only repeats."""
    if token.is_a("number") and len(token.text) == len("2024"):
        return "year"
    return token.kind if token.is_a("ordinal", "edge") else f"{token.kind}:{token.value}"
