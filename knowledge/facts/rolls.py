"""The sentences on a vote that we understand to the last word: lists, counts and unanimity."""

import re
from typing import NamedTuple

from knowledge.documents.model import Passage
from knowledge.documents.sentences import unmarked
from knowledge.facts.model import Bias, Dissent, basis_points
from knowledge.facts.moves import ASIDE, PER_YEAR, Move, other_words, read_bias, read_moves
from knowledge.facts.sentences import Sentence
from knowledge.facts.statements import DECIDES, UNANIMOUSLY
from knowledge.text import fold

NAME = r"[A-ZÀ-Ú][\w'’.-]*(?: (?:d[aeo]s? )?[A-ZÀ-Ú][\w'’.-]*)"
_COUNTS = ["zero", "um", "dois", "tres", "quatro", "cinco", "seis", "sete", "oito", "nove"]
COUNT = rf"(\d|{'|'.join(_COUNTS)})"

_NEXT_ROLL = re.compile(r"[.,;] ?(?:e )?(?=[Vv]ot(?:aram|ou) (?:p|contra|a favor)[^:]*:)")
_NAMED_FIRST = re.compile(
    r"(?:Já )?(?:[OoAa]s? (?:[Dd]iretor\w*|membros?) )?(.+?),? (vot(?:aram|ou)\b.*)"
)
# Other ways to say "voted". Away from a list of voters, they may be said of anybody.
_ALSO_VOTED = (
    (r"\b(?:opt(?:aram|ou)|manifest(?:aram|ou)-se)\b", "votaram"),
    (r"^(?:Fic(?:aram|ou) vencid[oa]s?|Divergi(?:ram|u)):?", "votaram contra:"),
    (r"\b(?:fic(?:aram|ou) vencid[oa]s?|divergi(?:ram|u))\b", "votaram contra"),
)
_COMMITTEE = re.compile(r"\b(?:Comitê|Copom|Colegiado)\b|^[OA]s? ")
_CHAIR = re.compile(r" ?\([Pp]residente[\w ]{0,12}\)|, [Pp]residente\b(?! [A-ZÀ-Ú])")
_VOTERS = re.compile(
    r"\b(?:[oa]s? )?(?:seguintes? |demais )?(?:membros?|diretor\w*|integrantes?)"
    rf"(?: do (?:comite|copom))?|\bvot(?:aram|ou)\b|^ja\b|, {UNANIMOUSLY},"
)
_FOR_OR_AGAINST = re.compile(
    r"(?:(?P<against>contra|contrariamente)|por|pela|a favor|favoravelmente|com)"
    r"(?: d?(?:a|es[st]a|tal))?(?: decisao)?"
)
_WISH = re.compile(r"(?:pel[ao]|por|a favor d[aeo]) (?:uma? )?(.*)")
_BIAS_WORDS = re.compile(r",? (?:com|sem) (?:indicacao de )?vies(?: de \w+)?")
_TALLY = re.compile(
    rf"\bpor (?:maioria de )?{COUNT} (?:votos )?(?:a favor e|favoraveis e|contra|a|x) {COUNT}\b"
    r"(?: votos?)?(?: contra(?:rios?)?)?(?P<wish> (?:pel[ao]|por) (?:[^,]|,\d)*)?"
)
# As in "por quatro a dois a um", or "…, dois pela manutenção e um pela alta".
_THIRD_COUNT = re.compile(rf"(?:,| e| a| x) {COUNT}(?: pel[ao]| por|,? ?$|[,.](?!\d))")
_LOSING_VOTES = re.compile(
    rf"os? (?:{COUNT} )?votos? (?:contrari|discordante|divergente|vencido)\w* fo(?:i|ram) (.*)"
)
_UNANIMOUS_BEFORE = re.compile(
    rf"(?:(?:^\W*|, |copom |comite ){UNANIMOUSLY},? (?:o (?:copom|comite) )?{DECIDES}"
    rf"|{DECIDES}(?:{ASIDE})?(?: \w+r)?,? {UNANIMOUSLY})(?:(?!{DECIDES}).)*?(?:%|taxa|selic)"
)
_UNANIMOUS_AFTER = re.compile(rf"%{PER_YEAR}(?:,? (?:sem|com) vies[\w ]*)?,? {UNANIMOUSLY}\W*$")
_UNANIMOUS_APART = re.compile(
    rf"(?:a|es[st]a) (?:decisao|votacao)(?: do (?:copom|comite))? foi "
    rf"(?:unanime|(?:tomada |aprovada |adotada )?{UNANIMOUSLY})"
    r"(?: pel\w+ (?:membros(?: do (?:comite|copom))?|comite|copom))?\W*"
    r"|todos os membros(?: do (?:comite|copom))? votaram (?:por es[st]a|pela) decisao\W*"
)


