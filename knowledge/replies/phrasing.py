"""A query's parts in words: values, conditions, scopes, and the whole restated."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from knowledge.clock import MONTHS
from knowledge.facts.corpus import Corpus
from knowledge.queries.execution import meetings_in
from knowledge.queries.fields import OF_A_MEETING, declared
from knowledge.queries.model import Condition, Pick, Query, Scope
from knowledge.queries.rows import Cell, Row
from knowledge.queries.tables import names_meetings
from knowledge.replies.composing import MISSING, name_of
from knowledge.replies.wording import Wording, messages
from knowledge.reply import Language
from knowledge.sources.snapshot import TWELVE_MONTHS

_MOST_RANGES = 25
_SIGNS = {"!=": "≠", "<=": "≤", ">=": "≥"}
_NOUN_FIELDS = {"meetings": "direction", "cycles": "direction", "votes": "side"} | {
    "mentions": "document",
    "projections": "direction",
}


@dataclass(frozen=True)
class Phrasing:
    corpus: Corpus
    language: Language

    @property
    def say(self) -> Wording:
        return Wording("queries", self.language)

    def of(self, pair: Sequence[str]) -> str:
        """This language's half of a declaration's pair."""
        return pair[self.language == "en"]

    def label(self, name: str) -> str:
        return self.of(declared()[name].label)

    def value(self, name: str, cell: Cell, row: Row | None = None, *, full: bool = False) -> str:
        """With its unit. `full` gives a member's whole name."""
        field, say = declared()[name], self.say
        match cell:
            case None:
                return MISSING
            case frozenset():
                return say.listed(self.value(name, each) for each in sorted(cell))
            case dt.date():
                return say.date(cell)
            case bool() | str() if field.values:
                return self.of(
                    field.values[str(cell).lower() if field.unit == "flag" else str(cell)]
                )
            case str():
                return self._text(name, cell, full)
        unit = field.unit
        if unit == "month":
            return MONTHS[self.language].split()[int(cell) - 1]
        if unit == "figure":
            unit = "brl" if row and row["indicator"] == "Câmbio" else "percent"
        exact = name in ("rate", "expected") and round(cell, 3) == cell  # 13,625 is a median
        number = say.exact(cell if exact else round(cell + 1e-9, 2), field.places)
        signed = ("+" if field.signed and cell > 0 else "") + number
        if unit == "bp":
            return say.basis_points(cell, signed=field.signed)
        if unit in ("pp", "brl"):
            return say(unit, value=signed)
        if unit in ("days", "meetings"):
            return self.counted(round(cell, 1), unit)
        return f"{signed}%" if unit == "percent" else say.exact(round(cell, 2), 0)

    def counted(self, count: float, noun: str) -> str:
        return f"{self.say.exact(count, 0)} {self.say(noun).split('|')[count != 1]}"

    def rows(self, query: Query, count: int | None = None) -> str:
        """What the query selects, such as "2 altas acima de 50 pb"."""
        noun, said = self._noun(query)
        head = self.say(noun).split("|")[1] if count is None else self.counted(count, noun)
        tests = ", ".join(
            self.condition(c, query) for c in query.where if c is not said and c.field != "used"
        )
        return f"{head} {tests}".strip()

    def condition(self, condition: Condition, query: Query | None = None) -> str:
        name, op, say = condition.field, condition.op, self.say
        test = f"{name} {op} {condition.value}"
        for idiom in (test, f"{query.table if query else ''} {test}"):
            if idiom in messages("queries"):
                return say(idiom)
        field = declared()[name]
        cells = (
            dt.date.fromisoformat(str(v)) if field.unit == "date" else v for v in condition.values
        )
        value = say("or").join(self.value(name, cell) for cell in cells)
        value = self.label(condition.other) if condition.other else value
        if name == "size" or (name == "wanted_size" and op == "="):
            return say(op if name == "size" else f"of_{name}", value=value)
        if condition.other:
            return f"{self.label(name)} {_SIGNS.get(op, op)} {value}"
        if field.is_quantity or op not in ("=", "!="):
            return say("with", label=self.label(name), test=say(op, value=value))
        if name == "phrase" and query and query.keyed("used") == (False,):
            return say("without", value=value)
        if f"of_{name}" in messages("queries"):
            value = say(f"of_{name}", value=value)
        elif not field.values:
            value = f"{self.label(name)} {value}"
        return value if op == "=" else say("except", words=value)

    def pick(self, pick: Pick) -> str:
        words = self.say(pick.order if pick.nth == 1 else f"nth_{pick.order}", nth=pick.nth)
        return words if pick.take == 1 else self.say("take", pick=words, take=pick.take)

    def figure(self, query: Query) -> str:
        """The fields asked for, with the conditions: "projeção, IPCA, para 2025"."""
        labels = self.say.listed(map(self.label, query.fields))
        return ", ".join(filter(None, [labels, *(self.condition(c, query) for c in query.where)]))

    def restated(self, query: Query) -> str:
        is_of_one = query.measure == "every" and len(query.scope.meetings) == 1
        measure = "exists" if is_of_one else query.measure
        asked = [
            self.pick(query.pick) if query.pick else "",
            "" if query.measure == "list" else self.say(f"ask_{measure}"),
            self.say("by", label=self.label(query.group_by)) if query.group_by else "",
        ]
        selects = query.table in _NOUN_FIELDS and query.where and query.table != "projections"
        labels = self.say.listed(map(self.label, query.fields)) if selects else ""
        rows = self.rows(query) if selects or not query.fields else self.figure(query)
        dated = query.table not in (*OF_A_MEETING, "cycles") and not names_meetings(query.scope)
        scope = self._days(query.scope) if dated else self.scope(query.scope)
        head = ", ".join(filter(None, [*asked, labels]))
        return ": ".join(filter(None, [head, ", ".join(filter(None, [rows, scope]))]))

    def scope(self, scope: Scope) -> str:
        meetings = self.meetings(meetings_in(scope, self.corpus))
        if scope.of is None:
            return meetings
        key = {1: "shift_after", -1: "shift_before"}.get(scope.shift, "shift_by")
        of = self.restated(scope.of)
        return self.say(key, of=of, shift=scope.shift) if scope.shift else f"{meetings} ({of})"

    def meetings(self, meetings: Sequence[int]) -> str:
        say, days = self.say, self.corpus.calendar.days
        if not meetings:
            return self.counted(0, "meetings")
        first, last = days[meetings[0]], days[meetings[-1]]
        if len(meetings) == 1:
            return say("one_meeting", meeting=meetings[0], day=say.date(first))
        ends = {"first": f"{first:%m/%Y}", "last": f"{last:%m/%Y}"}
        return say("meeting_range", meetings=self.ranges(meetings), **ends)

    def ranges(self, meetings: Iterable[int], most: int = _MOST_RANGES) -> str:
        """Such as "150, 151, 237 a 246". Of very many, the newest."""
        runs = groupby(enumerate(meetings), lambda pair: pair[1] - pair[0])
        spans = [[meeting for _, meeting in run] for _, run in runs]
        words = [
            self.say("to", first=span[0], last=span[-1]) if span[2:] else ", ".join(map(str, span))
            for span in spans
        ]
        return ("…, " if len(words) > most else "") + ", ".join(words[-most:])

    def name(self, row: Row, query: Query) -> str:
        """Which row it is: its meeting, its day, or its cycle's ends."""
        say = self.say
        if query.table == "cycles":
            ends = (row.meetings[0], row.meetings[-1])
            first, last = (f"{m} ({self.corpus.calendar.days[m]:%m/%Y})" for m in ends)
            return f"Copom {say('to', first=first, last=last)}"
        if query.table == "series":
            return str(row.date.year) if query.keyed("month") == (12,) else say.month(row.date)
        if query.table == "focus":
            return Wording("series", self.language)("focus_label", day=say.date(row.date))
        if query.table == "days":
            return say.date(row.date)
        return name_of(self.corpus, row.meetings[0], self.language)

    def _noun(self, query: Query) -> tuple[str, Condition | None]:
        """What to call the rows, and the condition that the name already says."""
        for condition in query.where:
            if condition.field == _NOUN_FIELDS.get(query.table):
                prefix = "" if query.table in ("meetings", "projections") else f"{query.table}_"
                if condition.op == "=" and (noun := f"{prefix}{condition.value}") in messages(
                    "queries"
                ):
                    return noun, condition
                if not prefix and (condition.op, condition.value) == ("!=", "hold"):
                    return "move", condition
        if query.table == "votes" and len(query.keyed("member")) == 1:
            return "ballots", None
        is_of_one = query.table == "votes" and len(query.scope.meetings) == 1
        return "members" if is_of_one else query.table, None

    def _text(self, name: str, cell: str, full: bool) -> str:
        calendar = self.corpus.calendar
        match declared()[name].unit:
            case "period" if cell == TWELVE_MONTHS:
                return self.say("twelve_months")
            case "period" if cell.startswith("R"):
                year = calendar.in_year(int(cell[-4:])) if cell[-4:].isdigit() else []
                return next((f"Copom {m}" for m in year if calendar.focus_label(m) == cell), cell)
            case "period":
                return self.say.period(cell)
            case "member" if full:
                return next((m.name for m in self.corpus.roster.members if m.short == cell), cell)
        return f"“{cell}”" if name == "phrase" else cell

    def _days(self, scope: Scope) -> str:
        ends = {"since": scope.since, "until": scope.until}
        return " ".join(self.say(key, day=self.say.date(day)) for key, day in ends.items() if day)
