"""Citations of the two series. Each carries the meeting that it concerns."""

from collections.abc import Sequence

from knowledge.facts.model import MeetingFacts
from knowledge.replies.citations import cite
from knowledge.replies.wording import Wording
from knowledge.reply import Citation, Language
from knowledge.sources.snapshot import FocusRow, SelicMove

_SELIC_PAGE = "https://www.bcb.gov.br/controleinflacao/historicotaxasjuros"
_FOCUS_PAGE = "https://www.bcb.gov.br/publicacoes/focus"


def cite_selic(move: SelicMove, language: Language) -> Citation:
    say = Wording("series", language)
    key = "selic_between" if move.between_meetings else "selic_decided"
    return Citation(
        document="selic",
        meeting=move.meeting,
        quote=say(key, meeting=move.meeting, day=say.date(move.date), rate=say.rate(move.target)),
        url=_SELIC_PAGE,
        label=say("selic_label", meeting=move.meeting),
        tag=f"S{move.meeting}",
    )


def cite_focus(row: FocusRow, meeting: int | None, language: Language) -> Citation:
    return cite_surveys([row], meeting, language)[0]


def cite_surveys(
    rows: Sequence[FocusRow], meeting: int | None, language: Language
) -> list[Citation]:
    """One citation for each day's survey, listing the medians that were taken from it."""
    say = Wording("series", language)
    return [
        Citation(
            document="focus",
            meeting=meeting,
            quote="; ".join(_median(row, say) for row in rows if row.date == day),
            url=_FOCUS_PAGE,
            label=say("focus_label", day=say.date(day)),
            tag=say("focus_tag", day=day, date=say.date(day)),
        )
        for day in dict.fromkeys(row.date for row in rows)
    ]


def cite_rate(facts: MeetingFacts, language: Language) -> list[Citation]:
    """The sentence that gives the decision and the history's row, whichever there are."""
    text = [cite(facts.stated.passage)] if facts.stated else []
    return text + ([cite_selic(facts.recorded, language)] if facts.recorded else [])


def _median(row: FocusRow, say: Wording) -> str:
    key = "focus_median_five_days" if row.base else "focus_median"
    return say(key, name=row.indicator, reference=row.reference, value=say.exact(row.median, 2))
