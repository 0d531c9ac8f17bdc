"""`gap`, `digest` and `facts`: each takes meetings, written any way that a question takes them."""

import datetime as dt
from collections.abc import Callable, Collection
from dataclasses import dataclass

from knowledge.index.generation import Generation
from knowledge.questions.parsing import parse_argument
from knowledge.questions.question import Question
from knowledge.questions.timeline import UnknownMeetingError
from knowledge.questions.vocabulary import cues_in, language_of
from knowledge.replies.digest import describe_digest
from knowledge.replies.outlook import describe_next
from knowledge.reply import DocumentKind, Reply, Thread, quote
from knowledge.sources.snapshot import DocumentId
from knowledge.text import fold
from knowledge.writers import notices
from knowledge.writers.answer import check_length, on_file, with_freshness
from knowledge.writers.tools import Tools

_EXPECTATIONS = "avaliação do Comitê sobre as expectativas de inflação e sua ancoragem"


@dataclass(frozen=True)
class Commands:
    generation: Generation
    today: dt.date
    pending: Collection[DocumentId] = ()

    def gap(self, argument: str) -> Reply:
        """One meeting against Focus, a range's surprises, or what Focus expects of the next."""

        def describe(question: Question, tools: Tools) -> list[Reply]:
            meetings = question.scope.meetings
            return [
                _gap_with_quote(meetings[0], tools) if len(meetings) == 1 else tools.gap(meetings)
            ]

        return self._run("gap", argument, describe)[0]

    def gaps(self, argument: str) -> list[Reply]:
        """Each meeting's gap."""
        return self._run(
            "gap", argument, lambda q, tools: [_gap_with_quote(m, tools) for m in q.scope.meetings]
        )

    def facts(self, argument: str) -> list[Reply]:
        return self._run(
            "facts", argument, lambda q, tools: [tools.facts(m) for m in q.scope.meetings]
        )

    def digests(
        self, argument: str, document: DocumentKind | None, *, only_last: bool = False
    ) -> list[Reply]:
        """Each meeting's digest, by default of its newest document."""
        wanted = slice(-1 if only_last else 0, None)

        def digest(meeting: int, named: tuple[DocumentKind, ...], tools: Tools) -> Reply:
            kind = document or next(iter(named), tools.corpus.documents_of(meeting)[-1].kind)
            return describe_digest(tools.corpus, DocumentId(kind, meeting), tools.language)

        return self._run(
            "digest",
            argument,
            lambda q, tools: [
                digest(m, q.scope.documents, tools) for m in q.scope.meetings[wanted]
            ],
        )

    def _run(
        self, command: str, argument: str, describe: Callable[[Question, Tools], list[Reply]]
    ) -> list[Reply]:
        check_length(argument)
        tools = Tools(self.generation, language_of(argument, "pt"))
        return [
            notices.signed(reply, tools.corpus).changed(generation=self.generation.id)
            for reply in self._replies(command, argument, tools, describe)
        ]

    def _replies(
        self,
        command: str,
        argument: str,
        tools: Tools,
        describe: Callable[[Question, Tools], list[Reply]],
    ) -> list[Reply]:
        corpus = tools.corpus
        try:
            question = parse_argument(argument, corpus, self.today)
        except UnknownMeetingError as unknown:
            return [notices.describe_unknown(unknown, corpus, tools.say)]
        if question is None:
            examples = tools.abstain("command_help")
            if "help" in cues_in(fold(argument)):
                return [examples]
            return [tools.abstain("unreadable_argument").followed_by(*examples.blocks)]
        first = question.scope.meetings[0]
        if held := on_file(question, tools):
            thread = Thread(meetings=held.scope.meetings)
            replies = [reply.changed(thread=thread) for reply in describe(held, tools)]
        elif command == "gap" and corpus.calendar.days[first] >= self.today:
            replies = [describe_next(corpus, tools.language, meeting=first)]
        else:
            replies = [notices.describe_absent(first, corpus, self.today, tools.say)]
        return [with_freshness(r, question, tools, self.today, self.pending) for r in replies]


def _gap_with_quote(meeting: int, tools: Tools) -> Reply:
    gap = tools.gap((meeting,))
    said = tools.search(_EXPECTATIONS, (meeting,)).citations[:1]
    return gap.followed_by(*(quote(found, tools.say("on_expectations")) for found in said))
