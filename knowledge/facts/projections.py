"""The Copom's projections and the Focus figures that it quotes, read sentence by sentence.

Each sentence yields claims (whose figure, which scenario, which period). A document that makes
two different claims about one thing makes none; between documents, the comunicado comes first.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from knowledge.decimals import to_number
from knowledge.documents.model import Document, Paragraph, Passage
from knowledge.facts.horizon import read_horizon, read_horizon_years
from knowledge.facts.model import Figures, PriceIndex, RatePath, Scenario, ScenarioName, Sourced
from knowledge.facts.moves import NUMBER
from knowledge.facts.pairing import find_period, first_figure_at, read_figures
from knowledge.facts.scenarios import exchange_rates, is_single_rate, mentioned_scenarios
from knowledge.facts.sentences import Sentence, sentences_with
from knowledge.periods import canonical, period_end
from knowledge.text import fold

T = TypeVar("T")
Projected = PriceIndex | Literal["focus", "fx"]

_CUES = ("cenário", "proje", "expectativas", "horizonte", "ipca", "câmbio")
_SAME_SCENARIO = re.compile(r"\b(?:n?es[st]e|tal)(?: mesmo)? cenario|essas hipoteses|^tambem supoe")
_WHOSE = re.compile(r"(expectativas?)|proje[ct]")
_INFLATION = re.compile(r"inflacao|ipca")
_INDEXES: dict[str, PriceIndex] = {"livres": "free", "administrados": "administered"}
_CONTINUES = re.compile(r"(?:ja )?(?:para 20\d\d,|as? (?:projec|expectativa)\w+ para 20)")
_OTHER_MATTER = re.compile(
    r"\bpib\b|crescimento|hiato|desemprego|neutra|nucleo|subjacente|servicos|aliment|tarifas de"
    r"|implicita|probabilidade de|\bseriam?\b|\bexercicio|estados unidos|\beua\b"
)
_TOPIC = re.compile(r"(juros|selic|petroleo|brent)|proje|inflacao|ipca|constante|inalterad|focus")
_HORIZON = re.compile(r"horizonte relevante|seis trimestres a frente")
_CELL = re.compile(rf"([-−–]?{NUMBER}) ?%?")
_ROW = re.compile(r"(?:ipca|precos)\W*(?:precos )?(livres|administrados)?\W*")


@dataclass(frozen=True)
class Outlook:
    scenarios: tuple[Scenario, ...] = ()
    focus_ipca: Figures = field(default_factory=dict)
    horizon: Sourced[str] | None = None
    horizon_years: Sourced[tuple[str, ...]] | None = None


class _Claim(NamedTuple):
    scenario: ScenarioName | None  # None: the text names none, so the headline
    subject: Projected
    period: str
    figure: Sourced[float]


def read_outlook(documents: Sequence[Document]) -> Outlook:
    readers = [_ProjectionReader(document) for document in documents]
    paths = _rate_paths(readers)
    headline = next((name for name, path in paths.items() if path == "focus"), None)
    claims: dict[tuple[object, ...], _Claim] = {}
    for reader in readers:
        claims = _undisputed(reader.claims, headline) | claims

    def figures(scenario: ScenarioName | None, subject: Projected) -> dict[str, Sourced[float]]:
        found = {c.period: c.figure for c in claims.values() if c[:2] == (scenario, subject)}
        return found if subject == "fx" else {p: found[p] for p in sorted(found, key=period_end)}

    scenarios = (
        Scenario(
            name,
            paths[name],
            ipca=figures(name, "ipca"),
            free=figures(name, "free"),
            administered=figures(name, "administered"),
            fx=figures(name, "fx").get(""),
            fx_path=_first(reader.fx_paths.get(name) for reader in readers),
            likeliest=any(name in reader.likeliest for reader in readers),
        )
        for name in sorted(paths, key=lambda name: name != headline)
    )
    return Outlook(
        tuple(scenario for scenario in scenarios if scenario.ipca or scenario.fx),
        figures(None, "focus"),
        _first(reader.horizon for reader in readers),
        _first(reader.horizon_years for reader in readers),
    )


class _ProjectionReader:
    """Reads one document in order, remembering the scenario and subject under discussion."""

    def __init__(self, document: Document) -> None:
        sentences = list(sentences_with(document, _CUES))
        self._year = document.date.year
        self.horizon = read_horizon(sentences, self._year)
        self.horizon_years = read_horizon_years(sentences)
        self.claims: list[_Claim] = []
        self.rate_paths: dict[ScenarioName, RatePath] = {}
        self.fx_paths: dict[ScenarioName | None, Passage] = {}
        self.likeliest: set[ScenarioName | None] = set()
        self._last_named: list[ScenarioName | None] = [None]
        self._scenarios: list[ScenarioName | None] = [None]
        self._subject: Projected | None = None
        for sentence in sentences:
            self._read(sentence)

    def _read(self, sentence: Sentence) -> None:
        text, passage = sentence
        if passage.paragraph.rows:
            if passage.start == 0:
                self.claims += self._table_claims(passage.document, passage.paragraph)
            return
        if passage.start == 0:
            self._scenarios, self._subject = [None], None
        self._follow_scenario(text)
        self._read_exchange_rate(sentence)
        self._subject = _subject_of(text, self._subject)
        if self._subject:
            self.claims += self._sentence_claims(sentence, self._subject)

    def _follow_scenario(self, text: str) -> None:
        if mentions := mentioned_scenarios(text):
            self._scenarios = self._last_named = [mention.name for mention in mentions]
            self.rate_paths = {name: path for name, path in mentions if path} | self.rate_paths
        elif _SAME_SCENARIO.search(text):
            self._scenarios = self._last_named
        if "de maior probabilidade" in text and len(self._scenarios) == 1:
            self.likeliest.update(self._scenarios)

    def _read_exchange_rate(self, sentence: Sentence) -> None:
        text, passage = sentence
        rates = exchange_rates(text)
        if not rates or len(self._scenarios) > 1:
            return
        if is_single_rate(text):
            self.claims.append(_Claim(self._scenarios[0], "fx", "", Sourced(rates[0], passage)))
        else:
            self.fx_paths.setdefault(self._scenarios[0], passage)

    def _sentence_claims(self, sentence: Sentence, subject: Projected) -> Iterator[_Claim]:
        text, passage = sentence
        scenarios = [None] if subject == "focus" else self._scenarios
        implied = self.horizon.value if self.horizon and _HORIZON.search(text) else None
        for at, period, value in read_figures(
            text, self._year, scenarios=len(scenarios), implied=implied, target=subject == "ipca"
        ):
            yield _Claim(scenarios[at], subject, period, Sourced(value, passage))

    def _table_claims(self, document: Document, table: Paragraph) -> Iterator[_Claim]:
        """A table belongs to the scenario of its caption, which is the last one named."""
        whole = document.whole(table)
        named = [mention.name for mention in mentioned_scenarios(fold(table.text))]
        scenario, *others = named or self._last_named
        headings: list[str] = []
        periods: list[str | None] = []
        for label, *cells in ([" ".join(fold(cell).split()) for cell in r] for r in table.rows):
            row = _ROW.fullmatch(label)
            if not row:
                # A heading may take two rows, with "1º tri" over "2028" or under it.
                above = headings if len(headings) == len(cells) else [""] * len(cells)
                headings = [f"{a} {cell}".strip() for a, cell in zip(above, cells, strict=True)]
                periods = [find_period(heading, self._year) for heading in headings]
            elif not others and len(cells) == len(periods) == len(set(periods)):
                for period, cell in zip(periods, cells, strict=True):
                    if period and (number := _CELL.fullmatch(cell)):
                        figure = Sourced(to_number(number[1]), whole)
                        yield _Claim(scenario, _INDEXES.get(row[1], "ipca"), period, figure)


def _subject_of(text: str, previous: Projected | None) -> Projected | None:
    """Whose figures a sentence gives, and of what, going by the words before the first of them."""
    start = first_figure_at(text)
    if start is None or _OTHER_MATTER.search(text) or _is_an_assumption(text[:start]):
        return None
    indexes = [word for word in _INDEXES if word in text]
    opening = text[: text.rindex("%")]
    speakers = {bool(found[1]) for found in _WHOSE.finditer(opening)}
    if indexes:
        certain = len(indexes) == 1 and indexes[0] in text[:start] and True not in speakers
        return _INDEXES[indexes[0]] if certain else None
    if previous and _CONTINUES.match(text) and "cenario" not in text and "copom" not in text:
        return previous if previous == "focus" or True not in speakers else None
    if speakers == {True}:
        surveyed = "focus" in text or "pesquisa" in text
        return "focus" if surveyed and _INFLATION.search(text) else None
    if True in speakers and "projecao do copom" not in text:
        return None
    if speakers and (_INFLATION.search(text) or "copom" in text or "cenario" in text):
        return "ipca"
    return "ipca" if "cenario" in text and (previous == "ipca" or "inflacao" in text) else None


def _is_an_assumption(opening: str) -> bool:
    """Whether the last thing named before a figure is the Selic's path or the price of oil."""
    topics = _TOPIC.findall(opening)
    return bool(topics and topics[-1])


