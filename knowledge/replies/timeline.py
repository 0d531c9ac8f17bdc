"""How a subject's wording moved: its figure or state, its turning points, and how it stands."""

from collections.abc import Iterator, Sequence
from functools import partial
from textwrap import shorten

from knowledge.changes.context import camps_in
from knowledge.changes.mentions import FollowedSubject
from knowledge.changes.naming import read_subject
from knowledge.changes.points import point_of, sentences_of
from knowledge.changes.redline import Change
from knowledge.changes.shortening import shortened
from knowledge.changes.stances import recent_meetings
from knowledge.changes.timelines import Evolution, Stance, Turn, timeline
from knowledge.changes.words import mark_additions
from knowledge.data import load
from knowledge.facts.corpus import Corpus
from knowledge.index.generation import Generation
from knowledge.index.terms import words
from knowledge.replies.citations import cite
from knowledge.replies.composing import abstained, answered
from knowledge.replies.flash import standing_alone
from knowledge.replies.wording import Wording
from knowledge.reply import (
    DOCUMENT_KINDS,
    Block,
    DocumentKind,
    Language,
    Line,
    Quote,
    Reply,
    Result,
    Run,
    bold,
    bullet,
    line,
    note,
    quote,
)

_MOST_TURNS = 10
_LONGEST = 2850  # characters, of 3,000, leaving room for a notice and the restated question
_LONGEST_REDLINE = 280
_BRIEF = 160
_RISK_WIDTH = 80

_Shown = dict[int, list[Block]]  # by meeting


def describe_timeline(
    generation: Generation,
    subject: str,
    meetings: Sequence[int],
    documents: Sequence[DocumentKind],
    language: Language,
) -> Reply:
    """`subject` is as typed. No `meetings` means all since July 2016; no `documents`, both."""
    corpus, say = generation.corpus, Wording("timeline", language)
    if excluding := set(words(subject)) & set(load("changes/timelines")["excluding"].split()):
        declined = abstained(language, say("cannot_exclude", word=min(excluding)))
        return declined.changed(unanswered=(subject,))
    scope = sorted(set(meetings) & set(corpus.meetings)) if meetings else recent_meetings(corpus)
    if not scope:
        return abstained(language, say("no_meetings"))
    kinds = tuple(documents) or DOCUMENT_KINDS
    read = [document for meeting in scope for document in corpus.documents_of(meeting)]
    asked, left_out = read_subject(subject, language, generation.index.frequencies, read)
    if not asked:
        return abstained(language, say("no_subject"))
    found = timeline(corpus, asked, scope, kinds)
    where = {
        "subject": _name(asked, say),
        "documents": say(kinds[0] if len(kinds) == 1 else "both"),
        "span": say("span", first=_when(corpus, scope[0], say), last=_when(corpus, scope[-1], say)),
    }
    understood = say("understood", **where)
    if not found:
        return abstained(language, say("not_mentioned", **where)).changed(understood=understood)
    heading = [bold(say("heading", **where))]
    if left_out:
        heading.append(Run(text=say("left_out", words=", ".join(f"“{w}”" for w in left_out))))
    frame = partial(_blocks, corpus, found, line(*heading), scope[-1], say)
    room = _LONGEST - len(answered(language, *frame({})).text)
    shown = _fitted(corpus, found.by_size, room, say)
    result = Result(meetings=tuple(sorted(shown)))
    return answered(language, *frame(shown)).changed(understood=understood, results=(result,))


def _fitted(corpus: Corpus, turns: Sequence[Turn], room: int, say: Wording) -> _Shown:
    """Each is at least dated and cited. Then, the largest first, in brief, and then in full."""
    shown: _Shown = {}
    lengths: dict[int, int] = {}
    for tell in (_pointer, partial(_turn_blocks, brief=True), partial(_turn_blocks, brief=False)):
        for turn in turns[:_MOST_TURNS]:
            blocks = list(tell(corpus, turn, say))
            tried = lengths | {turn.meeting: len(answered(say.language, *blocks).text) + 1}
            if sum(tried.values()) <= room:
                shown[turn.meeting], lengths = blocks, tried
    return shown


