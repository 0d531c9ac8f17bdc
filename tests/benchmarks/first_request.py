"""What Claude's first request holds and costs, over labelled questions. No model is called.

    uv run python -m tests.benchmarks.first_request QUESTIONS.jsonl

It needs a live generation of the real data. Requests go to the loopback fake, through the SDK.
"""

import datetime as dt
import json
import re
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from anthropic.types import Usage

from bot.settings import load_settings
from knowledge.index.encoders import Encoders
from knowledge.index.generations import Generations
from knowledge.reply import Thread
from knowledge.text import fold
from knowledge.writers.answer import answer
from knowledge.writers.claude.client import connect
from knowledge.writers.claude.limits import Limits
from knowledge.writers.claude.models import model_card
from knowledge.writers.claude.writer import ClaudeWriter
from tests.fakes.anthropic import FakeAnthropic, last_words, say, search_results

# Assumptions, since only the API can count Claude's tokens.
CHARS_A_TOKEN = 2.7
TOKENS_A_RESULT, TOKENS_A_BLOCK = 10, 5  # the API's own markup
TOKENS_OF_HIDDEN_PROMPTS = 700  # what it adds for tools and for citations
OUTPUT_TOKENS = 400


def estimated_usage(request):
    """With a cold cache, which is the dearer case: the shared prefix is written to it."""
    results = search_results(request)
    blocks = [block["text"] for result in results for block in result["content"]]
    heads = [result["source"] + result["title"] for result in results]
    markup = TOKENS_A_RESULT * len(results) + TOKENS_A_BLOCK * len(blocks)
    own = len("".join([*blocks, *heads, last_words(request)])) / CHARS_A_TOKEN + markup
    prefix = len(json.dumps([request["tools"], request["system"]])) / CHARS_A_TOKEN
    return Usage(
        input_tokens=round(own),
        cache_creation_input_tokens=round(prefix) + TOKENS_OF_HIDDEN_PROMPTS,
        output_tokens=OUTPUT_TOKENS,
    )


def letters(text):
    return re.sub(r"[^a-z0-9]", "", fold(text))


def holds(request, evidence):
    return any(
        result["source"].startswith(f"{evidence['doc'].capitalize()} {evidence['meeting']},")
        and letters(evidence["anchor"]) in letters("".join(b["text"] for b in result["content"]))
        for result in search_results(request)
    )


def first_requests(cases, generation, model):
    """Each case's request, or None where the question never reaches Claude."""
    today = generation.corpus.calendar.ata_day(generation.corpus.latest) + dt.timedelta(1)
    with FakeAnthropic() as api, tempfile.TemporaryDirectory() as folder:
        api.always(say("[NOT_FOUND]"))
        client, limits = connect(api.key, api.url), Limits(deadline_seconds=300)
        with closing(ClaudeWriter(client, model, limits, Path(folder, "spend"))) as writer:
            for case in cases:
                thread = Thread()
                for earlier in case.get("history", []):
                    thread = answer(earlier, generation, today=today, thread=thread).thread
                api.requests.clear()
                reply = answer(
                    case["question"], generation, today=today, thread=thread, writer=writer
                )
                assert not reply.degraded, reply.text
                yield next(iter(api.requests), None)


def main(questions):
    settings = load_settings()
    cases = [json.loads(line) for line in Path(questions).read_text("utf-8").splitlines()]
    encoders = Encoders(settings.embedding_model, settings.rerank_model, settings.cache_dir)
    with closing(Generations(settings.data_dir, encoders)) as generations:
        requests = list(first_requests(cases, generations.live(), settings.model))
    labelled = [pair for pair in zip(cases, requests, strict=True) if pair[0].get("evidence")]
    missed = [
        case
        for case, request in labelled
        if not (request and any(holds(request, evidence) for evidence in case["evidence"]))
    ]
    usages = [estimated_usage(request) for request in requests if request]
    tokens = [usage.input_tokens + usage.cache_creation_input_tokens for usage in usages]
    costs = [model_card(settings.model).cost(usage) for usage in usages]
    lines = [
        *(f"missed {case['id']}: {case['question']}" for case in missed),
        f"evidence in the first request: {len(labelled) - len(missed)}/{len(labelled)}",
        f"questions that reach Claude: {len(usages)}/{len(cases)}",
        f"estimated input tokens: median {statistics.median(tokens):.0f}, most {max(tokens)}",
        f"estimated US$: median {statistics.median(costs):.5f}, most {max(costs):.5f}",
    ]
    sys.stdout.write("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
