import datetime as dt
from dataclasses import replace

import pytest

from knowledge.documents.model import Document, Paragraph
from knowledge.index.generations import Generations
from knowledge.index.terms import terms
from knowledge.replies.passages import describe_search
from knowledge.search.excerpts import distinct, excerpts
from knowledge.search.passages import find_passages, subject_relevance
from knowledge.search.query import read_query
from knowledge.search.ranking import Candidate, Finder
from knowledge.search.recipe import FULL
from knowledge.search.roles import roles_of


def document(*paragraphs, section=""):
    day = dt.date(2031, 1, 1)
    parsed = (Paragraph(n, n + 1, section, "body", tuple(p)) for n, p in enumerate(paragraphs))
    return Document("ata", 1, day, day, "Ata", "https://example.org", tuple(parsed))


def in_order(*sentences):
    return [Candidate(sentence, []) for sentence in sentences]


@pytest.fixture
def find(sample_generation):
    def find(subject, meetings=(6,), kinds=(), language="pt", **options):
        return find_passages(
            sample_generation, subject, meetings, kinds, language=language, **options
        )

    return find


@pytest.mark.parametrize(
    ("subject", "language", "words"),
    [
        ("qual foi o FG?", "pt", "antevê redução de mesma magnitude"),
        ("quais os riscos baixistas?", "pt", "Entre os riscos de baixa"),
        ("por que apertaram o passo?", "pt", "permite acelerar o ritmo"),
        ("o capex foi pro brejo?", "pt", "O investimento recuou"),
        ("e o mercado de trabaho?", "pt", "mercado de trabalho arrefece"),
        ("What did they say about wages?", "en", "Os salários avançam"),
        ("anything on Chinese real estate?", "en", "setor imobiliário na China"),
    ],
)
def test_the_sentence_that_answers_comes_first(find, subject, language, words):
    found = find(subject, language=language)

    assert found.confident
    assert words in found.hits[0].passage.text


def test_named_meetings_and_documents_are_a_hard_limit(find):
    hits = find("inflação de serviços", meetings=(2, 3), kinds=("comunicado",), limit=10).hits

    assert hits
    assert {hit.passage.document.id for hit in hits} <= {("comunicado", 2), ("comunicado", 3)}


def test_what_both_documents_say_is_quoted_once(find):
    hits = find("riscos de baixa").hits

    assert sum(hit.passage.text.count("Entre os riscos de baixa") for hit in hits) == 1


@pytest.mark.parametrize(
    ("subject", "missing"),
    [
        ("o que disse da Argentina?", ("Argentina",)),
        ("qual o efeito da mandioca no consumo?", ("mandioca",)),
        ("falou de precatórios?", ("precatórios",)),
        ("falou de consumo industrial?", ("consumo industrial",)),
        ("quanto subiram os salários?", ()),
        ("qual a projeção de inflação para 2040?", ()),
        ("onde fica o refeitório?", ()),
        ("o que o Copom disse?", ()),
    ],
)
def test_what_the_documents_do_not_say_is_declined(find, subject, missing):
    found = find(subject)

    assert (found.confident, found.missing) == (False, missing)


@pytest.mark.parametrize(
    ("subject", "words"),
    [("anything on walnuts?", "try the Portuguese"), ("anything on bitcoin?", "no mention of")],
)
def test_absence_is_claimed_only_of_english_that_the_glossary_translates(
    sample_generation, subject, words
):
    reply = describe_search(sample_generation, subject, [6], (), "en")

    assert reply.status == "abstained"
    assert words in reply.text


def test_among_many_meetings_a_few_subjects_must_meet_in_one_paragraph(find):
    def found(subject):
        return find(subject, meetings=range(1, 20)).confident

    assert found("onde fala de minério na China?")
    assert not found("onde fala de precatórios na China?")


def test_a_question_for_a_figure_gets_the_sentence_with_it(find):
    assert "R$4,40" in find("quanto era o dólar?").hits[0].passage.text


@pytest.mark.parametrize("recipe", [FULL, replace(FULL, dense=False), replace(FULL, rerank=False)])
def test_many_meetings_are_searched_through_the_index(find, recipe):
    found = find("onde fala de precatórios?", meetings=range(1, 20), recipe=recipe)

    assert found.confident
    assert found.hits[0].passage.document.id == ("ata", 4)
    assert "precatórios" in found.hits[0].passage.text


def test_documents_with_no_vectors_yet_are_searched(
    sample_snapshot, encoders, tmp_path, monkeypatch
):
    monkeypatch.setattr(encoders, "cached", lambda texts: False)
    generations = Generations(tmp_path, encoders)
    partial = generations.build(sample_snapshot, dense_from=6)

    for meetings in ((4,), range(1, 20)):
        found = find_passages(partial, "e os precatórios?", meetings, (), language="pt")
        assert found.confident
        assert "precatórios" in found.hits[0].passage.text
    assert ("ata", 4) in partial.unembedded
    generations.close()


