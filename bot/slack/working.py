"""The reaction which shows that a question is in hand."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.slack.api import SlackApi, SlackRefusedError
from bot.slack.pool import Pool
from bot.slack.store import Asked, SlackStore

_REACTION = "eyes"
_DELAY_SECONDS = 0.3  # an answer that comes sooner is its own sign
_PER_MINUTE = 20  # Slack's allowance for reactions.remove: add none that we could not take off
_PATIENCE_SECONDS = 3_600


class WorkingSign:
    """One thread makes every call, so no answer waits for it and a removal follows its addition."""

    def __init__(self, api: SlackApi, store: SlackStore) -> None:
        self._api = api
        self._store = store
        self._recent: deque[float] = deque(maxlen=_PER_MINUTE)
        self.pool = Pool("working", workers=1)

    def show(self, asked: Asked) -> Callable[[], None]:
        """Show the sign shortly. Returns what takes it away."""
        done = threading.Event()
        due = time.monotonic() + _DELAY_SECONDS
        shown = False

        def add() -> None:
            nonlocal shown
            if not done.wait(max(due - time.monotonic(), 0)) and self._within_allowance():
                self._store.mark(asked.channel, asked.ts)
                shown = True
                self._react("reactions.add", asked.channel, asked.ts)

        def remove() -> None:
            if shown:
                self._remove(asked.channel, asked.ts)

        def hide() -> None:
            done.set()
            self.pool.offer(remove)

        self.pool.offer(add)
        return hide

    def clear_leftovers(self) -> None:
        for channel, ts in self._store.marks():
            self.pool.offer(partial(self._remove, channel, ts))

    def _within_allowance(self) -> bool:
        now = time.monotonic()
        if len(self._recent) == _PER_MINUTE and now - self._recent[0] < 60:
            return False
        self._recent.append(now)
        return True

    def _remove(self, channel: str, ts: str) -> None:
        with suppress(SlackRefusedError):  # it was never added, or the message is gone
            removal = partial(self._react, "reactions.remove", channel, ts)
            self._api.patiently(removal, _PATIENCE_SECONDS)
        self._store.unmark(channel, ts)

    def _react(self, method: str, channel: str, ts: str) -> None:
        self._api.call(method, channel=channel, timestamp=ts, name=_REACTION)
