"""What a re-index tells the desk and the operators. Failing to tell never stops a swap."""

import hashlib
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from jobs.digests import Digests
from jobs.gate.candidate import Fault
from jobs.outbox import Outbox, Undelivered
from knowledge.facts.corpus import Corpus
from knowledge.reply import Reply, bold, bullet, line

log = logging.getLogger(__name__)

_LINES_IN_AN_ALERT, _LINE_LENGTH = 10, 300


@dataclass(frozen=True)
class Notices:
    """Without Slack there is no outbox, and an alert is only logged."""

    outbox: Outbox | None = None
    digests: Digests | None = None
    preview: bool = False
    focus_note: bool = False

    def announce(self, sound: Corpus, live: Corpus | None) -> bool:
        """Post what is owed, given the documents whose own checks passed. False if that failed."""
        with _logged("The digests"):
            if self.digests:
                self.digests.announce(sound)
                if live:
                    self.digests.reinstate(live)
            return True
        return False

    def post_notes(self, live: Corpus) -> None:
        with _logged("The notes"):
            if self.digests and self.preview:
                self.digests.preview(live)
            if self.digests and self.focus_note:
                self.digests.focus_note(live)

    def withdraw(self, faults: Iterable[Fault]) -> None:
        for fault in faults:
            if self.digests and fault.document:
                with _logged("A withdrawal"):
                    self.digests.withdraw(fault.document, fault.reason)

    def alert(self, occasion: object, text: str) -> None:
        """Tell the operators, once for each occasion."""
        if self.outbox:
            headline, *details = (part[:_LINE_LENGTH] for part in text.splitlines())
            blocks = (line(bold(headline)), *map(bullet, details[:_LINES_IN_AN_ALERT]))
            key = "alert:" + hashlib.sha256(str(occasion).encode()).hexdigest()[:16]
            with _logged("An alert"):
                reply = Reply(blocks=blocks, language="en")
                self.outbox.post_once(key, reply, audience="operators")
                self.outbox.flush()

    def retry(self) -> None:
        """Send what Slack would not take before."""
        if self.outbox:
            self.outbox.flush()
        self.alert_undelivered()

    def alert_undelivered(self) -> None:
        for message in self.undelivered():
            if message.audience == "desk":  # an alert about an alert would fare no better
                self.alert((message.key, message.channel), f"A post was not delivered.\n{message}")

    def undelivered(self) -> list[Undelivered]:
        return self.outbox.undelivered() if self.outbox else []


@contextmanager
def _logged(what: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("%s failed", what)
