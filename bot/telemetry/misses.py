"""The questions that were declined or got a thumbs down, from which to teach the bot."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from bot.tables import csv_of
from bot.telemetry.traces import Trace
from knowledge.errors import CopomError
from knowledge.text import fold

_CASE_HEADER = ("kind", "question", "meetings", "expect", "evidence", "history", "trace", "why")


def misses_by_words(traces: Iterable[Trace]) -> dict[str, list[Trace]]:
    """Under each word that was not understood, the commonest first; under "", those with none."""
    groups: defaultdict[str, list[Trace]] = defaultdict(list)
    for trace in filter(why_missed, traces):
        for word in _unknown_words(trace) or [""]:
            groups[word].append(trace)
    return dict(sorted(groups.items(), key=lambda group: (not group[0], -len(group[1]), group[0])))


def why_missed(trace: Trace) -> str:
    details = trace.subject.details
    if not details.get("question_text"):  # a re-index, or a bare mention
        return ""
    if "thumbs down" in trace.flags:
        return "thumbs down"
    return "declined" if details.get("status") == "abstained" or _unknown_words(trace) else ""


def draft_cases(traces: Sequence[Trace]) -> bytes:
    """A golden file with each question once. It can't be scored until its blanks are filled in."""
    rows: dict[tuple[str, str], tuple[str, ...]] = {}
    for trace in (trace for group in misses_by_words(traces).values() for trace in group):
        details = trace.subject.details
        question, history = details["question_text"], details.get("earlier_text", "")
        why = " ".join([why_missed(trace), *_unknown_words(trace)])
        rows.setdefault(
            (fold(question), history), ("", question, "", "", "", history, trace.id, why)
        )
    if not rows:
        raise CopomError("No question was declined or got a thumbs down.")
    return csv_of([[_CASE_HEADER, *rows.values()]], "pt")


def _unknown_words(trace: Trace) -> list[str]:
    words = (word for step in trace.steps for word in step.details.get("unknown_words", ()))
    return list(dict.fromkeys(map(fold, words)))
