"""What a user typed or forwarded, recovered from Slack's markup.

https://docs.slack.dev/messaging/formatting-message-text
"""

import re

from bot.slack.elements import Json

_CONTROL = re.compile(r"<([^<>]*)>")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}
_ENTITY = re.compile("|".join(_ENTITIES))
_STRUCK = re.compile(r"(?<![^\W_])~(?=\S)[^~\n]+(?<=\S)~(?![^\W_])")
_EMPHASIS = re.compile(r"(?<!\w)([*_`]{1,3})([^*_`\n]+)[*_`]{1,3}(?!\w)")
_EMOJI = re.compile(r":(?:(?=[\d_+'-]*[a-z])[a-z\d_+'-]+|[+-]1|100):")  # but not 18:30:00
_UNMARKED = str.maketrans({"~": "%7E", "*": "%2A", "_": "%5F"})
_PERMALINK = re.compile(r"\.slack\.com/archives/(\w+)/p(\d+)(\d{6})")
_MEETING = re.compile(
    r"\b(?:ata|comunicado|copom|reuni[aã]o|meeting|minutes|statement) (?:n?[º°] ?)?"
    r"(\d{1,3})(?!\w|[.,/]\d| ?(?:%|pb|bp|ponto)| de [a-z])"  # no step or date
    r"|\b(\d{1,3})ª (?:reuni|\()|\b[AC](\d{1,3}) [§¶]",
    re.IGNORECASE,
)


def typed_text(text: str) -> str:
    """Without mentions, emoji, emphasis or what was struck out. A link follows its label."""
    shown = _STRUCK.sub(" ", _EMOJI.sub(" ", _CONTROL.sub(_shown, text)))
    unescaped = _ENTITY.sub(lambda entity: _ENTITIES[entity[0]], _EMPHASIS.sub(r"\2", shown))
    # JSON can carry half of a surrogate pair, which could be neither stored nor sent on.
    return " ".join(unescaped.encode(errors="replace").decode().split())


def forwarded_messages(event: Json) -> list[Json]:
    """Other attachments are previews of links."""
    attached = event.get("attachments") or ()
    return [one for one in attached if one.get("is_share") or one.get("is_msg_unfurl")]


def forwarded_text(messages: list[Json]) -> str:
    return typed_text(" ".join(one.get("text") or one.get("fallback") or "" for one in messages))


def first_meeting(text: str) -> int | None:
    """What a forwarded message is about: a digest or an answer names its own meeting first."""
    named = _MEETING.search(text)
    return int("".join(named.groups(default=""))) if named else None


def linked_messages(text: str) -> list[tuple[str, str]]:
    """The channel and `ts` of each Slack message whose link is in the text."""
    return [(channel, f"{whole}.{part}") for channel, whole, part in _PERMALINK.findall(text)]


def _shown(control: re.Match[str]) -> str:
    target, _, label = control[1].partition("|")
    if target.startswith("!date"):
        return label
    if target.startswith(("@", "#", "!")):
        return " "
    if not target.startswith("http"):
        return label or target
    typed_address = not label or target.endswith(f"://{label}") or label.startswith("http")
    return f"{'' if typed_address else label} {target.translate(_UNMARKED)} "
