"""A reply's tables and charts as Block Kit."""

import math
from collections.abc import Iterable, Sequence

from bot.slack.elements import (
    FRAGMENT_CHARS,
    MAX_CHART_LABEL,
    MAX_CHART_POINTS,
    MAX_CHART_SERIES,
    MAX_CHART_TITLE,
    MAX_TABLE_CHARS,
    MAX_TABLE_COLUMNS,
    MAX_TABLE_ROWS,
    Piece,
    clipped,
    escaped,
    fragments,
    grouped,
    rich_text,
    small_print,
    text_element,
)
from knowledge.replies.wording import Wording
from knowledge.reply import (
    Chart,
    Line,
    Table,
    aligned,
    bold,
    line,
    plain_text,
)

_LONGEST_FIGURE = 24


def fixed_width(table: Table) -> list[Piece]:
    header, *rows = aligned((table.header, *table.rows)).split("\n")
    groups = grouped(rows, lambda group: len("\n".join([header, *group])) <= FRAGMENT_CHARS)
    texts = [text for group in groups or [[]] for text in fragments("\n".join([header, *group]))]
    return [*map(_preformatted, texts)]


def table_blocks(table: Table) -> list[Piece]:
    """Slack's table block, which scrolls where text would wrap. Nothing, if it can't hold this."""
    rows = [
        (row, plain_text(told)) for row, told in zip(table.rows, as_records(table), strict=True)
    ]
    sizes = (sum(map(len, (*table.header, *row))) for row in table.rows)
    if len(table.header) > MAX_TABLE_COLUMNS or max(sizes, default=0) > FRAGMENT_CHARS:
        return []

    def piece(group: Sequence[tuple[Sequence[str], str]]) -> Piece:
        cells = [
            [{"type": "raw_text", "text": cell.strip() or "—"} for cell in row]
            for row in (table.header, *(row for row, _ in group))
        ]
        columns = [
            {"is_wrapped": True} if _is_prose(column) else {"align": "right" if place else "left"}
            for place, column in enumerate(zip(*table.rows, strict=True))
        ]
        block = {"type": "table", "rows": cells, "column_settings": columns}
        return Piece(block, escaped("\n".join(record for _, record in group)))

    def fits(group: Sequence[tuple[Sequence[str], str]]) -> bool:
        return len(group) < MAX_TABLE_ROWS and sum(len(r) for _, r in group) <= MAX_TABLE_CHARS

    return [piece(group) for group in grouped(rows, fits)]


def _is_prose(column: Iterable[str]) -> bool:
    return max(map(len, column)) > _LONGEST_FIGURE


def as_records(table: Table) -> list[Line]:
    """Each row as a line in which every cell follows its heading, and so may wrap."""
    lines = []
    for row in table.rows:
        named = zip(table.header, row, strict=True)
        first, *rest = (f"{heading}: {cell or '—'}".removeprefix(": ") for heading, cell in named)
        lines.append(line(bold(first), "".join(f" · {cell}" for cell in rest)))
    return lines


def _preformatted(text: str) -> Piece:
    element = {"type": "rich_text_preformatted", "elements": [text_element(text)]}
    return Piece(rich_text(element), escaped(text))


def chart_blocks(chart: Chart, say: Wording) -> list[Piece]:
    """A chart that Slack cannot draw is left out, as the reply gives its figures in words."""
    categories = [clipped(name, MAX_CHART_LABEL) for name in chart.categories[-MAX_CHART_POINTS:]]
    series = {
        clipped(one.name, MAX_CHART_LABEL): one.values[-MAX_CHART_POINTS:] for one in chart.series
    }
    drawable = (
        all([chart.title, *categories, *series])
        and 0 < len(set(categories)) == len(categories)
        and 0 < len(series) == len(chart.series) <= MAX_CHART_SERIES
        and all(math.isfinite(value) for values in series.values() for value in values)
    )
    if not drawable:
        return []
    data = [
        {
            "name": name,
            "data": [{"label": x, "value": y} for x, y in zip(categories, values, strict=True)],
        }
        for name, values in series.items()
    ]
    block = {
        "type": "data_visualization",
        "title": clipped(chart.title, MAX_CHART_TITLE),
        "chart": {"type": chart.shape, "series": data, "axis_config": {"categories": categories}},
    }
    if len(categories) == len(chart.categories):
        return [Piece(block)]
    tail = say("chart_tail", shown=len(categories), total=len(chart.categories))
    return [Piece(block), Piece(small_print(tail).block)]
