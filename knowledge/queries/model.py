"""The typed query: a table, the meetings in scope, conditions, and what to make of the rows."""

import datetime as dt
import re
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, model_validator
from pydantic import Field as Described

from knowledge.queries.fields import Field, TableName, fields_of
from knowledge.reply import Value

Operator = Literal["=", "!=", "<", "<=", ">", ">="]
_Figure = Described(gt=-1e9, lt=1e9)
Scalar = (
    bool
    | Annotated[int, _Figure]
    | Annotated[float, _Figure]
    | Annotated[str, Described(max_length=300)]
)
Measure = Literal[
    "list", "count", "exists", "every", "sum", "mean", "change", "streak", "duration", "record"
]
Order = Literal["first", "last", "highest", "lowest", "largest", "smallest"]

_DEEPEST = 8  # queries, one in the scope of another
_PERIOD = re.compile(r"[12]\d{3}(Q[1-4])?|12m|R\d\d?/\d{4}")
_OF_A_FIELD = ("sum", "mean", "change", "record")


class Strict(Value):
    """A misspelt key is refused: leaving it out would answer another question."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Condition(Strict):
    """A field against a value, against any (`=`) or none (`!=`) of several, or against `other`."""

    field: str
    op: Operator = "="
    value: Scalar | Annotated[tuple[Scalar, ...], Described(max_length=400)] | None = None
    other: str | None = Described(None, description="Another field of the row.")

    @property
    def values(self) -> tuple[Scalar, ...]:
        if self.value is None:
            return ()
        return self.value if isinstance(self.value, tuple) else (self.value,)


class Pick(Strict):
    """The `nth` in an order, and `take` from there. Equal values tie, and count as one.

    `largest` and `smallest` leave the sign aside.
    """

    order: Order
    nth: int = Described(1, ge=1, le=1000)
    take: int = Described(1, ge=1, le=1000)


class Scope(Strict):
    """Which meetings or days. Its parts narrow each other, and an empty one is all of them."""

    meetings: tuple[int, ...] = Described((), max_length=5000)
    since: dt.date | None = None
    until: dt.date | None = None
    of: "Query | None" = Described(None, description="The meetings that this query yields.")
    shift: int = Described(0, ge=-50, le=50, description="1 is the meeting after each.")

    @property
    def is_open(self) -> bool:
        return self == Scope()


class Query(Strict):
    """Figures and counts, computed from a table.

    `list` gives the rows, or those picked. `every` asks whether the last condition holds of all
    rows that meet the others. `sum`, `mean` and `change` (last minus first) are of the first field.
    `streak` counts, and `duration` times in days, the unbroken runs of rows that meet the
    conditions. `record` finds the last earlier row to reach the picked one's first field.
    With `group_by`, a pick chooses among the groups or, for `list`, within each.
    """

    kind: Literal["query"] = "query"
    table: TableName = "meetings"
    scope: Scope = Described(default_factory=Scope)
    where: tuple[Condition, ...] = Described((), max_length=20)
    fields: tuple[str, ...] = Described((), max_length=12)
    measure: Measure = "list"
    group_by: str | None = None
    pick: Pick | None = None

    def keyed(self, field: str) -> tuple[Scalar, ...]:
        """The values that the conditions require of a field."""
        equal = (c for c in self.where if c.field == field and c.op == "=")
        return tuple(value for condition in equal for value in condition.values)

    @property
    def named_fields(self) -> list[str]:
        compared = (name for c in self.where for name in (c.field, c.other))
        return list(dict.fromkeys(filter(None, (*self.fields, *compared, self.group_by))))

    @property
    def ranks_rows(self) -> bool:
        """Whether its pick is of rows, by their first field, rather than by time or of groups."""
        is_grouped = bool(self.group_by) and self.measure != "list"
        of_groups = is_grouped or self.measure in ("streak", "duration")
        return bool(self.pick and self.pick.order.endswith("est") and not of_groups)

    @property
    def depth(self) -> int:
        return 1 + (self.scope.of.depth if self.scope.of else 0)

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        known = fields_of(self.table)
        if unknown := [name for name in self.named_fields if name not in known]:
            raise ValueError(f"{self.table} has no field {unknown[0]!r}: {', '.join(known)}")
        for condition in self.where:
            _check(condition, known)
        if self.measure in _OF_A_FIELD and not (self.fields and known[self.fields[0]].is_quantity):
            raise ValueError("the first of `fields` must be a quantity, to measure")
        if self.measure in ("every", "streak", "duration") and not self.where:
            raise ValueError(f"{self.measure} needs a condition")
        if self.measure in ("duration", "record") and "rate" not in known:
            raise ValueError(f"{self.measure} is of meetings")
        if self.measure in ("exists", "every", "streak", "duration", "record") and self.group_by:
            raise ValueError(f"{self.measure} can't be grouped")
        if self.table == "mentions" and not self.keyed("phrase"):
            raise ValueError("mentions needs a condition that gives the phrase")
        if self.table == "focus" and not self.keyed("indicator"):
            raise ValueError("focus needs a condition that gives the indicator")
        return self

    @model_validator(mode="after")
    def _means_one_thing(self) -> Self:
        """What would be passed over in silence is refused."""
        known = fields_of(self.table)
        if self.depth > _DEEPEST:
            raise ValueError(f"at most {_DEEPEST} queries can be nested")
        if self.measure == "every" and (known[self.where[-1].field].key or self.pick):
            raise ValueError("every takes no pick, and its last condition can't be on a key field")
        if self.group_by and known[self.group_by].unit == "members":
            raise ValueError(f"{self.group_by} holds several names, and can't be grouped by")
        if self.ranks_rows and not (self.fields and known[self.fields[0]].is_quantity):
            raise ValueError("the first of `fields` must be a quantity, to rank by")
        return self


def _check(condition: Condition, known: dict[str, Field]) -> None:
    field, ordered = known[condition.field], condition.op not in ("=", "!=")
    is_number = field.is_quantity or field.unit in ("meeting", "year", "month")
    if bool(condition.other) == bool(condition.values):
        raise ValueError(f"the condition on {field.name} needs a value or another field")
    if ordered and (len(condition.values) > 1 or not (is_number or field.unit == "date")):
        raise ValueError(f"{field.name} {condition.op} needs one number or date")
    if condition.other and known[condition.other].unit != field.unit:
        raise ValueError(f"{field.name} and {condition.other} are in different units")
    for value in condition.values:
        kind = (int, float) if is_number else (bool,) if field.unit == "flag" else (str,)
        if type(value) not in kind or (field.unit == "choice" and value not in field.values):
            allowed = ", ".join(field.values) or field.unit
            raise ValueError(f"{value!r} is no value of {field.name} ({allowed})")
        if field.unit == "date":
            dt.date.fromisoformat(str(value))
        if field.unit == "period" and not _PERIOD.fullmatch(str(value)):
            raise ValueError(f"{value!r} is no period like 2027, 2028Q1, 12m or R5/2026")
        if field.unit == "month" and value not in range(1, 13):
            raise ValueError(f"{value!r} is no month from 1 to 12")
        if field.name == "phrase" and not any(map(str.isalnum, str(value))):
            raise ValueError("the phrase has no word")
