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


def test_a_span_without_a_change_quotes_the_wording_that_stood(ask):
    reply = ask("emprego", [6, 7])
    assert (reply.results[0].meetings, reply.citations[0].quote) == ((), STRONG)


@pytest.mark.parametrize(
    "asked",
    [
        ("bitcoin",),
        ("mercado de trabalho na Bolívia",),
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
