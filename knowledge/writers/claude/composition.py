"""The reply: code's computed lines, Claude's verified sentences, then the quotes that fit."""

from collections.abc import Collection, Iterator, Sequence

from knowledge.facts.corpus import Corpus
from knowledge.questions.question import Question
from knowledge.reply import Block, Citation, Quote, Reply, bullet, line, note, plain_text, quote
from knowledge.wording import Wording
from knowledge.writers.premises import false_premise
from knowledge.writers.verification.model import Claim, Verdict

MOST_CHARS = 1700
MOST_QUOTES = 3


def computed_lines(question: Question, extractive: Reply, corpus: Corpus) -> list[Block]:
    """What code wrote from typed facts, to answer or to correct. It leads whatever Claude says."""
    meeting, *others = question.scope.meetings
    corrected = (
        question.intent == "passages"
        and not others
        and false_premise(question, corpus.facts(meeting))
    )
    if extractive.status == "abstained" or not (question.computed or corrected):
        return []
    return [block for block in extractive.blocks if not isinstance(block, Quote)]


def compose(
    question: Question,
    extractive: Reply,
    lead: Sequence[Block],
    verdict: Verdict,
    unread: Collection[int],
) -> Reply:
    """`lead` is the computed lines; `unread`, the meetings that the answer should have covered."""
    say = Wording("claude", question.language)
    abstained = verdict.abstained and not lead
    if abstained and extractive.status == "abstained":
        lead = [block for block in extractive.blocks if not isinstance(block, Quote)]
    elif abstained:
        lead = [line(say("not_found"))]
    notes = [note(say("unread", meetings=say.listed(sorted(unread))))] if unread else []

    blocks: list[Block] = list(lead)
    room = MOST_CHARS - sum(map(_size, [*lead, *notes]))
    shown: list[Claim] = []
    for claim in verdict.claims:
        block = (bullet if claim.bullet else line)(claim.text, citing=_by_scope(claim, question))
        if _size(block) > room:
            break
        blocks.append(block)
        shown.append(claim)
        room -= _size(block)
    own_quotes = [b for b in extractive.blocks if isinstance(b, Quote) and lead and not abstained]
    quotes = _fitting([*_quotes(shown), *own_quotes], room)
    return extractive.changed(
        status="abstained" if abstained else "answered",
        blocks=(*blocks, *quotes, *notes),
        thread=extractive.thread.model_copy(update=_scope_used(question, shown, kept=bool(lead))),
    )


def _by_scope(claim: Claim, question: Question) -> list[Citation]:
    """A comparison cites the meeting that was asked about before the one it is compared with."""
    return sorted(claim.citations, key=lambda cited: cited.meeting not in question.scope.meetings)


def _quotes(claims: Sequence[Claim]) -> Iterator[Quote]:
    for claim in claims:
        for excerpt in claim.excerpts:
            # A sentence that the claim already gives in full isn't shown twice.
            if not excerpt.computed and excerpt.citations[0].quote.rstrip(".") not in claim.text:
                yield quote(excerpt.citations[0])


def _fitting(candidates: Sequence[Quote], room: int) -> list[Quote]:
    chosen: list[Quote] = []
    for block in candidates:
        words = block.citations[0].quote
        repeated = any(
            words in c.citations[0].quote or c.citations[0].quote in words for c in chosen
        )
        if len(chosen) < MOST_QUOTES and not repeated and _size(block) <= room:
            chosen.append(block)
            room -= _size(block)
    return chosen


def _scope_used(question: Question, claims: Sequence[Claim], *, kept: bool) -> dict[str, object]:
    """The thread's new meetings, when Claude went outside an inferred scope."""
    inferred = set(question.scope.meetings)
    cited = {meeting for claim in claims for meeting in claim.meetings}
    if question.scope.basis == "named" or cited <= inferred:
        return {}
    return {"meetings": tuple(sorted(cited | inferred if kept else cited))}


def _size(block: Block) -> int:
    return len(plain_text(block)) + 1
