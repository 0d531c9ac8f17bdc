"""What a sentence that we don't understand may be saying about the vote."""

import re
from typing import Literal

from knowledge.data import load
from knowledge.documents.sentences import unmarked
from knowledge.facts.rolls import COUNT, NAME
from knowledge.facts.sentences import Sentence
from knowledge.facts.statements import DECIDES, UNANIMOUSLY

Hint = Literal["camp", "debate"]
"""A `camp` withholds any tally. A `debate` only stops us from counting lists as the whole vote."""

_VOTES = re.compile(
    r"\bvot(?:os?|ou|aram|ando|antes?)\b|votacao(?! [dn][oa]s? (?!decisao|comite|copom))|placar"
)
DISSENT = re.compile(
    r"vencid|dissid|dissen|discord|\babst[ei]|(?<!ao )(?<!caso )(?<!pelo )contrari|dividid"
    r"|diverg(?!encias? entre (?!os (?:membros|diret)))"
    rf"|\b(?:salvo|exceto) {COUNT}\b|\b\d ?[x×] ?\d\b|\bdivisao"
    r"|\bcontra(?:\W*$|,| \w+ (?:decisao|corte|reducao|elevacao|manutencao|medida))|empat"
    r"|\bop(?:os\b|us|osic)|(?:nao|sem|quase) (?:\w+ ){0,2}(?:unanim|consens)"
    r"|\bpor (?:\w+ )?maioria|majoritari|minoritari|nem todos (?!os (?!membros|diret))"
)
_A_WISH = re.compile(
    r"\b(?:pel[ao]|por uma?) (?:manutencao(?:\W*$| da taxa| da selic| dos juros)"
    r"|(?:reducao|elevacao|corte|alta|aumento) (?:de \d\S* p|da taxa|da selic|maior|menor))"
)
_STANCE = re.compile(
    r"prefer|defend|ressalva|objec|\bapoi(?:os|ou|aram)|\bpropo(?:n|s\b)|opini"
    r"|(?<!essa )\bposic(?:ao|oes)\b"
    r"|^\W*(?:a|es[st]a) decisao(?:,| foi| nao| teve)"
)
_MOVES_THE_RATE = re.compile(
    r"(?:mant|manutenc|redu|cort|elev|alta|aument|ajust|paus)\w*.{0,30}"
    r"(?:selic|juros|taxa|ponto|p\.p|maior|menor)|manutencao|\bcorte\b|\bpausa\b"
)
_ON_DECIDING = re.compile(r"decisao|\bvot[oa][ur]|\bvoto|unanim")

_ALL_MEMBERS = re.compile(r"\b(?:todos )?os membros(?: do (?:comite|copom))?(?!(?: do \w+)?,? que)")
_SOME_MEMBERS = re.compile(
    r"\b(?:membros?|diretor(?:a|es|as)?|integrantes?|dirigentes?|presidente|colegas?|quem)\b"
    r"|\bm(?:aio|ino)ria(?! d[oa]s (?!votos))|participantes? d[ao] (?:reuniao|comite|copom)"
    r"|\bala\b|\b(?:parte|parcela|grupo|restante) d[oa] (?:comite|copom|colegiado|diretoria)"
)
_SOME = re.compile(
    rf"\b(?:{COUNT}(?<!um)(?<!\d)|duas|alguns|outr[oa]s?|demais|restantes)\b"
    r"(?! (?:proxim|reuni|trim|anos|lado))"
)
_SPLIT = re.compile(r"(?:por )?m(?:aio|ino)ria(?: d[oe]s? (?:membros|votos))?|, sem unanimidade")
_PAST_TENSE = re.compile(
    r"\b(?:\w{2,}(?:ou|iu|[aei]ram|avam?)|(?!europeu)\w{3,}eu|(?:qu|\w*f)eriam?|quis|fez|teve)\b"
)
_OURS = re.compile(r"\b(?:o (?:comite|copom|colegiado)|os membros)\b")
_OPENS_A_CLAUSE = r"(?:[,;:]|\b(?i:de|para|por|segundo|que|mas)) "
_NEVER_A_NAME = re.compile(r"\w+(?:mente|-se|coes|dades|mentos|encias)|[\d\W]*|[ivx]+")

