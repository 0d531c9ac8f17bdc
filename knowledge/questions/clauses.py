"""From a message's tokens to its questions, and the remarks made around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from knowledge.questions.kinds import (
    ASKING,
    COMPARING,
    DECISIONS,
    FRAME,
    PROSE,
    RANKING,
    STRANGE,
    TOPICS,
)
from knowledge.questions.tokens import NOTHING, Clause, Token

_OPENERS = (*ASKING, "why", "whether")
_MEASURES = (*_OPENERS, *RANKING, "total", "mean", "ordinal", "streak")
_CONTENT = (*TOPICS, *STRANGE, *PROSE, "quote", "say")
_FAMILIES = (
    ("decision", "field:tally", "field:rate", "direction"),
    ("field:projection", "index", "at_horizon"),
    ("field:fx",),
    ("guidance",),
)
# Small words that have no token of their own.
_ONLY = re.compile(
    r"(?i)(?<!\beu )(?<!\bi )\b(?:s[óo]|somente|apenas|exclusivamente|only|just)\b"
    r"|\b(?:assum|sup[oô])\w+"
)
_PURPOSE = re.compile(
    r"(?i)(?:^|, )\s*(?:para (?:uma?|\w+[aei]r)|for (?:an?|my|our)|to \w+"
    r"|uma? (?:d[úu]vida|curiosidade|pergunta))\b"
)
_PREPOSITION = re.compile(
    r"(?i)\s*(?:em|n[ao]s?|com|para|d[aeo]s?|sob|durante|quando|in|on|with|for|during|when|among)\b"
)
_GLOSS = re.compile(
    r"(?i)[\s,(]*(?:que (?:foi|era|[ée])|which (?:was|is)|marcad[oa]"
    r"|(?:um |o )?ano d|(?:an?|the) year)"
)
_AUXILIARY = re.compile(
    r"(?i)\b(?:and|e),? (?:also |também )?(?:was|were|did|is|has|have|does|foi|se|teve|houve)\b"
)
_SHORTEST_REMARK = 6  # words: a shorter statement may well be a condition
_LONGEST_CONDITION = 9  # words, of one that opens as conditions do: "Com o dólar acima de…"


def split(message: str, tokens: Sequence[Token]) -> list[Clause]:
    """A statement is joined to a question, so that its words are accounted for, or is a remark."""
    questions: list[Clause] = []
    remarks: list[Clause] = []
    waiting: Clause | None = None
    sentences = [each for each in _sentences(message, tokens) if each.tokens]
    for place, sentence in enumerate(sentences):
        is_followed = any(map(_asks, sentences[place + 1 :]))
        if not _asks(sentence, is_followed=is_followed) and (is_followed or questions):
            if _is_remark(sentence, leads=is_followed):
                (remarks if is_followed or not questions else questions[-1].remarks).append(
                    sentence
                )
            elif is_followed:
                waiting = _joined(waiting, sentence)
            else:
                questions[-1] = _joined(questions[-1], sentence)
            continue
        whole = _joined(waiting, _without_remarks(_without_preface(sentence, remarks), remarks))
        if remarks and _leans_on(whole, remarks[-1]):
            whole = _joined(_as_background(_without_remarks(remarks.pop(), remarks)), whole)
        first, *others = _questions(whole)
        questions += [replace(first, remarks=remarks), *others]
        waiting, remarks = None, []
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
    is_item = bool(set(edges) & set("+;/")) or (sentence.tokens[0].tied("e") and not is_followed)
    is_whole = sentence.has(*_MEASURES) and sentence.has(*_CONTENT) and not _restricts(sentence)
    if sentence.is_question or (is_item and is_whole):
        return True
    if set(edges) & set("+;/") and sentence.has(*TOPICS):
        return True
    if is_followed and sentence.has(*STRANGE, "personal", "request"):
        return False
    if sentence.tokens[0].is_a("what", "who", "count") and not _restricts(sentence):
        return True
    if sentence.start and not sentence.has(*TOPICS, *PROSE, "quote", "say", "document"):
        return False  # "Quero saber quando entrou no radar."
    if _restricts(sentence) and not sentence.has("count", "list", "request", "what"):
        return False
    is_put = any(t.is_a(*_OPENERS) and not t.is_a("when", "how") for t in sentence.tokens)
    return (
        sentence.has("request")
        or sentence.tokens[0].is_a(*_OPENERS)
        or sentence.tokens[-1].is_a(*_OPENERS)
        or (is_put and (not is_followed))
    )


def _restricts(clause: Clause) -> bool:
    """ "Caso…" restricts where it opens a phrase, and not in "como caso de comparação"."""
    opens = any(
        not clause.before(t).is_a("how", *STRANGE) or t.tied(",") for t in clause.all("restrict")
    )
    return opens or clause.has("except", "advice") or bool(_ONLY.search(clause.text))


def _is_remark(sentence: Clause, *, leads: bool) -> bool:
    """A statement about the asker, or a full sentence of background that restricts nothing."""
    if _restricts(sentence):
        return False
    denied = (sentence.after(token, "personal") for token in sentence.all("not"))
    is_denied = any(token is not NOTHING and not token.tied(",") for token in denied)
    conditions = [t for t in sentence.all(*COMPARING, "or_so", *DECISIONS) if not t.is_a("attend")]
    if not leads and (is_denied or conditions):
        return False
    least = _LONGEST_CONDITION + 1 if _PREPOSITION.match(sentence.text) else _SHORTEST_REMARK
    is_full = len(sentence.text.split()) >= least and sentence.has(*STRANGE)
    return is_full or sentence.has("personal", "request")


def _leans_on(question: Clause, remark: Clause) -> bool:
    """Whether it reads "Onde está?" or "Quantas dessas…?", which mean nothing alone."""
    if remark.has("quote") and question.has("word", "say"):
        return False
    if not question.has(*TOPICS, *STRANGE, "guidance", "summary", "quote", "new", "still"):
        return True
    lendable = ("office", "length", "cycle", "meeting", "month", "new", "still", "say", "nothing")
    pointed_at = (question.after(token) for token in question.all("that"))
    return any(not noun.is_a(*lendable) and noun.follows() for noun in pointed_at)


def _as_background(remark: Clause) -> Clause:
    return replace(remark, tokens=[replace(token, background=True) for token in remark.tokens])


def _without_preface(sentence: Clause, remarks: list[Clause]) -> Clause:
    """Take out "Estou curioso sobre a crise:", if what follows needs nothing from it."""
    tokens, message = sentence.tokens, sentence.message
    colons = [
        n for n in range(1, len(tokens)) if ":" in message[tokens[n - 1].end : tokens[n].start]
    ]
    if not colons:
        return sentence
    head, tail = _cut(sentence, colons[:1])
    is_chat = head.has("personal", "request") or _PURPOSE.search(head.text)
    is_named = any(token.is_a(*STRANGE) and token.text.istitle() for token in head.tokens[1:])
    may_narrow = is_named or head.has(*DECISIONS, "number", "month")
    stands_alone = tail.has(*TOPICS, "quote") and (tail.has("number", "quote") or not may_narrow)
    is_asking = head.has("quote", "count") or (head.has("what") and not tail.has(*_OPENERS))
    if not (is_chat and stands_alone) or _restricts(head) or is_asking:
        return sentence
    remarks.append(head)
    return replace(tail, continues=False)


def _without_remarks(sentence: Clause, remarks: list[Clause]) -> Clause:
    """Take out "para um slide que estou montando," and all that leads up to "queria saber"."""
    pieces = _pieces(sentence)
    asides = [p for n, p in enumerate(pieces) if _is_aside(p, pieces[:n], pieces[n + 1 :])]
    kept = [token for piece in pieces if piece not in asides for token in piece.tokens]
    if not kept:
        return sentence
    remarks += [piece for piece in asides if not piece.only("personal", *FRAME)]
    return replace(sentence, tokens=kept, skipped=[(piece.start, piece.end) for piece in asides])


def _is_aside(piece: Clause, earlier: Sequence[Clause], later: Sequence[Clause]) -> bool:
    if _restricts(piece):
        return False
    is_idle = not piece.has(*TOPICS, *_OPENERS, "month", "number", "quote", "document")
    if earlier:  # "em 2012, que foi atípico, …" says what the year was, and narrows nothing
        is_gloss = later and earlier[-1].tokens[-1].is_a("number") and _GLOSS.match(piece.text)
        return is_idle and bool(is_gloss or piece.has("personal") or _is_preface(piece))
    if piece.has("what", "quote") or not later:
        return False
    is_purpose = bool(_PURPOSE.search(piece.text)) and not piece.has("number", "month")
    is_chat = piece.has("personal") and not piece.has("count")
    is_chat &= is_idle or later[-1].has("request", *_OPENERS)
    return is_purpose or is_chat or (is_idle and _is_preface(piece))


def _is_preface(piece: Clause) -> bool:
    return piece.has("request", "help") and piece.message[piece.end : piece.end + 1] == ":"


def _pieces(sentence: Clause) -> list[Clause]:
    """Between its commas; but all that comes before "queria saber" or a colon is one piece."""
    tokens, message = sentence.tokens, sentence.message
    starts = [
        n for n, token in enumerate(tokens) if n and (token.tied(",") or token.is_a("request"))
    ]
    marked = [
        n
        for n in starts
        if tokens[n].is_a("request") or ":" in message[tokens[n - 1].end : tokens[n].start]
    ]
    starts = [n for n in starts if n >= min(marked, default=0)]
    return _cut(sentence, starts)


def _cut(sentence: Clause, starts: Sequence[int]) -> list[Clause]:
    tokens, clauses = sentence.tokens, []
    for first, stop in pairwise([0, *starts, len(tokens)]):
        start = tokens[first - 1].end if first else sentence.start
        end = tokens[stop - 1].end if stop < len(tokens) else sentence.end
        skipped = [span for span in sentence.skipped if start <= span[0] < end]
        piece = replace(sentence, tokens=tokens[first:stop], start=start, end=end, skipped=skipped)
        clauses.append(replace(piece, continues=bool(first), remarks=[]))
    return clauses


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
    return _cut(sentence, starts)


def _opens_another(sentence: Clause, so_far: Sequence[Token], token: Token) -> bool:
    gap = sentence.message[so_far[-1].end : token.start]
    has_asked = any(each.is_a(*_MEASURES) for each in so_far)
    if token.is_a(*_OPENERS) or (
        token.is_a("meeting", "length") and token.tied("que") and token.tied("em")
    ):
        is_listed = (
            token.tied(",")
            and ":" not in gap
            and any(t.is_a(*_OPENERS) and not t.is_a("when", "where", "whether") for t in so_far)
        )
        if token.tied("e") or (is_listed and not token.is_a("how", "when")):
            return True
    is_next_item = (
        token.tied(",") and token.tied("e") and token.is_a(*STRANGE) and token.text.istitle()
    )
    is_next_item |= token.tied(",") and token.tied("e") and token.is_a("meeting")
    if has_asked and (is_next_item or _AUXILIARY.search(gap)):
        return True
    is_in_range = any(t.is_a("between") for t in so_far) and not any(
        t.tied("e") for t in so_far[1:]
    )
    if not token.tied("e") or is_in_range or so_far[-1].is_a("order", "ordinal"):
        return False
    has_asked |= token.is_a("ordinal") and so_far[0].is_a("field")  # "tamanho de X e último Y"
    return (has_asked and token.is_a(*_MEASURES)) or _is_other_figure(so_far, token)


def _is_other_figure(so_far: Sequence[Token], token: Token) -> bool:
    """Whether it reads "a decisão e a projeção", which no one table answers."""
    if any(t.is_a("focus", "say", "reading", "why", "scenario", "changed") for t in so_far):
        return False
    named = [family for family in _FAMILIES if any(t.is_a(*family) for t in so_far)]
    return bool(named) and any(token.is_a(*family) for family in _FAMILIES if family not in named)
