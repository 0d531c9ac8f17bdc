"""How the vote went. Silence is not unanimity, and debate is not dissent.

Each sentence around the decision is either understood (`rolls`), or plainly about something else,
or a hint of another camp (`hints`), which withholds the tally.
"""

import datetime as dt
import re
from collections.abc import Iterator, Sequence

from knowledge.documents.model import Document
from knowledge.facts import rolls
from knowledge.facts.decision import Decision
from knowledge.facts.hints import DISSENT, Hint, Place, hint_in, people_in
from knowledge.facts.model import Dissent, Vote, Withheld, basis_points
from knowledge.facts.moves import read_moves
from knowledge.facts.rolls import COUNT, Roll
from knowledge.facts.sentences import Sentence, sentences_in, sentences_with
from knowledge.facts.statements import DECIDES

_NAMES_SINCE = dt.date(2012, 5, 30)  # meeting 167; from then on, a vote that is missing is a doubt
_SEATS = 9

_MEMBERS_VOTED = re.compile(r"(?:membros?|diretor\w*)\b.*?\bvot(?:aram|ou|ando)\b")
_MEMBERS_COUNTED = re.compile(rf"(?:^|esses ){COUNT} membros? ")


def read_vote(documents: Sequence[Document], decision: Decision) -> Vote | Withheld | None:
    """None where the documents are old and silent."""
    accounts = [_Account(document, decision) for document in documents]
    votes = [vote for account in accounts if (vote := account.vote())]
    if not any(account.said_unanimous for account in accounts):
        # A lone list is everyone only while neither document hints at anybody else.
        votes = [
            v for v in votes if not v.unanimous or not any(a.hints_beyond(v) for a in accounts)
        ]
    counted = {vote.votes_for for vote in votes} - {None}
    if len({vote.votes_against for vote in votes}) == 1 and len(counted) <= 1:
        return max(votes, key=lambda vote: (vote.votes_for is not None, vote.dissent is not None))
    passages = tuple(s.passage for account in accounts for s in account.on_the_vote())
    if votes:
        return Withheld("vote", "the comunicado and the ata give different tallies", passages)
    if not any(a.speaks_of_votes() or a.document.date >= _NAMES_SINCE for a in accounts):
        return None
    return Withheld("vote", "the text gives no certain tally", passages)


