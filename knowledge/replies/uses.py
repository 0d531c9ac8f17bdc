"""Where some words were used: Sim or Não first, then the first or last use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from knowledge.documents.model import Passage
from knowledge.queries.execution import Outcome, execute
from knowledge.queries.fields import declared
from knowledge.queries.mentions import is_english, is_ever_used, meetings_in_english
from knowledge.queries.model import Condition, Query
from knowledge.queries.rows import Row
from knowledge.replies.citations import cite
from knowledge.replies.composing import abstained, answered
from knowledge.replies.phrasing import Phrasing
from knowledge.reply import DOCUMENT_KINDS, Block, Reply, Result, bold, line, note, quote

_STATES = ("used", "entered", "debut", "left")
_MOST_NAMED = 4
_MOST_QUOTES = 3
_ROOM = 1300  # characters, for the quotes


def is_about_uses(query: Query) -> bool:
    """Rather than a table or a sum, which are told as any other table's are."""
    tests = [(c.field, c.op, c.value) for c in query.where if not declared()[c.field].key]
    states = [test for test in tests if test[0] in _STATES]
    is_plain = not (query.fields or query.group_by) and query.measure in (
        "list",
        "count",
        "exists",
        "every",
    )
    is_plain &= query.measure != "every" or tests == [("used", "=", True)]
    return query.table == "mentions" and is_plain and [test[1:] for test in states] == [("=", True)]


def describe_uses(outcome: Outcome, words: Phrasing) -> Reply:
    if not outcome.considered:
        return abstained(words.language, words.say("no_data", what=words.restated(outcome.query)))
    return _Uses(outcome, words).reply()


