"""Which kind of ask a question is. A computation that can't be read never becomes a search."""

from dataclasses import replace

from knowledge.queries.execution import execute, meetings_in
from knowledge.queries.model import Query, Scope
from knowledge.questions.asks import Ask, Declined, Part, Preview, Reason, Search
from knowledge.questions.computed.leftovers import declined_for, is_for_the_text, without_idioms
from knowledge.questions.computed.phrases import asks_about_words, asks_if_it_is_there, read_phrase
from knowledge.questions.computed.reading import Attempt, read_query
from knowledge.questions.computed.sequences import read_sequence
from knowledge.questions.talk import follow_ups
from knowledge.questions.talk.borrowing import has_lost_its_meeting
from knowledge.questions.talk.setting import Setting
from knowledge.questions.texts.reading import read_text
from knowledge.questions.times.moments import Context, UnreadError
from knowledge.questions.times.scopes import place
from knowledge.questions.words.kinds import (
    ASKING,
    BOUNDS,
    COMPUTING,
    DECISIONS,
    FRAME,
    MOVES,
    PROSE,
    STRANGE,
    TABULATED,
    TOPICS,
)
from knowledge.questions.words.tokens import Clause

_BARE = (*FRAME, *BOUNDS, "count", "duration", "length", "time")


def read_part(clause: Clause, setting: Setting) -> Part:
    text, context = clause.text, setting.context
    if setting.previous and not clause.tokens and text.lower().startswith(("e ", "and ")):
        return Part(text, Declined("unread", words=(text,)))
    if reason := _refusal(clause, context):
        return Part(text, Declined(reason))
    if clause.has("preview") or _asks_what_focus_expects(clause, context):
        return _preview(clause, context)
    if again := follow_ups.moved(clause, setting):
        return again
    base = setting.previous if follow_ups.leans(clause, setting) else None
    attempt = read_sequence(clause, context) or _about_words(clause, setting, base)
    attempt = attempt or _computed(clause, context, base)
    if attempt and attempt.basis == "latest" and has_lost_its_meeting(clause, setting):
        return Part(text, Declined("unplaced"))
    if attempt and base and attempt.whole == base:  # so what it added was not understood
        return Part(text, Declined("unread", words=(text,)))
    if attempt and attempt.whole and not (setting.earlier and attempt.whole == setting.previous):
        return Part(text, attempt.whole, attempt.basis, attempt.from_latest, attempt.asides)
    if attempt and not is_for_the_text(attempt, clause, base):
        # The words left over may change what a span of days means, but a named meeting stands.
        declined = declined_for(attempt)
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
    is_counted = clause.reads("count", "times", "document", "meeting")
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
    if (
        base
        and not query
        and clause.tokens[-1].tied("de")
        and clause.only("direction", "expect", "follow")
    ):
        return None  # "e os de baixa?", "e das expectativas?"
    is_timed = _asks_how_long(clause) and (clause.has("number", "between") or clause.only(*_BARE))
    is_counted = is_timed or (
        clause.has(*COMPUTING)
        and (clause.has(*DECISIONS) or clause.has("time:year", "time:span", "since"))
    )
    asks_dates = clause.has("count", "when", "date", "list") and clause.only(
        *FRAME, "count", "time", "leave", "future", "document"
    )
    is_counted |= len(clause.all("time:cycle")) > 1 and not clause.has("say", *STRANGE, *PROSE)
    is_counted |= (
        clause.has("who") and clause.has("members") and not clause.has("say", *STRANGE, *PROSE)
    )
    if not (
        query
        or is_counted
        or (asks_dates and (clause.has("time") or context.followed))
        or _may_be_a_figure(clause)
    ):
        return None
    if query:
        follow_ups.name_another_cycle(clause, query, context)
    try:
        attempt = read_query(clause, context, query)
    except UnreadError:
        if (clause.documents or clause.has(*STRANGE, "say", "reading")) and not is_counted:
            return None  # the date may be the subject's
        raise
    if clause.documents and attempt.query and attempt.query.table == "series":
        return None  # what an ata says of inflation is not the IBGE's series
    is_of_one = attempt.query is not None and len(attempt.query.scope.meetings) == 1
    if attempt.basis == "named" and (is_of_one or not attempt.is_history):
        return without_idioms(attempt)
    return attempt


def _asks_how_long(clause: Clause) -> bool:
    is_counted = clause.reads("count", "length", "meeting")
    return is_counted or clause.has("duration") or clause.tokens[0].is_a("length:1")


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
    is_a_story = has("evolve", "changed", "over", "when", "series", *MOVES) and not has("number")
    if has("field:neutral_rate") and (is_a_story or (clause.documents and not has("number"))):
        return False  # its turning points say more than its series, and not every ata states it
    if (
        has("changed:text", "changed:noun")
        and (clause.documents or has("what:thing"))
        and not has(*TABULATED[:-1], "time:day")
    ):
        return False
    figures = ("how_much", "count", "quote", "order", "focus", "field:projection", "field:fx")
    return not has("say") or has(*figures)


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
