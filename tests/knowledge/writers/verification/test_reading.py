from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.wording import Wording
from knowledge.writers.verification.binding import bind, labels_in
from knowledge.writers.verification.reading import read


def figures(text):
    return [(span.value.value, span.value.unit) for span in read(text).figures]


@pytest.mark.parametrize(
    "text",
    [
        "0,75 p.p.",
        "0.75pp",
        "75 bps",
        "75 pontos-base",
        "75 pontos",
        "a 75-basis-point move",
        "setenta e cinco pontos-base",
        "seventy-five basis points",
        "zero vírgula setenta e cinco ponto percentual",
        "três quartos de ponto",
        "three quarters of a percentage point",
        "７５ pb",
    ],
)
def test_one_step_is_read_alike_in_every_form(text):
    assert figures(text) == [(0.75, "pp")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("um ponto e meio", [(1.5, "pp")]),
        ("one hundred and fifty basis points", [(1.5, "pp")]),
        ("1.175 pb", [(11.75, "pp")]),
        ("13,625%", [(13.625, "percent")]),
        ("R$5,10 /US$", [(5.1, "money")]),
        ("queda de 1,3%", [(-1.3, "percent")]),
        ("0,4 p.p. abaixo", [(-0.4, "pp")]),
        ("recuou de 5% para 4%", [(5, "percent"), (4, "percent")]),
        ("abaixo de 4,5%", [(4.5, "percent")]),
        ("foram sete altas", [(7, "count")]),
        ("o quarto corte seguido", [(4, "count")]),
        ("um ponto de atenção, dos dois lados", []),
        ("na ata 280 (§16), de 05/08/2026, em 12 meses, para o 1T28", []),
    ],
)
def test_figures_are_told_from_other_numbers(text, expected):
    assert figures(text) == expected


def test_meetings_are_read_from_lists_and_ordinals():
    reading = read("Nas atas 267 (dez/24) e 268, na 270ª e no 271st meeting; 4º corte, 3ª alta.")
    assert [span.value for span in reading.meetings] == [267, 268, 270, 271]


@pytest.mark.parametrize(
    "text",
    [
        "1,1% para 2040 e 2,2% para 2041",
        "para 2040, 1,1% e, para 2041, 2,2%",
        "1,1% e 2,2% em 2040 e 2041, respectivamente",
        "para 2040 e 2041 são 1,1% e 2,2%",
        "para 2040 é 1,1% e 2,2% para 2041",
        "1.1% in the base case for 2040 and 2.2% in the base case for 4Q41",
    ],
)
def test_each_figure_finds_its_period(text):
    reading = read(text)
    assert bind(reading, reading.periods) == [{"2040"}, {"2041"}]


def test_each_figure_finds_its_scenario():
    reading = read("1,1% no cenário de referência e 2,2% com a Selic parada")
    assert bind(reading, labels_in(reading, "scenario")) == [{"reference"}, {"constant"}]


@given(st.integers(-2000, 2000), st.sampled_from(["pt", "en"]))
def test_what_the_bot_prints_is_read_back(basis_points, language):
    (span,) = read(Wording("formats", language).basis_points(basis_points)).figures
    assert span.value.size * span.value.sign == Decimal(basis_points) / 100
