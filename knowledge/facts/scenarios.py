"""The scenarios that a folded sentence names, and the exchange rate that it gives them."""

import re
from typing import NamedTuple

from knowledge.decimals import to_number
from knowledge.documents.model import Document
from knowledge.facts.model import RatePath, Scenario, ScenarioName, Sourced
from knowledge.facts.sentences import sentences_with

_NAMES: dict[str, ScenarioName] = {
    "referencia": "reference",
    "mercado": "market",
    "hibrido": "hybrid",
    "basico": "basic",
    "alternativo": "alternative",
}
_NAME = f"(?:de )?({'|'.join(_NAMES)})"
_MENTION = re.compile(rf"\bcenarios? (?:{_NAME}(?: e (?:no |o )?{_NAME})?|com\b|que supoe)")
_CONSTANT_SELIC = re.compile(
    r"(?:juros|selic)(?: e (?:de )?cambio)?(?: e| permanece| fica)?(?: mantid[ao]s?)?"
    r" (?:constante|inalterad|estavel)"
)
_FOCUS_SELIC = re.compile(r"(?:juros|selic)[^,]{1,60}focus")
_CONSTANT_FX = re.compile(r"cambio constante")
_DOLLAR = re.compile(
    r"(?:r\$ ?/ ?us\$|usd ?/ ?brl|brl ?/ ?usd|r\$) ?(\d{1,2}[.,]\d\d)(?!\d| ?(?:[bm]il|tril))"
    r"|(?<![\d,.])(\d{1,2}[.,]\d\d) (?:r\$ ?/ ?us\$|reais por dolar)"
)
_HELD_OR_STARTING = re.compile(r"constante|inalterad|part(?:e|indo) d|inicia|manutencao")
_OLD_ASSUMPTION = re.compile(
    r"manutencao.{1,110}taxa de cambio (?:em |n?o patamar |proxima )[^$]{0,80}r\$"
)


class ScenarioMention(NamedTuple):
    name: ScenarioName
    rate_path: RatePath | None  # where the sentence says


def mentioned_scenarios(text: str) -> list[ScenarioMention]:
    """One that has no name ("cenário com juros constantes") is named after its assumptions."""
    found = list(_MENTION.finditer(text))
    ends = [match.start() for match in found[1:]] + [len(text)]
    mentions: dict[ScenarioName, ScenarioMention] = {}
    for match, end in zip(found, ends, strict=False):
        description = text[match.end() : end]
        path = _rate_path_in(description)
        names = [_NAMES[word] for word in match.groups() if word]
        for name in names or _named_after(path, description):
            mentions.setdefault(name, ScenarioMention(name, path if len(names) < 2 else None))
    return list(mentions.values())


def _rate_path_in(text: str) -> RatePath | None:
    if _CONSTANT_SELIC.search(text):
        return "constant"
    return "focus" if _FOCUS_SELIC.search(text) else None


def exchange_rates(text: str) -> list[float]:
    quoted = _DOLLAR.findall(text) if "cambio" in text else []
    return [to_number(after or before) for after, before in quoted]


def is_single_rate(text: str) -> bool:
    """Whether the exchange rate is held or is a starting point, rather than a path by year."""
    return len(exchange_rates(text)) == 1 and bool(_HELD_OR_STARTING.search(text))


def read_old_reference(ata: Document) -> Scenario | None:
    """Until mid-2016 the atas gave no projections, only the rates that they held constant."""
    assumed = [
        Sourced(exchange_rates(text)[0], passage)
        for text, passage in sentences_with(ata, ["taxa de câmbio"])
        if _OLD_ASSUMPTION.search(text) and is_single_rate(text)
    ]
    if len({rate.value for rate in assumed}) != 1:
        return None
    return Scenario("reference", "constant", fx=assumed[0])


def _named_after(path: RatePath | None, description: str) -> list[ScenarioName]:
    if path == "focus":
        return ["hybrid" if _CONSTANT_FX.search(description) else "market"]
    return ["constant" if path else "alternative"]
