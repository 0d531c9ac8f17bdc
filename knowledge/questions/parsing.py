"""From the words that a user typed, and the conversation they are in, to a `Question`."""

import datetime as dt
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from pydantic import ValidationError

from knowledge.errors import BadInputError
from knowledge.facts.corpus import Corpus
from knowledge.queries.execution import execute, meetings_in
from knowledge.queries.model import Query, Scope
from knowledge.questions.asks import ASKS, Ask, Declined, Digest, Part, Question, Search
from knowledge.questions.routing import read_part
from knowledge.questions.talk.borrowing import borrow
from knowledge.questions.talk.clauses import split
from knowledge.questions.talk.ellipses import in_full
from knowledge.questions.talk.follow_ups import hangs_on, is_a_tail
from knowledge.questions.talk.setting import Setting
from knowledge.questions.times.descriptions import read_descriptions
from knowledge.questions.times.mentions import read_times
from knowledge.questions.times.moments import Context, UnreadError
from knowledge.questions.times.scopes import naming_meetings, place
from knowledge.questions.words.kinds import FRAME
from knowledge.questions.words.lexicon import NO_SLANG, Slang, language_of
from knowledge.questions.words.names import read_names
from knowledge.questions.words.scanning import scan, tidy
from knowledge.questions.words.senses import read_senses
from knowledge.questions.words.tokens import NOTHING, Clause, Token
from knowledge.reply import DOCUMENT_KINDS, DocumentKind, Language, Thread

MOST_FOLLOWED = 3  # meetings; a follow-up to a question about more is about none of them
_OPENING = 600  # characters, in which a message says what it is about
_MOST_PARTS = 4
_MOST_TOKENS = 120


def parse_question(
    text: str, corpus: Corpus, thread: Thread, today: dt.date, slang: Slang = NO_SLANG
) -> Question:
    message = in_full([*thread.questions, text], slang)
    language = language_of(message, language_of(" ".join(thread.questions), "pt"))
    tokens = scan(message, language)
    if _asks_for_the_web(tokens):
        return Question(text, language, today, (Part(text, Declined("web")),))
    if len(tokens) > _MOST_TOKENS:
        whole = Part(text, Declined("too_wordy"))
        return Question(text, language, today, (whole,), (), thread.questions)
    clauses = split(message, tokens)
    reader = _Reader(corpus, today, language)
    if message == tidy(text, slang):  # else it has been made to stand alone
        previous = _last_ask(thread, corpus, today)
        reader = replace(
            reader, documents=thread.documents, followed=thread.meetings, previous=previous
        )
    parts = [_with_nearest(part, corpus, thread, today) for part in reader.parts(clauses)]
    remarks = [remark.text for clause in clauses for remark in clause.remarks]
    asides = (*remarks, *(words for part in parts for words in part.asides))
    return Question(text, language, today, tuple(parts), asides, thread.questions)


def parse_argument(text: str, corpus: Corpus, today: dt.date) -> Part:
    """A command's argument: meetings and nothing else. If it is empty, the latest."""
    message, language = tidy(f"reunião {text}", NO_SLANG), language_of(text, "pt")
    clause = Clause(message, scan(message, language)[: _MOST_TOKENS + 1], 0, len(message))
    reader = _Reader(corpus, today, language)
    if fault := reader.prepare(clause):
        return Part(text, fault)
    context, times = reader.context(clause), clause.all("time")
    try:
        placing = place(clause, times, context)
    except UnreadError as unread:
        return Part(text, unread.declined)
    is_named = times or clause.documents or not text.strip()
    if placing.exclusions or not (is_named and clause.only(*FRAME, "document")):
        return Part(text, Declined("help" if clause.has("help") else "unread"))
    scope = placing.scope if times else Scope(meetings=(context.latest,))
    if not meetings_in(scope, corpus):
        return Part(text, Declined("no_such_meeting"))
    ask = Digest(scope=scope, documents=clause.documents)
    return Part(text, ask, "named", placing.from_latest or not times)


def dated_meeting(text: str, corpus: Corpus, today: dt.date) -> int | None:
    """The first meeting that a text, which need be no question, names by a day or a month."""
    message, language = tidy(text[:_OPENING], NO_SLANG), language_of(text[:_OPENING], "pt")
    clause = Clause(message, scan(message, language), 0, len(message))
    context = Context(corpus, today, corpus.latest)
    with suppress(UnreadError):
        read_times(clause, context)
        for token in naming_meetings(clause, searching=True):
            if token.is_a("time:day", "time:month") and not token.value.bare:
                meetings = meetings_in(place(clause, [token], context).scope, corpus)
                return meetings[0] if len(meetings) == 1 else None
    return None