def _rate_paths(readers: Sequence[_ProjectionReader]) -> dict[ScenarioName, RatePath | None]:
    """Each scenario with figures, in order, and the Selic path that its words or name imply."""
    claims = [claim for reader in readers for claim in reader.claims]
    named = [claim.scenario for claim in claims if claim.scenario]
    names: dict[ScenarioName, None] = dict.fromkeys(named or ["reference"])
    # Beside a market scenario, as until January 2017, the reference one held the Selic constant.
    implied: dict[ScenarioName, RatePath | None] = {
        "reference": "constant" if "market" in names else "focus",
        "constant": "constant",
        "alternative": None,
    }
    said = {name: _first(reader.rate_paths.get(name) for reader in readers) for name in names}
    return {name: path or implied.get(name, "focus") for name, path in said.items()}


def _undisputed(
    claims: Iterable[_Claim], headline: ScenarioName | None
) -> dict[tuple[object, ...], _Claim]:
    grouped: defaultdict[tuple[object, ...], list[_Claim]] = defaultdict(list)
    for claim in claims:
        if claim.subject != "focus":
            claim = claim._replace(scenario=claim.scenario or headline)
        grouped[claim.scenario, claim.subject, canonical(claim.period)].append(claim)
    return {
        key: same[0] for key, same in grouped.items() if len({c.figure.value for c in same}) == 1
    }


def _first(candidates: Iterable[T | None]) -> T | None:
    return next(filter(None, candidates), None)
