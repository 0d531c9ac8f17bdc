"""What a question about reasons takes for granted of the decision."""

from dataclasses import replace

from knowledge.queries.model import Condition, Scope
from knowledge.questions.computed.reading import read_query
from knowledge.questions.times.moments import Context
from knowledge.questions.words.tokens import NOTHING, Clause, Token

_CLAIMS = ("direction", "field:rate", "number", "unit", "points", "unanimous")


def premises_of(
    clause: Clause, times: list[Token], scope: Scope, context: Context
) -> tuple[Condition, ...]:
    """What "por que cortou 50…?" and "o corte de março…" take for granted."""
    if len(scope.meetings) != 1 or clause.has("side", "members", "or", "guidance"):
        return ()
    if _asks_why_it_held(clause):
        return (Condition(field="direction", value="hold"),)
    if clause.has("not", "vote"):
        return ()
    stated = _claim_after_why(clause) or (_claim_before(clause, times[0]) if times else [])
    query = (
        read_query(replace(clause.copy(stated), is_question=False), context).whole
        if stated
        else None
    )
    return (
        tuple(c for c in query.where if c.field != "rate")
        if query and query.table == "meetings"
        else ()
    )


def _asks_why_it_held(clause: Clause) -> bool:
    """Whether it reads "por que não mexeu nos juros?"."""
    return clause.has("why") and clause.reads("not", "move")


def _claim_after_why(clause: Clause) -> list[Token]:
    """A move in the infinitive was only debated."""
    stated: list[Token] = []
    token = next(iter(clause.all("why")), NOTHING)
    passed_over = ("why", "time", "copom", "decision", "document", "reach", "last_for")
    while (token := clause.after(token, *passed_over)).is_a(*_CLAIMS):
        stated.append(token)
    # "O que o levou a subir" and "o que fez o Copom subir" take it as done.
    is_done = clause.had("decision") or (stated and stated[0].tied("a")) or " fez " in clause.text
    is_debated = stated and stated[0].text.lower().endswith("r") and not is_done
    return [] if is_debated else stated


def _claim_before(clause: Clause, time: Token) -> list[Token]:
    stated: list[Token] = []
    token = time
    while token.follows("de") and (token := clause.before(token)).is_a(*_CLAIMS):
        stated.insert(0, token)
    return stated if stated and stated[0].is_a("direction") and time.tied("de") else []
