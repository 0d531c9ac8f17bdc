"""The writer that needs no model: it picks the tools for a question and orders what they give."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from knowledge.facts.citations import cite_selic
from knowledge.facts.history import steps
from knowledge.questions.intents import quotes_focus
from knowledge.questions.measures import cycle_of, measure_of
from knowledge.questions.question import Question
from knowledge.replies.digest import describe_digest
from knowledge.replies.levels import Side, describe_level
from knowledge.replies.outlook import describe_next
from knowledge.replies.target import describe_target
from knowledge.reply import DocumentKind, Reply, bold, line
from knowledge.sources.snapshot import DocumentId, Indicator
from knowledge.writers.notices import describe_dates
from knowledge.writers.premises import false_premise
from knowledge.writers.quoting import best_passages, numbered_paragraph
from knowledge.writers.tools import Fact, PhraseLead, Tools

T = TypeVar("T")

MOST_MEETINGS_IN_FULL = 2
MOST_MEETINGS_IN_BRIEF = 12

_INDICATORS: dict[str, Indicator] = {
    "gdp": "PIB Total",
    "currency": "Câmbio",
    "inflation": "IPCA",
    "rate": "Selic",
    "cuts": "Selic",
    "hikes": "Selic",
}
_SIDES: dict[str, Side] = {"above": "above", "below": "below"}
_PRICES: dict[str, Fact] = {"administered": "administered", "free": "free"}
_PHRASE_LEADS: dict[str, PhraseLead] = {
    "since": "since",
    "count": "count",
    "first": "first",
    "last": "last",
}
_SCENARIOS: dict[str, str | None] = {
    f"scenario_{name}": name
    for name in ("hybrid", "constant", "market", "alternative", "reference")
}


def write(question: Question, tools: Tools) -> Reply:
    reply = _WRITERS[question.intent](question, tools)
    return _corrected(question, tools, reply)


def _corrected(question: Question, tools: Tools, reply: Reply) -> Reply:
    """Lead with the true decision when the question takes another for granted."""
    meeting, *others = question.scope.meetings
    if others or question.intent not in ("decision", "vote", "gap", "passages"):
        return reply
    correction = false_premise(question, tools.corpus.facts(meeting))
    if correction is None:
        return reply
    if question.intent == "passages":
        reply = tools.facts(meeting, "vote" if "unanimous" in correction else "rate")
    blocks = (line(bold(tools.say(correction))), *reply.blocks)
    return reply.changed(status="answered", blocks=blocks)


def _each(meetings: Sequence[int], tools: Tools, describe: Callable[[int], Reply]) -> Reply:
    """One answer a meeting: in full for one or two, and the leading line for more."""
    if len(meetings) > MOST_MEETINGS_IN_BRIEF:
        return tools.abstain("too_many", most=MOST_MEETINGS_IN_BRIEF)
    replies = [describe(meeting) for meeting in meetings]
    if len(replies) == 1:
        return replies[0]
    kept = None if len(replies) <= MOST_MEETINGS_IN_FULL else 1
    blocks = tuple(block for reply in replies for block in reply.blocks[:kept])
    answered = any(reply.status == "answered" for reply in replies)
    return Reply(
        status="answered" if answered else "abstained", blocks=blocks, language=tools.language
    )


def _fact(question: Question, tools: Tools, about: Fact, meetings: Sequence[int] = ()) -> Reply:
    """The typed fact or, where it couldn't be read with certainty, the sentence."""
    scenario = _chosen(question, _SCENARIOS, None)

    def describe(meeting: int) -> Reply:
        horizon = tools.corpus.facts(meeting).horizon
        of_horizon = (horizon.value,) if horizon and "horizon" in question.cues else ()
        return tools.facts(meeting, about, question.periods or of_horizon, scenario)

    reply = _each(meetings or question.scope.meetings, tools, describe)
    if reply.status == "abstained" and about not in ("rate", "vote") and not reply.citations:
        quoted = best_passages(question, tools)
        return quoted if quoted.status == "answered" else reply
    return reply


def _exchange_rate(question: Question, tools: Tools) -> Reply:
    """Asked whether it changed at one meeting, it gives the previous meeting's too."""
    meetings = question.scope.meetings
    if "comparing" in question.cues and len(meetings) == 1:
        meetings = tuple(m for m in (meetings[0], meetings[0] - 1) if m in tools.corpus.meetings)
    return _fact(question, tools, "exchange_rate", meetings)


def _projection(question: Question, tools: Tools) -> Reply:
    return _fact(question, tools, _chosen(question, _PRICES, "ipca"))


def _decision(question: Question, tools: Tools) -> Reply:
    reply = _fact(question, tools, "rate")
    if question.day is None:
        return reply
    # A target takes effect on the day after it is set.
    moves = [step.move for step in steps(tools.corpus) if step.move.date < question.day]
    if not moves:
        return reply
    say = tools.say
    words = say("in_force", day=say.date(question.day), rate=say.rate(moves[-1].target))
    in_force = line(bold(words), citing=[cite_selic(moves[-1], tools.language)])
    return reply.changed(blocks=(in_force, *reply.blocks))


