"""The gate's checks on all but the documents: Selic history, calendar, Focus, prices, English.

Each check gives what may be live, and the reason if that is less than what was offered. An offer
is judged by the documents and by its own past, so that a live error never blocks its correction.
"""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeVar

from jobs.gate.documents import LARGEST_STEP
from jobs.gate.surveys import BOUNDS, check_surveys
from knowledge.documents.english import meeting_named, read_paragraphs
from knowledge.facts.corpus import Corpus
from knowledge.facts.meeting import read_facts
from knowledge.index.generation import Generation
from knowledge.sources.meeting_days import SAME_MEETING
from knowledge.sources.series import PRICES, SURVEYS, part_of
from knowledge.sources.snapshot import (
    DocumentId,
    FocusRow,
    PriceIndex,
    Prices,
    Reading,
    SelicMove,
    SourcePart,
)

T = TypeVar("T")

_LEEWAY = dt.timedelta(days=60)  # for a clock that is behind
_STABLE_SINCE = dt.date(1996, 1, 1)  # earlier months have no bounds
_ROUNDING = 0.05  # old months get revised by a hundredth
_LEAST_KEPT = 0.8  # of the live English minutes' paragraphs, by a correction
_MOST_CORRECTED = 3  # months, by more than that; more are another series or another unit


class Tables(NamedTuple):
    selic: Sequence[SelicMove] = ()
    calendar: Mapping[int, dt.date] = {}
    focus: Sequence[FocusRow] = ()
    prices: Mapping[PriceIndex, Mapping[dt.date, float]] = {}
    english: Mapping[int, str] = {}

    @classmethod
    def of(cls, generation: Generation | None) -> "Tables":
        if generation is None:
            return cls()
        manifest = generation.manifest
        focus = tuple(generation.corpus.focus.rows)
        return cls(
            manifest.selic, manifest.calendar, focus, manifest.prices, generation.archive.english
        )


def check_tables(
    reading: Reading,
    old: Tables,
    live: Corpus,
    standing: Iterable[DocumentId],
    today: dt.date,
    accepted: Collection[str] = (),
) -> tuple[Tables, dict[SourcePart, str]]:
    """What may go live, and the problem of each part that was held back.

    `standing` holds the live documents that did not change; `accepted`, the parts that an operator
    lets in as they are.
    """
    offer, choices = reading.snapshot, _Choices(reading.faults, accepted)
    # Where the meetings themselves are in the future, as the sample's are, the clock tells nothing.
    ahead = any(raw.date > today for raw in offer.documents.values())
    until = max([today, *(offer.calendar.values() if ahead else ())]) + _LEEWAY

    selic, calendar = tuple(offer.selic), dict(offer.calendar)
    focus: list[FocusRow] = []
    for part in dict.fromkeys(survey.part for survey in SURVEYS):
        new, was = (
            [row for row in rows if part_of(row.reference) == part]
            for rows in (offer.focus, old.focus)
        )
        focus += choices.sifted(part, new, was, *check_surveys(new, was, until))
    prices = check_prices(offer.prices, old.prices, until)
    english = check_english(offer.english, old.english)
    tables = Tables(
        choices.whole("selic", selic, old.selic, selic_problem(selic, live, standing)),
        choices.whole("calendar", calendar, old.calendar, calendar_problem(calendar, old, live)),
        old.focus if _same_rows(focus, old.focus) else tuple(focus),
        choices.sifted("prices", offer.prices, old.prices, *prices),
        # One unreadable file holds no other meeting's minutes back.
        choices.sifted("english", offer.english, english[0], *english),
    )
    return tables, choices.problems


@dataclass
class _Choices:
    unreadable: Collection[SourcePart]
    accepted: Collection[str]
    problems: dict[SourcePart, str] = field(default_factory=dict)

    def whole(self, part: SourcePart, new: T, old: T, problem: str | None) -> T:
        return self.sifted(part, new, old, old if problem else new, problem)

    def sifted(self, part: SourcePart, new: T, old: T, sound: T, problem: str | None) -> T:
        if part in self.unreadable:  # its fault already names the file
            return old or sound
        if problem and part in self.accepted:
            return new
        if problem:
            self.problems[part] = problem
        return sound


def _same_rows(one: Sequence[FocusRow], other: Sequence[FocusRow]) -> bool:
    return len(one) == len(other) and (tuple(one) == other or set(one) == set(other))


