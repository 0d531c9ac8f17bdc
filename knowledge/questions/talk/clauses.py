"""From a message's tokens to its questions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from knowledge.questions.talk.remarks import (
    is_remark,
    leans_on,
    restricts,
    without_asides,
    without_preface,
)
from knowledge.questions.words.kinds import OPENERS, PROSE, RANKING, STRANGE, TOPICS
from knowledge.questions.words.tokens import Clause, Token

_MEASURES = (*OPENERS, *RANKING, "total", "mean", "ordinal", "streak")
_CONTENT = (*TOPICS, *STRANGE, *PROSE, "quote", "say")
_FAMILIES = (
    ("decision", "field:tally", "field:rate", "direction"),
    ("field:projection", "index", "at_horizon"),
    ("field:fx",),
    ("guidance",),
)
_INTERROGATIVE = re.compile(r"(?i)(?:o |por |desde |há )?qu|wh|how|onde|reuni|dia|m[êe]s|ano")
_ALSO = re.compile(r"(?i)\W*(?:\w+ ){0,2}(?:também|also)\b")
_AUXILIARY = re.compile(
    r"(?i)\b(?:and|e),? (?:also |também )?(?:was|were|did|is|has|have|does|foi|se|teve|houve)\b"
)


def split(message: str, tokens: Sequence[Token]) -> list[Clause]:
    """A statement is joined to a question, so that its words are accounted for, or is a remark."""
    questions: list[Clause] = []
    remarks: list[Clause] = []
    waiting: Clause | None = None
    sentences = [each for each in _sentences(message, tokens) if each.tokens]
    for place, sentence in enumerate(sentences):
        coming = next(filter(_asks, sentences[place + 1 :]), None)
        if questions and _only_says_where(sentence):
            questions[-1] = _joined(questions[-1], sentence)
        elif _asks(sentence, is_followed=bool(coming)) or not (coming or questions):
            whole = _joined(waiting, without_asides(without_preface(sentence, remarks), remarks))
            if remarks and leans_on(whole, remarks[-1]):
                whole = _joined(without_asides(remarks.pop(), remarks), whole)
            first, *others = _questions(whole)
            questions += [replace(first, remarks=remarks), *others]
            waiting, remarks = None, []
        elif is_remark(sentence, coming):
            (remarks if coming else questions[-1].remarks).append(sentence)
        elif coming:
            waiting = _joined(waiting, sentence)
        else:
            questions[-1] = _joined(questions[-1], sentence)
    return questions or [Clause(message, [], 0, len(message))]


def _sentences(message: str, tokens: Sequence[Token]) -> Iterator[Clause]:
    start, held = 0, list[Token]()
    for token in [*tokens, Token("stop", "", "", len(message), len(message))]:
        if token.is_a("stop"):
            yield Clause(message, held, start, token.end, is_question=token.value == "?")
            start, held = token.end, []
        else:
            held.append(token)


def _asks(sentence: Clause, *, is_followed: bool = False) -> bool:
    """With a question mark, a question word, or in a trader's list: "altas em 2021 + o total"."""
    edges = sentence.message[max(sentence.start - 1, 0)] + sentence.message[sentence.end - 1]
    is_added = sentence.tokens[0].tied("e", ",") or edges[0] == "?"
    is_item = bool(set(edges) & set("+;/")) or (is_added and not is_followed)
    if sentence.start and _ALSO.match(sentence.text) and sentence.has(*TOPICS):
        return True
    is_whole = sentence.has(*_MEASURES) and sentence.has(*_CONTENT)
    is_whole &= not (restricts(sentence) or sentence.tokens[0].is_a("not"))
    if sentence.is_question or (is_item and is_whole):
        return True
    if set(edges) & set("+;/") and (sentence.has(*TOPICS) or sentence.has("begin", "enter")):
        return True
    if is_followed and sentence.has(*STRANGE, "personal", "request"):
        return False
    if sentence.tokens[0].is_a("what", "who", "count") and not restricts(sentence):
        return True
    if sentence.start and not sentence.has(*TOPICS, *PROSE, "quote", "say", "document"):
        return False  # "Quero saber quando entrou no radar."
    if restricts(sentence) and not sentence.has("count", "list", "request", "what"):
        return False
    is_put = any(t.is_a(*OPENERS) and not t.is_a("when", "how") for t in sentence.tokens)
    return (
        sentence.has("request")
        or sentence.tokens[0].is_a(*OPENERS)
        or sentence.tokens[-1].is_a(*OPENERS)
        or (is_put and (not is_followed))
    )


