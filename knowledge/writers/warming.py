"""What questions read once and keep, in short steps that a caller may take ahead of them."""

from collections.abc import Iterator, Sequence

from knowledge.changes.mentions import FollowedSubject, spaced_paragraphs
from knowledge.changes.redline import redline
from knowledge.changes.stances import recent_meetings
from knowledge.changes.theme_map import theme_map
from knowledge.changes.themes import themes
from knowledge.changes.timelines import timeline
from knowledge.facts.corpus import Corpus
from knowledge.index.generation import Generation
from knowledge.queries.mentions import prepare
from knowledge.queries.tables import read_rows
from knowledge.writers.answer import answer
from knowledge.writers.commands import Commands

_REDLINED = 100  # meetings: more would push the newest redlines out of their cache
# Between them they load the lexicon, the glossary, the names, the postings and the last redline.
_QUESTIONS = (
    "Qual foi a última decisão?",
    "O que mudou na última ata?",
    "Em que ata o Copom comentou a crise hídrica?",
    "What did the latest minutes say about the labour market?",
)


def warming(generation: Generation) -> Iterator[object]:
    """What is asked most comes first: figures, then the recent meetings' words, then the rest."""
    corpus = generation.corpus
    newest_first, recent = corpus.meetings[::-1], recent_meetings(corpus)[::-1]
    yield from map(corpus.facts, newest_first)
    today = corpus.calendar.days[corpus.latest]
    yield from (answer(question, generation, today=today) for question in _QUESTIONS)
    commands = Commands(generation, today)
    yield commands.gap("")
    for meeting in newest_first:
        read_rows(corpus, meeting)
        yield None
    prepare(corpus)
    yield from _words(corpus, recent)
    yield theme_map(generation)
    for new in (each for meeting in recent[:_REDLINED] for each in corpus.documents_of(meeting)):
        if old := corpus.document(new.kind, new.meeting - 1):
            yield redline(old, new)
    yield from _words(corpus, newest_first[len(recent) :])
    yield from (commands.gap(str(meeting)) for meeting in newest_first)


def _words(corpus: Corpus, meetings: Sequence[int]) -> Iterator[object]:
    for meeting in meetings:
        for document in corpus.documents_of(meeting):
            yield spaced_paragraphs(document)
        for theme in themes().values():
            yield timeline(corpus, FollowedSubject(theme), [meeting])
