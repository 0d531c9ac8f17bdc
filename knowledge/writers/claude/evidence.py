"""What Claude has been shown of one question, by id. Nothing else can be posted."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from knowledge.documents.model import Passage
from knowledge.index.generation import Generation
from knowledge.queries.execution import meetings_in
from knowledge.questions.asks import Search
from knowledge.replies.citations import cite, locate
from knowledge.reply import Citation, Language, Reply
from knowledge.search.passages import find_passages
from knowledge.search.recipe import FULL
from knowledge.writers.claude.prompts import prompt

_MOST_SEARCHED_APART = 8  # meetings
_HITS = 8
_SEARCH_CHARS = 7000
_CHARS_A_MEETING = 2200
_WHOLE_CHARS = 40_000
_RESULT_CHARS = 5000
_MOST_VALUES = 40
_UNRERANKED = replace(FULL, rerank=False)  # Claude reads the whole shortlist anyway


class Gathered:
    def __init__(self, generation: Generation, language: Language) -> None:
        self.results: dict[str, Reply] = {}
        self.sentences: dict[str, Passage] = {}
        self.searches: list[Search] = []
        self._generation = generation
        self._language = language

    def __contains__(self, id_: str) -> bool:
        return id_ in self.results or id_ in self.sentences

    def add_result(self, reply: Reply) -> str:
        id_ = f"r{len(self.results) + 1}"
        self.results[id_] = reply
        values = [each.model_dump(exclude_none=True) for each in reply.results[:_MOST_VALUES]]
        return prompt(
            "result",
            id=id_,
            status=reply.status,
            understood=reply.understood,
            text=shortened(reply.text),
            values=json.dumps(values, ensure_ascii=False, separators=(",", ":")),
        )

    def search(self, ask: Search, leads: Sequence[Citation] = ()) -> str:
        """Whole paragraphs, since a condition is often in the next sentence. `leads` come first."""
        corpus = self._generation.corpus
        meetings = [m for m in meetings_in(ask.scope, corpus) if m in corpus.meetings]
        if not meetings:
            return prompt("no_documents")
        self.searches.append(ask)
        if not ask.subject.strip():
            return self._whole(ask, meetings)
        apart = [[m] for m in meetings] if len(meetings) <= _MOST_SEARCHED_APART else [meetings]
        found = [
            find_passages(
                self._generation,
                ask.subject,
                among,
                ask.documents,
                language=self._language,
                limit=_HITS,
                recipe=_UNRERANKED,
            )
            for among in apart
        ]
        # Every meeting gets its turn before any gets a second paragraph.
        in_turn = chain.from_iterable(zip_longest(*(each.hits for each in found)))
        passages = [*self._located(leads), *(hit.passage for hit in in_turn if hit)]
        room = max(_SEARCH_CHARS, _CHARS_A_MEETING * len(apart))
        lacking = [
            prompt("never_mention", meetings=_span(among), words=", ".join(each.missing))
            for among, each in zip(apart, found, strict=True)
            if each.missing
        ]
        heading = prompt("excerpts", meetings=_span(meetings))
        return "\n".join([heading, *self._shown(passages, room, at_least=len(apart)), *lacking])

    def passages(self, ids: Iterable[str]) -> list[Passage]:
        """The sentences among `ids`, with neighbours joined. A table's row comes with its table."""
        joined: list[Passage] = []
        for sentence in (self.sentences[id_] for id_ in ids if id_ in self.sentences):
            last = joined[-1] if joined else None
            if sentence.paragraph.role == "table":
                joined.append(sentence.document.whole(sentence.paragraph))
            elif last and last.paragraph is sentence.paragraph and last.stop == sentence.start:
                joined[-1] = replace(last, stop=sentence.stop)
            else:
                joined.append(sentence)
        return list(dict.fromkeys(joined))

    def _whole(self, ask: Search, meetings: Sequence[int]) -> str:
        paragraphs = [
            document.whole(paragraph)
            for meeting in meetings[:_MOST_SEARCHED_APART]
            for document in self._generation.corpus.documents_of(meeting)
            if document.kind in ask.documents or not ask.documents
            for paragraph in document.paragraphs
            if paragraph.searchable and paragraph.sentences
        ]
        size = sum(len(paragraph.text) for paragraph in paragraphs)
        if size > _WHOLE_CHARS or len(meetings) > _MOST_SEARCHED_APART:
            return prompt("too_long")
        return "\n".join([prompt("whole"), *self._shown(paragraphs, _WHOLE_CHARS)])

    def _located(self, citations: Sequence[Citation]) -> Iterable[Passage]:
        for cited in citations:
            for document in self._generation.corpus.documents_of(cited.meeting or 0):
                if document.kind == cited.document and (passage := locate(document, cited)):
                    yield passage

    def _shown(self, passages: Sequence[Passage], room: int, at_least: int = 1) -> list[str]:
        """Best first while they fit, then set in reading order. None is sent twice."""
        chosen: list[Passage] = []
        for whole in dict.fromkeys(each.document.whole(each.paragraph) for each in passages):
            if _id(whole) not in self.sentences and (
                len(whole.text) <= room or len(chosen) < at_least
            ):
                chosen.append(whole)
                room -= len(whole.text)
        chosen.sort(key=lambda p: (p.document.meeting, p.document.kind, p.paragraph.position))
        return [self._numbered(paragraph) for paragraph in chosen]

    def _numbered(self, paragraph: Passage) -> str:
        sentences = [replace(paragraph, start=n, stop=n + 1) for n in range(paragraph.stop)]
        self.sentences.update((_id(sentence), sentence) for sentence in sentences)
        text = " ".join(f"[{_id(sentence)}] {sentence.text}" for sentence in sentences)
        return prompt("paragraph", source=source_of(paragraph), text=text)


def source_of(passage: Passage) -> str:
    return f"{cite(passage).label} · {passage.document.date:%Y-%m}"


def shortened(text: str) -> str:
    return text if len(text) <= _RESULT_CHARS else text[:_RESULT_CHARS] + prompt("cut")


def _id(sentence: Passage) -> str:
    document = sentence.document
    return f"{document.kind[0]}{document.meeting}.{sentence.paragraph.position}.{sentence.start}"


def _span(meetings: Sequence[int]) -> str:
    if len(meetings) <= _MOST_SEARCHED_APART:
        return ", ".join(map(str, meetings))
    return f"{meetings[0]} to {meetings[-1]}"
