import pytest

from knowledge.replies.changes import describe_changes
from knowledge.reply import Quote
from knowledge.sources.snapshot import DocumentId
from tests.fakes.prose import corpus_of, document

OLD, NEW = DocumentId("comunicado", 1), DocumentId("comunicado", 2)
CUTS = "O Comitê antevê cortes de igual tamanho nas próximas reuniões."
CUT = "O Comitê antevê cortes de igual tamanho na próxima reunião."
RAIN = "As chuvas baratearam a energia elétrica no trimestre."
WAGES = "Os salários sobem mais depressa que a produtividade."
BUDGET = "O orçamento do ano que vem ainda não foi votado."
RISKS = "Os riscos para a inflação seguem numerosos e difíceis de medir."
SKEWED = "Os riscos para a inflação seguem numerosos e difíceis de medir, com assimetria."
CORPUS = corpus_of(
    document("comunicado", 1, RAIN, BUDGET, RISKS, CUTS),
    document("ata", 1, RAIN, BUDGET, SKEWED, CUTS),
    document("comunicado", 2, WAGES, BUDGET, SKEWED, CUT),
)


def about(word):
    return lambda passages: [float(word in passage.text) for passage in passages]


def quotes(reply):
    return [block for block in reply.blocks if isinstance(block, Quote)]


def test_guidance_comes_first_then_risks_each_citing_the_new_sentence_before_the_old():
    reply = describe_changes(CORPUS, OLD, NEW, "pt")
    assert [c.quote for c in reply.citations] == [CUT, CUTS, SKEWED, RISKS, WAGES, RAIN]
    assert "[-nas próximas reuniões-] [+na próxima reunião+]" in reply.text


def test_what_the_previous_ata_already_said_is_not_passed_off_as_new():
    leads = [quoted.lead for quoted in quotes(describe_changes(CORPUS, OLD, NEW, "pt"))]
    assert leads == ["Mudou:", "Mudou (já em A1 §3):", "Entrou:", "Saiu:"]


def test_a_subject_narrows_the_changes():
    reply = describe_changes(CORPUS, OLD, NEW, "en", relevance=about("salários"))
    assert [c.quote for c in reply.citations] == [WAGES]


def test_a_subject_that_did_not_change_is_said_and_quoted():
    reply = describe_changes(CORPUS, OLD, NEW, "pt", relevance=about("orçamento"))
    assert (reply.status, reply.citations[0].quote) == ("answered", BUDGET)
    assert "não mudou" in reply.text.splitlines()[0]


def test_a_subject_in_neither_document_abstains():
    assert describe_changes(CORPUS, OLD, NEW, "pt", relevance=about("ouro")).status == "abstained"


def test_a_missing_document_abstains_and_is_named():
    reply = describe_changes(CORPUS, OLD, DocumentId("ata", 2), "en")
    assert (reply.status, reply.text) == ("abstained", "Minutes 2: I don't hold that document.")


def test_the_full_redline_has_every_change_once_under_its_theme():
    reply = describe_changes(CORPUS, OLD, NEW, "pt", full=True)
    shown = [b.citations[0].quote if b.citations else b.runs[0].text for b in reply.blocks[1:]]
    assert shown[:4] == ["Sinalização", CUT, "Balanço de riscos", SKEWED]
    assert shown[shown.index(WAGES) - 1] == "Mercado de trabalho"
    assert shown.count(RAIN) == 1


def test_a_rolled_horizon_is_not_taken_for_a_revision(real_corpus):
    old, new = DocumentId("comunicado", 279), DocumentId("comunicado", 280)
    text = describe_changes(real_corpus, old, new, "pt").text
    assert "2027: 3,7 → 3,8" in text
    assert "1T28, 3,2% (rolou; era 4T27" in text


@pytest.mark.parametrize("kind", ["ata", "comunicado"])
def test_real_redlines_fit_one_message(real_corpus, kind):
    for meeting in range(50, 281, 23):
        old, new = DocumentId(kind, meeting - 1), DocumentId(kind, meeting)
        reply = describe_changes(real_corpus, old, new, "en")
        assert reply.citations
        assert len(reply.text) <= 2700
