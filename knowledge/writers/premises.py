"""What a question takes for granted about a decision, and whether it is so."""

from knowledge.facts.model import MeetingFacts
from knowledge.questions.question import Question

_CLAIMED_SIGNS = {"claims_hike": 1, "claims_cut": -1, "claims_hold": 0}


def false_premise(question: Question, facts: MeetingFacts) -> str | None:
    """The key of the wording that corrects it, if the facts contradict the question."""
    cues, change = question.cues, facts.change_bp
    if facts.vote and not facts.vote.unanimous and "claims_unanimity" in cues:
        return "was_not_unanimous"
    if facts.vote and facts.vote.unanimous and "claims_split" in cues:
        return "was_unanimous"
    claims = [claim for claim in _CLAIMED_SIGNS if claim in cues]
    # A minority's cut, or a cut that wasn't made, is not a claim about the decision.
    about_others = "vote" in cues and facts.vote and not facts.vote.unanimous
    if change is None or len(claims) != 1 or about_others or cues & {"negated", "other_figure"}:
        return None
    if _CLAIMED_SIGNS[claims[0]] != (change > 0) - (change < 0):
        return claims[0].replace("claims", "was_no")
    step = question.step_bp
    return "was_another_step" if step and step != abs(change) else None
