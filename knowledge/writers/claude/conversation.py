"""One question's exchange with Claude: evidence first, tools if it asks, and at most one repair."""

from collections.abc import Sequence

from anthropic.types import ContentBlockParam, Message, MessageParam, TextBlockParam

from knowledge.questions.question import Question
from knowledge.reply import Block, plain_text
from knowledge.writers.claude.client import ModelError, Request
from knowledge.writers.claude.evidence import Evidence
from knowledge.writers.claude.meter import Meter, Purpose
from knowledge.writers.claude.prompts import prompt
from knowledge.writers.claude.sources import Sent
from knowledge.writers.claude.toolbox import Toolbox, tool_schemas
from knowledge.writers.claude.turns import request_for, verdict_on
from knowledge.writers.tools import Tools
from knowledge.writers.verification.claims import ABSTENTION
from knowledge.writers.verification.model import Verdict

_LANGUAGES = {"pt": "Brazilian Portuguese", "en": "English"}
_MOST_LISTED_MEETINGS = 24
_MOST_EARLIER_QUESTIONS = 5
_MOST_FAULTS_SHOWN = 6


class Conversation:
    def __init__(self, question: Question, tools: Tools, meter: Meter) -> None:
        self.sent = Sent()
        self.toolbox = Toolbox(question, tools, meter, self.sent)
        self._question = question
        self._tools = tools
        self._meter = meter
        self._messages: list[MessageParam] = []

    def answer(self, evidence: Evidence, lead: Sequence[Block]) -> Verdict:
        """A verdict with no fault, or else a `ModelError`."""
        self._say(*self.sent.add(evidence.sources), _text(self._opening(evidence, lead)))
        tally = self._meter.tally
        for turns_left in reversed(range(self._meter.limits.model_calls)):
            purpose: Purpose = "repair" if tally.repaired else "answer"
            message = self._meter.call(purpose, self._request(with_tools=turns_left > 0))
            calls = [block for block in message.content if block.type == "tool_use"]
            if message.stop_reason == "tool_use" and calls and turns_left:
                self._hear(message)
                closing = [] if turns_left > 1 else [_text(prompt("last_turn"))]
                tally.hit_cap |= bool(closing)
                self._say(*map(self.toolbox.run, calls), *closing)
                continue
            verdict = self._verdict(message)
            if not verdict.faults:
                return verdict
            if tally.repaired or not turns_left:
                break
            tally.repaired = True
            faults = "\n".join(fault.detail for fault in verdict.faults[:_MOST_FAULTS_SHOWN])
            self._hear(message)
            self._say(_text(prompt("repair", faults=faults, abstention=ABSTENTION)))
        raise ModelError("unverified")

    def _verdict(self, message: Message) -> Verdict:
        question = self._question
        scope = {*question.scope.meetings, *self.toolbox.consulted}
        if question.scope.basis == "named":
            scope = set(question.scope.meetings)
        return self._meter.deadline.run(
            lambda: verdict_on(message, self.sent, scope, question, self._tools)
        )

    def _request(self, *, with_tools: bool) -> Request:
        request = request_for(self._meter.model, self._messages)
        request["tools"] = tool_schemas()
        if not with_tools:
            request["tool_choice"] = {"type": "none"}
        return request

    def _say(self, *content: ContentBlockParam) -> None:
        self._messages.append({"role": "user", "content": list(content)})

    def _hear(self, message: Message) -> None:
        """Thinking goes back untouched, as the API demands; blank text is what it refuses."""
        kept = [block for block in message.content if block.type != "text" or block.text.strip()]
        if kept:
            self._messages.append({"role": "assistant", "content": kept})

    def _opening(self, evidence: Evidence, lead: Sequence[Block]) -> str:
        question, corpus = self._question, self._tools.corpus
        meetings = [f"{m} ({corpus.calendar.days[m]})" for m in question.scope.meetings]
        if len(meetings) > _MOST_LISTED_MEETINGS:
            meetings = [f"every one from {meetings[0]} to {meetings[-1]}"]
        opening = prompt(
            "question",
            basis="named" if question.scope.basis == "named" else "inferred",
            meetings=", ".join(meetings),
            documents=", ".join(question.scope.documents) or "any",
            latest=corpus.latest,
            coverage=evidence.coverage,
            earlier="\n".join(question.earlier[-_MOST_EARLIER_QUESTIONS:]),
            question=question.text,
            language=_LANGUAGES[question.language],
        )
        if lead:
            opening += "\n" + prompt("computed", lines="\n".join(map(plain_text, lead)))
        return opening


def _text(text: str) -> TextBlockParam:
    return TextBlockParam(type="text", text=text)
