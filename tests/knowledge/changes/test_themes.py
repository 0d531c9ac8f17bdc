import pytest

from knowledge.changes.themes import themes_of
from tests.fakes.meetings import corpus_of


def main_themes(paragraph):
    sentences = corpus_of({("ata", 1): [paragraph]}).document("ata", 1).sentences()
    return [next((theme.key for theme in themes_of(s)), None) for s in sentences]


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        ("Os SALÁRIOS sobem. Isso já se via antes.", ["labour", "labour"]),
        ("Os estímulos fiscais sustentam a atividade.", ["fiscal"]),
        ("Os ativos oscilaram.", [None]),
        ("Dado o hiato, o Comitê antevê outro corte.", ["guidance"]),
        (
            "O cenário externo piorou. O desemprego subiu. No Brasil, o desemprego caiu.",
            ["exterior", "exterior", "labour"],
        ),
    ],
)
def test_a_sentence_goes_under_what_it_and_its_paragraph_speak_of(paragraph, expected):
    assert main_themes(paragraph) == expected
