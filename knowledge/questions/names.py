"""Which meetings a question names, told apart from the dates and years that it only talks about."""

from dataclasses import dataclass, replace
from itertools import pairwise

from knowledge.questions.question import Cues
from knowledge.questions.references import Reference, find_references
from knowledge.questions.vocabulary import matches

_SURROUNDINGS = 48  # characters: more than the longest lead-in that references.toml describes
RELATIVE = ("previous", "next")
_PERIODS = ("period", "year", "this_year")
_STRETCHES = ("before_range", "before_open_range", "before_earlier", "before_later", "before_limit")
_OF_DECISIONS = {"decision", "hikes", "cuts", "holds", "vote", "rate"}
_USUAL_STEP_BP = 25
_FIGURES = {"projection", "focus", "horizon", "administered", "free", "target", "expectations"}


@dataclass(frozen=True)
class Names:
    """The references of one question, sorted by what they are for."""

    text: str
    meetings: tuple[Reference, ...]
    periods: tuple[Reference, ...]

    @property
    def only(self) -> Reference | None:
        """The reference to a meeting, when there is exactly one."""
        return self.meetings[0] if len(self.meetings) == 1 else None

    def before(self, reference: Reference, pattern: str) -> bool:
        start = max(0, reference.start - _SURROUNDINGS)
        return bool(matches(pattern, self.text[start : reference.start]))

    def after(self, reference: Reference, pattern: str) -> bool:
        return bool(matches(pattern, self.text[reference.end : reference.end + _SURROUNDINGS]))

    def joined(self, first: Reference, second: Reference, pattern: str) -> bool:
        between = self.text[first.end : second.start]
        return len(between) < _SURROUNDINGS and bool(matches(pattern, between))

    def is_range(self, first: Reference, second: Reference) -> bool:
        among = self.before(first, "before_range") and self.joined(first, second, "together")
        # "A projeção da 279 para 2026" doesn't run from the one to the other.
        is_for = second.form == "year" != first.form and self.before(second, "before_figure")
        return among or (self.joined(first, second, "up_to") and not is_for)

    def is_marked(self, reference: Reference) -> bool:
        """Whether a word such as "ata" or "meeting" stands beside it."""
        return self.before(reference, "before_meeting") or self.after(reference, "after_meeting")


