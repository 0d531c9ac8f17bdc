"""What a case's truth rests on, besides its meetings. Without it on file, the case is skipped."""

import datetime as dt
import re
from collections.abc import Callable, Sequence

from knowledge.facts.corpus import Corpus
from knowledge.facts.expectations import selic_gap
from knowledge.sources.snapshot import TWELVE_MONTHS
from knowledge.text import fold

_A_YEARS_IPCA = re.compile(r"ipca ([12]\d{3})")


def _has_selic(corpus: Corpus, meeting: int) -> bool:
    return {meeting - 1, meeting} - {0} <= {move.meeting for move in corpus.selic}


def _has_focus(corpus: Corpus, meeting: int) -> bool:
    gap = selic_gap(corpus, meeting)
    return gap.survey is not None and not gap.stale


def _has_focus_12m(corpus: Corpus, meeting: int) -> bool:
    return bool(corpus.focus.before_decision("IPCA", TWELVE_MONTHS, corpus.calendar.days[meeting]))


_OF_EACH_MEETING: dict[str, Callable[[Corpus, int], object]] = {
    "ata": lambda corpus, meeting: corpus.document("ata", meeting),
    "comunicado": lambda corpus, meeting: corpus.document("comunicado", meeting),
    "english": Corpus.english_sentences,
    "selic": _has_selic,
    "focus": _has_focus,
    "focus 12m": _has_focus_12m,
}


def read_needs(names: Sequence[str]) -> tuple[str, ...]:
    for name in names:
        if fold(name) not in _OF_EACH_MEETING and not _A_YEARS_IPCA.fullmatch(fold(name)):
            raise ValueError(
                f"the need {name!r} is none of {', '.join(_OF_EACH_MEETING)}, ipca YEAR"
            )
    return tuple(map(fold, names))


def is_on_file(need: str, meetings: Sequence[int], corpus: Corpus) -> bool:
    if year := _A_YEARS_IPCA.fullmatch(need):
        return all(dt.date(int(year[1]), m, 1) in corpus.prices["ipca"] for m in range(1, 13))
    return all(_OF_EACH_MEETING[need](corpus, meeting) for meeting in meetings)
