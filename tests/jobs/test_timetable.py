import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.timetable import LANES, next_run
from knowledge.facts.corpus import Corpus
from knowledge.sources.snapshot import ALL_PARTS, DocumentId, FocusRow
from tests.jobs.rig import at

CALENDAR = {279: dt.date(2026, 6, 17), 280: dt.date(2026, 8, 5)}


def corpus(*held, surveyed="2026-07-31"):
    survey = FocusRow("Selic", "R5/2026", dt.date.fromisoformat(surveyed), 0, 14.0, None)
    return Corpus({DocumentId(kind, 280): None for kind in held}, (), CALENDAR, [survey])


@pytest.mark.parametrize(
    ("lane", "now", "expected"),
    [
        ("comunicados", "2026-08-05 12:00:00", "2026-08-05 12:45:00"),
        ("comunicados", "2026-08-05 17:45:00", "2026-08-05 18:30:00"),
        ("comunicados", "2026-08-05 18:30:00", "2026-08-05 18:30:15"),
        ("comunicados", "2026-08-05 20:29:00", "2026-08-05 20:29:15"),
        ("comunicados", "2026-08-05 21:00:00", "2026-08-05 21:01:00"),
        ("comunicados", "2026-08-06 03:00:00", "2026-08-06 03:10:00"),
        ("comunicados", "2026-08-07 03:00:00", "2026-08-07 03:45:00"),
        ("atas", "2026-08-05 18:30:00", "2026-08-05 18:45:00"),
        ("atas", "2026-08-11 07:45:00", "2026-08-11 08:00:00"),
        ("atas", "2026-08-11 08:00:15", "2026-08-11 08:00:30"),
        ("atas", "2026-08-12 08:00:00", "2026-08-12 08:00:15"),
        ("focus", "2026-08-10 07:45:00", "2026-08-10 08:25:00"),
        ("focus", "2026-08-10 08:30:00", "2026-08-10 08:30:15"),
        ("focus", "2026-08-03 08:30:00", "2026-08-03 08:45:00"),
        ("focus", "2026-09-07 08:30:00", "2026-09-07 08:45:00"),  # Independence Day
        ("focus", "2026-09-08 08:30:00", "2026-09-08 08:30:15"),
    ],
)
def test_polls_gather_at_each_release_and_back_off_when_it_is_late(lane, now, expected):
    assert next_run(lane, corpus(), (), at(now)).at == at(expected)


def test_polling_ends_when_the_document_has_arrived():
    run = next_run("comunicados", corpus("comunicado"), (), at("2026-08-05 18:32"))
    assert run.at == at("2026-08-05 18:45")


def test_focus_is_polled_until_each_of_its_tables_has_the_survey():
    rows = [
        FocusRow("Selic", "R2/2026", dt.date(2026, 7, 24), 0, 14.0, None),
        FocusRow("IPCA", "2026", dt.date(2026, 7, 31), 0, 4.0, None),
    ]
    half = Corpus({}, (), {279: dt.date(2026, 1, 28), 280: dt.date(2026, 8, 5)}, rows)
    assert next_run("focus", half, (), at("2026-08-03 08:30")).at == at("2026-08-03 08:30:15")


def test_times_are_sao_paulos_whatever_the_clocks_zone():
    now = dt.datetime(2026, 8, 5, 21, 0, tzinfo=dt.UTC)
    assert next_run("comunicados", corpus(), (), now).at == now + dt.timedelta(minutes=30)


def test_the_hourly_look_sweeps_everything_and_comes_sooner_after_a_failure():
    now = at("2026-08-06 12:00")
    assert next_run("focus", corpus(), (), now) == (at("2026-08-06 12:45"), ALL_PARTS)
    assert next_run("focus", None, ["selic"], now) == (at("2026-08-06 12:05"), ALL_PARTS)


@given(st.sampled_from(LANES), st.integers(0, 400 * 86400))
def test_the_next_run_is_always_within_the_hour(lane, seconds):
    now = at("2026-01-01 00:00") + dt.timedelta(seconds=seconds)
    assert now < next_run(lane, corpus(), (), now).at <= now + dt.timedelta(hours=1)
