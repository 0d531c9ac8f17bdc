"""A loopback Messages API that refuses what the real one refuses, and misbehaves on request.

A script is a list of steps, one a request. A step is a function from the request's body to a
message, or to a `Raw` response; `say`, `use`, `hand_in` and `failure` make the usual ones.
"""

import json
import re
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODELS = {"claude-haiku-5-5", "claude-haiku-4-5", "claude-sonnet-5-6", "claude-opus-5-6"}
FIELDS = {
    "model", "max_tokens", "messages", "system", "tools", "tool_choice", "output_config",
    "metadata", "stop_sequences", "thinking", "cache_control",
}  # fmt: skip
BLOCK_FIELDS = {
    "text": ({"text"}, {"citations", "cache_control"}),
    "tool_use": ({"id", "name", "input"}, {"caller", "cache_control"}),
    "tool_result": ({"tool_use_id"}, {"content", "is_error", "cache_control"}),
    "thinking": ({"thinking", "signature"}, set()),
}
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}
THINKING = {"type": "thinking", "thinking": "Reading the results.", "signature": "signed"}


@dataclass
class Raw:
    """A response given byte for byte. `delivery` is whole, cut, drip or never."""

    body: bytes = b""
    status: int = 200
    content_type: str = "application/json"
    delivery: str = "whole"


class RefusedError(Exception):
    pass


def failure(status, text="scripted"):
    error = {"type": ERROR_TYPES.get(status, "api_error"), "message": text}
    return lambda request: Raw(json.dumps({"type": "error", "error": error}).encode(), status)


def html_page(request):
    return Raw(b"<html><body>Please sign in</body></html>", content_type="text/html")


