"""What one document says of the rate that was decided: in its title, and in each sentence.

A sentence is plain if every word from its subject to its figure is understood. Only a plain one
can give the rate alone. Any other can at most confirm a rate that another source gives.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from knowledge.clock import MONTHS
from knowledge.documents.model import Document, Passage
from knowledge.facts.moves import ASIDE, RATE_NAME, Move, other_words, read_moves
from knowledge.facts.sentences import Sentence, sentences_with
from knowledge.text import fold

DECIDES = (
    r"(?:decidiu(?:-se)?|decide|decidindo|resolveu|deliberou|optou|aprovou|(?:foi|ficou) decidido"
    r"|decisao (?:do copom )?foi|foi fixada|julgou (?:adequado|apropriado))\b"
)
UNANIMOUSLY = (
    r"(?:por unanimidade(?: de votos)?|unanimemente|de (?:forma|maneira|modo) unanime"
    r"|(?:por|em) (?:votacao|decisao) unanime)"
)
_CUES = ("decid", "decisão", "resolveu", "deliberou", "optou", "reduziu", "fixada")
_DECIDES = re.compile(rf"\b(?:{DECIDES}|(?<=copom )(?:reduziu|elevou|manteve))")
_NAMES_THE_RATE = re.compile(rf"\b{RATE_NAME}")
_OURS = re.compile(r"selic|copom|\bo comite\b(?! federal)|colegiado|taxa basica")
_PAUSE = rf"(?:{ASIDE})?(?: {UNANIMOUSLY}| por \w+ (?:votos )?a \w+| entao| hoje)?,? (?:ainda )?"
_COPOM = r"\bo (?:copom|comite(?: de politica monetaria)?(?: \(copom\))?|colegiado)"
# "…decidiu pausar o ciclo e manter…", but not "…decidiu rejeitar a ideia de pausar e manter…".
_FIRST_CLAUSE = (
    r"(?:(?:(?!\b(?:nao|nem|que|se|(?:de|em|para|a|entre) \w+[aei]r)\b).){1,140}(?:,| e) )?"
)
_LEADS_TO_VERB = re.compile(
    rf"(?:(?:{_COPOM}(?:.*, mas)?{_PAUSE}{DECIDES}|decidiu-se|foi decidido){_PAUSE}{_FIRST_CLAUSE}"
    rf"(?:pel[ao] |por (?:uma? )?|uma? |a )?|lev(?:ou|aram) {_COPOM}{_PAUSE}a (?:uma )?"
    r"|^a (?:meta (?:para a|da) )?taxa selic foi )$"
)
_DID_IT = re.compile(rf"{_COPOM}{_PAUSE}\w+(?:ou|iu|teve)$")
_ENDS_CLAUSE = re.compile(
    r"\W*$|[,;]? (?:e|sem|com|por|ante|\w+ndo|de (?:forma|modo)|em decisao|d?a (?:taxa|meta))\b"
)
_ANOTHER_TIME = re.compile(
    r"\b(?:n[ao]|em)(?: sua)? (?:ultima reuniao|reuniao (?:anterior|passada|seguinte)"
    r"|proximas? reuni)|\bnas proximas reuni|\bcaso\b|(?<!-)\bse (?:confirm|[ao]s? )"
)
_MONTHS = fold(MONTHS["pt"])
_DATE = re.compile(rf"\b(?:{_MONTHS.replace(' ', '|')}|\d{{4}}|\d+a(?= reuniao))\b")
_SINCE = re.compile(r"\b(?:iniciad[oa]|desde|para(?= \d{4})) [^,]*")
_HEDGES = re.compile(r"\b(?:nunca|jamais|talvez|teria|ha \w+ (?:semanas|meses|dias))\b")
_NOT_A_DECISION = re.compile(
    r"alternativa|cenario (?:de ref|com|hibrido)|supoe|\bvot(?:aram|ou)\b|pesquisa focus"
)
_ONLY_SIGNALS = re.compile(r"sinaliz|comunicar|anteve|pretende|\b(?:pode|deve)r(?:a|ia)\b")
MINORITY_CLAUSE = re.compile(r"votos? (?:a favor )?e \w+ (?:votos? )?p|\bvotos? contrari")
_BAND = re.compile(r"\btbc em \d")


class Statement(NamedTuple):
    sentence: Sentence
    move: Move
    announces: bool  # it has a verb of deciding
    plain: bool

    @property
    def rate(self) -> float | None:
        return self.move.level.rate if self.move.level else None


def read_title(document: Document) -> Move:
    """Since late 2016 a comunicado's title gives the decision."""
    title = " ".join(fold(document.title).split())
    moves = read_moves(title) if _NAMES_THE_RATE.search(title) else []
    if len(moves) != 1:
        return Move()
    (move,) = moves
    # "Mantém juros elevados, em 13,75%" doesn't say that the rate is unchanged.
    if move.verb and move.level and other_words(title[move.verb[1] : move.level.start]):
        return replace(move, direction=None)
    return move


