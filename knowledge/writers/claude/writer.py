"""Claude as a `Writer`. Whatever goes wrong, the asker gets the extractive answer, and why."""

import logging
import time
import traceback
from dataclasses import asdict
from pathlib import Path

from anthropic import Anthropic

from knowledge.questions.question import Question
from knowledge.reply import Reply, note
from knowledge.tracing import record
from knowledge.wording import Wording
from knowledge.writers.claude.client import ModelError, Reason
from knowledge.writers.claude.composition import compose, computed_lines
from knowledge.writers.claude.conversation import Conversation
from knowledge.writers.claude.evidence import first_evidence
from knowledge.writers.claude.limits import Breaker, Clock, Limits, UserRate
from knowledge.writers.claude.meter import Meter
from knowledge.writers.claude.sources import Source
from knowledge.writers.claude.spend import Ledger
from knowledge.writers.tools import Tools

logger = logging.getLogger(__name__)


class ClaudeWriter:
    """One for the process: its threads share the rate limit, the spend cap and the breaker."""

    def __init__(
        self,
        client: Anthropic,
        model: str,
        limits: Limits,
        spend_path: Path,
        clock: Clock = time.time,
    ) -> None:
        self._client = client
        self._model = model
        self._limits = limits
        self._ledger = Ledger(spend_path, limits.daily_budget_usd, clock)
        self._rate = UserRate(limits.user_questions_per_minute, clock)
        self._breaker = Breaker(clock)

    def __call__(self, question: Question, tools: Tools, extractive: Reply, user: str) -> Reply:
        meter = Meter(self._client, self._model, self._limits, self._ledger, self._breaker)
        conversation = Conversation(question, tools, meter)
        try:
            self._rate.admit(user)
            self._breaker.admit()
            evidence = meter.deadline.run(lambda: first_evidence(question, tools, extractive))
            lead = computed_lines(question, extractive, tools.corpus)
            verdict = conversation.answer(evidence, lead)
            if lead and not verdict.claims:
                return extractive  # code had answered, and Claude has nothing to add
            unread = conversation.toolbox.reader.unread
            reply = compose(question, extractive, lead, verdict, unread)
            return reply.changed(writer="claude", model=self._model, degraded=bool(unread))
        except ModelError as error:
            meter.tally.hit_cap |= error.reason == "cap"
            return _degraded(extractive, question, error.reason)
        except Exception as error:  # noqa: BLE001 - the asker is still owed the answer we have
            # Its message could hold the asker's words, so only its type is logged.
            logger.error("The Claude writer failed with %s.", type(error).__name__)
            logger.debug("Its stack:\n%s", "".join(traceback.format_tb(error.__traceback__)))
            return _degraded(extractive, question, "internal")
        finally:
            record(model=self._model, **asdict(meter.tally))
            if meter.tally.model_calls:
                _record_evidence(conversation.sent.sources)

    def spent_today(self) -> float:
        """In US$, at list price, since midnight in São Paulo."""
        return self._ledger.spent_today()

    def close(self) -> None:
        self._ledger.close()
        self._client.close()


def _degraded(extractive: Reply, question: Question, reason: Reason) -> Reply:
    record(degraded_reason=reason)
    say = Wording("claude", question.language)
    notice = note(say("fallback", reason=say(reason)))
    return extractive.followed_by(notice).changed(degraded=True)


def _record_evidence(sources: list[Source]) -> None:
    places: dict[str, list[str]] = {}
    for source in sources:
        if source.passage:
            places.setdefault(source.origin, []).append(source.title.split()[0])
        elif source.computed:
            places.setdefault(source.origin, []).append(source.title)
    named = [f"{origin}: {', '.join(dict.fromkeys(each))}" for origin, each in places.items()]
    record(evidence=named, no_evidence=not named)
