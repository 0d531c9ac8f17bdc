"""Claude as a `Writer`. Whatever goes wrong, the asker gets the extractive answer, and why."""

import datetime as dt
import logging
import time
import traceback
from dataclasses import asdict, replace
from pathlib import Path
from zoneinfo import ZoneInfo

from anthropic import Anthropic

from knowledge.clock import SAO_PAULO
from knowledge.facts.corpus import Corpus
from knowledge.index.generation import Generation
from knowledge.queries.execution import meetings_in
from knowledge.questions.asks import Declined, Part, Question, Search
from knowledge.replies.wording import Wording
from knowledge.reply import Reply, note
from knowledge.tracing import record
from knowledge.writers.claude.client import ModelError, Reason
from knowledge.writers.claude.composition import compose
from knowledge.writers.claude.conversation import converse
from knowledge.writers.claude.evidence import Evidence
from knowledge.writers.claude.limits import Breaker, Clock, Limits, UserRate
from knowledge.writers.claude.meter import Meter
from knowledge.writers.claude.readings import approved
from knowledge.writers.claude.spend import Ledger
from knowledge.writers.claude.toolbox import Toolbox, is_corrected
from knowledge.writers.extractive import write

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
        self._clock = clock
        self._ledger = Ledger(spend_path, limits.daily_budget_usd, clock)
        self._rate = UserRate(limits.user_questions_per_minute, clock)
        self._breaker = Breaker(clock)

    def __call__(
        self, question: Question, generation: Generation, extractive: Reply, user: str
    ) -> Reply:
        open_ = tuple(part for part in question.parts if needs_claude(part, generation.corpus))
        if not open_:
            return extractive
        settled = tuple(part for part in question.parts if part not in open_)
        today = dt.datetime.fromtimestamp(self._clock(), ZoneInfo(SAO_PAULO)).date()
        meter = Meter(self._client, self._model, self._limits, self._ledger, self._breaker)
        toolbox = Toolbox(replace(question, parts=open_), generation, today, meter.tally)
        try:
            self._rate.admit(user)
            self._breaker.admit()
            draft = converse(toolbox, meter, () if settled else extractive.citations, settled)
            readings = approved(
                draft.readings, question.text, toolbox.evidence, generation.corpus, meter
            )
            reply = compose(draft, readings, toolbox)
            if settled:
                reply = _after(write(replace(question, parts=settled), generation, today), reply)
            return reply.changed(writer="claude", model=self._model)
        except ModelError as error:
            meter.tally.hit_cap |= error.reason == "cap"
            return _degraded(extractive, error.reason)
        except Exception as error:  # noqa: BLE001 - the asker is still owed the answer we have
            # Its message could hold the asker's words, so only its type is logged.
            logger.error("The Claude writer failed with %s.", type(error).__name__)
            logger.debug("Its stack:\n%s", "".join(traceback.format_tb(error.__traceback__)))
            return _degraded(extractive, "internal")
        finally:
            record(model=self._model, **asdict(meter.tally))
            if meter.tally.model_calls:
                _record_evidence(toolbox.evidence)

    def spent_today(self) -> float:
        """In US$, at list price, since midnight in São Paulo."""
        return self._ledger.spent_today()

    def close(self) -> None:
        self._ledger.close()
        self._client.close()


def needs_claude(part: Part, corpus: Corpus) -> bool:
    """What code computes, refuses or corrects costs no call."""
    match ask := part.ask:
        case Declined():
            return ask.reason in ("unread", "unplaced")
        case Search():
            on_file = not set(meetings_in(ask.scope, corpus)).isdisjoint(corpus.meetings)
            return on_file and not is_corrected(ask, corpus)
    return False


def _after(first: Reply, second: Reply) -> Reply:
    last = second if second.status == "answered" or first.status == "abstained" else first
    return last.changed(
        blocks=first.blocks + second.blocks,
        understood="; ".join(filter(None, [first.understood, second.understood])),
        results=first.results + second.results,
        unanswered=first.unanswered + second.unanswered,
        thread=last.thread.model_copy(update={"asks": first.thread.asks + second.thread.asks}),
    )


def _degraded(extractive: Reply, reason: Reason) -> Reply:
    record(degraded_reason=reason)
    say = Wording("claude", extractive.language)
    return extractive.followed_by(note(say("fallback", reason=say(reason)))).changed(degraded=True)


def _record_evidence(evidence: Evidence) -> None:
    # A tool call that was left behind at the deadline may still be adding to these.
    paragraphs = dict.fromkeys(id_.rpartition(".")[0] for id_ in list(evidence.sentences))
    shown = [*paragraphs, *list(evidence.results)]
    record(evidence=shown, no_evidence=not shown)
