"""The gate's checks on a new or changed document: is it damaged, and is it another document?

Nothing else rejects one. A decision that can't be read, or that other sources contradict, is a
doubt about a fact, and the document goes live with that fact withheld.
"""

import datetime as dt
import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple, Self

from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.facts.decision import read_decision
from knowledge.facts.meeting import PROJECTIONS_SINCE, read_facts
from knowledge.facts.model import MeetingFacts
from knowledge.index.terms import words
from knowledge.sources.meeting_days import SAME_MEETING
from knowledge.sources.snapshot import DocumentId, RawDocument
from knowledge.text import fold

LARGEST_STEP = 5.0  # percentage points; the largest since 1999 is 3

_CORRECTION_SHARE, _CORRECTION_WORDS = 0.15, 5  # the most that a correction takes out
_COPIED_SHARE = 0.9  # two real documents since 2016 have at most 0.7 of their text in common
_LEAST_ACCENTS, _ENOUGH_TO_COUNT = 0.005, 500  # the real ones have 0.012 to 0.04 a character
_MISDECODED = re.compile(r"\w*(?:[ÃÂ][\x80-\xbf]|(?<=[a-z])[ÃÂ]|â€|(?<=\w)\ufffd|\ufffd(?=\w))\w*")
_ACCENTED = re.compile("[áàâãçéêíóôõú]", re.IGNORECASE)
_TITLE_MEETING = re.compile(r"\b(\d{1,4})\s?[ªº]")
_TITLE_FIGURE = re.compile(r"(?<![\d,])\d+(?:,\d*[1-9])?(?=[,0]*\s?%)")
_MEETING_DAY = re.compile(r"\bDatas?:[^:]*?(\d\d?)[º°]?/(\d\d?)/(\d{4})")
_NAMES_ITSELF = re.compile(r"\bcopom\b|\bselic\b|comite de politica monetaria|taxa basica")
_CONCLUDES = re.compile(r"\b(?:decidiu|resolveu|deliberou|votaram|votou|votos?|unanim\w+)\b")


class _CheckedText(NamedTuple):
    document: Document
    sentences: frozenset[str]
    length: int

    @classmethod
    def of(cls, document: Document) -> Self:
        sentences = frozenset(s for paragraph in document.paragraphs for s in paragraph.sentences)
        return cls(document, sentences, sum(map(len, sentences)))

    def copies(self, other: "_CheckedText") -> bool:
        """Nearly the same sentences, and no percentage of its own."""
        least = _COPIED_SHARE * max(self.length, other.length)
        if min(self.length, other.length) < least:
            return False
        own = self.sentences - other.sentences
        return self.length - sum(map(len, own)) >= least and not any("%" in s for s in own)


class DocumentChecks:
    """Of the documents that are `offered` in place of, or beside, those that are `live`."""

    def __init__(
        self, offered: Mapping[DocumentId, Document], live: Mapping[DocumentId, Document]
    ) -> None:
        self._offered, self._live = offered, live

    def problem(self, raw: RawDocument, corpus: Corpus) -> str | None:
        """Why it must not go live. `corpus` holds it, and the tables that would go with it."""
        document, live = self._offered[raw.id], self._live.get(raw.id)
        problem = _misfiled(raw, corpus) or _garbled(document) or self._misdated(document, corpus)
        # Earlier documents have no fixed form: one comunicado is two words long, and some repeat.
        modern = document.date >= PROJECTIONS_SINCE
        if modern or (live and not _foreign(live)):
            problem = problem or _foreign(document)
        if modern:
            problem = problem or _cut_off(raw, document, corpus)
        if (modern or document.kind == "ata" or live) and not problem:
            problem = self._copied(document, corpus)
        if live and not problem and not self._sets_right(live, document, corpus):
            return shrinkage(live, document)
        return problem

    @cached_property
    def _texts(self) -> list[_CheckedText]:
        return [
            *map(_CheckedText.of, self._live.values()),
            *map(_CheckedText.of, self._offered.values()),
        ]

    def _misdated(self, document: Document, corpus: Corpus) -> str | None:
        """Beside that meeting's own ata, the text decides: this may be a template's old date."""
        named = _meeting_named(document, corpus)
        if named is None or named == document.meeting:
            return None
        key = DocumentId("ata", named)
        owner = self._offered.get(key) or self._live.get(key)
        if owner and _meeting_named(owner, corpus) == named:
            return None
        return f"its text gives the date of meeting {named}"

    def _copied(self, document: Document, corpus: Corpus) -> str | None:
        """A shared text belongs to the meeting that it fits; else to the live or first holder."""

        def claim(holder: Document) -> tuple[bool, bool, dt.date]:
            is_new = holder is self._offered.get(holder.id)
            return _misfits(holder, corpus), is_new, holder.published

        text = _CheckedText.of(document)
        twins = [t.document for t in self._texts if t.document is not document and text.copies(t)]
        if document is not self._live.get(document.id) and self._live.get(document.id) in twins:
            return None  # a small correction of what is live
        for twin in twins:
            if twin.id != document.id and claim(twin) < claim(document):
                return f"its text is that of {twin.kind} {twin.meeting}"
        return None

    def _sets_right(self, live: Document, new: Document, corpus: Corpus) -> bool:
        """Whether the live text is the wrong one, so that losing it is no loss."""
        if _garbled(live) or _misfits(live, corpus) or self._copied(live, corpus):
            return True
        before, after = _word_counts(live), _word_counts(new)
        another_text = (after - before).total() > _CORRECTION_SHARE * after.total()
        facts = _own_facts(new, corpus)
        return another_text and facts.stated is not None and facts.conflict is None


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
    return None