@dataclass
class _Reader:
    """Reads a message's questions in turn: each may lean on the one before."""

    corpus: Corpus
    today: dt.date
    language: Language
    documents: tuple[DocumentKind, ...] = ()
    followed: tuple[int, ...] = ()
    previous: Ask | None = None

    def parts(self, clauses: Sequence[Clause]) -> list[Part]:
        for remark in (remark for clause in clauses for remark in clause.remarks):
            self.prepare(remark)
        faults = [self.prepare(clause) for clause in clauses]
        for clause in clauses:
            if clause.remarks and not clause.documents:
                clause.documents = clause.remarks[-1].documents
        parts: list[Part] = []
        for n, (clause, fault) in enumerate(zip(clauses, faults, strict=True)):
            later = next((each for each in clauses[n + 1 : n + 2] if each.continues), None)
            is_adrift = parts and isinstance(parts[-1].ask, Declined) and hangs_on(clause)
            if n >= _MOST_PARTS or is_adrift:
                fault = Declined("unread", words=(clause.text,))
            part = Part(clause.text, fault) if fault else self._read(clause, clauses[:n], later)
            if part:
                parts[-1:] = _joined(parts[-1], part) if parts else [part]
                self._move_on(part, clause)
        return parts

    def context(self, clause: Clause) -> Context:
        """ "A última ata" is the newest whose ata is out."""
        corpus, kinds = self.corpus, clause.documents
        held = (
            m for m in reversed(corpus.meetings) if all((k, m) in corpus.documents for k in kinds)
        )
        previous = self.previous
        was_listing = (
            isinstance(previous, Query)
            and bool(previous.where)
            and len(previous.scope.meetings) != 1
        )
        latest = next(held, corpus.latest)
        return Context(corpus, self.today, latest, self.followed, was_listing, self._year())

    def _year(self) -> int | None:
        if self.followed:
            return self.corpus.calendar.days[self.followed[-1]].year
        scope = self.previous.scope if self.previous else Scope()
        years = {day.year if day else None for day in (scope.since, scope.until)}
        return years.pop() if len(years) == 1 else None

    def prepare(self, clause: Clause) -> Declined | None:
        """Join the words that name one thing: a member, a time, a cycle, a described meeting."""
        clause.documents = _documents(clause)
        context = self.context(clause)
        try:
            read_names(clause, self.corpus)
            read_times(clause, context)
            read_senses(clause)
            read_descriptions(clause, context)
        except UnreadError as unread:
            return unread.declined
        return None

    def _read(self, clause: Clause, earlier: Sequence[Clause], later: Clause | None) -> Part | None:
        documents, before = clause.documents or self.documents, earlier[-1] if earlier else None
        setting = Setting(
            self.context(clause), self.language, documents, self.previous, before, later
        )
        if earlier and is_a_tail(clause, self.previous):
            return None
        try:
            borrow(clause, setting)
            return read_part(clause.copy(), setting)
        except UnreadError as unread:
            return Part(clause.text, unread.declined)

    def _move_on(self, part: Part, clause: Clause) -> None:
        self.previous = None if isinstance(part.ask, Declined) else part.ask
        self.documents = clause.documents
        with suppress(BadInputError):
            meetings = tuple(meetings_in(part.ask.scope, self.corpus))
            if len(meetings) > MOST_FOLLOWED and isinstance(part.ask, Query) and part.ask.pick:
                meetings = execute(part.ask, self.corpus).meetings
            self.followed = meetings if len(meetings) <= MOST_FOLLOWED else ()


def _joined(first: Part, second: Part) -> list[Part]:
    """Two searches of the same documents are one: their best sentences would mostly be the same."""
    one, other = first.ask, second.ask
    if not (isinstance(one, Search) and isinstance(other, Search) and one.scope == other.scope):
        return [first, second]
    both = one.model_copy(update={"subject": f"{one.subject} {other.subject}"})
    return [replace(first, text=f"{first.text} {second.text}", ask=both)]


def _asks_for_the_web(tokens: Sequence[Token]) -> bool:
    pairs = pairwise([NOTHING, *tokens])
    return any(token.is_a("web") and not before.is_a("not") for before, token in pairs)


def _documents(clause: Clause) -> tuple[DocumentKind, ...]:
    named = {token.value[0] for token in clause.tokens if token.is_a("document", "document_number")}
    return tuple(kind for kind in DOCUMENT_KINDS if kind[0] in named)


def _last_ask(thread: Thread, corpus: Corpus, today: dt.date) -> Ask | None:
    """A conversation that was stored with its questions alone has them read again."""
    with suppress(ValidationError):
        if thread.asks:
            return ASKS.validate_python(thread.asks)[-1]
    last: Ask | None = None
    for text in thread.questions:
        so_far = (
            Thread(meetings=last.scope.meetings, asks=(last.model_dump(),)) if last else Thread()
        )
        ask = parse_question(text, corpus, so_far, today).parts[-1].ask
        last = last if isinstance(ask, Declined) else ask
    if last and len(last.scope.meetings) == 1 and thread.meetings:  # "a última" may have moved
        return last.model_copy(update={"scope": Scope(meetings=thread.meetings)})
    return last


def _with_nearest(part: Part, corpus: Corpus, thread: Thread, today: dt.date) -> Part:
    """Offer the question without the words that weren't understood, if that can be answered."""
    if not isinstance(part.ask, Declined) or not (nearest := part.ask.nearest):
        return part
    language = language_of(nearest, "pt")
    reader = _Reader(corpus, today, language, followed=thread.meetings)
    asks = [each.ask for each in reader.parts(split(nearest, scan(nearest, language)))]
    is_sound = all(isinstance(ask, Query) for ask in asks)
    return part if is_sound else replace(part, ask=replace(part.ask, nearest=""))
