"""A question's words as tokens, and the account of which have been used."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Self

from knowledge.decimals import to_number
from knowledge.reply import DocumentKind


@dataclass(eq=False)
class Token:
    """A known phrase, a number, a time, a quotation or an unknown word. Filler has none."""

    kind: str
    value: Any
    text: str
    start: int
    end: int
    links: frozenset[str] = frozenset()  # the prepositions, conjunctions and commas just before it
    adjacent: bool = True  # no filler stands between it and the token before
    plural: bool = False
    used: bool = False

    def is_a(self, *kinds: str) -> bool:
        """A kind is such as "direction", or "direction:hike"."""
        return self.kind in kinds or f"{self.kind}:{self.value}" in kinds

    def follows(self, *links: str) -> bool:
        """Whether nothing stands between it and the token before, but perhaps these links."""
        return self.adjacent and self.links.issubset(links) and self is not NOTHING

    def tied(self, *links: str) -> bool:
        return not self.links.isdisjoint(links)


NOTHING = Token("nothing", None, "", 0, 0, used=True)
"""What stands before the first token and after the last."""


@dataclass
class Clause:
    """The tokens of one question. Searches see only those that nothing has used yet."""

    message: str
    tokens: list[Token]
    start: int = 0
    end: int = 0
    documents: tuple[DocumentKind, ...] = ()  # the kinds that it names
    is_question: bool = False  # it ends with a question mark
    continues: bool = False  # it is in the same sentence as the clause before
    remarks: list["Clause"] = field(default_factory=list)  # what was said around it
    skipped: list[tuple[int, int]] = field(default_factory=list)  # asides inside it

    def __iter__(self) -> Iterator[Token]:
        return (token for token in list(self.tokens) if not token.used and token in self.tokens)

    @property
    def text(self) -> str:
        return self.without(())

    def all(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if not token.used and token.is_a(*kinds)]

    def has(self, *kinds: str) -> bool:
        return any(not token.used and token.is_a(*kinds) for token in self.tokens)

    def had(self, *kinds: str) -> bool:
        """Used or not."""
        return any(token.is_a(*kinds) for token in self.tokens)

    def reads(self, kind: str, *following: str) -> bool:
        """Whether a token of this kind stands just before one of those: "quantos dias"."""
        return any(self.after(token).is_a(*following) for token in self.all(kind))

    def only(self, *kinds: str) -> bool:
        return all(token.is_a(*kinds) for token in self)

    def take(self, *kinds: str) -> list[Token]:
        return use(*self.all(*kinds))

    def before(self, token: Token, *skipping: str) -> Token:
        earlier = self.tokens[: self.tokens.index(token)] if token is not NOTHING else []
        return next((each for each in reversed(earlier) if not each.is_a(*skipping)), NOTHING)

    def after(self, token: Token, *skipping: str) -> Token:
        later = self.tokens[self.tokens.index(token) + 1 :] if token is not NOTHING else []
        return next((each for each in later if not each.is_a(*skipping)), NOTHING)

    def through(self, first: Token, last: Token) -> list[Token]:
        return self.tokens[self.tokens.index(first) : self.tokens.index(last) + 1]

    def merge(self, first: Token, last: Token, kind: str, value: object) -> Token:
        """One token in the place of these two and all between them."""
        text = self.message[first.start : last.end]
        merged = replace(first, kind=kind, value=value, text=text, end=last.end, used=False)
        self.tokens[self.tokens.index(first) : self.tokens.index(last) + 1] = [merged]
        return merged

    def imply(self, kind: str, value: object = "", link: str = "") -> None:
        """Add a token for what goes without saying."""
        self.tokens.append(Token(kind, value, "", self.end, self.end, frozenset(link.split())))

    def copy(self, tokens: Iterable[Token] | None = None) -> Self:
        """To try a reading on, leaving this one's account as it is."""
        return replace(
            self, tokens=[replace(t) for t in (self.tokens if tokens is None else tokens)]
        )

    def places_after(self, mark: str) -> list[int]:
        """Those of the tokens that this punctuation mark stands before."""
        gaps = (self.message[one.end : other.start] for one, other in pairwise(self.tokens))
        return [place for place, gap in enumerate(gaps, 1) if mark in gap]

    def cut(self, starts: Sequence[int]) -> list[Self]:
        """In pieces, with a new one at each of these places."""
        tokens, pieces = self.tokens, []
        for first, stop in pairwise([0, *starts, len(tokens)]):
            start = tokens[first - 1].end if first else self.start
            end = tokens[stop - 1].end if stop < len(tokens) else self.end
            skipped = [span for span in self.skipped if start <= span[0] < end]
            piece = replace(self, tokens=tokens[first:stop], start=start, end=end, skipped=skipped)
            pieces.append(replace(piece, continues=bool(first), remarks=[]))
        return pieces

    def runs(self, tokens: Iterable[Token]) -> list[tuple[int, int]]:
        """Where these tokens stand in the message, neighbours joined."""
        spans: list[tuple[int, int]] = []
        previous = None
        for token in sorted(tokens, key=lambda each: each.start):
            if spans and self.before(token) is previous and not token.tied(","):
                spans[-1] = spans[-1][0], token.end
            else:
                spans.append((token.start, token.end))
            previous = token
        return spans

    def without(self, spans: Iterable[tuple[int, int]], gap: str = " ") -> str:
        kept, place = [], self.start
        for start, end in sorted([*spans, *self.skipped]):
            kept.append(self.message[place : min(start, self.end)])
            place = max(place, end)
        return " ".join(gap.join([*kept, self.message[place : self.end]]).split()).strip(" ,;:")


def use_if(token: Token, *kinds: str) -> bool:
    """Uses the token if it is of one of these kinds, and is still unused."""
    if token.used or not token.is_a(*kinds):
        return False
    token.used = True
    return True


def use(*tokens: Token) -> list[Token]:
    for token in tokens:
        token.used = True
    return list(tokens)


def number_of(token: Token) -> float:
    """Of "0,25", "13.75", "279ª" or "três", without its sign."""
    return to_number(re.sub(r"[^\d.,]", "", str(token.value)).rstrip(".,"))
