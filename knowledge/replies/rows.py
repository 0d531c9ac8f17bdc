"""A query's rows as a line, a table or a chart, with their sources."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from knowledge.documents.model import Passage
from knowledge.queries.fields import OF_A_MEETING, TableName, declared, fields_of
from knowledge.queries.model import Query
from knowledge.queries.rows import Cell, Evidence, Outturn, Row
from knowledge.replies.citations import cite
from knowledge.replies.phrasing import Phrasing
from knowledge.replies.series_citations import cite_focus, cite_selic
from knowledge.reply import Chart, Citation, Result, Series, Table
from knowledge.sources.snapshot import SelicMove

_SERIES_PAGE = "https://www3.bcb.gov.br/sgspub/"
_MOST_COLUMNS = 5
_MOST_POINTS = 20  # of a chart in Slack

_USUAL: dict[TableName, tuple[str, ...]] = {
    "meetings": ("step", "rate"),
    "cycles": ("net", "count"),
    "votes": ("side", "wanted"),
    "projections": ("projection",),
    "focus": ("median",),
    "days": ("rate",),
    "mentions": ("uses",),
}
# A column that tells the same, and more; or None, where the row's name already tells it.
_SHOWN_AS: dict[str, str | None] = {
    "direction": "step",
    "size": "step",
    "net": "step",
    "previous_size": "previous_step",
    "unanimous": "tally",
    "surprise_size": "surprise",
    "wanted_size": "wanted",
    "wanted_direction": "wanted",
} | dict.fromkeys(
    (
        "meeting",
        "date",
        "year",
        "month",
        "cycle",
        "allies",
        "opponents",
        "peers",
        "survey_of",
        "used",
    )
)
_IF_ASKED = ("cycle", "allies", "opponents", "peers", "survey_of", "used")
_UNITS = {"percent": "percent", "pp": "percentage_points", "bp": "basis_points"}


@dataclass(frozen=True)
class RowView:
    """`among` are the rows that will be shown: what they all share needs no column."""

    query: Query
    among: Sequence[Row]
    words: Phrasing

    @cached_property
    def columns(self) -> list[str]:
        query, known = self.query, fields_of(self.query.table)
        named = [name for name in query.named_fields if name in query.fields or not known[name].key]
        beside = [other for name in named for other in known[name].beside]
        stand_ins = _SHOWN_AS | (
            {"direction": "net", "size": "net", "net": "net"} if query.table == "cycles" else {}
        )
        is_plain = query.table in ("meetings", "cycles") and set(query.fields) <= set(stand_ins)
        usual = _USUAL.get(query.table, ()) if is_plain or not query.fields else ()
        varying = [
            name
            for name, field in known.items()
            if field.key and name not in ("at_horizon", "month") and query.table != "series"
            if len({row[name] for row in self.among}) > 1
            or (name == "period" and not query.keyed(name))
        ]
        if query.table == "series" and len({row["index"] for row in self.among}) > 1:
            varying = ["index"]
        stand_ins = {
            k: v for k, v in stand_ins.items() if k not in _IF_ASKED or k not in query.fields
        }
        shown = (stand_ins.get(name, name) for name in (*varying, *named, *beside, *usual))
        return [name for name in dict.fromkeys(shown) if name and name in known][:_MOST_COLUMNS]

    def cells(self, row: Row, skip: Iterable[str] = ()) -> str:
        """Such as "passo −25 pb, Selic 14,00%"."""
        names = (name for name in self.columns if name not in skip and row[name] is not None)
        said = [self.labelled(name, row) for name in names]
        flags = [flag for flag in ("stale", "unpublished") if self.is_flagged(row, flag)]
        return ", ".join([*said, *(self.words.value(flag, True) for flag in flags)])

    def labelled(self, name: str, row: Row) -> str:
        value = self.words.value(name, row[name], row, full=True)
        speaks_alone = declared()[name].values or name in ("period", "member")
        return value if speaks_alone else f"{self.words.label(name)} {value}"

    def is_flagged(self, row: Row, flag: str) -> bool:
        """Whether a survey that the columns rest on is stale, or was not out yet."""
        surveyed = any(declared()[name].meeting_group == "survey" for name in self.columns)
        return (surveyed or self.query.table == "focus") and row[flag] is True

    def table(self, rows: Sequence[Row]) -> Table:
        words = self.words
        if self.query.table in OF_A_MEETING:
            heads = ["meeting", "date"]
        else:
            heads = ["date", "end"] if self.query.table == "cycles" else ["date"]
        names = [*heads, *(name for name in self.columns if name not in heads)]

        def cells(row: Row) -> tuple[str, ...]:
            first, *rest = (words.value(name, row[name], row) for name in names)
            first = words.name(row, self.query) if self.query.table == "series" else first
            doubtful = self.is_flagged(row, "stale") or self.is_flagged(row, "unpublished")
            return (first + "*" * doubtful, *rest)

        header = tuple(label[0].upper() + label[1:] for label in map(words.label, names))
        return Table(header=header, rows=tuple(map(cells, rows)))

    def chart(self, rows: Sequence[Row]) -> Chart | None:
        """Of the first field over time, if the rows are one series."""
        name, points = self.query.fields[0], thinned(rows, _MOST_POINTS)
        known = all(row[name] is not None for row in rows)
        if not (
            declared()[name].is_quantity and known and len({r.date for r in rows}) == len(rows)
        ):
            return None
        key = "meeting" if self.query.table in OF_A_MEETING else "date"
        series = Series(name=self.words.label(name), values=tuple(r.number(name) for r in points))
        return Chart(
            shape="line",
            title=self.words.figure(self.query),
            categories=tuple(self.words.value(key, row[key]) for row in points),
            series=(series,),
        )

    def result(self, row: Row, name: str | None = None) -> Result:
        name = name or next(iter(self.query.fields), None)
        if name is None:
            return Result(meetings=row.meetings)
        return self.measured(name, row[name], row.meetings, row)

    def measured(
        self, name: str, cell: Cell, meetings: tuple[int, ...], row: Row | None = None
    ) -> Result:
        unit: str = declared()[name].unit
        if unit == "figure":
            unit = "brl" if self.query.keyed("indicator") == ("Câmbio",) else "percent"
        if cell is None or isinstance(cell, int | float):
            return Result(value=cell, unit=_UNITS.get(unit, unit), meetings=meetings)
        if row and name == "date" and self.query.table == "series":
            return Result(value=self.words.name(row, self.query))
        return Result(value=self.words.value(name, cell, row, full=True), meetings=meetings)

    def citations(self, rows: Sequence[Row]) -> list[Citation]:
        """The sources of the first row and the last."""
        return [
            self._cited(source, row)
            for row in dict.fromkeys([*rows[:1], *rows[-1:]])
            for source in self.evidence(row)
        ]

    def evidence(self, row: Row) -> list[Evidence]:
        names = (*self.query.fields, *self.columns)
        found = [source for name in names for source in row.evidence(name)]
        return list(dict.fromkeys(found or row.evidence("rate")))

    def _cited(self, source: Evidence, row: Row) -> Citation:
        language, meeting = self.words.language, next(iter(row.meetings), None)
        match source:
            case Passage():
                return cite(source)
            case SelicMove():
                return cite_selic(source, language)
            case Outturn():
                return self._cite_outturn(source)
            case _:
                return cite_focus(source, meeting, language)

    def _cite_outturn(self, outturn: Outturn) -> Citation:
        say, year = self.words.say, outturn.twelve_months
        named = {
            "index": self.words.value("index", outturn.series),
            "month": say.month(outturn.month),
        }
        return Citation(
            document="ipca",
            meeting=None,
            quote=say("ipca_quote", monthly=say.number(outturn.monthly), **named)
            + ("" if year is None else say("ipca_year", value=say.number(year))),
            url=_SERIES_PAGE,
            label=say("ipca_label", **named),
            tag=f"IPCA {outturn.month:%m/%y}",
        )


def thinned(rows: Sequence[Row], most: int) -> Sequence[Row]:
    """Evenly spaced, with both ends."""
    if len(rows) <= most:
        return rows
    return [rows[round(place * (len(rows) - 1) / (most - 1))] for place in range(most)]
