import datetime as dt

import pytest

from knowledge.sources.bcb.focus import thin
from knowledge.sources.folder import read_folder
from knowledge.sources.snapshot import FocusRow


@pytest.fixture
def small_pages(monkeypatch):
    """Pages that end in the middle of a survey."""
    monkeypatch.setattr("knowledge.sources.bcb.focus._PAGE_ROWS", 17)


def surveys(mirror):
    return sorted(mirror.read().snapshot.focus)


def row(day, median=4.0):
    return FocusRow("IPCA", "2032", dt.date.fromisoformat(day), 0, median, None)


@pytest.mark.usefixtures("small_pages")
def test_paging_loses_and_repeats_no_row(bcb, mirror, folder):
    bcb.withhold(3)
    mirror.refresh()
    assert max(row.date for row in surveys(mirror)) == dt.date(2031, 4, 28)
    bcb.release_focus()
    assert mirror.refresh(["focus", "ipca_12m"]) == {}
    assert surveys(mirror) == sorted(read_folder(folder).focus)


@pytest.mark.usefixtures("small_pages")
@pytest.mark.parametrize("mode", ["down", "empty"])
@pytest.mark.parametrize("on_file", [False, True])
def test_a_failure_between_pages_leaves_no_hole(bcb, mirror, folder, mode, on_file):
    if on_file:
        bcb.withhold(3)
        mirror.refresh()
        bcb.release_focus()
    bcb.fail(mode, "focus", path="le%20'2031-06")
    assert list(mirror.refresh()) == ["focus"]
    bcb.recover()
    assert mirror.refresh() == {}
    assert surveys(mirror) == sorted(read_folder(folder).focus)


def test_a_revised_median_replaces_the_old_one(bcb, mirror):
    mirror.refresh()
    count = len(surveys(mirror))
    bcb.focus["ExpectativasMercadoAnuais"][-1]["Mediana"] = 4.51
    mirror.refresh(["focus"])
    assert len(surveys(mirror)) == count
    assert [row.indicator for row in surveys(mirror) if row.median == 4.51] == ["Câmbio"]


def test_a_service_without_quarterly_rows_is_no_failure(bcb, mirror):
    bcb.focus["ExpectativasMercadoTrimestrais"].clear()
    assert mirror.refresh() == {}


def test_old_weeks_keep_their_last_survey_and_recent_ones_every_day():
    thursday_before_a_holiday = row("2029-03-29")
    old = [row("2029-03-26"), thursday_before_a_holiday]
    recent = [row("2030-01-07"), row("2030-01-08"), row("2031-09-19")]
    assert thin(recent + old) == [thursday_before_a_holiday, *recent]


@pytest.mark.usefixtures("small_pages")
def test_a_mirror_without_the_dispersion_gains_it_for_its_whole_history(mirror, folder, tmp_path):
    mirror.refresh()
    path = tmp_path / "mirror/focus/selic.csv"
    path.write_text("\n".join(line.rsplit(",", 4)[0] for line in path.read_text().splitlines()))
    path.with_suffix(".complete").write_bytes(b"")
    assert not any(row.mean for row in surveys(mirror))
    assert mirror.refresh() == {}
    assert surveys(mirror) == sorted(read_folder(folder).focus)


def test_only_the_smoothed_twelve_months_are_kept(bcb, mirror):
    served = bcb.focus["ExpectativasMercadoInflacao12Meses"]
    served += [row | {"Suavizada": "N", "Mediana": 9.9} for row in served]
    mirror.refresh()
    assert [row.median for row in surveys(mirror) if row.reference == "12m"][-2:] == [3.66, 3.61]


def test_a_misdated_survey_is_forgotten_when_the_service_corrects_it(bcb, mirror, folder):
    last = bcb.focus["ExpectativasMercadoAnuais"][-1]
    last["Data"] = "2032-09-19"
    mirror.refresh()
    last["Data"] = "2031-09-19"
    assert mirror.refresh() == {}
    assert surveys(mirror) == sorted(read_folder(folder).focus)
