import pytest

from knowledge.index.terms import terms
from knowledge.search.query import read_query
from knowledge.search.translation import Translator


@pytest.fixture(scope="module")
def real_translator(real_corpus):
    return Translator(real_corpus)


@pytest.mark.parametrize(
    ("english", "portuguese"),
    [("winter", "inverno"), ("questionnaires", "questionário"), ("Great Depression", "Depressão")],
)
def test_a_word_is_learnt_from_the_official_english(real_translator, english, portuguese):
    assert real_translator(english) == terms(portuguese)


@pytest.mark.parametrize("english", ["helicopter", "course"])
def test_a_word_never_used_or_used_in_many_senses_has_no_translation(real_translator, english):
    assert real_translator(english) == []


def test_an_english_name_is_translated_whole(real_translator):
    (name,) = read_query("the Great Depression", "en", (), real_translator).concepts

    assert (name.typed, name.required) == ("Great Depression", True)
    assert tuple(terms("Depressão")) in name.phrases
