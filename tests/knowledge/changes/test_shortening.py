import pytest

from knowledge.changes.shortening import shortened
from knowledge.changes.words import diff_words
from knowledge.reply import Run

OPENING = "Depois de um longo debate sobre a safra de grãos deste ano"
ASIDE = "marcada por chuvas fortes em todas as regiões produtoras do país durante o verão"


def short(*clauses):
    old, new = (", ".join([OPENING, *clauses, f"os preços {verb}."]) for verb in ("sobem", "caem"))
    return "".join(run.text for run in shortened(diff_words(old, new)))


def test_a_sentence_of_ordinary_length_stays_whole():
    assert "…" not in short(ASIDE)


def test_unchanged_clauses_give_way_to_an_ellipsis():
    assert short(ASIDE, ASIDE, ASIDE) == f"{OPENING}, … os preços sobem caem."


@pytest.mark.parametrize(
    "guard", ["não havendo choques", "em se confirmando a safra", "caso chova", "sem novas altas"]
)
def test_a_condition_or_negation_stays_with_all_that_follows_it(guard):
    assert f"… {guard}, {ASIDE}, os preços" in short(ASIDE, ASIDE, guard, ASIDE)


def test_the_clause_in_which_the_committee_speaks_stays():
    assert "… o Comitê repete seu plano, …" in short(
        ASIDE, ASIDE, "o Comitê repete seu plano", ASIDE, ASIDE
    )


def test_an_unmarked_sentence_loses_only_its_tail():
    sentence = ", ".join([ASIDE] * 6)
    (run,) = shortened([Run(text=sentence)])
    assert run.text.endswith(" …")
    assert sentence.startswith(run.text.removesuffix(" …"))
