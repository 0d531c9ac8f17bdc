"""From the times that say where to look to a scope."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from knowledge.queries.model import Condition, Scope
from knowledge.questions.asks import Declined
from knowledge.questions.times.moments import DAY, Context, Moment, UnreadError, months
from knowledge.questions.words.kinds import BOUNDS, STRANGE
from knowledge.questions.words.tokens import NOTHING, Clause, Token, use, use_if

_POINTS = ("meetings", "day", "month", "now", "relative")
_EDGE_MONTHS = {"start": (3, 3), "middle": (7, 2), "end": (12, 1)}  # the last, and how many
_LONGEST_WAIT_FOR_AN_ATA = 60 * DAY


@dataclass
class Placing:
    """Where a question looks."""

    scope: Scope = Scope()
    exclusions: list[Condition] = field(default_factory=list)
    from_latest: bool = False
    is_range: bool = False  # rather than one meeting, or a few named one by one


def place(
    clause: Clause,
    times: Sequence[Token],
    context: Context,
    *,
    by_date: bool = False,
    across: bool = True,
) -> Placing:
    """`by_date` keeps days and months as they are, for the tables that are not of meetings.

    Only a question `across` meetings reads "depois da 277" as all that followed it.
    """
    if fault := next((token.value.fault for token in times if token.value.fault), None):
        raise UnreadError(Declined(fault))
    reader = _ScopeReader(clause, context, by_date, across)
    for run in _ranges(clause, [token for token in times if not token.is_a("time:relative")]):
        reader.add(run)
    placing = reader.placing()
    for token in times:
        if token.is_a("time:relative"):
            reader.shift(token, placing)
    placing.from_latest |= any(token.value.from_latest for token in times)
    placing.from_latest |= (placing.scope.until or dt.date.min) > context.day_of(context.latest)
    return placing


def is_bounded(clause: Clause, token: Token) -> bool:
    """Whether it is one end of a range."""
    before, after = clause.before(token, "that"), clause.after(token)
    opens = after.is_a("onwards", "until") or (after.is_a("time") and _joins(clause, token, after))
    return opens or before.is_a(*BOUNDS) or (before.is_a("time") and _joins(clause, before, token))


def naming_meetings(
    clause: Clause, *, comparing: bool = False, searching: bool = False
) -> list[Token]:
    """The surest times and those tied to them: in "o IPCA de junho na última ata", just one."""
    times = clause.all("time")
    weights = {token: _weight(clause, token, searching) for token in times}
    top = max(weights.values(), default=0)
    kept = {t for t in times if weights[t] >= max(1, min(top, 2) if comparing else top)}
    for token in [*times, *reversed(times)]:
        neighbours = clause.before(token, "versus", "until"), clause.after(token, "versus", "until")
        is_listed = any(other in kept and _are_listed(clause, token, other) for other in neighbours)
        if is_listed and not _is_signalled_for(clause, token):
            kept.add(token)
    leaning = [t for t in times if t.is_a("time:relative") and weights[t]]
    leaning += [t for t in clause.all("time:month") if not clause.before(t).is_a(*STRANGE, "index")]
    kept |= {t for t in leaning if comparing or _counts_from(clause, t)}
    return [token for token in times if token in kept]


def _counts_from(clause: Clause, token: Token) -> bool:
    """Whether it reads "a reunião seguinte à de maio"."""
    other = clause.after(token)
    return bool(token.value.shift) and other.is_a("time") and not other.tied("em", ",")


def _are_listed(clause: Clause, one: Token, other: Token) -> bool:
    later = max(one, other, key=lambda each: each.start)
    is_tied = later.tied("e", "a", "para", "-", "com") or clause.before(later).is_a(
        "versus", "until"
    )
    return is_tied and one.is_a("time:year") == other.is_a("time:year")


def _weight(clause: Clause, token: Token, searching: bool) -> int:
    """From 0, where it names no meeting, to 3, where it can be nothing else."""
    moment, before = token.value, clause.before(token)
    is_timed = token.tied("em", ",") or before.is_a("nothing", "evolve", "over", "versus")
    is_timed |= is_bounded(clause, token)
    is_owned = token.tied("de") and before.is_a(
        "direction", "unanimous", "guidance", "extraordinary"
    )
    is_sure = moment.marked or is_owned
    of_subject = token.tied("de", "para") and before.is_a(
        *STRANGE, "index", "indicator", "field:target"
    )
    match moment.form:
        case _ if before.is_a("market") or moment.form == "now":
            return 0
        case "relative":  # the Copom's signal "para a próxima" is in the meeting before it
            is_signalled = token.tied("para", "sobre") or clause.has("guidance")
            return int(moment.shift < 0 or not is_signalled or _counts_from(clause, token))
        case "meetings" | "cycle":
            return 3 if is_sure or moment.form == "cycle" else 2
        case "day" | "month" if _is_signalled_for(clause, token):
            return 0
        case "day" | "month" if not moment.bare:
            return 3 if is_sure else int(not searching) if of_subject else 2
        case "day" | "month":
            return 2 if is_sure else int(is_timed and not searching)
        case _:
            return 2 if moment.marked else int(is_timed)


def _is_signalled_for(clause: Clause, token: Token) -> bool:
    """Whether it reads "o guidance de março para maio" or "sinalizou corte em maio"."""
    is_second = token.tied("para") and clause.before(token, "guidance", "what").is_a("time")
    is_second |= token.value.bare and token.tied("em") and clause.before(token).is_a("direction")
    return (
        is_second
        and clause.has("guidance")
        and not clause.has("changed", "evolve", "new", "versus")
    )


def _joins(clause: Clause, first: Token, second: Token) -> bool:
    """Whether they are the ends of one range."""
    between = clause.before(second)
    if between is not first:
        return between.is_a("until") and clause.before(between) is first
    if clause.before(first).is_a("between"):
        return second.tied("e", "a", "from", "de")
    # "A projeção da 279 para 2026" doesn't run from the one to the other.
    is_for = second.tied("para") and (second.value.form in _POINTS) != (first.value.form in _POINTS)
    return second.tied("a", "para", "-") and not is_for and not second.tied(",")


def _ranges(clause: Clause, times: Sequence[Token]) -> list[list[Token]]:
    """Each time alone, or with the one that closes its range."""
    runs: list[list[Token]] = []
    for token in times:
        if runs and _joins(clause, runs[-1][-1], token):
            runs[-1].append(token)
        else:
            runs.append([token])
    return runs


@dataclass
class _ScopeReader:
    clause: Clause
    context: Context
    by_date: bool
    across: bool
    spans: list[Moment] = field(default_factory=list)
    bounds: dict[str, dt.date] = field(default_factory=dict)
    exclusions: list[Condition] = field(default_factory=list)
    is_list: bool = False

    def add(self, run: Sequence[Token]) -> None:
        clause, moment = self.clause, self._moment(run)
        lead = clause.before(run[0], "that")
        bound = lead.kind if lead.is_a(*BOUNDS) else ""
        bound = "" if bound == "between" and len(run) == 1 else bound  # its other end wasn't read
        use(*clause.through(lead if bound else run[0], run[-1]))
        use_if(lead if self.spans and self.across else NOTHING, "or")  # "em 2019 ou 2020"
        is_open = use_if(clause.after(run[-1]), "onwards") or bound == "since"
        is_open |= run[0].tied("from") and run[0].is_a("time:year") and not run[0].value.marked
        # "Desde que os votos são nominais, em 2012" dates where the period opens.
        is_open |= clause.before(run[0], "vote").text.lower() == "desde que"
        if bound == "except" or (self.exclusions and run[0].tied("e", ",") and not bound):
            self.exclusions.append(self._excluded(moment))
        elif is_open and len(run) == 1:
            self.bounds["since"] = moment.since
        elif bound == "until" and not self._is_throughout(lead, run[-1]):
            self.bounds["until"] = moment.until
        elif bound in ("before", "after") and not self._is_counted_from(moment):
            self._beyond(moment, is_after=bound == "after")
        else:
            is_added = run[0].tied("e", "com", ",") or lead.is_a("or", "versus")
            self.is_list |= bool(self.spans) and is_added
            self.spans.append(moment)

    def _is_counted_from(self, moment: Moment) -> bool:
        """In "depois da 270, o que fez na seguinte?" the two words make one step, not two."""
        is_its_own = self.clause.reads("document", "after")  # "o comunicado após a reunião de maio"
        return moment.form in _POINTS and (is_its_own or self.clause.has("time:relative"))

    def _is_throughout(self, lead: Token, time: Token) -> bool:
        """As in "through 2025 and 2026" and "through the 2025 meetings"."""
        is_whole = time.is_a("time:year") and time.value.marked and not self.bounds
        return self.clause.after(time).is_a("time:year") or (is_whole and lead.text == "through")

    def placing(self) -> Placing:
        spans = [span for span in self.spans if span.form != "now" or not self.bounds]
        is_range = bool(self.bounds) or any(span.form not in _POINTS for span in spans)
        named = self._named(spans) if spans else {}
        return Placing(Scope.model_validate(named | self.bounds), self.exclusions, False, is_range)

    def shift(self, token: Token, placing: Placing) -> None:
        """ "A anterior" counts from the meeting named, else the conversation's, else the latest."""
        clause, context, shift = self.clause, self.context, token.value.shift
        named = placing.scope.meetings
        if (placing.is_range and not named) or clause.before(token).is_a("length"):
            return
        use(token)
        use_if(clause.after(token), "that")
        placing.from_latest |= not named and not context.followed
        around = named or context.followed or (context.latest,)
        if self.across and token.value.is_open:
            edge = context.day_of(around[0 if shift < 0 else -1]) + shift * DAY
            placing.scope = Scope(until=edge) if shift < 0 else Scope(since=edge)
            placing.is_range = True
            return
        if placing.from_latest and not named and shift > 0:  # the next that is still to come
            coming = [m for m in context.between(context.today, dt.date.max) if m > context.latest]
            around = (min(coming, default=context.latest + 1) - 1,)
        is_beside = use_if(clause.before(token), "versus", "since") or token.tied("com")
        is_beside |= bool(named) and (
            token.tied("e", "para") or clause.before(token).is_a("changed")
        )
        moved = {meeting + shift for meeting in around} | set(around if is_beside else ())
        placing.scope = Scope(meetings=self._meetings(context.of_meetings(*sorted(moved))))

    def _moment(self, run: Sequence[Token]) -> Moment:
        first, last = self._exact(run[0].value), self._exact(run[-1].value)
        if len(run) == 1:
            return first
        if (first.described or last.described) and first.since > last.since:
            raise UnreadError(Declined("unplaced"))
        is_between = self.clause.before(run[0]).is_a("between")
        is_timed = self.clause.has("duration", "length")
        if is_between and first.described and last.described and not is_timed:
            # "Entre a última alta e o primeiro corte" leaves out both.
            return Moment("span", first.until + DAY, last.since - DAY)
        is_years = first.form == last.form == "year" and not (first.edge or last.edge)
        since, until = min(first.since, last.since), max(first.until, last.until)
        return Moment("year" if is_years else "span", since, until)

    def _exact(self, moment: Moment) -> Moment:
        """A meeting answers to both of its days, and to the day that its ata came out."""
        context, day = self.context, moment.since
        if moment.edge and moment.form == "year":
            part = months(moment.until.year, *_EDGE_MONTHS[moment.edge])
            return replace(moment, since=part.since, until=part.until)
        if moment.form == "now":
            return replace(moment, until=max(moment.until, context.today))
        if moment.form != "day" or (self.by_date and not moment.marked):
            return moment
        earlier = context.between(day - _LONGEST_WAIT_FOR_AN_ATA, day)
        published = [m for m in earlier if context.corpus.calendar.ata_day(m) == day]
        found = context.between(day, day + DAY) or published
        return context.of_meetings(found[0]) if found else moment

    def _beyond(self, moment: Moment, *, is_after: bool) -> None:
        since, until = (
            (moment.until + DAY, dt.date.max) if is_after else (dt.date.min, moment.since - DAY)
        )
        if self.across or moment.form not in _POINTS:
            self.bounds |= {"since": since} if is_after else {"until": until}
        else:
            beyond = self.context.between(since, until)
            self.spans.append(self.context.of_meetings(*beyond[:1] if is_after else beyond[-1:]))

    def _excluded(self, moment: Moment) -> Condition:
        if moment.form == "year" and not moment.edge:
            years = range(moment.since.year, moment.until.year + 1)
            return Condition(field="year", op="!=", value=tuple(years))
        return Condition(field="meeting", op="!=", value=self._meetings(moment))

    def _named(self, spans: Sequence[Moment]) -> dict[str, object]:
        is_exact = all(span.meetings and span.form != "now" for span in spans)
        is_stretch = len(spans) == 1 and spans[0].form in ("year", "quarter", "span")
        if not self.by_date and is_stretch:
            self._meetings(spans[0])
        if is_stretch or (self.by_date and not is_exact):
            return {"since": min(s.since for s in spans), "until": max(s.until for s in spans)}
        # "No ciclo de 2021, em 2022" narrows, and "na 262 e na 280" adds.
        sets = [set(self._meetings(span)) for span in spans]
        if shared := set.intersection(*sets):
            return {"meetings": sorted(shared)}
        # A period and a meeting outside it, with no "e" between them: one of them was misread.
        is_mixed = len({span.form in _POINTS for span in spans}) > 1 and not self.is_list
        if is_mixed or {span.form for span in spans} == {"cycle", "year"}:
            raise UnreadError(Declined("unplaced"))
        return {"meetings": sorted(set.union(*sets))}

    def _meetings(self, moment: Moment) -> tuple[int, ...]:
        if moment.fault:
            raise UnreadError(Declined(moment.fault))
        if held := moment.meetings or self.context.between(moment.since, moment.until):
            return held
        asked = Scope(since=moment.since, until=moment.until)
        raise UnreadError(Declined("no_meeting_then", asked))
