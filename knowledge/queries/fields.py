"""The fields that fields.toml declares, and the tables that have them."""

from functools import cache
from typing import Literal

from pydantic import Field as Default

from knowledge.data import load
from knowledge.reply import Value

TableName = Literal[
    "meetings", "cycles", "votes", "projections", "focus", "series", "days", "mentions"
]
Unit = Literal[
    "percent",
    "bp",
    "pp",
    "brl",
    "figure",  # in the unit of the survey's indicator
    "count",
    "meetings",
    "days",
    "meeting",
    "year",
    "month",
    "date",
    "period",
    "flag",
    "choice",
    "member",
    "members",
    "text",
]

TABLES: dict[TableName, str] = {
    "meetings": "a decision",
    "cycles": "a run of hikes, cuts or holds, in scope if its first meeting is",
    "votes": "a member at a meeting",
    "projections": "a meeting's figures for one period and index",
    "focus": "a survey of one indicator and period; with meetings in scope, each one's eve",
    "series": "a month of realised inflation",
    "days": "a day, with the Selic in force",
    "mentions": "a phrase in one document",
}
OF_A_MEETING: tuple[TableName, ...] = ("meetings", "votes", "projections", "mentions")
"""These have all the fields of `meetings`."""

_QUANTITIES = ("percent", "bp", "pp", "brl", "figure", "count", "meetings", "days")


class Field(Value):
    name: str
    groups: tuple[str, ...] = Default(alias="from")
    unit: Unit
    about: str
    label: tuple[str, str]
    note: tuple[str, str] | None = None
    words: str = ""
    values: dict[str, tuple[str, str, str]] = Default(default_factory=dict)
    beside: tuple[str, ...] = ()
    places: int = 1
    signed: bool = False
    key: bool = False

    @property
    def is_quantity(self) -> bool:
        return self.unit in _QUANTITIES

    @property
    def meeting_group(self) -> str | None:
        """The group of a meeting's facts that it is read with, if it is one of them."""
        return next((group for group in self.groups if group not in TABLES), None)


@cache
def declared() -> dict[str, Field]:
    return {name: Field(name=name, **entry) for name, entry in load("queries/fields").items()}


@cache
def fields_of(table: TableName) -> dict[str, Field]:
    return {
        name: field
        for name, field in declared().items()
        if table in field.groups or (table in OF_A_MEETING and field.meeting_group)
    }
