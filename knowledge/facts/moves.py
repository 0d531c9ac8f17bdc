"""A move of the rate in words: "reduzir a taxa Selic em 0,50 p.p., para 10,50% a.a."."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from knowledge.decimals import to_number
from knowledge.facts.model import Bias, basis_points

NUMBER = r"\d{1,3}(?:[.,]\d{1,3})?"
RATE_NAME = r"(?:selic|juros|taxa(?! (?:de (?!juros|\d)|neutra|real)))\b"
ASIDE = r"(?:, (?:[^,]|,\d){1,160}){1,3}?,"  # ", por unanimidade, neste momento,"
PER_YEAR = r"(?: ?a\. ?a\b\.?| ao ano)?"
_LARGEST_PERCENT_STEP = 1.5  # "em 0,50%" is a step, loosely written; "em 2,00%" is a level

# A verb says which way the rate went only if the rate, or a figure, is its object.
_VERB = re.compile(
    r"\b(?:(?P<down>redu[zc]|cort[aeo]|diminu|baixar|baixou|baixando|baixa-|queda)"
    r"|(?P<up>elev(?!ad)|(?<=foi )elevad|aument|subi[rnu]|sobe|alta\b)"
    r"|(?P<hold>mante|manti|manutencao|permanec|segu(?:e|ir)\b|deix|fica)"
    r"|(?P<set>fix[aoe]|alter[ao]|ajust|lev[ao]|estabelec|defin))"
    rf"\w*+(?:-l?a\b|(?=(?:{ASIDE})?(?: (?:inalterad\w+|residual|adicional|imediata|novamente))?"
    rf"(?: [dn]?[ao]s?(?: meta(?: para a| da)?)?)?"
    rf"(?: {RATE_NAME}|,? (?:em|de|para) (?:\d|um |meio))"
    r"|\W*$|,? os? seguintes?))"
)
_DIRECTIONS = {"down": -1, "hold": 0, "up": 1, "set": None}
_PERCENT = re.compile(rf"(?<![\d,.])(\d{{1,3}}(?:[.,]\d{{1,4}})?) ?(?:%|por cento){PER_YEAR}")
_LEADS_ON = re.compile(r",? (?:para|a) \d[\d,.]* ?%")
_STEP = re.compile(
    rf"(?<![\d,.])\b(?P<size>{NUMBER}|um quarto de|um|meio) ?"
    r"(?:(?P<basis>p\. ?b\b|pb\b|bps?\b|pontos?[- ]base)|p\. ?p\b|pp\b|pontos?\b)"
)
_SIZES = {"um": "1", "meio": "0.5", "um quarto de": "0.25"}
_OTHER_MATTER = re.compile(
    r"(?:inflac|ipca|\bpib|projec|expectativ|compulsor|aliquota|desemprego|neutr[ao]|\breal\b)"
    rf"(?:(?!, |{RATE_NAME}).)*$"
)
_BIAS = re.compile(
    r"(?P<none>\bsem (?:\w+ ){0,2}vies|vies neutro)"
    r"|vies (?:foi )?de (?:(?P<down>baixa|reducao)|(?P<up>alta|elevacao))"
)
_MOVE_WORDS = re.compile(
    r"(?:[ao]s?|[dn][ao]s?|de|em|para|meta|taxa|selic|basic[ao]s?|juros|inalterad\w+|patamar|nivel"
    r"|atual|residual|adicional|imediata|novamente|mais|uma?|meio|quarto|pontos?|percentua\w+|base"
    r"|p|b|pp|pb|bps?|ao|ano|por|cento|\d+p?)"
)


class Level(NamedTuple):
    rate: float
    start: int
    end: int


@dataclass(frozen=True)
class Move:
    """Any part may go unsaid: "fixar" has no direction, and most sentences give no step."""

    direction: int | None = None
    size_bp: float | None = None
    level: Level | None = None
    verb: tuple[int, int] | None = None  # where it stands in the clause

    @property
    def step_bp(self) -> float | None:
        if self.direction is None or (self.direction and self.size_bp is None):
            return None
        return self.direction * (self.size_bp or 0)

    def fits(self, change_bp: float) -> bool:
        direction = (change_bp > 0) - (change_bp < 0)
        return self.direction in (None, direction) and self.size_bp in (None, abs(change_bp))


def read_moves(clause: str, start: int = 0) -> list[Move]:
    """A move to each level of the rate in a folded clause or, if it has none, its first move."""
    moves = []
    for level in _levels(clause, start):
        moves.append(_move(clause, start, level))
        start = level.end
    return moves or [_move(clause, start, None)]


def other_words(words: str) -> list[str]:
    """Those that are no part of saying by how much, and to what level, the rate moves."""
    return [word for word in re.findall(r"\w+", words) if not _MOVE_WORDS.fullmatch(word)]


def read_bias(clause: str) -> Bias | None:
    found = _BIAS.search(clause)
    if not found:
        return None
    return "none" if found["none"] else "down" if found["down"] else "up"


def _percentages(clause: str, start: int, end: int) -> Iterator[Level]:
    for found in _PERCENT.finditer(clause, start, end):
        if not _OTHER_MATTER.search(clause, max(0, found.start() - 120), found.start()):
            yield Level(to_number(found[1]), *found.span())


def _levels(clause: str, start: int) -> Iterator[Level]:
    """Not the level that a move starts from, nor a step that is written as a percentage."""
    for level in _percentages(clause, start, len(clause)):
        before = clause[max(0, level.start - 80) : level.start]
        small = level.rate <= _LARGEST_PERCENT_STEP and before.endswith((" em ", " de "))
        is_step = small and not re.search("mant|manutencao|fix", before)
        if not is_step and not _LEADS_ON.match(clause, level.end):
            yield level


def _move(clause: str, start: int, level: Level | None) -> Move:
    end = level.start if level else len(clause)
    steps = list(_STEP.finditer(clause, start, end))
    step = steps[-1 if level else 0] if steps else None
    limit = end if level or not step else step.start()
    verbs = [verb for verb in _VERB.finditer(clause, start) if verb.start() < limit]
    # "Reduzir a taxa em 0,25 p.p., fixando-a em…": the verb with a direction tells more.
    telling = verbs[:-1] if len(verbs) > 1 and step and verbs[-1].start() > step.start() else verbs
    direction = _DIRECTIONS[str(telling[-1].lastgroup)] if verbs else None
    size = None
    if step:
        size = to_number(_SIZES.get(step["size"], step["size"])) * (1 if step["basis"] else 100)
    elif figure := next(_percentages(clause, start, end), None):
        # In "X%, para 10%", X is the step or the level before, whichever makes the smaller move.
        size = 100 * min(figure.rate, abs(figure.rate - level.rate) if level else figure.rate)
    size_bp = None if size is None else basis_points(size / 100, 0)
    return Move(direction, size_bp, level, telling[-1].span() if verbs else None)
