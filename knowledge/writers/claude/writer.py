"""Claude as a `Writer`. Whatever goes wrong, the asker gets the extractive answer, and why."""

import logging
import time
import traceback
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from anthropic import Anthropic

from knowledge.facts.corpus import Corpus
from knowledge.index.generation import Generation
from knowledge.queries.execution import meetings_in
from knowledge.questions.asks import Declined, Part, Question, Search
from knowledge.replies.wording import Wording
from knowledge.reply import Reply, line, note
from knowledge.tracing import record
from knowledge.writers.claude.client import FailureReason, ModelError
from knowledge.writers.claude.composition import compose
from knowledge.writers.claude.conversation import converse
from knowledge.writers.claude.evidence import Gathered
from knowledge.writers.claude.limits import Breaker, Limits, SecondsClock, UserRate
from knowledge.writers.claude.meter import Meter
from knowledge.writers.claude.readings import faults_of
from knowledge.writers.claude.spend import SpendLedger
from knowledge.writers.claude.toolbox import Toolbox, is_corrected
from knowledge.writers.claude.web import search_web
from knowledge.writers.extractive import joined, write_part

logger = logging.getLogger(__name__)


class ClaudeWriter:
    """One for the process: its threads share the rate limit, the spend cap and the breaker."""

    def __init__(
        self,
        client: Anthropic,
        model: str,
        limits: Limits,
        spend_path: Path,
        clock: SecondsClock = time.time,
        web_domains: Sequence[str] = (),
    ) -> None:
        self.client = client
        self._model = model
        self._limits = limits
        self._web_domains = web_domains
        self.ledger = SpendLedger(spend_path, limits.daily_budget_usd, clock)
        self._rate = UserRate(limits.user_questions_per_minute, clock)
        self._breaker = Breaker(clock)

    def __call__(
        self, question: Question, generation: Generation, extractive: Reply, user: str
    ) -> Reply:
        first = question.parts[0].ask
        for_web = bool(self._web_domains) and isinstance(first, Declined) and first.reason == "web"
        if not (for_web or any(needs_claude(part, generation.corpus) for part in question.parts)):
            return extractive
        meter, say = self.new_meter(), Wording("claude", question.language)
        fallback = extractive.changed(blocks=(line(say("web_failed")),)) if for_web else extractive
        try:
            self._rate.admit(user)
            self._breaker.admit()
            if for_web:
                found = search_web(question.text, question.language, self._web_domains, meter)
                reply = joined(question, [found])
            else:
                reply = _answered(question, generation, extractive, meter)
            return reply.changed(writer="claude", model=self._model)
        except ModelError as error:
            meter.tally.hit_cap |= error.reason == "cap"
            return _degraded(fallback, error.reason)
        except Exception as error:  # noqa: BLE001 - the asker is still owed the answer we have
            # Its message could hold the asker's words, so only its type is logged.
            logger.error("The Claude writer failed with %s.", type(error).__name__)
            logger.debug("Its stack:\n%s", "".join(traceback.format_tb(error.__traceback__)))
            return _degraded(fallback, "internal")
        finally:
            record(model=self._model, **asdict(meter.tally))

    def new_meter(self) -> Meter:
        return Meter(self.client, self._model, self._limits, self.ledger, self._breaker)

    def spent_today(self) -> float:
        """In US$, at list price, since midnight in São Paulo."""
        return self.ledger.spent_today()

    def close(self) -> None:
        self.ledger.close()
        self.client.close()


def needs_claude(part: Part, corpus: Corpus) -> bool:
    """What code computes, refuses or corrects costs no call."""
    match ask := part.ask:
        case Declined():
            return ask.reason in ("unread", "unplaced", "too_wordy")
        case Search():
            on_file = not set(meetings_in(ask.scope, corpus)).isdisjoint(corpus.meetings)
            # "A seguinte" may follow some event, and not the latest meeting.
            return (on_file or part.from_latest) and not is_corrected(ask, corpus)
    return False


def _answered(question: Question, generation: Generation, extractive: Reply, meter: Meter) -> Reply:
    """Claude takes its parts together, and its reply stands in the place of the first."""
    corpus = generation.corpus
    own = tuple(part for part in question.parts if needs_claude(part, corpus))
    settled = [part for part in question.parts if part not in own]
    toolbox = Toolbox(replace(question, parts=own), generation, meter.tally)
    try:
        draft = converse(toolbox, meter, () if settled else extractive.citations, settled)
    finally:
        _record_evidence(toolbox.evidence)
    faults = faults_of(draft.readings, question.text, toolbox.evidence, corpus, meter)
    written = compose(draft, [each for each, fault in faults.items() if not fault], toolbox)
    searched = all(isinstance(part.ask, Search) for part in own)
    if draft.found_nothing and searched and extractive.status == "abstained":
        return extractive  # which says why
    parts, replies = [*settled], [write_part(part, question, generation) for part in settled]
    place = question.parts.index(own[0])
    parts.insert(place, replace(own[0], text=" ".join(part.text for part in own)))
    replies.insert(place, written)
    # Claude read the whole message, so only code can have set a remark aside.
    asides = question.asides if settled else ()
    return joined(replace(question, parts=tuple(parts), asides=asides), replies)


def _degraded(extractive: Reply, reason: FailureReason) -> Reply:
    record(degraded_reason=reason)
    say = Wording("claude", extractive.language)
    return extractive.followed_by(note(say("fallback", reason=say(reason)))).changed(degraded=True)


def _record_evidence(evidence: Gathered) -> None:
    # A tool call that was left behind at the deadline may still be adding to these.
    paragraphs = dict.fromkeys(id_.rpartition(".")[0] for id_ in list(evidence.sentences))
    shown = [*paragraphs, *list(evidence.results)]
    record(evidence=shown, no_evidence=not shown)