@dataclass(frozen=True)
class _Uses:
    outcome: Outcome
    words: Phrasing

    @cached_property
    def history(self) -> Sequence[Row]:
        """Every use in these kinds of document, whatever the scope."""
        keys = [c for c in self.outcome.query.where if declared()[c.field].key]
        where = (*keys, Condition(field="used", value=True))
        return execute(Query(table="mentions", where=where), self.words.corpus).rows

    def reply(self) -> Reply:
        outcome, say = self.outcome, self.words.say
        query, rows = outcome.query, outcome.rows
        state = next(c.field for c in query.where if c.field in _STATES)
        if self._is_english and not rows and (outcome.left_out or not self._read):
            last = self._quotes(self.history[-1:], "last_use")
            reason = say("english_unknown", phrase=self._phrase)
            return abstained(self.words.language, reason, *self._reach(), *last)
        if query.measure == "every":
            return self._of_every()
        lead, blocks = self._found(state) if rows else self._absent(state)
        count = len(rows) if query.keyed("document") else len(outcome.meetings)
        results = [Result(value=count, unit="meetings", meetings=outcome.meetings)]
        if query.measure == "exists":
            lead = f"{say('yes' if rows else 'no')}: {lead}"
            results = [
                Result(value=bool(rows), meetings=outcome.meetings),
                *results[: len(rows) > 1],
            ]
        elif query.pick or (state != "used" and len(outcome.meetings) == 1):
            results = [Result(meetings=outcome.meetings)]
        elif query.measure == "list":
            results += [Result(meetings=(meeting,)) for meeting in outcome.meetings]
        checked = note(say("words_only")) if not rows or state == "left" else None
        reply = answered(self.words.language, line(bold(lead)), *self._reach(), *blocks, checked)
        return reply.changed(results=tuple(results))

    def _of_every(self) -> Reply:
        """Its rows are all the documents or, for a "no", those that lack the words."""
        outcome, say = self.outcome, self.words.say
        lacking = say("is_unused", phrase=self._phrase, where=self._where(outcome.rows))
        lead = (
            f"{say('yes')}: {self._counted(outcome.rows)}"
            if outcome.value
            else f"{say('no')}: {lacking}"
        )
        blocks = self._quotes(outcome.rows[-1:]) or [note(say("words_only"))]
        reply = answered(self.words.language, line(bold(lead)), *self._reach(), *blocks)
        return reply.changed(
            results=(Result(value=bool(outcome.value), meetings=outcome.meetings),)
        )

    def _found(self, state: str) -> tuple[str, list[Block]]:
        rows, say, pick = self.outcome.rows, self.words.say, self.outcome.query.pick
        phrase, where = self._phrase, self._where(rows)
        if state == "left":
            lead = say("is_gone", phrase=phrase, where=where)
            return lead, self._quotes(self._before(rows[-1])[-1:], "last_use_before")
        if state in ("entered", "debut"):
            earlier = self._before(rows[0])
            remark = say("last_use_before", where=self._where(earlier[-1:])) if earlier else None
            lead = say("is_new", phrase=phrase, where=where)
            return lead, [*self._quotes(rows[::-1]), line(remark or say("first_ever"))]
        if pick and pick.nth == pick.take == 1:
            lead = f"{phrase} · {say(f'{pick.order}_use', where=where)}"
            return lead, [*self._quotes(rows[:1]), line(self._counted(self.history))]
        if len(self.outcome.scope) == 1:
            return say("is_used", phrase=phrase, where=where), [
                *self._quotes(rows[:1]),
                *self._run(),
            ]
        ends = list(dict.fromkeys([rows[0], rows[-1], rows[len(rows) // 2]]))
        return self._counted(rows), self._quotes(sorted(ends, key=rows.index))

    def _absent(self, state: str) -> tuple[str, list[Block]]:
        say, considered = self.words.say, self._read
        present = [row for row in considered if row["used"]]
        if present and state == "entered":
            return say("is_old", phrase=self._phrase), [*self._quotes(present[:1]), *self._run()]
        if present and state == "debut":
            lead = say("is_not_first", phrase=self._phrase, where=self._where(self.history[:1]))
            return lead, self._quotes(self.history[:1])
        if present and state == "left":
            return say("never_gone", phrase=self._phrase), self._quotes(present[-1:], "last_use")
        if present:  # it was used, though not under the other conditions
            return say("none", what=self.words.rows(self.outcome.query)) + ".", []
        lead = say("is_unused", phrase=self._phrase, where=self._where(considered))
        earlier = self._before(considered[0])[-1:]
        return lead, self._quotes(earlier, "last_use_before") or [line(say("never_used"))]

    @property
    def _phrase(self) -> str:
        forms = self.outcome.query.keyed("phrase")
        return self.words.say("or").join(self.words.value("phrase", form) for form in forms)

    @cached_property
    def _is_english(self) -> bool:
        return is_english(self.words.corpus, [*map(str, self.outcome.query.keyed("phrase"))])

    @cached_property
    def _read(self) -> list[Row]:
        """The documents in scope that exist in the phrase's language."""
        return [row for row in self.outcome.considered if row["used"] is not None]

    def _reach(self) -> list[Block]:
        """Which texts were read, where the phrase may not be in their language."""
        words, corpus = self.words, self.words.corpus
        if self._is_english:
            meetings = words.meetings(meetings_in_english(corpus))
            return [line(words.say("english_only", meetings=meetings))]
        forms = map(str, self.outcome.query.keyed("phrase"))
        is_nowhere = words.language == "en" and not any(is_ever_used(corpus, f) for f in forms)
        return [line(words.say("portuguese_texts"))] if is_nowhere else []

    def _before(self, row: Row) -> list[Row]:
        return [use for use in self.history if use.date < row.date]

    def _run(self) -> list[Block]:
        """Since when it has stood, at the meeting in scope."""
        entries = [
            r for r in self.history if r["entered"] and r.meetings[0] <= self.outcome.scope[-1]
        ]
        start = [row for row in entries if row.date == entries[-1].date][:1]
        cited = [cite(s) for row in start for s in row.evidence("used") if isinstance(s, Passage)]
        since = line(self.words.say("run_since", where=self._where(start)), citing=cited)
        return [since] if start else []

    def _counted(self, rows: Sequence[Row]) -> str:
        words = self.words
        meetings = sorted({row.meetings[0] for row in rows})
        count = self._documents(rows)
        if not self.outcome.query.keyed("document"):
            count = f"{words.counted(len(meetings), 'meetings')} ({count})"
        lead = words.say("counted_uses", phrase=self._phrase, count=count)
        return f"{lead}: {words.ranges(meetings)}."

    def _documents(self, rows: Sequence[Row]) -> str:
        counts = {kind: sum(row["document"] == kind for row in rows) for kind in DOCUMENT_KINDS}
        counted = (self.words.counted(n, f"mentions_{kind}") for kind, n in counts.items() if n)
        return self.words.say.listed(counted)

    def _where(self, rows: Sequence[Row]) -> str:
        say = self.words.say
        if len(rows) > _MOST_NAMED:
            meetings = sorted({row.meetings[0] for row in rows})
            return f"{self._documents(rows)}, {self.words.meetings(meetings)}"
        return say.listed(
            say(f"where_{row['document']}", meeting=row.meetings[0], day=say.date(row.date))
            for row in rows
        )

    def _quotes(self, rows: Sequence[Row], lead: str = "") -> list[Block]:
        blocks: list[Block] = []
        room = _ROOM
        for row in rows[:_MOST_QUOTES]:
            for sentence in row.evidence("used"):
                if isinstance(sentence, Passage) and (len(sentence.text) <= room or not blocks):
                    room -= len(sentence.text)
                    words = self.words.say(lead, where=self._where([row])) if lead else ""
                    blocks.append(quote(cite(sentence), words))
        return blocks
