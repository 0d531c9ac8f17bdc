"""What Slack needs from the rest of the bot, and the one place where its failures become words."""

import logging
from collections.abc import Callable
from typing import Protocol

from bot.slack.messages import notice
from knowledge.errors import CopomError
from knowledge.reply import Citation, Reply, Thread, line

log = logging.getLogger(__name__)


class SlackDesk(Protocol):
    def ask(self, text: str, *, thread: Thread, user: str, with_library: bool = False) -> Reply: ...

    def caught_up(self, thread: Thread, *, wait: bool) -> bool: ...

    def dated_meeting(self, text: str) -> int | None: ...

    def gap(self, argument: str) -> Reply: ...

    def home(self) -> Reply: ...

    def passage(self, citation: Citation) -> Reply: ...

    def feedback(self, trace_id: str, user: str, helpful: bool) -> None: ...


def reply_or_error(work: Callable[[], Reply]) -> Reply:
    try:
        return work()
    except CopomError as error:
        return Reply(status="abstained", blocks=(line(str(error)),))
    except Exception:
        log.exception("A request from Slack failed.")
        return notice("failed")
