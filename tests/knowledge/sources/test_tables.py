import datetime as dt
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.errors import CopomError
from knowledge.sources.series import SURVEYS
from knowledge.sources.snapshot import FocusRow, SelicMove
from knowledge.sources.tables import read_calendar, read_focus, read_prices, read_selic

HEADER = "meeting,date,between_meetings,target\n"
MOVE = SelicMove(5, dt.date(2031, 8, 6), False, 9.25)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def save(text, name="selic.csv", encoding="utf-8"):
        (folder / name).write_bytes(text.encode(encoding))
        return folder / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "5,2031-08-06,0,9.25",
        "\ufeffMeeting;Date;Between_Meetings;Target\r\n5;06/08/2031;0;9,25\r\n;;;\r\n",
        'Histórico\n\n"target","meeting","date","between_meetings"\n"9,25","5","6/8/2031","0"\n',
        "meeting,date,between_meetings,target\n5,6-ago-31,0,9.25E+00\n",
        "meeting\tdate\tbetween_meetings\ttarget\tnote\n 5.0 \t2031-08-06 00:00:00\t0\t9.250\tok\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved, text):
    assert read_selic(saved(text)) == [MOVE]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("6,2031-09-17,0,8,5", "5 cells under a header of 4"),
        ("6,2031-09-17,0", "3 cells under a header of 4"),
        ("6,09/17/2031,0,8.5", "'09/17/2031' is not a date"),
        ("6,17/09/31,0,8.5", "'17/09/31' is not a date"),
        ("6,2031-09-17,0,nan", "'nan' is not a number"),
        ("6,2031-09-17,2,8.5", "'2' is neither 0 nor 1"),
        ("5,2031-08-06,0,9.5", "already has another target"),
        ('6,"2031-09-17,0,8.5', "unexpected end of data"),
    ],
)
def test_a_bad_row_is_named_by_file_line_and_cause(saved, row, cause):
    with pytest.raises(CopomError, match=r"selic\.csv, line 3: ") as error:
        read_selic(saved(f"{HEADER}5,2031-08-06,0,9.25\n{row}"))
    assert cause in str(error.value)


def test_a_meeting_with_two_dates_is_refused(saved):
    with pytest.raises(CopomError, match="line 3: meeting 1 already has another date"):
        read_calendar(saved("meeting,date\n1,2031-01-29\n1,2031-03-19", "calendar.csv"))


def test_focus_leaves_out_other_indicators_and_rows_without_a_median(saved):
    text = (
        "Indicador,Data,DataReferencia,Mediana,baseCalculo\n"
        "IGP-M,2031-08-01,2031,3.0,0\nIPCA,2031-08-01,2031,,0\nCAMBIO,2031-08-01,2032,4.6,1\n"
    )
    row = FocusRow("Câmbio", "2032", dt.date(2031, 8, 1), 1, 4.6, None)
    assert read_focus(saved(text, "anuais.csv"), SURVEYS[1]) == [row]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_focus_reads_the_same_in_every_encoding_that_excel_saves(saved, encoding):
    text = (
        "Indicador;Data;DataReferencia;Média;Mediana;DesvioPadrao;Mínimo;Máximo;baseCalculo\r\n"
        "Câmbio;01/08/2031;2032;4,65;4,6;0,2;4,1;5,3;0\r\n"
    )
    row = FocusRow("Câmbio", "2032", dt.date(2031, 8, 1), 0, 4.6, None, 4.65, 0.2, 4.1, 5.3)
    assert read_focus(saved(text, "anuais.csv", encoding), SURVEYS[1]) == [row]


def test_a_garbled_accent_or_a_missing_statistic_loses_no_row(saved):
    text = (
        "Indicador,Data,DataReferencia,Media,Mediana,baseCalculo\nCÃ¢mbio,2031-08-01,2032,NA,4.6,0"
    )
    row = FocusRow("Câmbio", "2032", dt.date(2031, 8, 1), 0, 4.6, None)
    assert read_focus(saved(text), SURVEYS[1]) == [row]


@pytest.mark.parametrize("quarter", ["2/2032", "fev/32", "Feb-32", "01/02/2032"])
def test_a_quarter_that_excel_took_for_a_month_is_still_a_quarter(saved, quarter):
    text = f"Indicador,Data,DataReferencia,Mediana,baseCalculo\nIPCA,2031-08-01,{quarter},1,0"
    assert read_focus(saved(text), SURVEYS[2])[0].reference == "2032Q2"


@pytest.mark.parametrize("month", ["2031-08-01", "01/08/2031", "2031-08", "8/2031", "ago/31"])
def test_a_month_of_prices_reads_however_it_is_spelled(saved, month):
    text = f'"data";"valor"\n"{month}";"-0,11"\n"01/09/2031";""'
    assert read_prices(saved(text)) == {dt.date(2031, 8, 1): -0.11}


def test_a_month_written_month_first_is_refused(saved):
    with pytest.raises(CopomError, match="line 2: '8/1/2031' is not a month"):
        read_prices(saved("data,valor\n8/1/2031,0.2"))


@given(st.dates(dt.date(1999, 1, 1)), st.integers(0, 9999), st.sampled_from(";\t"))
def test_a_brazilian_spreadsheet_keeps_every_day_and_rate(saved, day, hundredths, delimiter):
    cells = ["5", f"{day:%d/%m/%Y}", "1", f"{hundredths // 100},{hundredths % 100:02}"]
    text = HEADER.replace(",", delimiter) + delimiter.join(cells)
    assert read_selic(saved(text)) == [SelicMove(5, day, True, hundredths / 100)]


@given(st.text('0123456789,;-/."\r\n\0 ', max_size=40))
def test_junk_after_a_good_row_is_refused_or_loses_nothing(saved, junk):
    with suppress(CopomError):
        assert MOVE in read_selic(saved(f"{HEADER}5,2031-08-06,0,9.25\n{junk}"))
