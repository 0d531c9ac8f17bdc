"""The deterministic checks of one reply against its case."""

import re
from collections.abc import Sequence

from evals.cases import Case
from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.replies.citations import cite, locate
from knowledge.reply import Citation, Reply, plain_text
from knowledge.text import fold

# What a reader takes in at a glance. A redline quotes both sides of each change.
_CITATIONS_READ, _CITATIONS_READ_OF_A_CHANGE = 3, 6
_LONGEST, _LONGEST_CHANGE = 2000, 3000
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_NOT_A_FIGURE = re.compile(r"\b\d\d?/\d\d(?:/\d{2,4})?\b|\b\d{4}-\d\d-\d\d\b|\b\d\d?[º°]")


def problem_with(case: Case, reply: Reply, corpus: Corpus) -> str | None:
    """The first reason why the reply is not right."""
    if invalid := invalid_citations(reply, corpus):
        return f"quotes what {invalid[0].tag} does not say"
    said = _said(reply)
    if forbidden := [value for value in case.forbid if mentions(said, value)]:
        return f"says {forbidden[0]!r}"
    if case.abstain:
        return "answered what has no answer" if reply.status == "answered" else None
    if reply.status == "abstained":
        return "abstained"
    if not reply.citations:
        return "cites nothing"
    first = next((cited.meeting for cited in reply.citations if cited.meeting), None)
    if case.meetings and first not in case.meetings:
        return f"cites meeting {first} first" if first else "cites no meeting"
    if len(reply.text) > (_LONGEST_CHANGE if case.kind == "change" else _LONGEST):
        return f"runs to {len(reply.text)} characters"
    for group in case.expect:
        if not any(mentions(said, value) for value in group):
            return f"lacks {' or '.join(map(repr, group))}"
    return None if case.expect or is_supported(case, reply) else "does not cite the evidence"


def invalid_citations(reply: Reply, corpus: Corpus) -> list[Citation]:
    """Those whose quote is not in the document and the paragraph that they name."""

    def is_valid(citation: Citation) -> bool:
        if citation.document != "ata" and citation.document != "comunicado":
            return True  # a row of a table, which `expect` checks
        document = corpus.document(citation.document, citation.meeting or 0)
        passage = locate(document, citation) if document else None
        return passage is not None and passage.paragraph.number == citation.paragraph

    return [citation for citation in reply.citations if not is_valid(citation)]


def is_supported(case: Case, reply: Reply) -> bool | None:
    """Whether the first citations quote the evidence or, where none is labelled, a value expected.

    None when there is nothing to support, or the value is computed and no source states it.
    """
    if case.abstain or reply.status == "abstained" or (case.kind == "aggregate" and case.expect):
        return None
    read = _CITATIONS_READ_OF_A_CHANGE if case.kind == "change" else _CITATIONS_READ
    citations = reply.citations[:read]
    if case.evidence:
        return any(_is_evidence(case, citation) for citation in citations)
    values = [value for group in case.expect for value in group]
    return any(mentions(cited.quote, value) for cited in citations for value in values)


def rank_of(case: Case, passages: Sequence[Passage]) -> int | None:
    """The place, from 1, of the first passage that is the case's evidence."""
    ranked = enumerate(passages, start=1)
    return next((rank for rank, passage in ranked if _is_evidence(case, cite(passage))), None)


def mentions(text: str, wanted: str) -> bool:
    """A number matches by value, whatever its sign; words match from the start of a word."""
    if _NUMBER.fullmatch(wanted):
        return _value(wanted) in map(_value, _NUMBER.findall(_NOT_A_FIGURE.sub(" ", text)))
    return re.search(rf"(?<!\w){re.escape(fold(wanted))}", fold(text)) is not None


def _is_evidence(case: Case, citation: Citation) -> bool:
    place = (citation.document, citation.meeting, citation.paragraph)
    return any(
        anchor[:3] == place and (not anchor.words or mentions(citation.quote, anchor.words))
        for anchor in case.evidence
    )


def _said(reply: Reply) -> str:
    """The answer itself, without the labels and small print whose numbers could pass for it."""
    blocks = (block for block in reply.blocks if block.kind != "note")
    return "\n".join(plain_text(block.model_copy(update={"citations": ()})) for block in blocks)


def _value(number: str) -> float:
    return float(number.replace(",", "."))
