"""What a follow-up takes from the question before it."""

from dataclasses import replace

from knowledge.questions.names import wants_figure
from knowledge.questions.question import Cues
from knowledge.questions.vocabulary import cues_in, fold_in_place
from knowledge.questions.wish import MANNERS, OWN_QUESTION, Wish, cut, subject_cues
from knowledge.reply import DOCUMENT_KINDS
from knowledge.search.query import read_query

_SHORT_FOLLOW_UP = 5  # words


def follow(previous: Wish, own: Wish) -> Wish:
    """A follow-up that says only where to look asks the question before it again."""
    if previous.cues >= {"searching", "first"} and _asks_for_the_last(own):
        return replace(previous, cues=previous.cues - {"first"} | {"last"})
    if borrowed := _borrowed_subject(previous, own):
        subject = f"{borrowed} {cut(own.subject, 'before_elided_noun')}"
        cues = own.cues - {"no_words", "no_subject", "name"} | subject_cues(subject)
        own = replace(
            own, subject=subject, cues=cues | cues_in(fold_in_place(borrowed)) & {"reading"}
        )
    if not (own.is_bare or "continues" in own.cues):
        return own
    names = own.names
    years = [r for r in names.meetings if r.form == "year" and not names.is_marked(r)]
    if own.is_bare and years and wants_figure(previous.cues):
        names = replace(names, meetings=(), periods=tuple(years))
    names = replace(names, periods=names.periods or previous.names.periods)
    if own.is_bare:
        return replace(
            previous, names=names, cues=previous.cues | own.cues & {"unapplied_to_figures"}
        )
    return replace(own, names=names, cues=own.cues | _inherited(own.cues, previous.cues))


def _asks_for_the_last(own: Wish) -> bool:
    latest = any(reference.form == "from_latest" for reference in own.names.meetings)
    return own.cues >= {"continues", "no_words"} and (latest or "last" in own.cues)


def _borrowed_subject(previous: Wish, own: Wish) -> str:
    """What "por quê?", "mudou?" and "e os de baixa?" are about."""
    if "elided_noun" in own.cues and "reading" in previous.cues:
        concepts = read_query(previous.subject, "pt", ()).concepts
        return concepts[0].typed.split()[0] if concepts else ""
    leans = own.cues & {"why", "comparing"} and own.cues.isdisjoint({*DOCUMENT_KINDS, "how_much"})
    particular = previous.cues & {"other_subject", "signal", "vote"}
    short = "no_subject" in own.cues and len(own.subject.split()) <= _SHORT_FOLLOW_UP
    return previous.subject if leans and particular and short else ""


def _inherited(own: Cues, previous: Cues) -> Cues:
    """What "e o Focus?", "e altas?" and "e no fiscal?" leave unsaid."""
    if "focus" in own and "projection" in previous and "rate" not in own:
        return frozenset({"inflation", "own_view"})
    if own & {"hikes", "cuts", "holds"} and "no_subject" in own:
        return previous & {"count", "total", "last", "first", "searching", "decision"}
    if own & OWN_QUESTION:
        return frozenset()
    of_survey = own & {"rate", "currency", "gdp", "inflation"} and not own & {"copom", "speech"}
    return previous & (MANNERS | ({"focus"} if of_survey else set()))
