"""The outbox's way into Slack. It needs only the bot token, and no socket."""

import datetime as dt
from functools import partial
from urllib.parse import urldefrag

from bot.settings import Settings
from bot.slack.api import RateLimitedError, SlackApi
from bot.slack.messages import Message, render
from bot.slack.store import SlackStore
from jobs.outbox import RefusedError
from knowledge.reply import Reply

_PATIENCE_SECONDS = 10  # the outbox tries again later


class SlackPublisher:
    """A `jobs.outbox.Publisher`."""

    def __init__(self, settings: Settings) -> None:
        self._api = SlackApi(settings)
        self._store = SlackStore(settings)

    def post(self, channel: str, reply: Reply, key: str, thread_ts: str | None = None) -> str:
        attempt = partial(self._api.post, channel, self._message(reply, key), key, thread_ts)
        ts = self._api.patiently(attempt, _PATIENCE_SECONDS, on=RateLimitedError)
        if thread_ts is None:
            self._store.keep_thread(channel, ts, reply.thread)
        return ts

    def update(self, channel: str, ts: str, reply: Reply, key: str) -> None:
        self._store.keep_thread(channel, ts, reply.thread)
        self._api.update(channel, ts, self._message(reply, key), key, patience=0)

    def find(
        self, channel: str, key: str, since: dt.datetime, thread_ts: str | None = None
    ) -> str | None:
        look = partial(self._api.find, channel, key, thread_ts, since=since.timestamp())
        return self._api.patiently(look, _PATIENCE_SECONDS, on=RateLimitedError)

    def close(self) -> None:
        self._api.close()
        self._store.close()

    def _message(self, reply: Reply, key: str) -> Message:
        self._store.keep_reply(key, reply)
        # Links count towards a message's size, and most of a link is its text fragment.
        for version in (reply, reply.relinked(lambda citation: urldefrag(citation.url).url)):
            if len(messages := render(version, key)) == 1:
                return messages[0]
        raise RefusedError(f"{key} does not fit in one Slack message.")
