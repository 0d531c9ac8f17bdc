"""The table of a phrase's uses: whole words, whatever their case, accents or punctuation."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import islice

from knowledge.documents.model import Document, Passage
from knowledge.facts.corpus import Corpus
from knowledge.queries.meetings import meeting_rows
from knowledge.queries.rows import Cell, Cells, Row
from knowledge.reply import DocumentKind, Language
from knowledge.sources.snapshot import DocumentId
from knowledge.text import fold

_WORD = re.compile(r"\w+")
_FINDERS_KEPT = 64  # one question looks for its phrase several times


def mention_rows(
    corpus: Corpus, phrases: Sequence[str], meetings: Sequence[int], kinds: Sequence[DocumentKind]
) -> Iterator[Row]:
    """An English phrase is neither used nor unused in a document that has no English."""
    in_english = is_english(corpus, phrases)
    finder = _finder(corpus, phrases, "en" if in_english else "pt")
    kinds = ["ata"] if in_english and "ata" in kinds else kinds  # no comunicado has an English

    def is_used(meeting: int) -> bool | None:
        keys = [key for kind in kinds if (key := DocumentId(kind, meeting)) in corpus.documents]
        read = [places for key in keys if (places := finder.places(key)) is not None]
        return any(read) if read or not keys else None

    first = next(filter(is_used, corpus.meetings), None)
    for key in (DocumentId(kind, meeting) for meeting in meetings for kind in kinds):
        if key not in corpus.documents:
            continue
        found = finder.places(key)
        values: dict[str, Cell] = {"phrase": frozenset(phrases), "document": key.kind}
        if found is not None:
            before, earlier = is_used(key.meeting - 1), DocumentId(key.kind, key.meeting - 1)
            had = finder.places(earlier) if earlier in corpus.documents else []
            values |= {
                "used": bool(found),
                "uses": len(found),
                "entered": bool(found) and (None if before is None else not before),
                "debut": bool(found) and key.meeting == first,
                "left": not is_used(key.meeting) and (None if had is None else bool(had)),
            }
        sentence = finder.sentence(key, found[0]) if found else None
        yield meeting_rows(corpus)[key.meeting].joined(Cells(values, (sentence,)))


def is_ever_used(corpus: Corpus, phrase: str) -> bool:
    """In Portuguese."""
    return _finder(corpus, [phrase], "pt").finds_any


def is_english(corpus: Corpus, phrases: Sequence[str]) -> bool:
    """Never used in Portuguese, and used in English or mostly made of English words."""
    if _finder(corpus, phrases, "pt").finds_any:
        return False
    if _finder(corpus, phrases, "en").finds_any:
        return True
    translated = [DocumentId("ata", meeting) for meeting in meetings_in_english(corpus)]

    def is_in(word: str, language: Language) -> bool:
        return any(map(_finder(corpus, [word], language).places, translated))

    words = set(filter(str.isalpha, _WORD.findall(fold(" ".join(phrases)))))
    return sum(is_in(word, "en") - is_in(word, "pt") for word in words) > 0


def meetings_in_english(corpus: Corpus) -> list[int]:
    return [m for m in corpus.meetings if _text(corpus, DocumentId("ata", m), "en") is not None]


def prepare(corpus: Corpus) -> None:
    """Fold every text now, rather than for the first question."""
    for key in corpus.documents:
        _text(corpus, key, "pt")
    meetings_in_english(corpus)


def _text(corpus: Corpus, key: DocumentId, language: Language) -> str | None:
    """A document folded, one sentence a line; None if it isn't on file in that language."""
    if language == "pt":
        return _folded(corpus.documents[key])
    texts = corpus.derived(_english_so_far)
    if key not in texts:
        texts[key] = fold("\n".join(text for _, text in _sentences(corpus, key, language))) or None
    return texts[key]


@lru_cache(maxsize=2_000)  # every document that there can be
def _folded(document: Document) -> str:
    return fold("\n".join(sentence.text for sentence in document.sentences()))


def _sentences(
    corpus: Corpus, key: DocumentId, language: Language
) -> Iterator[tuple[Passage, str]]:
    if language == "pt":
        yield from ((each, each.text) for each in corpus.documents[key].sentences())
    elif key.kind == "ata":
        yield from corpus.english_sentences(key.meeting)


def _english_so_far(_: Corpus) -> dict[DocumentId, str | None]:
    return {}


class _Finder:
    def __init__(self, corpus: Corpus, phrases: Sequence[str], language: Language) -> None:
        self._corpus, self._language = corpus, language
        spelt = filter(None, (_WORD.findall(fold(phrase)) for phrase in phrases))
        # A pattern that opens with a literal is searched for many times faster than one with \b.
        self._patterns = [re.compile(r"[^\w\n]+".join(words) + r"\b") for words in spelt]
        self._found: dict[DocumentId, list[int]] = {}

    @cached_property
    def finds_any(self) -> bool:
        return any(map(self.places, reversed(list(self._corpus.documents))))

    def places(self, key: DocumentId) -> list[int] | None:
        """Where each use ends, so that one form inside another counts once."""
        if (text := _text(self._corpus, key, self._language)) is None:
            return None
        if key not in self._found:
            matches = (match for pattern in self._patterns for match in pattern.finditer(text))
            whole = (m for m in matches if not text[max(m.start() - 1, 0) : m.start()].isalnum())
            self._found[key] = sorted({match.end() for match in whole})
        return self._found[key]

    def sentence(self, key: DocumentId, place: int) -> Passage:
        line = (_text(self._corpus, key, self._language) or "").count("\n", 0, place)
        return next(islice(_sentences(self._corpus, key, self._language), line, None))[0]


def _finder(corpus: Corpus, phrases: Sequence[str], language: Language) -> _Finder:
    return corpus.derived(_finders)(tuple(phrases), language)


def _finders(corpus: Corpus) -> Callable[[tuple[str, ...], Language], _Finder]:
    return lru_cache(_FINDERS_KEPT)(partial(_Finder, corpus))
