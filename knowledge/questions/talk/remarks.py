"""What an asker says around a question. It is set aside, and named, unless it may narrow it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from knowledge.questions.words.kinds import (
    COMPARING,
    DECISIONS,
    FRAME,
    MOVES,
    NOUNS,
    OPENERS,
    PROSE,
    STRANGE,
    TOPICS,
)
from knowledge.questions.words.lexicon import is_past_tense
from knowledge.questions.words.tokens import NOTHING, Clause

# Small words that have no token of their own.
_ONLY = re.compile(
    r"(?i)\b(?:s[óo]|somente|apenas|exclusivamente|only|just)\b"
    r"(?! me | para | rem| recall| lembro| want| need)"
    r"|\b(?:assum|sup[oô])\w+"
)
_PURPOSE = re.compile(
    r"(?i)(?:^|, )\s*(?:s[óo] )?(?:para (?:eu|uma?|fins|efeitos?|p[ôo]r|\w+[aei]r)|como contraponto"
    r"|for (?:an?|my|our)|to \w+"
    r"|uma? (?:d[úu]vida|curiosidade|pergunta))\b"
)
_GERUND = re.compile(r"(?i)\W*(?!quando|segundo|during)\w+(?:ndo|ing) ")
_PREPOSITION = re.compile(
    r"(?i)\s*(?:em|n[ao]s?|com|para|d[aeo]s?|sob|durante|quando|in|on|with|for|during|when|among)\b"
)
_PLACE = re.compile(r"(?i)\s*(?:em|n[ao]s?|in|on|at) ")
_GLOSS = re.compile(
    r"(?i)[\s,(]*(?:que (?:foi|foram|eram?|[ée])|which (?:was|were|is)|marcad[oa]|aquel[ae] "
    r"|that (?:meeting|one)|(?:um |o )?ano d|(?:an?|the) year)"
)
_COUNTED = (*MOVES, *NOUNS, "times", "unit", "length")
_SHORTEST_REMARK = 6  # words: a shorter statement may well be a condition
_LONGEST_CONDITION = 9  # words, of one that opens as conditions do: "Com o dólar acima de…"


def restricts(clause: Clause) -> bool:
    """ "Considerando…" does where it opens a phrase, but not in "estou considerando…"."""
    opens = any(
        token is clause.tokens[0] or token.tied(",", "e") for token in clause.all("restrict")
    )
    return opens or clause.has("except", "advice") or bool(_ONLY.search(clause.text))


def is_remark(sentence: Clause, question: Clause | None) -> bool:
    """A statement about the asker, or a full sentence of background. `question` may follow it."""
    is_restated = question and question.has("except") and sentence.has("except")
    if restricts(sentence) and not is_restated:
        return False
    denied = (sentence.after(token, "personal") for token in sentence.all("not"))
    is_denied = any(token is not NOTHING and not token.tied(",") for token in denied)
    conditions = [t for t in sentence.all(*COMPARING, "or_so", *DECISIONS) if not t.is_a("attend")]
    if not question and (is_denied or conditions):
        return False
    least = _LONGEST_CONDITION + 1 if _PREPOSITION.match(sentence.text) else _SHORTEST_REMARK
    has_verb = any(is_past_tense(token.text) for token in sentence)
    is_full = len(sentence.text.split()) >= least
    is_full &= has_verb or sentence.has(*STRANGE, *PROSE, "say")
    return is_full or sentence.has("personal", "request")


def leans_on(question: Clause, remark: Clause) -> bool:
    """Whether it reads "Onde está?" or "Quantas dessas…?", which mean nothing alone."""
    if remark.has("quote") and question.has("word", "say", "next"):
        return question.has("next")
    if not question.has(*TOPICS, *STRANGE, "guidance", "summary", "quote", "new", "still"):
        return True
    is_reported = remark.has("copom", "document") and remark.has("say", "reading")
    if is_reported and not (remark.has("personal") or question.has(*TOPICS, "quote", "word")):
        return True
    if question.has("count") and not question.has(*_COUNTED):
        return remark.has(*DECISIONS)  # "Quantos foram unânimes?"
    lendable = ("office", "length", "cycle", "meeting", "month", "new", "still", "say", "document")
    pointed_at = (question.after(token) for token in question.all("that"))
    return any(not noun.is_a(*lendable) and noun.follows() for noun in pointed_at)


def without_preface(sentence: Clause, remarks: list[Clause]) -> Clause:
    """Take out "Estou curioso sobre a crise:", if what follows needs nothing from it."""
    if not (colons := sentence.places_after(":")):
        return sentence
    head, tail = sentence.cut(colons[:1])
    is_long = len(head.text.split()) >= _SHORTEST_REMARK
    is_musing = _GERUND.match(head.text) and (is_long or not head.has(*TOPICS, *COMPARING))
    is_chat = is_musing or _opens_with_chat(head)
    is_named = any(token.is_a(*STRANGE) and token.text.istitle() for token in head.tokens[1:])
    may_narrow = is_named or head.has(*DECISIONS, "number", "month")
    stands_alone = tail.has(*TOPICS, "quote") and (tail.has("number", "quote") or not may_narrow)
    is_asking = head.has("quote", "count") or (head.has("what") and not tail.has(*OPENERS))
    if not (is_chat and stands_alone) or restricts(head) or is_asking:
        return sentence
    remarks += [] if head.only(*FRAME, "number") else [head]
    return replace(tail, continues=False)


def without_asides(sentence: Clause, remarks: list[Clause]) -> Clause:
    """Take out "para um slide que estou montando," and all that leads up to "queria saber"."""
    pieces = _pieces(sentence)
    asides = [p for n, p in enumerate(pieces) if _is_aside(p, pieces[:n], pieces[n + 1 :])]
    kept = [token for piece in pieces if piece not in asides for token in piece.tokens]
    if not kept:
        return sentence
    remarks += [piece for piece in asides if not piece.only("personal", *FRAME)]
    return replace(sentence, tokens=kept, skipped=[(piece.start, piece.end) for piece in asides])


def _opens_with_chat(clause: Clause) -> bool:
    """A phrase of unknown words before any word about the asker may be a condition."""
    commas = [place for place, token in enumerate(clause.tokens) if place and token.tied(",")]
    for piece in clause.cut(commas):
        if piece.has("personal", "request", "help") or _PURPOSE.search(piece.text):
            return True
        if piece.has(*STRANGE):
            break
    return False


def _pieces(sentence: Clause) -> list[Clause]:
    """Between its commas; but all that comes before "queria saber" or a colon is one piece."""
    places = [*enumerate(sentence.tokens)][1:]
    marked = [*sentence.places_after(":"), *(n for n, token in places if token.is_a("request"))]
    starts = (n for n, token in places if token.tied(",") or token.is_a("request"))
    return sentence.cut([n for n in starts if n >= min(marked, default=0)])


def _is_aside(piece: Clause, earlier: Sequence[Clause], later: Sequence[Clause]) -> bool:
    if restricts(piece):
        return False
    is_idle = not piece.has(*TOPICS, *OPENERS, "month", "number", "quote", "document")
    is_purpose = bool(_PURPOSE.search(piece.text))
    if earlier:  # "em 2012, que foi atípico, …" says what the year was, and narrows nothing
        is_gloss = earlier[-1].tokens[-1].is_a("number") and _GLOSS.match(piece.text)
        is_chat = piece.has("personal") or _is_preface(piece) or (later and is_purpose)
        return is_idle and bool(is_gloss or is_chat)
    says_where = _PLACE.match(piece.text) and piece.has("month", "number", "day")
    if piece.has("what", "quote") or says_where or not (later and _opens_with_chat(piece)):
        return False
    is_dated = piece.has("number", "month") and not piece.has(*STRANGE)
    is_chat = piece.has("personal") and not piece.has("count")
    is_asked_later = any(each.has("request", *OPENERS) for each in later)
    is_chat &= is_asked_later or (is_idle and (piece.is_question or not piece.has("meeting")))
    return (is_purpose and not is_dated) or is_chat or (is_idle and _is_preface(piece))


def _is_preface(piece: Clause) -> bool:
    return piece.has("request", "help") and piece.message[piece.end : piece.end + 1] == ":"
