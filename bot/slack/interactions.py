"""`/copom-gap`, the buttons and the Home tab. Their workers never wait behind questions."""

import threading
import time
import uuid
from collections.abc import Callable
from functools import partial

from slack_bolt import Ack

from bot.desk import Desk
from bot.settings import Settings
from bot.slack.access import channel_refusal
from bot.slack.api import SlackApi, SlackRefusedError
from bot.slack.elements import Json
from bot.slack.markup import typed_text
from bot.slack.messages import Message, home_view, notice, render, reply_or_error
from bot.slack.pool import Pool
from bot.slack.questions import Questions
from bot.slack.store import Asked, SlackStore
from knowledge.errors import CopomError
from knowledge.replies.wording import Wording
from knowledge.reply import Reply, note
from knowledge.tracing import stage

_PATIENCE_SECONDS = 60
_MAX_PRIVATE_MESSAGES = 5  # all that a response_url takes
_CLOCK_SKEW_SECONDS = 300


class Interactions:
    def __init__(
        self,
        settings: Settings,
        desk: Desk,
        api: SlackApi,
        store: SlackStore,
        questions: Questions,
    ) -> None:
        self._questions = questions
        self._settings = settings
        self._desk = desk
        self._api = api
        self._store = store
        self._sharing = threading.Lock()
        self.pool = Pool("interactions", settings.workers, settings.queue_size)

    def listener(self, work: Callable[[Json], None]) -> Callable[[Ack, Json], None]:
        """A Bolt listener that only queues the work and acknowledges."""

        def acknowledge(ack: Ack, body: Json) -> None:
            queued = self.pool.offer(partial(work, body))
            ack("" if queued else notice("busy").text)

        return acknowledge

    def gap(self, body: Json) -> None:
        key = uuid.uuid4().hex

        def describe() -> Reply:
            # A command doesn't say whether its channel is shared. Its reply is private, so that
            # is looked up only when someone shares it.
            if refusal := channel_refusal(self._settings, body["channel_id"], shared=False):
                return notice(refusal)
            reply = self._desk.gap(typed_text(body.get("text", "")))
            self._store.keep_reply(key, reply)
            return reply

        with stage("slack.command"):
            reply = reply_or_error(describe)
            # The bot is no member of a conversation between people, and has no scope to be one.
            direct = body["channel_id"].startswith("D") or body.get("channel_name", "").startswith(
                "mpdm-"
            )
            self._tell(body, render(reply, key, share=bool(reply.citations) and not direct))

    def suggestion(self, body: Json) -> None:
        """Ask it in the thread of the message clicked or, under a private reply, privately."""
        key, number = _value(body).rsplit(maxsplit=1)
        offered, channel, user = self._store.reply(key), body["channel"]["id"], body["user"]["id"]
        if offered is None or int(number) >= len(offered.suggestions):
            self._tell(body, render(notice("expired")))
            return
        question = offered.suggestions[int(number)].question
        if body.get("container", {}).get("is_ephemeral") or "message" not in body:
            key = uuid.uuid4().hex
            reply = reply_or_error(
                partial(self._desk.ask, question, thread=offered.thread, user=user)
            )
            self._store.keep_reply(key, reply)
            self._tell(body, render(reply, key))
            return
        try:
            shared = self._is_shared(channel)
        except CopomError:  # such as a group direct message, which we have no scope to look up
            self._tell(body, render(notice("expired")))
            return
        clicked = body["message"]
        asked = Asked(
            channel=channel,
            ts=body["actions"][0]["action_ts"],
            thread=clicked.get("thread_ts", clicked["ts"]),
            user=user,
            text=question,
            about=offered.thread,
            button=f"{clicked['ts']}+{number}",
            shared=shared,
        )
        refusal = channel_refusal(self._settings, channel, shared=shared)
        if refusal or not self._questions.claim(asked):
            self._tell(body, render(notice(refusal or "already_asked")))

    def home(self, body: Json) -> None:
        if body["event"].get("tab") == "home":
            view = home_view(reply_or_error(self._desk.home))
            publish = partial(
                self._api.call, "views.publish", user_id=body["event"]["user"], view=view
            )
            self._api.patiently(publish, _PATIENCE_SECONDS)

    def passage(self, body: Json) -> None:
        key, number = _value(body).rsplit(maxsplit=1)

        def look_up() -> Reply:
            reply = self._store.reply(key)
            if reply is None or int(number) >= len(reply.citations):
                return notice("expired")
            return self._desk.passage(reply.citations[int(number)])

        self._tell(body, render(reply_or_error(look_up)))

    def share(self, body: Json) -> None:
        try:
            refusal = self._share(body)
        except SlackRefusedError as error:
            outside = error.code in ("not_in_channel", "channel_not_found", "missing_scope")
            refusal = "not_invited" if outside else "failed"
        if refusal:
            self._tell(body, render(notice(refusal)))
        else:
            self._api.hook(body["response_url"], delete_original=True)

    def feedback(self, body: Json) -> None:
        trace_id, verdict = _value(body).split()
        self._desk.feedback(trace_id, body["user"]["id"], verdict == "up")

    def _share(self, body: Json) -> str | None:
        """Post the very reply that the user saw, or name the notice that says why not."""
        key, channel, user = _value(body), body["channel"]["id"], body["user"]
        if refusal := channel_refusal(self._settings, channel, shared=self._is_shared(channel)):
            return refusal
        if (reply := self._store.reply(key)) is None:
            return "expired"
        credit = Wording("slack", reply.language)(
            "shared_by", name=user.get("username", user["id"])
        )
        with self._sharing:
            posts = [
                self._api.post_once(
                    channel,
                    message,
                    f"{key}/{part}",
                    thread=None,
                    since=time.time() - _CLOCK_SKEW_SECONDS,
                    maybe_posted=True,  # a double click
                    patience=_PATIENCE_SECONDS,
                )
                for part, message in enumerate(render(reply.followed_by(note(credit)), key))
            ]
        self._store.keep_thread(channel, posts[0], reply.thread)
        return None

    def _is_shared(self, channel: str) -> bool:
        """A click doesn't say whether its channel is shared with another organisation."""
        if channel.startswith("D"):
            return False
        look_up = partial(self._api.call, "conversations.info", channel=channel)
        about = self._api.patiently(look_up, _PATIENCE_SECONDS)["channel"]
        return bool(about.get("is_ext_shared") or about.get("is_pending_ext_shared"))

    def _tell(self, body: Json, messages: list[Message]) -> None:
        """Reply privately, where the user is looking."""
        if len(messages) > _MAX_PRIVATE_MESSAGES:
            messages = [*messages[: _MAX_PRIVATE_MESSAGES - 1], *render(notice("cut_short"))]
        clicked = body.get("message", {})
        in_thread = clicked.get("thread_ts") not in (None, clicked.get("ts"))
        for message in messages:
            if in_thread:
                where = body["channel"]["id"], body["user"]["id"], clicked["thread_ts"]
                self._api.whisper(*where, message, patience=_PATIENCE_SECONDS)
            else:
                self._api.respond(body["response_url"], message, patience=_PATIENCE_SECONDS)


def _value(body: Json) -> str:
    """The value of the button pressed or the option chosen."""
    (action,) = body["actions"]
    return str(action.get("selected_option", action)["value"])