class Roll(NamedTuple):
    """Some voters, and what they voted for."""

    wish: Dissent
    direction: int | None = None
    backs: bool | None = None  # where the words say so: "por essa decisão", "contra"


class Tally(NamedTuple):
    won: int
    lost: int
    wish: Roll | None  # the losers'
    rest: str  # of the sentence
    passage: Passage


def read_rolls(sentence: Sentence, previous: float | None, *, after_a_list: bool) -> list[Roll]:
    """Its lists of voters: none, unless the sentence is nothing but such lists."""
    rolls, text = [], unmarked(sentence.passage.text)
    for wording, plainly in _ALSO_VOTED if after_a_list else ():
        text = re.sub(wording, plainly, text)
    for clause in _NEXT_ROLL.split(text):
        words, colon, listed = clause.partition(":")
        if not colon and (named_first := _NAMED_FIRST.fullmatch(clause)):
            listed, words = named_first.groups()
        names, words = _names(listed), fold(words)
        wish = " ".join(_VOTERS.sub("", words).split()).strip(' ,."“”')
        roll = read_wish(wish, names, sentence.passage, previous)
        if not (names and roll and re.search(r"\bvot(?:aram|ou)\b", words)):
            return []
        rolls.append(roll)
    return rolls


def read_wish(
    words: str, names: tuple[str, ...], passage: Passage, previous: float | None
) -> Roll | None:
    """What was voted for, if the words say one thing and no more."""
    if side := _FOR_OR_AGAINST.fullmatch(words):
        return Roll(Dissent(names, None, None, None, passage), backs=not side["against"])
    wish = _WISH.fullmatch(_BIAS_WORDS.sub("", words))
    move, *others = read_moves(wish[1] if wish else "")
    if not wish or others or not move.verb or move.verb[0] or other_words(wish[1][move.verb[1] :]):
        return None
    return wish_for(move, names, passage, previous, read_bias(words))


def wish_for(
    move: Move,
    names: tuple[str, ...],
    passage: Passage,
    previous: float | None,
    bias: Bias | None = None,
) -> Roll | None:
    """The move as a rate and as a step, whichever of them was given. None if it is at odds."""
    rate, change = move.level.rate if move.level else None, move.step_bp
    if previous is not None and rate is not None:
        change = basis_points(rate, previous)
        if not move.fits(change):
            return None
    elif previous is not None and change is not None:
        rate = round(previous + change / 100, 4)
    return Roll(Dissent(names, rate, change, bias, passage), move.direction)


def read_tally(sentence: Sentence, previous: float | None) -> Tally | None:
    """From a sentence such as "…por cinco votos a favor e três pela manutenção"."""
    text, passage = sentence
    if not (found := _TALLY.search(text)):
        return None
    # After "por cinco votos a dois", a "pela…" is what the winners chose.
    words = found["wish"] if " e " in text[found.end(1) : found.start(2)] else None
    wish = read_wish(words.strip(' ."”'), (), passage, previous) if words else None
    end = found.end() if wish or not found["wish"] else found.start("wish")
    rest = text[: found.start()] + text[end:]
    # A count that is left over is left in sight, as a vote that we couldn't read.
    return Tally(count(found[1]), count(found[2]), wish, _THIRD_COUNT.sub(" votos", rest), passage)


def read_losing_votes(sentence: Sentence, lost: int, previous: float | None) -> Roll | None:
    """From a sentence such as "Os dois votos contrários foram pela manutenção"."""
    found = _LOSING_VOTES.fullmatch(sentence.text)
    if not found or count(found[1] or ("1" if sentence.text[1] == " " else str(lost))) != lost:
        return None
    return read_wish(found[2].strip(' ."”'), (), sentence.passage, previous)


def calls_unanimous(sentence: Sentence, *, states_decision: bool) -> bool:
    """Only of the decision itself: a split committee may still "avaliar unanimemente"."""
    if states_decision:
        return bool(
            _UNANIMOUS_BEFORE.search(sentence.text) or _UNANIMOUS_AFTER.search(sentence.text)
        )
    return bool(_UNANIMOUS_APART.fullmatch(sentence.text))


def count(word: str) -> int:
    return int(word) if word.isdigit() else _COUNTS.index(word)


def _names(listed: str) -> tuple[str, ...]:
    """Empty unless every item is a name, and the list is closed by its one "e"."""
    first, *last = re.split(r"[,;]? e ", _CHAIR.sub("", listed).strip(' ."“”'))
    names = (*re.split(r"[,;] ?", first), *last)
    closed = len(last) == 1 or (not last and (len(names) == 1 or "." in listed[-3:]))
    people = all(re.fullmatch(f"{NAME}+", name) and not _COMMITTEE.search(name) for name in names)
    return names if closed and people else ()
