"""What a question about the documents is about: its words, less those that say where to look."""

import re

from knowledge.questions.asks import Ask, Redline, Search, Timeline
from knowledge.questions.words.kinds import BOUNDS, FRAME, STRANGE, VALUED
from knowledge.questions.words.lexicon import lexicon
from knowledge.questions.words.tokens import Clause, Token
from knowledge.reply import Language
from knowledge.search.query import read_query
from knowledge.text import fold

_OF_A_CHANGE = (
    *("changed", "versus", "new", "enter", "leave", "evolve", "over", "edge", "series"),
    *("paragraph", "texts", "prose", "that", "personal", "how", "where", "when", "ever"),
)
_SUBJECTS = (
    *STRANGE,
    *VALUED,
    "reading",
    "guidance",
    "field",
    "focus",
    "expect",
    "quote",
    "step",
    "sign",
)
_PAUSES = re.compile(r"[ ,-]*([,:])(?:[ ,-]|$)+")
_QUARTERS = ("primeiro", "segundo", "terceiro", "quarto")


def subject_of(
    clause: Clause, times: list[Token], language: Language, previous: Ask | None, *, is_change: bool
) -> str:
    """Empty if it names nothing. A follow-up takes what it leaves unsaid from `previous`."""
    own = _own_subject(clause, times, language, is_change=is_change)
    if not isinstance(previous, Search | Timeline | Redline):
        return own
    if not own or clause.only("why", *FRAME, "that"):
        return f"{previous.subject} {own}".strip()
    opening = clause.tokens[0]
    if opening.tied("e") and opening.tied("de") and clause.only("direction"):  # "e os de baixa?"
        concepts = read_query(previous.subject, language, ()).concepts
        return f"{concepts[0].typed.split()[0]} {own.split(maxsplit=2)[-1]}" if concepts else own
    return own


def timeline_subject(clause: Clause, times: list[Token]) -> str:
    """All that may name it, with a comma for each cut. The timeline finds its subject in this."""
    cut = [*_placing(clause, times), *clause.all(*_OF_A_CHANGE, "summary")]
    spans = [(_with_leads(clause, token), token.end) for token in cut]
    return _PAUSES.sub(r"\1 ", clause.without(spans, gap=", ")).strip(" ,;:.?")


def _own_subject(clause: Clause, times: list[Token], language: Language, *, is_change: bool) -> str:
    cut = _placing(clause, times)
    cut += clause.all(*_OF_A_CHANGE, *(["say"] if clause.has("that") else [])) if is_change else []
    spans = [(_with_leads(clause, token), token.end) for token in cut]
    if is_change and (named := [token for token in clause.all(*_SUBJECTS) if token not in cut]):
        spans += [(clause.start, named[0].start), (named[-1].end, clause.end)]
    subject = clause.without(spans)
    for token in clause.all("time:quarter"):
        end = token.value.until
        subject = subject.replace(
            token.text, f"{_QUARTERS[end.month // 3 - 1]} trimestre de {end.year}"
        )
    idle = (*FRAME, "say", "that", "summary", "personal")
    is_named = clause.has("decision", "step") or any(
        t not in cut and not t.is_a(*idle) for t in clause
    )
    return subject if is_named and read_query(subject, language, ()).concepts else ""


def _placing(clause: Clause, times: list[Token]) -> list[Token]:
    bounds = [
        t for t in clause.tokens if t.used and t.is_a(*BOUNDS, "onwards", "governor", "versus")
    ]
    return [*times, *bounds, *clause.all("document", "request", "follow")]


def _with_leads(clause: Clause, token: Token) -> int:
    """Where a token starts, with the "na" or "in the" before it."""
    start, floor = token.start, clause.before(token).end or clause.start
    while (lead := clause.message[floor:start].split()) and _is_small(lead[-1]):
        start = clause.message.rindex(lead[-1], 0, start)
    return start


def _is_small(word: str) -> bool:
    known, folded = lexicon("pt"), fold(word)
    return folded in known.articles or known.links.get(folded) in (
        "de",
        "em",
        "a",
        "por",
        "from",
        "e",
    )
