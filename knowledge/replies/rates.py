"""The Selic across meetings: counts, totals, peaks, cycles, firsts and lasts."""

from collections.abc import Sequence
from typing import Literal

from knowledge.facts.corpus import Corpus
from knowledge.facts.history import decisions, runs, steps, total_bp, within
from knowledge.replies.composing import abstained
from knowledge.replies.dissents import describe_dissents, describe_last_dissent
from knowledge.replies.spans import KINDS, Span, cite_ends, counted
from knowledge.replies.surprises import describe_last_surprise
from knowledge.reply import Language, Line, Reply, line
from knowledge.wording import Wording

Measure = Literal[
    "hikes",
    "cuts",
    "holds",
    "total",
    "peak",
    "trough",
    "cycle",
    "hike_cycle",
    "cut_cycle",
    "path",
    "last_hike",
    "last_cut",
    "last_hold",
    "first_hike",
    "first_cut",
    "largest_hike",
    "largest_cut",
    "last_dissent",
    "dissents",
    "last_surprise",
]


def describe_rates(
    corpus: Corpus,
    measure: Measure,
    meetings: Sequence[int],
    language: Language,
    size_bp: float | None = None,
) -> Reply:
    beyond_the_path = {
        "last_dissent": describe_last_dissent,
        "dissents": describe_dissents,
        "last_surprise": describe_last_surprise,
    }
    if measure in beyond_the_path:
        return beyond_the_path[measure](corpus, meetings, language)
    say, whole = Wording("rates", language), steps(corpus)
    span = Span(whole, within(whole, meetings), say, size_bp)
    if not span.path:
        return abstained(language, say("no_decisions"))
    direction = next((way for way, kind in KINDS.items() if kind in measure), None)
    if measure.endswith("cycle"):
        return span.cycles(direction)
    if direction is not None:
        which, _, kind = measure.partition("_")
        return span.single(which, direction) if kind else span.count(direction)
    if measure in ("peak", "trough"):
        return span.extreme(highest=measure == "peak")
    return span.total() if measure == "total" else span.listing()


def streak_line(corpus: Corpus, meeting: int, language: Language) -> Line | None:
    """Where a decision stands in its run, such as "4º corte seguido, −100 pb no ciclo"."""
    say = Wording("rates", language)
    path = [
        s for s in steps(corpus) if (s.move.meeting, s.move.between_meetings) <= (meeting, False)
    ]
    if not path or path[-1].move.meeting != meeting or path[-1].direction is None:
        return None
    *earlier, run = runs(path)
    kind, decided = KINDS[path[-1].direction], decisions(run)
    if len(decided) == 1:
        if not earlier or not decisions(earlier[-1]):  # or only a move between meetings
            return None
        ended = earlier[-1]
        words = say(
            f"first_{kind}_after", run=counted(decisions(ended), ended[0].direction or 0, say)
        )
        return line(words, citing=cite_ends([ended[0], run[-1]], language))
    words = say(f"streak_{kind}", count=len(decided), total=say.basis_points(total_bp(run)))
    before, now = abs(decided[-2].change_bp), abs(decided[-1].change_bp)
    if now != before:
        step = say.basis_points(before, signed=False)
        words += " " + say("slower" if now < before else "faster", step=step)
    return line(words, citing=cite_ends(run, language))
