"""The table of a phrase's uses: whole words, whatever their case, accents or punctuation."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from knowledge.facts.corpus import Corpus
from knowledge.queries.meetings import meeting_rows
from knowledge.queries.rows import Cell, Cells, Row
from knowledge.reply import DocumentKind
from knowledge.sources.snapshot import DocumentId
from knowledge.text import fold

_WORD = re.compile(r"\w+")


def mention_rows(
    corpus: Corpus, phrases: Sequence[str], meetings: Sequence[int], kinds: Sequence[DocumentKind]
) -> Iterator[Row]:
    finder = _Finder(corpus, phrases)

    def places(kind: DocumentKind, meeting: int) -> list[int]:
        key = DocumentId(kind, meeting)
        return finder.places(key) if key in corpus.documents else []

    for key in (DocumentId(kind, meeting) for meeting in meetings for kind in kinds):
        if key not in corpus.documents:
            continue
        found, sentence = places(*key), None
        before, now = (any(places(k, m) for k in kinds) for m in (key.meeting - 1, key.meeting))
        values: dict[str, Cell] = {
            "phrase": frozenset(phrases),
            "document": key.kind,
            "used": bool(found),
            "uses": len(found),
            "entered": bool(found) and not before,
            "left": not now and bool(places(key.kind, key.meeting - 1)),
        }
        if found:
            line = folded_text(corpus, key).count("\n", 0, found[0])
            sentence = next(islice(corpus.documents[key].sentences(), line, None))
        yield meeting_rows(corpus)[key.meeting].joined(Cells(values, (sentence,)))


def is_ever_used(corpus: Corpus, phrase: str) -> bool:
    finder = _Finder(corpus, [phrase])
    return any(finder.places(key) for key in reversed(list(corpus.documents)))


def folded_text(corpus: Corpus, key: DocumentId) -> str:
    """A document folded, one sentence a line."""
    texts = corpus.derived(_texts_so_far)
    if key not in texts:
        texts[key] = fold("\n".join(each.text for each in corpus.documents[key].sentences()))
    return texts[key]


def _texts_so_far(_: Corpus) -> dict[DocumentId, str]:
    return {}


class _Finder:
    def __init__(self, corpus: Corpus, phrases: Sequence[str]) -> None:
        self._corpus = corpus
        spelt = filter(None, (_WORD.findall(fold(phrase)) for phrase in phrases))
        # A pattern that opens with a literal is searched for many times faster than one with \b.
        self._patterns = [re.compile(r"[^\w\n]+".join(words) + r"\b") for words in spelt]
        self._found: dict[DocumentId, list[int]] = {}

    def places(self, key: DocumentId) -> list[int]:
        """Where each use ends, so that one form inside another counts once."""
        if key not in self._found:
            text = folded_text(self._corpus, key)
            matches = (match for pattern in self._patterns for match in pattern.finditer(text))
            whole = (m for m in matches if not text[max(m.start() - 1, 0) : m.start()].isalnum())
            self._found[key] = sorted({match.end() for match in whole})
        return self._found[key]
