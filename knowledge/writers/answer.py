"""One question, start to finish: the code that serves users, the gate and the evaluation alike."""

import datetime as dt
from collections.abc import Callable, Collection
from dataclasses import replace

from knowledge.errors import BadInputError
from knowledge.index.generation import Generation
from knowledge.questions.parsing import asker_language, parse_question
from knowledge.questions.question import Basis, Question, Scope
from knowledge.questions.timeline import UnknownMeetingError
from knowledge.replies.english import in_english
from knowledge.reply import Reply, Thread
from knowledge.sources.snapshot import DocumentId
from knowledge.tracing import record, stage
from knowledge.wording import Wording
from knowledge.writers import extractive, notices
from knowledge.writers.tools import Tools

Writer = Callable[[Question, Tools, Reply, str], Reply]
"""Improves on the extractive reply, given the question, the tools, that reply and who asked."""

MAX_QUESTION_CHARS = 4000
_QUESTIONS_REMEMBERED = 6
_REFUSALS = ("help", "decline", "market", "unplaced", "uncomputable")
_NEEDS_NO_DOCUMENT = (*_REFUSALS, "calendar", "outlook")


def answer(
    text: str,
    generation: Generation,
    *,
    today: dt.date,
    thread: Thread = Thread(),
    writer: Writer | None = None,
    user: str = "",
    pending: Collection[DocumentId] = (),
) -> Reply:
    """`pending` holds the documents that are out but not in this generation."""
    check_length(text)
    corpus = generation.corpus
    if not set(thread.meetings) <= corpus.calendar.days.keys():  # begun on another source
        thread = Thread()
    try:
        with stage("parse"):
            question = parse_question(text, corpus, thread, today)
    except UnknownMeetingError as unknown:
        say = Wording("answers", asker_language(text, thread))
        reply = notices.signed(notices.describe_unknown(unknown, corpus, say), corpus)
        # Its subject carries over, so that "e em novembro?" asks it of a meeting that exists.
        return reply.changed(thread=_remember(thread, text), generation=generation.id)
    record(intent=question.intent, scope=_summary(question.scope))
    tools = Tools(generation, question.language)
    reply, scope = _written(question, tools, today, writer, user)
    reply = with_freshness(reply, question, tools, today, pending)
    about = [notices.scope_note(scope, corpus, tools.say)] if scope else []
    followed = _followed(scope, reply) if scope else thread
    return in_english(notices.signed(reply, corpus, *about), corpus).changed(
        thread=_remember(followed.model_copy(update={"questions": thread.questions}), text),
        generation=generation.id,
    )


def check_length(text: str) -> None:
    if len(text) > MAX_QUESTION_CHARS:
        say = Wording("answers", asker_language(text[:200], Thread()))
        raise BadInputError(say("too_long", length=len(text), most=MAX_QUESTION_CHARS))


def with_freshness(
    reply: Reply, question: Question, tools: Tools, today: dt.date, pending: Collection[DocumentId]
) -> Reply:
    """Say so when the newest meeting on file is not the newest that there is."""
    corpus = tools.corpus
    if question.intent in _REFUSALS:
        return reply
    if question.counts_from_latest:
        reply = reply.followed_by(*notices.later_decisions(corpus, today, tools.say))
    if question.counts_from_latest or question.scope.meetings[-1] >= corpus.latest:
        newer = notices.newer_documents(corpus, pending, tools.say)
        reply = reply.changed(blocks=(*newer, *reply.blocks))
    return reply


def on_file(question: Question, tools: Tools) -> Question | None:
    """The question, less the meetings of which we hold no document; None if that is all."""
    held = tuple(sorted(set(question.scope.meetings) & set(tools.corpus.meetings)))
    return replace(question, scope=replace(question.scope, meetings=held)) if held else None


def _written(
    question: Question, tools: Tools, today: dt.date, writer: Writer | None, user: str
) -> tuple[Reply, Scope | None]:
    """The reply, and the scope that it drew on, if it drew on one."""
    if question.intent in _NEEDS_NO_DOCUMENT or extractive.is_about_a_survey(question):
        return extractive.write(question, tools), None
    held = on_file(question, tools)
    is_pair = question.intent == "change" and len(question.scope.meetings) == 2
    if held is None or (is_pair and held.scope != question.scope):
        absent = min(set(question.scope.meetings) - set(tools.corpus.meetings))
        return notices.describe_absent(absent, tools.corpus, today, tools.say), question.scope
    reply = extractive.write(held, tools)
    if writer:
        reply = writer(held, tools, reply, user)
    used = reply.thread.meetings
    if not used or used == held.scope.meetings:
        return reply, held.scope
    basis: Basis = "all" if used == tools.corpus.meetings else "named"
    return reply, replace(held.scope, meetings=used, basis=basis)


def _followed(scope: Scope, reply: Reply) -> Thread:
    """After a search of every meeting, a follow-up is about the one that it found."""
    if scope.basis == "all":
        found = [citation.meeting for citation in reply.citations if citation.meeting]
        return Thread(meetings=tuple(found[:1]))
    return Thread(meetings=scope.meetings, documents=scope.documents)


def _remember(thread: Thread, text: str) -> Thread:
    questions = (*thread.questions, text)[-_QUESTIONS_REMEMBERED:]
    return thread.model_copy(update={"questions": questions})


def _summary(scope: Scope) -> str:
    first, last = scope.meetings[0], scope.meetings[-1]
    meetings = str(first) if first == last else f"{first}-{last}"
    return " ".join([meetings, *scope.documents, f"({scope.basis})"])
