"""When passages, a summary or a redline would answer another question than the one asked."""

from knowledge.queries.model import Query
from knowledge.questions.asks import (
    Ask,
    Digest,
    Redline,
    Search,
    Timeline,
)
from knowledge.questions.times.moments import Context
from knowledge.questions.words.kinds import MOVES, PROSE, STRANGE, TABULATED
from knowledge.questions.words.tokens import NOTHING, Clause, Token

_COMPUTED = ("count", "duration", "order", "longest", "mean", "total")
_OF_USES = ("list", "count", "whenever", "all", "after", "ordinal", "new", "since_when")
_OF_TABLES = ("who", "absent", "unanimous", "side", "wrong_way", "duration")


def answers_another_question(ask: Ask, clause: Clause, previous: Ask | None) -> bool:
    """A summary is no count, and a few passages are not all the uses of some words."""
    is_of_words = clause.documents or clause.has("say", "subject", "what:thing", "quote", *PROSE)
    if clause.has(*_OF_TABLES) and not is_of_words:
        return True
    is_of_a_seat = clause.has("member", "who") and clause.has("same", "apart", "office")
    is_of_a_use = clause.has("quote") and clause.has("still") and not clause.has("what", "why")
    if is_of_a_seat or (is_of_a_use and isinstance(ask, Search)):
        return True
    if isinstance(ask, Timeline):
        return clause.has("order") and clause.has("decision", *MOVES) and not is_of_words
    if isinstance(ask, Redline):
        return not (ask.scope.meetings or ask.scope.since or ask.scope.of)
    if isinstance(ask, Search) and _narrows_what_was_said(clause):
        return True
    if isinstance(ask, Digest):
        return clause.has(*_COMPUTED) or (
            isinstance(previous, Query) and not clause.has("summary", "say")
        )
    is_of_uses = clause.has("quote") and clause.has(*_OF_USES)
    is_of_figures = clause.has("list", "each") and clause.has(*TABULATED)
    has_no_subject = not (
        isinstance(previous, Search)
        or clause.documents
        or clause.has(*STRANGE, *PROSE, "say", "quote")
    )
    has_no_subject &= not clause.had("time:meetings", "time:month", "time:day")
    return isinstance(ask, Search) and (is_of_uses or is_of_figures or has_no_subject)


def _narrows_what_was_said(clause: Clause) -> bool:
    """No search can leave a subject out, find a silence, or tell who in the committee spoke."""
    named = ("member", "governor") if clause.had("time:meetings", "time:month") else ("member",)
    is_spoken_by = any(
        t.is_a(*named) and clause.after(t).is_a("say") and " " not in t.text and not t.links
        for t in clause.tokens
    )
    is_unsaid = clause.has("what:thing") and clause.reads("not", "say")
    leaving_out = (t for t in clause.all("except", "compare:>") if clause.before(t).is_a("say"))
    return is_spoken_by or is_unsaid or any(clause.after(t).is_a(*STRANGE) for t in leaving_out)


def is_described(clause: Clause) -> bool:
    """Whether it means one meeting by something that isn't read: "a reunião da pandemia"."""
    for token in clause.all("meeting"):
        before, after = clause.before(token), clause.after(token)
        is_qualified = after.is_a(*STRANGE, "after", "before", "member") and not after.tied(",")
        is_qualified |= (
            token.tied("em") and after.tied("que") and after.is_a("leave", "enter", *MOVES)
        )
        is_pointed_at = token.tied("em", "de") or before.is_a("that")
        if not token.plural and (before.is_a("ordinal") or (is_pointed_at and is_qualified)):
            return True
    return False


def is_of_an_occasion(clause: Clause, times: list[Token], context: Context) -> bool:
    """Whether it is placed by some event or level, which no search can find."""
    is_dated = context.followed or any(not token.is_a("time:relative") for token in times)
    is_of_rate = clause.has("unit:bp") or (clause.has("field:rate") and clause.has("reach", "move"))
    is_of_words = clause.documents or clause.has("say", *PROSE)
    inner = [
        t
        for t in clause.all("when", "times")
        if clause.before(t) is not NOTHING and clause.has("what:thing")
    ]
    if not is_dated and any(clause.after(t, "copom").is_a("field:rate", *MOVES) for t in inner):
        return True  # "o que disse quando a Selic estava em 2%?"
    return is_of_rate and clause.has(*STRANGE) and not (is_dated or is_of_words)
