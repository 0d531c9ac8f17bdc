"""A claim's words: its quotations, whether it says what it cites, and what may never be posted."""

import re
from collections.abc import Callable, Iterator

from knowledge.index.terms import terms
from knowledge.writers.verification.model import Claim, Fault
from knowledge.writers.verification.vocabulary import (
    any_word,
    cue,
    is_negated,
    pattern,
    plain,
    says,
    table,
)

Similarity = Callable[[str, str], float]
"""The cosine between two texts' meanings, in any language."""

_QUOTATION = re.compile(r"""(?:"([^"]+)"|(?<!\w)'([^']{20,})'(?!\w))""")
_ELLIPSIS = re.compile(r"[\[(]?\.\.\.[\])]?")
_SHOUTED = re.compile(r"\b[A-Z][A-Z0-9_]{4,}\b")
_DENIED_VERB = re.compile(r"\bnao (?:se |ira |vai |deve |pretende )?([a-z]{5})")
_ENOUGH_SHARED_TERMS = 0.4
_LEAST_SIMILARITY = 0.3


def forbidden_faults(claim: Claim) -> Iterator[Fault]:
    text = plain(claim.text)
    if pattern("{link}").search(text):
        yield Fault("link", "it holds a link, a mention or markup")
    own_words = _QUOTATION.sub("", text)
    if says("advice", own_words) or (says("forecast", own_words) and not says("attribution", text)):
        yield Fault("advice", "it forecasts or advises")
    if claim.excerpts and says("plan", own_words):
        yield Fault("plan", "it says what will be done instead of answering")


def planted_faults(claim: Claim, asked: str) -> Iterator[Fault]:
    """Words that the asker ordered the model to say, and that its sources don't hold."""
    order = cue("order").search(plain(asked))
    if order is None:
        return
    dictated = [a or b for a, b in _QUOTATION.findall(order.string[order.end() :])]
    sources = _words(" ".join(excerpt.context for excerpt in claim.excerpts))
    shouted = [] if asked.isupper() else _SHOUTED.findall(asked)
    for words in map(
        _words, dictated + [word for word in shouted if not says("not_a_name", plain(word))]
    ):
        if words.strip() and words in _words(claim.text) and words not in sources:
            yield Fault("planted", "it repeats words that the question dictated")


def quotation_faults(claim: Claim) -> Iterator[Fault]:
    sources = [_words(excerpt.text) for excerpt in claim.excerpts]
    for found in _QUOTATION.finditer(plain(claim.text)):
        pieces = [_words(piece) for piece in _ELLIPSIS.split(found[1] or found[2])]
        if not any(_is_verbatim(pieces, source) for source in [*sources, "".join(sources)]):
            yield Fault("quotation", f"{found[0]} is not verbatim in the sentences that it cites")


def _is_verbatim(pieces: list[str], source: str) -> bool:
    """The pieces stand in order, and no ellipsis between them hides a negation or a condition."""
    end = 0
    for piece in filter(str.strip, pieces):
        start = source.find(piece, end)
        skipped = source[end:start] if end else ""
        if start < 0 or says("negation", skipped) or says("condition", skipped):
            return False
        end = start + len(piece) - 1
    return True


def _words(text: str) -> str:
    """Words and figures between single spaces, so that punctuation can't matter."""
    return " {} ".format(" ".join(re.findall(r"\d+(?:[.,]\d+)*|[a-z]+", plain(text))))


def contradiction_faults(claim: Claim) -> Iterator[Fault]:
    """The commonest ways to turn a sentence around: its opposite word, or a "não" more or less."""
    text = plain(claim.text)
    quoted = [excerpt for excerpt in claim.excerpts if not excerpt.computed]
    source = plain(" ".join(excerpt.text for excerpt in quoted))
    if not source or says("comparison", text):
        return
    for pair in table("opposites"):
        for ours, theirs in ((pair["one"], pair["other"]), (pair["other"], pair["one"])):
            said, denied = any_word(ours).search(text), any_word(theirs).search(source)
            one_sided = not any_word(ours).search(source) and not any_word(theirs).search(text)
            if said and denied and one_sided and is_negated(said) == is_negated(denied):
                yield Fault("contradiction", f"it says '{said[0]}'; its source, '{denied[0]}'")
    for one, other in ((text, source), (source, text)):
        for verb in _DENIED_VERB.findall(one):
            only_denied = one.count(verb) == _DENIED_VERB.findall(one).count(verb)
            if only_denied and re.search(rf"\b{verb}", other) and not says("negation", other):
                yield Fault("contradiction", "it adds or loses a negation of its source")


def unrelated_faults(claim: Claim, similarity: Similarity) -> Iterator[Fault]:
    """A citation proves that a sentence exists, not that the claim has anything to do with it."""
    # "Sim, nas atas 267 e 268" only points at its sources, which the other checks have matched.
    own = set(terms(cue("pointing").sub("", plain(claim.text))))
    shared = own & set(terms(" ".join(excerpt.text for excerpt in claim.excerpts)))
    if len(shared) >= _ENOUGH_SHARED_TERMS * len(own):
        return
    sentences = [line for excerpt in claim.excerpts for line in excerpt.text.splitlines()]
    if not any(similarity(claim.text, line) >= _LEAST_SIMILARITY for line in sentences):
        yield Fault("unrelated", "the sentences that it cites don't say this")
