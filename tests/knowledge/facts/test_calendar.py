import datetime as dt

import pytest

from knowledge.facts.expectations import selic_gap
from knowledge.sources.meeting_days import number_scheduled, reconcile
from tests.fakes.meetings import DAYS, corpus_of, survey

HIKE = "O Copom decidiu elevar a taxa Selic para 11,00% a.a."
HELD = {meeting: DAYS[meeting] for meeting in range(1, 7)}
NUMBERINGS = {
    "a folder's calendar": lambda held: reconcile(DAYS, held),
    "the published schedule": lambda held: number_scheduled(held, DAYS.values()),
}


def labels(calendar):
    return {day: calendar.focus_label(meeting) for meeting, day in calendar.days.items()}


@pytest.mark.parametrize("numbered", NUMBERINGS.values(), ids=NUMBERINGS)
@pytest.mark.parametrize("after", [2, 7, 9, 14, 21, 25, 28, 35, 42, 44])
def test_an_extraordinary_meeting_has_no_focus_label_and_moves_no_other(numbered, after):
    day = DAYS[6] + dt.timedelta(after)
    text = f"Em reunião extraordinária, o{HIKE[1:]}" if after in (7, 42) else HIKE
    calendar = corpus_of({("comunicado", 7): [text]}, days=numbered(HELD | {7: day})).calendar
    assert labels(calendar) == labels(corpus_of({}).calendar) | {day: None}
    assert list(filter(calendar.is_extraordinary, calendar.days)) == [7]


def test_two_extraordinary_meetings_in_a_row_move_no_label():
    held = HELD | {7: dt.date(2041, 9, 27), 8: dt.date(2041, 9, 30)}
    calendar = corpus_of({}, days=reconcile(DAYS, held)).calendar
    assert [calendar.focus_label(m) for m in (6, 7, 8, 9)] == ["R6/2041", None, None, "R7/2041"]


def test_with_no_schedule_ahead_the_comunicado_tells():
    days = HELD | {7: dt.date(2041, 10, 30)}
    corpus = corpus_of({("comunicado", 7): [HIKE]}, days=days, title="Reunião extraordinária")
    assert corpus.calendar.is_extraordinary(7)


def test_the_next_scheduled_meeting_keeps_its_expectation():
    days = reconcile(DAYS, HELD | {7: dt.date(2041, 9, 27)})
    focus = [
        survey(label, day, median)
        for day in ("2041-09-20", "2041-11-01")
        for label, median in [("R7/2041", 9.5), ("R8/2041", 9.0)]
    ]
    corpus = corpus_of({("comunicado", 7): [HIKE]}, [(6, 10.0)], focus, days)
    assert selic_gap(corpus, 7).survey is None
    assert selic_gap(corpus, 8).survey.median == 9.5
