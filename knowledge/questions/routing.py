"""Which kind of ask a question is. A computation that can't be read never becomes a search."""

import re
from dataclasses import replace

from knowledge.queries.execution import execute, meetings_in
from knowledge.queries.model import Query, Scope
from knowledge.questions import follow_ups
from knowledge.questions.asks import Ask, Declined, Part, Preview, Reason, Search
from knowledge.questions.computed import Attempt, read_query
from knowledge.questions.follow_ups import Setting
from knowledge.questions.kinds import (
    ASKING,
    BOUNDS,
    DECISIONS,
    FRAME,
    MOVES,
    PROSE,
    STRANGE,
    TOPICS,
)
from knowledge.questions.lexicon import is_past_tense
from knowledge.questions.moments import Context, UnreadError
from knowledge.questions.phrases import asks_about_words, asks_if_it_is_there, read_phrase
from knowledge.questions.scopes import is_bounded, place
from knowledge.questions.sequences import read_sequence
from knowledge.questions.texts import read_text
from knowledge.questions.tokens import Clause, Token, use

_COMPUTING = ("count", "order", "longest", "streak", "mean", "group", "total")
_FIGURES = (
    "field:projection",
    "field:fx",
    "field:rate",
    "field:real_rate",
    "field:tally",
    "at_horizon",
    "focus",
)
_BARE = (*FRAME, *BOUNDS, "count", "duration", "length", "time")
_OF_A_CHANGE = ("changed", "evolve", "new", "still", "enter", "leave")
_OF_AN_OCCASION = ("after", "order", "eve", "breakdown")
_OCCASION = re.compile(
    r"(?i)\W*(?:logo )?(?:depois|ap[óo]s|durante|no auge|em plen[ao]|em meio|no meio"
    r"|[àa]s v[ée]speras"
    r"|amid|during|(?:right |just )?after|at the height|in the (?:middle|midst)|on the eve)\b"
)


def read_part(clause: Clause, setting: Setting) -> Part:
    text, context = clause.text, setting.context
    if reason := _refusal(clause, context):
        return Part(text, Declined(reason))
    if clause.has("preview") or _asks_what_focus_expects(clause, context):
        return _preview(clause, context)
    if again := follow_ups.moved(clause, setting):
        return again
    base = setting.previous if follow_ups.leans(clause, setting) else None
    attempt = read_sequence(clause, context) or _about_words(clause, setting, base)
    attempt = attempt or _computed(clause, context, base)
    if attempt and attempt.whole and not (setting.earlier and attempt.whole == setting.previous):
        return Part(text, attempt.whole, attempt.basis, attempt.from_latest, attempt.asides)
    if attempt and not _is_for_the_text(attempt, clause, base):
        # The words left over may change what a span of days means, but a named meeting stands.
        declined = _unread(attempt)
        is_doubtful = attempt.basis == "named" and not declined.scope.meetings
        return Part(text, declined, "all" if is_doubtful else attempt.basis, attempt.from_latest)
    if (
        clause.has("why")
        and isinstance(setting.previous, Query)
        and clause.only("why", "that", *FRAME)
    ):
        return _why(clause, setting, setting.previous)
    return read_text(clause, context, setting.language, setting.documents, base)


def _refusal(clause: Clause, context: Context) -> Reason | None:
    if clause.only("help", "personal", "request"):
        return "help"
    last_day = context.day_of(context.latest)
    times = [
        token.value for token in clause.all("time") if not token.is_a("time:now", "time:relative")
    ]
    is_past = any(not time.bare and time.since <= last_day for time in times)
    is_sourced = clause.has(
        "say", "guidance", "focus", "field:projection", "quote", "reading"
    ) or bool(clause.documents)
    asks_date = clause.has("when", "date", "calendar") and not clause.has(
        *MOVES, "field", "cycle", "end"
    )
    if clause.has("advice") or (clause.has("future") and not (is_past or is_sourced or asks_date)):
        return "advice"
    if clause.has("market") and not (is_sourced or (is_past and clause.has("copom"))):
        return "market"
    return None


def _about_words(clause: Clause, setting: Setting, base: Ask | None) -> Attempt | None:
    previous, context = setting.previous, setting.context
    known = previous if isinstance(previous, Query) and previous.table == "mentions" else None
    if known and base and clause.has("quote") and not clause.has(*ASKING, "still", "new"):
        forms = tuple(token.text[1:-1] for token in clause.take("quote"))  # "e “cautela”?"
        where = (
            c.model_copy(update={"value": forms}) if c.field == "phrase" else c for c in known.where
        )
        return read_query(clause, context, known.model_copy(update={"where": tuple(where)}))
    goes_on = known and clause.has(
        "new", "enter", "leave", "still", "ordinal", "since_when", "count"
    )
    if not (asks_about_words(clause) or (goes_on and not clause.has(*TOPICS))):
        return _found_as_typed(clause, context) if asks_if_it_is_there(clause) else None
    attempt = read_phrase(clause, context, known)
    is_counted = any(
        clause.after(t).is_a("times", "document", "meeting") for t in clause.all("count")
    )
    if attempt is None and is_counted and clause.has("say"):
        return Attempt(clause, None, is_history=True)
    return attempt


