"""What Slack, HTTP and the command line all call: each request on one generation, and traced."""

import datetime as dt
from collections.abc import Callable, Collection, Sequence
from functools import partial

from bot.home import describe_home
from bot.pasted import linked_meetings, own_words
from bot.telemetry.recording import Telemetry
from jobs.reindex import Reindexer
from knowledge.clock import sao_paulo
from knowledge.errors import NotReadyError
from knowledge.index.generation import Generation
from knowledge.index.generations import Generations
from knowledge.library.library import Library
from knowledge.queries.model import Query
from knowledge.questions.parsing import dated_meeting
from knowledge.questions.words.lexicon import NO_SLANG, Slang
from knowledge.replies.citations import in_context
from knowledge.replies.digest import describe_flash
from knowledge.replies.notices import marked, newer_documents
from knowledge.replies.wording import Wording
from knowledge.reply import Citation, DocumentKind, Language, Reply, Thread, quote
from knowledge.tracing import record
from knowledge.writers.answer import Writer, answer, check_length
from knowledge.writers.commands import Commands
from knowledge.writers.files import answer_with_files

_SWAP_WAIT_SECONDS = 120  # a new document goes live within 90


class Desk:
    def __init__(
        self,
        generations: Generations,
        reindexer: Reindexer,
        telemetry: Telemetry,
        writer: Writer | None,
        link: Callable[[Citation], str] | None,
        hosts: Collection[str],
        library: Library | None = None,
        slang: Callable[[], Slang] | None = None,
    ) -> None:
        """`hosts` are the names under which our own reader is reached."""
        self._generations, self._reindexer = generations, reindexer
        self._hosts, self._library, self._slang = hosts, library, slang
        self._telemetry, self._writer, self._link = telemetry, writer, link

    def generation(self) -> Generation:
        if live := self._generations.live():
            return live
        raise NotReadyError(Wording("answers", "pt")("not_ready"))

    def ask(
        self, text: str, *, thread: Thread = Thread(), user: str = "", with_library: bool = False
    ) -> Reply:
        """`with_library` says that whoever will read the reply may see the desk's own files."""
        check_length(text)
        asking = partial(self._answer, text, thread, self._writer, user, with_library)
        return self._traced(text, lambda: [asking()], user, thread.questions)[0]

    def caught_up(self, thread: Thread, *, wait: bool) -> bool:
        """False while a document of the thread is on its way: its digest comes before its swap."""
        patience = _SWAP_WAIT_SECONDS if wait else 0
        coming = {key.meeting for key in self._reindexer.pending()} & set(thread.meetings)
        return all(self._reindexer.wait_for(meeting, patience) for meeting in coming)

    def dated_meeting(self, text: str) -> int | None:
        """The meeting that a forwarded message names by its date."""
        live = self._generations.live() if text else None
        return dated_meeting(text, live.corpus, self.today()) if live else None

    def thread_of(self, history: Sequence[str]) -> Thread:
        """The thread that these questions would leave, at no cost in model calls."""
        thread = Thread()
        for text in history:
            thread = self._answer(text, thread, None, "", with_library=True).thread
        return thread

    def gap(self, argument: str = "") -> Reply:
        return self._traced(f"gap {argument}", lambda: [self._commands().gap(argument)])[0]

    def query(self, query: Query, language: Language) -> Reply:
        asked = f"query {query.model_dump_json(exclude_defaults=True)}"
        return self._traced(asked, lambda: [self._commands().query(query, language)])[0]

    def gaps(self, argument: str) -> list[Reply]:
        return self._traced(f"gap {argument}", lambda: self._commands().gaps(argument))

    def facts(self, argument: str) -> list[Reply]:
        return self._traced(f"facts {argument}", lambda: self._commands().facts(argument))

    def digest(self, argument: str = "", document: DocumentKind | None = None) -> Reply:
        """Of several meetings, the last one's."""
        return self._traced(
            f"digest {argument}",
            lambda: self._commands().digests(argument, document, only_last=True),
        )[0]

    def digests(self, argument: str, document: DocumentKind | None) -> list[Reply]:
        return self._traced(
            f"digest {argument}", lambda: self._commands().digests(argument, document)
        )

    def home(self) -> Reply:
        corpus, pending = self.generation().corpus, self._reindexer.pending()
        flash = describe_flash(corpus, corpus.documents_of(corpus.latest)[-1].id, "pt")
        newer = newer_documents(corpus, pending, Wording("answers", "pt"))
        home = describe_home(
            corpus,
            self._reindexer.status(),
            self.today(),
            flash=flash.changed(blocks=(*newer, *flash.blocks)),
            examples=self._answer("", Thread(), None, ""),
        )
        return self._linked(marked(home, corpus))

    def passage(self, citation: Citation) -> Reply:
        """The cited sentences among their neighbours."""
        corpus, document = self.generation().corpus, None
        if citation.meeting and citation.document in ("ata", "comunicado"):
            document = corpus.document(citation.document, citation.meeting)
        blocks = in_context(document, citation) if document else [quote(citation)]
        return self._linked(marked(Reply(blocks=tuple(blocks)), corpus))

    def feedback(self, trace_id: str, user: str, helpful: bool) -> None:
        self._telemetry.feedback(trace_id, user, helpful)

    def today(self) -> dt.date:
        return sao_paulo(self._reindexer.clock()).date()

    def _answer(
        self,
        text: str,
        thread: Thread,
        writer: Writer | None,
        user: str,
        with_library: bool = False,
    ) -> Reply:
        pending = self._reindexer.pending()  # first: a swap in between then errs on the safe side
        generation = self.generation()
        if linked := linked_meetings(text, generation.corpus, self._hosts):
            thread = Thread(meetings=linked)

        def from_copom(text: str, thread: Thread) -> Reply:
            return answer(
                text,
                generation,
                today=self.today(),
                thread=thread,
                writer=writer,
                user=user,
                pending=pending,
                slang=self._slang() if self._slang else NO_SLANG,
            )

        library = self._library if with_library else None
        return answer_with_files(own_words(text), thread, library, generation, from_copom)

    def _commands(self) -> Commands:
        pending = self._reindexer.pending()
        return Commands(self.generation(), self.today(), pending)

    def _traced(
        self,
        asked: str,
        work: Callable[[], list[Reply]],
        user: str = "",
        earlier: Sequence[str] = (),
    ) -> list[Reply]:
        with self._telemetry.question() as trace:
            record(question_text=asked, user=user, earlier_text=" | ".join(earlier) or None)
            replies = work()
            first = replies[0]
            record(
                generation=first.generation,
                status=first.status,
                writer=first.writer,
                degraded=first.degraded,
                citations=[citation.tag for citation in first.citations],
                answer_text=first.text,
            )
        return [
            self._linked(reply).changed(trace_id=trace.id, timings_ms=trace.timings_ms)
            for reply in replies
        ]

    def _linked(self, reply: Reply) -> Reply:
        return reply.relinked(self._link) if self._link else reply
