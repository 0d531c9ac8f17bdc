"""Questions about the use of some words: "ainda fala em X?", "isso é novo?", "quando saiu?"."""

import re

from knowledge.index.terms import words
from knowledge.queries.mentions import is_ever_used
from knowledge.queries.model import Pick, Query, Scope
from knowledge.questions.asks import Basis
from knowledge.questions.computed.conditions import read_conditions
from knowledge.questions.computed.draft import Draft, one_or_many
from knowledge.questions.computed.reading import Attempt, finished
from knowledge.questions.times.moments import Context
from knowledge.questions.times.scopes import place
from knowledge.questions.words.kinds import ASKING, BOUNDS, FRAME, MOVES, PROSE, STRANGE
from knowledge.questions.words.tokens import NOTHING, Clause, Token, use
from knowledge.search import glossary
from knowledge.text import fold

_SPOKEN = ("say", "document", "texts", "word", "literally")
_OF_USE = ("still", "new", "enter", "leave", "begin", "since_when", "count", "ordinal", "whenever")
_AROUND = (
    *(*FRAME, *_SPOKEN, *_OF_USE, *BOUNDS, "time", "that", "governor", "group", "series:meetings"),
    *("not", "or", "total", "duration", "streak", "personal", "reach"),
)
_ACROSS = ("when", "where", "what", "count", "ordinal", "list", "since_when", "whenever", "all")
_CITED = re.compile(r"(?i)ad[oa]s?$")  # "o desemprego citado na ata?" asks for the figure
_IN_MANY = re.compile(r"(?i) em qua(?:is|ntas|ntos) ")
_KINDS_OF_SENTENCE = ("guidance", "risks", "upside_risk", "downside_risk")  # in whatever words
_HAS = re.compile(r"(?i)\b(?:tem|tinha|have) (?!alg|any|some)")
_LONGEST_UNQUOTED = 6  # words; more is a description of a sentence
_SHORTEST_WORD = 4  # letters; a shorter one at a phrase's edge is taken for grammar


def asks_about_words(clause: Clause) -> bool:
    """Whether it is put as a question of when or whether, rather than of what was said."""
    is_kept = clause.has("quote") and clause.has("still", "new", "leave", "enter", "direction:hold")
    if clause.has("why", "how", "summary") or (
        clause.has("changed:text", "evolve") and not is_kept
    ):
        return False
    if _asks_what(clause):
        return False
    if clause.has("quote", "word", "literally"):
        return True
    documents = clause.all("document", "texts", "meeting")
    is_listed = any(t.plural or t.text == "minutes" for t in documents) and clause.has(
        "what", "list", "all"
    )
    is_dated = clause.has(*_OF_USE) or is_listed or _asks_ever(clause)
    return is_dated and (clause.has(*_SPOKEN) or bool(clause.documents))


def asks_if_it_is_there(clause: Clause) -> bool:
    """Whether it reads "a ata cita X?", where X may be the very words or else a subject."""
    is_open = clause.has(*ASKING, *PROSE, "changed", "evolve", "or")
    is_open |= any(token.tied("que") for token in clause.tokens[:1])
    is_open |= len(clause.all("time")) > 1 or any(_CITED.search(t.text) for t in clause.all("say"))
    is_said = clause.has("say") or _HAS.search(clause.text)
    return bool(clause.is_question and is_said and clause.documents and not is_open)


