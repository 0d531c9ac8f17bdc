"""One question, start to finish: the code that serves users, the gate and the evaluation alike."""

import datetime as dt
from collections.abc import Callable, Collection

from knowledge.errors import BadInputError
from knowledge.index.generation import Generation
from knowledge.questions.asks import Declined, Question
from knowledge.questions.parsing import parse_question
from knowledge.questions.words.lexicon import NO_SLANG, Slang, language_of
from knowledge.replies import notices
from knowledge.replies.english import in_english
from knowledge.replies.wording import Wording
from knowledge.reply import Reply, Thread
from knowledge.sources.snapshot import DocumentId
from knowledge.tracing import record, stage
from knowledge.writers import extractive

Writer = Callable[[Question, Generation, Reply, str], Reply]
"""Improves on the extractive reply, given the question, the generation, that reply and who asked.

What it returns has no footer yet, and its `thread` holds the asks that a follow-up will edit.
"""

MAX_QUESTION_CHARS = 4000
_QUESTIONS_REMEMBERED = 6


def answer(
    text: str,
    generation: Generation,
    *,
    today: dt.date,
    thread: Thread = Thread(),
    writer: Writer | None = None,
    user: str = "",
    pending: Collection[DocumentId] = (),
    slang: Slang = NO_SLANG,
) -> Reply:
    """`pending` holds the documents that are out but not in this generation."""
    check_length(text)
    corpus = generation.corpus
    if not set(thread.meetings) <= corpus.calendar.days.keys():  # begun on another source
        thread = Thread()
    with stage("parse"):
        question = parse_question(text, corpus, thread, today, slang)
    declined = [part.ask for part in question.parts if isinstance(part.ask, Declined)]
    record(
        intent=" ".join(part.ask.kind for part in question.parts),
        unknown_words=[word for ask in declined for word in ask.words] or None,
    )
    reply = extractive.write(question, generation)
    if writer:
        reply = writer(question, generation, reply, user)
    record(scope_text=reply.understood)
    from_latest = any(part.from_latest for part in question.parts)
    reply = notices.with_freshness(reply, corpus, today, pending, from_latest=from_latest)
    followed = reply.thread if reply.thread.asks else thread
    questions = (*thread.questions, text)[-_QUESTIONS_REMEMBERED:]
    return notices.signed(in_english(reply, corpus), corpus).changed(
        thread=followed.model_copy(update={"questions": questions}), generation=generation.id
    )


def check_length(text: str) -> None:
    if len(text) > MAX_QUESTION_CHARS:
        say = Wording("answers", language_of(text[:200], "pt"))
        raise BadInputError(say("too_long", length=len(text), most=MAX_QUESTION_CHARS))