_OF_THE_COMMITTEE = re.compile(rf"\bo (?:comite|copom|colegiado),? \w|{DECIDES}")
_OF_THE_CALENDAR = re.compile(r"proxima reuniao|\ba ata\b|\bas notas|se reunir|^\W*(?:brasilia|$)")
_OF_THE_ECONOMY = re.compile(
    r"econom|infla|preco|cenario|ambiente|atividade|mercado|fiscal|global|risco|projec|expectativ"
    r"|credito|cambi|pandemia|conflito|indicador|crescimento|politica|reformas|incerteza|ciclo"
    r"|selic|juros|ipca|hipotese|dados|cautela|horizonte|monetari|\bpib\b"
)
_INSTITUTIONS = re.compile(
    r"(?:Comitê de |Autoridade |Relatório de )(?:Política )?(?:Monetária|Inflação)|Banco Central"
    r"|governo \w+|Comitê|Copom|(?:Taxa )?Selic"
    r"|Focus|Tabela|Brasil\b|Brasília|\w+-\d+|\b[A-Z]{2,}\b"
)
# Places and institutions take an article, and people don't. One capital may only open a sentence.
_PROPER_NAME = re.compile(
    r"(?P<article>\b(?i:(?:[dn]|pel)[oa]s?|a?os?|as|às?) )?"
    rf"(?P<name>{NAME}+|(?<=[\w,;:] )[A-ZÀ-Ú][\w'’]+)"
)

Place = Literal["before the decision", "the decision", "after the decision", "with the lists"]


def hint_in(sentence: Sentence, place: Place, *, opens: bool, split: bool) -> Hint | None:
    """The nearer to the lists of voters, the less a sentence needs to say to be a hint.

    `opens` is whether it may bring a new subject, and `split` whether a minority is known already.
    """
    text = re.sub(UNANIMOUSLY, "", _ALL_MEMBERS.sub("o comite", sentence.text))
    text = _SPLIT.sub("", text) if split else text
    moves, members = _MOVES_THE_RATE.search(text), _SOME_MEMBERS.search(text)
    economic = _OF_THE_ECONOMY.search(text) or sentence.passage.paragraph.role == "table"
    deliberates = moves or members or _ON_DECIDING.search(text)
    somebody = sentence.passage.paragraph.role == "body" and _somebody_acts(sentence, place)
    if place == "before the decision" and economic and not deliberates:
        return "debate" if somebody or DISSENT.search(text) else None
    people, stance = people_in(sentence), _STANCE.search(text)
    listing, others = place == "with the lists", not _OF_THE_COMMITTEE.search(text)
    if (
        _VOTES.search(text)
        or DISSENT.search(text)
        or (people and (stance or listing))
        or (others and not members and _A_WISH.search(text))
    ):
        return "camp"
    some_would_move = moves and _SOME.search(text) and place != "the decision"
    counts = listing and re.search(rf"\b{COUNT} d(?:e|os) ", text)
    accounted = (economic and not others) if listing else (economic or not others)
    unaccounted = opens and not accounted and not _OF_THE_CALENDAR.search(text)
    signs = members, people, somebody, stance, some_would_move, counts, unaccounted
    return "debate" if any(signs) else None


def people_in(sentence: Sentence) -> set[str]:
    text = _INSTITUTIONS.sub("-", unmarked(sentence.passage.text).strip())
    return {m["name"].rstrip(".") for m in _PROPER_NAME.finditer(text) if not m["article"]}


def _somebody_acts(sentence: Sentence, place: Place) -> bool:
    """Whether its subject may be a person, and neither the committee nor the economy.

    A first word has a capital whatever it is, so only one that we know is not a surname.
    """
    text, printed = sentence.text, sentence.passage.text
    first = re.sub(r"^\W*([\w-]*).*", r"\1", text)
    ordinary = first in load("facts/hints")["openers"].split() or _NEVER_A_NAME.fullmatch(first)
    if not (ordinary or _OF_THE_ECONOMY.match(first)):
        return True
    if any(re.search(_OPENS_A_CLAUSE + re.escape(name), printed) for name in people_in(sentence)):
        return True
    # Once the decision is given, the past tense tells of the meeting and no longer of the data.
    subject, *told = _PAST_TENSE.split(text, maxsplit=1)
    known = _OF_THE_ECONOMY.search(subject) or _OURS.search(subject)
    return place == "after the decision" and bool(told) and not known
