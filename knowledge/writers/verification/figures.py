"""Each figure must be in the claim's evidence, and be given for what the evidence gives it for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from knowledge.writers.verification.binding import bind, labels_in
from knowledge.writers.verification.meetings import Setting
from knowledge.writers.verification.model import Claim, Excerpt, Fault
from knowledge.writers.verification.projections import Stated, agrees_with_projections
from knowledge.writers.verification.reading import Figure, Reading, read
from knowledge.writers.verification.vocabulary import plain, says, topics

# A computed line may repeat the words that were searched for. They are the asker's, not evidence.
_ECHO = re.compile(r'“[^“”]*”|"[^"]*"')


@dataclass(frozen=True)
class _Occurrence:
    """A figure where it stands in the evidence."""

    excerpt: Excerpt
    stated: Stated


def with_computed_support(setting: Setting, computed: Sequence[Excerpt]) -> Claim:
    """The claim, also citing each computed line that holds a figure that its own sources lack."""
    claim, about = setting.claim, setting.about()
    lines = [
        (line, on) for line, on in _with_topics(computed) if not about or about & line.meetings
    ]
    for stated in _stated(setting.reading, claimed=True):
        if _occurrences(stated.figure, setting.reading, claim.excerpts):
            continue
        wanted = _topics_of(stated, setting.reading)
        candidates = [line for line, on in lines if on & wanted]
        found = _occurrences(stated.figure, setting.reading, candidates)
        fitting = [place for place in found if not stated.clashes(place.stated)] or found
        claim = replace(claim, excerpts=(*claim.excerpts, *(p.excerpt for p in fitting[:1])))
    return claim


def _topics_of(stated: Stated, claim: Reading) -> set[str]:
    """The claim's topics, less those that this figure of it can't belong to."""
    wanted = topics(claim.text)
    if "other" in stated.owners:
        wanted -= {"projection"}
    if stated.figure.unit not in ("money", None):
        wanted -= {"exchange_rate"}
    if stated.periods and stated.figure.unit == "percent":
        wanted -= {"rate"}  # a path's level ("12% no fim de 2027") is not a meeting's decision
    return wanted


def _with_topics(computed: Sequence[Excerpt]) -> Iterator[tuple[Excerpt, set[str]]]:
    """A line that names no topic, such as a table's row, has that of the line above it."""
    current: set[str] = set()
    for line in computed:
        current = topics(plain(line.text)) or current
        # The Selic that a scenario assumes is not what its figures are.
        yield line, current - ({"rate"} if "projection" in current else set())


def figure_faults(setting: Setting) -> Iterator[Fault]:
    reading, about = setting.reading, setting.about()
    named = setting.named()
    several = len({span.value for span in named}) > 1
    for stated, meetings in zip(_stated(reading, claimed=True), bind(reading, named), strict=True):
        figure = stated.figure
        found = _occurrences(figure, reading, setting.claim.excerpts)
        if several and meetings:
            found = [o for o in found if o.excerpt.computed or o.excerpt.meetings & meetings]
        if not found:
            if not _known_count(figure, setting):
                yield Fault("figure", f"'{figure.written}' is not in the sentences that it cites")
            continue
        whose = (meetings & about if several else None) or about
        facts = [setting.corpus.facts(meeting) for meeting in sorted(whose)]
        typed = agrees_with_projections(stated, reading.text, facts)
        fitting = [o for o in found if not stated.clashes(o.stated, owners=o.excerpt.computed)]
        # A survey's median may happen to equal a projection for some other period.
        surveyed = "focus" in stated.owners and any(
            o.excerpt.computed and "focus" in o.stated.owners for o in fitting
        )
        if typed is False and not surveyed:
            yield Fault(
                "projection",
                f"'{figure.written}' is for another period, scenario, price index or forecaster "
                "(name the scenario and the index unless they are the headline ones)",
            )
        elif typed is None and not fitting:
            yield Fault("period", f"its source gives '{figure.written}' for something else")
    yield from _period_faults(setting)


