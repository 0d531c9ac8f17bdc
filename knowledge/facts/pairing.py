"""Pairs the percentages of a folded sentence with the periods that they are for."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from knowledge.decimals import to_number
from knowledge.facts.moves import NUMBER
from knowledge.periods import quarter_key

_QUARTERS = {
    word: quarter
    for words in ("primeiro segundo terceiro quarto", "i ii iii iv", "1 2 3 4")
    for quarter, word in enumerate(words.split(), start=1)
}
_ORDINAL = rf"(?:{'|'.join(_QUARTERS)})"
QUARTER = (
    rf"(?:{_ORDINAL}(?:\.?[o°])?\.? ?tri(?:mestre|m)?\.? ?(?:(?:de |/ ?)?20|/ ?)\d\d"
    r"|[1-4][o°]? ?[tq][ /]?(?:20)?\d\d|(?:[tq][1-4]|i{1,3}|iv)[ ./-]20\d\d"
    r"|20\d\d(?:[./:-](?:i{1,3}|iv)|[ ./:-]?[tq][1-4]))"
)
PERIOD = rf"\b(?:{QUARTER}|20\d\d(?![./:-]\w)|ano corrente)\b"
_PERIOD = re.compile(PERIOD)
_HEADING = re.compile(
    rf"(?:(?:projecao|ipca|ano|de|em|para|horizonte relevante)\W* )*\(?({PERIOD})"
    r"(?: \(?horizonte relevante)?\W*"
)
_BEFORE_PERIOD = re.compile(
    r"(?:\b(?:para|em|n?o|ao)(?: os?)?|(?:inflacao|ipca|\banos?|calendario) de|calendario) $"
)
_PERIOD_LIST = re.compile(r"(?:,|,? e) (?:de |para |em )?(?:o )?")

_PERCENT = re.compile(rf"(?<![\d,.])(?P<number>[-−–]?{NUMBER}) ?%(?! ?(?:a\. ?a|ao ano))")
_BEFORE_VALUE = re.compile(
    r"(?:\b(?:em|para|e|sao|foi|atinge|atingem|aproximadamente|respectivamente,)"
    r"|\b(?:torno|redor|cerca|e|sao|foi|foram|variacao) de|\d,"
    r"|(?<!meta de )(?<!meta para a )(?<!meta para o )(?:inflacao|ipca|projecao) de) $"
)
_AROUND_TARGET = re.compile(r"em torno da meta de $")
_BOUND = re.compile(r"\b(?:acima|abaixo) de $")
_VALUE_LIST = re.compile(r"(?:,|,? e) (?:de )?")
_ASIDE = re.compile(r"\([^()]*\)")
_LOOKBACK = 30


class _Run(NamedTuple):
    """A list in the sentence ("2026, 2027 e 2028"), of periods or of values."""

    start: int
    periods: Sequence[str] = ()
    values: Sequence[float | None] = ()  # None is a bound ("abaixo de 4,5%"), which isn't a figure


class Figure(NamedTuple):
    scenario: int  # its place among those that the sentence names
    period: str
    value: float


def period_key(words: str, year: int) -> str:
    """The key "2028Q1" for "primeiro trimestre de 2028", "1o tri 2028", "1t28" or "2028.i"."""
    if words == "ano corrente":
        return str(year)
    if words.isdigit():
        return words
    *_, digits = re.findall(r"\d{2,}", words)
    ordinal = re.search(rf"{_ORDINAL}(?![iv])", words.replace(digits, "").replace("tri", "", 1))
    return quarter_key(2000 + int(digits[-2:]), _QUARTERS[ordinal[0]]) if ordinal else words


def find_period(heading: str, year: int) -> str | None:
    """The period that a column's heading names. "2028.2" or "jun/2028" is not the year 2028."""
    found = _HEADING.fullmatch(heading)
    return period_key(found[1], year) if found else None


def first_figure_at(text: str) -> int | None:
    found = _PERCENT.search(text)
    return found.start() if found else None


def read_figures(
    text: str, year: int, *, scenarios: int = 1, implied: str | None = None, target: bool = False
) -> list[Figure]:
    """Nothing, unless every value finds its period.

    `implied` is the period of a sentence that names none. With `target`, "em torno da meta de
    4,5%" counts as a figure.
    """
    text = _ASIDE.sub("", text)
    period_runs, value_runs = list(_period_runs(text, year)), list(_value_runs(text, target))
    if not period_runs and implied:
        period_runs = [_Run(0, periods=[implied])]
    if scenarios > 1:
        return _by_scenario(period_runs, value_runs, scenarios)
    runs = sorted(period_runs + value_runs, key=lambda run: run.start)
    if len(runs) % 2:
        return []
    figures = []
    for one, other in zip(runs[::2], runs[1::2], strict=True):
        periods, values = [*one.periods, *other.periods], [*one.values, *other.values]
        if len(values) == 1:
            values *= len(periods)
        if not periods or len(periods) != len(values):
            return []
        figures += [Figure(0, p, v) for p, v in zip(periods, values, strict=True) if v is not None]
    return figures


def _by_scenario(period_runs: list[_Run], value_runs: list[_Run], scenarios: int) -> list[Figure]:
    """One period, with a value for each scenario or one for them all."""
    periods = [period for run in period_runs for period in run.periods]
    values = [value for run in value_runs for value in run.values]
    if len(values) == 1:
        values *= scenarios
    if len(periods) != 1 or len(values) != scenarios:
        return []
    return [Figure(at, periods[0], value) for at, value in enumerate(values) if value is not None]


def _period_runs(text: str, year: int) -> Iterator[_Run]:
    for found in _lists(_PERIOD, _PERIOD_LIST, text):
        if _BEFORE_PERIOD.search(_before(found[0])):
            yield _Run(found[0].start(), periods=[period_key(match[0], year) for match in found])


def _value_runs(text: str, target: bool) -> Iterator[_Run]:
    """A percentage counts only after words that give a level, so a target or an old value don't."""
    for found in _lists(_PERCENT, _VALUE_LIST, text):
        before = _before(found[0])
        if _BOUND.search(before):
            yield _Run(found[0].start(), values=[None])
        elif _BEFORE_VALUE.search(before) or (target and _AROUND_TARGET.search(before)):
            yield _Run(found[0].start(), values=[to_number(match["number"]) for match in found])


def _lists(item: re.Pattern[str], joint: re.Pattern[str], text: str) -> list[list[re.Match[str]]]:
    lists: list[list[re.Match[str]]] = []
    for match in item.finditer(text):
        if lists and joint.fullmatch(text, lists[-1][-1].end(), match.start()):
            lists[-1].append(match)
        else:
            lists.append([match])
    return lists


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - _LOOKBACK) : match.start()]
