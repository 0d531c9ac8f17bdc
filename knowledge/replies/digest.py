"""The digest of a comunicado or an ata: its flash, the other figures, and more points by theme."""

from collections.abc import Sequence

from knowledge.changes.context import antecedent
from knowledge.changes.points import pick
from knowledge.changes.redline import Change
from knowledge.changes.salience import is_cosmetic
from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.facts.history import cycles, direction_of
from knowledge.facts.model import MeetingFacts, basis_points, figure_for
from knowledge.replies.agenda import next_dates
from knowledge.replies.changes import by_theme, describe_changes
from knowledge.replies.citations import cite
from knowledge.replies.comparison import Comparison
from knowledge.replies.composing import abstained
from knowledge.replies.decision import decision_lines
from knowledge.replies.flash import Chooser, Flash, points_of
from knowledge.replies.revisions import facts_as_of, facts_in, revision_lines
from knowledge.replies.series_citations import cite_rate
from knowledge.replies.wording import Wording
from knowledge.reply import Block, Language, Line, Reply, line
from knowledge.search.roles import roles_of
from knowledge.sources.snapshot import DocumentId

_FURTHER_POINTS = 5
_WATCHED_ROLES = ("upside_risk", "downside_risk", "fiscal")


def describe_flash(corpus: Corpus, document: DocumentId, language: Language) -> Reply:
    if document not in corpus.documents:
        return _absent(document, language)
    return _flash(corpus, document, language).reply


def describe_digest(corpus: Corpus, document: DocumentId, language: Language) -> Reply:
    if document not in corpus.documents:
        return _absent(document, language)
    flash = _flash(corpus, document, language)
    return flash.reply.followed_by(*_rest(flash))


def digest_post(
    corpus: Corpus, document: DocumentId, language: Language, choose: Chooser | None = None
) -> list[Reply]:
    """For a channel: the flash, and for its thread the rest of the digest and the full redline."""
    flash = _flash(corpus, document, language)
    flash = flash.chosen_by(choose) if choose else flash
    thread = [Reply(blocks=tuple(_rest(flash)), language=language)]
    if flash.comparison:
        redline = describe_changes(corpus, flash.comparison.old.id, document, language, full=True)
        figures = [block for block in thread[0].blocks if block.kind != "quote" and block.citations]
        thread.append(redline.changed(blocks=tuple(b for b in redline.blocks if b not in figures)))
    return [flash.reply, *(reply for reply in thread if reply.blocks)]


def _absent(document: DocumentId, language: Language) -> Reply:
    say = Wording("digest", language)
    return abstained(language, say(f"no_{document.kind}", meeting=document.meeting))


def _flash(corpus: Corpus, document: DocumentId, language: Language) -> Flash:
    found = corpus.documents[document]
    return Flash(corpus, found, points_of(corpus, found), language)


def _rest(flash: Flash) -> list[Block]:
    corpus, document, say = flash.corpus, flash.document, flash.say
    shown = {passage for point in flash.picked for passage in point.passages}
    left = [point for point in flash.points if not point.passages & shown]
    further = pick(left, lambda _: True, _FURTHER_POINTS)
    quotes = [(point.change.passage, quote) for point in further for quote in flash.quotes(point)]
    return [
        *(block for block in _figures(flash) if block not in flash.reply.blocks),
        *(_unchanged(flash.comparison, say) if flash.comparison else []),
        *next_dates(corpus, document.id, say.language),
        *by_theme(quotes, say.language),
    ]


def _figures(flash: Flash) -> Sequence[Block]:
    """An ata repeats them only if no comunicado gave them."""
    corpus, document, say = flash.corpus, flash.document, flash.say
    old = corpus.facts(flash.comparison.old.meeting) if flash.comparison else None
    revisions = revision_lines(old, facts_as_of(corpus, document), say.language)
    voters = decision_lines(corpus, document.meeting, say.language)
    comunicado = corpus.document("comunicado", document.meeting)
    if document.kind == "ata" and comunicado:
        return [*voters, *(_same_projections(corpus, document, comunicado, say) or revisions)]
    history = _streak(corpus, document.meeting, say), _last_dissent(corpus, document.meeting, say)
    return [*voters, *filter(None, history), *revisions]


def _streak(corpus: Corpus, meeting: int, say: Wording) -> Line | None:
    """Where a decision stands in its run, such as "4º corte seguido, −100 pb no ciclo"."""
    direction = direction_of(corpus.facts(meeting).change_bp)
    if direction is None:
        return None
    runs = cycles(corpus, until=meeting)
    run = next(runs)
    if len(run) > 1:
        text = say(direction, count=len(run), total=_total(run, say))
        if (step := run[-2].change_bp) and step != run[-1].change_bp:
            text += say("other_step", step=say.basis_points(step))
    elif (earlier := next(runs, None)) and earlier[-1].meeting == meeting - 1:
        text = say(f"first_{direction}", total=_total(earlier, say))
        run = earlier + run
    else:
        return None
    return line(text, citing=(cite_rate(end, say.language)[-1] for end in (run[0], run[-1])))


def _total(run: Sequence[MeetingFacts], say: Wording) -> str:
    return say.basis_points(basis_points(run[-1].selic or 0, run[0].previous or 0))


def _last_dissent(corpus: Corpus, meeting: int, say: Wording) -> Line | None:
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


def _unchanged(comparison: Comparison, say: Wording) -> list[Line]:
    """The subjects on which the document repeats the previous one."""
    same = {}
    for role in _WATCHED_ROLES:
        changes = [change for change in comparison.changes if _speaks_of(role, change)]
        if changes and all(change.kind == "kept" or is_cosmetic(change) for change in changes):
            same[say(f"role_{role}")] = cite(changes[0].passage)
    kind, meeting = comparison.old.id
    text = say(f"as_in_{kind}", meeting=meeting, subjects=say.listed(same))
    return [line(text, citing=same.values())] if same else []


def _speaks_of(role: str, change: Change) -> bool:
    """A sentence such as "Esse risco se intensifica…" goes on with the subject of the last."""
    passages = (*change.passages, *filter(None, map(antecedent, change.passages)))
    return any(role in roles_of(passage) for passage in passages)