def _pointer(corpus: Corpus, turn: Turn, say: Wording) -> Iterator[Block]:
    """To cut a sentence short could lose its condition, so one that doesn't fit is only cited."""
    key = "dropped_long" if turn.change and turn.change.kind == "dropped" else "too_long"
    yield line(say(key, when=_when(corpus, turn.meeting, say)), citing=[cite(turn.passage)])


def _turn_blocks(corpus: Corpus, turn: Turn, say: Wording, *, brief: bool) -> Iterator[Block]:
    """Dated, with what entered and left marked where the sentence rewords an earlier one."""
    when = _when(corpus, turn.meeting, say)
    moved = [("entered", risk) for risk in turn.entered] + [("left", risk) for risk in turn.left]
    listed = moved[: 0 if turn.change else 1] if brief else moved
    if turn.change:
        yield _quote(corpus, turn.change, when, say, brief=brief)
    else:
        key = "relisted" if listed == moved else "relisted_in_part"
        yield line(say(key, when=when, moved=len(moved)))
    for way, risk in listed:
        opening = shorten(risk.text, _RISK_WIDTH, placeholder="…")
        yield bullet(say(f"{way}_{risk.side}", risk=opening), citing=[cite(risk.passage)])


def _quote(corpus: Corpus, change: Change, when: str, say: Wording, *, brief: bool) -> Quote:
    document = change.passage.document
    around = sentences_of(document.whole(change.passage.paragraph))
    point = point_of(change, camps_in(around, corpus.facts(document.meeting)))
    runs = _runs(change, brief=brief or bool(point.leans_on))
    struck = any(run.style == "dropped" for run in runs)
    when = f"{when}, {say(point.side)}" if point.side else when
    lead = say("dropped" if change.kind == "dropped" else "said", when=when)
    citations = tuple(map(cite, change.passages if struck else [change.passage]))
    return standing_alone(point, Quote(lead=lead, runs=runs, citations=citations))


def _states_line(states: Sequence[Stance], say: Wording) -> Line:
    """Such as "4,0% (252) → 4,5% (255)"."""
    steps = (
        f"{say(s.value) if isinstance(s.value, str) else say.exact(s.value) + '%'}"
        f" ({s.passage.document.meeting})"
        for s in states
    )
    return line(bold(" → ".join(steps)), citing=(cite(state.passage) for state in states))


def _blocks(
    corpus: Corpus, found: Evolution, heading: Line, last: int, say: Wording, turns: _Shown
) -> Iterator[Block]:
    yield heading
    if found.states:
        yield _states_line(found.states, say)
    for meeting in sorted(turns):
        yield from turns[meeting]
    if not found.turns:
        yield quote(cite(found.latest), say("no_turns"))
    latest, since = found.latest.document.meeting, found.standing_since
    key = "last_said" if latest < last else "stands" if since < last else "just_changed"
    standing = say(key, since=_when(corpus, since, say), last=_when(corpus, latest, say))
    yield line(standing, citing=[cite(found.latest)])
    if len(turns) < len(found.turns):
        yield note(say("largest", shown=len(turns), moved=len(found.turns)))


def _runs(change: Change, *, brief: bool) -> tuple[Run, ...]:
    """A redline too long to read shows only what entered."""
    shorter = partial(shortened, longest_whole=_BRIEF) if brief else shortened
    if change.kind != "reworded" or not change.before:
        return shorter([Run(text=change.passage.text)])
    redlined = shorter(change.runs)
    added = shorter(mark_additions(change.before.text, change.passage.text))
    fits = not brief and sum(len(run.text) for run in redlined) <= _LONGEST_REDLINE
    return redlined if fits or all(run.style == "plain" for run in added) else added


def _name(subject: FollowedSubject, say: Wording) -> str:
    if subject.theme:
        return subject.theme.names[say.language]
    return f"“{subject.typed}”"


def _when(corpus: Corpus, meeting: int, say: Wording) -> str:
    day = corpus.calendar.days[meeting]
    return f"{meeting} ({say.month(day)[:3]}/{day:%y})"
