"""Questions that ask whether: of some meeting, of every one, or of none."""

import re

from knowledge.questions.computed.draft import LAST, Draft
from knowledge.questions.words.kinds import ASKING, NOUNS, ROWS
from knowledge.questions.words.lexicon import is_past_tense
from knowledge.questions.words.tokens import NOTHING, Clause, use

_INVERTED = re.compile(r"(?i)(?:was|were|is|are|did|does|has|have) ")
_ONLY = re.compile(r"(?i)(?<!uma )\b(?:s[óo]|somente|apenas|only|nothing but)\b")
_POLITE = re.compile(r"(?i)(?:\w+, )?(?:você )?(?:could|can|would|pode|consegue)")
_IF = re.compile(r"(?i)\b(?:saber|confirmar|verificar|checar|dizer|diga|diz|ver) se\b")
_THE_MOVES = re.compile(
    r"(?i)[ao]s (?:altas|cortes|decis|manuten)[^,]* (?:foram|eram|vieram) |were the "
)
_NONE = ("nenhum", "nenhuma", "no")


def read_denial(draft: Draft) -> None:
    """ "Não teve corte em 2025?" asks whether there was one, and not for the other meetings."""
    clause = draft.clause
    is_of_many = draft.is_range or (draft.scope.is_open and clause.has("ever"))
    if not (is_of_many and _asks_whether(clause)):
        return
    for token in clause.all("not"):
        if any(noun.is_a(*ROWS) and noun.start < token.start for noun in clause):
            return  # "teve reunião sem corte?"
        after = clause.after(token)
        denies_a_verb = not after.adjacent or after.is_a("ever") or is_past_tense(after.text)
        draft.is_unclear |= not (denies_a_verb or token.text.lower() in _NONE)
        use(token)


def read_yes_or_no(draft: Draft) -> None:
    clause, tests = draft.clause, draft.tests
    if not _asks_whether(clause) or not (tests or draft.on("member")):
        return
    if "tally" in draft.fields and not draft.on("unanimous", "tally"):
        return  # "o corte foi apertado?" is answered by the tally
    is_many = draft.is_range or len(draft.scope.meetings) > 1
    is_many |= draft.is_history and not draft.is_one_meeting
    is_of_all = is_many and (
        clause.had("all", "each", "series:meetings") or _is_of_the_moves(clause)
    )
    if is_of_all and _POLITE.match(clause.text):
        return  # "could you pull up all the holds?"
    is_always = bool(tests and (clause.take("always") or is_of_all))
    if is_always or (tests and not is_many and draft.table != "votes"):
        # "O Focus acertou o corte?" takes the cut for granted.
        tested = ([c for c in tests if c.field not in ("direction", "size")] or tests)[-1]
        draft.conditions = [(LAST if c is tested else place, c) for place, c in draft.conditions]
        draft.measure, draft.is_history = "every", draft.is_history or is_always
    else:
        # "Só teve alta?" may be of every meeting, or of every move.
        draft.is_unclear |= (
            bool(_ONLY.search(clause.text)) and draft.is_range and clause.is_question
        )
        draft.measure = "exists"


def _is_of_the_moves(clause: Clause) -> bool:
    """ "As altas de 2025 foram unânimes?" is of them all."""
    return clause.is_question and bool(_THE_MOVES.match(clause.text)) and not clause.had("ever")


def _asks_whether(clause: Clause) -> bool:
    leading = ("time", "copom", "since", "request")
    opening = next((t for t in clause.tokens if not t.is_a(*leading)), NOTHING)
    is_marked = clause.has("ever", "always", "whether", "or_not")
    is_marked |= bool(_INVERTED.match(clause.text) or _IF.search(clause.text))
    for token in clause.tokens:
        # "Já subiu quando o Focus…?" has a "quando", and still asks whether.
        is_inner = is_marked and token is not opening and not token.tied(",", "e")
        is_asking = (
            token.is_a(*ASKING, "series:path")
            or (token.is_a("series") and not is_marked)
            or token.text.lower().startswith("quant")
        )
        is_asking |= token.is_a("length", "meeting") and token.tied("que") and token.tied("em")
        if is_asking and not (is_inner and token.is_a("when", "who")):
            return False
    is_which = opening.tied("que") and opening.is_a(*NOUNS, "field", "index")
    is_which |= opening.is_a("field:size") and not is_marked  # "size of the move, and the rate?"
    is_listed = opening.plural and (opening.adjacent or clause.had("request")) and not is_marked
    is_listed &= not (opening.is_a("all") or _is_of_the_moves(clause))
    return (clause.is_question or is_marked) and not (is_which or is_listed)