def test_an_expansion_adds_words_to_search_for(find):
    recipe = replace(FULL, glossary=False, expand=lambda subject: f"{subject} minério de ferro")

    assert "minério de ferro" in find("vale", recipe=recipe).hits[0].passage.text


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("no fiscal", [True, False, False, False]),
        ("no guidance", [False, True, False, False]),
        ("nos riscos", [False, False, False, True]),
    ],
)
def test_relevance_tells_which_passages_are_on_the_subject(sample_generation, subject, expected):
    sentences = document(
        ["A dívida pública parou de crescer."],
        ["O Comitê antevê outro corte."],
        ["O varejo sinaliza um trimestre fraco."],
        ["Por um lado, (i) a safra pode decepcionar."],
    ).sentences()

    scores = subject_relevance(sample_generation, subject, "pt")(list(sentences))

    assert [score >= 0.5 for score in scores] == expected


def test_a_request_that_names_no_subject_has_no_relevance(sample_generation):
    assert subject_relevance(sample_generation, "o que mudou no texto?", "pt") is None


@pytest.mark.parametrize(
    ("sentence", "role", "has"),
    [
        ("O Comitê não hesitará em agir.", "guidance", True),
        ("A retomada é mais lenta que o vislumbrado.", "guidance", False),
        ("Entre os riscos de alta está o frete.", "upside_risk", True),
        ("Há riscos tanto de alta quanto de baixa.", "upside_risk", False),
        ("Entre os riscos de baixa está a safra.", "risks", True),
        ("O Comitê debateu uma pausa.", "agenda", True),
        ("O Comitê debateu uma pausa.", "formula", False),
        ("Dois membros prefeririam esperar.", "debate", True),
        ("O Copom decidiu manter a taxa Selic.", "decision", True),
    ],
)
def test_roles_are_read_from_the_sentence(sentence, role, has):
    assert (role in roles_of(next(document([sentence]).sentences()))) == has


def test_what_leads_up_to_the_decision_is_its_rationale():
    sentences = document(
        ["A safra cresceu."], ["O frete preocupa."], ["O Copom decidiu elevar a taxa Selic."]
    ).sentences()

    assert ["rationale" in roles_of(sentence) for sentence in sentences] == [False, True, True]


def test_a_paragraph_that_opens_abroad_stays_abroad():
    _, second = document(["O ambiente externo piorou.", "O emprego caiu."]).sentences()

    assert "external" in roles_of(second)


def test_neighbours_are_joined_into_one_hit():
    first, second, other = document(["O frete subiu.", "A safra caiu."], ["Choveu."]).sentences()

    hits = excerpts(in_order(second, other, first), limit=3)

    assert [hit.passage.text for hit in hits] == ["O frete subiu. A safra caiu.", "Choveu."]


def test_a_sentence_that_leans_on_the_one_before_brings_it_along():
    _, second = document(["A safra pode falhar.", "Esse risco cresceu."]).sentences()

    (hit,) = excerpts(in_order(second), limit=3)

    assert hit.passage.text == "A safra pode falhar. Esse risco cresceu."


def test_a_reservation_in_the_next_sentence_is_quoted_too():
    first, _ = document(["Cabe outro corte.", "Entretanto, o frete preocupa."]).sentences()

    (hit,) = excerpts(in_order(first), limit=3)

    assert hit.passage.text == "Cabe outro corte. Entretanto, o frete preocupa."


def test_the_best_hit_goes_on_past_a_paragraphs_opening():
    opening, _, other, _ = document(
        ["O Comitê tratou da safra.", "Ela caiu."], ["Tratou do frete.", "Ele subiu."]
    ).sentences()

    hits = excerpts(in_order(opening, other), limit=3)

    assert [h.passage.text for h in hits] == ["O Comitê tratou da safra. Ela caiu.", other.text]


def test_only_the_best_sentence_may_outgrow_a_message():
    long, other, short = document(["a" * 1200], ["b" * 400], ["Choveu."]).sentences()

    assert [hit.passage for hit in excerpts(in_order(long, other, short), 3)] == [long, short]


def test_a_rewording_is_a_repeat():
    one, reworded, other = document(
        ["A safra recorde de mandioca barateou os alimentos no interior."],
        ["A safra recorde de mandioca barateou bastante os alimentos no interior."],
        ["A safra de milho encareceu os alimentos."],
    ).sentences()

    assert [each.passage for each in distinct(in_order(one, reworded, other), 3)] == [one, other]


def test_a_name_with_a_short_stem_is_found_only_as_it_is_spelt():
    vocabulary = dict.fromkeys(terms("Líbia mil"), 1)
    (libya,), (milei,) = (
        read_query(f"a {n}", "pt", vocabulary).concepts for n in ("Líbia", "Milei")
    )
    assert Finder(libya).in_text("A produção da Líbia recuou.") == 1
    assert Finder(milei).in_text("Foram abertas dez mil vagas.") == 0
    (lower_case,) = read_query("milei apareceu?", "pt", vocabulary).concepts
    assert Finder(lower_case).in_text("Foram abertas dez mil vagas.") == 0


@pytest.mark.parametrize(
    ("subject", "language"), [("falou de carro elétrico?", "pt"), ("about electric cars", "en")]
)
def test_a_kind_is_mentioned_only_beside_the_thing(subject, language):
    concepts = read_query(subject, language, terms("elétrico")).concepts
    (kind,) = (Finder(concept) for concept in concepts if concept.kind_of)

    assert kind.in_text("Cresceu a venda de veículos elétricos.") == 1
    assert kind.in_text("Cresceram a venda de veículos e o consumo de energia elétrica.") == 0
