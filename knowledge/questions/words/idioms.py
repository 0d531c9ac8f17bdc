"""Turns of phrase, put as the plain tokens that they stand for."""

from dataclasses import replace

from knowledge.questions.words.kinds import BOUNDS, MOVES
from knowledge.questions.words.tokens import Clause, Token
from knowledge.text import fold


def spell_out(clause: Clause, token: Token) -> None:
    after = clause.after(token)
    if token.is_a("group:cycle") and after.is_a(
        "direction", "phase", "begin"
    ):  # "cada ciclo de alta"
        token.kind, token.value, token.plural = "cycle", "", True
    elif token.is_a("from_level"):  # "partiram de uma Selic abaixo de 8%"
        clause.merge(token, after if after.is_a("field") else token, "field", "previous_rate")
    elif previous := _meeting_before(clause, token):
        clause.merge(token, previous, "pace", "faster" if token.value == ">" else "slower")
    elif _is_most_hikes(clause, token):
        hikes = replace(token, kind="direction", value="hike", links=frozenset(), adjacent=True)
        clause.tokens.insert(clause.tokens.index(token) + 1, hikes)
        token.kind = "most"
    elif token.is_a("until") and after.is_a("where") and clause.has("time:year", "time:span"):
        _read_how_far_it_went(clause, token, after)
    elif token.is_a("nearest"):
        token.kind, token.value = "order", "smallest"
        clause.imply("distance")
    elif _is_first_of_its_size(clause, token):
        clause.merge(token, clause.after(token, "that"), "order", "largest")
        clause.take("or_so:>=")
    elif token.is_a("as_much"):  # "a última vez que subiu tanto" is a record
        token.kind, token.value = "order", "largest"
        clause.take("ordinal:-1", "time:relative")
        clause.imply("since_when")


def _read_how_far_it_went(clause: Clause, until: Token, where: Token) -> None:
    """ "Até onde a Selic desceu?" asks for its lowest."""
    move = clause.after(where, "field:rate")
    if move.is_a("direction:hike", "direction:cut") and not clause.has("say", "guidance"):
        clause.merge(until, where, "order", "highest" if move.value == "hike" else "lowest")
        clause.tokens.remove(move)


def _meeting_before(clause: Clause, token: Token) -> Token | None:
    """The end of "cortou menos do que na reunião anterior", which compares each with its own."""
    other = clause.after(token, "what", *MOVES)
    is_previous = other.is_a("time:relative") and other.value.shift == -1
    is_of_a_move = clause.before(token, "time", *BOUNDS).is_a("direction:hike", "direction:cut")
    return other if token.is_a("bigger") and is_of_a_move and is_previous else None


def _is_most_hikes(clause: Clause, token: Token) -> bool:
    """In "qual ciclo teve mais altas" they are hikes; in "as taxas mais altas", the highest."""
    return fold(token.text) == "mais altas" and not (
        clause.before(token).plural and token.follows()
    )


def _is_first_of_its_size(clause: Clause, token: Token) -> bool:
    """Whether it reads "o primeiro desse tamanho desde quando", which asks for a record."""
    is_sized = clause.after(token).is_a("that") and clause.after(token, "that").is_a("field:size")
    return token.is_a("ordinal:1") and is_sized and clause.has("since_when")
