"""Meetings named by what they were: a governor's term, a move, or a place in a cycle."""

from dataclasses import replace

from knowledge.questions.computed.reading import meetings_described
from knowledge.questions.times.cycles import read_cycles
from knowledge.questions.times.moments import DAY, Context, Moment
from knowledge.questions.times.scopes import is_bounded
from knowledge.questions.words.kinds import (
    ACROSS,
    AGAINST_FOCUS,
    ASKING,
    BOUNDS,
    COMPARING,
    MOVES,
    NOUNS,
    PROSE,
    STRANGE,
    VOTING,
)
from knowledge.questions.words.lexicon import is_past_tense
from knowledge.questions.words.names import has_presided
from knowledge.questions.words.tokens import NOTHING, Clause, Token, use

_EVENTS = (*MOVES, "unanimous", "surprise", "extraordinary")
_QUALIFIERS = ("number", "unit", "points", *COMPARING, "or_so", "governor", "lean")
_EDGES = ("begin", "end", "edge")
_OTHER_ASKS = (
    *(*PROSE, "say", "quote", "changed", "who", "member", "index", "focus", "at_horizon"),
    *("field:fx", "field:projection", "field:real_rate", "field:neutral_rate"),
)


def read_descriptions(clause: Clause, context: Context) -> None:
    for token in clause.all("member"):
        _read_governor(clause, token, context)
    read_cycles(clause, context)
    for token in clause.all(*NOUNS):
        _read_decision_that(clause, token, context)
    for token in clause:
        if token.is_a("ordinal", "order", *_EDGES) or _is_dated_event(clause, token):
            _read_one_meeting(clause, token, context)


def _read_governor(clause: Clause, token: Token, context: Context) -> None:
    """A president's name stands for the term, unless the question is about a vote."""
    before, after = clause.before(token), clause.after(token)
    first = before if before.is_a("office", "under") and token.adjacent else token
    is_term = after.is_a("office") or (after.is_a("length:365") and after.follows())  # "X years"
    last = after if is_term and not after.tied(",") else token
    if first is last:
        is_voting = clause.has(*VOTING, "enter", "leave", "who") or (
            clause.has("unanimous:false")
            and not token.tied("com", "em")
            and "rach" not in clause.text
        )
        is_acting = clause.has(
            *MOVES,
            *AGAINST_FOCUS,
            *PROSE,
            "field",
            "cycle",
            "phase",
            "unanimous",
            "decision",
            "say",
            "quote",
            "index",
            "focus",
            "expect",
        )
        owns_moves = (
            after.is_a(*MOVES) and after.plural and "'" in clause.message[token.end : after.start]
        )
        is_voting &= not (
            owns_moves or (before.is_a(*MOVES) and before.plural and token.follows("de"))
        )
        is_in_office = clause.has("office") and len(clause.all("member")) == 1
        if not (
            has_presided(token.value, context.corpus)
            and (is_in_office or (is_acting and not is_voting))
        ):
            return
    if first.is_a("office") and clause.before(first).is_a("under"):
        first = clause.before(first)
    merged = clause.merge(first, last, "governor", token.value)
    use(*(clause.all("office") if not clause.has("who") else []))
    if clause.before(merged).is_a("since", "before", "after", "until"):  # "desde a gestão Ilan"
        term = meetings_described(clause.copy([merged]), context) or ()
        merged.kind, merged.value = (
            "time",
            replace(context.of_meetings(*term), form="span", meetings=()),
        )


def _is_dated_event(clause: Clause, token: Token) -> bool:
    """Whether it reads "até o corte de março de 2026", where the cut only names an end."""
    before, date = clause.before(token), clause.after(token, *_QUALIFIERS, *_EVENTS)
    is_counted_from = before.is_a("time:relative", "before", "after")  # "a ata anterior ao corte"
    is_wide = clause.has(*ACROSS, "duration", "how_much")
    if not token.is_a(*_EVENTS) or token.plural or not (is_wide or is_counted_from):
        return False
    is_a_noun = not is_past_tense(token.text.lower())
    if before.is_a("time:month") and token.follows() and is_a_noun:  # "the July 2015 hike"
        return is_bounded(clause, before) or clause.has("between")
    is_bound = (
        is_counted_from
        or before.is_a(*BOUNDS)
        or clause.after(date).is_a("until")
        or clause.has("between")
    )
    return date.is_a("time:month") and date.tied("de") and is_bound


