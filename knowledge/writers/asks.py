"""Carrying out one ask. Both writers answer from this."""

from knowledge.facts.corpus import Corpus
from knowledge.index.generation import Generation
from knowledge.queries.execution import meetings_in
from knowledge.queries.model import Query
from knowledge.questions.asks import Ask, Digest, Excerpt, Preview, Redline, Search, Timeline
from knowledge.replies.changes import describe_changes
from knowledge.replies.composing import abstained
from knowledge.replies.decision import decision_lines
from knowledge.replies.digest import describe_flash
from knowledge.replies.notes import describe_preview
from knowledge.replies.outlook import describe_next
from knowledge.replies.passages import describe_paragraph, describe_search
from knowledge.replies.phrasing import Phrasing
from knowledge.replies.queries import correction, describe_query
from knowledge.replies.timeline import describe_timeline
from knowledge.replies.wording import Wording
from knowledge.reply import DocumentKind, Language, Reply
from knowledge.search.passages import subject_relevance
from knowledge.sources.snapshot import DocumentId

_MOST_AHEAD = 8


def perform(ask: Ask, generation: Generation, language: Language) -> Reply:
    """A cited reply that restates the ask; abstained, with the reason, if there is nothing to give.

    Raises BadInputError for a meeting or a member that there is none of.
    """
    corpus, say = generation.corpus, Wording("answers", language)
    if isinstance(ask, Query):
        return describe_query(ask, corpus, language)
    if isinstance(ask, Timeline) and ask.scope.is_open:  # older documents only for an older subject
        recent = describe_timeline(generation, ask.subject, (), ask.documents, language)
        if recent.status == "answered":
            return recent
    words, named = Phrasing(corpus, language), meetings_in(ask.scope, corpus)
    held = named if isinstance(ask, Preview) else [m for m in named if m in corpus.meetings]
    documents = () if isinstance(ask, Preview) else ask.documents
    understood = ", ".join(
        [say(f"ask_{ask.kind}"), words.meetings(held or named)]
        + [words.value("document", kind) for kind in documents]
    )
    reply = _described(ask, held, generation, language) if held else None
    return (reply or abstained(language, say("no_documents"))).changed(understood=understood)


def _described(
    ask: Search | Excerpt | Timeline | Redline | Digest | Preview,
    meetings: list[int],
    generation: Generation,
    language: Language,
) -> Reply:
    corpus, last = generation.corpus, meetings[-1]
    match ask:
        case Search():
            denial = correction(ask.premises, last, corpus, language) if ask.premises else None
            found = denial or describe_search(
                generation, ask.subject, meetings, ask.documents, language
            )
            is_of_decision = ask.premises and not denial and found.status == "answered"
            return found.followed_by(
                *decision_lines(corpus, last, language)[: bool(is_of_decision)]
            )
        case Excerpt():
            kind = next(iter(ask.documents), corpus.documents_of(last)[-1].kind)
            return describe_paragraph(corpus, DocumentId(kind, last), ask.paragraph, language)
        case Timeline():
            return describe_timeline(generation, ask.subject, meetings, ask.documents, language)
        case Redline():
            old, new = _compared(corpus, meetings, ask.documents)
            relevance = subject_relevance(generation, ask.subject, language)
            return describe_changes(corpus, old, new, language, relevance=relevance)
        case Digest():
            kind = next(iter(ask.documents), corpus.documents_of(last)[0].kind)
            return describe_flash(corpus, DocumentId(kind, last), language)
        case Preview() if ask.focus_only:
            first, *others = (
                describe_next(corpus, language, meeting=m) for m in meetings[:_MOST_AHEAD]
            )
            leads = (reply.blocks[0] for reply in others)
            return first.changed(blocks=(first.blocks[0], *leads, *first.blocks[1:]), data={})
        case Preview():
            return describe_preview(corpus, meetings[0], language)


def _compared(
    corpus: Corpus, meetings: list[int], kinds: tuple[DocumentKind, ...]
) -> tuple[DocumentId, DocumentId]:
    """Unless told, the atas, which say all that the comunicados do; before the ata, comunicados."""
    old, new = meetings[0], meetings[-1]
    if old == new and len(set(kinds)) == 2:
        return DocumentId("comunicado", new), DocumentId("ata", new)
    old -= old == new
    has_atas = all(corpus.document("ata", meeting) for meeting in (old, new))
    kind: DocumentKind = kinds[0] if kinds else "ata" if has_atas else "comunicado"
    return DocumentId(kind, old), DocumentId(kind, new)
