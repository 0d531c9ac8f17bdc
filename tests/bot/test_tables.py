import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.tables import csv_of, csv_of_replies
from knowledge.errors import BadInputError
from knowledge.reply import Reply, line


def read(content, delimiter=";"):
    return list(
        csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter)
    )


def test_figures_stay_numbers_in_the_readers_language():
    table = [("Reunião", "Gap", "Passo"), ("280", "−0,4", "+25")]
    assert read(csv_of([table, [("a",)]], "pt")) == [[*table[0]], ["280", "-0,4", "25"], [], ["a"]]
    assert read(csv_of([[("−0.4", "a, b")]], "en"), ",") == [["-0.4", "a, b"]]


@given(st.lists(st.text('=+-@ ;,"\t\r\na1', max_size=6), min_size=1), st.sampled_from(";,\t"))
def test_no_cell_starts_a_formula_whatever_separator_is_assumed(cells, separator):
    content = csv_of([[cells]], "pt")
    assert [cell.replace("'", "").lstrip("+") for cell in read(content)[0]] == [
        cell.lstrip("+") for cell in cells
    ]
    for cell in (cell for row in read(content, separator) for cell in row):
        assert not re.match(r"\s*([=+@]|-(?!\d))", cell)


def test_a_reply_with_no_table_says_so():
    with pytest.raises(BadInputError, match="no table: Sim"):
        csv_of_replies([Reply(blocks=(line("Sim."),))])
