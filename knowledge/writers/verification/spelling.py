"""Figures that are spelt out ("meio ponto", "seventy-five basis points"), turned into digits."""

import re
from decimal import Decimal

from knowledge.writers.verification.vocabulary import pattern, rank_of, table

_BELOW_100 = r"(?:{tens}(?:(?: e |[- ]){small}\b)?|{small})\b"
_WHOLE = (
    rf"(?:(?:{{small}} (?=hundred))?{{hundreds}}\b(?:(?: e | and | ){_BELOW_100})?|{_BELOW_100})"
)
_NUMBER = (
    rf"\b(?!(?<=por )cento)(?P<whole>{_WHOLE})"
    rf"(?: (?:virgula|point) (?P<decimals>{_BELOW_100}(?: {_BELOW_100})?))?"
    r"(?P<half> e meio| and a half)?"
)
_UNIT_NEXT = r"[ -]?(?:{bp}|{pp}|{points}|{percent}|{money}|{million}|{billion})"
_COUNT_NEXT = (
    r"(?: {running})? {counted}\b|(?: votos?| votes?)? (?:a|x|to) (?:\d|{small}\b)|[.,;]|$"
)
_DEFINITE = r"\b(?:[nd]?[ao]s|ess[ae]s|est[ae]s|the|these) $"
_TALLY_BEFORE = r"\b(?:\d|{small})(?: votos?| votes?)? (?:a|x|to) $"
_ORDINAL = r"\b(?P<word>{ordinals})(?= {counted} {running}| {running})"
_LOOKBACK = 24


def in_digits(text: str, *, every_number: bool) -> str:
    """Plain text with digits for its figures.

    Prose also counts in passing ("os dois lados", "três riscos"), and "um" is mostly an article.
    Those stay words, unless `every_number` is wanted, as it is of evidence.
    """
    for value, words in table("fractions").items():
        text = pattern(rf"\b(?:{words})(?: percentual)?").sub(f"{value} pp", text)

    def digits(match: re.Match[str]) -> str:
        value = _value(match)
        return str(value) if _is_figure(match, value, every_number) else match[0]

    text = pattern(_NUMBER).sub(digits, text)
    text = re.sub(r"\b(\d{1,2}) pontos? e meio", r"\1.5 pp", text)
    return pattern(_ORDINAL).sub(lambda m: str((rank_of(m[0], "ordinals") or 0) + 1), text)


def _is_figure(match: re.Match[str], value: Decimal, every_number: bool) -> bool:
    before = match.string[max(0, match.start() - _LOOKBACK) : match.start()]
    if pattern(_UNIT_NEXT).match(match.string, match.end()) or pattern(_TALLY_BEFORE).search(
        before
    ):
        return True
    if value == 1:
        return False
    counts = pattern(_COUNT_NEXT).match(match.string, match.end())
    in_passing = not counts or pattern(_DEFINITE).search(before)
    return every_number or value > 10 or value % 1 > 0 or not in_passing


def _value(match: re.Match[str]) -> Decimal:
    value = Decimal(_whole(match["whole"]))
    if match["decimals"]:
        groups = pattern(_BELOW_100).findall(match["decimals"])
        value += Decimal("0." + "".join(str(_whole(group)) for group in groups))
    return value + Decimal("0.5") if match["half"] else value


def _whole(words: str) -> int:
    total = 0
    for word in re.split("[ -]", words):
        if (rank := rank_of(word, "hundreds")) is not None:
            total = max(total, 1) * 100 * (rank + 1)
        elif (rank := rank_of(word, "tens")) is not None:
            total += 10 * (rank + 2)
        else:
            total += rank_of(word, "small") or 0
    return total
