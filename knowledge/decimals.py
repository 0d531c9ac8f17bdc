"""Decimal figures as the Banco Central prints them: with a comma, and rounded half up."""

from decimal import ROUND_HALF_UP, Decimal

_PLAIN = str.maketrans(",−–", ".--")


def to_number(text: str) -> float:
    """Digits with a decimal comma or point, and any dash for a minus: "−0,25"."""
    return float(text.translate(_PLAIN))


def half_up(value: float, places: int) -> float:
    """A float's own error decides no tie, and the result is never −0.0."""
    exact = Decimal(str(round(value, 8)))
    return float(exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP)) + 0.0
