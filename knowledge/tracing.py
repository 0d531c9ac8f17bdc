"""The one instrumentation: exported spans, stored traces and `timings_ms` all come from here."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import trace

# The GenAI names are not yet stable, so they stand in this one place.
_GEN_AI_OPERATIONS = {
    "question": "invoke_workflow",
    "embed": "embeddings",
    "search": "retrieval",
    "tool": "execute_tool",
}
PREFIX = "copom."


@contextmanager
def stage(name: str, **details: object) -> Iterator[None]:
    """Time one step of a question or a re-index."""
    # An exception's message may hold a user's words or a secret, so only its type is kept.
    with trace.get_tracer("copom").start_as_current_span(
        name, record_exception=False, set_status_on_exception=False
    ) as span:
        if operation := _GEN_AI_OPERATIONS.get(name):
            span.set_attribute("gen_ai.operation.name", operation)
        record(**details)
        try:
            yield
        except Exception as error:
            span.set_attribute("error.type", type(error).__name__)
            span.set_status(trace.StatusCode.ERROR)
            raise


def record(**details: object) -> None:
    """Add details to the current stage.

    A name that ends in `_text` or `_words` holds those of a user or a model: it is stored with the
    trace, and left out of exported spans by default.
    """
    span = trace.get_current_span()
    for name, value in details.items():
        if isinstance(value, str | bool | int | float):
            span.set_attribute(PREFIX + name, value)
        elif value is not None:
            span.set_attribute(PREFIX + name, json.dumps(value, ensure_ascii=False, default=str))


def keep_private() -> None:
    """This work touches the desk's files, so its trace keeps no words, stored or exported."""
    record(private=True)
