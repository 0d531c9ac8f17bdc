"""Mentions and direct messages: each ends in one answer or one visible error."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from opentelemetry import trace

from bot.desk import Desk
from bot.pasted import LINK
from bot.settings import Settings
from bot.slack.access import channel_refusal, may_use_library
from bot.slack.api import SlackApi, SlackRefusedError, SlackUnavailableError
from bot.slack.elements import Json
from bot.slack.markup import (
    first_meeting,
    forwarded_messages,
    forwarded_text,
    linked_messages,
    typed_text,
)
from bot.slack.messages import Message, notice, render, reply_or_error
from bot.slack.pool import Pool
from bot.slack.store import Asked, SlackStore
from bot.slack.working import WorkingSign
from knowledge.replies.wording import Wording
from knowledge.reply import Reply, Thread, note
from knowledge.tracing import record, stage
from knowledge.writers.answer import MAX_QUESTION_CHARS

log = logging.getLogger(__name__)

_HUMAN_SUBTYPES = (None, "file_share", "thread_broadcast")
_ANSWER_PATIENCE_SECONDS = 300
_NOTICE_PATIENCE_SECONDS = 3_600
_FAREWELL_SECONDS = 5
_MAIN_BOX_SECONDS = 1_800  # for so long, a direct message follows up on the one before
_STALE_SECONDS = 3_600  # after longer, "the latest meeting" may not be the one that was meant


@dataclass(eq=False)
class _InHand:
    asked: Asked
    span: trace.Span  # from the event to the post, across the pool
    earlier: list[threading.Event]  # `composed`, of the same user's questions in this thread
    composed: threading.Event = field(default_factory=threading.Event)
    hide_sign: Callable[[], None] = lambda: None
    # Taken, and never released, by whoever replies: the worker, or `stop` if it comes first.
    turn: threading.Lock = field(default_factory=threading.Lock)


class Questions:
    def __init__(self, settings: Settings, desk: Desk, api: SlackApi, store: SlackStore) -> None:
        self._settings = settings
        self._desk = desk
        self._api = api
        self._store = store
        self._in_hand: set[_InHand] = set()
        self._sign = WorkingSign(api, store)
        self._answers = Pool("answers", settings.workers, settings.queue_size)
        self._notices = Pool("notices", workers=2)  # a refusal never waits behind answers
        self._parked = Pool("parked", 1, settings.queue_size)  # all wait for the same swap
        self.pools = (self._answers, self._parked, self._notices, self._sign.pool)

    def receive(self, body: Json) -> None:
        """Claim and queue an event. Bolt acknowledges it when this returns."""
        if asked := self._read(body):
            self.claim(asked)

    def claim(self, asked: Asked) -> bool:
        """Take a question up, unless it was already."""
        if first := self._store.claim(asked):
            self._take(asked)
        return first

    def resume(self) -> None:
        """Take up what a killed run left. A question that saw two die may be what killed them."""
        self._sign.clear_leftovers()
        for asked in self._store.reopen():
            hopeless = asked.restarts > 1 or time.time() - float(asked.ts) > _STALE_SECONDS
            refusal = asked.refusal or ("restarted" if hopeless else None)
            self._take(asked.model_copy(update={"refusal": refusal}))

    def stop(self, deadline: float) -> None:
        """Answer until the deadline, then tell whoever is still waiting that none will come."""
        self._answers.drain(deadline)
        for question in self._in_hand.copy():
            self._turn_away(question, "restarted")
        farewell = time.monotonic() + _FAREWELL_SECONDS
        self._notices.drain(farewell)
        self._sign.pool.drain(farewell)

    def _read(self, body: Json) -> Asked | None:
        event = body["event"]
        bot = event.get("bot_id") or event.get("user") in (None, "USLACKBOT")
        if bot or event.get("subtype") not in _HUMAN_SUBTYPES:
            return None
        if event["type"] == "message" and event.get("channel_type") != "im":
            return None
        text, forwarded = typed_text(event.get("text") or ""), forwarded_messages(event)
        if (about := self._subject_of(forwarded, text)) is None:
            text = " ".join([text, *LINK.findall(forwarded_text(forwarded))[:1]])
        shared = bool(body.get("is_ext_shared_channel"))
        refusal = channel_refusal(self._settings, event["channel"], shared=shared)
        if len(text) > MAX_QUESTION_CHARS:
            refusal = refusal or "too_long"
        return Asked(
            channel=event["channel"],
            ts=event["ts"],
            thread=event.get("thread_ts") or event["ts"],
            user=event["user"],
            text="" if refusal else text,
            refusal=refusal,
            about=about,
            shared=shared,
        )

    def _subject_of(self, forwarded: list[Json], text: str) -> Thread | None:
        """The meeting that a forwarded or linked message names, or that its thread is about."""
        said = forwarded_text(forwarded)
        if meeting := first_meeting(said) or self._desk.dated_meeting(said):
            return Thread(meetings=(meeting,))
        places = [(message.get("channel_id", ""), message.get("ts", "")) for message in forwarded]
        for place in places + linked_messages(text):
            if meetings := self._store.thread(*place).meetings:
                return Thread(meetings=meetings)
        return None

    def _take(self, asked: Asked) -> None:
        span = trace.get_tracer("copom").start_span("slack.event", kind=trace.SpanKind.CONSUMER)
        earlier = [
            other.composed
            for other in self._in_hand.copy()
            if other.asked.conversation == asked.conversation
        ]
        question = _InHand(asked, span, earlier)
        self._in_hand.add(question)
        if asked.refusal:
            self._turn_away(question, asked.refusal)
            return
        if not asked.button:  # a click is no message, and can't take a reaction
            question.hide_sign = self._sign.show(asked)
        self._offer(self._answers, self._answer_or_park, question)

    def _offer(self, pool: Pool, step: Callable[[_InHand], None], question: _InHand) -> None:
        if not pool.offer(partial(step, question)):
            self._turn_away(question, "busy")

    def _answer_or_park(self, question: _InHand) -> None:
        """A follow-up to a digest waits for its document, but not in a worker."""
        if self._caught_up(question.asked, wait=False):
            self._answer(question)
        else:
            self._offer(self._parked, self._answer_after_swap, question)

    def _answer_after_swap(self, question: _InHand) -> None:
        self._caught_up(question.asked, wait=True)
        self._offer(self._answers, self._answer, question)

    def _caught_up(self, asked: Asked, *, wait: bool) -> bool:
        with suppress(Exception):  # whatever is broken, answering will say so
            return self._desk.caught_up(self._store.thread(asked.channel, asked.thread), wait=wait)
        return True

    def _answer(self, question: _InHand) -> None:
        if question.turn.locked():
            return
        for composed in question.earlier:  # a quick follow-up needs the meeting that they settle on
            composed.wait(self._settings.deadline_seconds)
        with trace.use_span(question.span):
            reply = reply_or_error(partial(self._ask, question.asked))
        question.composed.set()
        if question.turn.acquire(blocking=False):
            self._finish(question, reply)

    def _ask(self, asked: Asked) -> Reply:
        record(channel=asked.channel)
        reply = self._desk.ask(
            asked.text,
            thread=self._inherited(asked),
            user=asked.user,
            with_library=may_use_library(self._settings, asked.channel, shared=asked.shared),
        )
        if asked.button:  # nobody else saw what the click asked
            shown = note(Wording("slack", reply.language)("asked", question=asked.text))
            reply = reply.changed(blocks=(shown, *reply.blocks))
        self._store.keep_thread(asked.channel, asked.thread, reply.thread)
        self._store.keep_reply(asked.key, reply)
        return reply

    def _inherited(self, asked: Asked) -> Thread:
        if asked.about:
            return asked.about
        if asked.channel.startswith("D") and asked.thread == asked.ts:
            return self._store.latest_thread(asked.channel, float(asked.ts) - _MAIN_BOX_SECONDS)
        return self._store.thread(asked.channel, asked.thread)

    def _turn_away(self, question: _InHand, why: str) -> None:
        question.composed.set()
        if question.turn.acquire(blocking=False):
            self._notices.offer(partial(self._finish, question, notice(why)))

    def _finish(self, question: _InHand, reply: Reply) -> None:
        """If Slack stays unavailable the claim stays open, and the next start takes it up."""
        try:
            with trace.use_span(question.span, end_on_exit=True, record_exception=False):
                self._deliver(question.asked, reply)
        except SlackRefusedError as error:
            log.error("A question in %s got no reply. %s", question.asked.channel, error)
        finally:
            question.hide_sign()
            self._in_hand.discard(question)
        self._store.settle(question.asked)

    def _deliver(self, asked: Asked, reply: Reply) -> None:
        posted = 0

        def post(message: Message, patience: float, *, maybe_posted: bool) -> None:
            self._api.post_once(
                asked.channel,
                message,
                f"{asked.key}/{posted}",
                asked.thread,
                since=float(asked.ts),
                maybe_posted=maybe_posted,
                patience=patience,
            )

        with stage("slack.post"):
            try:
                for message in render(reply, asked.key):
                    post(message, _ANSWER_PATIENCE_SECONDS, maybe_posted=asked.restarts > 0)
                    posted += 1
            except Exception as error:
                if isinstance(error, SlackUnavailableError) and self._api.closed:
                    raise
                log.exception("An answer could not be posted.")
                post(render(notice("failed"))[0], _NOTICE_PATIENCE_SECONDS, maybe_posted=True)
