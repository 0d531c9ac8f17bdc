"""The conditions that a question states in words: values, comparisons and their negations."""

import re

from knowledge.queries.fields import declared
from knowledge.queries.meetings import meeting_rows
from knowledge.queries.model import Operator, Scalar
from knowledge.questions.computed.amounts import read_amounts
from knowledge.questions.computed.draft import Draft
from knowledge.questions.words.kinds import COMPARING, MOVES, VALUED
from knowledge.questions.words.lexicon import is_past_tense
from knowledge.questions.words.tokens import Token, use, use_if

_ITS_OWN_MOVE = re.compile(r"(?:ndo|ing|ou|iu)$")
_FIGURES = ("field:projection", "field:target", "field:ceiling", "field:outturn", "focus")
_DIFFERENCES = {
    frozenset({"projection", "target"}): "excess",
    frozenset({"outturn", "target"}): "excess",
    frozenset({"projection", "focus"}): "gap",
    frozenset({"projection", "outturn"}): "error",
    frozenset({"focus", "outturn"}): "focus_error",
}


def read_conditions(draft: Draft) -> None:
    clause = draft.clause
    read_amounts(draft)
    _read_ways(draft)
    if draft.table in ("meetings", "votes"):
        _read_what_focus_expected(draft)
        _read_surprises(draft)
    if draft.table in ("projections", "series"):
        _read_breaches(draft)
        _read_comparisons(draft)
    for token in clause.all(*VALUED):
        if not token.is_a("document") or draft.table == "mentions":
            _read_value(draft, token)
    for token in clause.all("score"):
        draft.require(
            token, "tally", draft.signed("=", token), f"{token.value[0]}×{token.value[-1]}"
        )
    if len(draft.tests) > 1:
        clause.take("both")
    for token in clause.all("of_month"):
        draft.require(token, "month", draft.signed("=", token), token.value)
        draft.is_history = True
    for token in clause.all("move"):
        _read_any_move(draft, token)


def _read_ways(draft: Draft) -> None:
    """ "Para cima" is the sign of a revision, an error or a surprise, or else a hike."""
    clause = draft.clause
    signed = [t.value for t in clause.tokens if t.is_a("field:revision", "field:error")]
    signed += [token.kind for token in clause.all("surprise")]
    signed += (
        ["lean"]
        if draft.table == "votes"
        else ["dissent_lean"]
        if clause.has("side", "unanimous:false")
        else []
    )
    for token in clause.all("way"):
        if signed:
            draft.require(token, signed[0], token.value, 0)
        else:
            token.kind, token.value = "direction", "hike" if token.value == ">" else "cut"


def _read_what_focus_expected(draft: Draft) -> None:
    """Such as "o Focus esperava manutenção" and "cortou mais que o esperado"."""
    clause = draft.clause
    for token in clause.all("focus", "expect"):
        expected = clause.after(token)
        is_object = expected.is_a("direction", "move") and not expected.tied(",", "e")
        if is_object and _ITS_OWN_MOVE.search(expected.text):
            expected.kind = "unknown"  # in "com o Focus subindo" it is Focus that moves
            continue
        if is_object and (token.is_a("expect") or not expected.links):
            op: Operator = "!=" if expected.is_a("move") else "="
            draft.require(expected, "expected_direction", op, expected.value or "hold")
        sign = clause.before(token)
        if sign.is_a("compare") and clause.before(sign).is_a(*MOVES) and is_past_tense(sign.text):
            sign.kind = "bigger"  # "o corte superou" is of its size, and "acima" of the level
        moves = {each.value for each in clause.tokens if each.is_a("direction") and not each.used}
        if draft.is_one_meeting and not moves:
            moves = {meeting_rows(draft.context.corpus)[draft.scope.meetings[0]]["direction"]}
        if sign.is_a("apart", "except"):
            draft.require(sign, "surprise", "!=", 0)
        elif sign.is_a("compare") and not sign.used:
            draft.require(sign, "surprise", draft.signed(sign.value, sign), 0)
        elif sign.is_a("bigger") and not sign.used and moves in ({"cut"}, {"hike"}):
            # To cut more than Focus expected leaves the Selic below it.
            draft.require(
                sign, "surprise", ">" if (sign.value == ">") == ("hike" in moves) else "<", 0
            )


