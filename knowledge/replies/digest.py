"""The digest of a comunicado or an ata: computed without a model, each line with its source."""

from knowledge.documents.citations import cite
from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.facts.model import figure_for
from knowledge.replies.agenda import next_dates
from knowledge.replies.comparison import previous_document
from knowledge.replies.composing import abstained
from knowledge.replies.decision import decision_lines
from knowledge.replies.gap import expectation_line
from knowledge.replies.highlights import ata_highlights, comunicado_highlights
from knowledge.replies.rates import streak_line
from knowledge.replies.revisions import facts_as_of, facts_in, revision_lines
from knowledge.reply import Block, Language, Line, Reply, Thread, bold, line
from knowledge.sources.snapshot import DocumentId
from knowledge.wording import Wording


def describe_digest(corpus: Corpus, document: DocumentId, language: Language) -> Reply:
    say = Wording("digest", language)
    found = corpus.documents.get(document)
    if found is None:
        return abstained(language, say(f"no_{document.kind}", meeting=document.meeting))
    highlights = ata_highlights if found.kind == "ata" else comunicado_highlights
    blocks = (
        *_figures(corpus, found, say),
        *highlights(corpus, found, language),
        *next_dates(corpus, document, language),
    )
    return Reply(blocks=blocks, language=language, thread=Thread(meetings=(found.meeting,)))


def _figures(corpus: Corpus, document: Document, say: Wording) -> list[Block]:
    """An ata repeats the surprise and the projections only if no comunicado gave them."""
    meeting, language = document.meeting, say.language
    blocks = decision_lines(corpus, meeting, language)
    if document.kind == "ata":
        title = say(
            "ata" if document.dated else "undated_ata",
            meeting=meeting,
            day=say.date(document.published),
        )
        vote = corpus.facts(meeting).vote
        announced = vote and vote.passage.document.kind == "comunicado"  # with who voted for what
        blocks = [line(bold(title)), *(blocks[:1] if announced else blocks)]
    comunicado = corpus.document("comunicado", meeting)
    if document.kind == "ata" and comunicado:
        agreement = _same_projections(corpus, document, comunicado, say)
        return [*blocks, *(agreement or _revisions(corpus, document, language))]
    if corpus.facts(meeting).selic is not None:
        context = (
            expectation_line(corpus, meeting, language),
            streak_line(corpus, meeting, language),
        )
        blocks += filter(None, (*context, _previous_dissent(corpus, meeting, say)))
    return [*blocks, *_revisions(corpus, document, language)]


def _previous_dissent(corpus: Corpus, meeting: int, say: Wording) -> Line | None:
    """Beside a split vote, if every vote since the one before is known."""
    vote = corpus.facts(meeting).vote
    if vote is None or vote.unanimous:
        return None
    for earlier in range(meeting - 1, corpus.meetings[0] - 1, -1):
        vote = corpus.facts(earlier).vote if earlier in corpus.meetings else None
        if vote is None:
            break
        if not vote.unanimous:
            text = say("last_dissent", meeting=earlier, day=say.date(corpus.calendar.days[earlier]))
            return line(text, citing=[cite(vote.passage)])
    return None


def _revisions(corpus: Corpus, document: Document, language: Language) -> list[Line]:
    previous = previous_document(corpus, document.id)
    old = corpus.facts(previous.meeting) if previous else None
    return revision_lines(old, facts_as_of(corpus, document), language)


def _same_projections(
    corpus: Corpus, ata: Document, comunicado: Document, say: Wording
) -> list[Line]:
    """A line that says so, if the ata's projections are all the comunicado's."""
    announced = facts_in(corpus, comunicado).projections
    sources = []
    for period, figure in facts_in(corpus, ata).projections.items():
        earlier = figure_for(announced, period)
        if earlier is None or earlier.value != figure.value:
            return []
        sources += [cite(figure.passage), cite(earlier.passage)]
    return [line(say("same_projections"), citing=sources)] if sources else []


def describe_flash(corpus: Corpus, document: DocumentId, language: Language) -> Reply:
    """The digest's figures and its first three quotes."""
    digest = describe_digest(corpus, document, language)
    quotes = [n for n, block in enumerate(digest.blocks) if block.kind == "quote"][:3]
    return digest.changed(blocks=digest.blocks[: quotes[-1] + 1]) if quotes else digest
