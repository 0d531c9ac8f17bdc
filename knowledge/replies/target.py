"""A year's inflation target, with what the Copom said and projected of that year."""

import re

from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.facts.model import figure_for
from knowledge.facts.moves import NUMBER, to_number
from knowledge.facts.targets import Target, target_of
from knowledge.replies.composing import abstained, answered, name_of, quoted, sources
from knowledge.reply import Language, Line, Reply, bold, line, note
from knowledge.wording import Wording

_STATED = re.compile(rf"(?:meta(?: (?:de|para a) inflação)?|valor central),? de ({NUMBER}) ?%")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_YEARS_AHEAD = 2  # the furthest that the Copom's documents look


def describe_target(
    corpus: Corpus, year: int, language: Language, *, meeting: int | None = None
) -> Reply:
    """With a `meeting`, the sentence and the projection come from that one only."""
    say, target = Wording("figures", language), target_of(year)
    if target is None:
        return abstained(language, say("no_target", year=year))
    near = [
        each
        for each in reversed(corpus.meetings)
        if meeting in (None, each) and 0 <= year - corpus.calendar.days[each].year <= _YEARS_AHEAD
    ]
    sentence = _sentence(corpus, near, year, target)
    words = say(
        "target",
        year=year,
        centre=say.exact(target.centre),
        band=say.exact(target.band),
        low=say.exact(target.centre - target.band),
        high=say.exact(target.centre + target.band),
    )
    remarks = [
        say("target_source"),
        say("target_continuous", year=target.since) if target.continuous else None,
        say("target_first", value=say.exact(target.first)) if target.first else None,
        say("target_adjusted", value=say.exact(target.adjusted)) if target.adjusted else None,
    ]
    return answered(
        language,
        line(bold(words)),
        note(" ".join(filter(None, remarks))),
        quoted(sentence) if sentence else None,
        _projection(corpus, near, year, say),
    )


def _sentence(corpus: Corpus, meetings: list[int], year: int, target: Target) -> Passage | None:
    """One that states this target and names this year or, in the year itself, no other."""
    for meeting in meetings:
        own_year = corpus.calendar.days[meeting].year == year
        for passage in (p for doc in corpus.documents_of(meeting) for p in doc.sentences()):
            stated = _STATED.search(passage.text)
            if stated and to_number(stated[1]) == target.centre:
                years = _YEAR.findall(passage.text)
                if str(year) in years or (own_year and not years):
                    return passage
    return None


def _projection(corpus: Corpus, meetings: list[int], year: int, say: Wording) -> Line | None:
    for meeting in meetings:
        if figure := figure_for(corpus.facts(meeting).projections, str(year)):
            name = name_of(corpus, meeting, say.language)
            words = say("target_projection", year=year, value=say.exact(figure.value), name=name)
            return line(words, citing=sources([figure]))
    return None
