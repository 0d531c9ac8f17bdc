"""The sentences of the desk's files that answer a question, or none: one is always the nearest."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import wrap

from knowledge.data import load
from knowledge.documents.sentences import split_sentences
from knowledge.index.encoders import Encoders
from knowledge.index.terms import stem, terms, words
from knowledge.library.formats import FileParagraph
from knowledge.library.library import Library
from knowledge.library.shelf import File
from knowledge.reply import Language
from knowledge.search.query import Concept, SearchQuery, read_query
from knowledge.search.ranking import Finder, rarity

_EXCERPTS = 60
_SHORTLIST = 12
_MOST_QUOTES = 3
_QUOTE, _LONGEST_SENTENCE = 450, 900  # characters
_WORTH_SHOWING = 3.0  # how far below the best score another may be
# A sentence's score is the cross-encoder's logit, plus these times its share of the question.
_OWN_WORDS, _WORDS_AROUND = 4.0, 6.0
_ENOUGH = 3.0  # for a passage that leaves out some of the question's words
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class Quoted:
    file: File
    excerpt: FileParagraph
    sentence: str
    quote: str  # the sentence among its neighbours
    score: float = 0
    complete: bool = False  # its paragraph mentions every part of the question


def search_files(
    library: Library, encoders: Encoders, subject: str, files: Collection[File], language: Language
) -> list[Quoted]:
    """Best first. Of one file and no subject, how it opens."""
    by_content: dict[str, File] = {}
    for file in files:
        if file.content not in by_content and library.still_has(file):
            by_content[file.content] = file
    query = _query(subject, language, library.frequencies)
    match = " OR ".join(f'"{" ".join(p)}"' for c in query.concepts for p in c.phrases if p)
    found = [
        (by_content[content], excerpt)
        for content, excerpt in library.shelf.matching(match, by_content, _EXCERPTS)
    ]
    found = [(file, each) for file, each in found if each.text != each.heading] or found
    if not match:
        if len(by_content) > 1:
            return []
        return [_quoted(file, each, _pieces(each.text), 0) for file, each in found[:_MOST_QUOTES]]
    shortlist = sorted(_sentences(query, found, library), key=lambda hit: -hit.score)[:_SHORTLIST]
    texts = [f"{each.excerpt.heading}. {each.sentence}".lstrip(". ") for each in shortlist]
    logits = encoders.rerank(query.text, texts)
    scored = [replace(q, score=q.score + n) for q, n in zip(shortlist, logits, strict=True)]
    best = _best(hit for hit in scored if hit.complete or hit.score >= _ENOUGH)
    return [each for each in best if each.score >= best[0].score - _WORTH_SHOWING]


def has_subject(text: str) -> bool:
    return bool(_query(text, "pt", ()).concepts)


def _query(subject: str, language: Language, vocabulary: Collection[str]) -> SearchQuery:
    """The glossary leads to the Copom's words, and the desk writes in its own."""
    query = read_query(subject, language, vocabulary)
    concepts = [replace(c, phrases={**c.phrases, tuple(terms(c.typed)): 1}) for c in query.concepts]
    concepts = [replace(c, standing="topic") if _YEAR.fullmatch(c.typed) else c for c in concepts]
    for standing, listed in load("library/lexicon")["telling"].items():
        concepts += [
            Concept(word, word, {(stem(word),): 1}, standing)
            for word in words(subject)
            if word in listed.split()
        ]
    return replace(query, concepts=tuple(concepts))


def _sentences(
    query: SearchQuery, found: Sequence[tuple[File, FileParagraph]], library: Library
) -> Iterator[Quoted]:
    """Those that mention some of the question, amid text that names everything it is about."""
    finders = [Finder(concept) for concept in query.concepts]
    weights = [_weight(concept, library) for concept in query.concepts]

    def share(mentions: Sequence[float]) -> float:
        return sum(w * m for w, m in zip(weights, mentions, strict=True)) / sum(weights)

    for file, excerpt in found:
        whole = f"{file.name} {file.title} {excerpt.heading} {excerpt.text}"
        around = [finder.in_text(whole) for finder in finders]
        if any(c.required and not m for c, m in zip(query.concepts, around, strict=True)):
            continue
        pieces = _pieces(excerpt.text)
        for place, piece in enumerate(pieces):
            own = [finder.in_text(f"{excerpt.heading} {piece}") for finder in finders]
            if any(own) and (not query.wants_figure or _gives_figure(query, piece, own)):
                score = _OWN_WORDS * share(own) + _WORDS_AROUND * share(around)
                yield replace(
                    _quoted(file, excerpt, pieces, place), score=score, complete=all(around)
                )


def _gives_figure(query: SearchQuery, sentence: str, mentions: Sequence[float]) -> bool:
    """A figure beside the subject may be another thing's, so the sentence itself must name it."""
    named = all(
        m
        for c, m in zip(query.concepts, mentions, strict=True)
        if c.required and not c.typed.isdigit()
    )
    return named and any(map(str.isdigit, _YEAR.sub("", sentence)))


def _weight(concept: Concept, library: Library) -> float:
    frequencies = library.frequencies
    uses = max(min((frequencies.get(t, 0) for t in p), default=0) for p in concept.phrases)
    importance = 1 if concept.required or concept.standing == "noun" else 0.5
    return importance * rarity(max(uses, 1), max(len(frequencies), 1))


def _pieces(text: str) -> list[str]:
    """Its sentences, with one that is too long to quote cut where the marks say."""
    return [
        piece
        for sentence in split_sentences(text)
        for piece in "…\n…".join(wrap(sentence, _LONGEST_SENTENCE, break_on_hyphens=False)).split(
            "\n"
        )
    ]


def _quoted(file: File, excerpt: FileParagraph, pieces: Sequence[str], place: int) -> Quoted:
    """With the neighbours that fit: a note says "Mas não em junho." in a sentence of its own."""
    start, stop = place, place + 1
    for before, after in ((0, 1), (1, 0)) * 2:
        wider = max(start - before, 0), stop + after
        if len(" ".join(pieces[slice(*wider)])) <= _QUOTE:
            start, stop = wider
    cut = "…" if start == 0 and excerpt.page and excerpt.text[0].islower() else ""
    return Quoted(file, excerpt, pieces[place], cut + " ".join(pieces[start:stop]))


def _best(hits: Iterable[Quoted]) -> list[Quoted]:
    """Leaving out what a better one already quotes."""
    kept: list[Quoted] = []
    for hit in sorted(hits, key=lambda hit: -hit.score):
        if len(kept) < _MOST_QUOTES and not any(hit.sentence in other.quote for other in kept):
            kept.append(hit)
    return kept