def _read_surprises(draft: Draft) -> None:
    clause = draft.clause
    for token in clause.all("lean"):
        of_vote = "lean" if draft.table == "votes" else "dissent_lean"
        is_of_vote = clause.had("unanimous:false", "side", "vote")
        draft.require(token, of_vote if is_of_vote else "surprise", token.value, 0)
        use_if(clause.before(token), "most")
    for token in clause.all("surprise", "in_line"):
        op = draft.signed("=" if token.is_a("in_line") else "!=", token)
        if op == "!=" and draft.on("surprise", "surprise_size"):
            token.used = True
        else:
            draft.require(token, "surprise", op, 0)
    if draft.on("surprise", "surprise_size", "expected_direction", "expected"):
        clause.take("focus", "expect", "versus", "eve", "field:error", "field:projection", "end")
        if draft.is_one_meeting and clause.has("field:rate"):
            draft.ask("expected")


def _read_breaches(draft: Draft) -> None:
    clause = draft.clause
    for token in clause.all("breach"):
        draft.require(token, draft.main_field, draft.signed(">", token), other="ceiling")
        use_if(clause.after(token), "order:highest")  # "o teto"
        clause.take("field:target", "field:ceiling")
    for token in clause.all("wrong_way"):
        draft.require(token, "focus_error" if clause.take("focus") else "error", token.value, 0)


def _read_comparisons(draft: Draft) -> None:
    """Such as "projeção abaixo da meta", "na meta" and "o IPCA ficou quanto acima do Focus"."""
    clause = draft.clause
    figures = [token for token in clause.tokens if token.is_a(*_FIGURES)]
    for other in figures:
        sign, name = clause.before(other, "copom", "what", "index", "time"), other.value or "focus"
        earlier = [t.value or "focus" for t in figures if t.start < sign.start and t.value != name]
        is_realised = name in ("projection", "focus") and not earlier and not clause.had("copom")
        subject = (
            earlier[-1]
            if earlier
            else "outturn"
            if is_realised or name == "projection"
            else draft.main_field
        )
        if sign.is_a(*COMPARING) and not sign.used:
            difference = _DIFFERENCES.get(frozenset({subject, name}))
            if clause.has("how_much", "distance", "order") and difference:
                use(sign, *clause.all("distance"))
                draft.lead_with(difference)
            else:
                draft.require(sign, subject, draft.signed(sign.value, sign), other=name)
            use(*(t for t in figures if sign.used and (t.value or "focus") in (subject, name)))
        elif name == "target" and other.tied("em") and draft.table == "projections":
            draft.require(other, draft.main_field, draft.signed("=", other), other=name)


def _read_value(draft: Draft, token: Token) -> None:
    clause, op = draft.clause, draft.signed("=", token)
    name, value = _as_this_table_has_it(draft, token)
    if name == "unanimous" and draft.on(name) and draft.is_one_meeting and clause.take("or"):
        use(token)  # "foi unânime ou dividida?"
        draft.drop(name)
        draft.ask("tally")
        clause.is_question = False
        return
    if name == "index" and op == "!=":
        return  # "excluindo administrados" names no series
    if token.tied("por") and name == "direction" and clause.before(token).is_a("unanimous", "side"):
        return  # "dissenso por corte" is what the minority wanted, and not the decision
    if isinstance(value, bool):
        draft.require(token, name, "=", value == (op == "="))
        return
    earlier = [c for c in draft.on(name) if c.op == op == "=" and value not in c.values]
    # In "cortes de 75 ou altas de 100" each has its own size, which no query can say.
    is_qualified = clause.before(token, "count", "or", "unit", "or_so").is_a("number", "points")
    if not earlier:
        draft.require(token, name, op, value)
    elif not is_qualified and (use_if(clause.before(token, "count"), "or") or token.tied("e", ",")):
        draft.drop(name)  # "altas ou cortes", "livres e administrados"
        draft.require(token, name, op, (*earlier[0].values, value))


def _as_this_table_has_it(draft: Draft, token: Token) -> tuple[str, Scalar]:
    """A dissent is a member's side in `votes`, and a split vote elsewhere."""
    if draft.table != "votes" and token.is_a("side:minority"):
        return "unanimous", False
    if draft.table == "votes" and token.is_a("unanimous:false") and not token.tied("em"):
        return "side", "minority"
    if token.is_a("direction") and draft.is_wanted(token):
        return "wanted_direction", token.value
    is_flag = declared()[token.kind].unit == "flag"
    return token.kind, token.value == "true" if is_flag else token.value


def _read_any_move(draft: Draft, token: Token) -> None:
    op = draft.signed("!=", token)
    if op == "!=" and draft.is_one_meeting and draft.clause.has("what", "how_much"):
        token.used = True
        draft.ask("size")
    elif op == "!=" and draft.on("direction"):
        token.used = True
    else:
        draft.require(token, "direction", op, "hold")
