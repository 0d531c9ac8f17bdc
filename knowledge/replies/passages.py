"""Answers that are the documents' own sentences."""

from collections.abc import Sequence

from knowledge.facts.corpus import Corpus
from knowledge.index.generation import Generation
from knowledge.replies.citations import cite
from knowledge.replies.composing import abstained, answered
from knowledge.replies.wording import Wording
from knowledge.reply import DocumentKind, Language, Reply, line, quote
from knowledge.search.passages import find_passages
from knowledge.sources.snapshot import DocumentId

_MOST_QUOTES = 3
_MOST_MISSING = 3


def describe_search(
    generation: Generation,
    subject: str,
    meetings: Sequence[int],
    kinds: Sequence[DocumentKind],
    language: Language,
) -> Reply:
    """Of a few meetings, every one gets its turn before any gets a second quote."""
    say = Wording("answers", language)

    def search(among: Sequence[int]) -> Reply:
        found = find_passages(generation, subject, among, kinds, language=language)
        if found.confident:
            return answered(language, *(quote(cite(hit.passage)) for hit in found.hits))
        missing = say.listed(f"“{words}”" for words in found.missing[:_MOST_MISSING])
        absence = "untranslated" if found.untranslated else "no_mention"
        return abstained(language, say(absence if missing else "not_found", missing=missing))

    if not 1 < len(meetings) <= _MOST_QUOTES:
        return search(meetings)
    replies = {meeting: search([meeting]) for meeting in meetings}
    found = [reply.blocks for reply in reversed(replies.values()) if reply.status == "answered"]
    if not found:
        return replies[meetings[0]]
    in_turn = [blocks[turn] for turn in range(_MOST_QUOTES) for blocks in found if blocks[turn:]]
    silent = (m for m, reply in replies.items() if reply.status == "abstained")
    return answered(
        language, *in_turn[:_MOST_QUOTES], *(line(say("not_found_in", meeting=m)) for m in silent)
    )


def describe_paragraph(corpus: Corpus, key: DocumentId, number: int, language: Language) -> Reply:
    say, document = Wording("answers", language), corpus.documents.get(key)
    if document is None:
        return abstained(language, say(f"no_{key.kind}", meeting=key.meeting))
    numbered = (p for p in document.paragraphs if p.role == "body" and p.number == number)
    quotes = [quote(cite(document.whole(paragraph))) for paragraph in numbered]
    return answered(language, *quotes) if quotes else abstained(language, say("not_found"))