def read_statements(document: Document) -> Iterator[Statement]:
    """An ata gives many rates as it goes, so only its sentences with a verb of deciding count."""
    brief = document.kind == "comunicado"
    for sentence in sentences_with(document, () if brief else _CUES):
        text = MINORITY_CLAUSE.split(sentence.text)[0]
        named = bool(_NAMES_THE_RATE.search(text))
        announces = bool(_DECIDES.search(text) and _OURS.search(text))
        reads = (named or brief) if announces else (named and brief)
        if (
            not reads
            or _ANOTHER_TIME.match(text)
            or (not announces and _NOT_A_DECISION.search(text))
        ):
            continue
        for move in _moves_decided(text):
            clause = text[: move.level.end] if move.level else text
            if (named or move.verb) and not _is_signalled(clause):
                plain = named and _is_plain(text, move, document)
                yield Statement(sentence, move, announces, plain)


def read_band_decision(document: Document) -> Passage | None:
    """Before March 1999 the Copom set a band, the TBC and the TBAN, and no Selic target."""
    deciding = [s for s in sentences_with(document, _CUES) if _DECIDES.search(s.text)]
    return next((s.passage for s in reversed(deciding) if _BAND.search(s.text)), None)


def _moves_decided(text: str) -> list[Move]:
    """Figures before the Copom acts are background, if any comes after."""
    acts = _DECIDES.search(text) or re.search(_COPOM, text)
    moves = read_moves(text, acts.start() if acts else 0)
    return moves if moves[0].level or moves[0].size_bp else read_moves(text)


def _is_signalled(clause: str) -> bool:
    verb = _DECIDES.search(clause)
    return bool(_ONLY_SIGNALS.search(clause, verb.end() if verb else 0))


def _is_plain(text: str, move: Move, document: Document) -> bool:
    if not (move.verb and move.level):
        return False
    (start, end), level = move.verb, move.level
    between = re.sub(ASIDE, _unless_it_has_a_figure, text[end : level.start])
    next_clause = text[level.end :].split(" e ")[0]
    day = document.date
    today = {_MONTHS.split()[day.month - 1], str(day.year), f"{document.meeting}a"}
    return bool(
        (_LEADS_TO_VERB.search(text, 0, start) or _DID_IT.search(text, 0, end))
        and not other_words(re.sub(r"\b(?:lev|fix)ando(?:-a)?\b", "", between))
        and not (move.direction and between.endswith(" em "))  # a step, or a level?
        and _ENDS_CLAUSE.match(text, level.end)
        and not _ANOTHER_TIME.search(text[: level.end] + next_clause)
        and not _HEDGES.search(text, 0, level.start)
        and today.issuperset(_DATE.findall(_SINCE.sub("", text[: level.start])))
    )


def _unless_it_has_a_figure(aside: re.Match[str]) -> str:
    return aside[0] if re.search(r"\d|\bnao\b", aside[0]) else " "