def read_phrase(clause: Clause, context: Context, base: Query | None = None) -> Attempt | None:
    """None if the words are no phrase that a document could have. `base` may give the phrase."""
    clause = clause.copy()
    inherited = [] if base is None or clause.has(*STRANGE) else [*map(str, base.keyed("phrase"))]
    forms = _quoted(clause) if clause.has("quote") else _unquoted(clause, context) or inherited
    if not forms:
        return None
    draft = Draft(clause, context, "mentions", is_history=True)
    draft.require(NOTHING, "phrase", "=", one_or_many(forms))
    for token in clause.all("governor"):
        draft.require(token, "president", "=", token.value)
    for token in clause.all("direction:hold"):  # "mantiveram o X?"
        token.kind = "still"
    if len(clause.all("time")) > 1 and clause.take("changed", "versus"):  # "contra a anterior"
        use(*(token for token in clause.all("time:relative") if token.value.shift == -1))
    is_across = _is_across(clause)
    is_history = is_across or _asks_ever(clause) or bool(draft.on("president"))
    placing = place(clause, clause.all("time"), context, across=is_history)
    draft.scope, draft.from_latest = placing.scope, placing.from_latest
    draft.conditions += [(clause.end, exclusion) for exclusion in placing.exclusions]
    _read_state(draft, is_across=is_across)
    _read_measure(draft, is_across=is_across)
    clause.take(*_SPOKEN, "still", "that", "total", "personal", "reach", "whenever", "series")
    if clause.had("phrase"):
        clause.take("prose", "field:outturn")  # "is it new wording?", "era de fato nova?"
    read_conditions(draft)
    if documents := [*map(str, clause.documents or (base.keyed("document") if base else ()))]:
        draft.require(NOTHING, "document", "=", one_or_many(documents))
    basis: Basis = "all" if draft.scope.is_open else "named"
    if draft.scope.is_open and not is_history:
        basis = "thread" if context.followed else "latest"
        draft.scope = Scope(meetings=context.followed[-1:] or (context.latest,))
    return finished(draft, basis)


def _asks_what(clause: Clause) -> bool:
    """Whether it reads "o que a ata diz…", rather than "qual ata diz…" or "what was the first…"."""
    sought = ("document", "texts", "meeting", "copom", "length", "time", "date")
    for token in clause.all("what"):
        after = clause.after(token)
        if token.tied("em") and clause.before(token, "since", "time").is_a("document"):
            continue  # "the statements in which…"
        is_direct = token.is_a("what:which") or not clause.message[token.end : after.start].strip()
        if not (after.is_a("ordinal", "nothing") or (after.is_a(*sought) and is_direct)):
            return True
    return False


def _asks_ever(clause: Clause) -> bool:
    if clause.has("time:meetings", "time:month", "time:day") and not clause.has(*BOUNDS, "onwards"):
        return False
    is_any = clause.reads("ever", "document", "meeting", "texts")
    return is_any or clause.has("ever:once", "ever:history")


def _is_across(clause: Clause) -> bool:
    opening = clause.tokens[0]
    is_which = opening.tied("que") and opening.is_a("meeting", "document", "copom")
    is_which |= any(
        clause.after(t).tied("que") and clause.after(t).is_a("say", "word", "quote")
        for t in clause.all("document")
    )
    is_first_here = clause.has("ordinal:1") and clause.has("time:meetings", "time:month")
    asking = [t for t in clause.all(*_ACROSS) if not (is_first_here and t.is_a("ordinal"))]
    if clause.has("new") and clause.has("time:meetings", "time:month"):  # "era nova quando…?"
        asking = [token for token in asking if token is opening or not token.is_a("when")]
    return is_which or bool(asking) or clause.has("series", "duration", "group")


def _read_state(draft: Draft, *, is_across: bool) -> None:
    clause = draft.clause
    for token in clause.all(
        "leave"
    ):  # "saiu em quantas atas" and "saiu pela primeira vez" appeared
        is_first = clause.has("ordinal:1") and token.text.lower() == "saiu"
        if is_first or _IN_MANY.match(clause.message, token.end):
            token.kind = "say"
    is_standing = clause.has("since_when", "duration")
    if clause.has("count") and clause.has("streak"):
        state = "used"
    elif clause.take("leave"):
        clause.take("since_when")
        state = "left"
    elif any(fold(token.text).startswith("inedit") for token in clause.all("new")):
        clause.take("new")
        state = "debut"
    elif clause.take("new", "enter", "begin", "since_when", "duration", "streak"):
        state = "entered"
    else:
        state = "debut" if not is_across and clause.take("ordinal:1") else "used"
    said = (token for token in clause.tokens if token.is_a("say", "phrase"))
    is_denied = is_across and any(draft.signed("=", token) == "!=" for token in said)
    if is_denied and is_standing and state == "entered":  # "desde quando não fala em…?"
        state, is_denied = "left", False
    draft.is_unclear |= is_denied and state != "used"
    draft.require(NOTHING, state, "=", not is_denied)
    draft.pick = Pick(order="last") if is_standing else None


