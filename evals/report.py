"""What an evaluation found, as figures, as JSON and as text for a terminal."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from evals.cases import Case
from evals.checks import DECLINES
from knowledge.reply import Reply, aligned

if TYPE_CHECKING:
    from evals.judge import Judgement

HIT_DEPTHS = (1, 3, 5, 10)
_SHARES = (*(f"hit@{depth}" for depth in HIT_DEPTHS), "mrr", "valid", "supported")
_LEGEND = (
    "declined: misses that mislead nobody. wrong: the other misses.\n"
    "valid: citations whose quote is where they say. supported: answers that cite the evidence.\n"
    "abstained: rightly, of the cases with no answer."
)


@dataclass(frozen=True)
class CaseResult:
    case: Case
    reply: Reply | None  # None if answering raised
    problem: str | None
    invalid_citations: int = 0
    supported: bool | None = None
    wrong_result: bool = False
    ranked: bool = False  # whether the case counts towards hit@k
    rank: int | None = None  # of its evidence, if that was retrieved
    milliseconds: float | None = None
    cost_usd: float = 0.0  # the writer's
    judgement: "Judgement | None" = None

    @property
    def id(self) -> str:
        return self.case.id

    @property
    def right(self) -> bool:
        return self.problem is None

    @property
    def wrong(self) -> bool:
        """Whether the asker was misled, rather than answered or told no."""
        return not self.right and self.problem not in DECLINES

    @property
    def abstained(self) -> bool:
        return self.reply is not None and self.reply.status == "abstained"

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "kind": self.case.kind,
            "question": self.case.question,
            "right": self.right,
            "wrong": self.wrong,
            "problem": self.problem,
            "rank": self.rank,
            "milliseconds": self.milliseconds,
            "reply": self.reply.to_json() if self.reply else None,
            "judgement": asdict(self.judgement) if self.judgement else None,
        }


@dataclass(frozen=True)
class Report:
    results: tuple[CaseResult, ...]
    skipped: tuple[
        str, ...
    ] = ()  # ids of the cases about meetings or series that the corpus doesn't hold
    judged: bool = False

    @property
    def score(self) -> float:
        """The share of right answers. A run of no cases proves nothing, and scores 0."""
        return _mean(result.right for result in self.results) or 0.0

    @property
    def misses(self) -> tuple[CaseResult, ...]:
        return tuple(result for result in self.results if not result.right)

    @property
    def ungrounded(self) -> tuple[str, ...]:
        """Ids of the cases whose reply quotes what its source does not say."""
        return tuple(result.id for result in self.results if result.invalid_citations)

    @property
    def wrong_results(self) -> tuple[CaseResult, ...]:
        return tuple(result for result in self.results if result.wrong_result)

    @property
    def judge_score(self) -> float | None:
        return _mean(judgement.score for judgement in self._judgements())

    def to_json(self) -> dict[str, Any]:
        return {
            "score": self.score,
            "ungrounded": list(self.ungrounded),
            "wrong_results": [result.id for result in self.wrong_results],
            "skipped": list(self.skipped),
            "kinds": self._by_kind(),
            "judge": self._judge_summary() if self.judged else None,
            "cases": [result.to_json() for result in self.results],
        }

    def render(self) -> str:
        counts = ("right", "declined", "wrong")
        header = ("kind", *counts, *_SHARES, "abstained", "p50 ms", "p95 ms", "US$")
        rows = [_row(kind, figures) for kind, figures in self._by_kind().items()]
        misses = "\n".join(map(_miss, self.misses))
        parts = [misses, aligned([header, *rows]), _LEGEND, "\n".join(self._verdict())]
        return "\n\n".join(filter(None, parts))

    def _by_kind(self) -> dict[str, dict[str, Any]]:
        kinds = dict.fromkeys(result.case.kind for result in self.results)
        figures = {k: _figures([r for r in self.results if r.case.kind == k]) for k in kinds}
        return figures | {"all": _figures(self.results)}

    def _judgements(self) -> list["Judgement"]:
        return [result.judgement for result in self.results if result.judgement]

    def _judge_summary(self) -> dict[str, Any]:
        judgements = self._judgements()
        criteria = judgements[0].scores if judgements else {}
        return {
            "cases": len(judgements),
            "score": self.judge_score,
            "scores": {name: _mean(j.scores[name] for j in judgements) for name in criteria},
            "spread": {name: _mean(j.spread[name] for j in judgements) for name in criteria},
            "hallucinations": sum(judgement.hallucination for judgement in judgements),
            "cost_usd": sum(judgement.cost_usd for judgement in judgements),
        }

    def _verdict(self) -> Iterable[str]:
        if self.skipped:
            yield f"Skipped {len(self.skipped)} about meetings or series that aren't on file."
        if degraded := sum(bool(r.reply and r.reply.degraded) for r in self.results):
            yield f"The writer failed on {degraded}, which the extractive one answered."
        if self.judged:
            judge = self._judge_summary()
            yield (
                f"The judge marked {judge['cases']} of {len(self.results)} for "
                f"US$ {judge['cost_usd']:.2f}; hallucinations: {judge['hallucinations']}."
            )
            for name, score in judge["scores"].items():
                yield f"  {name} {score:.2f} (mean spread {judge['spread'][name]:.2f})"
        else:
            yield "No judge ran: the deterministic checks decide."
        yield (
            f"Score {self.score:.2f}; ungrounded: {len(self.ungrounded)}; "
            f"wrong computed results: {len(self.wrong_results)}."
        )


def _figures(results: Sequence[CaseResult]) -> dict[str, Any]:
    ranks = [result.rank for result in results if result.ranked]
    citations = sum(len(result.reply.citations) for result in results if result.reply)
    invalid = sum(result.invalid_citations for result in results)
    times = sorted(r.milliseconds for r in results if r.milliseconds is not None)
    return {
        "cases": len(results),
        "right": sum(result.right for result in results),
        "declined": sum(not (result.right or result.wrong) for result in results),
        "wrong": sum(result.wrong for result in results),
        **{f"hit@{k}": _mean(bool(rank and rank <= k) for rank in ranks) for k in HIT_DEPTHS},
        "mrr": _mean(1 / rank if rank else 0 for rank in ranks),
        "valid": 1 - invalid / citations if citations else None,
        "supported": _mean(r.supported for r in results if r.supported is not None),
        "unanswerable": sum(result.case.abstain for result in results),
        "right_abstentions": sum(r.abstained and r.case.abstain for r in results),
        "wrong_abstentions": sum(r.abstained and not r.case.abstain for r in results),
        "p50_ms": statistics.median(times) if times else None,
        "p95_ms": times[int(0.95 * len(times))] if times else None,
        "cost_usd": sum(result.cost_usd for result in results),
    }


def _row(kind: str, figures: dict[str, Any]) -> tuple[str, ...]:
    def shown(name: str, digits: int) -> str:
        return "–" if figures[name] is None else f"{figures[name]:.{digits}f}"

    return (
        kind,
        f"{figures['right']}/{figures['cases']}",
        str(figures["declined"]),
        str(figures["wrong"]),
        *(shown(name, 2) for name in _SHARES),
        f"{figures['right_abstentions']}/{figures['unanswerable']}",
        shown("p50_ms", 0),
        shown("p95_ms", 0),
        shown("cost_usd", 3),
    )


def _miss(result: CaseResult) -> str:
    asked = " > ".join([*result.case.history, result.case.question])
    lines = [f"{result.id}: {result.problem}", f"  Q: {asked}"]
    if result.reply:
        lines.append(f"  A: {shorten(result.reply.text, 240, placeholder='…')}")
    return "\n".join(lines)


def _mean(values: Iterable[float]) -> float | None:
    known = list(values)
    return statistics.fmean(known) if known else None
