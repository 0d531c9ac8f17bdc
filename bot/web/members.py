"""/members: who sat when, who presided, and the two sides of each split vote."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from fastapi import APIRouter, Request, Response

from bot.tables import Rows
from bot.web.pages import LiveCorpus
from bot.web.rendering import render, wording_for
from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.facts.members import Member
from knowledge.facts.model import Bias, MeetingFacts, Vote
from knowledge.replies.composing import move_in_words
from knowledge.replies.wording import Wording

SeatRole = Literal["member", "president", "dissenter"]

page = APIRouter(include_in_schema=False)


class Attendance(NamedTuple):
    meeting: int
    part: SeatRole
    passage: Passage


class VotingSide(NamedTuple):
    wish: str
    names: tuple[str, ...]
    passage: Passage


class Split(NamedTuple):
    meeting: int
    tally: str
    majority: VotingSide
    minority: VotingSide


@dataclass(frozen=True)
class Record:
    member: Member
    attended: Sequence[Attendance]
    presided: int

    @property
    def dissented(self) -> int:
        return sum(each.part == "dissenter" for each in self.attended)

    def stretches(self) -> Iterator[list[Attendance]]:
        """Runs of consecutive meetings in one part."""
        runs = groupby(enumerate(self.attended), lambda at: (at[1].meeting - at[0], at[1].part))
        return ([each for _, each in run] for _, run in runs)


@page.get("/members")
def members_page(request: Request, corpus: LiveCorpus) -> Response:
    words = Wording("research", wording_for(request).language)
    votes = {m: vote for m in reversed(corpus.meetings) if (vote := corpus.facts(m).vote)}
    splits = [
        _split(corpus, corpus.facts(m), v, words) for m, v in votes.items() if v.votes_against
    ]
    records = _records(corpus)
    return render(
        request,
        "members",
        invented=corpus.invented,
        corpus=corpus,
        words=words,
        records=records,
        splits=splits,
        year_ticks=_year_ticks(corpus),
        named_since=min(
            (meeting for meeting, vote in votes.items() if vote.majority), default=None
        ),
        records_table=_records_table(corpus, records, words),
        splits_table=_splits_table(corpus, splits, words),
    )


def _year_ticks(corpus: Corpus) -> dict[int, int]:
    """The first meeting of every fifth year, or of each where there are few."""
    firsts = {corpus.calendar.days[meeting].year: meeting for meeting in reversed(corpus.meetings)}
    return {year: meeting for year, meeting in firsts.items() if len(firsts) < 8 or year % 5 == 0}


def _records(corpus: Corpus) -> list[Record]:
    """Those who sat last come first, and among them the longest serving."""
    attended: defaultdict[Member, list[Attendance]] = defaultdict(list)
    presidents = []
    for meeting in corpus.meetings:
        if not (sitting := corpus.roster.sitting(meeting)):
            continue
        presidents.append(sitting.president)
        dissent = vote.dissent if (vote := corpus.facts(meeting).vote) else None
        dissenters = set(map(corpus.roster.member, dissent.names)) if dissent else set()
        for member, passage in sitting.listed.items():
            part: SeatRole = "president" if member == sitting.president else "member"
            if dissent and member in dissenters:
                part, passage = "dissenter", dissent.passage
            attended[member].append(Attendance(meeting, part, passage))
    records = (Record(member, each, presidents.count(member)) for member, each in attended.items())
    return sorted(records, key=lambda r: (-r.attended[-1].meeting, r.attended[0].meeting))


def _split(corpus: Corpus, facts: MeetingFacts, vote: Vote, words: Wording) -> Split:
    def shorts(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(known.short if (known := corpus.roster.member(n)) else n for n in names)

    dissent = vote.dissent
    # The bias is shown only where the two sides differ over it.
    bias = facts.bias.value if facts.bias else None
    over_bias = bool(dissent and dissent.bias and dissent.bias != bias)
    decided = _wish(facts.selic, facts.change_bp, bias if over_bias else None, words)
    minority = VotingSide(words("unread"), (), vote.passage)
    if dissent:
        wish = _wish(dissent.rate, dissent.change_bp, dissent.bias if over_bias else None, words)
        minority = VotingSide(wish, shorts(dissent.names), dissent.passage)
    majority = VotingSide(decided, shorts(vote.majority), vote.passage)
    return Split(facts.meeting, f"{vote.votes_for}×{vote.votes_against}", majority, minority)


def _wish(rate: float | None, change_bp: float | None, bias: Bias | None, words: Wording) -> str:
    parts = [
        None if rate is None else words.rate(rate),
        None if change_bp is None else move_in_words(change_bp, words.language),
        bias and words(f"bias_{bias}"),
    ]
    return " · ".join(filter(None, parts)) or words("unread")


def _records_table(corpus: Corpus, records: Sequence[Record], words: Wording) -> Rows:
    rows = [words("terms_header").split("|")]
    for record in records:
        ends = record.attended[0].meeting, record.attended[-1].meeting
        dated = (cell for m in ends for cell in (str(m), words.date(corpus.calendar.days[m])))
        counts = len(record.attended), record.presided, record.dissented
        rows.append([record.member.name, *dated, *map(str, counts)])
    return rows


def _splits_table(corpus: Corpus, splits: Sequence[Split], words: Wording) -> Rows:
    rows = [words("splits_header").split("|")]
    for meeting, tally, *sides in splits:
        cells = (cell for side in sides for cell in (side.wish, ", ".join(side.names)))
        rows.append([str(meeting), words.date(corpus.calendar.days[meeting]), tally, *cells])
    return rows
