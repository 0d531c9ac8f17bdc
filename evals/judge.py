"""A Claude judge of whole answers, sampled several times because one sample is noisy."""

import html
import statistics
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from anthropic import Anthropic, transform_schema
from pydantic import BaseModel, ValidationError

from knowledge.errors import CopomError
from knowledge.reply import Reply
from knowledge.writers.claude.client import Deadline, ModelError, Request, final_text, send
from knowledge.writers.claude.models import model_card, most_usage
from knowledge.writers.claude.spend import SpendLedger

CRITERIA = ("correctness", "faithfulness", "citation", "refusal")
_SECONDS_A_SAMPLE = 120
_PARALLEL_SAMPLES = 4
_BEST_MARK = 4

Mark = Literal[0, 1, 2, 3, 4]


class JudgeError(CopomError):
    """No sample gave a verdict."""


class Verdict(BaseModel):
    reason: str  # first, so that the marks follow from it
    correctness: Mark
    faithfulness: Mark
    citation: Mark
    refusal: Mark
    hallucination: bool


@dataclass(frozen=True)
class Judgement:
    scores: dict[str, float]  # each criterion's median, from 0 to 1
    spread: dict[str, float]  # its highest sample less its lowest
    hallucination: bool  # by majority; a tie counts against the answer
    samples: int  # those that gave a verdict
    cost_usd: float
    reasons: tuple[str, ...]

    @property
    def score(self) -> float:
        return statistics.fmean(self.scores.values())


class Judge:
    def __init__(
        self, client: Anthropic, model: str, ledger: SpendLedger, samples: int = 3
    ) -> None:
        if samples < 1:
            raise JudgeError("The judge needs at least one sample.")
        # Nobody is waiting on an evaluation, so a busy API is worth another try.
        self._client = client.with_options(max_retries=2)
        self._model = model
        self._ledger = ledger
        self._samples = samples

    def __call__(
        self, question: str, reply: Reply, *, reference: str = "", evidence: Sequence[str] = ()
    ) -> Judgement:
        """`reference` is what a right answer holds; `evidence` adds to what the reply cites."""
        request = self._request(question, reply, reference, evidence)
        with ThreadPoolExecutor(_PARALLEL_SAMPLES) as pool:
            outcomes, costs = zip(*pool.map(self._sample, [request] * self._samples), strict=True)
        verdicts = [outcome for outcome in outcomes if isinstance(outcome, Verdict)]
        if not verdicts:
            raise JudgeError(f"The judge {self._model} gave no verdict ({outcomes[0]}).")
        marks = {name: [getattr(v, name) / _BEST_MARK for v in verdicts] for name in CRITERIA}
        return Judgement(
            scores={name: statistics.median(values) for name, values in marks.items()},
            spread={name: max(values) - min(values) for name, values in marks.items()},
            hallucination=2 * sum(verdict.hallucination for verdict in verdicts) >= len(verdicts),
            samples=len(verdicts),
            cost_usd=sum(costs),
            reasons=tuple(verdict.reason for verdict in verdicts),
        )

    def _request(
        self, question: str, reply: Reply, reference: str, evidence: Sequence[str]
    ) -> Request:
        parts = [
            ("question", question),
            ("reference", reference),
            *(
                ("cited", f"{cited.label} [{cited.tag}]: {cited.quote}")
                for cited in reply.citations
            ),
            *(("evidence", text) for text in evidence),
            ("status", reply.status),
            ("answer", reply.text),
        ]
        case = "\n".join(
            f"<{tag}>{html.escape(text, quote=False)}</{tag}>" for tag, text in parts if text
        )
        return Request(
            model=self._model,
            max_tokens=4000,
            system=files(__package__).joinpath("judge_prompt.txt").read_text(encoding="utf-8"),
            messages=[{"role": "user", "content": case}],
            output_config={"format": {"type": "json_schema", "schema": transform_schema(Verdict)}},
        )

    def _sample(self, request: Request) -> tuple[Verdict | str, float]:
        """A verdict, or the reason why there is none; and what it cost."""
        card, cost, reservation = model_card(self._model), 0.0, None
        try:
            reservation = self._ledger.reserve(card.cost(most_usage(request)))
            message = send(self._client, request, Deadline(_SECONDS_A_SAMPLE))
            cost = card.cost(message.usage)
            return Verdict.model_validate_json(final_text(message)), cost
        except ModelError as error:
            cost = reservation.usd if reservation and error.maybe_billed else cost
            return error.reason, cost
        except ValidationError:
            return "bad_response", cost
        finally:
            if reservation:
                self._ledger.settle(reservation, cost)
