"""docs/questions.md against the declarations. Run as a module, this writes its tables afresh."""

import re
from pathlib import Path

from knowledge.queries.fields import TABLES, declared
from knowledge.queries.model import Query

PAGE = Path(__file__).parents[3] / "docs" / "questions.md"


def generated():
    yield "\n| Table | A row is |\n|---|---|"
    yield from (f"| `{table}` | {row[0].upper()}{row[1:]}. |" for table, row in TABLES.items())
    yield "\n| Field | Tables | Values | Meaning |\n|---|---|---|---|"
    for name, field in declared().items():
        tables = ", ".join(group if group in TABLES else "meetings" for group in field.groups)
        values = ", ".join(f"`{value}`" for value in field.values) or field.unit
        yield f"| `{name}` | {tables} | {values} | {field.about} |"


def current():
    written, mark, _ = PAGE.read_text(encoding="utf-8").partition("-->\n")
    return written + mark + "\n".join(generated()) + "\n"


def test_the_table_of_fields_is_current():
    assert PAGE.read_text(encoding="utf-8") == current(), f"run python -m {__name__}"


def test_the_example_is_a_query():
    (example,) = re.findall(r"```json(.+?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert Query.model_validate_json(example).depth == 2


if __name__ == "__main__":
    PAGE.write_text(current(), encoding="utf-8")
