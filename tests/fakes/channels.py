"""An in-memory `Publisher` that fails on request."""

from dataclasses import dataclass, field

from jobs.outbox import RefusedError
from knowledge.errors import CopomError
from knowledge.reply import Reply


class Killed(BaseException):
    """Stands for the end of the process: nothing may catch it."""


@dataclass
class Message:
    channel: str
    key: str
    reply: Reply
    ts: str
    thread_ts: str | None


@dataclass
class Channels:
    messages: list[Message] = field(default_factory=list)
    down: set[str] = field(default_factory=set)
    archived: set[str] = field(default_factory=set)
    after_posts: list[BaseException | None] = field(default_factory=list)  # raised once accepted
    updates: int = 0
    calls: int = 0

    def post(self, channel, reply, key, thread_ts=None):
        self._reach(channel)
        ts = f"{len(self.messages) + 1}.0"
        self.messages.append(Message(channel, key, reply, ts, thread_ts))
        if self.after_posts and (failure := self.after_posts.pop(0)):
            raise failure
        return ts

    def update(self, channel, ts, reply, key):
        self._reach(channel)
        (message,) = (m for m in self.messages if (m.channel, m.ts, m.key) == (channel, ts, key))
        message.reply = reply
        self.updates += 1

    def find(self, channel, key, since, thread_ts=None):
        self._reach(channel)
        wanted = (channel, key, thread_ts)
        return next(
            (m.ts for m in self.messages if (m.channel, m.key, m.thread_ts) == wanted), None
        )

    @property
    def posts(self):
        return [message for message in self.messages if message.thread_ts is None]

    def _reach(self, channel):
        self.calls += 1
        if channel in self.archived:
            raise RefusedError(f"{channel} is archived.")
        if channel in self.down:
            raise CopomError(f"{channel} is down.")