def _period_faults(setting: Setting) -> Iterator[Fault]:
    known = {span.value for context in setting.contexts for span in context.periods}
    known |= {str(span.value.year) for context in setting.contexts for span in context.days}
    days = setting.corpus.calendar.days
    whole_scope = all(excerpt.computed for excerpt in setting.claim.excerpts)
    for meeting in (
        setting.claim.meetings | (setting.scope if whole_scope else set())
    ) & days.keys():
        known.add(str(days[meeting].year))
    for meeting in setting.about():
        if horizon := setting.corpus.facts(meeting).horizon:
            known.add(horizon.value)
    known |= {period[:4] for period in known}
    for start, end, period in setting.reading.periods:
        if period not in known:
            yield Fault("period", f"'{setting.reading.text[start:end]}' is not in its sources")


def _known_count(figure: Figure, setting: Setting) -> bool:
    """A bare number that is a cited meeting's, or a count of the names in a vote."""
    counts = set(setting.claim.meetings)
    if says("vote", setting.reading.text) or says("dissent", setting.reading.text):
        for vote in filter(None, (setting.corpus.facts(m).vote for m in setting.about())):
            counts |= {vote.votes_against}
            if vote.votes_for:
                counts |= {vote.votes_for, vote.votes_for + vote.votes_against}
        if re.search(r"\b(?:outros|other) \d", setting.reading.text):  # besides one who is named
            counts |= {count - 1 for count in counts}
    return figure.unit in (None, "count") and figure.size in counts


def _stated(reading: Reading, *, claimed: bool = False) -> list[Stated]:
    return list(
        map(
            Stated,
            (span.value for span in reading.figures),
            bind(reading, reading.periods),
            _carried(bind(reading, labels_in(reading, "scenario"))),
            _carried(bind(reading, labels_in(reading, "index"))),
            # Prose changes subject unannounced: "o Focus esperava 9,25% e saiu 9,00%".
            bind(reading, labels_in(reading, "owner"), first_list_only=claimed),
        )
    )


def _carried(labels: list[set[str]]) -> Iterator[set[str]]:
    """A scenario or an index, once named, holds until the sentence names another."""
    return accumulate(labels, lambda earlier, own: own or earlier)


def _occurrences(figure: Figure, claim: Reading, excerpts: Sequence[Excerpt]) -> list[_Occurrence]:
    found = []
    for excerpt in excerpts:
        for sentence in excerpt.text.splitlines():
            source = read(_ECHO.sub("", sentence) if excerpt.computed else sentence, evidence=True)
            found += [
                _Occurrence(excerpt, stated)
                for stated in _stated(source)
                if _same_size(figure, stated.figure)
                and _same_way(figure, claim.text, stated.figure, source.text)
            ]
    return found


def _same_size(claimed: Figure, given: Figure) -> bool:
    if claimed.unit is None:  # the desk says "corte de 50"
        in_basis_points = given.unit == "pp" and claimed.size == given.size * 100
        return claimed.size == given.size or in_basis_points
    # A number with no unit is a table's cell if it has decimals, and a count if it hasn't.
    implied = given.unit is None and given.written.isdigit() == (claimed.unit == "count")
    return claimed.size == given.size and (claimed.unit == given.unit or implied)


def _same_way(claimed: Figure, claim: str, given: Figure, source: str) -> bool:
    if claimed.direction and given.direction:
        return claimed.direction == given.direction
    if given.sign < 0:  # a difference may be told by its size alone; a rate may not
        return claimed.unit != "percent" or says("down", claim)
    if claimed.unit == "percent" and claimed.direction < 0:
        return not claimed.sign and says("down", source)
    if claimed.sign or (claimed.direction and claimed.unit == "pp"):
        ours, theirs = ("up", "down")[:: claimed.direction]
        return says(ours, source) or not says(theirs, source)
    return True
