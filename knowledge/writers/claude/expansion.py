"""Query expansion by a model, which the ablations set beside the glossary."""

from anthropic import Anthropic

from knowledge.writers.claude.client import Deadline, Request, final_text, send
from knowledge.writers.claude.limits import Limits
from knowledge.writers.claude.prompts import prompt

_MOST_WORDS = 25


def expand_query(client: Anthropic, model: str, subject: str) -> str:
    """The subject, followed by the words that the Copom might use for it."""
    request = Request(
        model=model,
        max_tokens=1000,
        messages=[{"role": "user", "content": prompt("expansion", subject=subject)}],
    )
    words = final_text(send(client, request, Deadline(Limits.deadline_seconds))).split()
    return " ".join([subject, *words[:_MOST_WORDS]])
