"""Words that have two senses, told apart by their company."""

import re

from knowledge.questions.words.idioms import spell_out
from knowledge.questions.words.kinds import AGAINST_FOCUS, COMPARING, MOVES, ROWS, STRANGE, VALUED
from knowledge.questions.words.lexicon import is_past_tense
from knowledge.questions.words.tokens import NOTHING, Clause, Token, use_if
from knowledge.text import fold

_OWNABLE = (
    *(*MOVES, "decision", "vote", "cycle", "phase", "surprise"),
    *("field:tally", "field:bias", "order:highest"),
)
_FALLS = re.compile(r"(?i)ca[ií]|drop|f[ae]ll|cortar|cortou")
_SPLIT_AS_A_VERB = re.compile(r"split (?:the|it|that|this|them|these|those)\b", re.IGNORECASE)
_FORESAW = re.compile(r"(?:ava|ia|ed)m?$")
_NEVER = ("nunca", "jamais", "never")
_PRICES = ("index", "field:projection", "indicator", "field:fx", "field:outturn")


def read_senses(clause: Clause) -> None:
    for token in clause:
        if _is_anothers(clause, token):
            token.kind, token.value = "subject", token.text
        elif any(
            is_idle(clause, token)
            for is_idle in (_only_relates, _is_narrowed, _is_among, _is_light)
        ):
            clause.tokens.remove(token)
    for token in clause:
        readers = (_of_a_move, _of_a_vote, _of_an_expectation, _of_a_change)
        if sense := next(filter(None, (read(clause, token) for read in readers)), ""):
            token.kind, _, token.value = sense.partition(":")
            use_if(clause.before(token, "copom") if sense == "last_for" else NOTHING, "still")
        else:
            spell_out(clause, token)


def came_out(token: Token) -> bool:
    """ "Sair" is to leave, and also to be announced."""
    return token.is_a("leave") and fold(token.text).startswith("sai")


def _is_anothers(clause: Clause, token: Token) -> bool:
    """Whether it reads "a alta da carne" or "a taxa de participação", and is not the Copom's."""
    before, owner = clause.before(token), clause.after(token)
    match token.text.lower():
        case "terminal":  # of one meeting it is what the Copom signalled, which no table has
            return not clause.has("cycle", "phase")
        case "rate":
            return before.is_a(*STRANGE) and token.follows()
        case "taxa":
            return owner.is_a(*STRANGE) and owner.tied("de")
    is_thing = owner.is_a("subject", "market") or (
        owner.is_a("unknown") and not is_past_tense(owner.value)
    )
    is_thing |= owner.is_a("index", "reading") and owner.tied("de") and not token.is_a("order")
    is_tied = owner.follows("de") and (owner.tied("de") or not token.plural)
    return token.is_a(*_OWNABLE) and is_tied and is_thing


def _only_relates(clause: Clause, token: Token) -> bool:
    """The "o que" of "superou o que o Focus esperava" asks nothing."""
    is_compared = clause.before(token).is_a(*COMPARING, *AGAINST_FOCUS, "apart", "changed")
    is_expected = clause.after(token).is_a("focus", "expect", "copom")
    return token.is_a("what:thing", "that") and is_compared and is_expected


def _is_narrowed(clause: Clause, token: Token) -> bool:
    """The "inflação" of "a inflação dos administrados" is not a second index."""
    if token.is_a("scenario:alternative"):  # nor is "o alternativo, de juro constante" two
        held = clause.after(token, "field:rate")
        return held.is_a("scenario:constant", "direction:hold")
    indices = clause.all("index")
    is_listed = clause.has("versus", "or") or any(t.tied("e", ",") for t in indices[1:])
    return (
        token.is_a("index:ipca")
        and clause.has("index:free", "index:administered")
        and not is_listed
    )


def _is_among(clause: Clause, token: Token) -> bool:
    """The "entre" of "entre as reuniões de 2021" opens no range."""
    noun = clause.after(token)
    is_many = noun.plural or (noun.is_a("time") and noun.value.marked and noun.is_a("time:year"))
    is_closed = any(t.tied("e") and t.start > noun.start for t in clause.all("time"))
    return token.is_a("between") and is_many and noun.is_a("time", *ROWS) and not is_closed


def _is_light(clause: Clause, token: Token) -> bool:
    """Whether it is a word that says nothing here, though it does elsewhere."""
    before, after = clause.before(token), clause.after(token)
    match token.kind:
        case "field" | "direction" if token.value == "outturn" or token.text == "held":
            is_dated = token.follows() or after.is_a("time", "nothing", "between", "since")
            return before.is_a("meeting", "series:meetings") and is_dated  # "realizadas em maio"
        case "end" if after.tied("com") and not clause.has("cycle"):  # "terminou com a Selic a 10%"
            return True
        case "end" if after.is_a("side", "apart"):  # "acabou vencido"
            return True
        case "end":  # "terminaram em corte"
            is_of_rows = before.is_a(*ROWS, "time", "onwards", "of_month", "not", "count")
            is_of_rows &= not clause.has("cycle")
            return is_of_rows and after.is_a("direction") and not after.tied("de", "a")
        case "say":  # "did the cycle include a cut?"
            return before.is_a("cycle") and not clause.documents
        case "how":  # "como novidade"
            return after.is_a("new") and after.follows()
        case "until":  # "até qual patamar?"
            return after.is_a("what:which") and clause.after(after).is_a("field")
        case "including":
            return not after.is_a(*VALUED)
    return token.is_a("from_level") and not after.is_a("field:rate", "number")


