"""What the fake of Anthropic's API can be told to reply, and what it reads in a request to do so.

A step is a function from the request's body to a message, or to a `Raw` response.
"""

import json
import re
from dataclasses import dataclass

from tests.fakes.anthropic_checks import THINKING, all_blocks, blocks_of

ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass
class Raw:
    """A response given byte for byte. `delivery` is whole, cut, drip or never."""

    body: bytes = b""
    status: int = 200
    content_type: str = "application/json"
    delivery: str = "whole"


def failure(status, text="scripted"):
    error = {"type": ERROR_TYPES.get(status, "api_error"), "message": text}
    return lambda request: Raw(json.dumps({"type": "error", "error": error}).encode(), status)


def html_page(request):
    return Raw(b"<html><body>Please sign in</body></html>", content_type="text/html")


def delivered(delivery):
    """A good message that is cut short, dripped a byte at a time, or never sent."""
    return lambda request: Raw(
        json.dumps(as_message(request, sensible(request))).encode(), delivery=delivery
    )


def say(*texts, stop_reason="end_turn"):
    """A message of prose, after some thinking."""
    blocks = [{"type": "text", "text": text} for text in texts]
    return lambda request: {"content": [THINKING, *blocks], "stop_reason": stop_reason}


def use_all(*calls):
    """A message that makes these calls, each a tool's name and its arguments."""

    def step(request):
        turn = len(request["messages"])
        blocks = [
            {"type": "tool_use", "id": f"toolu_{turn}_{at}", "name": name, "input": arguments}
            for at, (name, arguments) in enumerate(calls)
        ]
        return {"content": [THINKING, *blocks], "stop_reason": "tool_use"}

    return step


def use(name, **arguments):
    return use_all((name, arguments))


def hand_in(*parts, **rest):
    """The `answer` call. In a part's ids, "~words" stands for the sentence shown that has them."""

    def step(request):
        def resolved(value):
            if isinstance(value, str):
                return value
            return [id_of(request, each[1:]) if each[0] == "~" else each for each in value]

        given = [{key: resolved(value) for key, value in part.items()} for part in parts]
        return use("answer", parts=given, **rest)(request)

    return step


def findings(*faults):
    """The checker's reply: a fault, or "none", for each reading in turn."""
    each = [{"reading": n, "comparison": "Read.", "fault": f} for n, f in enumerate(faults, 1)]
    return say(json.dumps({"findings": each}))


def browse(*pages, prose="Segundo a página, sim.", stop_reason="end_turn", error=None):
    """One web search. Each page is its address, its date, and the passage cited or None."""
    use_ = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}
    sealed = {"type": "web_search_result", "title": "Página", "encrypted_content": "sealed"}
    found = [{**sealed, "url": url, "page_age": date} for url, date, _ in pages]
    failed = {"type": "web_search_tool_result_error", "error_code": error}
    result = {"type": "web_search_tool_result", "tool_use_id": use_["id"]}
    place = {"type": "web_search_result_location", "title": "Página", "encrypted_index": "sealed"}
    cited = [{**place, "url": url, "cited_text": text} for url, _, text in pages if text]
    searches = {"web_search_requests": int(not error), "web_fetch_requests": 0}
    return lambda request: {
        "content": [
            use_,
            {**result, "content": failed if error else found},
            {"type": "text", "text": prose, "citations": cited or None},
        ],
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 9000, "output_tokens": 200, "server_tool_use": searches},
    }


def verdict(mark=4, hallucination=False, **marks):
    """A judge's sample."""
    scores = dict.fromkeys(["correctness", "faithfulness", "citation", "refusal"], mark)
    return say(json.dumps({"reason": "Read.", **scores, **marks, "hallucination": hallucination}))


def sensible(request):
    """The unscripted model: it quotes the first sentence that it was shown, and approves of all."""
    if "format" in request.get("output_config", {}):
        cases = last_words(request).count("<case ")
        return (findings(*["none"] * cases) if cases else verdict())(request)
    if "answer" not in (tool["name"] for tool in request.get("tools", [])):
        return say("OK")(request)
    if first := next(iter(sentences(request)), None):
        return hand_in({"quote": [first]})(request)
    return hand_in(declined={"reason": "not_found"})(request)


def sentences(request):
    """Those that the model has been shown, by id."""
    shown = " ".join(block.get("text", "") for block in all_blocks(request))
    return dict(re.findall(r"\[([ac]\d+\.\d+\.\d+)\] (.*?)(?= \[[ac]\d|</p>)", shown))


def id_of(request, words):
    return next(id_ for id_, text in sentences(request).items() if words in text)


def tool_results(request):
    return [block for block in all_blocks(request) if block["type"] == "tool_result"]


def last_words(request):
    return "".join(block.get("text", "") for block in blocks_of(request["messages"][-1]))


def as_message(request, outcome):
    usage = {
        "input_tokens": len(json.dumps(request["messages"], ensure_ascii=False)) // 4,
        "output_tokens": len(json.dumps(outcome["content"])) // 4,
    }
    head = {"id": "msg_fake", "type": "message", "role": "assistant", "model": request["model"]}
    return {**head, "stop_sequence": None, "usage": usage, **outcome}
