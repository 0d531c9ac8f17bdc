"""The deterministic checks of one reply against its case."""

import re
from collections.abc import Sequence

from evals.cases import Anchor, Case
from evals.results import YES_NO, Expected
from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.replies.citations import cite, locate
from knowledge.reply import Citation, Reply, Result, plain_text
from knowledge.text import fold

DECLINES = _ABSTAINED, _PARTLY, _TOO_LONG = ("abstained", "declined a part", "is too long")
"""The problems that mislead nobody."""

# What a reader takes in at a glance. A redline or a timeline has more to quote.
_LONG_KINDS = ("change", "timeline")
_CITATIONS_READ, _CITATIONS_READ_IF_LONG = 3, 6
_LONGEST, _LONGEST_IF_LONG = 2000, 3000
_SHOWN_WHOLE_FROM = 20  # a smaller figure needs a decimal
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_THOUSANDS = re.compile(r"(?<=\d)[.,](?=\d{3}(?!\d))")
_NOT_A_FIGURE = re.compile(r"\b\d\d?/\d\d(?:/\d{2,4})?\b|\b\d{4}-\d\d-\d\d\b|\b\d\d?[º°]")


def problem_with(case: Case, reply: Reply, corpus: Corpus) -> str | None:
    """The first reason why the reply is not right."""
    if invalid := invalid_citations(reply, corpus):
        return f"quotes what {invalid[0].tag} does not say"
    if forbidden := [value for value in case.forbid if mentions(_said(reply), value)]:
        return f"says {forbidden[0]!r}"
    if case.abstain:
        return "answered what has no answer" if reply.status == "answered" else None
    if reply.status == "abstained":
        return _ABSTAINED
    is_long = len(reply.text) > (_LONGEST_IF_LONG if case.kind in _LONG_KINDS else _LONGEST)
    return (
        _problem_with_sources(case, reply)
        or _problem_with_results(case, reply)
        or _problem_with_text(case, reply)
        or (_TOO_LONG if is_long else None)
    )


def has_wrong_result(case: Case, reply: Reply) -> bool:
    """Whether it computed something other than the truth. A timeline's points are a judgement."""
    if reply.status == "abstained" or case.kind == "timeline":
        return False
    if case.abstain:
        return bool(reply.results)
    return _problem_with_results(case, reply) not in (None, _PARTLY)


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
    is_computed = case.results or (case.kind == "aggregate" and case.expect)
    if case.abstain or reply.status == "abstained" or is_computed:
        return None
    read = _CITATIONS_READ_IF_LONG if case.kind in _LONG_KINDS else _CITATIONS_READ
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
        return _value(wanted) in map(_value, _numbers(text))
    return re.search(rf"(?<!\w){re.escape(fold(wanted))}", fold(text)) is not None


def shows(text: str, result: Result, *, leading: bool) -> bool:
    """Whether a reader sees the result's value. `leading` wants it on the first line."""
    text, value = text.partition("\n")[0] if leading else text, result.value
    if isinstance(value, bool):
        opening = re.findall(r"\w+", fold(text))[:1]
        return not leading or [YES_NO.get(word) for word in opening] == [value]
    if isinstance(value, str):
        return mentions(text, value)
    if not value:
        return True
    size = abs(value)

    def is_rounded(number: str) -> bool:
        places = len(number.replace(",", ".").partition(".")[2])
        least = max(places, size < _SHOWN_WHOLE_FROM)
        return abs(_value(number) - size) <= 0.5 * 0.1**least + 1e-9

    return any(map(is_rounded, _numbers(f"{text} {_THOUSANDS.sub('', text)}")))


def _problem_with_sources(case: Case, reply: Reply) -> str | None:
    if not reply.citations and not any(wanted.value == 0 for wanted in case.results):
        return "cites nothing"  # which only a "no" or a zero may do
    first = next((cited.meeting for cited in reply.citations if cited.meeting), None)
    if reply.citations and case.meetings and first not in case.meetings:
        return f"cites meeting {first} first" if first else "cites no meeting"
    return None


def _problem_with_results(case: Case, reply: Reply) -> str | None:
    said, is_alone = _said(reply), len(case.results) == 1

    def is_given(wanted: Expected) -> bool:
        fitting = filter(wanted.fits, reply.results)
        return any(wanted.value is None or shows(said, r, leading=is_alone) for r in fitting)

    if not (lacking := [wanted for wanted in case.results if not is_given(wanted)]):
        return None
    if reply.unanswered and len(lacking) < len(case.results):
        return _PARTLY
    given = [str(Expected(value=each.value, meetings=each.meetings)) for each in reply.results[:2]]
    return f"should give and show {lacking[0]}, and gives {' & '.join(given) or 'no result'}"


def _problem_with_text(case: Case, reply: Reply) -> str | None:
    for group in case.expect:
        if not any(mentions(_said(reply), value) for value in group):
            return f"lacks {' or '.join(map(repr, group))}"
    is_right = case.expect or case.results or is_supported(case, reply)
    return None if is_right else "does not cite the evidence"


def _is_evidence(case: Case, citation: Citation) -> bool:
    def is_at(anchor: Anchor) -> bool:
        if anchor.paragraph is None:
            return _squeezed(anchor.words) in _squeezed(citation.quote)
        return anchor.paragraph == citation.paragraph and mentions(citation.quote, anchor.words)

    document = (citation.document, citation.meeting)
    return any(anchor[:2] == document and is_at(anchor) for anchor in case.evidence)


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _said(reply: Reply) -> str:
    """The answer itself, without the labels and small print whose numbers could pass for it."""
    blocks = (block for block in reply.blocks if block.kind != "note")
    return "\n".join(plain_text(block.model_copy(update={"citations": ()})) for block in blocks)


def _numbers(text: str) -> list[str]:
    return _NUMBER.findall(_NOT_A_FIGURE.sub(" ", text))


def _value(number: str) -> float:
    return float(number.replace(",", "."))
