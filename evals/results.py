"""What a computed answer's `results` must hold, and how a spreadsheet's cell says so."""

import re

from knowledge.reply import Result, Value
from knowledge.text import fold

YES_NO = {"sim": True, "yes": True, "nao": False, "no": False, "nunca": False, "never": False}

_MEETINGS = re.compile(r"(\d{1,3})(?:[-–](\d{1,3}))?")
_ENTRY = re.compile(r"(?P<value>.*?)(?:\bat (?P<meetings>.+?)(?: among (?P<most>\d+))?)?")
_FIGURE = re.compile(r"(?P<figure>[+-]?\d+(?:\.\d+)?)(?: ?± ?(?P<tolerance>\d+(?:\.\d+)?))?")


class Expected(Value):
    """One entry of the answer's `results` must fit all that is given here."""

    value: bool | int | float | str | None = None
    signed: bool = False  # else a cut is 25 as well as −25
    tolerance: float = 0.006
    meetings: tuple[int, ...] | None = None  # exactly these
    includes: tuple[int, ...] = ()
    at_most: int | None = None

    def fits(self, result: Result) -> bool:
        given = set(result.meetings)
        return (
            self._is_value(result.value)
            and (self.meetings is None or given == set(self.meetings))
            and given.issuperset(self.includes)
            and (self.at_most is None or len(given) <= self.at_most)
        )

    def __str__(self) -> str:
        meetings = " ".join(map(str, self.meetings or self.includes))
        value = "" if self.value is None else str(self.value).removesuffix(".0")
        return f"{value} at {meetings}".strip() if meetings else value

    def _is_value(self, given: object) -> bool:
        match self.value, given:
            case None, _:
                return True
            case (bool(), _) | (_, bool()):
                return given is self.value
            case str(name), str(said):
                return fold(name) in fold(said)
            case (int() | float() as wanted, int() | float() as figure):
                miss = figure - wanted if self.signed else abs(figure) - abs(wanted)
                return abs(miss) <= self.tolerance
        return False


def read_expected(cell: str) -> tuple[Expected, ...]:
    """Such as "2 at 150 151 & Tombini & -0,4 ± 0,05 & at 230 234 among 10"."""
    return tuple(_expected(" ".join(entry.split())) for entry in cell.split("&") if entry.strip())


def read_meetings(cell: str) -> tuple[int, ...]:
    meetings: list[int] = []
    for word in cell.replace(",", " ").replace("|", " ").split():
        named = _MEETINGS.fullmatch(word)
        span = range(int(named[1]), int(named[2] or named[1]) + 1) if named else ()
        if not span or 0 in span:
            raise ValueError(f"{word!r} is not a meeting (265) or a range (260-267)")
        meetings += span
    return tuple(meetings)


def _expected(entry: str) -> Expected:
    parts = _ENTRY.fullmatch(entry)
    assert parts, "every part of the pattern is optional"
    given = _value(parts["value"].strip())
    if parts["meetings"]:
        meetings = read_meetings(parts["meetings"])
        given["includes" if parts["most"] else "meetings"] = meetings
    return Expected.model_validate(given | {"at_most": parts["most"]})


def _value(text: str) -> dict[str, object]:
    if number := _FIGURE.fullmatch(text.replace(",", ".").replace("−", "-")):
        within = {"tolerance": number["tolerance"]} if number["tolerance"] else {}
        return {"value": float(number["figure"]), "signed": not text[0].isdigit(), **within}
    if any(map(str.isdigit, text)):
        raise ValueError(f"{text!r} is not a result like 2 at 150 151, -25, yes or a name")
    return {"value": YES_NO.get(fold(text), text or None)}
