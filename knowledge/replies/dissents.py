"""Split votes across meetings."""

from collections.abc import Iterator, Sequence

from knowledge.documents.citations import cite
from knowledge.facts.corpus import Corpus
from knowledge.facts.model import MeetingFacts, Vote
from knowledge.replies.composing import abstained, answered
from knowledge.replies.decision import decision_lines, wish_in_words
from knowledge.reply import Language, Line, Reply, bold, bullet, line, note
from knowledge.wording import Wording

_DETAILED = 5


def describe_last_dissent(corpus: Corpus, meetings: Sequence[int], language: Language) -> Reply:
    say, unknown = Wording("dissents", language), 0
    for facts in _newest_first(corpus, meetings):
        if facts.vote is None:
            unknown += 1
        elif not facts.vote.unanimous:
            words = say("last", month=say.month(facts.date), meeting=facts.meeting)
            return answered(
                language,
                line(bold(words), citing=[cite(facts.vote.passage)]),
                *decision_lines(corpus, facts.meeting, language, lead="vote"),
                note(say("unknown_since", count=unknown)) if unknown else None,
            )
    return describe_dissents(corpus, meetings, language)


def describe_dissents(corpus: Corpus, meetings: Sequence[int], language: Language) -> Reply:
    say, decided = Wording("dissents", language), list(_newest_first(corpus, meetings))
    votes = [(facts, facts.vote) for facts in decided if facts.vote]
    if not votes:
        return abstained(language, say("no_votes"))
    splits = [(facts, vote) for facts, vote in votes if not vote.unanimous]
    words = say(
        "count" if splits else "none",
        count=len(splits),
        of=len(votes),
        first=decided[-1].meeting,
        last=decided[0].meeting,
    )
    earlier = ", ".join(
        f"{facts.meeting} ({vote.votes_for}×{vote.votes_against})"
        for facts, vote in splits[_DETAILED:]
    )
    unknown = len(decided) - len(votes)
    return answered(
        language,
        line(bold(words), citing=[cite((splits or votes)[0][1].passage)]),
        *(_split_line(facts, vote, say) for facts, vote in splits[:_DETAILED]),
        line(say("earlier", listed=earlier)) if earlier else None,
        note(say("unknown", count=unknown)) if unknown else None,
    )


def _newest_first(corpus: Corpus, meetings: Sequence[int]) -> Iterator[MeetingFacts]:
    on_file = sorted(set(meetings) & set(corpus.meetings), reverse=True)
    return (facts for facts in map(corpus.facts, on_file) if facts.stated or facts.recorded)


def _split_line(facts: MeetingFacts, vote: Vote, say: Wording) -> Line:
    words = f"{facts.meeting} ({say.month(facts.date)}): {vote.votes_for}×{vote.votes_against}"
    dissent = vote.dissent
    if dissent and (wanted := wish_in_words(dissent, say.language)):
        words += say("wanted", wanted=wanted)
    if dissent and dissent.names:
        words += f" ({say.listed(dissent.names)})"
    return bullet(words, citing=[cite(dissent.passage if dissent else vote.passage)])
