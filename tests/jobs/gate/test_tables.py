"""The checks on tables: nothing sound is held back, and an error holds back only itself."""

import datetime as dt
import random
from dataclasses import replace

import pytest

from jobs.gate.surveys import check_surveys
from jobs.gate.tables import Tables, check_english, check_prices, check_tables
from knowledge.facts.corpus import Corpus
from knowledge.sources.bcb.focus import thin
from knowledge.sources.snapshot import FocusRow, Reading, SelicMove

MONDAY = dt.date(2031, 6, 2)
UNTIL = dt.date(2040, 1, 1)
TODAY = dt.date(2031, 9, 29)


def weekly(*medians, reference="2032", **fields):
    return [
        FocusRow("IPCA", reference, MONDAY + dt.timedelta(weeks=week), 0, median, 90, **fields)
        for week, median in enumerate(medians)
    ]


def a_day_of_the_service(day, level, rng):
    """Years and quarters open and close, and the farthest have a few erratic answers."""
    quarter = day.year * 4 + (day.month - 1) // 3
    expected = {str(day.year + n): level for n in range(3)}
    expected |= {f"{q // 4}Q{q % 4 + 1}": level / 4 for q in range(quarter, quarter + 4)}
    for base in (0, 1):
        for reference, median in expected.items():
            yield FocusRow("IPCA", reference, day, base, round(median, 2), 90, median + 0.1)
        yield FocusRow("IPCA", str(day.year + 3), day, base, rng.choice([0, 4, 9]), 4)


def test_years_of_surveys_with_revisions_outages_and_a_crisis_all_go_live():
    rng, level, mirror, live = random.Random(1), 4.0, [], []
    for week in range(140):
        for day in (MONDAY + dt.timedelta(7 * week + n) for n in (0, 2, 4)):
            level += {50: 1.5, 51: 4, 70: -3}.get(week, rng.uniform(-0.05, 0.05))
            mirror += a_day_of_the_service(day, level, rng)
        mirror[-70:-60] = [row._replace(median=row.median + 0.01) for row in mirror[-70:-60]]
        if week in (0, 1, 30, 31, 49, 50, 60, 71, 84, 139):
            mirror = thin(mirror)
            live, problem = check_surveys(mirror, live, UNTIL)
            assert (list(live), problem) == (mirror, None)
            live = list(live)


def test_a_doubtful_survey_holds_back_itself_and_no_later_one():
    offered = weekly(4.0, 4.1, 0.41, 4.2) + weekly(3.0, 3.0, 3.0, 3.0, reference="2033")
    sound, problem = check_surveys(offered, offered[:2], UNTIL)
    assert problem == "IPCA 2032 on 2031-06-16 leaps from 4.1 to 0.41"
    assert [row.median for row in sound] == [4.0, 4.1, 4.2, 3.0, 3.0, 3.0]


def test_a_history_in_another_unit_replaces_nothing():
    live = weekly(4.0, 4.1, 4.2)
    sound, problem = check_surveys(weekly(0.04, 0.041, 0.042), live, UNTIL)
    assert "leaps" in problem
    assert sound == live


@pytest.mark.parametrize(
    ("live", "corrected"),
    [
        (weekly(14.0), weekly(4.0)),
        (weekly(4.0, 14.0), weekly(4.0, 4.1)),
        (weekly(4.0, 14.0, 14.1), weekly(4.0, 4.1, 4.2)),
        (weekly(4.0, 14.0), weekly(4.0, 14.0, 4.1)),
        (weekly(4.0, 4.0, 4.1)[::2], weekly(4.0, 4.1)),
    ],
    ids=["alone", "last", "several", "never mended", "misdated"],
)
def test_a_live_error_blocks_neither_its_correction_nor_the_next_survey(live, corrected):
    assert check_surveys(corrected, live, UNTIL) == (corrected, None)


def test_lost_surveys_stay_live_beside_the_new_one():
    whole = weekly(4.0, 4.1, 4.2)
    assert check_surveys(whole[1:], whole[:2], UNTIL) == (
        whole,
        "it lost 1 of the live figures, from 2031-06-02",
    )


def test_every_real_survey_goes_live_in_its_turn(real_snapshot):
    rows = sorted(real_snapshot.focus, key=lambda row: row.date)
    first = [row for row in rows if row.date.year < 2003]
    assert check_surveys(rows, first[:1], UNTIL) == (rows, None)
    assert check_prices(real_snapshot.prices, {}, UNTIL) == (real_snapshot.prices, None)


