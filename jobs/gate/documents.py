"""The gate's checks on one new or changed document. They need no model and take milliseconds."""

import datetime as dt
import re
from collections import Counter

from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.facts.decision import read_decision
from knowledge.facts.meeting import PROJECTIONS_SINCE, read_facts
from knowledge.facts.model import MeetingFacts
from knowledge.index.terms import words
from knowledge.sources.snapshot import RawDocument
from knowledge.text import fold

SAME_MEETING = dt.timedelta(days=3)
LARGEST_STEP = 5.0  # percentage points; the largest since 1999 is 3

_CORRECTION_SHARE, _CORRECTION_WORDS = 0.15, 5  # the most that a correction takes out
_LEAST_LENGTH = {"comunicado": 200, "ata": 2000}
_LEAST_OF_PREVIOUS_ATA = 0.25
_TITLE_MEETING = re.compile(r"\b(\d{1,4})\s?[ªº]")
_TITLE_RATE = re.compile(r"\b(\d{1,2}(?:,\d{1,2})?)\s?%")
_TITLE_DIRECTIONS = {"eleva": 1, "aumenta": 1, "mantem": 0, "reduz": -1}
_VOTE_WORDS = frozenset({"votaram", "votou", "voto", "votos", "votacao"})


def document_problem(raw: RawDocument, corpus: Corpus, live: Document | None) -> str | None:
    """Why the document, as `corpus` holds it, must not go live in place of `live`."""
    document = corpus.documents[raw.id]
    problem = _misfiled(raw, corpus) or (live and shrinkage(live, document))
    if problem:
        return problem
    facts = _own_facts(document, corpus)
    # Earlier documents have no fixed form: one comunicado is two words long.
    if document.date >= PROJECTIONS_SINCE:
        problem = (
            _incomplete(document, facts, corpus)
            or _broken_off(raw, document)
            or _repeated(document, corpus)
        )
    return problem or facts.conflict or _rate_problem(document, facts, corpus)


def shrinkage(live: Document, new: Document) -> str | None:
    before, after = _word_counts(live), _word_counts(new)
    lost = (before - after).total()
    if lost > max(_CORRECTION_SHARE * before.total(), _CORRECTION_WORDS):
        return f"it lost {lost} of the {before.total()} words that are live"
    return None


def _misfiled(raw: RawDocument, corpus: Corpus) -> str | None:
    meeting, days = raw.id.meeting, corpus.calendar.days
    titled = _TITLE_MEETING.search(raw.title)
    for claimed in (raw.claimed_meeting, int(titled[1]) if titled else meeting):
        if claimed != meeting:
            return f"it says that it is meeting {claimed}'s"
    if abs(raw.date - days[meeting]) > SAME_MEETING:
        return f"it is dated {raw.date}, and the meeting {days[meeting]}"
    if any(other < meeting and day >= days[meeting] for other, day in days.items()):
        return f"it is dated {raw.date}, no later than an earlier meeting"
    if raw.published < raw.date:
        return f"it was published on {raw.published}, before its meeting"
    return None


def _own_facts(document: Document, corpus: Corpus) -> MeetingFacts:
    earlier = corpus.documents_of(document.meeting - 1)
    return read_facts(document.meeting, document.date, [document], corpus.selic, earlier)


def _incomplete(document: Document, facts: MeetingFacts, corpus: Corpus) -> str | None:
    """The decision and the vote close both documents, so a cut one lacks them."""
    body = " ".join(p.text for p in document.paragraphs if p.role == "body")
    previous = corpus.document("ata", document.meeting - 1) if document.kind == "ata" else None
    usual = sum(len(p.text) for p in previous.paragraphs if p.role == "body") if previous else 0
    if len(body) < max(_LEAST_LENGTH[document.kind], _LEAST_OF_PREVIOUS_ATA * usual):
        return f"its text is only {len(body)} characters long"
    # A decision in words that we can't read yet is no fault, if the known rate is in the text.
    known = _other_rates(document, facts, corpus).values()
    if not facts.stated and not any(f"{rate:.2f}".replace(".", ",") in body for rate in known):
        return "its text states no decision"
    if _VOTE_WORDS.isdisjoint(words(body)):
        return "its text ends before the vote"
    return None


def _broken_off(raw: RawDocument, document: Document) -> str | None:
    """A cut in the list of voters would leave a decision with the wrong count."""
    last = document.paragraphs[-1]
    closed = raw.format == "html" and raw.body.rstrip().endswith(b">")
    mid_sentence = last.role == "body" and last.text[-1] not in '.)”"' and not closed
    unclosed = raw.format == "html" and raw.body.count(b"<div") > raw.body.count(b"</div")
    if mid_sentence or unclosed:
        return "its text breaks off before the end"
    return None


def _repeated(document: Document, corpus: Corpus) -> str | None:
    for meeting in (document.meeting - 1, document.meeting + 1):
        neighbour = corpus.document(document.kind, meeting)
        if neighbour and neighbour.paragraphs == document.paragraphs:
            return f"its text is that of meeting {meeting}"
    return None


def _rate_problem(document: Document, facts: MeetingFacts, corpus: Corpus) -> str | None:
    rates = {"its text": facts.stated.value} if facts.stated else {}
    rates |= _other_rates(document, facts, corpus)
    if len(set(rates.values())) > 1:
        return "the rates differ: " + ", ".join(f"{r}% in {where}" for where, r in rates.items())
    if not rates or facts.previous is None:
        return None
    rate, previous = next(iter(rates.values())), facts.previous
    direction = (rate > previous) - (rate < previous)
    titled = {way for verb, way in _TITLE_DIRECTIONS.items() if verb in fold(document.title)}
    too_far = abs(rate - previous) > LARGEST_STEP and document.date >= PROJECTIONS_SINCE
    if too_far or titled - {direction}:
        return f"its title and its rate of {rate}% don't follow from the previous {previous}%"
    return None


def _other_rates(document: Document, facts: MeetingFacts, corpus: Corpus) -> dict[str, float]:
    """The meeting's rate by each witness other than the document's own text."""
    rates = {}
    if titled := _TITLE_RATE.search(document.title):
        rates["its title"] = float(titled[1].replace(",", "."))
    if facts.recorded:
        rates["the Selic history"] = facts.recorded.target
    for other in corpus.documents_of(document.meeting):
        if other.kind != document.kind and (decision := read_decision(other)):
            rates[f"the {other.kind}"] = decision.rate.value
    return rates


def _word_counts(document: Document) -> Counter[str]:
    return Counter(words(" ".join(paragraph.text for paragraph in document.paragraphs)))
