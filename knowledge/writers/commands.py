"""`gap`, `digest` and `facts`, which take meetings as a question does, and a typed query."""

import datetime as dt
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from knowledge.facts.corpus import Corpus
from knowledge.index.generation import Generation
from knowledge.queries.execution import meetings_in
from knowledge.queries.model import Query
from knowledge.questions.asks import Declined, Digest
from knowledge.questions.parsing import parse_argument
from knowledge.questions.words.lexicon import language_of
from knowledge.replies import notices
from knowledge.replies.composing import answered
from knowledge.replies.digest import describe_digest
from knowledge.replies.english import in_english
from knowledge.replies.figures import describe_facts
from knowledge.replies.gap import describe_gap
from knowledge.replies.outlook import describe_next
from knowledge.replies.passages import describe_search
from knowledge.replies.queries import describe_query
from knowledge.replies.surprises import describe_surprises
from knowledge.replies.wording import Wording
from knowledge.reply import Citation, DocumentKind, Language, Reply, Thread, line, quote
from knowledge.sources.snapshot import DocumentId
from knowledge.writers.answer import check_length

_EXPECTATIONS = "avaliação do Comitê sobre as expectativas de inflação e sua ancoragem"

_Describe = Callable[[Sequence[int], Sequence[DocumentKind], Language], list[Reply]]


@dataclass(frozen=True)
class Commands:
    generation: Generation
    today: dt.date
    pending: Collection[DocumentId] = ()

    def gap(self, argument: str) -> Reply:
        """One meeting against Focus, a range's surprises, or what Focus expects of the next."""

        def describe(meetings: Sequence[int], _: object, language: Language) -> list[Reply]:
            if len(meetings) == 1:
                return [self._gap(meetings[0], language)]
            return [describe_surprises(self.generation.corpus, meetings, language)]

        return self._run(argument, describe, looks_ahead=True)[0]

    def gaps(self, argument: str) -> list[Reply]:
        """Each meeting's gap."""
        return self._run(
            argument,
            lambda meetings, _, language: [self._gap(m, language) for m in meetings],
            looks_ahead=True,
        )

    def facts(self, argument: str) -> list[Reply]:
        corpus = self.generation.corpus
        return self._run(
            argument,
            lambda meetings, _, language: [describe_facts(corpus, m, language) for m in meetings],
        )

    def digests(
        self, argument: str, document: DocumentKind | None, *, only_last: bool = False
    ) -> list[Reply]:
        """Each meeting's digest, by default of its newest document."""
        corpus, wanted = self.generation.corpus, slice(-1 if only_last else 0, None)

        def digest(meeting: int, named: Sequence[DocumentKind], language: Language) -> Reply:
            kind = document or next(iter(named), corpus.documents_of(meeting)[-1].kind)
            return describe_digest(corpus, DocumentId(kind, meeting), language)

        return self._run(
            argument,
            lambda meetings, named, language: [
                digest(m, named, language) for m in meetings[wanted]
            ],
        )

    def query(self, query: Query, language: Language) -> Reply:
        reply = describe_query(query, self.generation.corpus, language, whole=True)
        return self._finished(reply, from_latest=not query.scope.meetings)

    def _gap(self, meeting: int, language: Language) -> Reply:
        gap = describe_gap(self.generation.corpus, meeting, language)
        known = self.generation.corpus.derived(_on_expectations)
        if (meeting, language) not in known:
            found = describe_search(self.generation, _EXPECTATIONS, [meeting], (), language)
            known[meeting, language] = found.citations[:1]
        lead = Wording("answers", language)("on_expectations")
        return gap.followed_by(*(quote(said, lead) for said in known[meeting, language]))

    def _run(self, argument: str, describe: _Describe, *, looks_ahead: bool = False) -> list[Reply]:
        check_length(argument)
        corpus, say = self.generation.corpus, Wording("answers", language_of(argument, "pt"))
        part = parse_argument(argument, corpus, self.today)
        if isinstance(part.ask, Declined):
            replies = [self._refusal(part.ask, say)]
        else:
            named = meetings_in(part.ask.scope, corpus)
            documents = part.ask.documents if isinstance(part.ask, Digest) else ()
            if held := tuple(meeting for meeting in named if meeting in corpus.meetings):
                thread = Thread(meetings=held)
                replies = [
                    r.changed(thread=thread) for r in describe(held, documents, say.language)
                ]
            elif looks_ahead and corpus.calendar.days[named[0]] >= self.today:
                replies = [describe_next(corpus, say.language, meeting=named[0])]
            else:
                replies = [notices.describe_absent(named[0], corpus, self.today, say)]
        return [self._finished(reply, from_latest=part.from_latest) for reply in replies]

    def _finished(self, reply: Reply, *, from_latest: bool) -> Reply:
        corpus = self.generation.corpus
        reply = notices.with_freshness(
            reply, corpus, self.today, self.pending, from_latest=from_latest
        )
        return notices.signed(in_english(reply, corpus), corpus).changed(
            generation=self.generation.id
        )

    def _refusal(self, declined: Declined, say: Wording) -> Reply:
        if declined.reason not in ("help", "unread"):
            return notices.describe_declined(declined, self.generation.corpus, say)
        fault = [say("unreadable_argument")] if declined.reason == "unread" else []
        lines = map(line, [*fault, *say("command_help").splitlines()])
        return answered(say.language, *lines).changed(status="abstained")


def _on_expectations(_: Corpus) -> dict[tuple[int, Language], Sequence[Citation]]:
    """Each meeting's sentence, once found: the search is nearly all of a gap's time."""
    return {}
