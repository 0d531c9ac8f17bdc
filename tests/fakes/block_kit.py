"""Slack's rules for a message, written apart from the renderer so that they can disagree."""

import math
import re

from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block

_LINK = re.compile(r"<https?://[^<>|\s]*\|([^<>\n]+)>")


class RejectedError(Exception):
    """Its argument is Slack's error code."""


def check_message(message, *, text_limit=40_000):
    blocks, text = message.get("blocks") or [], message.get("text") or ""
    _require(blocks or text.strip(), "no_text")
    _require(len(text) <= text_limit, "msg_too_long")
    _require(len(blocks) <= 50)
    _require(sum(block["type"] == "data_visualization" for block in blocks) <= 2)
    _require(sum(block["type"] == "table" for block in blocks) <= 1, "invalid_attachments")
    for block in blocks:
        _check_block(block)
    written = [node.get(key) for node in nodes(blocks) for key in ("text", "url")]
    _require(sum(len(x) for x in written if isinstance(x, str)) <= 13_200, "msg_blocks_too_long")


def check_home(view):
    _require(view["type"] == "home" and len(view["blocks"]) <= 100, "invalid_arguments")
    for block in view["blocks"]:
        _require(block["type"] not in ("table", "data_visualization"), "invalid_arguments")
        _check_block(block)


def nodes(value):
    """Every object in some Block Kit, outermost first."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from nodes(item)


def shown_text(message):
    """What a reader sees of a message, apart from its buttons and charts."""
    if not message.get("blocks"):
        return message["text"]

    def shown(node):
        return _LINK.sub(r"\1", node["text"]) + " " if node["type"] == "mrkdwn" else node["text"]

    return "\n".join(
        (" " if block["type"] == "table" else "").join(
            shown(node) for node in nodes(block) if isinstance(node.get("text"), str)
        )
        for block in message["blocks"]
        if block["type"] in ("rich_text", "context", "table")
    )


def live_markup(message):
    """Whatever in a message Slack would turn into a ping, a link or formatting."""
    pings = ("user", "usergroup", "channel", "broadcast", "markdown")
    found = [node for node in nodes(message.get("blocks")) if node.get("type") in pings]
    for node in nodes(message.get("blocks")):
        if node.get("type") == "mrkdwn":  # it may hold links, and nothing else that is live
            found += re.findall(r"[<>*_~`]", _LINK.sub(r"\1", node["text"]))
            found += [] if node.get("verbatim") else [node]
    if message.get("mrkdwn", True):
        found += re.findall(r"[*_~`]", message["text"])
    return found + re.findall(r"<|>|@\w|://|www\.\w\w", message["text"], re.ASCII)


def _require(condition, code="invalid_blocks"):
    if not condition:
        raise RejectedError(code)


def _check_block(block):
    most = {"context": 10, "actions": 25, "context_actions": 5, "rich_text": math.inf}
    if block["type"] == "data_visualization":
        _check_chart(block)
    elif block["type"] == "table":
        _require(sum(len(cell["text"]) for row in block["rows"] for cell in row) <= 10_000)
    elif block["type"] in most:
        _require(0 < len(block["elements"]) <= most[block["type"]])
    actions = [node["action_id"] for node in nodes(block) if "action_id" in node]
    _require(len(actions) == len(set(actions)))
    for node in nodes(block):
        _check_element(node)
    try:
        parsed = Block.parse(block)
        _require(parsed is not None)
        parsed.to_dict()  # the SDK's own validation
    except (SlackObjectFormationError, TypeError) as error:
        raise RejectedError("invalid_blocks") from error


def _check_element(node):
    match node.get("type"):
        case "text" | "raw_text":
            _require(node["text"])
        case "plain_text" | "mrkdwn":
            _require(0 < len(node["text"]) <= 3_000)
        case "link":
            _require(re.match(r"https?://", node["url"]) and len(node["url"]) <= 3_000)
            _require(node["text"] and "\n" not in node["text"])
        case "button":
            _require(len(node["text"]["text"]) <= 75 and 0 < len(node["value"]) <= 2_000)
        case "static_select":
            _require(0 < len(node["options"]) <= 100)
            for option in node["options"]:
                _require(len(option["text"]["text"]) <= 75 and len(option["value"]) <= 150)
        case "rich_text_section" | "rich_text_quote" | "rich_text_list" | "rich_text_preformatted":
            _require(node["elements"])


def _check_chart(block):
    chart = block["chart"]
    categories = chart["axis_config"]["categories"]
    names = [series["name"] for series in chart["series"]]
    _require(chart["type"] in ("line", "bar", "area") and 0 < len(block["title"]) <= 50)
    _require(0 < len(set(names)) == len(names) <= 12)
    _require(0 < len(set(categories)) == len(categories) <= 20)
    _require(all(0 < len(name) <= 20 for name in (*names, *categories)))
    for series in chart["series"]:
        _require([point["label"] for point in series["data"]] == categories)
        _require(all(math.isfinite(point["value"]) for point in series["data"]))
