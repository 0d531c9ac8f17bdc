"""A query as it is being read."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field

from knowledge.queries.fields import TableName, declared, fields_of
from knowledge.queries.model import Condition, Measure, Operator, Pick, Query, Scalar, Scope
from knowledge.questions.times.moments import Context
from knowledge.questions.words.kinds import COMPARING
from knowledge.questions.words.tokens import Clause, Token, use_if

LAST = 10**6
"""The place of the condition that `every` tests, which must come after all the others."""

_MAIN_FIELDS = {"projections": "projection", "focus": "median", "series": "outturn"}
_OPPOSITES: dict[Operator, Operator] = {
    "=": "!=",
    "!=": "=",
    ">": "<=",
    "<=": ">",
    "<": ">=",
    ">=": "<",
}


@dataclass
class Draft:
    clause: Clause
    context: Context
    table: TableName
    scope: Scope = Scope()
    is_range: bool = False
    from_latest: bool = False
    conditions: list[tuple[int, Condition]] = field(default_factory=list)  # by place in the text
    fields: list[str] = field(default_factory=list)
    measure: Measure | None = None
    group_by: str | None = None
    pick: Pick | None = None
    is_history: bool = False  # so with no meeting named, it means all of them
    is_unclear: bool = False  # it may have been misread
    lacks_period: bool = False  # it doesn't say what year its figures are for

    @property
    def where(self) -> list[Condition]:
        """The keys, then the others as they were said."""
        in_order = sorted(self.conditions, key=lambda c: (not declared()[c[1].field].key, c[0]))
        return [condition for _, condition in in_order]

    @property
    def tests(self) -> list[Condition]:
        """The conditions that may hold or not, rather than say whose rows are meant."""
        placing = ("president", "cycle", "year", "meeting", "peers")
        return [c for c in self.where if not declared()[c.field].key and c.field not in placing]

    @property
    def contradicts_itself(self) -> bool:
        """As "de 4 para 4,5" does if read as two levels, so that "none" would mislead."""
        equal = [c.field for c in self.where if c.op == "=" and declared()[c.field].is_quantity]
        above, below = ({(c.field, c.value) for c in self.where if c.op == op} for op in "><")
        denies_a_way = any(c.op == "!=" and c.value != "hold" for c in self.on("direction"))
        if denies_a_way and self.on("size"):  # "sem corte de 75" denies the two together
            return True
        return len(equal) > len(set(equal)) or bool(above & below)

    @property
    def has_a_misread_scope(self) -> bool:
        """Nobody counts the decisions of one meeting, or bounds a meeting by other days."""
        scope, days = self.scope, self.context.corpus.calendar.days
        since, until = scope.since or dt.date.min, scope.until or dt.date.max
        is_bounded = bool(scope.since or scope.until)
        is_idle = is_bounded and all(since <= days[m] <= until for m in scope.meetings)
        is_counted = self.table == "meetings" and self.measure == "count" and self.is_one_meeting
        is_counted |= self.measure == "mean" and self.is_one_meeting
        return (
            since > until
            or is_counted
            or (bool(scope.meetings) and is_idle and not self.clause.had("time:cycle"))
        )

    @property
    def main_field(self) -> str:
        return _MAIN_FIELDS.get(self.table, "rate")

    @property
    def figure(self) -> str:
        """The quantity that a rank, a mean or a change is of."""
        named = [name for name in self.fields if declared()[name].is_quantity]
        special = [name for name in named if name != "rate"]
        if special or self.table not in ("meetings", "votes"):
            return next(iter(special), "size" if self.table == "cycles" else self.main_field)
        if self.on("surprise", "surprise_size"):
            return "surprise_size"
        is_moved = any(c.value != "hold" or c.op == "!=" for c in self.on("direction"))
        return "size" if is_moved or self.clause.has("step") or not named else "rate"

    @property
    def is_one_meeting(self) -> bool:
        return len(self.scope.meetings) == 1 and not self.scope.of

    def can_have(self, name: str) -> bool:
        return name in fields_of(self.table)

    def require(
        self,
        token: Token,
        name: str,
        op: Operator,
        value: Scalar | tuple[Scalar, ...] | None = None,
        other: str | None = None,
    ) -> None:
        """Add the condition that this token states, if the table has the field."""
        if self.can_have(name) and (other is None or self.can_have(other)):
            token.used = True
            condition = Condition(field=name, op=op, value=value, other=other)
            if condition not in self.where:
                self.conditions.append((token.start, condition))

    def signed(self, op: Operator, token: Token) -> Operator:
        """The opposite, if a negation or an exclusion stands just before the token."""
        before = self.clause.before(token, "copom", "ever", "vote", "decision", "meeting")
        return _OPPOSITES[op] if use_if(before, "not", "except") else op

    def is_wanted(self, token: Token) -> bool:
        """Whether a move is the one that a member voted for, rather than the one decided."""
        before = self.clause.before(token, "number", "unit", "points", "most", *COMPARING)
        is_for = before.is_a("side", "unanimous", "member", "time") and token.tied("por", "para")
        return self.table == "votes" and (is_for or (before.is_a("vote") and not token.tied("em")))

    def on(self, *names: str) -> list[Condition]:
        return [condition for condition in self.where if condition.field in names]

    def drop(self, *names: str) -> None:
        self.conditions = [each for each in self.conditions if each[1].field not in names]

    def ask(self, *names: str) -> None:
        self.fields += [name for name in names if name not in self.fields]

    def lead_with(self, name: str) -> None:
        self.fields = [name, *(other for other in self.fields if other != name)]

    def query(self) -> Query:
        return Query(
            table=self.table,
            scope=self.scope,
            where=tuple(self.where),
            fields=tuple(self.fields),
            measure=self.measure or "list",
            group_by=self.group_by,
            pick=self.pick,
        )


def one_or_many(values: Sequence[str]) -> str | tuple[str, ...]:
    return values[0] if len(set(values)) == 1 else tuple(dict.fromkeys(values))
