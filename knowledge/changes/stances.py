"""Where the Copom stands on the neutral rate and on the risks. What is in doubt is absent."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Literal

from knowledge.decimals import to_number
from knowledge.documents.model import Document, Passage
from knowledge.facts.corpus import Corpus
from knowledge.facts.meeting import PROJECTIONS_SINCE
from knowledge.facts.model import Sourced
from knowledge.facts.sentences import Sentence, sentences_with
from knowledge.index.terms import terms
from knowledge.text import fold

RiskSide = Literal["up", "down"]
Skew = Literal["up", "down", "symmetric"]
Balance = Skew | Literal["two_sided"]
"""`two_sided` names risks both ways and no skew, which is not to call them symmetric."""

_OPPOSITE: dict[RiskSide, RiskSide] = {"up": "down", "down": "up"}
_NOT_THE_COMMITTEES_VIEW = re.compile(
    r"\b(?:(?:um|dois|tres|alguns|varios|outros?|tais|ess?es?) membros?|minoria|analistas|debate se"
    r"|discutiram|debateram|caso|se houver|nao|sem|deix\w+ de|poderia\w*|alternativos?)\b"
)
_NEUTRAL = r"(?:taxa|juros?)(?: de juros| real| reais)* neutr[ao]s?"
_SETS_NEUTRAL = re.compile(
    r"(?:comite|copom)\b[^.;]{0,50}\b"
    r"(?P<verb>(?:elev|aument|reduz|revis|alter|ajust|atualiz)(?:ou|iu|ar|ir)|mante(?:r|ve|m))\b"
    rf"[^,;]{{0,50}}{_NEUTRAL}(?P<rest>.*?)(?:, mas |;|$)"
)
_FIGURE = re.compile(r"\b(?:para|em) (\d+(?:,\d+)?) ?%")
_ASYMMETRIC = re.compile(r"assimetri|maior peso|preponderante")
_SYMMETRIC = re.compile(r"balanco de riscos[^,;]{0,40} (?:simetrico|equilibrado|neutro)\b")
_TWO_SIDED = re.compile(r"ambas as direcoes|tanto de alta quanto de baixa")
_SKEWS: dict[RiskSide, re.Pattern[str]] = {
    "up": re.compile(r"assimetri[^,;]{0,50}(?:altista|para cima|inflacao mais elevada)"),
    "down": re.compile(r"assimetri[^,;]{0,50}(?:baixista|para baixo|inflacao mais baixa)"),
}
_EFFECTS: dict[RiskSide, re.Pattern[str]] = {
    "up": re.compile(r"^entre os riscos (?:de alta|altistas)|acima do projetado"),
    "down": re.compile(
        r"^entre os riscos (?:de baixa|baixistas)|desinflacao mais rapida"
        r"|trajetoria[\w ]{0,25} abaixo d"
    ),
}
_OPENS_A_SIDE = re.compile(r"entre os riscos |por (?:um|outro) lado")
_INTRODUCES = re.compile(r"fatores de risco|riscos (?:domesticos )?para o cenario basico")
_NUMERAL = re.compile(r"(?<!risco )\([ivx]+\) ")
_TAIL = re.compile(r"(?:[;,.]| e| ou| e da)+$")
_LEAD = re.compile(r"(?:Por (?:um|outro) lado|Adicionalmente), ")
_CONSEQUENCE = re.compile(r",? (?:podem?|poderiam?|produziriam?) ")
_ALTERNATIVE = re.compile(r",? ou (?!\w+em? )|, (?=[ao]s? )")  # but not "que pressionem ou piorem"
_SAME_RISK = 0.3


@dataclass(frozen=True)
class Risk:
    identity: str  # "up-264-3", its side, first meeting and place: the same while it stays listed
    side: RiskSide
    text: str  # its words in the passage
    passage: Passage
    since: int  # the meeting from which it has been listed without a break
    first_text: str  # its words then


def neutral_rate(corpus: Corpus, meeting: int) -> Sourced[float] | None:
    """The real neutral rate in the models, with the last sentence to have given that figure."""
    return corpus.derived(_neutral_rates).get(meeting)


def risk_skew(corpus: Corpus, meeting: int) -> Sourced[Skew] | None:
    """Only where the committee itself says so at that meeting."""
    found = risk_balance(corpus, meeting)
    return Sourced(found.value, found.passage) if found and found.value != "two_sided" else None


def risk_balance(corpus: Corpus, meeting: int) -> Sourced[Balance] | None:
    return corpus.derived(_balances).get(meeting)


def risks(corpus: Corpus, meeting: int) -> tuple[Risk, ...]:
    """Empty unless both sides of the list can be read."""
    return corpus.derived(_risk_lists).get(meeting, ())


def recent_meetings(corpus: Corpus) -> list[int]:
    """The documents took their present form, with its list of risks, in July 2016."""
    return [m for m in corpus.meetings if corpus.calendar.days[m] >= PROJECTIONS_SINCE]


def _neutral_rates(corpus: Corpus) -> dict[int, Sourced[float] | None]:
    rates: dict[int, Sourced[float] | None] = {}
    rate = None
    for meeting in recent_meetings(corpus):
        documents = corpus.documents_of(meeting)
        for text, passage in (s for doc in documents for s in sentences_with(doc, ["neutr"])):
            found = _SETS_NEUTRAL.search(text)
            if not found or _NOT_THE_COMMITTEES_VIEW.search(text[: found.end("rest")]):
                continue
            figures = set(map(to_number, _FIGURE.findall(found["rest"])))
            if len(figures) == 1:
                rate = Sourced(figures.pop(), passage)
            elif not found["verb"].startswith("mant"):
                rate = None  # it moved, and we can't read to where
        rates[meeting] = rate
    return rates


def _balances(corpus: Corpus) -> dict[int, Sourced[Balance] | None]:
    return {meeting: _balance(corpus, meeting) for meeting in recent_meetings(corpus)}


def _balance(corpus: Corpus, meeting: int) -> Sourced[Balance] | None:
    said = [
        sentence
        for document in corpus.documents_of(meeting)
        for sentence in sentences_with(document, ["risco"])
        if "risco" in sentence.text and not _NOT_THE_COMMITTEES_VIEW.search(sentence.text)
    ]
    listed = risks(corpus, meeting)
    skews: list[Sourced[Balance]] = [
        Sourced(skew, sentence.passage) for sentence in said if (skew := _skew(sentence, listed))
    ]
    if skews:
        return skews[0] if len({skew.value for skew in skews}) == 1 else None
    if any(_ASYMMETRIC.search(text) for text, _ in said):
        return None
    both_ways = next((passage for text, passage in said if _TWO_SIDED.search(text)), None)
    return Sourced("two_sided", both_ways) if both_ways else None


def _skew(sentence: Sentence, listed: Sequence[Risk]) -> Skew | None:
    """A bare "assimetria" leans the way of the risks that it speaks of."""
    if _SYMMETRIC.search(sentence.text):
        return "symmetric"
    if not _ASYMMETRIC.search(sentence.text):
        return None
    sides = {side for side, pattern in _SKEWS.items() if pattern.search(sentence.text)}
    if not sides and "ultimos riscos" in sentence.text:
        sides = {risk.side for risk in listed[-1:]}
    sides = sides or {r.side for r in listed if r.passage.paragraph is sentence.passage.paragraph}
    return sides.pop() if len(sides) == 1 else None


def _risk_lists(corpus: Corpus) -> dict[int, tuple[Risk, ...]]:
    lists: dict[int, tuple[Risk, ...]] = {}
    for meeting in recent_meetings(corpus):
        listed = next(filter(None, map(_listed, corpus.documents_of(meeting))), [])
        lists[meeting] = tuple(_continued(listed, lists.get(meeting - 1, ())))
    return lists


def _listed(document: Document) -> list[Risk]:
    runs = list(_runs(document))
    if len(runs) != 2:
        return []
    first, second = (
        {side for side, effect in _EFFECTS.items() if any(effect.search(s.text) for s in run)}
        for run in runs
    )
    opening = first | {_OPPOSITE[side] for side in second}
    if len(opening) != 1:
        return []
    side = opening.pop()
    return [*_items(runs[0], side), *_items(runs[1], _OPPOSITE[side])]


def _runs(document: Document) -> Iterator[list[Sentence]]:
    """Each side's sentences: from "Entre os riscos…" or "Por um lado" to the paragraph's end."""
    sentences = [Sentence(fold(passage.text), passage) for passage in document.sentences()]
    starts = [n for n, sentence in enumerate(sentences) if _OPENS_A_SIDE.match(sentence.text)]
    for start, second in pairwise(starts):
        text = sentences[start].text
        introduced = any(_INTRODUCES.search(s.text) for s in sentences[max(0, start - 1) : start])
        if text.startswith("entre") or (text.startswith("por um") and introduced):
            yield sentences[start:second]
            paragraph = sentences[second].passage.paragraph
            yield [s for s in sentences[second:] if s.passage.paragraph is paragraph]
            return


def _items(run: Sequence[Sentence], side: RiskSide) -> Iterator[Risk]:
    items = [(item, p) for _, p in run for item in _NUMERAL.split(p.text)[1:]]
    for place, (item, passage) in enumerate(items or _unnumbered(run), 1):
        meeting, text = passage.document.meeting, _TAIL.sub("", item.strip())
        yield Risk(f"{side}-{meeting}-{place}", side, text, passage, meeting, text)


def _unnumbered(run: Sequence[Sentence]) -> Iterator[tuple[str, Passage]]:
    """The subjects of the sentences that open a side or add to it."""
    for _, passage in run:
        if lead := _LEAD.match(passage.text):
            subjects = _CONSEQUENCE.split(passage.text[lead.end() :])[0]
            yield from ((subject, passage) for subject in _ALTERNATIVE.split(subjects))


def _continued(listed: Sequence[Risk], before: Sequence[Risk]) -> Iterator[Risk]:
    """Each risk takes the identity of the one that it rewords. The most alike pair up first."""
    pairs = [
        (_likeness(new.text, old.text), new, old)
        for new in listed
        for old in before
        if new.side == old.side and _likeness(new.text, old.first_text)  # or it drifted away
    ]
    earlier: dict[Risk, Risk] = {}
    for likeness, new, old in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _SAME_RISK and new not in earlier and old not in earlier.values():
            earlier[new] = old
    for risk in listed:
        yield replace(earlier.get(risk, risk), text=risk.text, passage=risk.passage)


def _likeness(one: str, other: str) -> float:
    """From 0 to 1. A slowdown at home is not a rewording of one abroad."""
    ours, theirs = (set(terms(text)) - _list_terms() for text in (one, other))
    if not ours & theirs or set(terms("doméstica global")) <= ours ^ theirs:
        return 0
    return sum(len(ours & theirs) / len(each) for each in (ours, theirs)) / 2


@cache
def _list_terms() -> frozenset[str]:
    """What any risk may say of itself and its effect, which doesn't tell one from another."""
    return frozenset(
        terms(
            "pode produzir elevar trajetória inflação prospectiva abaixo acima esperado projetado "
            "cenário horizonte relevante política monetária maior mais possível eventual processo "
            "economia prêmios risco função particular nível inflacionário"
        )
    )