class _Account:
    """What one document tells of the vote."""

    def __init__(self, document: Document, decision: Decision) -> None:
        self.document, self._decision = document, decision
        self._stating = [s for s in decision.sentences if s.passage.document is document]
        self._rolls: list[Roll] = []
        self._understood: list[Sentence] = []
        self._losing: Roll | None = None
        self.said_unanimous: Sentence | None = None
        around, self._reports = _around_the_decision(document, self._stating)
        # A count beside a rate that is in doubt may be that of some other decision.
        self._counting = self._stating if decision.rate is not None else []
        tallies = (rolls.read_tally(s, decision.previous) for s in self._counting)
        self._tally = next(filter(None, tallies), None)
        unread = [sentence for sentence in around if not self._understands(sentence, around)]
        hints = {sentence: self._hint_in(sentence) for sentence in unread}
        self._camps = [sentence for sentence in unread if hints[sentence] == "camp"]
        self._debates = [sentence for sentence in unread if hints[sentence] == "debate"]

    def vote(self) -> Vote | None:
        tally, unanimous = self._tally, self.said_unanimous
        majority = [roll.wish for roll in self._rolls if self._backs(roll)]
        minority = [roll.wish for roll in self._rolls if self._backs(roll) is False]
        names = [name for roll in self._rolls for name in roll.wish.names]
        if (
            self._camps
            or (self._debates and not (tally or unanimous or len(names) == _SEATS))
            or max(len(majority), len(minority)) > 1
            or len(majority) + len(minority) < len(self._rolls)
            or len(set(names)) < len(names)
        ):
            return None
        winners, losers = (side[0].names if side else () for side in (majority, minority))
        won, lost = tally[:2] if tally else (len(winners), len(losers))
        if len(winners) not in (0, won) or len(losers) not in (0, lost):
            return None
        if won < lost or won + lost > _SEATS or (unanimous if lost else self._reports):
            return None
        if not won:
            return Vote(None, 0, (), None, unanimous.passage) if unanimous else None
        source = tally.passage if tally and not (majority and minority) else majority[0].passage
        return Vote(won, lost, winners, minority[0] if minority else self._wish(lost), source)

    def speaks_of_votes(self) -> bool:
        return bool(self._understood or self._camps or self._reports)

    def on_the_vote(self) -> list[Sentence]:
        debates = (s for s in self._debates if self.speaks_of_votes() or people_in(s))
        return sorted({*self._understood, *self._camps, *debates, *self._reports}, key=_place)

    def hints_beyond(self, vote: Vote) -> bool:
        """Whether an unread sentence suggests that somebody is missing from a unanimous vote."""
        others = (name for roll in self._rolls for name in roll.wish.names)
        debated = self._debates and vote.votes_for != _SEATS
        if self._reports or debated or set(others) - set(vote.majority):
            return True
        return any(
            DISSENT.search(s.text) or not people_in(s) or people_in(s) - set(vote.majority)
            for s in self._camps
        )

    def _understands(self, sentence: Sentence, around: Sequence[Sentence]) -> bool:
        previous, states = self._decision.previous, sentence in self._counting
        position = sentence.passage.paragraph.position
        after_a_list = any(position - r.wish.passage.paragraph.position <= 1 for r in self._rolls)
        if listed := rolls.read_rolls(sentence, previous, after_a_list=after_a_list):
            self._rolls += listed
        elif self._tally and (
            wish := rolls.read_losing_votes(sentence, self._tally.lost, previous)
        ):
            self._losing = wish
        elif rolls.calls_unanimous(sentence, states_decision=states):
            if not states and self._follows_another_decision(sentence, around):
                return False
            self.said_unanimous = self.said_unanimous or sentence
        elif not (self._tally and self._tally.passage == sentence.passage):
            return False
        self._understood.append(sentence)
        return not states  # the rest of the decision's sentence has still to be weighed

    def _follows_another_decision(self, sentence: Sentence, around: Sequence[Sentence]) -> bool:
        before = reversed(around[: around.index(sentence)])
        deciding = (s for s in before if s in self._stating or re.search(DECIDES, s.text))
        return (last := next(deciding, None)) is not None and last not in self._stating

    def _hint_in(self, sentence: Sentence) -> Hint | None:
        paragraph, tally = sentence.passage.paragraph, self._tally
        lists = [roll.wish.passage.paragraph.position for roll in self._rolls]
        place: Place = "before the decision"
        if sentence in self._stating and re.search(DECIDES, sentence.text):
            place = "the decision"
        elif lists and paragraph.position >= lists[0] and paragraph.role == "body":
            place = "with the lists"
        elif self._stating and _place(sentence) >= _place(self._stating[-1]):
            place = "after the decision"
        if tally and tally.passage == sentence.passage:
            sentence = sentence._replace(text=tally.rest)
        opens = sentence.passage.start == 0 or paragraph.position in lists
        return hint_in(sentence, place, opens=opens, split=bool(tally) or len(lists) > 1)

    def _backs(self, roll: Roll) -> bool | None:
        """None where it can't be told which side a list is on."""
        rate, previous = self._decision.rate, self._decision.previous
        if roll.backs is not None:
            return roll.backs
        if rate is None:  # whatever was decided, those who voted for it have their own list
            return False if any(other.backs for other in self._rolls) else None
        if roll.wish.rate is not None:
            return roll.wish.rate == rate
        if previous is None or roll.direction is None:
            return None
        return basis_points(rate, previous) * roll.direction > 0

    def _wish(self, lost: int) -> Dissent | None:
        """What a minority that is only counted wanted, from the most explicit words that say so."""
        told = [self._tally.wish if self._tally else None, self._losing]
        wishes = [roll.wish for roll in told if roll]
        if lost and not wishes and self.document.kind == "ata":
            wishes = list(_argued_for(self.document, lost, self._decision.previous))
        return next((wish for wish in wishes if wish.rate != self._decision.rate), None)


def _argued_for(ata: Document, lost: int, previous: float | None) -> Iterator[Dissent]:
    """Old atas tell it as debate: "Dois membros do Copom consideraram… reduzir em 100 p.b."."""
    for text, passage in sentences_with(ata, ("membro",)):
        counted = _MEMBERS_COUNTED.search(text)
        if counted and rolls.count(counted[1]) == lost and (move := read_moves(text)[0]).verb:
            roll = rolls.wish_for(move, (), passage, previous)
            if roll and roll.wish.rate is not None:
                yield roll.wish


def _around_the_decision(
    document: Document, stating: Sequence[Sentence]
) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences to account for, and those elsewhere in an ata that report members' votes."""
    if document.kind == "comunicado":
        return list(sentences_with(document)), []
    voting = [s for s in sentences_with(document, ("vot",)) if _MEMBERS_VOTED.search(s.text)]
    listing = [s for s in sentences_with(document, ("votaram",)) if s.text.startswith("vot")]
    anchors = [*stating[-1:], *listing[:1]]
    if not anchors:
        return [], voting
    first = min(anchors, key=_place).passage.paragraph
    sections = {anchor.passage.paragraph.section for anchor in anchors[-1:]}
    closing = [
        paragraph
        for paragraph in document.paragraphs[first.position :]
        if paragraph.section in sections and paragraph.role == "body"
    ]
    around = sorted({*stating, *sentences_in(document, closing)}, key=_place)
    return around, [sentence for sentence in voting if sentence not in around]


def _place(sentence: Sentence) -> tuple[int, int]:
    return sentence.passage.paragraph.position, sentence.passage.start
