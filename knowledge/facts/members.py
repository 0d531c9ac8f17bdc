"""Who sat on the committee and who presided, from the atas' attendance and the lists of voters."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from knowledge.data import load
from knowledge.documents.model import Document, Passage
from knowledge.facts.model import Vote
from knowledge.text import fold

_MEMBERS = re.compile(r"membros d[oa] (?:copom|comite|diretoria)")
_OTHERS = re.compile(r"(?:chefes?|demais|outros) ")
_CHAIR = r" ?[-–—,(] ?[Pp]resident[ea](?P<acting>,? (?:em exercício|interin.|substitut.))?\)?"
_ATTENDEE = re.compile(
    r"(?P<name>[A-ZÀ-Ú][\w'’.]*(?:(?: d[aeo]s?| e)?[ -][A-ZÀ-Ú][\w'’.]*)+?)"
    rf"(?P<chair>{_CHAIR})?(?: ?\((?:presente |somente )[^()]*\))?"
)
_CAPITALISED = re.compile(r"[A-ZÀ-Ú]\w+")
_PARTICLES = frozenset({"da", "das", "de", "do", "dos", "e"})
_KINSHIP = ("Filho", "Júnior", "Junior", "Neto", "Sobrinho")
_NEARBY = 8  # meetings: a name that changes does so within one term


@dataclass(frozen=True)
class Member:
    name: str  # in full, as most often printed
    short: str  # as a desk says it
    spellings: frozenset[str]


@dataclass(frozen=True)
class Sitting:
    """A member who came for the first day alone is present, and may not have voted."""

    president: Member | None  # who chaired this meeting
    acting: bool  # in the president's place
    listed: Mapping[Member, Passage]  # the line that names each, in the printed order

    @property
    def present(self) -> tuple[Member, ...]:
        return tuple(self.listed)

    @property
    def passage(self) -> Passage:
        """The list; or its first line, the president's, where each name is a paragraph."""
        first = next(iter(self.listed.values()))
        in_table = first.paragraph.role == "attendance"
        return first.document.whole(first.paragraph) if in_table else first


class _Seat(NamedTuple):
    name: str
    passage: Passage
    chair: bool
    acting: bool


class Roster:
    """`members` are in the order in which they first sat."""

    def __init__(
        self, documents: Collection[Document], vote_of: Callable[[int], Vote | None]
    ) -> None:
        attended = {doc.meeting: _attendees(doc) for doc in documents if doc.kind == "ata"}
        named = {doc.meeting for doc in documents if _may_name_voters(doc)}
        voted = {meeting: _voters(vote) for meeting in named if (vote := vote_of(meeting))}
        lists = sorted([*attended.items(), *voted.items()], key=lambda item: item[0])
        self.members = _members(_people(lists))
        self._by_words = {_words(s): member for member in self.members for s in member.spellings}
        seated = voted | {meeting: seats for meeting, seats in attended.items() if seats}
        self._sittings = {m: self._sitting(seats) for m, seats in sorted(seated.items()) if seats}

    def member(self, name: str) -> Member | None:
        """Whom a name printed in the documents stands for."""
        return self._by_words.get(_words(name))

    def answering_to(self, name: str) -> list[Member]:
        """Those who have all of its words; of several, any who are usually called by them."""
        typed = set(_words(name))
        named = [m for m in self.members if typed <= set(_words(" ".join(m.spellings)))]
        usual = [member for member in named if typed == set(_words(member.short))]
        return usual or named if typed else []

    def sitting(self, meeting: int) -> Sitting | None:
        return self._sittings.get(meeting)

    def governor(self, meeting: int) -> Member | None:
        """Whose term it was: a stand-in's meeting counts only between two of one president's."""
        if not (sitting := self.sitting(meeting)):
            return None
        if sitting.president and not sitting.acting:
            return sitting.president
        chairs = {m: s.president for m, s in self._sittings.items() if s.president and not s.acting}
        before = next((chairs[m] for m in reversed(chairs) if m < meeting), None)
        after = next((chairs[m] for m in chairs if m > meeting), None)
        return before if before == after else None

    def _sitting(self, seats: Sequence[_Seat]) -> Sitting:
        listed = {self._by_words[_words(seat.name)]: seat.passage for seat in seats}
        chairs = [seat for seat in seats if seat.chair]
        if len(chairs) != 1:
            return Sitting(None, False, listed)
        return Sitting(self.member(chairs[0].name), chairs[0].acting, listed)


