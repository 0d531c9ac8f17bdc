"""Which digests and notes the channels are owed. The outbox delivers them."""

import datetime as dt
import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from jobs.outbox import SHELF_LIFE, Clock, Outbox
from jobs.timetable import released
from knowledge.clock import at, sao_paulo
from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.replies.digest import digest_post
from knowledge.replies.flash import Chooser
from knowledge.replies.notes import describe_focus_note, describe_preview
from knowledge.replies.notices import marked
from knowledge.replies.wording import Wording
from knowledge.reply import (
    Block,
    Citation,
    Line,
    Quote,
    Reply,
    Run,
    Value,
    bold,
    line,
    note,
    plain_text,
)
from knowledge.sources.snapshot import DocumentId
from knowledge.storage import Database

_PREVIEW_TIME = dt.time(9)
_FOCUS_NEWS = dt.timedelta(days=6)  # from a survey's Friday to the Wednesday after its release
_MESSAGE_LENGTH, _MESSAGE_BLOCKS = 3000, 15

_MIGRATIONS = ("CREATE TABLE digests (key TEXT PRIMARY KEY, digest TEXT NOT NULL)",)


class _Digest(Value):
    """What was decided about one document. `history` was there at the first start."""

    state: Literal["history", "posted", "withdrawn"]
    fingerprint: str = ""
    decision: str | None = None  # the rate and the vote, as they were known
    expires: dt.datetime = dt.datetime.min.replace(tzinfo=dt.UTC)
    messages: tuple[Reply, ...] = ()  # the post, then its thread


class Digests:
    """Each method can be repeated, or killed and run again, with no second post."""

    def __init__(
        self,
        path: Path,
        outbox: Outbox,
        clock: Clock,
        *,
        link: Callable[[Citation], str] | None = None,
        choose: Chooser | None = None,
    ) -> None:
        self._database = Database(path, _MIGRATIONS)
        self._outbox = outbox
        self._clock = clock
        self._say = Wording("digest", "pt")
        self._link = link
        self._choose = choose

    def announce(self, corpus: Corpus) -> None:
        """Post the documents that are news, and update the posts that are out of date.

        The first call ever takes all that the corpus holds as history.
        """
        known = self._known()
        if not known:
            self._record({_key(d.id): _Digest(state="history") for d in _recent(corpus)})
            return
        for document in _recent(corpus):
            if _key(document.id) not in known:
                self._post(corpus, document)
        for posted in corpus.documents:
            digest = known.get(_key(posted))
            if digest is None or not digest.messages:
                continue
            if _is_corrected(digest, corpus.documents[posted]):
                self._revise(corpus, posted, digest, "corrected")
            elif digest.state == "posted" and digest.decision not in (
                None,
                _decision(corpus, posted),
            ):
                self._revise(corpus, posted, digest, "reread")
        self._outbox.flush()

    def withdraw(self, document: DocumentId, reason: str) -> None:
        """Strike the document's post. Only another text, or `reinstate`, brings it back."""
        digest = self._known().get(_key(document))
        if digest is None or digest.state != "posted":
            return
        post, *thread = digest.messages
        warning = line(bold(self._say("withdrawn")))
        because = note(self._say("withdrawn_because", reason=reason))
        struck = post.changed(blocks=(warning, because, *map(_struck, post.blocks)))
        messages = (struck, *[self._removed_part()] * len(thread))
        self._show(document, digest.model_copy(update={"state": "withdrawn", "messages": messages}))
        self._outbox.flush()

    def reinstate(self, corpus: Corpus) -> None:
        """Restore the withdrawn posts whose very text this corpus took through the gate."""
        known = self._known()
        for document in corpus.documents:
            digest = known.get(_key(document))
            if digest is None or digest.state != "withdrawn":
                continue
            if not _is_corrected(digest, corpus.documents[document]):
                self._revise(corpus, document, digest, "reinstated")
        self._outbox.flush()

    def preview(self, corpus: Corpus) -> None:
        """On the eve of a decision, from 09:00."""
        now = sao_paulo(self._clock())
        tomorrow = now.date() + dt.timedelta(1)
        meeting = corpus.calendar.first_from(tomorrow)
        if meeting and corpus.calendar.days[meeting] == tomorrow and now.time() >= _PREVIEW_TIME:
            reply = describe_preview(corpus, meeting, self._say.language)
            # By its day: an extraordinary meeting changes the numbers of those that follow.
            self._post_note(corpus, f"preview:{tomorrow}", reply, expires=at(tomorrow))

    def focus_note(self, corpus: Corpus) -> None:
        """Once for each week's survey, while it is news and if it moved."""
        surveyed = corpus.focus.newest_day
        if surveyed and self._clock() < (expires := at(surveyed + _FOCUS_NEWS)):
            reply = describe_focus_note(corpus, self._say.language)
            self._post_note(corpus, f"focus:{surveyed:%G-W%V}", reply, expires=expires)

    def close(self) -> None:
        self._database.close()

    def _post(self, corpus: Corpus, document: Document) -> None:
        if self._clock() < (expires := released(document, corpus.calendar) + SHELF_LIFE):
            self._show(document.id, self._composed(corpus, document.id, expires))

    def _revise(self, corpus: Corpus, document: DocumentId, old: _Digest, why: str) -> None:
        digest = self._composed(corpus, document, old.expires)
        post, *thread = digest.messages
        post = post.changed(blocks=(line(bold(self._say(why))), *post.blocks))
        surplus = [self._removed_part()] * (len(old.messages) - len(digest.messages))
        self._show(document, digest.model_copy(update={"messages": (post, *thread, *surplus)}))

    def _composed(self, corpus: Corpus, document: DocumentId, expires: dt.datetime) -> _Digest:
        flash, *thread = digest_post(corpus, document, self._say.language, self._choose)
        parts = (reply.changed(blocks=part) for reply in thread for part in _split(reply.blocks))
        return _Digest(
            state="posted",
            fingerprint=_fingerprint(corpus.documents[document]),
            decision=_decision(corpus, document),
            expires=expires,
            messages=tuple(self._finished(corpus, reply) for reply in (flash, *parts)),
        )

    def _finished(self, corpus: Corpus, reply: Reply) -> Reply:
        reply = marked(reply, corpus)
        return reply.relinked(self._link) if self._link else reply

    def _removed_part(self) -> Reply:
        return Reply(blocks=(note(self._say("part_removed")),), language=self._say.language)

    def _show(self, document: DocumentId, digest: _Digest) -> None:
        """Queued before it is recorded: after a kill in between, it is only queued again."""
        key = _key(document)
        post, *thread = digest.messages
        self._outbox.show(key, post, expires=digest.expires)
        for number, part in enumerate(thread, start=1):
            self._outbox.show(f"{key}:{number}", part, expires=digest.expires, parent=key)
        self._record({key: digest})

    def _post_note(self, corpus: Corpus, key: str, reply: Reply, expires: dt.datetime) -> None:
        if reply.status == "answered":
            self._outbox.post_once(key, self._finished(corpus, reply), expires=expires)
            self._outbox.flush()

    def _known(self) -> dict[str, _Digest]:
        with self._database.transaction() as connection:
            rows = connection.execute("SELECT key, digest FROM digests").fetchall()
        return {row["key"]: _Digest.model_validate_json(row["digest"]) for row in rows}

    def _record(self, digests: dict[str, _Digest]) -> None:
        rows = [(key, digest.model_dump_json()) for key, digest in digests.items()]
        with self._database.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO digests VALUES (?, ?)", rows)


