"""What to compute when a question is about the Selic across meetings."""

from knowledge.questions.question import Cues, Scope
from knowledge.replies.rates import Measure

_MOVES = {"hikes", "cuts", "holds"}


def measure_of(cues: Cues, scope: Scope) -> Measure | None:
    """What to compute over several meetings, if the question is about the Selic's history."""
    moved = cues & _MOVES
    about_rate = bool(moved or cues & {"rate", "decision"}) and not cues & {"inflation", "currency"}
    span = scope.basis == "named" and len(scope.meetings) > 2
    ever = cues >= {"sized", "searching", "no_subject"} and "first" not in cues  # "já cortou 100?"
    latest = ever or ("last" in cues and bool(cues & {"rate", "decision"}))
    conditions: tuple[tuple[Measure, object], ...] = (
        ("last_dissent", cues >= {"vote", "last"}),
        ("dissents", "vote" in cues and (span or cues & {"count", "searching"})),
        ("last_surprise", cues >= {"surprise", "last"}),
        (cycle_of(cues), about_rate and _wants_cycle(cues, span)),
        ("largest_hike", cues >= {"largest", "hikes"} and "peak" not in cues),
        ("largest_cut", cues >= {"largest", "cuts"}),
        ("peak", about_rate and "peak" in cues),
        ("trough", about_rate and "trough" in cues),
        ("holds", cues >= {"count", "holds"}),
        ("hikes", cues >= {"count", "hikes"}),
        ("cuts", cues >= {"count", "cuts"}),
        ("last_hike", latest and "hikes" in cues),
        ("last_cut", latest and "cuts" in cues),
        ("last_hold", latest and "holds" in cues),
        ("first_hike", span and cues >= {"first", "hikes"}),
        ("first_cut", span and cues >= {"first", "cuts"}),
        ("total", about_rate and ("total" in cues or (span and moved and "asks_figure" in cues))),
        ("path", about_rate and span and not cues & {"focus", "surprise", "projection"}),
    )
    return next((measure for measure, holds in conditions if holds), None)


def cycle_of(cues: Cues) -> Measure:
    return "cut_cycle" if "cuts" in cues else "hike_cycle" if "hikes" in cues else "cycle"


def is_about_whole_cycle(cues: Cues) -> bool:
    return cues >= {"cycle", "asks_figure"} and bool(
        cues & _MOVES and cues & {"total", "count", "so_far"}
    )


def _wants_cycle(cues: Cues, span: bool) -> bool:
    """A whole run of hikes or cuts, rather than the part of it between two dates."""
    if span or "holds" in cues:
        return "named_cycle" in cues and not cues & {"first", "peak", "trough", "holds"}
    return "cycle" in cues and bool(cues & {"total", "last", "first", "count", "largest"})