def _read_one_meeting(clause: Clause, anchor: Token, context: Context) -> None:
    """Such as "a última alta do ciclo de 2021", where the question asks something else of it."""
    first = _start_of_description(clause, anchor)
    if first is NOTHING:
        return
    last = anchor
    while _goes_on(clause, last, clause.after(last)):
        last = clause.after(last)
    inside, lead = clause.through(first, last), clause.before(first)
    goes_further = clause.after(last).tied("que") and clause.after(last).is_a("decision", *_EVENTS)
    is_explained = clause.has("why") and any(not t.value.bare for t in clause.all("time:month"))
    if (
        goes_further
        or is_explained
        or not any(token.is_a(*_EVENTS, "governor", "time:cycle") for token in inside)
    ):
        return
    outside = [token for token in clause if token not in inside]
    is_bound = clause.before(first, "time").is_a(*BOUNDS, "versus") or lead.is_a("time:relative")
    is_bound &= not first.tied(",")
    is_located = (first.tied("em") or lead.is_a("document")) and any(
        t.is_a(*STRANGE, "field", "office", "document") for t in outside
    )
    is_about_more = any(t.is_a(*_OTHER_ASKS) for t in outside) and (
        first.tied("em") or lead.is_a("document") or not anchor.is_a("order")
    )
    # In "o último corte de 2012 foi unânime?" the vote is asked about, and picks nothing.
    is_tested = clause.is_question and not clause.has(*ASKING, "times", "not")
    is_tested &= any(
        t.is_a("unanimous", *AGAINST_FOCUS) and not t.tied("que", "com") for t in outside
    )
    if not (is_bound or is_located or is_about_more or is_tested or anchor.is_a(*_EVENTS)):
        return
    words = clause.copy(token for token in inside if not token.is_a("document"))
    words.tokens += [
        replace(token) for token in outside if token.is_a("governor") and not words.has("time")
    ]
    opening = [NOTHING, *(t for t in clause.all("time") if t.start < first.start)][-1]
    is_a_span = lead.is_a("until") or clause.before(opening).is_a("between", "since")
    if is_a_span and not words.has("time"):
        _imply_after(words, opening, context)  # "e o primeiro corte"
    if meetings := meetings_described(words, context):
        moment = replace(
            context.of_meetings(*meetings), marked=True, described=not anchor.is_a(*_EVENTS)
        )
        clause.merge(first, last, "time", moment)


def _read_decision_that(clause: Clause, noun: Token, context: Context) -> None:
    """Such as "a decisão que levou a Selic a 14,25%", as one end of a span."""
    lead, last = clause.before(noun), clause.after(noun)
    is_end = lead.is_a(*BOUNDS) or (noun.tied("e", "a", "de") and clause.had("between", "until"))
    is_done = last.tied("que") and last.is_a(*MOVES, "reach", "last_for", "say")
    if noun.plural or not (is_end and is_done):
        return
    while not last.is_a("time") and _is_of_a_decision(clause.after(last)):
        last = clause.after(last)
    words = clause.copy(clause.through(noun, last))
    for verb in words.all("last_for", "say"):  # "levou a Selic a", "trouxe o corte"
        verb.kind = "reach"
    if lead.is_a("time") and not words.has("time"):
        words.take("ordinal:1")
        words.imply("ordinal", "1")
        _imply_after(words, lead, context)
    words.imply("list")
    if len(meetings := meetings_described(words, context) or ()) == 1:
        clause.merge(noun, last, "time", replace(context.of_meetings(*meetings), marked=True))


def _is_of_a_decision(token: Token) -> bool:
    return token.is_a("field:rate", "time", "ordinal:1", *MOVES, *_QUALIFIERS) and not token.tied(
        ",", "e"
    )


def _imply_after(words: Clause, opening: Token, context: Context) -> None:
    """The end of a span comes after its opening, if it has one."""
    if opening.is_a("time"):
        words.imply("time", Moment("span", opening.value.until + DAY, context.today))


def _start_of_description(clause: Clause, anchor: Token) -> Token:
    if anchor.is_a(*_EVENTS) and clause.before(anchor).is_a("time:month") and anchor.follows():
        return clause.before(anchor)
    if not anchor.is_a(*_EDGES):
        head = clause.after(anchor, *_QUALIFIERS, "field:rate", "times", "copom")
        return anchor if anchor.is_a(*_EVENTS) or head.is_a(*_EVENTS, *NOUNS) else NOTHING
    if not clause.after(anchor).is_a("time:cycle"):
        return NOTHING
    if anchor.is_a("edge"):
        anchor.kind = "end" if anchor.value == "end" else "begin"
    head = clause.before(anchor)  # "o corte que abriu o ciclo"
    return head if head.is_a(*_EVENTS, *NOUNS) and anchor.tied("que") else anchor


def _goes_on(clause: Clause, last: Token, token: Token) -> bool:
    """Whether the next token still belongs to a description."""
    is_closing = token.tied("e") and token.is_a("time") and clause.before(last).is_a("between")
    if (
        token is NOTHING
        or token.used
        or token.tied(",", "from")
        or (token.tied("e") and not is_closing)
    ):
        return False
    if token.is_a("time"):
        is_next = token.is_a("time:cycle") or not last.is_a("time") or token.tied("a", "-", "e")
        return is_next and not token.is_a("time:relative")
    if last.is_a("time"):
        return token.is_a("onwards")
    if token.is_a(*BOUNDS):
        return clause.after(token).is_a("time")
    if token.is_a("times") or last.is_a("times"):  # "a última vez que cortou 100"
        return last.is_a("ordinal") or token.is_a("copom", *_EVENTS)
    if token.is_a("ever:once", "ever:history", "vote"):  # "the biggest cut ever", "a split vote"
        return token.follows("de") and last.is_a(*_EVENTS)
    if token.is_a("member"):  # "o último dissenso do Volpon"
        return last.is_a("unanimous") and token.tied("de")
    if token.is_a("versus", "focus"):
        return last.is_a("surprise", "lean", "versus", "focus")
    if token.is_a("field:rate"):
        return last.is_a(*MOVES, "order", "ordinal")
    return token.is_a(*_EVENTS, *NOUNS, *_QUALIFIERS) and token.adjacent