def _read_measure(draft: Draft, *, is_across: bool) -> None:
    clause = draft.clause
    draft.measure = "list" if is_across else "exists"
    if clause.is_question and clause.has("all", "each") and not clause.has(*ASKING, "series"):
        draft.measure = "every"
    if ordinals := clause.take("ordinal"):
        nth = int(ordinals[0].value)
        draft.pick = Pick(order="first" if nth > 0 else "last", nth=abs(nth))
    elif clause.has("when", "what") and clause.take("until"):
        draft.pick = Pick(order="last")
    for token in clause.take("count"):
        draft.measure = "streak" if clause.take("streak") else "count"
        if clause.after(token).is_a("times") and (
            draft.is_one_meeting or clause.has("each", "series")
        ):
            draft.drop("used")
            draft.measure, draft.fields = "list", ["uses"]
    for token in clause.take("group"):
        draft.group_by, draft.measure = token.value, "count"


def _quoted(clause: Clause) -> list[str]:
    """Several quotations are one phrase's forms only if an "ou" joins them."""
    first, *others = clause.all("quote")
    joined = [token for token in others if clause.before(token).is_a("or")]
    use(*(clause.before(token) for token in joined))
    for token in use(first, *joined):
        token.kind = "phrase"
    return [token.text[1:-1].strip(" ,.…") for token in (first, *joined)]


def _unquoted(clause: Clause, context: Context) -> list[str]:
    """The one run of words that the question's frame leaves."""
    inner = [token for token in clause if not token.is_a(*_AROUND)]
    if all(token.is_a(*MOVES) and not clause.has("word") for token in inner):
        return []
    denial = clause.before(inner[0])  # "saiu o não hesitará"
    if (
        denial.is_a("not")
        and inner[0].follows()
        and clause.before(denial).is_a("say", "leave", "enter")
    ):
        inner.insert(0, denial)
    run, lead = clause.through(inner[0], inner[-1]), clause.before(inner[0])
    if lead.is_a("begin", "new") and clause.before(lead).is_a("say") and inner[0].follows():
        return []  # "discutiu o open finance": the word is the subject's own
    if any(token.is_a("document", "say", "time", "still") or token.tied(",") for token in run[1:]):
        return []
    for typed in _widenings(clause, inner[0], inner[-1]):
        if forms := _forms(typed, context, is_exact=clause.has("word", "literally")):
            clause.merge(inner[0], inner[-1], "phrase", typed).used = True
            return forms
    return []


def _widenings(clause: Clause, first: Token, last: Token) -> list[str]:
    """Filler has no token, but "período prolongado" needs its first word. Widest first."""
    core = clause.message[first.start : last.end]
    lead = clause.message[clause.before(first).end or clause.start : first.start].split()[-1:]
    tail = (
        clause.message[last.end : clause.after(last).start or clause.end].strip("?!., ").split()[:1]
    )
    lead, tail = ([word for word in side if len(word) > _SHORTEST_WORD] for side in (lead, tail))
    options = dict.fromkeys(" ".join([*a, core, *b]) for a in (lead, []) for b in (tail, []))
    return [typed for typed in options if len(typed.split()) <= _LONGEST_UNQUOTED]


def _forms(typed: str, context: Context, *, is_exact: bool) -> list[str]:
    """The words themselves or, for the desk's slang and English, the Copom's for the same thing."""
    folded = words(typed)
    entry, length = glossary.look_up(folded) or (None, 0)
    is_slang = entry and length == len(folded) and fold(typed) not in map(fold, entry.wordings)
    if (
        entry
        and length == len(folded)
        and not is_exact
        and (entry.role in _KINDS_OF_SENTENCE or (entry.table == "policy" and is_slang))
    ):
        return []
    if entry and is_slang and not is_exact:
        is_used = any(is_ever_used(context.corpus, wording) for wording in entry.wordings)
        return [*entry.wordings] if is_used and not entry.role else []
    if is_exact:
        return [typed] if len(folded) == 1 or is_ever_used(context.corpus, typed) else []
    other_number = typed.removesuffix("s") if typed.endswith("s") else f"{typed}s"
    return [form for form in (typed, other_number) if is_ever_used(context.corpus, form)]