def _change(question: Question, tools: Tools) -> Reply:
    scope = question.scope
    old, new = scope.meetings[0], scope.meetings[-1]
    if old == new and len(scope.documents) == 2:
        first, second = (DocumentId(kind, new) for kind in scope.documents)
        return tools.compare(first, second, question.subject)
    old -= old == new
    return tools.redline(new, _kind_to_compare(question, tools, old, new), old, question.subject)


def _kind_to_compare(question: Question, tools: Tools, old: int, new: int) -> DocumentKind:
    """Unless told, the atas, which say all that the comunicados do; before the ata, comunicados."""
    if question.scope.documents:
        return question.scope.documents[0]
    return "ata" if all(tools.corpus.document("ata", m) for m in (old, new)) else "comunicado"


def _gap(question: Question, tools: Tools) -> Reply:
    cues = question.cues
    inflation = question.periods or cues & {"inflation", "projection", "horizon"}
    if inflation and not cues & {"rate", "decision"}:
        return _each(
            question.scope.meetings, tools, lambda meeting: tools.gap((meeting,), "inflation")
        )
    reply = tools.gap(question.scope.meetings)
    unsurveyed = "selic" in reply.data and reply.data["selic"]["expected"] is None
    about_selic = cues & {"rate", "decision", "surprise"}
    return reply.changed(status="abstained") if unsurveyed and about_selic else reply


def is_about_a_survey(question: Question) -> bool:
    """Whether it asks for Focus on a day, or the newest, and so for no meeting."""
    unnamed = question.scope.basis in ("latest", "all") and not quotes_focus(question.cues)
    return question.intent == "focus" and (question.day is not None or unnamed)


def _focus(question: Question, tools: Tools) -> Reply:
    indicator = _chosen(question, _INDICATORS, "IPCA")
    if is_about_a_survey(question):
        return tools.focus(indicator, question.periods, day=question.day)
    if indicator != "IPCA" or not quotes_focus(question.cues):
        reply = _each(
            question.scope.meetings, tools, lambda m: tools.focus(indicator, question.periods, m)
        )
        if reply.status == "answered" or indicator != "IPCA":
            return reply
    return _fact(question, tools, "quoted_focus")


def _phrase(question: Question, tools: Tools) -> Reply:
    scope = question.scope
    lead = _chosen(question, _PHRASE_LEADS, "list")
    meetings = () if lead == "since" else scope.meetings
    reply = tools.phrase_history(question.phrase, lead, meetings, scope.documents)
    if reply.status == "answered" or f'"{question.phrase}"' in question.subject:
        return reply
    near = best_passages(question, tools)
    if near.status == "abstained":
        return reply
    return near.changed(blocks=(line(tools.say("not_those_words")), *near.blocks))


def _rates(question: Question, tools: Tools) -> Reply:
    measure = measure_of(question.cues, question.scope) or cycle_of(question.cues)
    meetings = question.scope.meetings
    if len(meetings) == 2:  # the ends of a stretch, however they were joined
        meetings = tuple(range(meetings[0], meetings[1] + 1))
    return tools.rate_history(measure, meetings, question.step_bp)


def _level(question: Question, tools: Tools) -> Reply:
    if question.rate is None:
        return best_passages(question, tools)
    side = _chosen(question, _SIDES, "at")
    return describe_level(
        tools.corpus, question.rate, side, question.scope.meetings, tools.language
    )


def _target(question: Question, tools: Tools) -> Reply:
    decided = tools.corpus.calendar.days[question.scope.meetings[-1]]
    year = int(question.periods[0][:4]) if question.periods else decided.year
    scope = question.scope
    meeting = scope.meetings[0] if len(scope.meetings) == 1 and scope.basis != "latest" else None
    return describe_target(tools.corpus, year, tools.language, meeting=meeting)


def _summary(question: Question, tools: Tools) -> Reply:
    if len(question.scope.meetings) > 1:
        return _decision(question, tools)
    (meeting,) = question.scope.meetings
    kind = next(iter(question.scope.documents), tools.corpus.documents_of(meeting)[0].kind)
    return describe_digest(tools.corpus, DocumentId(kind, meeting), tools.language)


def _chosen(question: Question, by_cue: dict[str, T], default: T) -> T:
    return next((value for cue, value in by_cue.items() if cue in question.cues), default)


_WRITERS: dict[str, Callable[[Question, Tools], Reply]] = {
    "help": lambda _, tools: tools.abstain("help"),
    "decline": lambda _, tools: tools.abstain("decline"),
    "market": lambda _, tools: tools.abstain("market"),
    "unplaced": lambda _, tools: tools.abstain("unplaced"),
    "uncomputable": lambda _, tools: tools.abstain("uncomputable"),
    "calendar": lambda q, tools: describe_dates(tools.corpus, q.scope.meetings, tools.say),
    "outlook": lambda q, tools: describe_next(
        tools.corpus, tools.language, meeting=q.scope.meetings[0]
    ),
    "vote": lambda q, tools: _fact(q, tools, "vote"),
    "exchange_rate": _exchange_rate,
    "projection": _projection,
    "phrase": _phrase,
    "change": _change,
    "rates": _rates,
    "level": _level,
    "gap": _gap,
    "focus": _focus,
    "target": _target,
    "decision": _decision,
    "summary": _summary,
    "paragraph": numbered_paragraph,
    "passages": best_passages,
}
