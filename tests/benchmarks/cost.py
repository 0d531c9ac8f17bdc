"""What Claude would cost over files of questions, and whether it is shown their evidence.

    python -m tests.benchmarks.cost QUESTIONS.jsonl...

It needs a live generation, and no key. The requests are the real ones, and their tokens are
estimated. The scripted model is wasteful: it always calls a tool first, and always adds a reading.
"""

import json
import statistics
import sys
import tempfile
from contextlib import closing
from functools import partial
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
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.anthropic_steps import hand_in, sensible, sentences, use

CHARS_A_TOKEN = 2.7
API_PROMPT_TOKENS = 500  # what the API adds for tools or a format
OUTPUT_TOKENS = 300  # a call, thinking included


def wasteful(request):
    if "tools" not in request:
        return sensible(request)
    shown = list(sentences(request))[:3]
    if len(request["messages"]) == 1:
        search = use("search", subject="inflação, atividade e política monetária")
        return (search if shown else use("query", fields=["rate"]))(request)
    return hand_in({"reading": "O Comitê avalia o cenário.", "about": shown or ["r1"]})(request)


def cost(requests, model, *, warm):
    """Of one question. Its first call writes the prefix to the cache, unless that is `warm`."""
    total = 0
    for turn, request in enumerate(requests):
        prefix, rest = (
            round(len(json.dumps(part, ensure_ascii=False)) / CHARS_A_TOKEN)
            for part in ([request.get("tools"), request["system"]], request["messages"])
        )
        tokens = {"input_tokens": rest, "output_tokens": OUTPUT_TOKENS}
        kind = "cache_read_input_tokens" if warm or turn else "cache_creation_input_tokens"
        kind = kind if "tools" in request else "input_tokens"
        tokens[kind] = tokens.get(kind, 0) + prefix + API_PROMPT_TOKENS
        total += model_card(model).cost(Usage(**tokens))
    return total


def requests_for(cases, generation, model):
    today = generation.corpus.calendar.ata_day(generation.corpus.latest)
    ask = partial(answer, generation=generation, today=today)
    with FakeAnthropic() as api, tempfile.TemporaryDirectory() as folder:
        api.always(wasteful)
        limits, spend = Limits(deadline_seconds=120), Path(folder) / "spend.sqlite3"
        with closing(ClaudeWriter(connect(api.key, api.url), model, limits, spend)) as writer:
            for case in cases:
                thread = Thread()
                for earlier in case.get("history", []):
                    thread = ask(earlier, thread=thread).thread
                before = len(api.requests)
                ask(case["question"], thread=thread, writer=writer)
                yield api.requests[before:]


def holds(request, evidence):
    place = f"{evidence['doc'][0]}{evidence['meeting']}."
    shown = " ".join(text for id_, text in sentences(request).items() if id_.startswith(place))
    return fold(evidence["anchor"]) in fold(shown)


def main(paths):
    cases = [json.loads(line) for path in paths for line in Path(path).read_text().splitlines()]
    settings = load_settings()
    encoders = Encoders(settings.embedding_model, settings.rerank_model, settings.cache_dir)
    with closing(Generations(settings.data_dir, encoders)) as generations:
        each = list(requests_for(cases, generations.live(), settings.model))
    labelled = [
        (case, any(holds(requests[0], evidence) for evidence in case["evidence"]))
        for case, requests in zip(cases, each, strict=True)
        if requests and case.get("evidence")
    ]
    lines = [
        *(f"missed {case['id']}: {case['question']}" for case, held in labelled if not held),
        f"questions that reach Claude: {sum(map(bool, each))}/{len(cases)}",
        f"evidence in the first request: {sum(held for _, held in labelled)}/{len(labelled)}",
    ]
    for cache, warm in (("cold", False), ("warm", True)):
        costs = [cost(requests, settings.model, warm=warm) for requests in each]
        lines.append(f"US$, {cache}: mean {statistics.fmean(costs):.5f}, most {max(costs):.5f}")
    sys.stdout.write("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
