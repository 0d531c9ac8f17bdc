"""What `copom status` shows."""

import datetime as dt
from typing import Any

from jobs.intake import doubts_about
from jobs.ledger import Check, LedgerState, Ruling, RunOutcome
from jobs.outbox import Undelivered
from jobs.timetable import LANES, next_run
from knowledge.clock import sao_paulo
from knowledge.facts.corpus import Corpus
from knowledge.index.generation import Generation
from knowledge.reply import Value
from knowledge.sources.snapshot import (
    ALL_PARTS,
    DOCUMENT_PARTS,
    TWELVE_MONTHS,
    DocumentId,
    SourcePart,
)

_SHOWN = 5  # acceptances; the JSON has them all


class LiveStatus(Value):
    id: str
    created: dt.datetime
    embedding_model: str
    invented: bool
    documents: int
    paragraphs: int
    unembedded: int


class Freshness(Check):
    newest: str | None


class Status(Value):
    generation: LiveStatus | None
    held_since: dt.datetime | None
    sources: dict[SourcePart, Freshness]
    pending: tuple[str, ...]
    rejections: tuple[Ruling, ...]
    acceptances: tuple[Ruling, ...]
    withheld: tuple[str, ...]  # of the last two meetings
    undelivered: tuple[Undelivered, ...]
    last_gate: RunOutcome | None
    next_runs: dict[str, dt.datetime]

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def render(self) -> str:
        lines = self._live_lines()
        if self.held_since:
            since = _time(self.held_since)
            lines.append(f"HELD since the rollback of {since}: `copom reindex` releases it.")
        if self.pending:
            lines.append(f"Out, but not live: {', '.join(self.pending)}")
        lines += [f"REJECTED since {_ruling(rejection)}" for rejection in self.rejections]
        lines += [f"Accepted on {_ruling(ruling)}" for ruling in self.acceptances[-_SHOWN:]]
        lines += [f"WITHHELD: {doubt}" for doubt in self.withheld]
        lines += [f"UNDELIVERED: {message}" for message in self.undelivered]
        lines += ["", "Sources", *(_source_line(*source) for source in self.sources.items())]
        if self.last_gate:
            lines += ["", f"Last gate, {_time(self.last_gate.at)}"]
            lines += [f"  {line}" for line in self.last_gate.report.splitlines()]
        lines += ["", "Next runs of `copom serve` (São Paulo time)"]
        lines += [f"  {lane:<12} {_time(at)}" for lane, at in self.next_runs.items()]
        return "\n".join(lines)

    def _live_lines(self) -> list[str]:
        live = self.generation
        if live is None:
            return ["No generation is live: `copom reindex` builds one."]
        documents = f"{live.documents} {'invented ' if live.invented else ''}documents"
        sparse = f", {live.unembedded} with no dense vectors yet" if live.unembedded else ""
        return [
            f"Live generation {live.id}, built {_time(live.created)}",
            f"  {documents}{sparse}; {live.paragraphs} paragraphs; {live.embedding_model}",
        ]


def describe_status(
    live: Generation | None,
    state: LedgerState,
    pending: set[DocumentId],
    undelivered: list[Undelivered],
    now: dt.datetime,
) -> Status:
    corpus = live.corpus if live else None
    newest = _newest(corpus) if corpus else {}
    return Status(
        generation=_live(live) if live else None,
        held_since=state.held_since,
        sources={
            part: Freshness(newest=newest.get(part), **dict(state.checks.get(part, Check())))
            for part in ALL_PARTS
        },
        pending=tuple(f"{kind} {meeting}" for kind, meeting in sorted(pending)),
        rejections=tuple(state.rejections),
        acceptances=tuple(state.acceptances),
        withheld=doubts_about(corpus, corpus.meetings[-2:]) if corpus else (),
        undelivered=tuple(undelivered),
        last_gate=state.last,
        next_runs={lane: next_run(lane, corpus, state.failures, now).at for lane in LANES},
    )


def _live(generation: Generation) -> LiveStatus:
    manifest = generation.manifest
    return LiveStatus(
        id=manifest.id,
        created=manifest.created,
        embedding_model=manifest.embedding_model,
        invented=manifest.invented,
        documents=len(manifest.entries),
        paragraphs=generation.index.size,
        unembedded=len(generation.unembedded),
    )


def _newest(corpus: Corpus) -> dict[SourcePart, str]:
    newest: dict[SourcePart, str] = {"calendar": f"up to {max(corpus.calendar.days.values())}"}
    for kind, part in DOCUMENT_PARTS.items():
        if last := max((key for key in corpus.documents if key.kind == kind), default=None):
            newest[part] = f"meeting {last.meeting}, of {corpus.documents[last].published}"
    if corpus.selic:
        newest["selic"] = f"meeting {corpus.selic[-1].meeting}, {corpus.selic[-1].target:.2f}%"
    if corpus.focus.newest_day:
        newest["focus"] = f"survey of {corpus.focus.newest_day}"
    if twelve_months := corpus.focus.newest("IPCA", TWELVE_MONTHS):
        newest["ipca_12m"] = f"survey of {twelve_months.date}"
    if last_months := [max(months) for months in corpus.prices.values() if months]:
        newest["prices"] = f"up to {min(last_months):%Y-%m}"
    if english := next(filter(corpus.english_sentences, reversed(corpus.meetings)), None):
        newest["english"] = f"meeting {english}"
    return newest


def _source_line(part: SourcePart, source: Freshness) -> str:
    checked = f"checked {_time(source.succeeded)}" if source.succeeded else "never checked"
    failing = source.failing_since and f"; FAILING since {_time(source.failing_since)}: "
    trouble = f"{failing}{source.failure}" if failing else ""
    return f"  {part:<12} {source.newest or 'nothing':<28} {checked}{trouble}"


def _ruling(ruling: Ruling) -> str:
    return f"{_time(ruling.at)}, {ruling.name}: {ruling.reason}"


def _time(moment: dt.datetime) -> str:
    return f"{sao_paulo(moment):%Y-%m-%d %H:%M:%S}"
