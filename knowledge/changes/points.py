"""The points of a flash: a document's news in the order in which a desk would want it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from knowledge.changes.context import Camp, CampSide, antecedent, camps_in
from knowledge.changes.news import News, news_in
from knowledge.changes.redline import Change, distinct
from knowledge.changes.salience import topic_of
from knowledge.changes.words import cues_in
from knowledge.data import load
from knowledge.documents.model import Document, Passage
from knowledge.facts.corpus import Corpus
from knowledge.index.terms import terms
from knowledge.reply import DocumentKind
from knowledge.search.roles import roles_of

MOST_POINTS = 3
_CANDIDATES = 30
_SAME_WORDS = 0.7  # the share of the shorter sentence
_RESERVES = 4  # that may stand in for a point too long to fit; further down, none is worth the room

TraitWeights = Mapping[DocumentKind, Mapping[str, float]]


@dataclass(frozen=True)
class Point:
    change: Change
    side: CampSide | None = None  # of the members who say it, if it isn't all of them
    leans_on: Passage | None = None  # the earlier sentence that it refers to
    replaces: Passage | None = None  # the guidance that left as this entered
    explains_vote: bool = False  # it is one side's case in a split vote

    @property
    def passages(self) -> set[Passage]:
        """Each sentence that it shows."""
        shown = filter(None, (*self.change.passages, self.leans_on, self.replaces))
        return {sentence for passage in shown for sentence in sentences_of(passage)}


@cache
def fitted_weights() -> TraitWeights:
    """From weights.toml, which `python -m evals.flash` writes."""
    rows = load("changes/weights")
    return {
        "comunicado": {trait: row[0] for trait, row in rows.items()},
        "ata": {trait: row[1] for trait, row in rows.items()},
    }


def ranked_points(
    corpus: Corpus, new: Document, old: Document | None, weights: TraitWeights | None = None
) -> list[Point]:
    """Best first, with no echoes. `old` is the previous document of the kind."""
    weight = (weights or fitted_weights())[new.kind]

    def score(news: News) -> float:
        return sum(weight.get(trait, 0) * value for trait, value in news.traits.items())

    ranked = [news.change for news in sorted(news_in(corpus, new, old), key=score, reverse=True)]
    # That a sentence stayed is news only if it is guidance, or if nothing else is.
    ranked = [c for c in ranked if c.kind != "kept" or topic_of(c) == "guidance"] or ranked
    camps: dict[Passage, Camp] = {}
    for document in filter(None, (new, old)):
        camps |= camps_in(document.sentences(), corpus.facts(document.meeting))
    vote = corpus.facts(new.meeting).vote
    split = new.kind == "ata" and vote is not None and not vote.unanimous
    cases = _cases(ranked, camps) if split else []
    # A side speaks once, which leaves room for what all the members agreed on.
    heard = {camps[case.passage] for case in cases}
    others = (change for change in ranked if camps.get(change.passage) not in heard)
    best = distinct([*cases, *others][:_CANDIDATES])
    points = [point_of(change, camps, explains_vote=change in cases) for change in best]
    together = min(map(ranked.index, cases), default=0)  # the majority, then the minority
    points.sort(key=lambda point: together if point.explains_vote else ranked.index(point.change))
    return _with_replaced_guidance(points) if new.kind == "comunicado" else points


def pick(
    points: Sequence[Point], fits: Callable[[Sequence[Point]], bool], most: int = MOST_POINTS
) -> list[Point]:
    """The first that fit together and do not repeat each other, in their order.

    The headline and each side of a split vote are the first to get room.
    """
    picked: list[Point] = []
    waiting = sorted(points, key=lambda point: not (point.explains_vote or point is points[0]))
    for point in waiting[: most + _RESERVES]:
        fresh = not any(_repeats(point, earlier) for earlier in picked)
        if len(picked) < most and fresh and fits([*picked, point]):
            picked.append(point)
    return sorted(picked, key=points.index)


def guidance_in(points: Sequence[Point]) -> list[Passage]:
    """What a document says of the next steps, starting with the very next meeting."""
    guidance = [
        sentence
        for point in points
        for sentence in sentences_of(point.change.passage)
        if point.change.kind != "dropped" and topic_of(Change("added", sentence)) == "guidance"
    ]
    return sorted(guidance, key=names_next_step, reverse=True)


def sentences_of(passage: Passage) -> list[Passage]:
    return [replace(passage, start=n, stop=n + 1) for n in range(passage.start, passage.stop)]


def names_next_step(passage: Passage) -> bool:
    return {"next_meeting", "foresees"} <= set(cues_in(passage.text))


def _repeats(point: Point, other: Point) -> bool:
    one, two = (set(terms(each.change.passage.text)) for each in (point, other))
    alike = len(one & two) >= _SAME_WORDS * min(len(one), len(two))
    opposed = point.side != other.side or point.change.kind != other.change.kind
    return bool(point.passages & other.passages) or (alike and not opposed)


def point_of(
    change: Change, camps: Mapping[Passage, Camp], *, explains_vote: bool = False
) -> Point:
    first = sentences_of(change.passage)[0]
    camp = camps.get(first)
    if camp and camp.side:  # its name stands in for "tais membros"
        return Point(change, camp.side, explains_vote=explains_vote)
    leans_on = camp.opening if camp and camp.opening != first else antecedent(change.passage)
    return Point(change, leans_on=leans_on)


def _cases(ranked: Sequence[Change], camps: Mapping[Passage, Camp]) -> list[Change]:
    """Each side's best reason, from its last turn to speak, which is the one about the decision."""
    said = [change for change in ranked if change.kind != "dropped"]
    cases = []
    for side in ("majority", "minority"):
        speaking = [(c, camps[c.passage].opening) for c in said if c.passage in camps]
        speaking = [(c, opening) for c, opening in speaking if camps[opening].side == side]
        last = max((opening.paragraph.position for _, opening in speaking), default=None)
        turn = [change for change, opening in speaking if opening.paragraph.position == last]
        # A sentence that states the step gives the vote again, and not its reason.
        cases += sorted(turn, key=lambda c: "step" in cues_in(c.passage.text))[:1]
    return cases


def _with_replaced_guidance(points: list[Point]) -> list[Point]:
    """The best guidance that entered and the best that left are one point, at the better place."""
    guidance = [p for p in points if "guidance" in roles_of(p.change.passage) and not p.leans_on]
    entered, left = (
        next((point for point in guidance if point.change.kind == kind), None)
        for kind in ("added", "dropped")
    )
    if entered is None or left is None:
        return points
    first, second = sorted((entered, left), key=points.index)
    both = replace(entered, replaces=left.change.passage)
    return [both if point is first else point for point in points if point is not second]
