"""One question's use of the API: every call passes its caps here, and is paid for and traced."""

import threading
import time
from dataclasses import dataclass

from anthropic import Anthropic
from anthropic.types import Message, Usage

from knowledge.tracing import record, stage
from knowledge.writers.claude.client import Deadline, ModelError, Request, send
from knowledge.writers.claude.limits import Breaker, Limits
from knowledge.writers.claude.models import model_card, most_usage, prompt_tokens
from knowledge.writers.claude.spend import SpendLedger


@dataclass
class Consumption:
    """What the trace keeps of a question, under these names."""

    model_calls: int = 0
    tool_calls: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0
    hit_cap: bool = False
    repaired: bool = False  # a tool call was sent back to be put right


class Meter:
    """Safe for the parallel calls of one question."""

    def __init__(
        self, client: Anthropic, model: str, limits: Limits, ledger: SpendLedger, breaker: Breaker
    ) -> None:
        self.model = model
        self.limits = limits
        self.deadline = Deadline(limits.deadline_seconds)
        self.tally = Consumption()
        self._client = client
        self._card = model_card(model)
        self._ledger = ledger
        self._breaker = breaker
        self._tokens_left = limits.question_tokens
        self._lock = threading.Lock()

    def call(self, purpose: str, request: Request) -> Message:
        if not self.deadline.remaining:
            raise ModelError("timeout")
        if self._card.effort:
            config = request.get("output_config", {})
            request = {**request, "output_config": {**config, "effort": self._card.effort}}
        most = most_usage(request)
        with self._lock:
            out_of_calls = self.tally.model_calls >= self.limits.model_calls
            if out_of_calls or _tokens(most) > self._tokens_left:
                self.tally.hit_cap = True
                raise ModelError("cap")
            reservation = self._ledger.reserve(self._card.cost(most))
            self._tokens_left -= _tokens(most)
            self.tally.model_calls += 1
        used = Usage(input_tokens=0, output_tokens=0)
        with stage("model", purpose=purpose):
            try:
                message = self._send(request)
                used = message.usage
                record(stop_reason=message.stop_reason)
                return message
            except ModelError as error:
                if error.maybe_billed:
                    used = most
                raise
            finally:
                self._ledger.settle(reservation, self._count(used, _tokens(most)))

    def _send(self, request: Request) -> Message:
        started = time.monotonic()
        try:
            message = send(self._client, request, self.deadline)
        except ModelError as error:
            # A call that began with little of the question's time left says nothing of the API.
            had_time = time.monotonic() - started > self.limits.deadline_seconds / 2
            if error.reason != "timeout" or had_time:
                self._breaker.failed(error.reason)
            raise
        self._breaker.succeeded()
        return message

    def _count(self, used: Usage, tokens_held: int) -> float:
        cost = self._card.cost(used)
        record(call_cost_usd=cost)
        with self._lock:
            self._tokens_left += tokens_held - _tokens(used)
            self.tally.input_tokens += prompt_tokens(used)
            self.tally.cached_tokens += used.cache_read_input_tokens or 0
            self.tally.output_tokens += used.output_tokens
            self.tally.cost_usd += cost
        return cost


def _tokens(usage: Usage) -> int:
    return prompt_tokens(usage) + usage.output_tokens