def printed_names(documents: Iterable[Document]) -> frozenset[str]:
    """Every word of any member's name, folded, and a few more. It needs no facts."""
    names: list[str] = []
    for document in documents:
        names += (seat.name for seat in _attendees(document))
        if _may_name_voters(document):
            texts = (text for paragraph in document.paragraphs for text in paragraph.sentences)
            names += (word for t in texts if "vot" in t.lower() for word in _CAPITALISED.findall(t))
    return frozenset(re.findall(r"[a-z]+", fold(" ".join(set(names)))))


def _attendees(ata: Document) -> list[_Seat]:
    """Empty unless every line under the members' heading is understood."""
    lines = (
        Passage(ata, paragraph, index, index + 1)
        for paragraph in ata.paragraphs
        if paragraph.role == "attendance"
        for index in range(len(paragraph.sentences))
    )
    headed = dropwhile(lambda line: not _MEMBERS.match(fold(line.text)), lines)
    seats = []
    for line in list(takewhile(lambda line: not _OTHERS.match(fold(line.text)), headed))[1:]:
        if not (found := _ATTENDEE.fullmatch(line.text)):
            return []
        seats.append(_Seat(found["name"], line, bool(found["chair"]), bool(found["acting"])))
    return seats


def _may_name_voters(document: Document) -> bool:
    """Spares reading the facts of the many old meetings that name nobody."""
    return any("otaram" in text for p in document.paragraphs for text in p.sentences)


def _voters(vote: Vote) -> list[_Seat]:
    """Empty unless every vote has its name."""
    named = [(name, vote.passage) for name in vote.majority]
    if vote.dissent:
        named += [(name, vote.dissent.passage) for name in vote.dissent.names]
    if len(named) - vote.votes_against != vote.votes_for:
        return []
    seats = []
    for name, passage in named:
        chair = re.search(re.escape(name) + _CHAIR, passage.text)
        seats.append(_Seat(name, passage, bool(chair), bool(chair and chair["acting"])))
    return seats


def _people(lists: Sequence[tuple[int, Sequence[_Seat]]]) -> list[Counter[str]]:
    """Each person's spellings. Two names in one list are two people, however alike."""
    people: list[Counter[str]] = []
    known: dict[tuple[str, ...], int] = {}
    last_seen: dict[int, int] = {}
    for meeting, seats in lists:
        names = {_words(seat.name): seat.name for seat in seats}
        for words, name in names.items():
            if words not in known:
                taken = {known.get(other) for other in names}
                alike = {
                    person
                    for other, person in known.items()
                    if person not in taken
                    and meeting - last_seen[person] <= _NEARBY
                    and _one_name(words, other)
                }
                known[words] = alike.pop() if len(alike) == 1 else len(people)
            if known[words] == len(people):
                people.append(Counter())
            people[known[words]][name] += 1
            last_seen[known[words]] = meeting
    return people


def _one_name(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether they differ by one letter, or by names added, dropped or cut to initials."""
    if Levenshtein.distance(" ".join(first), " ".join(second)) <= 1:
        return True
    return first[0] == second[0] and (_within(first, second) or _within(second, first))


def _within(some: Sequence[str], words: Sequence[str]) -> bool:
    rest = iter(words)
    return all(any(part in (word, word[0]) for word in rest) for part in some)


def _members(people: Sequence[Counter[str]]) -> tuple[Member, ...]:
    names = [spellings.most_common(1)[0][0] for spellings in people]
    shorts: list[str] = []
    for name in names:  # a namesake who comes later takes the longer form
        usual = (
            short
            for short in load("facts/members")["usual"]
            if _within(_words(short), _words(name))
        )
        shorts.append(next((s for s in (*usual, _first_and_last(name)) if s not in shorts), name))
    return tuple(map(Member, names, shorts, map(frozenset, people)))


def _first_and_last(name: str) -> str:
    first, *rest = name.split()
    return " ".join([first, *rest[-2 if name.endswith(_KINSHIP) else -1 :]])


def _words(name: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"[a-z]+", fold(name)) if word not in _PARTICLES)
