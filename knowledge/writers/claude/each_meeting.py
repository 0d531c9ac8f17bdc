"""The tool that puts one question to each meeting, in parallel calls that are verified too."""

import contextvars
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from anthropic.types import ContentBlockParam

from knowledge.errors import BadInputError
from knowledge.questions.question import Question
from knowledge.writers.claude.client import ModelError
from knowledge.writers.claude.evidence import ROOM_CHARS, documents_on
from knowledge.writers.claude.meter import Meter
from knowledge.writers.claude.prompts import prompt
from knowledge.writers.claude.sources import (
    Sent,
    Source,
    passage_of,
    passage_source,
    remark_source,
)
from knowledge.writers.claude.turns import request_for, verdict_on
from knowledge.writers.tools import Tools

MOST_MEETINGS = 12  # for a question, over all its calls
PARALLEL_CALLS = 4
_ROOM_FOR_ALL_CHARS = 200_000  # about half the default cap on a question's tokens
_PASSAGES_A_MEETING = 2


class MeetingReader:
    def __init__(self, question: Question, tools: Tools, meter: Meter) -> None:
        self.unread: set[int] = set()  # the reply must say that it doesn't cover these
        self._question = question
        self._tools = tools
        self._meter = meter
        self._meetings_left = MOST_MEETINGS

    def each_meeting(self, question: str, meetings: Sequence[int]) -> list[Source]:
        """Put one question to each of up to 12 meetings, whose documents are read separately.

        For what needs judgement meeting by meeting, such as where something was seen as a risk.
        """
        wanted = sorted(set(meetings))
        if not 0 < len(wanted) <= self._meetings_left:
            self._meter.tally.hit_cap |= bool(wanted)
            raise BadInputError(f"Give between 1 and {self._meetings_left} meetings, or search.")
        self._meetings_left -= len(wanted)
        room = min(ROOM_CHARS, _ROOM_FOR_ALL_CHARS // len(wanted))
        with ThreadPoolExecutor(PARALLEL_CALLS) as pool:
            readings = [
                pool.submit(contextvars.copy_context().run, self._read, question, meeting, room)
                for meeting in wanted
            ]
        return [source for reading in readings for source in reading.result()]

    def _read(self, question: str, meeting: int, room: int) -> list[Source]:
        try:
            findings = self._findings(question, meeting, room)
        except ModelError as error:
            self.unread.add(meeting)
            return [remark_source(prompt("meeting_unread", meeting=meeting, reason=error.reason))]
        self.unread.discard(meeting)
        return findings or [remark_source(prompt("meeting_silent", meeting=meeting))]

    def _findings(self, question: str, meeting: int, room: int) -> list[Source]:
        """The passages that the answer cites. The answer, not being evidence, is their title."""
        tools, sent = self._tools, Sent()
        if not self._meter.deadline.remaining:
            raise ModelError("timeout")
        evidence = documents_on(question, [meeting], self._question.scope.documents, tools, room)
        if not evidence.sources:
            return []
        text = prompt(
            "meeting_question", meeting=meeting, question=question, coverage=evidence.coverage
        )
        content: list[ContentBlockParam] = [*sent.add(evidence.sources)]
        content.append({"type": "text", "text": text})
        request = request_for(self._meter.model, [{"role": "user", "content": content}])
        message = self._meter.call("meeting", request)
        verdict = verdict_on(message, sent, [meeting], self._question, tools)
        if verdict.faults:
            raise ModelError("unverified")
        if verdict.abstained:
            return []
        return [
            passage_source(passage, prompt("meeting_finding", finding=claim.text))
            for claim in verdict.claims
            for passage in filter(None, (passage_of(c, tools.corpus) for c in claim.citations))
        ][:_PASSAGES_A_MEETING]