def delivered(delivery):
    """A good message that is cut short, dripped a byte at a time, or never sent."""
    return lambda request: Raw(
        json.dumps(_message(request, sensible(request))).encode(), delivery=delivery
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
    shown = " ".join(block.get("text", "") for block in _all_blocks(request))
    return dict(re.findall(r"\[([ac]\d+\.\d+\.\d+)\] (.*?)(?= \[[ac]\d|</p>)", shown))


def id_of(request, words):
    return next(id_ for id_, text in sentences(request).items() if words in text)


def tool_results(request):
    return [block for block in _all_blocks(request) if block["type"] == "tool_result"]


def last_words(request):
    return "".join(block.get("text", "") for block in _blocks(request["messages"][-1]))


class FakeAnthropic:
    key = "dummy-key"

    def __init__(self):
        self.requests = []
        self.refused = []  # why, for each request that the real API would refuse
        self.hung_up = threading.Event()  # a client gave up on a dripping response
        self.closing = threading.Event()
        self._steps = deque()
        self._default = sensible
        self._cached = set()
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *steps):
        self._steps.extend(steps)

    def always(self, step):
        """What follows the script."""
        self._default = step

    def respond(self, path, headers, request):
        if self.key not in (
            headers["x-api-key"],
            headers.get("authorization", "")[len("Bearer ") :],
        ):
            return failure(401, "invalid x-api-key")(request)
        if path != "/v1/messages" or request.get("model") not in MODELS:
            return failure(404)(request)
        try:
            _require(headers.get("anthropic-version"), "anthropic-version is required")
            _check(request)
        except RefusedError as refusal:
            self.refused.append(str(refusal))
            return failure(400, str(refusal))(request)
        with self._lock:
            self.requests.append(request)
            step = self._steps.popleft() if self._steps else self._default
            prefix = json.dumps([request.get("tools"), request.get("system")])
            seen = prefix in self._cached
            self._cached.add(prefix)
        outcome = step(request)
        if isinstance(outcome, Raw):
            return outcome
        message = _message(request, outcome)
        if "cache_control" in prefix and "usage" not in outcome:
            kind = "cache_read_input_tokens" if seen else "cache_creation_input_tokens"
            message["usage"][kind] = len(prefix) // 4
        return Raw(json.dumps(message).encode())


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        fake = self.server.fake
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        raw = fake.respond(self.path, self.headers, request)
        if raw.delivery == "never":
            fake.closing.wait()
            return
        self.send_response(raw.status)
        self.send_header("content-type", raw.content_type)
        self.send_header("content-length", str(len(raw.body)))
        if raw.status == 429:
            self.send_header("retry-after", "600")
        self.end_headers()
        try:
            self._deliver(raw, fake.closing)
        except OSError:
            fake.hung_up.set()

    def _deliver(self, raw, closing):
        if raw.delivery != "drip":
            self.wfile.write(
                raw.body if raw.delivery == "whole" else raw.body[: len(raw.body) // 2]
            )
            return
        for byte in raw.body:
            self.wfile.write(bytes([byte]))
            if closing.wait(0.1):
                return

    def log_message(self, *_):
        pass


def _message(request, outcome):
    usage = {
        "input_tokens": len(json.dumps(request["messages"], ensure_ascii=False)) // 4,
        "output_tokens": len(json.dumps(outcome["content"])) // 4,
    }
    head = {"id": "msg_fake", "type": "message", "role": "assistant", "model": request["model"]}
    return {**head, "stop_sequence": None, "usage": usage, **outcome}


def _blocks(holder):
    content = holder.get("content", [])
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _all_blocks(request):
    for message in request["messages"]:
        for block in _blocks(message):
            yield block
            if block.get("type") == "tool_result":
                yield from _blocks(block)


def _require(condition, complaint):
    if not condition:
        raise RefusedError(complaint)


def _check(request):
    _require(request.keys() <= FIELDS, f"not permitted: {sorted(request.keys() - FIELDS)}")
    _require(request.get("max_tokens", 0) >= 1, "max_tokens is required")
    _require(request.get("messages"), "at least one message is required")
    _require(request["messages"][-1]["role"] == "user", "prefill is not supported")
    _require(json.dumps(request).count('"cache_control":') <= 4, "at most 4 cache breakpoints")
    choice = request.get("tool_choice", {"type": "auto"})["type"]
    _require(choice in ("auto", "none"), "forced tool_choice is not supported")
    config = request.get("output_config", {})
    _require("effort" not in config or request["model"] != "claude-haiku-4-5", "no effort here")
    names = [tool["name"] for tool in request.get("tools", [])]
    _require(len(set(names)) == len(names), "tool names must be unique")
    for tool in request.get("tools", []):
        (_check_web_search if "type" in tool else _check_tool)(tool)
    for block in _all_blocks(request):
        _check_block(block)
    if "format" in config:
        _check_output_schema(config["format"]["schema"])
    _check_turns(request["messages"])


def _check_tool(tool):
    _require(tool.keys() <= {"name", "description", "input_schema", "cache_control"}, "bad tool")
    _require(re.fullmatch(r"[\w-]{1,64}", tool["name"]), "bad tool name")
    _require(tool["input_schema"].get("type") == "object", "input_schema must be an object")
    combined = {"oneOf", "anyOf", "allOf"} & tool["input_schema"].keys()
    _require(not combined, "input_schema does not support oneOf, allOf or anyOf at the top")


def _check_web_search(tool):
    _require((tool["type"], tool["name"]) == ("web_search_20250305", "web_search"), "unknown tool")
    _require(tool.keys() <= {"type", "name", "allowed_domains", "max_uses"}, "bad web search")
    domains = tool.get("allowed_domains", [])
    _require(not any("://" in domain for domain in domains), "a domain must have no scheme")


def _check_block(block):
    _require(block.get("type") in BLOCK_FIELDS, f"unknown block type {block.get('type')}")
    required, optional = BLOCK_FIELDS[block["type"]]
    given = block.keys() - {"type"}
    _require(required <= given <= required | optional, f"bad fields in {block['type']}: {given}")
    match block["type"]:
        case "text":
            _require(block["text"].strip(), "text blocks must hold non-whitespace text")
        case "thinking":
            _require(block == THINKING, "thinking blocks can't be modified")


def _check_output_schema(schema):
    """Structured outputs take only part of JSON Schema."""
    unsupported = {"oneOf", "not", "minimum", "maximum", "minLength", "maxLength", "maxItems"}
    _require(not unsupported & schema.keys(), "unsupported keyword in the output schema")
    if schema.get("type") == "object":
        _require(schema.get("additionalProperties") is False, "additionalProperties must be false")
    named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for inner in filter(None, [*named, *schema.get("anyOf", []), schema.get("items")]):
        _check_output_schema(inner)


def _check_turns(messages):
    pending = []
    for message in messages:
        blocks = _blocks(message)
        _require(blocks, "messages must have content")
        answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        _require(sorted(answered) == sorted(pending), "each tool_use needs its tool_result next")
        leading = all(block["type"] == "tool_result" for block in blocks[: len(answered)])
        _require(leading, "tool_result blocks must come first")
        pending = [block["id"] for block in blocks if block["type"] == "tool_use"]
        _require(not pending or blocks[0]["type"] == "thinking", "thinking must be passed back")