def selic_problem(
    moves: Sequence[SelicMove], live: Corpus, standing: Iterable[DocumentId]
) -> str | None:
    """A live row may not turn against the standing documents. A later row may be withdrawn.

    A new row that contradicts them is let in, since they may be the wrong ones: the rate is then
    withheld.
    """
    kept = {(move.meeting, move.between_meetings) for move in moves}
    backed = (m for m in live.selic if (m.meeting, m.between_meetings) <= (live.latest, False))
    if lost := [m.meeting for m in backed if (m.meeting, m.between_meetings) not in kept]:
        return f"it lost {len(lost)} of the live decisions, from meeting {lost[0]}'s"
    fresh = set(moves) - set(live.selic)
    # The range stretches to any rate that an operator has let in.
    targets = [*BOUNDS["Selic"][:2], *(move.target for move in live.selic)]
    low, high = min(targets), max(targets)
    for before, move in zip([None, *moves], moves, strict=False):
        leaps = live.selic and before and abs(move.target - before.target) > LARGEST_STEP
        if move in fresh and (leaps or not low <= move.target <= high):
            return f"{move.target}% at meeting {move.meeting} is not plausible"
    changed = {move.meeting for move in fresh} & {move.meeting for move in live.selic}
    for key in standing:
        if key.meeting in changed and not live.facts(key.meeting).conflict:
            document = live.documents[key]
            if conflict := read_facts(key.meeting, document.date, [document], moves).conflict:
                return f"at meeting {key.meeting}, {conflict}"
    return None


def calendar_problem(days: Mapping[int, dt.date], old: Tables, live: Corpus) -> str | None:
    """Scheduled meetings may move, and one may go. A held one moves only to its documents' day."""
    lost = sorted(set(old.calendar) - set(days))
    if len(lost) > 1 or (lost and lost[0] <= live.latest):
        return f"it lost {len(lost)} of the live meetings, from {lost[0]}"
    for meeting in live.meetings:
        was, day = old.calendar.get(meeting), days.get(meeting)
        if was and day and was != day:
            known = (was, live.documents_of(meeting)[0].date)
            if all(abs(day - other) > SAME_MEETING for other in known):
                return f"meeting {meeting} moved from {was} to {day}"
    accepted = set(pairwise(sorted(old.calendar.items())))
    for pair in pairwise(sorted(days.items())):
        (_, earlier), (meeting, day) = pair
        if day <= earlier and pair not in accepted:
            return f"meeting {meeting} is dated {day}, no later than the one before it"
    return None


def check_prices(offered: Prices, live: Prices, until: dt.date) -> tuple[Prices, str | None]:
    """An index that is another series stays as it was. An odd month holds back only itself."""
    sound, problems = {}, []
    for index, series in PRICES.items():
        new, was = offered.get(index, {}), live.get(index, {})
        odd = [
            month
            for month, change in new.items()
            if change != was.get(month)
            and (month > until or (month >= _STABLE_SINCE and abs(change) > series.largest))
        ]
        if problem := _replaced(new, was):
            problems.append(f"{series.file} {problem}")
            sound[index] = was
            continue
        problems += [f"{new[m]} for {m:%Y-%m} in {series.file} is not plausible" for m in odd]
        sound[index] = {m: was[m] if m in odd else new[m] for m in new if m in was or m not in odd}
    return {index: months for index, months in sound.items() if months}, next(iter(problems), None)


def _replaced(new: Mapping[dt.date, float], was: Mapping[dt.date, float]) -> str | None:
    """Only the newest month may be withdrawn."""
    if lost := [month for month in list(was)[:-1] if month not in new]:
        return f"lost {len(lost)} of the live months, from {lost[0]:%Y-%m}"
    revised = [month for month in was if month in new and abs(new[month] - was[month]) > _ROUNDING]
    if len(revised) > _MOST_CORRECTED:
        return f"changed {len(revised)} of the live months, from {revised[0]:%Y-%m}"
    return None


def check_english(
    offered: Mapping[int, str], live: Mapping[int, str]
) -> tuple[Mapping[int, str], str | None]:
    """Each meeting's minutes stand alone. What is said in them is checked as they are aligned."""
    sound, problems = dict(live), []
    for meeting, minutes in offered.items():
        if minutes == (was := live.get(meeting, "")):
            continue
        if (named := meeting_named(minutes)) not in (meeting, None):
            problems.append(f"the minutes of meeting {meeting} say that they are {named}'s")
        elif len(read_paragraphs(minutes)) <= _LEAST_KEPT * len(read_paragraphs(was)):
            problems.append(f"the minutes of meeting {meeting} lack numbered paragraphs")
        else:
            sound[meeting] = minutes
    if lost := sorted(live.keys() - offered.keys()):
        problems.append(f"it lost {len(lost)} of the live minutes, from meeting {lost[0]}'s")
    return sound, next(iter(problems), None)
