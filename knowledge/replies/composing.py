"""The pieces that the replies about facts share."""

from collections.abc import Iterable

from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.facts.history import direction_of
from knowledge.facts.model import Sourced
from knowledge.replies.citations import cite
from knowledge.replies.wording import Wording
from knowledge.reply import Block, Citation, Language, Quote, Reply, line, quote

MISSING = "—"


def answered(language: Language, *blocks: Block | None) -> Reply:
    return Reply(blocks=tuple(block for block in blocks if block), language=language)


def abstained(language: Language, reason: str, *context: Block | None) -> Reply:
    return answered(language, line(reason), *context).changed(status="abstained")


def not_on_file(corpus: Corpus, meeting: int, language: Language) -> Reply | None:
    """The reply for a meeting of which there is neither a document nor a recorded decision."""
    say = Wording("series", language)
    if meeting not in corpus.calendar.days:
        return abstained(language, say("unknown_meeting", meeting=meeting, latest=corpus.latest))
    if meeting not in corpus.meetings and not corpus.facts(meeting).recorded:
        return abstained(language, say("not_on_file", name=name_of(corpus, meeting, language)))
    return None


def name_of(corpus: Corpus, meeting: int, language: Language) -> str:
    """Such as "Copom 280 · 05/08/2026"."""
    say = Wording("series", language)
    return say("meeting", meeting=meeting, day=say.date(corpus.calendar.days[meeting]))


def move_in_words(change_bp: float, language: Language) -> str:
    """Such as "corte de 25 pb"."""
    say = Wording("series", language)
    return say(str(direction_of(change_bp)), step=say.basis_points(abs(change_bp), signed=False))


def quoted(passage: Passage) -> Quote:
    """Whole, as the figure may be in any of its clauses."""
    return quote(cite(passage))


def sources(figures: Iterable[Sourced[float] | Sourced[str] | None]) -> tuple[Citation, ...]:
    return tuple(map(cite, dict.fromkeys(figure.passage for figure in figures if figure)))
