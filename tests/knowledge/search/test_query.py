import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.data import load
from knowledge.index.terms import terms
from knowledge.search.query import read_query

VOCABULARY = frozenset(terms("inflação serviços petroquímica petroquímicas cambial trigo safra"))


def read(subject, language="pt"):
    return read_query(subject, language, VOCABULARY)


def required(subject, language="pt"):
    return [concept.typed for concept in read(subject, language).concepts if concept.required]


def finds(subject, phrase, language="pt"):
    return any(tuple(terms(phrase)) in c.phrases for c in read(subject, language).concepts)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Inflação", "inflacao"),
        ("projeções", "projecao"),
        ("fiscais", "fiscal"),
        ("tarifária", "tarifários"),
        ("a alta dos juros", "alta de juro"),
    ],
)
def test_terms_ignore_case_accents_inflection_and_grammar(one, other):
    assert terms(one) == terms(other)


def test_terms_keep_figures_whole_and_unrelated_words_apart():
    assert terms("R$5,10 ou 14,25%") == ["r", "5,10", "14,25"]
    assert terms("importante") != terms("importações")


@pytest.mark.parametrize(
    ("subject", "language", "phrase"),
    [
        ("deram algum FG?", "pt", "próximos passos"),
        ("e os monitorados?", "pt", "administrados"),
        ("o dólar tá caro", "pt", "câmbio"),
        ("thoughts on the output gap?", "en", "hiato"),
        ("and wheat?", "en", "trigo"),
        ("any moderation?", "en", "moderação"),
        ("and Libyan oil?", "en", "Líbia"),
        ("the fiscal cliff", "en", "fiscal cliff"),
        ("média de 10 dias", "pt", "dez"),
        ("espectativas", "pt", "expectativas"),
        ("petroqiumica", "pt", "petroquímica"),
        ("por que 75?", "pt", "0,75"),
    ],
)
def test_slang_english_and_typos_lead_to_the_copoms_words(subject, language, phrase):
    assert finds(subject, phrase, language)


def test_a_name_is_never_taken_for_a_typo():
    assert finds("e o crdito?", "crédito")
    assert not finds("e o Crdito?", "crédito")


def test_the_way_of_asking_is_not_searched_for():
    concepts = read("oi, o que o Copom comentou sobre a safra?").concepts

    assert [concept.typed for concept in concepts] == ["safra"]


@pytest.mark.parametrize(
    ("subject", "language", "expected"),
    [
        ("o que disse sobre a mandioca?", "pt", ["mandioca"]),
        ("falou da novela da mandioca?", "pt", ["mandioca"]),
        ("e a Ruritânia, preocupa?", "pt", ["Ruritânia"]),
        ("o crédito foi pro brejo?", "pt", ["crédito"]),
        ("depois da eleição, como ficou o crédito?", "pt", ["crédito"]),
        ("what about gloomy credit?", "en", ["credit"]),
        ("pós eleição, como ficou o crédito?", "pt", ["crédito"]),
        ("falou de crédito rural?", "pt", ["crédito", "rural"]),
        ("falou de crédito retraído?", "pt", ["crédito"]),
        ("anything on student loans?", "en", ["student", "loans"]),
        ("falou do IR?", "pt", ["IR"]),
        ("o crédito vai ir bem?", "pt", ["crédito"]),
    ],
)
def test_only_what_a_question_is_about_is_required(subject, language, expected):
    assert required(subject, language) == expected


def test_why_asks_for_the_decisions_reasons_only_when_nothing_else_is_asked():
    assert "rationale" in read("por que cortaram?").roles
    assert "rationale" in read("quais as razões do corte?").roles
    assert "rationale" not in read("por que a safra caiu?").roles
    assert "rationale" not in read("por que o real apreciou?").roles


def test_the_models_read_neither_the_way_of_asking_nor_the_holes_of_what_was_cut():
    query = read("Qual diz que a safra caiu, , por falta de chuva ?")

    assert query.text == "safra caiu por falta de chuva?"


@pytest.mark.parametrize(
    ("subject", "wanted"),
    [
        ("quanto subiu a gasolina?", True),
        ("qual era a taxa de desemprego?", True),
        ("what oil price did they assume?", True),
        ("e quanto ao crédito?", False),
        ("por quanto tempo?", False),
    ],
)
def test_questions_that_only_a_figure_answers_are_recognised(subject, wanted):
    assert read(subject).wants_figure == wanted


def test_every_glossary_phrase_can_be_found_and_every_role_exists():
    roles = {role for table in load("search/roles").values() for role in table}
    rows = [row for table in load("search/glossary").values() for row in table]
    phrases = [
        p for row in rows for key in row.keys() & {"copom", "near"} for p in row[key].split(",")
    ]

    assert [phrase for phrase in phrases if not terms(phrase)] == []
    assert {row["role"] for row in rows if "role" in row} <= roles


@given(
    st.text(max_size=200) | st.text("aeiosrdç 019,.?ÃI", max_size=600),
    st.sampled_from(["pt", "en"]),
)
def test_any_text_gives_concepts_that_can_be_searched(subject, language):
    query = read(subject, language)

    assert all(phrase for concept in query.concepts for phrase in concept.phrases)
    assert len(query.text) <= 400
