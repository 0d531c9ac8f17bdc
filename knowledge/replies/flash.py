"""The flash: a document's figures and its three main points, on one screen of a phone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from knowledge.changes.points import Point, guidance_in, names_next_step, pick, ranked_points
from knowledge.changes.redline import Change
from knowledge.changes.shortening import shortened
from knowledge.changes.words import joined, mark_additions
from knowledge.documents.model import Document, Passage
from knowledge.facts.corpus import Corpus
from knowledge.replies.citations import cite
from knowledge.replies.comparison import Comparison, citations_of, previous_document
from knowledge.replies.composing import move_in_words
from knowledge.replies.decision import decision_lines
from knowledge.replies.gap import expectation_line
from knowledge.replies.revisions import facts_as_of, horizon_lines
from knowledge.replies.wording import Wording
from knowledge.reply import (
    Block,
    Language,
    Quote,
    Reply,
    Run,
    Thread,
    bold,
    line,
    plain_text,
    quote,
)
from knowledge.search.roles import roles_of

LONGEST_FLASH = 1500  # characters
_LONGEST_WHOLE = 450
# Past these, struck words bury the sentence. They are still in the full redline.
_MOST_STRUCK, _MOST_STRIKES = 130, 4

Chooser = Callable[[str, Sequence[str]], Sequence[int]]
"""From a flash's opening lines and its candidate points, the indexes of those to put first."""


def points_of(corpus: Corpus, document: Document) -> list[Point]:
    previous = previous_document(corpus, document.id)
    return ranked_points(corpus, document, corpus.documents[previous] if previous else None)


class Flash:
    def __init__(
        self, corpus: Corpus, document: Document, points: Sequence[Point], language: Language
    ) -> None:
        self.corpus, self.document, self.points = corpus, document, points
        self.say = Wording("digest", language)
        previous = previous_document(corpus, document.id)
        self.comparison = Comparison(corpus, previous, document.id, language) if previous else None
        self._quotes: dict[Point, list[Quote]] = {}

    def chosen_by(self, choose: Chooser) -> "Flash":
        candidates = [_text(self.quotes(point)) for point in self.points]
        first = [self.points[index] for index in choose(_text(self._opening), candidates)]
        points = list(dict.fromkeys([*first, *self.points]))
        return Flash(self.corpus, self.document, points, self.say.language)

    @cached_property
    def picked(self) -> list[Point]:
        return pick(self.points, lambda points: _fit(self._blocks(points, self._firm_signal)))

    @cached_property
    def reply(self) -> Reply:
        blocks = self._blocks(self.picked, self._signal)
        if not _fit(blocks):
            blocks = self._blocks(self.picked, self._firm_signal)
        cited = (Reply(blocks=tuple(self.quotes(p))).to_json()["citations"] for p in self.picked)
        kind, meeting = self.document.id
        flash = {"text": _text(blocks), "points": list(cited)}
        return Reply(
            blocks=tuple(blocks),
            language=self.say.language,
            thread=Thread(meetings=(meeting,)),
            data={"meeting": meeting, "document": kind, "flash": flash},
        )

    def quotes(self, point: Point) -> list[Quote]:
        if point not in self._quotes:
            self._quotes[point] = [self._quote(point)]
            if point.replaces:
                self._quotes[point].append(self._quote(Point(Change("dropped", point.replaces))))
        return self._quotes[point]

    def _blocks(self, points: Sequence[Point], signal: Passage | None) -> list[Block]:
        """The previous signal has a line of its own, unless a point shows what became of it."""
        quotes = [each for point in points for each in self.quotes(point)]
        if signal and not any(each.lead.startswith(self._signal_name) for each in quotes):
            quotes.insert(0, quote(cite(signal), f"{self._signal_name}:"))
        return [*self._opening, *quotes]

    @cached_property
    def _opening(self) -> list[Block]:
        """An ata leaves the names and the surprise to its comunicado, if there was one."""
        corpus, document, say = self.corpus, self.document, self.say
        meeting, language = document.meeting, say.language
        facts = corpus.facts(meeting)
        announced = document.kind == "ata" and corpus.document("comunicado", meeting) is not None
        winners = facts.vote.majority if facts.vote else ()
        blocks = [
            block
            for block in decision_lines(corpus, meeting, language)
            if block.kind != "bullet"
            or not (announced or any(name in plain_text(block) for name in winners))
        ]
        if document.kind == "ata":
            key = "ata" if document.dated else "undated_ata"
            title = say(key, meeting=meeting, day=say.date(document.published))
            blocks.insert(0, line(bold(title)))
        if facts.selic is not None and not announced:
            blocks.append(expectation_line(corpus, meeting, language))
        old = corpus.facts(self.comparison.old.meeting) if self.comparison else None
        return [*blocks, *horizon_lines(old, facts_as_of(corpus, document), language)]

    @cached_property
    def _signal(self) -> Passage | None:
        """What the last meeting's comunicado said of the next steps."""
        last = self.corpus.document("comunicado", self.document.meeting - 1)
        if last is None or self.document.kind == "ata":
            return None
        return next(iter(guidance_in(points_of(self.corpus, last))), None)

    @cached_property
    def _firm_signal(self) -> Passage | None:
        """One about this very meeting is always shown; a vaguer one, if there is room left."""
        return self._signal if self._signal and names_next_step(self._signal) else None

    @cached_property
    def _signal_name(self) -> str:
        """With that meeting's step, which "mesma magnitude" refers to."""
        meeting = self.document.meeting - 1
        step = self.corpus.facts(meeting).change_bp
        move = f" ({move_in_words(step, self.say.language)})" if step else ""
        return self.say("signal", meeting=meeting, move=move)

    def _quote(self, point: Point) -> Quote:
        fate, runs = _marked(point.change, apart=bool(point.leans_on and not _adjoins(point)))
        runs, citations = shortened(runs, _LONGEST_WHOLE), citations_of(point.change)
        return standing_alone(
            point, Quote(lead=self._lead(point, fate), runs=runs, citations=citations)
        )

    def _lead(self, point: Point, fate: str) -> str:
        change, say = point.change, self.say
        words = [say(fate)]
        old = change.passage if fate == "dropped" else change.before
        if self._signal and old and self._signal.text in old.text and fate != "rewritten":
            words.insert(0, self._signal_name)
        echo = ""
        if point.side:
            words = [say(point.side)] if fate == "added" else [say(point.side), *words]
        elif self.comparison and fate != "kept":
            echo = self.comparison.echo(change)
        return f"{' · '.join(words)}{echo}:"


