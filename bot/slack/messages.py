"""A reply as whole Slack messages, with their buttons."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.slack.blocks import pages, pieces
from bot.slack.elements import MAX_OPTIONS, MAX_TEXT_CHARS, Json, Piece, clipped, label
from knowledge.errors import CopomError
from knowledge.replies.wording import Wording
from knowledge.reply import Citation, Reply, line, note

log = logging.getLogger(__name__)

PASSAGE, SHARE, FEEDBACK, NEXT = "passage", "share", "feedback", "next"
_NEXT_BUTTONS = 3
_HOME_BLOCKS = 100
_PASSAGE_BUTTONS = 3  # more would fill a phone's screen, so the rest go in a menu
_INERT = {"mrkdwn": False, "parse": "none", "unfurl_links": False, "unfurl_media": False}


@dataclass(frozen=True)
class Message:
    blocks: list[Json]
    text: str

    @property
    def rich(self) -> Json:
        """Notifications and screen readers use `text`, so it leads with the answer too."""
        return {"blocks": self.blocks, "text": clipped(self.text, MAX_TEXT_CHARS), **_INERT}

    @property
    def plain(self) -> Json:
        """What is sent when Slack refuses the blocks."""
        return {"text": self.text, **_INERT}


def render(reply: Reply, key: str | None = None, *, share: bool = False) -> list[Message]:
    """The messages of a reply. It has buttons if it is stored under a `key` for them to name."""
    say = Wording("slack", reply.language)
    parts = pages(pieces(reply.blocks, say), spare_blocks=3)
    numbers = {citation: number for number, citation in enumerate(reply.citations)}
    messages = []
    for page in parts:
        blocks = [piece.block for piece in page]
        if key:
            last = page is parts[-1]
            passages = {tag: f"{key} {numbers[cited]}" for tag, cited in _passages(page).items()}
            controls = _passage_controls(passages, say)
            if share and last:
                controls.insert(0, _button(SHARE, say("share"), key))
            offers = [
                _button(f"{NEXT}-{number}", offer.label, f"{key} {number}")
                for number, offer in enumerate(reply.suggestions[:_NEXT_BUTTONS])
            ]
            if offers and last:
                blocks.append({"type": "actions", "elements": offers})
            if controls:
                blocks.append({"type": "actions", "elements": controls})
            if reply.trace_id and last:
                blocks.append(_feedback(reply.trace_id, say))
        text = "\n".join(piece.text for piece in page if piece.text)
        messages.append(Message(blocks, text if text.strip() else "…"))
    return messages


def home_view(reply: Reply) -> Json:
    shown = pieces(reply.blocks, Wording("slack", reply.language), native=False)
    return {"type": "home", "blocks": [piece.block for piece in shown[:_HOME_BLOCKS]]}


def notice(name: str) -> Reply:
    """One of slack.toml's notices."""
    portuguese, english = Wording("slack", "pt"), Wording("slack", "en")
    return Reply(status="abstained", blocks=(line(portuguese(name)), note(english(name))))


def reply_or_error(work: Callable[[], Reply]) -> Reply:
    """The one place where the desk's failures become words."""
    try:
        return work()
    except CopomError as error:
        return Reply(status="abstained", blocks=(line(str(error)),))
    except Exception:
        log.exception("A request from Slack failed.")
        return notice("failed")


def _passages(page: Sequence[Piece]) -> dict[str, Citation]:
    """The first citation of each paragraph that the page cites, by its tag."""
    found: dict[str, Citation] = {}
    for piece in page:
        for citation in piece.citations:
            if citation.position is not None and citation.tag:
                found.setdefault(citation.tag, citation)
    return found


def _passage_controls(values: dict[str, str], say: Wording) -> list[Json]:
    tagged = list(values.items())
    controls = [
        _button(f"{PASSAGE}-{index}", say("passage", tag=tag), value)
        for index, (tag, value) in enumerate(tagged[:_PASSAGE_BUTTONS])
    ]
    others = [{"text": label(tag), "value": value} for tag, value in tagged[_PASSAGE_BUTTONS:]]
    menus = [
        {
            "type": "static_select",
            "action_id": f"{PASSAGE}-menu-{start}",
            "placeholder": label(say("more_passages")),
            "options": others[start : start + MAX_OPTIONS],
        }
        for start in range(0, len(others), MAX_OPTIONS)
    ]
    return controls + menus


def _button(action: str, text: str, value: str) -> Json:
    return {"type": "button", "action_id": action, "text": label(text), "value": value}


def _feedback(trace_id: str, say: Wording) -> Json:
    buttons = {
        "type": "feedback_buttons",
        "action_id": FEEDBACK,
        "positive_button": {"text": label(say("helpful")), "value": f"{trace_id} up"},
        "negative_button": {"text": label(say("unhelpful")), "value": f"{trace_id} down"},
    }
    return {"type": "context_actions", "elements": [buttons]}
