"""The limits that all questions share: each user's rate, and a pause during an outage."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from knowledge.writers.claude.client import FailureReason, ModelError

SecondsClock = Callable[[], float]

PAUSE_SECONDS = 30
FAILURES_BEFORE_PAUSE = 3


@dataclass(frozen=True)
class Limits:
    deadline_seconds: float = 20
    model_calls: int = 5  # the check of the readings included
    question_tokens: int = 150_000
    user_questions_per_minute: int = 10
    daily_budget_usd: float = 5


class UserRate:
    """A sliding minute of questions. The unnamed user is the operator, who has no such limit."""

    def __init__(self, per_minute: int, clock: SecondsClock) -> None:
        self._per_minute = per_minute
        self._clock = clock
        self._recent: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def admit(self, user: str) -> None:
        if not user:
            return
        with self._lock:
            now = self._clock()
            while self._recent and self._recent[0][0] <= now - 60:
                self._recent.popleft()
            if sum(asker == user for _, asker in self._recent) >= self._per_minute:
                raise ModelError("user_rate")
            self._recent.append((now, user))


class Breaker:
    """After a few failures in a row, one question each pause tries the API."""

    def __init__(self, clock: SecondsClock) -> None:
        self._clock = clock
        self._failures = 0
        self._outage: FailureReason | None = None
        self._next_try = 0.0
        self._lock = threading.Lock()

    def admit(self) -> None:
        with self._lock:
            if self._outage is None:
                return
            if self._clock() < self._next_try:
                raise ModelError(self._outage)
            self._next_try = self._clock() + PAUSE_SECONDS

    def succeeded(self) -> None:
        with self._lock:
            self._failures, self._outage = 0, None

    def failed(self, reason: FailureReason) -> None:
        with self._lock:
            self._failures += 1
            if self._failures >= FAILURES_BEFORE_PAUSE:
                self._outage, self._next_try = reason, self._clock() + PAUSE_SECONDS
