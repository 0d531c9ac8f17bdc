"""A meeting's preview, and the Monday note when Focus moves."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from knowledge.changes.points import guidance_in
from knowledge.clock import RELEASE_TIMES
from knowledge.decimals import half_up
from knowledge.facts.business_days import week_before
from knowledge.facts.corpus import Corpus
from knowledge.facts.focus import is_stale
from knowledge.facts.history import decided, steps
from knowledge.facts.model import basis_points
from knowledge.replies.agenda import cite_calendar
from knowledge.replies.citations import cite
from knowledge.replies.composing import abstained, move_in_words
from knowledge.replies.decision import decision_lines
from knowledge.replies.flash import points_of
from knowledge.replies.revisions import facts_as_of, movement, revision_lines
from knowledge.replies.series_citations import cite_focus, cite_selic, cite_surveys
from knowledge.replies.wording import Wording
from knowledge.reply import Block, Language, Line, Reply, Run, Thread, bold, line, quote
from knowledge.sources.snapshot import FocusRow, Indicator

_YEARS = 3
_IPCA_MOVE_BP = 5
_MEETINGS_AHEAD = 4
_LONGEST_PREVIEW = 1850  # characters, which leaves an answer room to restate its question
_MOST_GUIDANCE = {"comunicado": 2, "ata": 1}
# The survey of a week before; a holiday may put either of the two a few days early.
_NEAREST_EARLIER, _FARTHEST_EARLIER = dt.timedelta(5), dt.timedelta(11)


class _Move(NamedTuple):
    name: str
    old: FocusRow | None
    new: FocusRow

    @property
    def matters(self) -> bool:
        """Any change in a Selic median, or 0.05 points of IPCA."""
        moved = abs(basis_points(_printed(self.new), _printed(self.old))) if self.old else 0
        return moved >= _IPCA_MOVE_BP if self.new.indicator == "IPCA" else moved > 0


def describe_preview(corpus: Corpus, meeting: int, language: Language) -> Reply:
    """What Focus expects of a meeting, and where the last one left off.

    A meeting that has been held is shown as it stood on its eve.
    """
    say, calendar = Wording("notes", language), corpus.calendar
    if meeting not in calendar.days:
        return abstained(language, Wording("outlook", language)("no_calendar", meeting=meeting))
    title = say("preview", meeting=meeting, day=say.date(calendar.days[meeting]))
    evening = say("evening", time=RELEASE_TIMES["comunicados"])
    title += evening if meeting > corpus.latest else say("as_on_eve")
    last = max((number for number in decided(corpus) if number < meeting), default=None)
    dates = [say("ata", day=say.date(calendar.ata_day(meeting)))]
    if following := calendar.days.get(meeting + 1):
        dates.append(say("following", meeting=meeting + 1, day=say.date(following)))
    blocks = (
        line(bold(title), citing=[cite_calendar(title, language)]),
        *_expected(corpus, meeting, last, say),
        *(_last_word(corpus, last, calendar.days[meeting], say) if last else []),
        line(text := " · ".join(dates), citing=[cite_calendar(text, language)]),
    )
    thread = Thread(meetings=(last,) if last in corpus.meetings else ())
    reply = Reply(blocks=blocks, language=language, thread=thread)
    for spare in [block for block in blocks if block.kind == "quote"][:0:-1]:
        if len(reply.text) > _LONGEST_PREVIEW:
            reply = reply.changed(blocks=tuple(b for b in reply.blocks if b is not spare))
    return reply


def describe_focus_note(corpus: Corpus, language: Language) -> Reply:
    """The newest survey against the week before. It abstains unless a move matters."""
    say = Wording("notes", language)
    day = corpus.focus.newest_day
    selic, ipca = _weekly_moves(corpus, day, say) if day else ([], [])
    moved = next((move for move in (*selic, *ipca) if move.matters), None)
    if moved is None or moved.old is None:
        return abstained(language, say("no_move"))
    title = say("focus", new=say.date(moved.new.date), old=say.date(moved.old.date))
    lines = *_moves_line("Selic (%)", selic, say), *_moves_line("IPCA (%)", ipca, say)
    return Reply(blocks=(line(bold(title)), *lines), language=language)


def _expected(corpus: Corpus, meeting: int, last: int | None, say: Wording) -> list[Line]:
    """The meeting's median, then the path and the years against the last meeting's eve."""
    calendar, focus = corpus.calendar, corpus.focus
    day = calendar.days[meeting]

    def move(name: str, indicator: Indicator, reference: str | None) -> Iterator[_Move]:
        if reference is None:
            return
        if meeting <= corpus.latest:
            new = focus.before_decision(indicator, reference, day)
        else:  # its Friday may be weeks away
            new = focus.newest(indicator, reference, week_before(day))
        if new:
            old = focus.before_decision(indicator, reference, calendar.days[last]) if last else None
            yield _Move(name, None if old == new else old, new)

    def at_meeting(number: int) -> Iterator[_Move]:
        return move(say("meeting", meeting=number), "Selic", calendar.focus_label(number))

    survey = next(at_meeting(meeting), None)
    path = [each for n in range(meeting, meeting + _MEETINGS_AHEAD) for each in at_meeting(n)]
    path += (each for y in _years(day) for each in move(say("year_end", year=y), "Selic", y))
    ipca = [each for year in _years(day) for each in move(year, "IPCA", year)]
    lines = [_median(corpus, meeting, last, survey.new, say) if survey else line(say("no_survey"))]
    for name, moves in (("Selic", path), ("IPCA", ipca)):
        for surveyed in sorted({each.new.date for each in moves}, reverse=True):
            same_day = [each for each in moves if each.new.date == surveyed]
            since = say("since", meeting=last) if any(each.old for each in same_day) else ""
            title = say("path", name=name, day=say.date(surveyed), since=since)
            lines += _moves_line(title, same_day, say)
    return lines


def _median(corpus: Corpus, meeting: int, last: int | None, row: FocusRow, say: Wording) -> Line:
    """The step is from the rate in force, if the survey knew of it and no meeting comes between."""
    days = corpus.calendar.days
    text = say("expected", day=say.date(row.date), rate=say.rate(row.median))
    sources = [cite_focus(row, meeting, say.language)]
    outdated = last is not None and row.date <= days[last]
    in_force = next((s.move for s in steps(corpus)[::-1] if s.move.date < days[meeting]), None)
    if in_force and in_force.meeting == meeting - 1 and not outdated:
        step = move_in_words(basis_points(row.median, in_force.target), say.language)
        text += say("step", move=step, rate=say.rate(in_force.target))
    if recent := corpus.focus.last_five_days(row):
        text += say("five_days", rate=say.rate(recent.median))
    if outdated:
        text += say("outdated", meeting=last)
    elif is_stale(row, days[meeting]):
        text += say("stale")
    return line(text, citing=sources)


def _last_word(corpus: Corpus, meeting: int, before: dt.date, say: Wording) -> list[Block]:
    """A meeting's decision, projections and guidance, from what was out before a day."""
    language = say.language
    decision = [b for b in decision_lines(corpus, meeting, language) if b.kind != "bullet"]
    published = [d for d in corpus.documents_of(meeting) if d.published < before]
    moves = corpus.moves_after(meeting)
    for move in moves[-1:]:
        text = say("moved_since", rate=say.rate(move.target), day=say.date(move.date))
        decision.append(line(text, citing=[cite_selic(move, language)]))
    if not published:
        return decision
    guidance = (
        quote(cite(sentence), say(f"in_{document.kind}"))
        for document in published
        for sentence in guidance_in(points_of(corpus, document))[: _MOST_GUIDANCE[document.kind]]
    )
    return [
        *decision,
        *revision_lines(None, facts_as_of(corpus, published[-1]), language),
        *guidance,
    ]