def _only_says_where(sentence: Clause) -> bool:
    """As "o que a ata 277 diz?" does, after a question."""
    is_bare = sentence.only("what:thing", "say", "document", "copom", "number", "nth", "month")
    return is_bare and sentence.has("say") and not sentence.tokens[0].tied("e")


def _joined(first: Clause | None, second: Clause) -> Clause:
    if first is None:
        return second
    opening, *rest = second.tokens
    between = [(first.end, second.start)] if second.start > first.end + 1 else []
    return replace(
        first,
        tokens=[*first.tokens, replace(opening, links=opening.links | {","}), *rest],
        end=second.end,
        is_question=first.is_question or second.is_question,
        skipped=[
            *first.skipped,
            *between,
            *(span for span in second.skipped if span[0] >= first.end),
        ],
    )


def _questions(sentence: Clause) -> list[Clause]:
    """A sentence splits at "e quando…", or at a comma between two questions."""
    starts: list[int] = []
    for place, token in enumerate(sentence.tokens):
        so_far = sentence.tokens[max(starts, default=0) : place]
        if any(each.is_a(*_CONTENT) for each in so_far) and _opens_another(sentence, so_far, token):
            starts.append(place)
    return sentence.cut(starts)


def _opens_another(sentence: Clause, so_far: Sequence[Token], token: Token) -> bool:
    gap = sentence.message[so_far[-1].end : token.start]
    if "." in gap:  # what came before is a statement that this question needs
        return False
    is_of_texts = any(each.is_a("say", "reading") for each in so_far)
    has_asked = any(each.is_a(*_MEASURES) for each in so_far)
    if token.is_a(*OPENERS) or (
        token.is_a("meeting", "length") and token.tied("que") and token.tied("em")
    ):
        is_listed = (
            token.tied(",")
            and ":" not in gap
            and any(t.is_a(*OPENERS) and not t.is_a("when", "where", "whether") for t in so_far)
        )
        is_asking = bool(_INTERROGATIVE.match(token.text))
        is_listed &= is_asking and not token.is_a("how", "when")
        if is_listed or (token.tied("e") and (is_asking or not is_of_texts)):
            return True
    is_next_item = (
        token.tied(",") and token.tied("e") and token.is_a(*STRANGE) and token.text.istitle()
    )
    is_next_item |= token.tied(",") and token.tied("e") and token.is_a("meeting", "field:size")
    if has_asked and (is_next_item or _AUXILIARY.search(gap)):
        return True
    is_in_range = any(t.is_a("between") for t in so_far) and not any(
        t.tied("e") for t in so_far[1:]
    )
    if not token.tied("e") or is_in_range or so_far[-1].is_a("order", "ordinal"):
        return False
    has_asked |= token.tied(",") and token.is_a("ordinal")
    has_asked |= token.is_a("ordinal") and so_far[0].is_a("field")  # "tamanho de X e último Y"
    is_measure = token.is_a(*_MEASURES) and not (is_of_texts and token.is_a(*OPENERS))
    return (has_asked and is_measure) or _is_other_figure(so_far, token)


def _is_other_figure(so_far: Sequence[Token], token: Token) -> bool:
    """Whether it reads "a decisão e a projeção", which no one table answers."""
    if any(t.is_a("focus", "say", "reading", "why", "scenario", "changed") for t in so_far):
        return False
    named = [family for family in _FAMILIES if any(t.is_a(*family) for t in so_far)]
    return bool(named) and any(token.is_a(*family) for family in _FAMILIES if family not in named)