def standing_alone(point: Point, quote: Quote) -> Quote:
    """The point's quote, after the sentence that it refers to."""
    passage, leans_on = point.change.passage, point.leans_on
    if not leans_on:
        return quote
    if _adjoins(point):
        gap, citations = " ", (cite(replace(passage, start=leans_on.start)), *quote.citations[1:])
    else:
        gap, citations = " … ", (cite(passage), cite(leans_on))
    runs = joined([Run(text=leans_on.text + gap), *quote.runs])
    return Quote(lead=quote.lead, runs=runs, citations=citations)


def _adjoins(point: Point) -> bool:
    passage, earlier = point.change.passage, point.leans_on
    return bool(earlier and replace(earlier, start=earlier.stop, stop=passage.stop) == passage)


def _marked(change: Change, *, apart: bool) -> tuple[str, Sequence[Run]]:
    """What became of a sentence, and its words. `apart` leaves no citation for the old one."""
    if change.kind != "reworded" or change.before is None:
        return change.kind, [Run(text=change.passage.text)]
    additions = mark_additions(change.before.text, change.passage.text)
    if change.before.document.kind != change.passage.document.kind:
        return "beyond", additions  # the comunicado's words still stand, so none is struck
    struck = [run.text for run in change.runs if run.style == "dropped"]
    buried = len(struck) > _MOST_STRIKES or sum(map(len, struck)) > _MOST_STRUCK
    # A struck projection may be another period's, and would read as a revision.
    if apart or "projection" in roles_of(change.passage) or (buried and change.entered):
        return "rewritten", additions
    return "reworded", change.runs


def _text(blocks: Sequence[Block]) -> str:
    return Reply(blocks=tuple(blocks)).text


def _fit(blocks: Sequence[Block]) -> bool:
    return len(_text(blocks)) <= LONGEST_FLASH
