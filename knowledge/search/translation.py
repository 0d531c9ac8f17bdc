"""English words into the documents' terms, learnt from the Banco Central's own translations."""

from collections import Counter
from collections.abc import Iterable

import Stemmer
from rapidfuzz.fuzz import ratio

from knowledge.facts.corpus import Corpus
from knowledge.index.terms import spaced_terms, words

_LEAST_OVERLAP = 0.6
_MOST_TIED = 2  # a word that was used once ties with every rare term of its sentence


class Translator:
    """A word means the term that the same sentences use, and few others do."""

    def __init__(self, corpus: Corpus) -> None:
        pairs = (pair for meeting in corpus.meetings for pair in corpus.english_sentences(meeting))
        distinct = {passage.text: english for passage, english in pairs}
        self._rows = [(_spaced(english), spaced_terms(text)) for text, english in distinct.items()]
        self._uses = _counted(own for _, own in self._rows)

    def __call__(self, english: str) -> list[str]:
        """The terms that may stand for these words; none where the translations can't tell."""
        wanted = _spaced(english)
        using = [own for spaced, own in self._rows if wanted in spaced]
        shared = _counted(using)
        overlap = {term: 2 * n / (len(using) + self._uses[term]) for term, n in shared.items()}
        best = max([_LEAST_OVERLAP, *overlap.values()])
        tied = sorted(term for term, share in overlap.items() if share == best)
        if len(tied) <= _MOST_TIED:
            return tied
        return [term for term in tied if ratio(term, wanted.strip()) >= 100 * _LEAST_OVERLAP]


def _counted(sentences: Iterable[str]) -> Counter[str]:
    return Counter(term for spaced in sentences for term in set(spaced.split()))


def _spaced(english: str) -> str:
    return f" {' '.join(Stemmer.Stemmer('english', 0).stemWords(words(english)))} "
