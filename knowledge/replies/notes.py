"""The opt-in notes: the preview on a meeting's eve, and the Monday note when Focus moves."""

import datetime as dt
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from knowledge.changes.redline import Change, prose
from knowledge.changes.salience import ranked, topic_of
from knowledge.facts.citations import cite_focus, cite_selic, cite_surveys
from knowledge.facts.corpus import Corpus
from knowledge.facts.focus import is_stale
from knowledge.facts.model import basis_points
from knowledge.replies.agenda import cite_calendar
from knowledge.replies.comparison import quote_change
from knowledge.replies.composing import abstained
from knowledge.replies.revisions import movement, revision_lines
from knowledge.reply import Block, Language, Line, Reply, Run, Thread, bold, line
from knowledge.sources.snapshot import FocusRow, Indicator
from knowledge.wording import Wording

_YEARS = 3
_IPCA_MOVE_BP = 5
_MOST_GUIDANCE = 2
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
    """What is expected of a scheduled meeting, and where the last one left off."""
    say = Wording("notes", language)
    day = corpus.calendar.days[meeting]
    title = say("preview", meeting=meeting, day=say.date(day))
    blocks: list[Block] = [line(bold(title), citing=[cite_calendar(title, language)])]
    in_force = next((move for move in reversed(corpus.selic) if move.date < day), None)
    # A history that lags the last meeting would give a rate that is no longer in force.
    rate = in_force.target if in_force and in_force.meeting == meeting - 1 else None
    if in_force and rate is not None:
        text = say("in_force", rate=say.rate(rate))
        blocks.append(line(text, citing=[cite_selic(in_force, language)]))
    blocks.append(_expected_selic(corpus, meeting, rate, say))
    last = meeting - 1
    if last in corpus.meetings:
        blocks += _moves_line(say("ipca_since", meeting=last), _ipca_since(corpus, meeting), say)
        blocks += _last_word(corpus, last, say)
    thread = Thread(meetings=(last,) if last in corpus.meetings else ())
    return Reply(blocks=tuple(blocks), language=language, thread=thread)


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


def _expected_selic(corpus: Corpus, meeting: int, in_force: float | None, say: Wording) -> Line:
    day, label = corpus.calendar.days[meeting], corpus.calendar.focus_label(meeting)
    row = corpus.focus.before_decision("Selic", label, day) if label else None
    if row is None:
        return line(say("no_survey"))
    text = say("expected", day=say.date(row.date), rate=say.rate(row.median))
    if in_force is not None:
        step = basis_points(row.median, in_force)
        text += f" ({say.basis_points(step) if step else say('hold')})"
    if recent := corpus.focus.last_five_days(row):
        text += say("five_days", rate=say.rate(recent.median))
    if is_stale(row, day):
        text += say("stale")
    return line(text, citing=[cite_focus(row, meeting, say.language)])


def _ipca_since(corpus: Corpus, meeting: int) -> list[_Move]:
    days = corpus.calendar.days
    moves = []
    for year in _years(days[meeting]):
        old, new = (
            corpus.focus.before_decision("IPCA", year, days[m]) for m in (meeting - 1, meeting)
        )
        if old and new:
            moves.append(_Move(year, old, new))
    return moves


def _last_word(corpus: Corpus, meeting: int, say: Wording) -> list[Block]:
    """A meeting's projections, and the guidance of its last document."""
    sentences = (Change("added", passage) for passage in prose(corpus.documents_of(meeting)[-1]))
    guidance = ranked(change for change in sentences if topic_of(change) == "guidance")
    blocks: list[Block] = [
        *revision_lines(None, corpus.facts(meeting), say.language),
        *map(quote_change, guidance[:_MOST_GUIDANCE]),
    ]
    return [line(bold(say("last_meeting", meeting=meeting))), *blocks] if blocks else []


def _weekly_moves(corpus: Corpus, day: dt.date, say: Wording) -> tuple[list[_Move], list[_Move]]:
    def move(name: str, indicator: Indicator, reference: str) -> Iterator[_Move]:
        if new := corpus.focus.newest(indicator, reference, day, day):
            week_before = day - _NEAREST_EARLIER, day - _FARTHEST_EARLIER
            yield _Move(name, corpus.focus.newest(indicator, reference, *week_before), new)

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
    if row.indicator != "IPCA":
        return row.median
    return float(Decimal(str(row.median)).quantize(Decimal("0.01"), ROUND_HALF_UP))


def _years(day: dt.date) -> list[str]:
    return [str(day.year + ahead) for ahead in range(_YEARS)]
