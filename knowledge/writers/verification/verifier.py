"""The verdict on a whole answer: which sentences may be posted, or why none may."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from knowledge.facts.corpus import Corpus
from knowledge.writers.verification import prose
from knowledge.writers.verification.claims import ABSTENTION, split_claims
from knowledge.writers.verification.decisions import decision_faults
from knowledge.writers.verification.figures import figure_faults, with_computed_support
from knowledge.writers.verification.meetings import Setting
from knowledge.writers.verification.model import Claim, Excerpt, Fault, Segment, Verdict
from knowledge.writers.verification.vocabulary import plain, says

MOST_CHARS = 1100
_SHOWN_CHARS = 60


@dataclass(frozen=True)
class Verifier:
    corpus: Corpus
    scope: frozenset[int]
    computed: Sequence[Excerpt]  # every computed line that the model was sent
    asked: str  # the question and the thread's earlier ones
    similarity: prose.Similarity

    def __call__(self, segments: Sequence[Segment]) -> Verdict:
        text = "".join(segment.text for segment in segments)
        if len(text) > MOST_CHARS:
            fault = Fault("too_long", f"The answer has {len(text)} characters: halve it.")
            return Verdict((), (fault,), abstained=False, omitted=0)
        drafted = split_claims(segments)
        abstained = ABSTENTION in text or (bool(drafted) and _reports_absence(drafted[0]))
        # Code words an abstention, so its uncited sentences are neither checked nor posted.
        claims = [self._supported(claim) for claim in drafted if claim.excerpts or not abstained]
        faults = [
            Fault(fault.code, f"“{claim.text[:_SHOWN_CHARS]}…”: {fault.detail}.")
            for claim in claims
            for fault in self._claim_faults(claim)
        ]
        cited = tuple(claim for claim in claims if claim.citations)
        if any(segment.unknown_sources for segment in segments):
            faults.append(Fault("unknown_source", "A citation points at nothing that was sent."))
        if not abstained:
            faults += self._answer_faults(text, drafted, cited)
        return Verdict(cited, tuple(dict.fromkeys(faults)), abstained, len(drafted) - len(cited))

    def _supported(self, claim: Claim) -> Claim:
        return with_computed_support(Setting(self.corpus, self.scope, claim), self.computed)

    def _claim_faults(self, claim: Claim) -> Iterator[Fault]:
        setting = Setting(self.corpus, self.scope, claim)
        yield from prose.forbidden_faults(claim)
        yield from prose.planted_faults(claim, self.asked)
        yield from decision_faults(setting)
        if not claim.excerpts:
            if setting.reading.figures:
                yield Fault("uncited", "it gives a figure and cites nothing")
            return
        yield from prose.quotation_faults(claim)
        yield from prose.contradiction_faults(claim)
        yield from setting.faults()
        yield from figure_faults(setting)
        yield from prose.unrelated_faults(claim, self.similarity)

    def _answer_faults(
        self, text: str, drafted: Sequence[Claim], cited: Sequence[Claim]
    ) -> Iterator[Fault]:
        meetings = {meeting for claim in cited for meeting in claim.meetings}
        if not drafted:
            yield Fault("empty", "There is no answer.")
        elif not cited or not any(claim.excerpts for claim in drafted):
            if says("plan", plain(text)):
                yield Fault("plan", "This is a plan, not an answer.")
            else:
                yield Fault("uncited", "The answer cites nothing.")
        elif meetings and not meetings & self.scope:
            yield Fault(
                "meeting", "The answer cites nothing of the meetings that were asked about."
            )


def _reports_absence(claim: Claim) -> bool:
    """A model may say that it found nothing in its own words, without the marker."""
    return not claim.excerpts and says("absence", plain(claim.text))
