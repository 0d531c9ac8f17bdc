"""What every request for an answer shares, and the check that every answer goes through."""

from collections.abc import Iterable, Sequence

from anthropic.types import Message, MessageParam

from knowledge.questions.question import Question
from knowledge.tracing import record, stage
from knowledge.writers.claude.client import Request, require_finished
from knowledge.writers.claude.prompts import prompt
from knowledge.writers.claude.sources import Sent
from knowledge.writers.tools import Tools
from knowledge.writers.verification.claims import ABSTENTION
from knowledge.writers.verification.model import Verdict
from knowledge.writers.verification.verifier import Verifier

_MOST_OUTPUT_TOKENS = 2000  # an answer takes about 300; thinking comes out of the rest


def request_for(model: str, messages: Sequence[MessageParam]) -> Request:
    """The cache mark ends the prefix that all questions share: the tools, then the system text."""
    system = prompt("system", abstention=ABSTENTION)
    return Request(
        model=model,
        max_tokens=_MOST_OUTPUT_TOKENS,
        system=[{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
        messages=list(messages),
    )


def verdict_on(
    message: Message, sent: Sent, scope: Iterable[int], question: Question, tools: Tools
) -> Verdict:
    require_finished(message)
    embed = tools.generation.encoders.embed_query
    verify = Verifier(
        corpus=tools.corpus,
        scope=frozenset(scope),
        computed=sent.computed,
        asked=" ".join([*question.earlier, question.text]),
        similarity=lambda one, other: float(embed(one) @ embed(other)),
    )
    segments = sent.segments(message)
    with stage("verify", draft_text="".join(segment.text for segment in segments)):
        verdict = verify(segments)
        record(
            passed=not verdict.faults,
            faults=[fault.code for fault in verdict.faults],
            faults_text=[fault.detail for fault in verdict.faults],
            omitted=verdict.omitted,
        )
    return verdict
