"""A query's outcome as a reply: the answer first, then its rows, then what it left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from knowledge.documents.model import Passage
from knowledge.queries.execution import Group, Outcome, meetings_of
from knowledge.queries.fields import declared
from knowledge.queries.rows import Row
from knowledge.replies.composing import abstained, answered, quoted
from knowledge.replies.phrasing import Phrasing
from knowledge.replies.rows import RowView, thinned
from knowledge.reply import Block, Reply, Result, Table, bold, line, note

_MOST_ROWS = 18
_MOST_NAMED = 3
_RANGES_IN_A_CELL = 4
_LONGEST_QUOTE = 700
_DAYS_A_MONTH = 30.44

_Lead = tuple[str, list[Result]]


def describe_outcome(outcome: Outcome, words: Phrasing, *, whole: bool = False) -> Reply:
    """`whole` puts every row in the table, for a program or a spreadsheet."""
    return _Telling(outcome, words, whole).reply()


@dataclass(frozen=True)
class _Telling:
    outcome: Outcome
    words: Phrasing
    whole: bool

    @cached_property
    def view(self) -> RowView:
        return RowView(self.outcome.query, self.outcome.rows or self.outcome.considered, self.words)

    def reply(self) -> Reply:
        outcome, words = self.outcome, self.words
        query, rows = outcome.query, outcome.rows
        is_blank = len(outcome.unknown) == len(outcome.considered) and not rows
        # That a member has no row at a meeting whose members are known is itself an answer.
        if (is_blank and (outcome.unknown or query.table != "votes")) or self._lacks_value():
            return abstained(words.language, words.say("no_data", what=words.restated(query)))
        lead, results = self._lead()
        cited = self.view.citations([*rows, outcome.subject] if outcome.subject else rows)
        if not cited and len(outcome.considered) <= _MOST_ROWS:
            cited = self.view.citations(outcome.considered)
        headline = line(bold(lead[0].upper() + lead[1:] + self._caveats() + "."), citing=cited)
        reply = answered(words.language, headline, *self._body(), *self._notes())
        return reply.changed(results=tuple(results))

    def _lacks_value(self) -> bool:
        outcome = self.outcome
        if outcome.query.measure == "record":
            return outcome.subject is None
        return outcome.value is None and outcome.query.measure in ("mean", "change", "every")

    def _lead(self) -> _Lead:
        outcome, query = self.outcome, self.outcome.query
        if query.measure == "record":
            return self._record()
        if query.measure in ("exists", "every"):
            return self._verdict()
        if not outcome.rows:
            what = self.words.say("none", what=self.words.rows(query))
            return f"0: {what}", [Result(value=0, unit=self._unit)]
        if query.measure in ("streak", "duration"):
            return self._runs()
        if outcome.groups:
            return self._groups()
        if query.measure in ("sum", "mean", "change"):
            return self._figure()
        return self._rows()

    def _rows(self) -> _Lead:
        query, rows, words, view = self.outcome.query, self.outcome.rows, self.words, self.view
        each = [view.result(row) for row in rows]
        is_listed = query.measure == "list"
        if is_listed and query.pick and not query.group_by and query.pick.order.endswith("est"):
            name = query.fields[0]
            tied = [row for row in rows if row[name] == rows[0][name]]
            best = view.measured(name, rows[0][name], meetings_of(tied), rows[0])
            what = f"{words.pick(query.pick)} {words.label('days' if name == 'count' else name)}"
            value = words.value(name, rows[0][name], rows[0])
            return f"{value} ({what}): {self._named(tied)}", [best, *(each if rows[1:] else [])]
        if is_listed and len({row.date for row in rows}) == 1 and (query.pick or query.fields):
            cells = "; ".join(view.cells(row) for row in rows)
            others = [view.result(rows[0], name) for name in query.fields[1:]]
            keys = [words.condition(c, query) for c in query.where if declared()[c.field].key]
            head = (
                f"{words.name(rows[0], query)} ({', '.join(keys)})"
                if keys
                else self._named(rows[:1])
            )
            return ": ".join(filter(None, [head, cells])), [*each, *others]
        total = self._count()
        name = query.fields[0] if query.fields else ""
        if is_listed and name == "president" and len({row[name] for row in rows}) == 1:
            return f"{self._named(rows)}: {words.value(name, rows[0][name], full=True)}", each
        if self._is_series:
            first, last = (self._dated(row) for row in (rows[0], rows[-1]))
            count = words.counted(len(rows), query.table)
            lead = words.say(
                "series_lead", what=words.figure(query), first=first, last=last, count=count
            )
            return lead, [total, *each]
        return self._counted(), [total, *each] if is_listed else [total]

    def _counted(self) -> str:
        """Such as "2 altas: 150, 151" or, of what followed, "3 reuniões: 2 altas e 1 corte"."""
        outcome, words = self.outcome, self.words
        query, rows = outcome.query, outcome.rows
        counted = words.rows(query, len(rows))
        if query.scope.shift and not query.where and query.table == "meetings":
            moves = Counter(str(row["direction"]) for row in rows if row["direction"])
            return (
                f"{counted}: {words.say.listed(words.counted(n, way) for way, n in moves.items())}"
            )
        if query.table == "series" and len(rows) <= _MOST_ROWS:
            return f"{counted}: {words.say.listed(words.name(row, query) for row in rows)}"
        if query.table == "cycles" and query.fields and len(rows) <= _MOST_NAMED:
            return f"{counted}: {words.say.listed(map(self._dated, rows))}"
        is_short = query.table != "cycles" and 0 < len(outcome.meetings) <= _MOST_ROWS
        return f"{counted}: Copom {words.ranges(outcome.meetings)}" if is_short else counted

    def _verdict(self) -> _Lead:
        outcome, words = self.outcome, self.words
        query, say, count = outcome.query, words.say, len(outcome.rows)
        verdict = Result(value=bool(outcome.value), meetings=outcome.meetings)
        if query.measure == "every":
            selected = query.model_copy(update={"where": query.where[:-1]})
            test, rows = words.condition(query.where[-1]), words.rows(selected, count)
            return say("every_holds" if outcome.value else "every_fails", test=test, count=rows), [
                verdict
            ]
        if outcome.value:
            return f"{say('yes')}: {self._counted()}", [verdict, self._count()]
        return f"{say('no')}: {say('none', what=words.rows(query))}", [verdict]

    def _figure(self) -> _Lead:
        outcome, words = self.outcome, self.words
        query, rows, name = outcome.query, outcome.rows, outcome.query.fields[0]
        if query.measure != "change":
            lead = words.say(
                f"{query.measure}_lead",
                value=words.value(name, outcome.value, rows[0]),
                label=words.label(name),
                count=words.rows(query, len(rows)),
            )
            return lead, [self.view.measured(name, outcome.value, outcome.meetings)]
        # A change of the Selic is in basis points, and of any other rate in percentage points.
        change = float(str(outcome.value))
        is_selic = name == "rate"
        is_price = name == "fx" or query.keyed("indicator") == ("Câmbio",)
        like, value = ("step", round(change * 100, 2)) if is_selic else ("revision", change)
        like = name if is_price or declared()[name].unit == "bp" else like
        ends = {"first": self._dated(rows[0]), "last": self._dated(rows[-1])}
        shown = words.value(like, value, rows[0])
        lead = words.say("change_lead", value=shown, what=words.figure(query), **ends)
        return lead, [self.view.measured(like, value, meetings_of([rows[0], rows[-1]]))]

    def _runs(self) -> _Lead:
        outcome, words = self.outcome, self.words
        query, days = outcome.query, words.corpus.calendar.days
        leads, results = [], []
        for group in outcome.groups[:_MOST_NAMED]:
            first, last = group.rows[0], group.rows[-1]
            count = words.rows(query, len(group.rows))
            if query.measure == "streak":
                ends = {"first": words.name(first, query), "last": words.name(last, query)}
                leads.append(words.say("run_lead", value=count, **ends))
            else:
                ended = last.meetings[-1] + (last.meetings[-1] < words.corpus.latest)
                ends = {
                    "first": words.value("date", group.key),
                    "last": words.say.date(days[ended]),
                }
                leads.append(words.say("spell_lead", value=self._long(group), count=count, **ends))
            unit = self._unit if query.measure == "streak" else "days"
            results.append(
                Result(value=round(float(str(group.value))), unit=unit, meetings=group.meetings)
            )
        if len(results) > 1 and results[0].value == results[-1].value:
            results.insert(0, results[0].model_copy(update={"meetings": outcome.meetings}))
        return "; ".join(leads), results

    def _groups(self) -> _Lead:
        outcome, words, view = self.outcome, self.words, self.view
        query, groups, key = outcome.query, outcome.groups, outcome.query.group_by or ""
        is_member = declared()[key].unit == "member"
        if is_member and not query.pick:
            groups = sorted(groups, key=lambda group: -len(group.rows))
        told = [group for group in groups if group.rows] if groups[3 * _MOST_NAMED :] else groups
        named = words.say.listed(
            f"{words.value(key, g.key, full=True)} ({self._amount(g, bare=not query.pick)})"
            for g in told[: 3 * _MOST_NAMED]
        ) + ("…" if told[3 * _MOST_NAMED :] else "")
        keys = [view.measured(key, group.key, group.meetings) for group in groups]
        amounts = [self._measure_of(group.value, group.rows) for group in groups]
        if query.pick:
            return named, [*keys, *amounts] if is_member else [*amounts, *keys]
        if is_member and query.measure == "count":
            total = Result(value=len(groups), unit="members", meetings=outcome.meetings)
            return f"{words.counted(len(groups), 'members')}: {named}", [total, *keys, *amounts]
        whole = Group(None, outcome.value, outcome.rows)
        return f"{self._amount(whole)}: {named}", [
            self._measure_of(whole.value, whole.rows),
            *amounts,
        ]

    def _record(self) -> _Lead:
        outcome, words, query = self.outcome, self.words, self.outcome.query
        name = query.fields[0]
        if outcome.rows:
            lead = words.say("record_lead", earlier=self._dated(outcome.rows[0], name_first=True))
        else:
            oldest = next(iter(outcome.considered), outcome.subject)
            lead = words.say("record_ever", first=words.name(oldest, query) if oldest else "")
        subject = self._dated(outcome.subject, name_first=True) if outcome.subject else ""
        value = outcome.rows[0][name] if outcome.rows else None
        return f"{lead}; {subject}", [self.view.measured(name, value, outcome.meetings)]

    def _body(self) -> list[Block | None]:
        outcome, query, view = self.outcome, self.outcome.query, self.view
        rows = outcome.rows
        if outcome.groups and query.group_by and not query.pick:
            return self._breakdown()
        if not rows:  # what there was instead, if it is little
            rows = outcome.considered if len(outcome.considered) <= _MOST_ROWS // 2 else []
        elif len(rows) == 1 or query.measure == "record":
            sentences = (s for s in view.evidence(rows[0]) if isinstance(s, Passage))
            first = next((s for s in sentences if not s.paragraph.rows), None)
            is_said = query.measure == "list" and (
                query.pick.order in ("first", "last") if query.pick else bool(query.fields)
            )
            details = f"{self._named(rows)}: {view.cells(rows[0])}"
            return [
                None if is_said else line(details),
                quoted(first) if first and len(first.text) <= _LONGEST_QUOTE else None,
            ]
        if not rows:
            return []
        is_path = self._is_series or query.measure in ("change", "mean")
        most = len(rows) if self.whole else _MOST_ROWS
        shown = thinned(rows, most) if is_path else rows[-most:]
        cut = self.words.say("shown", shown=len(shown), count=len(rows))
        if outcome.meetings and query.table != "days":
            cut += " " + self.words.say(
                "all_meetings", meetings=self.words.ranges(outcome.meetings)
            )
        return [
            view.table(shown),
            note(cut) if len(shown) < len(rows) else None,
            view.chart(rows) if is_path else None,
        ]

    def _breakdown(self) -> list[Block | None]:
        query, words, groups = self.outcome.query, self.words, self.outcome.groups
        key, shown = query.group_by or "", groups if self.whole else groups[-2 * _MOST_ROWS :]

        def cells(group: Group) -> tuple[str, ...]:
            most = len(group.meetings) if self.whole else _RANGES_IN_A_CELL
            amount = self._amount(group, bare=True)
            return words.value(key, group.key), amount, words.ranges(group.meetings, most)

        heads = (words.label(key), words.say(f"ask_{query.measure}"), "Copom")
        cut = note(words.say("shown", shown=len(shown), count=len(groups)))
        table = Table(header=tuple(map(str.capitalize, heads)), rows=tuple(map(cells, shown)))
        return [table, cut if len(shown) < len(groups) else None]

    def _notes(self) -> list[Block | None]:
        outcome, words, view = self.outcome, self.words, self.view
        say, query = words.say, outcome.query
        noted = dict.fromkeys([*view.columns, *query.named_fields])
        notes = [words.of(small) for name in noted if (small := declared()[name].note)]
        if len(outcome.rows) > 1 and any(view.is_flagged(row, "stale") for row in outcome.rows):
            notes.append(say("stale_note"))
        if len(outcome.rows) > 1 and any(view.is_flagged(r, "unpublished") for r in outcome.rows):
            notes.append(f"* {words.value('unpublished', True)}.")
        if undated := sum(not row.meetings for row in outcome.unknown):
            notes.append(say("unknown_rows", count=words.counted(undated, query.table)))
        if query.measure in ("streak", "duration") and words.corpus.latest in outcome.meetings:
            notes.append(say("ongoing"))
        if query.measure == "duration" and len(outcome.runs) > len(outcome.groups):
            days = words.counted(sum(float(str(run.value)) for run in outcome.runs), "days")
            notes.append(say("other_spells", count=len(outcome.runs), days=days))
        if query.measure == "sum" and query.fields[0] == "net" and len(query.where) == 1:
            net = sum(row.number("net") for row in outcome.considered if row["net"] is not None)
            if query.where[0].field == "direction" and net != outcome.value and not query.group_by:
                notes.append(say("net", value=words.value("net", net)))
        return [note(" ".join(notes))] if notes else []

    @property
    def _is_series(self) -> bool:
        query = self.outcome.query
        only_keys = all(declared()[c.field].key or c.field == "president" for c in query.where)
        is_plain = query.measure == "list" and not query.pick and query.table != "cycles"
        is_single = len({row.date for row in self.outcome.rows}) == len(self.outcome.rows)
        if not (is_plain and only_keys and is_single and query.fields and not query.scope.of):
            return False
        return declared()[query.fields[0]].is_quantity

    def _caveats(self) -> str:
        outcome, words = self.outcome, self.words
        rows, query = outcome.rows, outcome.query
        stale = sum(self.view.is_flagged(row, "stale") for row in rows)
        said = [words.say("stale_count", count=stale)] if stale and rows[1:] else []
        lacking = len(outcome.unknown) + len(outcome.unplaced)
        if lacking and query.measure in ("sum", "mean", "change"):
            said.append(words.say("unknown_count", count=words.counted(lacking, query.table)))
        return f" ({'; '.join(said)})" if said else ""

    def _count(self) -> Result:
        outcome = self.outcome
        return Result(value=len(outcome.rows), unit=self._unit, meetings=outcome.meetings)

    @property
    def _unit(self) -> str:
        """What a count of its rows is of. One member's votes are meetings, and the reverse."""
        query = self.outcome.query
        if query.table != "votes":
            return query.table
        if query.group_by == "member" or len(query.keyed("member")) == 1:
            return "meetings"
        return "members" if len(self.outcome.scope) == 1 else "votes"

    def _measure_of(self, value: object, rows: Sequence[Row]) -> Result:
        query, number = self.outcome.query, value if isinstance(value, int | float) else None
        if query.measure == "count":
            return Result(value=number, unit=self._unit, meetings=meetings_of(rows))
        return self.view.measured(query.fields[0], number, meetings_of(rows))

    def _amount(self, group: Group, *, bare: bool = False) -> str:
        query = self.outcome.query
        if query.measure != "count":
            return self.words.value(query.fields[0], group.value, group.rows[0])
        return str(len(group.rows)) if bare else self.words.rows(query, len(group.rows))

    def _long(self, group: Group) -> str:
        days = round(float(str(group.value)))
        counted, months = self.words.counted(days, "days"), round(days / _DAYS_A_MONTH)
        return (
            self.words.say("about_months", days=counted, months=months) if months > 1 else counted
        )

    def _named(self, rows: Sequence[Row]) -> str:
        query, words = self.outcome.query, self.words
        if len(rows) > _MOST_NAMED:
            meetings = meetings_of(rows)
            return words.meetings(meetings) if meetings else words.counted(len(rows), query.table)
        return words.say.listed(dict.fromkeys(words.name(row, query) for row in rows))

    def _dated(self, row: Row, *, name_first: bool = False) -> str:
        query = self.outcome.query
        name, where = query.fields[0], self.words.name(row, query)
        value = self.words.value(name, row[name], row)
        return f"{where} ({value})" if name_first else f"{value} ({where})"