def _key(document: DocumentId) -> str:
    return f"digest:{document.kind}:{document.meeting}"


def _recent(corpus: Corpus) -> list[Document]:
    """All that could be news, in order: an ata may come after an extraordinary next meeting."""
    return [document for m in corpus.meetings[-2:] for document in corpus.documents_of(m)]


def _fingerprint(document: Document) -> str:
    """Of the words alone, so that new markup or spacing is no correction."""
    words = "".join(sentence.text for sentence in document.sentences()).split()
    return hashlib.sha256("".join(words).encode()).hexdigest()


def _is_corrected(digest: _Digest, document: Document) -> bool:
    return digest.fingerprint != _fingerprint(document)


def _decision(corpus: Corpus, document: DocumentId) -> str:
    """It changes when the Selic history or the ata settles a doubt, or raises one."""
    facts = corpus.facts(document.meeting)
    tally = facts.vote and (facts.vote.votes_for, facts.vote.votes_against)
    return repr((facts.selic, facts.change_bp, tally))


def _struck(block: Block) -> Block:
    if not isinstance(block, Line | Quote):
        return block
    runs = (Run(text="".join(run.text for run in block.runs), style="dropped"),)
    return block.model_copy(update={"runs": runs})


def _split(blocks: Sequence[Block]) -> Iterator[tuple[Block, ...]]:
    """Consecutive blocks, a message's worth at a time. A heading stays with what follows."""
    part: list[Block] = []
    for block in blocks:
        length = sum(len(plain_text(each)) for each in (*part, block))
        if part and (length > _MESSAGE_LENGTH or len(part) == _MESSAGE_BLOCKS):
            heading = [part.pop()] if len(part) > 1 and not part[-1].citations else []
            yield tuple(part)
            part = heading
        part.append(block)
    yield tuple(part)
