"""What can be said of the Selic over a span of meetings."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.documents.citations import cite
from knowledge.facts.citations import cite_selic
from knowledge.facts.history import Step, decisions, runs, total_bp
from knowledge.facts.model import basis_points
from knowledge.replies.composing import abstained, answered, move_in_words
from knowledge.reply import Chart, Citation, Language, Line, Reply, Series, Table, bold, line, note
from knowledge.wording import Wording

KINDS = {1: "hike", -1: "cut", 0: "hold"}
_LISTED = 12
_CYCLES = 3


@dataclass(frozen=True)
class Span:
    """The steps asked about, within the whole history."""

    whole: Sequence[Step]
    path: Sequence[Step]
    say: Wording
    size_bp: float | None = None  # counts, firsts and lasts are then of moves of that size

    def count(self, direction: int) -> Reply:
        say = self.say
        matching = self._matching(direction)
        decided = decisions(matching)
        words = counted(decided, direction, say) + self._sized(direction)
        if direction and decided:
            words += say("adding_to", total=say.basis_points(total_bp(decided)))
        listed = " · ".join(
            f"{step.move.meeting} ({say.basis_points(step.change_bp)})"
            if direction
            else str(step.move.meeting)
            for step in decided
        )
        return answered(
            say.language,
            line(
                bold(words),
                f" {self._covered()}",
                citing=cite_ends(decided or self.path, say.language),
            ),
            line(say("meetings", listed=listed)) if 0 < len(decided) <= _LISTED else None,
            self._between(matching),
            line(f"{self._net()}: {self._breakdown()}.", citing=cite_ends(self.path, say.language)),
        )

    def total(self) -> Reply:
        say = self.say
        ups, downs = ([s for s in self.path if s.direction == way] for way in (1, -1))
        both = say(
            "both_ways", up=say.basis_points(total_bp(ups)), down=say.basis_points(total_bp(downs))
        )
        return answered(
            say.language,
            line(
                bold(self._net()), f" {self._covered()}", citing=cite_ends(self.path, say.language)
            ),
            line(f"{self._breakdown()}. {both}" if ups and downs else f"{self._breakdown()}."),
            self._between(self.path),
            self._chart(),
        )

    def listing(self) -> Reply:
        say = self.say
        moved = [step for step in self.path if step.direction != 0]
        shown = self.path if len(self.path) <= _LISTED else moved[-_LISTED:]
        rows = tuple(
            (
                say("after", meeting=step.move.meeting)
                if step.move.between_meetings
                else str(step.move.meeting),
                say.date(step.move.date),
                say.rate(step.move.target),
                "" if step.direction is None else say.basis_points(step.change_bp),
            )
            for step in shown
        )
        header = ("Copom", say("date"), "Selic", say("change"))
        cited = tuple(cite_ends(shown or self.path, say.language))
        return self.total().followed_by(
            *([Table(header=header, rows=rows, citations=cited)] if rows else []),
            *([note(say("shown", count=len(rows)))] if 0 < len(rows) < len(self.path) else []),
        )

    def extreme(self, *, highest: bool) -> Reply:
        say, best = self.say, max if highest else min
        level = best(step.move.target for step in self.path)
        reached = [step for step in self.path if step.move.target == level]
        words = say(
            "peak" if highest else "trough", rate=say.rate(level), when=self._when(reached[0])
        )
        later = self.whole[self.whole.index(reached[0]) :]
        left = next((step for step in later if step.move.target != level), None)
        opening = self.path[0].before
        return answered(
            say.language,
            line(bold(words), f" {self._covered()}", citing=cite_ends(reached[:1], say.language)),
            line(say("until", when=self._when(left)), citing=cite_ends([left], say.language))
            if left
            else None,
            line(
                say("opened_at", rate=say.rate(opening)),
                citing=cite_ends(self.path[:1], say.language),
            )
            if opening is not None and best(opening, level) != level
            else None,
        )

    def single(self, which: str, direction: int) -> Reply:
        """The first, the last or the largest move of one kind."""
        say, kind = self.say, KINDS[direction]
        matching = self._matching(direction)
        if not matching:
            return self.count(direction)
        if which == "largest":
            size = max(abs(step.change_bp) for step in matching)
            matching = [step for step in matching if abs(step.change_bp) == size]
        step = matching[0] if which == "first" else matching[-1]
        words = say(
            "single",
            what=say(f"{which}_{kind}") + self._sized(direction),
            when=self._when(step),
            move=move_in_words(step.change_bp, say.language),
            rate=say.rate(step.move.target),
        )
        tied = matching[:-1][-_LISTED:] if which == "largest" else []
        return answered(
            say.language,
            line(bold(words), citing=cite_ends([step], say.language)),
            line(
                say("tied", listed=say.listed(map(self._when, tied))),
                citing=cite_ends(tied, say.language),
            )
            if tied
            else None,
            note(say("among", span=self._covered())),
        )

    def cycles(self, direction: int | None) -> Reply:
        """Those that the span touches, newest first; if it touches none, the last one before."""
        say, inside = self.say, set(self.path)
        begun = [
            run
            for run in runs(self.whole)
            if run[0].direction in ((direction,) if direction else (1, -1))
            and run[0].move.date <= self.path[-1].move.date
        ]
        touched = [run for run in begun if inside.intersection(run)] or begun[-1:]
        if not touched:
            return abstained(say.language, say("no_cycle"))
        newest, *older = reversed(touched[-_CYCLES:])
        return answered(
            say.language,
            line(bold(self._cycle(newest)), citing=cite_ends(newest, say.language)),
            *(line(self._cycle(run), citing=cite_ends(run, say.language)) for run in older),
            note(say("cycle_note")),
        )

    def _matching(self, direction: int) -> list[Step]:
        moves = [step for step in self.path if step.direction == direction]
        sized = direction and self.size_bp
        return [step for step in moves if abs(step.change_bp) == sized] if sized else moves

    def _sized(self, direction: int) -> str:
        if not (direction and self.size_bp):
            return ""
        return self.say("of_size", size=self.say.basis_points(self.size_bp, signed=False))

    def _cycle(self, run: Sequence[Step]) -> str:
        say, direction = self.say, run[0].direction or 0
        between = len(run) - len(decisions(run))
        words = say(
            f"cycle_{KINDS[direction]}",
            count=counted(decisions(run), direction, say),
            first=self._when(run[0]),
            last=self._when(run[-1]),
            net=Span(self.whole, run, say)._net(),
        )
        words += say("cycle_between", count=between) if between else ""
        return words + (say("cycle_open") if run[-1] == self.whole[-1] else "")

    def _net(self) -> str:
        say, first, total = self.say, self.path[0], total_bp(self.path)
        start = first.move.target if first.before is None else first.before
        end = self.path[-1].move.target
        net = say("net", total=say.basis_points(total), points=say.number(total / 100, signed=True))
        unbroken = basis_points(end, start) == total  # a span may skip meetings that moved the rate
        return net + (say("from_to", start=say.rate(start), end=say.rate(end)) if unbroken else "")

    def _breakdown(self) -> str:
        decided = decisions(self.path)
        return self.say.listed(
            counted([step for step in decided if step.direction == way], way, self.say)
            for way in KINDS
        )

    def _covered(self) -> str:
        say, decided = self.say, decisions(self.path)
        first, last = decided[0].move, decided[-1].move
        return say(
            "covered" if len(decided) > 1 else "covered_one",
            count=len(decided),
            first=first.meeting,
            last=last.meeting,
            start=say.date(first.date),
            end=say.date(last.date),
        )

    def _between(self, path: Sequence[Step]) -> Line | None:
        moves = [step for step in path if step.move.between_meetings]
        words = self.say("between", count=len(moves), total=self.say.basis_points(total_bp(moves)))
        return line(words, citing=cite_ends(moves, self.say.language)) if moves else None

    def _when(self, step: Step) -> str:
        say, move = self.say, step.move
        key = "when_between" if move.between_meetings else "when"
        return say(key, month=say.month(move.date), day=say.date(move.date), meeting=move.meeting)

    def _chart(self) -> Chart | None:
        decided = decisions(self.path)
        if len(decided) < 2:
            return None
        return Chart(
            shape="line",
            title=self.say("chart"),
            categories=tuple(str(step.move.meeting) for step in decided),
            series=(Series(name="Selic", values=tuple(step.move.target for step in decided)),),
        )


def counted(decided: Sequence[Step], direction: int, say: Wording) -> str:
    return say(KINDS[direction] + ("" if len(decided) == 1 else "s"), count=len(decided))


def cite_ends(path: Sequence[Step], language: Language) -> list[Citation]:
    """The sources of a stretch's first and last steps."""
    return [
        cite(step.passage) if step.passage else cite_selic(step.move, language)
        for step in dict.fromkeys([path[0], path[-1]])
    ]
