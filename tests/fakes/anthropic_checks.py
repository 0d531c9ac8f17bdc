"""What the real Messages API refuses in a request."""

import json
import re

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
THINKING = {"type": "thinking", "thinking": "Reading the results.", "signature": "signed"}


class RefusedError(Exception):
    pass


def blocks_of(holder):
    content = holder.get("content", [])
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def all_blocks(request):
    for message in request["messages"]:
        for block in blocks_of(message):
            yield block
            if block.get("type") == "tool_result":
                yield from blocks_of(block)


def require(condition, complaint):
    if not condition:
        raise RefusedError(complaint)


def check_request(request):
    require(request.keys() <= FIELDS, f"not permitted: {sorted(request.keys() - FIELDS)}")
    require(request.get("max_tokens", 0) >= 1, "max_tokens is required")
    require(request.get("messages"), "at least one message is required")
    require(request["messages"][-1]["role"] == "user", "prefill is not supported")
    require(json.dumps(request).count('"cache_control":') <= 4, "at most 4 cache breakpoints")
    choice = request.get("tool_choice", {"type": "auto"})["type"]
    require(choice in ("auto", "none"), "forced tool_choice is not supported")
    config = request.get("output_config", {})
    require("effort" not in config or request["model"] != "claude-haiku-4-5", "no effort here")
    names = [tool["name"] for tool in request.get("tools", [])]
    require(len(set(names)) == len(names), "tool names must be unique")
    for tool in request.get("tools", []):
        (_check_web_search if "type" in tool else _check_tool)(tool)
    for block in all_blocks(request):
        _check_block(block)
    if "format" in config:
        _check_output_schema(config["format"]["schema"])
    _check_turns(request["messages"])


def _check_tool(tool):
    require(tool.keys() <= {"name", "description", "input_schema", "cache_control"}, "bad tool")
    require(re.fullmatch(r"[\w-]{1,64}", tool["name"]), "bad tool name")
    require(tool["input_schema"].get("type") == "object", "input_schema must be an object")
    combined = {"oneOf", "anyOf", "allOf"} & tool["input_schema"].keys()
    require(not combined, "input_schema does not support oneOf, allOf or anyOf at the top")


def _check_web_search(tool):
    require((tool["type"], tool["name"]) == ("web_search_20250305", "web_search"), "unknown tool")
    require(tool.keys() <= {"type", "name", "allowed_domains", "max_uses"}, "bad web search")
    domains = tool.get("allowed_domains", [])
    require(not any("://" in domain for domain in domains), "a domain must have no scheme")


def _check_block(block):
    require(block.get("type") in BLOCK_FIELDS, f"unknown block type {block.get('type')}")
    required, optional = BLOCK_FIELDS[block["type"]]
    given = block.keys() - {"type"}
    require(required <= given <= required | optional, f"bad fields in {block['type']}: {given}")
    match block["type"]:
        case "text":
            require(block["text"].strip(), "text blocks must hold non-whitespace text")
        case "thinking":
            require(block == THINKING, "thinking blocks can't be modified")


def _check_output_schema(schema):
    """Structured outputs take only part of JSON Schema."""
    unsupported = {"oneOf", "not", "minimum", "maximum", "minLength", "maxLength", "maxItems"}
    require(not unsupported & schema.keys(), "unsupported keyword in the output schema")
    if schema.get("type") == "object":
        require(schema.get("additionalProperties") is False, "additionalProperties must be false")
    named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for inner in filter(None, [*named, *schema.get("anyOf", []), schema.get("items")]):
        _check_output_schema(inner)


def _check_turns(messages):
    pending = []
    for message in messages:
        blocks = blocks_of(message)
        require(blocks, "messages must have content")
        answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        require(sorted(answered) == sorted(pending), "each tool_use needs its tool_result next")
        leading = all(block["type"] == "tool_result" for block in blocks[: len(answered)])
        require(leading, "tool_result blocks must come first")
        pending = [block["id"] for block in blocks if block["type"] == "tool_use"]
        require(not pending or blocks[0]["type"] == "thinking", "thinking must be passed back")
