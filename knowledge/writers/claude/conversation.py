"""One question's exchange with Claude: what the search found, tools if it asks, then its draft."""

from collections.abc import Sequence
from functools import partial

from anthropic.types import ContentBlockParam, MessageParam, TextBlockParam

from knowledge.questions.asks import Declined, Part, Search
from knowledge.reply import Citation
from knowledge.writers.claude.client import ModelError, Request, require_finished
from knowledge.writers.claude.draft import ClaudeDraft
from knowledge.writers.claude.meter import Meter
from knowledge.writers.claude.prompts import prompt
from knowledge.writers.claude.toolbox import Toolbox
from knowledge.writers.claude.tools import declaration

_LANGUAGES = {"pt": "Brazilian Portuguese", "en": "English"}
_MOST_OUTPUT_TOKENS = 3000  # a draft takes about 200; thinking comes out of the rest


def converse(
    toolbox: Toolbox, meter: Meter, leads: Sequence[Citation], settled: Sequence[Part]
) -> ClaudeDraft:
    """`leads` are what code would have quoted, and `settled` the parts that it has answered."""
    opening = meter.deadline.run(lambda: _opening(toolbox, leads, settled))
    said: list[ContentBlockParam] = [_text(opening)]
    messages: list[MessageParam] = []
    turns = max(1, meter.limits.model_calls - 1)  # one call is kept for checking the readings
    for turn in range(1, turns + 1):
        closing = [_text(prompt("last_turn"))] if turn == turns else []
        messages.append({"role": "user", "content": [*said, *closing]})
        message = meter.call("answer", _request(meter.model, toolbox.names, messages))
        calls = [block for block in message.content if block.type == "tool_use"]
        if message.stop_reason != "tool_use" or not calls:
            require_finished(message)
            raise ModelError("prose")
        said = [meter.deadline.run(partial(toolbox.run, call)) for call in calls]
        if toolbox.draft:
            return toolbox.draft
        # Thinking goes back untouched, as the API demands; blank text is what it refuses.
        kept = [block for block in message.content if block.type != "text" or block.text.strip()]
        messages.append({"role": "assistant", "content": kept})
    raise ModelError("cap")


def _request(model: str, tools: Sequence[str], messages: Sequence[MessageParam]) -> Request:
    """The cache mark ends the prefix that all questions share: the tools, then the system text."""
    return Request(
        model=model,
        max_tokens=_MOST_OUTPUT_TOKENS,
        tools=[declaration(name) for name in tools],
        system=[{"type": "text", "text": prompt("system"), "cache_control": {"type": "ephemeral"}}],
        messages=list(messages),
    )


def _opening(toolbox: Toolbox, leads: Sequence[Citation], settled: Sequence[Part]) -> str:
    question, corpus = toolbox.question, toolbox.generation.corpus
    searches = (part.ask for part in question.parts if isinstance(part.ask, Search))
    newest = corpus.documents_of(corpus.latest)
    return "\n".join(
        [
            *(toolbox.evidence.search(ask, leads) for ask in searches),
            prompt(
                "setting",
                today=question.today,
                first=corpus.meetings[0],
                latest=corpus.latest,
                day=corpus.calendar.days[corpus.latest],
                documents=" and ".join(document.kind for document in newest),
            ),
            *(prompt("earlier", text=text) for text in question.earlier),
            prompt("question", text=question.text),
            *(prompt("settled", text=part.text) for part in settled),
            *map(_hint, question.parts),
            *([prompt("limit")] if toolbox.limit else []),
            prompt("language", language=_LANGUAGES[question.language]),
        ]
    )


def _hint(part: Part) -> str:
    scope = part.ask.scope.model_dump_json(exclude_defaults=True)
    hint = prompt("hint", scope=scope, basis=part.basis)
    if isinstance(part.ask, Declined):
        return f"{hint} {prompt(part.ask.reason, words='; '.join(part.ask.words))}"
    return hint


def _text(text: str) -> TextBlockParam:
    return TextBlockParam(type="text", text=text)
