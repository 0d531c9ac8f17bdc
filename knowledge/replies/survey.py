"""Focus medians: the newest, on a given day, or on the eve of a meeting."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from knowledge.facts.citations import cite_surveys
from knowledge.facts.corpus import Corpus
from knowledge.facts.focus import MAX_AGE, is_stale
from knowledge.facts.model import figure_for
from knowledge.facts.periods import canonical
from knowledge.replies.composing import abstained, answered, name_of, sources
from knowledge.replies.projections import in_words
from knowledge.reply import Language, Line, Reply, bold, line, note
from knowledge.sources.snapshot import FocusRow, Indicator
from knowledge.wording import Wording

_YEARS_AHEAD = 4
_WEEK = dt.timedelta(7)


def describe_focus(
    corpus: Corpus,
    indicator: Indicator,
    language: Language,
    *,
    periods: Sequence[str] = (),
    meeting: int | None = None,
    day: dt.date | None = None,
) -> Reply:
    """With no `periods`, the coming years and, for the Selic, the coming meeting."""
    say, days = Wording("survey", language), corpus.calendar.days
    if meeting is not None and meeting not in days:
        return abstained(language, say("unknown_meeting", meeting=meeting))
    survey, newest = _Survey(corpus, indicator, meeting, say), corpus.focus.newest_day
    if day:
        return survey.on(day, periods)
    if meeting and (meeting <= corpus.latest or (newest and days[meeting] < newest)):
        return survey.on_the_eve(meeting, periods)
    return survey.newest(newest, periods) if newest else abstained(language, say("empty"))


@dataclass(frozen=True)
class _Survey:
    corpus: Corpus
    indicator: Indicator
    meeting: int | None
    say: Wording

    def newest(self, today: dt.date, periods: Sequence[str]) -> Reply:
        """A series may have stopped before the others, so each figure carries its date."""
        references = periods or self._defaults(today)
        return self._reply(
            {ref: self.corpus.focus.newest(self.indicator, ref) for ref in references}, periods
        )

    def on(self, day: dt.date, periods: Sequence[str]) -> Reply:
        say, since = self.say, max(day, dt.date.min + MAX_AGE) - MAX_AGE
        found = {
            reference: self.corpus.focus.newest(self.indicator, reference, day, since)
            for reference in periods or self._defaults(day)
        }
        days = {row.date for row in found.values() if row}
        if not days:
            reason = say("none_on_day", what=self._wanted(periods), day=say.date(day))
            return abstained(say.language, reason)
        reply = self._reply(found, periods)
        return reply if day in days else reply.followed_by(note(say("nearest", day=say.date(day))))

    def on_the_eve(self, meeting: int, periods: Sequence[str]) -> Reply:
        """Abstains if what was asked for first is missing, and still shows what there is."""
        say, name = self.say, name_of(self.corpus, meeting, self.say.language)
        references = periods or self._defaults(self.corpus.calendar.days[meeting])
        found = {reference: self._eve_line(meeting, reference) for reference in references}
        lines = [each for each in found.values() if each]
        lacking = self._lacking(found, periods)
        missing = say("none_on_eve", what=self._wanted(lacking), name=name)
        if not lines or (lacking and not periods):
            return abstained(say.language, missing, *lines)
        return answered(
            say.language, *lines, note(missing if lacking else say("eve_of", name=name))
        )

    def _eve_line(self, meeting: int, reference: str) -> Line | None:
        """By the Focus rule; failing that, what the Copom quoted; failing that, a later survey."""
        focus, facts = self.corpus.focus, self.corpus.facts(meeting)
        if row := focus.before_decision(self.indicator, reference, facts.date):
            return self._line("stale" if is_stale(row, facts.date) else "medians", [row])
        if self.indicator == "IPCA" and (figure := figure_for(facts.focus_ipca, reference)):
            words = self.say("quoted", figures=in_words({reference: figure}, self.say))
            return line(words, citing=sources([figure]))
        row = focus.unpublished_at(self.indicator, reference, facts.date)
        return self._line("unpublished", [row]) if row else None

    def _reply(self, found: dict[str, FocusRow | None], periods: Sequence[str]) -> Reply:
        say, rows = self.say, [row for row in found.values() if row]
        lacking = self._lacking(found, periods)
        missing = say("none", what=self._wanted(lacking))
        if not rows:
            return abstained(say.language, missing)
        first, *others = (list(same) for _, same in groupby(rows, lambda row: row.date))
        day = first[0].date - _WEEK
        earlier = [
            old
            for row in first
            if (old := self.corpus.focus.newest(self.indicator, row.reference, day, day))
        ]
        lead = self._line("medians", first)
        return answered(
            say.language,
            line(bold(lead.runs[0].text), citing=lead.citations),
            self._line("week_before", earlier) if earlier else None,
            *(self._line("medians", same) for same in others),
            note(missing) if lacking else None,
        )

    def _lacking(self, found: Mapping[str, object], periods: Sequence[str]) -> list[str]:
        """What was asked for in vain. Of the defaults, only a meeting's own Selic is missed."""
        return [ref for ref in found if not found[ref] and (periods or _is_meeting(ref))]

    def _line(self, key: str, rows: Sequence[FocusRow]) -> Line:
        say = self.say
        figures = " · ".join(f"{self._figure(row)} {self._period(row.reference)}" for row in rows)
        words = say(key, day=say.date(rows[0].date), indicator=say(self.indicator), figures=figures)
        return line(words, citing=cite_surveys(rows, self.meeting, say.language))

    def _defaults(self, day: dt.date) -> list[str]:
        calendar = self.corpus.calendar
        years = [str(year) for year in range(day.year, day.year + _YEARS_AHEAD)]
        coming = self.meeting or calendar.first_from(day)
        label = calendar.focus_label(coming) if coming and self.indicator == "Selic" else None
        return [label, *years] if label else years

    def _figure(self, row: FocusRow) -> str:
        say = self.say
        if self.indicator == "Câmbio":
            return say("per_dollar", value=say.number(row.median))
        return say.rate(row.median) if self.indicator == "Selic" else f"{say.number(row.median)}%"

    def _wanted(self, references: Sequence[str]) -> str:
        return (
            f"{self.say(self.indicator)} {self.say.listed(map(self._period, references))}".strip()
        )

    def _period(self, reference: str) -> str:
        say, calendar = self.say, self.corpus.calendar
        if _is_meeting(reference):
            labelled = (m for m in calendar.days if calendar.focus_label(m) == reference)
            return say("for_meeting", meeting=next(labelled, reference))
        if self.indicator in ("Selic", "Câmbio"):
            return say("at_end_of", period=say.period(reference))
        compounded = self.indicator == "IPCA" and "Q" in canonical(reference)
        return say("twelve_months" if compounded else "in_period", period=say.period(reference))


def _is_meeting(reference: str) -> bool:
    return reference.startswith("R")
