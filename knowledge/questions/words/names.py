"""What a question's unknown words name: a member, or a subject that the search's glossary has."""

from collections.abc import Mapping

from knowledge.facts.corpus import Corpus
from knowledge.facts.members import Member
from knowledge.index.terms import words
from knowledge.queries.mentions import is_ever_used
from knowledge.questions.words.tokens import Clause, Token
from knowledge.search import glossary
from knowledge.search.spelling import corrected

_SHORTEST_NAME = 3
_ROLES = {"guidance": "guidance", "rationale": "why"}


def read_names(clause: Clause, corpus: Corpus) -> None:
    for token in clause:
        if token.is_a("unknown") and not _read_member(clause, token, corpus):
            _read_subject(clause, token)


def has_presided(name: str, corpus: Corpus) -> bool:
    return name in corpus.derived(_governors)


def _read_member(clause: Clause, first: Token, corpus: Corpus) -> bool:
    """A surname, a first name or several, if only one member has them all."""
    named, last = _bearers(first, corpus), first
    while (further := clause.after(last)).follows("de"):
        if not (narrowed := named & _bearers(further, corpus)):
            break
        named, last = narrowed, further
    if last is first and len(first.text) < _SHORTEST_NAME:
        return False  # only as in "Le Grazie"
    typed = set(words(clause.message[first.start : last.end]))
    preferences = [
        [m for m in named if has_presided(m.short, corpus) and not clause.has("vote", "side")],
        [m for m in named if typed <= set(words(m.short))],
        list(named),
    ]
    chosen = next(filter(None, preferences), [])
    if len(chosen) == 1:
        clause.merge(first, last, "member", chosen[0].short)
    return len(chosen) == 1


def _read_subject(clause: Clause, token: Token) -> None:
    entry, _ = glossary.look_up(words(clause.message[token.start : clause.end])) or (None, 0)
    if entry and entry.table != "wording":
        token.kind = _ROLES.get(entry.role or "", "subject")


def _bearers(token: Token, corpus: Corpus) -> frozenset[Member]:
    word = "".join(words(token.text))
    printed = corpus.printed_names
    if corrected(word, printed) not in printed:
        return frozenset()
    names = corpus.derived(_names)
    is_a_word = word not in names and is_ever_used(corpus, word)  # "fraco" is no slip for Franco
    return frozenset() if is_a_word else names.get(corrected(word, names), frozenset())


def _names(corpus: Corpus) -> Mapping[str, frozenset[Member]]:
    members = corpus.roster.members
    spelt = {member: set(words(" ".join(member.spellings))) for member in members}
    return {
        word: frozenset(member for member in members if word in spelt[member])
        for each in spelt.values()
        for word in each
    }


def _governors(corpus: Corpus) -> frozenset[str]:
    return frozenset(g.short for m in corpus.meetings if (g := corpus.roster.governor(m)))