def monthly(*changes):
    return {"ipca": {dt.date(2031, month, 1): c for month, c in enumerate(changes, start=1)}}


@pytest.mark.parametrize(
    ("offered", "sound", "problem"),
    [
        ((0.51, 0.41, 0.31, 0.21, -0.7), None, None),
        ((0.5, 0.4, 3.0, 0.2), None, None),
        ((0.5, 0.4, 0.3), None, None),
        ((0.5, 0.4, 0.3, 20, 0.1), (0.5, 0.4, 0.3, 0.2, 0.1), "20 for 2031-04 in series/ipca"),
        ((0.5, 0.4, 0.3, 0.2, 4.4), (0.5, 0.4, 0.3, 0.2), "4.4 for 2031-05"),
        ((0.005, 0.004, 0.003, 0.002), (0.5, 0.4, 0.3, 0.2), "changed 4 of the live months"),
        ((0.5,), (0.5, 0.4, 0.3, 0.2), "lost 2 of the live months"),
    ],
)
def test_prices_take_revisions_and_corrections_but_not_another_series(offered, sound, problem):
    kept, found = check_prices(monthly(*offered), monthly(0.5, 0.4, 0.3, 0.2), UNTIL)
    assert kept == monthly(*(sound or offered))
    assert problem in found if problem else found is None


@pytest.fixture
def check(sample_snapshot, sample_corpus):
    def run(offer, was=sample_snapshot, faults=None, accepted=()):
        old = Tables(tuple(was.selic), was.calendar, tuple(was.focus), was.prices)
        live = Corpus(sample_corpus.documents, was.selic, was.calendar, was.focus)
        reading = Reading(offer, faults or {})
        return check_tables(reading, old, live, live.documents, TODAY, accepted)

    return run


def next_week(rows):
    last = max(row.date for row in rows)
    return [row._replace(date=last + dt.timedelta(7)) for row in rows if row.date == last]


def test_a_quarter_is_compared_with_itself_and_not_with_its_year(check, sample_snapshot):
    rows = [*sample_snapshot.focus, *next_week(sample_snapshot.focus)]
    tables, problems = check(replace(sample_snapshot, focus=rows))
    assert (set(tables.focus), problems) == (set(rows), {})


def test_the_twelve_months_hold_back_no_other_survey_and_can_be_accepted(check, sample_snapshot):
    *sound, twelve_months = next_week(sample_snapshot.focus)
    odd = twelve_months._replace(median=9.9)
    offer = replace(sample_snapshot, focus=[*sample_snapshot.focus, *sound, odd])
    tables, problems = check(offer)
    assert list(problems) == ["ipca_12m"]
    assert set(tables.focus) == {*sample_snapshot.focus, *sound}
    tables, problems = check(offer, accepted=["ipca_12m"])
    assert (odd in tables.focus, problems) == (True, {})


def test_a_survey_dated_far_ahead_is_held_back(check, sample_snapshot):
    ahead = sample_snapshot.focus[-1]._replace(date=dt.date(2032, 1, 9))
    _, problems = check(replace(sample_snapshot, focus=[*sample_snapshot.focus, ahead]))
    assert "2032-01-09 is not plausible" in problems["ipca_12m"]


def test_a_live_calendar_or_history_that_was_wrong_can_be_put_right(check, sample_snapshot):
    wrong = replace(
        sample_snapshot,
        calendar={**sample_snapshot.calendar, 3: dt.date(2031, 5, 27), 11: dt.date(2032, 4, 1)},
        selic=[*sample_snapshot.selic, SelicMove(7, dt.date(2031, 9, 24), False, 8.0)],
    )
    assert check(sample_snapshot, was=wrong)[1] == {}
    assert "meeting 3 moved" in check(wrong)[1]["calendar"]


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda minutes: minutes[5], "say that they are 5's"),
        (lambda minutes: minutes[6][:900], "lack numbered paragraphs"),
        (lambda minutes: "Service unavailable", "lack numbered paragraphs"),
    ],
)
def test_bad_english_minutes_replace_nothing_and_hold_no_others(sample_snapshot, spoil, problem):
    minutes = sample_snapshot.english
    sound, found = check_english({5: minutes[5], 6: spoil(minutes)}, {6: minutes[6]})
    assert sound == minutes
    assert problem in found