def _found_as_typed(clause: Clause, context: Context) -> Attempt | None:
    """A "yes" needs only the words. For a "no", the search must also miss their synonyms."""
    attempt = read_phrase(clause, context)
    query = attempt.whole if attempt and attempt.basis == "named" else None
    return attempt if query and execute(query, context.corpus).value is True else None


def _computed(clause: Clause, context: Context, base: Ask | None) -> Attempt | None:
    query, clause = base if isinstance(base, Query) else None, clause.copy()
    if base and not query and clause.tokens[0].tied("de") and clause.only("direction"):
        return None  # "e os de baixa?"
    is_timed = _asks_how_long(clause) and (clause.has("number", "between") or clause.only(*_BARE))
    is_counted = is_timed or (
        clause.has(*_COMPUTING)
        and (clause.has(*DECISIONS) or clause.has("time:year", "time:span", "since"))
    )
    asks_dates = clause.has("count", "when", "date", "list") and clause.only(
        *FRAME, "count", "time", "leave", "future", "document"
    )
    if not (query or is_counted or (asks_dates and clause.has("time")) or _may_be_a_figure(clause)):
        return None
    if query:
        follow_ups.name_another_cycle(clause, query, context)
    try:
        attempt = read_query(clause, context, query)
    except UnreadError:
        if clause.has(*STRANGE, "say", "reading") and not is_counted:
            return None  # the date may be the subject's
        raise
    if not attempt.is_history and attempt.basis == "named":
        return _without_idioms(attempt)
    return attempt


def _asks_how_long(clause: Clause) -> bool:
    return clause.has("duration") or any(
        clause.after(token).is_a("length", "meeting") for token in clause.all("count")
    )


def _may_be_a_figure(clause: Clause) -> bool:
    """Rather than a question about reasons, signals, or the words that were used."""
    has = clause.has
    if (
        not has(*TOPICS)
        or has("why", "guidance", "summary", "paragraph")
        or (has("lean") and clause.documents)
    ):
        return False
    if (
        clause.documents
        and has("what:thing")
        and not has("field", "decision", "index", "focus", "at_horizon")
    ):
        return False
    if has("field:neutral_rate") and has("evolve", "changed", "over", "when", "series"):
        return False  # its turning points say more than its series
    if (
        has("changed:text", "changed:noun")
        and (clause.documents or has("what:thing"))
        and not has(*_FIGURES[:-1])
    ):
        return False
    return not has("say") or has(
        "how_much", "count", "quote", "order", "focus", "field:projection", "field:fx"
    )


def _without_idioms(attempt: Attempt) -> Attempt:
    """Of one named meeting, neither "pra quanto jogaram" nor "no auge da crise" changes a fact.

    A word that could qualify the fact, being tied to it or to a preposition, is never set aside.
    """
    clause, asides = attempt.clause, []
    for start, end in clause.runs(attempt.leftovers):
        run = [token for token in attempt.leftovers if start <= token.start < end]
        lead = clause.before(run[0], "order", "eve")
        words = clause.message[lead.end or clause.start : end].strip(" ,")
        is_occasion = _OCCASION.match(words) and all(
            t.is_a(*STRANGE, *_OF_AN_OCCASION) for t in run
        )
        is_asked = clause.has("how_much", "what", "where", "who") or clause.had("or")
        if is_occasion or (is_asked and len(run) == 1 and _is_a_loose_verb(clause, run[0])):
            use(*run)
            asides += [words] * bool(is_occasion)
    return replace(attempt, asides=tuple(asides))


def _is_a_loose_verb(clause: Clause, token: Token) -> bool:
    is_describing = token.tied("que") or (
        token.text.endswith("ed")
        and clause.after(token).is_a("field")
        and clause.after(token).follows()
    )
    return token.is_a("unknown") and is_past_tense(token.value) and not is_describing