def _garbled(document: Document) -> str | None:
    """Whatever the wrong encoding, Portuguese loses its accents in it."""
    text = _whole_text(document)
    if any(sign in text for sign in "ÃÂâ\ufffd") and (found := _MISDECODED.search(text)):
        return f"its text is garbled, as in “{found[0]}”"
    if len(text) > _ENOUGH_TO_COUNT and len(_ACCENTED.findall(text)) < _LEAST_ACCENTS * len(text):
        return "its text has lost its accents, or is not in Portuguese"
    return None


def _foreign(document: Document) -> str | None:
    if _NAMES_ITSELF.search(fold(_whole_text(document))):
        return None
    return "its text names neither the Copom nor the Selic"


def _cut_off(raw: RawDocument, document: Document, corpus: Corpus) -> str | None:
    """A cut in the list of voters would leave a decision with the wrong count."""
    last, markup = document.paragraphs[-1], raw.body if raw.format == "html" else b""
    mid_sentence = last.role == "body" and last.text[-1] not in '.)”"'
    unclosed = any(markup.count(b"<" + t) > markup.count(b"</" + t) for t in (b"div", b"table"))
    if unclosed or (mid_sentence and not markup.rstrip().endswith(b">")):
        return "its text breaks off before the end"
    body = fold(" ".join(p.text for p in document.paragraphs if p.role == "body"))
    titled = _TITLE_FIGURE.findall(document.title)[-1:]
    repeats_title = titled and titled[0] in _TITLE_FIGURE.findall(body)
    if not (_CONCLUDES.search(body) or repeats_title or _own_facts(document, corpus).stated):
        return "its text ends before any decision or vote"
    return None


def _meeting_named(document: Document, corpus: Corpus) -> int | None:
    """The meeting whose date an ata prints among its particulars."""
    particulars = " ".join(p.text for p in document.paragraphs if p.role == "front")
    if found := _MEETING_DAY.search(particulars):
        printed = tuple(map(int, reversed(found.groups())))
        days = corpus.calendar.days
        return next((m for m, day in days.items() if day.timetuple()[:3] == printed), None)
    return None


def _misfits(document: Document, corpus: Corpus) -> bool:
    elsewhere = _meeting_named(document, corpus) not in (None, document.meeting)
    conflict = _own_facts(document, corpus).conflict or read_decision([document]).conflict
    return elsewhere or conflict is not None


def _own_facts(document: Document, corpus: Corpus) -> MeetingFacts:
    earlier = corpus.documents_of(document.meeting - 1)
    return read_facts(document.meeting, document.date, [document], corpus.selic, earlier)


def _whole_text(document: Document) -> str:
    return " ".join(paragraph.text for paragraph in document.paragraphs)


def _word_counts(document: Document) -> Counter[str]:
    return Counter(words(_whole_text(document)))
