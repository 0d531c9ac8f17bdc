"""Claude's tools, written from the declarations of the asks and of the query's fields."""

import inspect
from functools import cache
from typing import Any, get_args

from anthropic.types import ToolParam

from knowledge.queries.fields import OF_A_MEETING, TABLES, Field, fields_of
from knowledge.queries.model import Query, Strict
from knowledge.questions.asks import Ask
from knowledge.writers.claude.comparison import FigureComparison
from knowledge.writers.claude.draft import ClaudeDraft

Tool = type[Strict]

_KEPT = ("type", "enum", "format", "description", "required")


def by_name(*tools: Tool) -> dict[str, Tool]:
    return {tool.model_fields["kind"].default: tool for tool in tools}


TOOLS = by_name(*get_args(get_args(Ask)[0]), FigureComparison, ClaudeDraft)


@cache
def declaration(name: str) -> ToolParam:
    """Not `strict`: that allows no nested query. Bounds are left to validation, to save tokens."""
    tool = TOOLS[name]
    whole = tool.model_json_schema()
    definitions = whole.get("$defs", {})
    schema = _compact(definitions.get(tool.__name__, whole), definitions)
    del schema["description"], schema["properties"]["kind"]
    description = " ".join((inspect.getdoc(tool) or "").split())
    tables = _tables() if tool is Query else []
    return ToolParam(name=name, description="\n".join([description, *tables]), input_schema=schema)


def _compact(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    kept = {key: schema[key] for key in _KEPT if key in schema}
    if name := schema.get("$ref", "").rpartition("/")[2]:
        nested = {"type": "object"} if name == Query.__name__ else definitions[name]
        return _compact(nested, definitions) | kept
    if options := [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]:
        compacted = [_compact(option, definitions) for option in options]
        return ({"anyOf": compacted} if compacted[1:] else compacted[0]) | kept
    if "items" in schema:
        kept["items"] = _compact(schema["items"], definitions)
    if properties := schema.get("properties"):
        kept["properties"] = {key: _compact(each, definitions) for key, each in properties.items()}
    return kept


def _tables() -> list[str]:
    """Each field is explained once, under the first table that has it."""
    lines, explained = [], set[str]()
    for table, row in TABLES.items():
        shared = table in OF_A_MEETING and table != "meetings"
        own = [f for f in fields_of(table).values() if not (shared and f.meeting_group)]
        also = ["all of `meetings`"] * shared + [f.name for f in own if f.name in explained]
        lines.append(f"Table `{table}`: {row}." + (f" Has {', '.join(also)}." if also else ""))
        lines += [_explained(field) for field in own if field.name not in explained]
        explained.update(field.name for field in own)
    return lines


def _explained(field: Field) -> str:
    kind = "|".join(field.values) if field.unit == "choice" else field.unit
    return f"- {field.name} ({kind}): {field.about}"
