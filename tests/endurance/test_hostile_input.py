import datetime as dt

import pytest

from knowledge.questions.parsing import parse_argument, parse_question
from knowledge.reply import Thread
from knowledge.writers.answer import MAX_QUESTION_CHARS
from tests.growth import outgrows_its_input

TODAY = dt.date(2031, 9, 24)
UNITS = [
    *" \na1?\"'“(-/%ª",
    *["1 ", "1,", "1.", "1/", "1-", "a ", "á\u0301", "de ", "não ", "the ", "qual ", "quando "],
    *["ata 5 ", "ata 2 e ", "4 a 5, ", "jun/31 ", "junho ", "junho de ", "2031 ", "1T31 "],
    *["última ", "anterior ", "as últimas 3 ", "entre 2031 e ", "o primeiro corte de "],
    *["o que mudou ", "quantas vezes ", "0,25 p.p. ", '"a" ', "a palavra "],
]
PARSERS = {
    "question": lambda text, corpus: parse_question(text, corpus, Thread(), TODAY),
    "argument": lambda text, corpus: parse_argument(text, corpus, TODAY),
}


@pytest.mark.parametrize("parse", PARSERS.values(), ids=PARSERS)
def test_the_longest_input_takes_linear_time(parse, sample_corpus):
    def is_slow(unit):
        repeats = MAX_QUESTION_CHARS // len(unit)
        return outgrows_its_input(lambda n: parse(unit * n, sample_corpus), repeats)

    assert list(filter(is_slow, UNITS)) == []
