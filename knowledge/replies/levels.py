"""When the Selic target stood at, above or below a given rate."""

import operator
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from knowledge.facts.corpus import Corpus
from knowledge.facts.history import Step, decisions, steps
from knowledge.replies.composing import abstained, answered
from knowledge.replies.spans import cite_ends
from knowledge.reply import Language, Line, Reply, bold, line, note
from knowledge.wording import Wording

Side = Literal["at", "above", "below"]

_TESTS = {"at": operator.eq, "above": operator.gt, "below": operator.lt}
_SHOWN = 6


def describe_level(
    corpus: Corpus, rate: float, side: Side, meetings: Sequence[int], language: Language
) -> Reply:
    """Each spell on that side of the rate that touches these meetings, newest first."""
    say, wanted = Wording("levels", language), set(meetings)
    level = say(side, rate=say.rate(rate))
    grouped = groupby(steps(corpus), lambda step: _TESTS[side](step.move.target, rate))
    spells = [(inside, list(spell)) for inside, spell in grouped]
    endings: list[Step | None] = [*(spell[0] for _, spell in spells[1:]), None]
    found = [
        _spell(level, spell, ending, say)
        for (inside, spell), ending in zip(spells, endings, strict=False)
        if inside and any(step.move.meeting in wanted for step in spell)
    ][::-1]
    if not found:
        return abstained(language, say("never", level=level))
    # The oldest is always shown, since "the first time" is asked as often as "the last".
    shown = found if len(found) <= _SHOWN else [*found[: _SHOWN - 1], found[-1]]
    left_out = note(say("left_out", count=len(found) - len(shown))) if shown != found else None
    return answered(language, *shown, left_out)


def _spell(level: str, spell: Sequence[Step], ending: Step | None, say: Wording) -> Line:
    first = spell[0].move
    when = say(
        "between" if first.between_meetings else "when",
        month=say.month(first.date),
        day=say.date(first.date),
        meeting=first.meeting,
    )
    ended = say("open")
    if ending:
        ended = say("ended", day=say.date(ending.move.date), rate=say.rate(ending.move.target))
    counted = say(
        "counted",
        count=len(decisions(spell)),
        held=sum(step.direction == 0 for step in spell),
        last=spell[-1].move.meeting,
        month=say.month(spell[-1].move.date),
    )
    return line(
        bold(say("began", level=level, when=when)),
        ended,
        counted if len(spell) > 1 else "",
        citing=cite_ends(spell, say.language),
    )
