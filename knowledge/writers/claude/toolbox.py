"""Claude's tool calls: schemas from the tools' types, validation, the scope's limit, and caps."""

import inspect
import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, get_type_hints

from anthropic.types import ToolParam, ToolResultBlockParam, ToolUseBlock
from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from knowledge.errors import CopomError
from knowledge.questions.question import Question
from knowledge.reply import Reply
from knowledge.tracing import record, stage
from knowledge.writers.claude.client import ModelError
from knowledge.writers.claude.each_meeting import MeetingReader
from knowledge.writers.claude.evidence import ROOM_CHARS
from knowledge.writers.claude.meter import Meter
from knowledge.writers.claude.prompts import prompt
from knowledge.writers.claude.sources import Sent, Source, remark_source, sources_of
from knowledge.writers.tools import TOOL_NAMES, Tools

logger = logging.getLogger(__name__)

MOST_TOOL_CALLS = 8
_FUNCTIONS: dict[str, Callable[..., Reply | list[Source]]] = {
    **{name: getattr(Tools, name) for name in TOOL_NAMES},
    "each_meeting": MeetingReader.each_meeting,
}


@dataclass
class ToolError(Exception):
    code: str
    message: str
    retryable: bool = False


@cache
def tool_schemas() -> list[ToolParam]:
    return [
        ToolParam(
            name=name,
            description=" ".join((function.__doc__ or "").split()),
            input_schema=_untitled(_arguments_of(name).model_json_schema()),
        )
        for name, function in _FUNCTIONS.items()
    ]


@cache
def _arguments_of(name: str) -> type[BaseModel]:
    function = _FUNCTIONS[name]
    types = get_type_hints(function, include_extras=True)
    _, *parameters = inspect.signature(function).parameters.values()
    fields: dict[str, Any] = {
        p.name: (types[p.name], ... if p.default is p.empty else p.default) for p in parameters
    }
    return create_model(name, __config__=ConfigDict(extra="forbid", str_max_length=500), **fields)


def _untitled(schema: dict[str, Any]) -> dict[str, Any]:
    """Pydantic's titles only repeat the names, at a cost in every request."""
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)
    return schema


class Toolbox:
    """The tools, for one question."""

    def __init__(self, question: Question, tools: Tools, meter: Meter, sent: Sent) -> None:
        self.reader = MeetingReader(question, tools, meter)
        self.consulted: set[int] = set()  # the meetings that Claude's calls were about
        self._scope = question.scope
        self._tools = tools
        self._meter = meter
        self._sent = sent

    def run(self, call: ToolUseBlock) -> ToolResultBlockParam:
        result = ToolResultBlockParam(type="tool_result", tool_use_id=call.id)
        name = call.name if call.name in _FUNCTIONS else "unknown"
        with stage("tool", tool=name, arguments_text=call.input):
            try:
                sources = self._capped(self._dispatch(call))
            except ToolError as error:
                record(outcome=error.code)
                return {**result, "is_error": True, "content": json.dumps(vars(error))}
            record(outcome="ok")
        return {**result, "content": self._sent.add(sources)}

    def _dispatch(self, call: ToolUseBlock) -> list[Source]:
        tally = self._meter.tally
        if tally.tool_calls >= MOST_TOOL_CALLS:
            tally.hit_cap = True
            raise ToolError("limit", prompt("last_turn"))
        tally.tool_calls += 1
        if call.name not in _FUNCTIONS:
            raise ToolError("unknown_tool", f"The tools are: {', '.join(_FUNCTIONS)}.")
        arguments = self._within_scope(_validated(call))
        try:
            sources = self._attempt(call.name, arguments, attempt=1)
        except ToolError as error:
            if not error.retryable:
                raise
            sources = self._attempt(call.name, arguments, attempt=2)
        self.consulted |= _meetings_in(arguments) or {
            source.passage.document.meeting for source in sources if source.passage
        }.union(*(line.meetings for source in sources for line in source.computed))
        return sources

    def _attempt(self, name: str, arguments: dict[str, Any], attempt: int) -> list[Source]:
        record(attempts=attempt)
        owner = self._tools if name in TOOL_NAMES else self.reader
        try:
            result = self._meter.deadline.run(lambda: getattr(owner, name)(**arguments))
        except ModelError:
            raise
        except CopomError as error:
            raise ToolError("bad_request", str(error)) from None
        except Exception as error:
            # What went wrong may name a path or a host, so the model is told only that it did.
            logger.warning("The tool %s failed with %s.", name, type(error).__name__)
            retryable = not isinstance(error, ValueError | LookupError)
            raise ToolError("tool_failed", "The tool failed.", retryable) from error
        return sources_of(result, self._tools.corpus) if isinstance(result, Reply) else list(result)

    def _within_scope(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Under a named scope, a call may narrow it, and one that names no meeting is given it."""
        scope, asked = self._scope, _meetings_in(arguments)
        if unknown := asked - self._tools.corpus.calendar.days.keys():
            raise ToolError("bad_request", f"Meeting {min(unknown)} is not on file.")
        if scope.basis != "named":
            return arguments
        if not asked <= set(scope.meetings):
            raise ToolError("out_of_scope", f"The user named {list(scope.meetings)}: keep to it.")
        if "meetings" in arguments and not asked:
            return {**arguments, "meetings": scope.meetings}
        if "meeting" in arguments and not asked and not arguments.get("day"):
            return {**arguments, "meeting": scope.meetings[-1]}
        return arguments

    def _capped(self, sources: list[Source]) -> list[Source]:
        room = ROOM_CHARS
        for kept, source in enumerate(sources):
            room -= source.size
            if room < 0:
                record(truncated=True)
                notice = prompt("truncated", left_out=len(sources) - kept)
                return [*sources[:kept], remark_source(notice)]
        return sources or [remark_source(prompt("nothing"))]


def _validated(call: ToolUseBlock) -> dict[str, Any]:
    try:
        return dict(
            _arguments_of(call.name).model_validate_json(json.dumps(call.input), strict=True)
        )
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, p['loc']))[:40]}: {p['msg']}" for p in error.errors()[:3])
        raise ToolError("bad_arguments", "; ".join(problems)) from None


def _meetings_in(arguments: Mapping[str, Any]) -> set[int]:
    """A redline's `against` is not among them: it is what the meeting is compared with."""
    named = (*arguments.get("meetings", ()), arguments.get("meeting"))
    return {meeting for meeting in named if meeting is not None}
