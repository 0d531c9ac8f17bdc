"""Whether a question searches every meeting, compares two, or follows a subject through time."""

import re

from knowledge.questions.asks import (
    Ask,
    Search,
)
from knowledge.questions.words.kinds import STRANGE
from knowledge.questions.words.tokens import NOTHING, Clause, Token

_IS_THERE = re.compile(r"(?i)(?:(?:is|are) there|has|have) ")
_FIND = re.compile(
    r"(?i)\b(?:(?:is|was|are|were) there|find|lembro|remember|(?:ach|procur|busc|localiz)[aeo]r?)\b"
)
_MEETINGS_A_YEAR = 8


def is_searching(clause: Clause) -> bool:
    """With no meeting named, "quando falou…" and "em que ata…" mean all of them."""
    if _IS_THERE.match(clause.text) and not clause.has("time", "still"):
        return True
    for token in clause:
        before, after = clause.before(token, "copom"), clause.after(token)
        stands_out = before.is_a("nothing", "request") or token.tied(",", "e") or after is NOTHING
        if token.is_a("when", "where", "since_when") and stands_out:
            return True
        if token.is_a("document", "meeting", "texts", "length:365", "prose") and _is_sought(
            clause, token
        ):
            return True
        if token.is_a("ever:once") or (token.is_a("times") and before.is_a("ordinal")):
            return True
    return False


def _is_sought(clause: Clause, noun: Token) -> bool:
    """Whether it reads "qual ata", "em que reunião", "alguma ata" or "o trecho em que"."""
    before = clause.before(noun, "copom")
    lead = clause.message[before.end or clause.start : noun.start].lower().split()
    if noun.is_a("prose"):
        return clause.after(noun, "copom").tied("que") or clause.after(noun).is_a("where", "say")
    is_defined = clause.after(noun).is_a("where") or clause.after(noun, "copom").tied("que")
    if (
        is_defined
        and (clause.has("request") or _FIND.search(clause.text))
        and not before.is_a("ordinal", "time")
    ):
        return not clause.has("time")
    if before.is_a("ordinal") and before.tied("em"):  # "na primeira reunião da pandemia"
        return False
    if before.is_a("what:which", "ever", "count", "ordinal", "list"):
        return noun.adjacent or before.is_a("what:which")
    return (before.is_a("what") and not lead) or lead[-1:] in (["que"], ["em"], ["numa"], ["tem"])


def is_comparing(clause: Clause, previous: Ask | None) -> bool:
    points = clause.all("time:meetings", "time:month", "time:relative", "time:day")
    is_pair = len(points) > 1 or len(clause.documents) > 1 or any(t.value.shift < 0 for t in points)
    if clause.has("why") and not is_pair:
        return False
    if any(_is_of_the_text(clause, token, is_pair=is_pair) for token in clause.all("changed")):
        return True
    moved = ("new", "enter", "leave")
    asks_what = any(
        clause.after(t, "copom", "document").is_a(*moved)
        for t in clause.all("what", "ever", "that")
    )
    is_new = any(
        not clause.after(t).follows() or clause.after(t).is_a("reading") for t in clause.all("new")
    )
    was_said = (
        isinstance(previous, Search)
        and clause.has("that")
        and clause.has("ever:once", "time:relative")
    )
    return asks_what or is_new or was_said or (is_pair and clause.has("versus", *moved, "not"))


def _is_of_the_text(clause: Clause, change: Token, *, is_pair: bool) -> bool:
    """Rather than "a mudança da meta", or a change that the Copom spoke of."""
    owner = clause.after(change)
    is_reported = any(token.start < change.start for token in clause.all("say", "guidance"))
    is_between_things = owner.is_a("between") and clause.after(owner).is_a(*STRANGE)
    is_an_event = change.text.lower().startswith(("what happened", "o que "))
    if not is_pair and (is_an_event or is_between_things or (is_reported and change.tied("de"))):
        return False
    if change.is_a("changed:noun") and not is_pair:
        return not (
            is_reported or (owner.is_a(*STRANGE, "index", "field") and owner.tied("de", "em"))
        )
    return not change.is_a("changed:figure") or (clause.has("how") and is_pair)


def is_evolving(
    clause: Clause, times: list[Token], named: list[int], *, comparing: bool, searching: bool
) -> bool:
    is_wide = any(t.is_a("time:year", "time:span", "time:cycle", "time:quarter") for t in times)
    is_wide |= clause.had("since", "onwards") and len(named) > 2
    if clause.has("evolve"):
        is_turn = searching and not is_wide and len(clause.all(*STRANGE, "say", "reading")) > 2
        return not is_turn and (is_wide or not 0 < len(named) <= 2)
    is_path = clause.has("over", "series", "summary", "changed") or (
        clause.has("prose") and not clause.has("say")
    )
    # Over more than a year, all but a plain "o que disse" or "qual ata" is a story.
    is_plain = (
        searching
        or clause.has("why", "how_much", "ever")
        or (clause.has("what") and clause.has("say"))
    )
    is_path |= len(named) > _MEETINGS_A_YEAR and (clause.has("how") or not is_plain)
    came_or_went = (
        searching and clause.has("enter", "leave") and not clause.has("say", "copom", "ever")
    )
    is_revised = clause.has("field:revision", "changed", "direction")
    came_or_went |= clause.has("when") and clause.reads("begin", "say")
    came_or_went |= clause.has("since_when") and clause.has("same")
    came_or_went |= searching and clause.has("field:neutral_rate") and is_revised
    return (is_wide and (comparing or is_path)) or came_or_went
