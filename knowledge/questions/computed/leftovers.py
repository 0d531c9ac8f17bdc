"""What becomes of the words that a query could not use: context, a subject, or a refusal."""

import re
from dataclasses import replace

from knowledge.queries.model import Query, Scope
from knowledge.questions.asks import Ask, Declined
from knowledge.questions.computed.reading import Attempt
from knowledge.questions.times.scopes import is_bounded
from knowledge.questions.words.kinds import (
    AGAINST_FOCUS,
    BOUNDS,
    COMPUTING,
    DECISIONS,
    MOVES,
    PROSE,
    STRANGE,
    TABULATED,
    VOTING,
)
from knowledge.questions.words.lexicon import is_past_tense
from knowledge.questions.words.tokens import NOTHING, Clause, Token, use

_OF_A_CHANGE = ("changed", "evolve", "new", "still", "enter", "leave")
_SUBORDINATING = ("when", "under", "whenever", "whether")
_OF_AN_OCCASION = ("after", "before", "length", "order", "eve", "breakdown")
_OCCASION = re.compile(
    r"(?i)\W*(?:logo )?(?:depois|ap[óo]s|durante|no auge|em plen[ao]|em meio|no meio"
    r"|[àa]s v[ée]speras|(?:pouco|dias|semanas|logo) antes|(?:days|weeks|just) before|p[óo]s|pr[ée]"
    r"|amid|during|(?:right |just )?after|at the height|in the (?:middle|midst)|on the eve)\b"
)


def without_idioms(attempt: Attempt) -> Attempt:
    """Of one named meeting, neither "pra quanto jogaram" nor "no auge da crise" changes a fact.

    A word that could qualify the fact, being tied to it or to a preposition, is never set aside.
    """
    clause, asides = attempt.clause, []
    for start, end in clause.runs(token for token in attempt.leftovers if token.text):
        run = [token for token in attempt.leftovers if start <= token.start < end]
        lead = clause.before(run[0], "order", "eve")
        words = clause.message[lead.end or clause.start : end].strip(" ,")
        is_occasion = _OCCASION.match(words) and all(
            t.is_a(*STRANGE, *_OF_AN_OCCASION) for t in run
        )
        is_asked = clause.has("how_much", "what", "where", "who") or clause.had("or")
        is_loose = len(run) == 1 and (
            _only_dates(clause, run[0]) or (is_asked and _is_a_loose_verb(clause, run[0]))
        )
        if is_occasion:
            asides.append(words)
        if is_occasion or is_loose:
            use(*run)
    return replace(attempt, asides=tuple(asides))


def _only_dates(clause: Clause, token: Token) -> bool:
    """As "noite" does in "na noite de 29 de julho"."""
    time = clause.after(token)
    is_dated = time.is_a("time:day", "time:month") and time.follows("de") and time.tied("de")
    return token.is_a("unknown") and token.tied("em") and token.text.islower() and is_dated


def _is_a_loose_verb(clause: Clause, token: Token) -> bool:
    is_describing = token.tied("que") or (
        token.text.endswith("ed")
        and clause.after(token).is_a("field")
        and clause.after(token).follows()
    )
    return token.is_a("unknown") and is_past_tense(token.value) and not is_describing