def _of_a_move(clause: Clause, token: Token) -> str:
    """Its other sense, if it has that here."""
    before, after, word = clause.before(token, "copom"), clause.after(token), token.text.lower()
    has, is_of_words = clause.has, after.is_a("word", "quote") or before.is_a("quote")
    match token.kind:
        case "way" if after.is_a("number") and after.tied("de"):
            return f"compare:{token.value}"  # "para baixo de 10%"
        case "then" if token.plural and (before.is_a("meeting") or after.is_a("time", "number")):
            return "streak"  # "cortes seguidos de 2010 para cá"
        case "direction" if is_of_words and _FALLS.match(word):
            return "leave"  # "quando caiu a palavra…"
        case "direction" if word == "drop" and after.is_a("time") and not after.links:
            return "except"  # "now drop 2022"
        case "begin" | "end" if word.endswith("ing") and after.is_a(*MOVES) and after.follows():
            return "ordinal:1" if token.is_a("begin") else "ordinal:-1"  # "the opening hike"
        case "end" if word.endswith("do") and after.is_a("cycle") and before is NOTHING:
            return "after"  # "terminado o ciclo, …"
        case "again" if (
            before.is_a("field:rate") and has("ordinal:1", "time") and not has("direction")
        ):
            return "reach"  # "voltou aos dois dígitos"; but "voltou a subir" tells of a turn
        case "again":
            return f"unknown:{word}"
        case "leave" if came_out(token) and after.is_a("number") and after.tied("de"):
            clause.imply("move", link=",")
            return "field:previous_rate"  # "quando saiu de 15%?"
        case "leave" if after.is_a("field:rate") or (came_out(token) and before.is_a("field:rate")):
            return "last_for"  # "left the Selic above 13%"
        case "leave" if (
            before.is_a("what") and after.is_a("time") and after.tied("em", "de")
        ) or after.is_a("what:thing"):
            return "" if clause.documents else "decision"  # "o que saiu no Copom de maio?"
    return ""


def _of_a_vote(clause: Clause, token: Token) -> str:
    before, after = clause.before(token, "copom"), clause.after(token)
    match token.kind:
        case "ever" if token.text.lower() in _NEVER and clause.has("who", "what:which", "count"):
            return "unknown:never"  # "quem nunca divergiu?" is of those with no such row
        case "vote" if "favo" in token.text and not after.is_a(
            *MOVES, "number", "points", *STRANGE
        ):
            return "side:majority"
        case "versus" if token.text.lower() == "contra" and clause.only("versus"):
            return "side:minority"  # "e contra?"
        case "enter" if before.is_a("who") and after.is_a("member"):
            return "same"  # "who joined Aldo Mendes?"
        case "attend" if clause.has("word", "quote") and not clause.has("member"):
            return "say"  # "a palavra estava presente"
        case "side" if token.value == "minority" and after.is_a("focus") and after.tied("de"):
            return "surprise"  # "divergiu do Focus"
        case "field" if before.is_a("ever:some") and token.text.endswith("vote split"):
            return "unanimous:false"  # "was any vote split?"
        case "unanimous" if _SPLIT_AS_A_VERB.match(clause.message, token.start):
            return "breakdown"
    return ""


def _of_an_expectation(clause: Clause, token: Token) -> str:
    before, after, has = clause.before(token), clause.after(token), clause.has
    match token.kind:
        case "breach" if after.is_a("focus") and not has(*_PRICES):
            return "bigger:>"  # "did the hike overshoot the consensus?"
        case "expect" if before.is_a("copom") and has("time:relative"):
            is_of_a_figure = has(*_PRICES, "focus", "field")
            return "" if is_of_a_figure else "guidance"  # "o que antecipou para a seguinte?"
        case "unknown" if before.is_a("focus") and token.follows() and _FORESAW.search(token.text):
            return "expect" if has(*COMPARING) else ""  # "do que o Focus sugeria"
        case "how" if after.is_a("focus") and before is not NOTHING and has("count", "what:which"):
            return "" if token.tied(",", "e") else "in_line"  # "quantas vieram como o Focus via?"
        case "preview" if before.is_a("focus", "copom") and token.follows():
            return "expect"  # "menores do que o Focus previa de 2008 a 2012"
        case "eve" if before.is_a("decision", "meeting") and not has("focus", "expect"):
            return "before"  # "the decision just before…"
    return ""


def _of_a_change(clause: Clause, token: Token) -> str:
    """Beside the Selic or Focus, a word for a change in the texts is about the decisions."""
    before, after = clause.before(token, "copom"), clause.after(token, "between", "decision")
    is_of_rate = before.is_a("field:rate") or after.is_a("number", "points")
    if token.is_a("changed") and is_of_rate and clause.has("count", "times"):
        return "move"
    beside_focus = any(t.tied("com", "a") and t.start > token.start for t in clause.all("focus"))
    if token.is_a("changed:text") and token.text.lower().startswith("compar") and beside_focus:
        return "versus"
    if token.is_a("changed") and "happened" in token.text and after.is_a("field:rate"):
        return "decision"
    if clause.has(*_PRICES):
        return ""
    is_off = after.is_a("focus", "expect") or (token.is_a("field") and before.is_a("focus"))
    is_of_decisions = (
        clause.has("decision", "field:rate", "unit:bp", *MOVES, "count") and not clause.documents
    )
    is_off &= not clause.has("how_much") or after.tied("de", "from")
    is_off &= not any(time.value.edge == "end" for time in clause.all("time"))  # a year's, then
    differs = token.is_a("changed:text", "changed:noun", "apart", "field:error", "field:gap")
    return "surprise" if differs and is_off and is_of_decisions else ""
