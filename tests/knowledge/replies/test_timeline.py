from types import SimpleNamespace

import pytest

from knowledge.index.terms import terms
from knowledge.replies.timeline import describe_timeline
from tests.fakes.meetings import corpus_of

WEAK = "O mercado de trabalho segue fraco, com desemprego alto em todas as regiões."
STRONG = "O mercado de trabalho segue aquecido, com desemprego baixo em todas as regiões."
ABROAD = "O cenário externo piorou. O desemprego disparou e os salários despencaram."
DROUGHT = "A estiagem severa deteriorou as lavouras do interior."


def generation_of(corpus):
    texts = (s.text for document in corpus.documents.values() for s in document.sentences())
    frequencies = dict.fromkeys(terms(" ".join(texts)), 1)
    return SimpleNamespace(corpus=corpus, index=SimpleNamespace(frequencies=frequencies))


@pytest.fixture(scope="module")
def ask():
    atas = [[WEAK], [WEAK], [WEAK, ABROAD], [STRONG], [STRONG, DROUGHT], [STRONG], [STRONG]]
    generation = generation_of(corpus_of({("ata", n): ata for n, ata in enumerate(atas, 1)}))
    return lambda subject, meetings=(), documents=(), language="pt": describe_timeline(
        generation, subject, meetings, documents, language
    )


@pytest.fixture(scope="module")
def real_generation(real_corpus):
    recent = {key: doc for key, doc in real_corpus.documents.items() if key.meeting >= 220}
    vocabulary = generation_of(SimpleNamespace(documents=recent)).index
    return SimpleNamespace(corpus=real_corpus, index=vocabulary)


@pytest.mark.parametrize(
    "subject", ["a leitura do MERCADO DE TRABALHO", "labour market assessment"]
)
def test_a_turn_is_a_dated_quote_with_its_change_and_says_since_when_it_stands(ask, subject):
    reply = ask(subject)
    assert reply.results[0].meetings == (4,)
    assert "4 (jun/41): “O mercado de trabalho segue [-fraco-] [+aquecido+]" in reply.text
    assert "se mantém desde a 4 (jun/41)" in reply.text


def test_any_subject_is_followed_by_the_desks_words_for_it(ask):
    reply = ask("drought", language="en")
    assert reply.results[0].meetings == (5,)
    assert reply.citations[0].quote == DROUGHT
    assert "Last mentioned in this span: 5" in reply.text


@pytest.mark.parametrize(
    ("subject", "language", "left_out"),
    [
        ("mercado de trabalho: o carimbo", "pt", "“carimbo”"),
        ("a novela do emprego", "pt", "“novela”"),
        ("o mercado de trabalho azedou", "pt", "“azedou”"),
        ("de estiagem a dilúvio: o emprego", "pt", "“estiagem”, “dilúvio”"),
        ("the labour market rollercoaster", "en", "“rollercoaster”"),
    ],
)
def test_the_first_line_names_the_subject_and_the_words_left_out(ask, subject, language, left_out):
    reply = ask(subject, language=language)
    assert reply.results[0].meetings == (4,)
    assert reply.text.startswith(("Mercado de trabalho:", "Labour market:"))
    assert reply.text.splitlines()[0].endswith(f" {left_out})")


def timeline_of(subject, *atas):
    corpus = corpus_of({("ata", n): ata for n, ata in enumerate(atas, 1)})
    return describe_timeline(generation_of(corpus), subject, (), (), "pt")


def test_a_word_that_leaves_a_sentence_is_a_turn():
    before = "O mercado de trabalho segue robusto e aquecido em todas as regiões."
    after = "O mercado de trabalho segue robusto em todas as regiões."
    reply = timeline_of("emprego", *[[before]] * 3, *[[after]] * 2)
    assert reply.results[0].meetings == (4,)
    assert "[-e aquecido-]" in reply.text


def test_a_quote_brings_the_sentence_that_it_points_back_at():
    said = "Dois membros pediram a palavra. Tais membros veem o mercado de trabalho aquecido."
    assert f"“{said}”" in timeline_of("emprego", ["Nada mudou por aqui."], [said], [said]).text


def test_a_sentence_must_name_the_rarest_word_of_the_subject():
    prices = "A inflação segue a mesma de sempre."
    said = "A inflação de serviços segue a mesma. A inflação de bens deteriorou e acelerou forte."
    reply = timeline_of("inflação de serviços", [prices], [said], [said])
    assert "serviços segue" in reply.text
    assert "bens" not in reply.text


def test_a_span_without_a_change_quotes_the_wording_that_stood(ask):
    reply = ask("emprego", [6, 7])
    assert (reply.results[0].meetings, reply.citations[0].quote) == ((), STRONG)


@pytest.mark.parametrize(
    "asked",
    [
        ("bitcoin",),
        ("mercado de trabalho na Bolívia",),
        ("mercado de trabalho na bolívia",),
        ("emprego: o caso Braskem",),
        ("braskem: o emprego",),
        ("avocado jobs", (), (), "en"),
        ("a leitura",),
        ("mercado de trabalho sem o desemprego",),
        ("mercado de trabalho em 2099",),
        ("estiagem", [1, 2, 3]),
        ("estiagem", [99]),
        ("estiagem", (), ["comunicado"]),
    ],
)
def test_what_those_documents_lack_is_declined(ask, asked):
    reply = ask(*asked)
    assert (reply.status, reply.citations, reply.results) == ("abstained", [], ())


@pytest.mark.parametrize(
    ("subject", "meetings", "turns", "words"),
    [
        ("juro neutro", range(252, 276), {255, 263, 267}, "4,0% (252) → 4,5% (255) → 4,75% (263)"),
        ("balanço de riscos", range(260, 281), {265, 270, 279}, "Entrou (alta): “estímulos à"),
        ("hiato do produto", range(260, 276), {263, 265}, "em torno da neutralidade"),
        ("cenário externo", range(220, 252), {229, 245}, "coronavírus"),
    ],
)
def test_real_turning_points(real_generation, subject, meetings, turns, words):
    reply = describe_timeline(real_generation, subject, meetings, (), "pt")
    found = reply.results[0].meetings
    assert turns <= set(found) <= set(meetings)
    assert list(found) == sorted(found)[:10]
    assert words in reply.text
    assert len(reply.text) <= 3000


def test_long_turns_are_told_in_brief_so_that_ten_fit(real_generation):
    reply = describe_timeline(real_generation, "balanço de riscos", range(236, 268), (), "pt")
    assert len(reply.results[0].meetings) == 10
    assert len(reply.text) <= 3000


@pytest.mark.parametrize(
    "subject", ["Americanas", "crédito e o caso americanas", "crédito e o efeito Americanas"]
)
def test_a_name_is_not_the_adjective_that_it_looks_like(real_generation, subject):
    reply = describe_timeline(real_generation, subject, range(252, 260), (), "pt")
    assert reply.status == "abstained"


def test_a_turn_whose_quote_does_not_fit_is_still_cited(real_generation):
    reply = describe_timeline(real_generation, "guidance", range(268, 281), (), "pt")
    assert "uma frase que não coube aqui. [" in reply.text
    assert len(reply.results[0].meetings) == 10
    assert len(reply.text) <= 3000