def _is_for_the_text(attempt: Attempt, clause: Clause, base: Ask | None) -> bool:
    """Whether the words left over are a subject that the documents may speak of."""
    query, leftovers = attempt.query, attempt.leftovers
    if query and query.table == "mentions":
        is_a_topic = bool(leftovers) and all(token.is_a(*PROSE) for token in leftovers)
        return is_a_topic or not (
            clause.has("quote", "word") or attempt.clause.has("compare", "number", "not")
        )
    is_prose = any(token.is_a(*PROSE, "say", "texts") for token in leftovers) or bool(
        clause.documents
    )
    has_subject = any(token.is_a("subject") for token in leftovers)
    is_unknown = has_subject or any(token.is_a("unknown") for token in leftovers)
    is_prose |= is_unknown and any(token.is_a(*_OF_A_CHANGE) for token in leftovers)
    if clause.has("member") or not leftovers:
        return clause.has("member") and clause.has("say") and not clause.has(*_COMPUTING)
    if _is_of_one_meeting(attempt, clause):
        is_figure = clause.has(*_FIGURES, "who", "office") or (
            clause.has("how_much", "what") and clause.has("decision")
        )
        is_survey = query is not None and (
            query.table == "focus" or "expected" in query.named_fields
        )
        is_assumed = all(
            token.is_a("field:rate", "series") for token in leftovers
        )  # a projection's path
        is_said = all(token.is_a(*_OF_A_CHANGE) for token in leftovers)
        return (
            is_prose
            or is_said
            or ((has_subject or is_assumed) and not is_survey)
            or (is_unknown and not is_figure)
        )
    if clause.has(*_COMPUTING, "most") and not clause.has("evolve"):
        is_wide = clause.has("time:year", "time:span", "since", "onwards", "governor")
        is_of_tables = is_wide or clause.has(*DECISIONS, "field", "index", "focus")
        return not is_of_tables or (is_prose and not is_wide and not clause.has("count"))
    if isinstance(base, Query) or (query and query.table == "focus"):
        return is_prose or (has_subject and isinstance(base, Query) and not attempt.is_history)
    is_of_decisions = clause.has(*DECISIONS)
    return (
        is_prose
        or not (is_of_decisions or clause.has("field", "index"))
        or (has_subject and not is_of_decisions)
    )


def _is_of_one_meeting(attempt: Attempt, clause: Clause) -> bool:
    query, times = attempt.query, clause.all("time")
    if query and len(query.scope.meetings) == 1:
        return not attempt.is_history or attempt.basis == "named"
    return len(times) == 1 and times[0].is_a("time:month") and not is_bounded(clause, times[0])


def _unread(attempt: Attempt) -> Declined:
    clause = attempt.clause
    spans = [(start, end) for start, end in clause.runs(attempt.leftovers) if start < end]
    scope = attempt.query.scope if attempt.query else Scope()
    if not spans:
        return Declined("unread", scope, (clause.text,))
    # Each is cut from the end of the token before it, so that no "em" is left hanging.
    ends = [token.end for token in clause.tokens]
    cuts = [
        (max((end for end in ends if end <= start), default=start), stop) for start, stop in spans
    ]
    nearest = re.sub(r"\s+(?=[?,.])", "", clause.without(cuts))
    return Declined(
        "unread", scope, tuple(clause.message[start:end] for start, end in spans), nearest
    )


def _asks_what_focus_expects(clause: Clause, context: Context) -> bool:
    """Of one meeting that is still to come."""
    times = clause.all("time")
    is_plain = clause.only(
        *FRAME,
        "focus",
        "expect",
        "time",
        "field:rate",
        "future",
        "field:projection",
        "direction",
        "or",
    )
    if not (is_plain and clause.has("focus") and len(times) == 1):
        return False
    time, moment = times[0], times[0].value
    if time.is_a("time:relative"):
        return (
            bool(moment.shift > 0)
            and max(context.followed, default=context.latest) >= context.latest
        )
    is_meeting = time.is_a("time:meetings") or (
        time.is_a("time:month") and (moment.marked or time.tied("para"))
    )
    return bool(is_meeting and not moment.fault and moment.since > context.day_of(context.latest))


def _preview(clause: Clause, context: Context) -> Part:
    times = clause.all("time")
    scope = place(clause, times, context, across=False).scope
    coming = [meeting for meeting in context.corpus.calendar.days if meeting > context.latest]
    meetings = meetings_in(scope, context.corpus) if times else coming[:1]
    if not meetings:
        return Part(clause.text, Declined("no_such_meeting"))
    ask = Preview(scope=Scope(meetings=tuple(meetings)), focus_only=not clause.has("preview"))
    return Part(clause.text, ask, "named", from_latest=True)


def _why(clause: Clause, setting: Setting, previous: Query) -> Part:
    """ "Por quê?" asks the reasons for the decision or the dissent just told."""
    part = read_text(clause, setting.context, setting.language, setting.documents, None)
    is_of_vote = previous.table == "votes" or "tally" in previous.fields
    subject = "por que a minoria divergiu" if is_of_vote else "por que a decisão"
    if isinstance(part.ask, Search):
        return replace(part, ask=part.ask.model_copy(update={"subject": subject}))
    return part