def read_names(text: str, cues: Cues) -> Names:
    """Keep the surest references and those tied to them; other years are a figure's periods.

    In "o IPCA de junho na última ata" only "última" names a meeting. A comparison keeps the
    doubtful ones too, and a search of all meetings doesn't take "o último" as the latest.
    """
    found, comparing = find_references(text), "comparing" in cues
    names = Names(text, (), tuple(ref for ref in found if ref.form in _PERIODS))
    weights = {ref: _weight(names, ref, cues) for ref in found}
    top = max(weights.values(), default=0)
    floor = max(1, min(top, 2) if comparing else top)
    kept = {ref for ref in found if weights[ref] >= floor}
    for first, second in [*pairwise(found), *reversed([*pairwise(found)])]:
        two_months = first.form == second.form == "month" and top == 0
        if (two_months or kept & {first, second}) and _is_tied(names, first, second):
            kept |= {first, second}
    if kept:
        kept |= {ref for ref in found if _is_neighbour(names, ref, comparing)}
    years = [ref.year for ref in found if ref.form == "year" and ref not in kept]
    bare = any(ref.month and not ref.year for ref in kept)
    years += [ref.year for ref in kept if ref.form == "year" and bare and "that_year" in cues]
    if len(years) == 1 and not wants_figure(cues):  # "em 2017, no Copom de dezembro"
        kept = {ref for ref in kept if ref.form != "year"}
        dated = {ref: replace(ref, year=years[0]) for ref in kept if ref.month and not ref.year}
        found, kept = [dated.get(ref, ref) for ref in found], kept | {*dated.values()}
    periods = [r for r in found if r not in kept and r.form in _PERIODS] + [
        replace(r, form="period", count=r.month // 3)
        for r in found
        if r.form == "month" and r.month and _is_quarter_end(names, r, cues)
    ]
    return Names(text, tuple(ref for ref in found if ref in kept), tuple(periods))


def wants_figure(cues: Cues) -> bool:
    """Whether a bare year is what a figure is for, rather than when the meetings were."""
    return bool(cues & _FIGURES) or cues >= {"inflation", "asks_figure"}


def _weight(names: Names, reference: Reference, cues: Cues) -> int:
    """From 0, where it names no meeting, to 3, where it can be nothing else."""
    marked, searching = names.is_marked(reference), "searching" in cues
    timed = names.before(reference, "before_time")
    of_figure = names.before(reference, "before_figure")
    match reference.form:
        case _ if names.before(reference, "before_no_meeting"):
            return 0
        case "period" | "half":
            return int(bool(reference.count and cues & _OF_DECISIONS and not wants_figure(cues)))
        case "month" if _is_quarter_end(names, reference, cues):
            return 0
        case "number":
            return _number_weight(names, reference)
        case "date" | "month" if reference.year:
            return 3 if marked else 0 if of_figure and searching else 1 if of_figure else 2
        case "date" | "month":
            owned = names.before(reference, "before_month") or _is_month_name(names, reference)
            expected = "focus" in cues and names.before(reference, "before_for")
            bare = (timed and not searching) or owned or expected
            return 2 if marked else int(bare)
        case "year" | "this_year":
            return int(marked or _dates_meetings(names, reference, cues))
        case "previous" | "since_then" | "ago":
            return 1
        case "next":  # the Copom's signal "para a próxima" is in the meeting before it
            return int("focus" in cues or not names.before(reference, "before_signal"))
        case "move":
            # "O último corte antes de 2023" is to be looked for, as with "quando foi".
            sought = searching or "bounded" in cues
            return int(bool(reference.year) or not sought)
        case "from_latest":
            meant = not searching or names.before(reference, "before_place")
            return 3 if meant and not names.after(reference, "after_restriction") else 0
        case _:
            return 3


def _dates_meetings(names: Names, year: Reference, cues: Cues) -> bool:
    """Unlike the years of "o IPCA em 2027" and of "quando falaram da crise de 2008"."""
    timed = names.before(year, "before_time")
    if wants_figure(cues):
        another = any(period != year for period in names.periods)
        return timed and (another or bool(cues & {"surprise", "searching", "speech", "reading"}))
    if "searching" in cues and not cues & {"rate", "decision", "vote", "cycle"}:
        return timed or any(names.before(year, lead) for lead in _STRETCHES)
    return not ("searching" in cues and names.before(year, "before_figure"))


def _is_quarter_end(names: Names, month: Reference, cues: Cues) -> bool:
    """Whether it reads "a projeção para março de 2028", which is that of the first quarter."""
    projected = "focus" not in cues and bool(cues & {"projection", "free", "administered"})
    ends_quarter = month.year is not None and (month.month or 1) % 3 == 0
    return projected and ends_quarter and names.before(month, "before_for")


def _is_month_name(names: Names, reference: Reference) -> bool:
    """Whether it reads "December's", where a bare "may" or "set" would be just a word."""
    return names.text.startswith("'s", reference.end)


def _number_weight(names: Names, reference: Reference) -> int:
    written = names.text[reference.start : reference.end]
    if reference.count < 21 and not names.is_marked(reference):
        return int(written == names.text.strip(" ?"))  # "2ª ordem" and "§ 16" are no meetings
    if names.before(reference, "before_number") or not written.isdigit():
        return 3
    # Nothing says what it is: "a alta de 100" is a step, and "de 279" a meeting.
    return 2 if 100 < reference.count < 400 and reference.count % _USUAL_STEP_BP else 0


def _is_tied(names: Names, first: Reference, second: Reference) -> bool:
    """Whether they are the ends of one range, or items of one list."""
    forms = {first.form, second.form}
    if "period" in forms or forms == {"number", "month"}:
        return False
    if names.is_range(first, second):
        return True
    # Not "o PIB de 2022, na ata 241", "mar/21, primeira alta" or "na 262, 50 ou 25?".
    unlike = len(forms) > 1 and bool(forms & {"year", "move"})
    steps = forms == {"number"} and (first.count < 100) != (second.count < 100)
    return names.joined(first, second, "together") and not unlike and not steps


def _is_neighbour(names: Names, reference: Reference, comparing: bool) -> bool:
    """Whether it leans on another reference: "vs a anterior", "differ from December's"."""
    if reference.form == "month" and not reference.year:
        other = names.is_marked(reference) or names.before(reference, "before_other")
        compared = comparing and (other or _is_month_name(names, reference))
        return compared or names.before(reference, "before_contrast")
    leaning = reference.form in RELATIVE and (
        bool(reference.word) or names.after(reference, "relative_to")
    )
    return leaning or (comparing and reference.form == "previous")
