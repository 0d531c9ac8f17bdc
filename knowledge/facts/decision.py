"""The rate that a meeting decided, by agreement among those that give it.

The title, the text, the other document and the Selic history each leave some rates possible. The
decision is the one that is left by all. Its direction follows from the rate before it.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from knowledge.documents.model import Document, Passage
from knowledge.facts.model import Bias, Sourced, Withheld, basis_points
from knowledge.facts.moves import Move, read_bias
from knowledge.facts.sentences import Sentence, sentences_with
from knowledge.facts.statements import MINORITY_CLAUSE, Statement, read_statements, read_title

_LARGEST_STEP_BP = 300  # the largest since 1999; a larger one is taken for a misprint
_NEARLY_A_STATEMENT = re.compile(r"decid|deliber|(?:selic|juros).*(?:%|ponto|por cento)")
_ADOPTS_BIAS = re.compile(r"(?:adocao|adotar|estabelecer|introduzir) (?:\w+ ){0,2}vies")


@dataclass(frozen=True)
class Decision:
    rate: float | None
    previous: float | None  # as given or, failing that, as the stated step implies
    sentences: tuple[Sentence, ...]  # all that state it or, if it is in doubt, that seem to
    doubt: Withheld | None = None
    conflict: str | None = None

    @property
    def stated(self) -> Sourced[float] | None:
        if self.rate is None or not self.sentences:
            return None
        return Sourced(self.rate, self.sentences[0].passage)


class _Witness(NamedTuple):
    document: Document
    title: Move
    statements: list[Statement]

    def rates(self, previous: float | None) -> set[float]:
        """Those that it leaves possible; none if it has neither a title's nor a plain rate."""
        plain = {s.rate for s in self.statements if s.plain and s.rate is not None}
        given = plain | ({self.title.level.rate} if self.title.level else set())
        # An unchanged rate, on one sentence's word alone, may be a recap of the last meeting.
        if plain and (self.title.level or previous not in plain):
            return given
        announced = [s for s in self.statements if s.announces]
        confirmed = previous not in given and any(s.rate in given for s in announced)
        telling = announced if confirmed else self.statements
        others = {statement.rate for statement in telling}
        if previous is not None:
            others |= {round(previous + (s.move.step_bp or 0) / 100, 4) for s in telling}
        rivals = (other for other in others if other is not None and other != previous)
        return given | {rival for rival in rivals if any(_is_near(rival, r) for r in given)}


def read_decision(
    documents: Sequence[Document], previous: float | None = None, recorded: float | None = None
) -> Decision:
    """`previous` is the rate before the meeting, and `recorded` the Selic history's for it."""
    witnesses = [_Witness(d, read_title(d), list(read_statements(d))) for d in documents]
    said = {f"the {w.document.kind}": rates for w in witnesses if (rates := w.rates(previous))}
    if recorded is not None:
        said["the Selic history"] = {recorded}
    if not said:
        return _withheld(witnesses, previous)
    agreed = set.intersection(*said.values())
    if len(agreed) != 1:
        told = (f"{who} says {' and '.join(f'{r}%' for r in sorted(said[who]))}" for who in said)
        return _withheld(witnesses, previous, ", but ".join(told))

    rate = agreed.pop()
    stating = [s for witness in witnesses for s in _stating(witness, rate, previous)]
    # A verb that we may have misread doesn't outweigh the figures, if they show a move.
    moves = [witness.title for witness in witnesses] + [
        s.move if s.plain or rate == previous else replace(s.move, direction=None) for s in stating
    ]
    if recorded is None and not stating:
        return _withheld(witnesses, previous)
    if recorded is None and previous is not None and not _lead_to(moves, rate, previous):
        conflict = f"the move that is described doesn't lead from {previous}% to {rate}%"
        return _withheld(witnesses, previous, conflict)
    steps = [move.step_bp for move in moves if move.step_bp is not None]
    if previous is None and len(set(steps)) == 1:
        previous = round(rate - steps[0] / 100, 4)
    return Decision(rate, previous, tuple(dict.fromkeys(s.sentence for s in stating)))


def bias_of(decision: Decision) -> Sourced[Bias] | None:
    """Only beside the decision: elsewhere "viés" is the Fed's, a dissenter's or last month's."""
    for sentence in decision.sentences if decision.stated else ():
        here = sentence.passage
        adopting = [
            other
            for other in sentences_with(here.document, ("viés",))
            if 0 <= other.passage.paragraph.position - here.paragraph.position <= 1
            and _ADOPTS_BIAS.search(other.text)
        ]
        for text, passage in (sentence, *adopting):
            if bias := read_bias(MINORITY_CLAUSE.split(text)[0]):
                return Sourced(bias, passage)
    return None


def _stating(witness: _Witness, rate: float, previous: float | None) -> list[Statement]:
    """Its sentences that give the rate or else a step that leads to it: the surest kind only."""
    found = [statement for statement in witness.statements if statement.rate == rate]
    if not found and previous is not None:
        change = basis_points(rate, previous)
        stepping = (s for s in witness.statements if s.announces and s.rate is None)
        found = [s for s in stepping if s.move.step_bp == change]
    return [s for s in found if s.plain] or [s for s in found if s.announces] or found[:1]


def _lead_to(moves: Sequence[Move], rate: float, previous: float) -> bool:
    change = basis_points(rate, previous)
    credible = _is_near(rate, previous) or any(move.size_bp for move in moves)
    return credible and all(move.fits(change) for move in moves)


def _is_near(rate: float, other: float) -> bool:
    return abs(basis_points(rate, other)) <= _LARGEST_STEP_BP


def _withheld(
    witnesses: Sequence[_Witness], previous: float | None, conflict: str | None = None
) -> Decision:
    likeliest = [
        statement.sentence
        for _, _, statements in witnesses
        for statement in [s for s in statements if s.announces or s.plain]
        or [s for s in statements if s.rate is not None or s.move.size_bp]
        or [s for s in statements if "selic" in s.sentence.text or "copom" in s.sentence.text][:1]
    ]
    sentences = tuple(dict.fromkeys(likeliest))
    passages = tuple(s.passage for s in sentences) or _nearest(w.document for w in witnesses)
    doubt = Withheld("rate", conflict or "no sentence plainly gives the rate", passages)
    return Decision(None, previous, sentences, doubt, conflict)


def _nearest(documents: Iterable[Document]) -> tuple[Passage, ...]:
    """With no statement of the rate, the sentences that come closest to being one."""
    sentences = (sentence for document in documents for sentence in sentences_with(document))
    return tuple(passage for text, passage in sentences if _NEARLY_A_STATEMENT.search(text))[:2]