def _weekly_moves(corpus: Corpus, day: dt.date, say: Wording) -> tuple[list[_Move], list[_Move]]:
    def move(name: str, indicator: Indicator, reference: str) -> Iterator[_Move]:
        if new := corpus.focus.newest(indicator, reference, day, day):
            a_week_ago = day - _NEAREST_EARLIER, day - _FARTHEST_EARLIER
            yield _Move(name, corpus.focus.newest(indicator, reference, *a_week_ago), new)

    selic: list[_Move] = []
    ipca: list[_Move] = []
    meeting = corpus.calendar.first_from(day + dt.timedelta(1))
    if meeting and (label := corpus.calendar.focus_label(meeting)):
        selic += move(say("meeting", meeting=meeting), "Selic", label)
    for year in _years(day):
        selic += move(say("year_end", year=year), "Selic", year)
        ipca += move(year, "IPCA", year)
    return selic, ipca


def _moves_line(title: str, moves: Sequence[_Move], say: Wording) -> list[Line]:
    parts: list[str | Run] = []
    for move in moves:
        old = _printed(move.old) if move.old else None
        figures = movement(old, _printed(move.new), say, places=2)
        parts += [" · " if parts else f"{title} ", f"{move.name}: "]
        parts.append(bold(figures) if move.matters else figures)
    rows = [row for move in moves for row in (move.new, move.old) if row]
    sources = cite_surveys(rows, None, say.language)
    return [line(*parts, citing=sources)] if moves else []


def _printed(row: FocusRow) -> float:
    """IPCA to the two decimals of the Focus report. A Selic median may need three."""
    return half_up(row.median, 2) if row.indicator == "IPCA" else row.median


def _years(day: dt.date) -> list[str]:
    return [str(day.year + ahead) for ahead in range(_YEARS)]
