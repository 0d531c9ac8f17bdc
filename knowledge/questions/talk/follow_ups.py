"""How a question leans on what came before it: in its own message, or in the conversation."""

from knowledge.queries.meetings import cycle_rows
from knowledge.queries.model import Query
from knowledge.questions.asks import Ask, Declined, Excerpt, Part, Preview
from knowledge.questions.talk.setting import MEASURES, THEM, Setting
from knowledge.questions.times.cycles import cycle_at
from knowledge.questions.times.moments import Context
from knowledge.questions.times.scopes import place
from knowledge.questions.words.kinds import (
    ACROSS,
    BOUNDS,
    DECISIONS,
    FRAME,
    MOVES,
    PROSE,
    STRANGE,
    TOPICS,
    VOTING,
)
from knowledge.questions.words.tokens import Clause

_WHERE = ("time", "governor", "versus", "that", "document", *BOUNDS)
_WHOLE = (
    *(*MOVES, "cycle", "time:cycle", "member", "field", "decision", "quote", "say", "surprise"),
    *("side", "office", "who", "meeting", "focus"),
)
_OF_A_DECISION = {"rate", "size", "step", "expected", "surprise"}


def is_a_tail(clause: Clause, previous: Ask | None) -> bool:
    """Whether it asks only what the answer before it tells anyway: "e quando?"."""
    if not isinstance(previous, Query):
        return clause.only(*FRAME, "that", "say", "reach") and not clause.has("decision")
    is_of_one = len(previous.scope.meetings) == 1
    is_decision = previous.table == "meetings" and _OF_A_DECISION.issuperset(previous.fields)
    told = {
        ("field:size", "field:rate", "reach", "end", "decision"): is_decision,
        ("say",): previous.table == "mentions",
        ("vote",): previous.table == "votes" or bool(previous.keyed("unanimous")),
        ("who",): is_of_one and bool(previous.keyed("unanimous") or "tally" in previous.fields),
        ("count",): previous.table == "votes" or previous.measure == "exists",
        ("ordinal:1", "reach"): bool(previous.pick and previous.pick.order.endswith("est")),
        ("focus", "expect", "leave", "governor", "number:2"): is_of_one
        and bool({"expected", "surprise"} & {*previous.named_fields}),
    }
    shown = [kind for kinds, is_told in told.items() if is_told for kind in kinds]
    is_figure = (
        previous.table in ("focus", "projections")
        and previous.measure == "list"
        and not (previous.pick and previous.pick.order.endswith("est"))
    )
    if (is_figure and clause.has("how_much")) or (clause.has("decision") and not is_decision):
        return False
    return clause.only(*FRAME, *shown, "that", "length", "personal", "both", "total")


def hangs_on(clause: Clause) -> bool:
    """Whether it has no time or person of its own, and so shares the fate of the one before."""
    if clause.only(*FRAME, "time") and all(time.value.from_latest for time in clause.all("time")):
        return True  # "quando foi o último?"
    return not clause.has("time", "member", "governor", "quote", "ordinal", "order", "ever")


def leans(clause: Clause, setting: Setting) -> bool:
    """Whether it edits the ask before it, rather than asking a whole question of its own."""
    previous = setting.previous
    if previous is None or not clause.tokens:
        return False
    opens = clause.tokens[0].tied("e") or clause.tokens[0].is_a("follow", "restrict")
    opens |= clause.text.lower().startswith(("só ", "so ", "apenas ", "somente ", "only ", "just "))
    has_head = clause.has(*(kind for kind in TOPICS if kind != "governor"), "quote", "say")
    if not isinstance(previous, Query):
        has_subject = any(not token.is_a("why") for token in clause.all(*STRANGE, *PROSE))
        return opens or clause.has("that") or not (has_head or has_subject)
    if clause.has(*PROSE) or (clause.has("say") and previous.table != "mentions"):
        return False
    if clause.has("that") and clause.has(*ACROSS, "what:which"):
        return True
    if setting.earlier and THEM.search(clause.text):
        return True
    is_of_many = not previous.scope.is_open and len(previous.scope.meetings) != 1
    if is_of_many and clause.has("who") and clause.only("who", *VOTING, "unanimous"):
        return True  # "e quem divergiu?"
    if clause.has("or") and clause.only("direction", "or"):
        return True  # "subiu ou caiu?"
    if _stands_alone(clause, setting):
        return False
    if opens and previous.measure == "count" and clause.only("count", "direction", *FRAME):
        return True  # "e quantos cortes?"
    if clause.has("what", "when", "who", "list", "duration", "since_when", *MEASURES, "ordinal"):
        return not clause.has(*_WHOLE) or (
            clause.has("begin", "end") and not clause.has(*DECISIONS)
        )
    narrows = len(previous.scope.meetings) != 1 and not clause.has(
        "time", "ever", "field", "decision", "quote"
    )
    return opens or narrows or not (has_head or clause.has(*STRANGE))


def _stands_alone(clause: Clause, setting: Setting) -> bool:
    """With its own years, its own member's record, or as "… e quantos rachas?"."""
    has = clause.has
    is_dated = has(*_WHOLE, "unanimous") and any(
        t.start < clause.end for t in clause.all("time:cycle", "time:year")
    )
    if is_dated and (setting.earlier or has("ever:some", "how_much")):
        return True
    counted = (clause.after(token) for token in clause.all("count"))
    if setting.earlier and any(noun.is_a("unanimous") and noun.adjacent for noun in counted):
        return True
    return has("member") and has("ever:once") and has(*VOTING, "unanimous")


def moved(clause: Clause, setting: Setting) -> Part | None:
    """The ask before it again, somewhere else, if the follow-up says only where."""
    previous, context, times = setting.previous, setting.context, clause.all("time")
    if not (
        clause.has("time", "governor", "document") and clause.only(*_WHERE, *FRAME)
    ) or clause.has("decision", "when", "date"):
        return None
    if previous is None:
        is_lost = [t.value.form for t in times] == ["relative"] and not context.followed
        return Part(clause.text, Declined("nothing_to_follow")) if is_lost else None
    if isinstance(previous, Query):
        return None
    is_bare = [time.value.marked for time in times if time.value.shift] == [False]
    if isinstance(previous, Excerpt) and is_bare:  # "e o seguinte?" is the next paragraph
        paragraph = previous.paragraph + times[0].value.shift
        return Part(clause.text, previous.model_copy(update={"paragraph": paragraph}), "thread")
    placing = place(clause, times, context, across=False)
    changes: dict[str, object] = {"scope": placing.scope} if times else {}
    changes |= {} if isinstance(previous, Preview) else {"documents": setting.documents}
    return Part(clause.text, previous.model_copy(update=changes), "named", placing.from_latest)


def name_another_cycle(clause: Clause, previous: Query, context: Context) -> None:
    """After a question about a cycle, "e o de 2013?" and "o que começou em 2019" are cycles too."""
    cycle = next(
        (r for r in cycle_rows(context.corpus) if r.meetings == previous.scope.meetings), None
    )
    times = clause.all("time:year", "time:month")
    is_the_one = "one" in clause.text.lower().split()
    if (
        cycle is None
        or len(cycle.meetings) == 1
        or not times
        or not (times[0].tied("de") or is_the_one or clause.has("begin", "end"))
    ):
        return
    verb = next((token.kind for token in clause.take("begin", "end")), "")
    moment = cycle_at(str(cycle["direction"]), times[0].value, times[-1].value, verb, context)
    clause.merge(times[0], times[-1], "time", moment)
    clause.take("what", "how_much")
