"""What `copom trace` prints."""

import json
import math
from collections.abc import Sequence
from contextlib import closing
from statistics import fmean
from typing import Any

from bot.settings import Settings
from bot.telemetry.misses import draft_cases, misses_by_words
from bot.telemetry.traces import Trace, TraceStep, TraceStore

_LISTED = 10
_TOLD_APART = {  # the story tells these in its own words
    "question_text", "user", "intent", "scope", "generation", "status", "writer", "model",
    "degraded", "degraded_reason", "evidence", "answer_text", "cost_usd", "input_tokens",
    "cached_tokens", "output_tokens", "hit_cap", "repaired", "no_evidence", "citations",
}  # fmt: skip


def describe_traces(settings: Settings, trace_id: str | None, *, as_json: bool) -> str:
    """One trace as a story or all as a summary; in JSON, a line a trace."""
    with closing(TraceStore(settings)) as store:
        traces = [store.get(trace_id)] if trace_id else store.read()
    if as_json:
        return "\n".join(map(_json_line, traces))
    lines = _story(traces[0]) if trace_id else _summary(traces, settings.trace_retention_days)
    return "\n".join(map(_printable, lines))


def golden_drafts(settings: Settings) -> bytes:
    with closing(TraceStore(settings)) as store:
        return draft_cases(store.read())


def _json_line(trace: Trace) -> str:
    figures = {"duration_ms": trace.subject.duration_ms, "flags": trace.flags}
    fields = {**trace.subject.details, **trace.model_dump(mode="json"), **figures}
    return json.dumps(fields, ensure_ascii=False)


def _story(trace: Trace) -> list[str]:
    details = trace.subject.details
    heading = f"Trace {trace.id}, a {trace.kind} at {trace.started:%Y-%m-%d %H:%M:%S} UTC"
    opening, ending = (_asked(details), _outcome(trace)) if trace.kind == "question" else ([], [])
    verdicts = [
        f"{user} found it {'helpful' if helpful else 'unhelpful'}."
        for user, helpful in trace.feedback.items()
    ]
    flags = [f"Worth a look: {', '.join(trace.flags)}."] if trace.flags else []
    steps = [line for step in trace.steps for line in _step(step)]
    return [heading, *opening, "", *steps, "", *ending, *verdicts, *flags]


def _asked(details: dict[str, Any]) -> list[str]:
    if details.get("private"):
        return [f"{details.get('user') or 'Someone'} asked the desk's files, so no words are kept."]
    lines = [f"{details.get('user') or 'Someone'} asked: {details.get('question_text', '')}"]
    if "intent" in details:
        scope = _words(details.get("scope", "no meeting"))
        lines.append(f"It was read as {details['intent']}, about {scope}.")
    if "generation" in details:
        lines.append(f"Generation {details['generation']} was live.")
    return lines


def _outcome(trace: Trace) -> list[str]:
    details, took = trace.subject.details, f"{trace.subject.duration_ms:,.0f} ms"
    if "status" not in details:
        return [f"It failed after {took} with {details.get('error.type', 'no reply')}."]
    lines = [f"Evidence: {_words(details['evidence'])}."] if details.get("evidence") else []
    if not details.get("private"):
        lines.append(f"Cited: {_words(details.get('citations') or 'nothing')}.")
    if "input_tokens" in details:
        lines.append(
            f"{details.get('model')} read {details['input_tokens']:,} tokens"
            f" ({details.get('cached_tokens', 0):,} cached) and wrote"
            f" {details.get('output_tokens', 0):,}, for US${trace.cost_usd:.4f}."
        )
    if details.get("degraded"):
        lines.append(f"The reply was degraded: {details.get('degraded_reason', 'see above')}.")
    lines.append(f"The {details.get('writer')} writer {details['status']} after {took}:")
    return lines + [f"  {line}" for line in details.get("answer_text", "").splitlines()]


def _step(step: TraceStep) -> list[str]:
    """A line for the step, and one for each text that it recorded."""
    shown = {
        name.removeprefix("gen_ai.usage."): value
        for name, value in step.details.items()
        if step.name != "question" or name not in _TOLD_APART
    }
    brief = {name: value for name, value in shown.items() if not name.endswith("_text")}
    indent = "  " * step.depth
    return [
        f"{step.duration_ms:9,.1f} ms  {indent}{step.name}  {_words(brief)}".rstrip(),
        *(
            f"{'':16}{indent}{name.removesuffix('_text')}: {value}"
            for name, value in shown.items()
            if name not in brief
        ),
    ]


def _summary(traces: Sequence[Trace], days: int) -> list[str]:
    questions = [trace for trace in traces if trace.kind == "question"]
    lines = [f"{len(questions)} questions in the last {days} days."]
    if questions:
        times = sorted(trace.subject.duration_ms for trace in questions)
        median, p95 = (times[math.ceil(share * len(times)) - 1] for share in (0.5, 0.95))
        cost = sum(trace.cost_usd for trace in questions)
        degraded = fmean("degraded" in trace.flags for trace in questions)
        abstained = fmean(t.subject.details.get("status") == "abstained" for t in questions)
        lines += [
            f"Latency: median {median:,.0f} ms, p95 {p95:,.0f} ms.",
            f"Cost: US${cost:.4f} in all, US${cost / len(questions):.4f} a question.",
            f"Degraded: {degraded:.0%}. Abstained: {abstained:.0%}.",
        ]
    newest_first = traces[::-1]
    costly = sorted((t for t in questions if t.cost_usd), key=lambda t: -t.cost_usd)
    return [
        *lines,
        *_listing("Costliest", costly),
        *_listing("Worth a look", [trace for trace in newest_first if trace.flags]),
        *(
            line
            for word, missed in misses_by_words(newest_first).items()
            for line in _listing(
                f"Not understood: {word}" if word else "Other declines and thumbs down", missed
            )
        ),
        *_listing("Re-indexes", [trace for trace in newest_first if trace.kind == "reindex"]),
    ]


def _listing(title: str, traces: Sequence[Trace]) -> list[str]:
    rows = [
        f"  {trace.id[:12]}  {trace.started:%Y-%m-%d %H:%M}  {trace.subject.duration_ms:7,.0f} ms"
        f"  US${trace.cost_usd:.4f}  {_gist(trace.subject.details)}"
        + (f"  [{', '.join(trace.flags)}]" if trace.flags else "")
        for trace in traces[:_LISTED]
    ]
    return ["", f"{title} ({len(rows)} of {len(traces)})", *rows] if rows else []


def _gist(details: dict[str, Any]) -> str:
    return str(details.get("question_text", details.get("outcome", "")))[:60]


def _words(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name} {_words(item)}" for name, item in value.items() if item != [])
    return ", ".join(map(_words, value)) if isinstance(value, list) else str(value)


def _printable(line: str) -> str:
    """A question must not drive the operator's terminal."""
    return "".join(character if character.isprintable() else " " for character in line)