def is_for_the_text(attempt: Attempt, clause: Clause, base: Ask | None) -> bool:
    """Whether the words left over are a subject that the documents may speak of."""
    query, leftovers = attempt.query, attempt.leftovers
    if query and query.table == "mentions":
        is_a_topic = bool(leftovers) and all(token.is_a(*PROSE) for token in leftovers)
        return is_a_topic or not (
            clause.has("quote", "word") or attempt.clause.has("compare", "number", "not")
        )
    if _only_a_table_tells(clause):
        return False
    is_prose = bool(clause.documents) or any(t.is_a(*PROSE, "say", "texts") for t in leftovers)
    has_subject = any(token.is_a("subject") for token in leftovers)
    is_unknown = has_subject or any(token.is_a("unknown") for token in leftovers)
    is_prose |= is_unknown and any(token.is_a(*_OF_A_CHANGE) for token in leftovers)
    if clause.has("member") or not leftovers:
        is_of_record = clause.has(*COMPUTING, *VOTING, "ordinal")
        return clause.has("member") and clause.has("say") and not is_of_record
    if _is_of_one_meeting(attempt, clause):
        is_figure = clause.has(*TABULATED, "who", "office") or (
            clause.has("how_much", "what") and clause.has("decision")
        )
        is_survey = query is not None and (
            query.table == "focus" or "expected" in query.named_fields
        )
        is_assumed = all(t.is_a("field:rate", "series") for t in leftovers)  # a scenario's path
        is_said = all(token.is_a(*_OF_A_CHANGE) for token in leftovers)
        return (
            is_prose
            or is_said
            or ((has_subject or is_assumed) and not is_survey)
            or (is_unknown and not is_figure)
        )
    if clause.has(*COMPUTING, "most") and not clause.has("evolve"):
        is_wide = clause.has("time:year", "time:span", "since", "onwards", "governor")
        is_wide |= any(token.value.described for token in clause.all("time"))
        is_of_tables = is_wide or clause.has(*DECISIONS, "field", "index", "focus")
        return not is_of_tables or (is_prose and not is_wide and not clause.has("count"))
    if isinstance(base, Query) or (query and query.table == "focus"):
        return is_prose or (has_subject and isinstance(base, Query) and not attempt.is_history)
    is_of_decisions = clause.has(*DECISIONS, "net")
    return (
        is_prose
        or not (is_of_decisions or clause.has("field", "index"))
        or (has_subject and not is_of_decisions)
    )


def _only_a_table_tells(clause: Clause) -> bool:
    """A count of decisions, a lost vote, a surprise or an error, and no word of what was said."""
    is_timed = clause.reads("count", "length")
    if is_timed and clause.has("between"):
        return True
    if clause.documents or clause.has("say", *PROSE):
        return False
    sought = (clause.after(t, "meeting", "decision") for t in clause.all("count", "what:which"))
    is_count = any(
        t.is_a(*MOVES, *AGAINST_FOCUS, "unanimous") and t.text.endswith("s") for t in sought
    )
    is_count |= clause.has("since_when") and clause.has("number") and clause.has(*MOVES)
    is_lost = clause.has("side:minority") and not clause.has("subject", "what:thing")
    is_off = clause.has("focus") and clause.has("unit:bp") and clause.has("decision", *MOVES)
    return is_count or is_lost or is_off or (clause.has("field:error") and clause.has("how_much"))


def _is_of_one_meeting(attempt: Attempt, clause: Clause) -> bool:
    query, times = attempt.query, clause.all("time")
    if query and len(query.scope.meetings) == 1:
        return not attempt.is_history or attempt.basis == "named"
    return len(times) == 1 and times[0].is_a("time:month") and not is_bounded(clause, times[0])


def declined_for(attempt: Attempt) -> Declined:
    clause = attempt.clause
    spans = [(start, end) for start, end in clause.runs(attempt.leftovers) if start < end]
    scope = attempt.query.scope if attempt.query else Scope()
    if not spans and attempt.lacks_period:
        return Declined("no_period")
    if not spans:
        return Declined("unread", scope, (clause.text,))
    words = tuple(clause.message[start:end] for start, end in spans)
    return Declined("unread", scope, words, _nearest(clause, attempt.leftovers))


def _nearest(clause: Clause, leftovers: list[Token]) -> str:
    """Less each whole phrase that has a word left over, so that it is still a sentence."""
    cuts = []
    for token in leftovers:
        first = last = token
        if (lead := clause.before(token)).is_a(*_SUBORDINATING) and not token.tied(",", "em"):
            first = lead
        is_clause = first.is_a(*_SUBORDINATING) or first.tied("que", "com")
        while is_clause and not _ends_a_phrase(clause.after(last)):
            last = clause.after(last)
        if (lead := clause.before(first)) is NOTHING and not clause.after(last).tied(","):
            return ""
        cuts.append((lead.end or clause.start, last.end))  # so that no "em" is left hanging
    return re.sub(r"\s+(?=[?,.])", "", clause.without(cuts))


def _ends_a_phrase(token: Token) -> bool:
    return token is NOTHING or token.tied(",") or token.is_a("time", *BOUNDS)
