import pytest

from knowledge.facts.corpus import Corpus
from knowledge.replies.digest import describe_digest, describe_flash
from knowledge.replies.flash import LONGEST_FLASH
from knowledge.reply import Line
from knowledge.sources.snapshot import DocumentId
from tests.fakes.prose import corpus_of, document

RAIN = "As chuvas baratearam a energia elétrica no trimestre."
WAGES = "Os salários sobem mais depressa que a produtividade."
PAUSE = "O Comitê concluiu que uma pausa no ciclo permitiria observar a safra."
STEADY = "O Comitê antevê juros parados por muito tempo ainda."
CUTS = "O Comitê antevê cortes de igual tamanho nas próximas reuniões."
CUT = "O Comitê antevê cortes de igual tamanho na próxima reunião."
SPLIT = (
    "O Copom decidiu reduzir a taxa Selic para 9,00% a.a.,"
    " por cinco votos a favor e dois votos pela manutenção da taxa."
)


def flash(*documents):
    return describe_flash(corpus_of(*documents), documents[-1].id, "pt")


def digest(corpus, kind, meeting, language="pt"):
    return describe_digest(corpus, DocumentId(kind, meeting), language)


def points(reply):
    return [[cited["quote"] for cited in point] for point in reply.data["flash"]["points"]]


def leads(reply):
    return {b.citations[0].quote: b.lead for b in reply.blocks if b.kind == "quote"}


@pytest.mark.parametrize("language", ["pt", "en"])
def test_a_digest_opens_with_its_flash_and_every_line_has_a_source(sample_corpus, language):
    for kind, meeting in sample_corpus.documents:
        reply = digest(sample_corpus, kind, meeting, language)
        shown = reply.to_json()
        assert (shown["meeting"], shown["document"]) == (meeting, kind)
        assert shown["text"].startswith(shown["flash"]["text"])
        assert all(c in shown["citations"] for point in shown["flash"]["points"] for c in point)
        assert reply.citations[0].meeting == meeting
        assert reply.thread.meetings == (meeting,)
        for block in reply.blocks:
            heading = isinstance(block, Line) and block.runs[0].style == "bold"
            assert block.citations or heading or "Focus" in block.runs[0].text


def test_a_flash_reads_nothing_that_came_out_later(sample_corpus):
    comunicado = DocumentId("comunicado", 4)
    then = {key: d for key, d in sample_corpus.documents.items() if key.meeting < 4}
    then[comunicado] = sample_corpus.documents[comunicado]
    night = Corpus(then, sample_corpus.selic, sample_corpus.calendar.days, sample_corpus.focus.rows)
    assert describe_flash(night, comunicado, "pt") == describe_flash(
        sample_corpus, comunicado, "pt"
    )


def test_a_plural_that_became_singular_in_the_guidance_is_the_headline():
    reply = flash(document("comunicado", 1, RAIN, CUTS), document("comunicado", 2, WAGES, CUT))
    assert points(reply)[0] == [CUT, CUTS]
    assert leads(reply)[CUT] == "Sinal da 1ª reunião · Mudou:"
    assert "[-nas próximas reuniões-] [+na próxima reunião+]" in reply.text


def test_guidance_that_left_is_the_headline():
    reply = flash(document("comunicado", 1, RAIN, CUT), document("comunicado", 2, RAIN, WAGES))
    assert points(reply)[0] == [CUT]
    assert leads(reply)[CUT] == "Sinal da 1ª reunião · Saiu:"


def test_new_guidance_is_one_point_with_the_guidance_that_it_replaced():
    open_ended = "Os passos futuros dependerão da colheita e do preço dos combustíveis."
    reply = flash(document("comunicado", 1, CUT), document("comunicado", 2, open_ended))
    assert points(reply) == [[open_ended, CUT]]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "O Comite vê muitos riscos para a inflação.",
            "O Comitê vê muitos riscos para a inflação.",
        ),
        ("O Comitê avalia que a safra cresce bem.", "O Comitê avaliou que a safra cresceu bem."),
        ("O crédito rural segue caro no interior.", "O crédito rural manteve-se caro no interior."),
    ],
)
def test_an_accent_or_a_tense_is_no_point(old, new):
    reply = flash(document("comunicado", 1, old), document("comunicado", 2, new, WAGES))
    assert points(reply) == [[WAGES]]


@pytest.mark.parametrize(
    ("old", "new"),
    [("avalia se haverá pausa", "avalia que haverá pausa"), ("antevê", "antevê a continuação de")],
)
def test_the_smallest_word_of_guidance_is_shown_as_a_change(old, new):
    before, after = (f"O Comitê {words} ajustes na próxima reunião." for words in (old, new))
    reply = flash(document("comunicado", 1, before), document("comunicado", 2, after))
    assert leads(reply)[after].endswith("Mudou:")


def test_an_ata_has_no_point_that_the_last_ata_or_its_comunicado_had_made():
    reply = flash(
        document("ata", 1, RAIN),
        document("comunicado", 2, STEADY),
        document("ata", 2, RAIN, STEADY, PAUSE),
    )
    assert points(reply) == [[PAUSE]]


def test_an_ata_that_elaborates_on_its_comunicado_strikes_none_of_its_words():
    longer = "Todos concordaram com juros parados por muito tempo ainda, até a colheita."
    reply = flash(
        document("ata", 1, RAIN),
        document("comunicado", 2, STEADY),
        document("ata", 2, RAIN, longer),
    )
    (quoted,) = (block for block in reply.blocks if block.kind == "quote")
    assert "".join(run.text for run in quoted.runs) == longer
    assert {run.style for run in quoted.runs} == {"plain", "added"}


def test_a_quote_brings_the_sentence_that_it_points_back_at():
    drought = "A seca atingiu as lavouras do Sul em cheio."
    pointing = "O Comitê não reagirá a essa seca na próxima reunião."
    reply = flash(
        document("ata", 1, (drought, RAIN)), document("ata", 2, (drought, RAIN, pointing))
    )
    assert points(reply) == [[pointing, drought]]
    assert f"{drought} … {pointing}" in reply.text


def test_a_pointer_to_its_own_sentence_brings_nothing():
    alone = "Houve uma seca no Sul, e o Comitê não reagirá a essa seca na próxima reunião."
    assert points(flash(document("ata", 1, RAIN), document("ata", 2, (RAIN, alone)))) == [[alone]]


def test_a_split_votes_ata_gives_each_side_its_reason_under_its_name():
    dissent = "Dois membros preferiram esperar.", "Para tais membros, a safra ainda é incerta."
    majority = "A maioria do Comitê julgou que a safra farta já barateou os alimentos."
    reply = flash(
        document("ata", 1, RAIN), document("ata", 2, PAUSE, STEADY, CUT, dissent, majority, SPLIT)
    )
    sides = {lead: quote for quote, lead in leads(reply).items()}
    assert sides["Maioria:"] == majority
    assert sides["Minoria:"] in dissent


def test_members_who_are_not_known_to_be_a_minority_are_not_called_one():
    said = "Alguns membros olharam o campo.", "Tais membros anteveem uma pausa na próxima reunião."
    reply = flash(document("ata", 1, RAIN), document("ata", 2, RAIN, said))
    assert "Minoria" not in reply.text
    assert points(reply)[0] == [" ".join(said)]


def test_a_decision_that_cannot_be_read_is_quoted_in_the_flash():
    unclear = "Quanto aos juros, ficam como combinado, perto de 9%, por ora."
    reply = flash(document("comunicado", 1, RAIN), document("comunicado", 2, unclear, CUT))
    assert unclear in reply.text


def test_a_missing_document_abstains(sample_corpus):
    assert digest(sample_corpus, "ata", 99).status == "abstained"
    assert describe_flash(sample_corpus, DocumentId("ata", 99), "en").status == "abstained"


def test_comunicado_280_avoids_the_two_ways_to_lose_money(real_corpus):
    reply = digest(real_corpus, "comunicado", 280)
    assert "1T28 (novo horizonte): 3,2 · 2027: 3,7 → 3,8" in reply.data["flash"]["text"]
    assert "3,7 → 3,2" not in reply.text
    assert "já em A279 §13" in reply.text
    assert "4º corte seguido, −100 pb no ciclo" in reply.text
    assert "11/08/2026" in reply.text


def test_meeting_262_shows_the_split_the_signal_that_left_and_both_sides(real_corpus):
    reply = digest(real_corpus, "comunicado", 262)
    assert "5×4" in reply.text.splitlines()[0]
    assert "Sinal da 261ª reunião (corte de 50 pb) · Saiu" in reply.data["flash"]["text"]
    assert "Dissenso anterior: 256" in reply.text
    ata = describe_flash(real_corpus, DocumentId("ata", 262), "pt")
    sides = {b.lead: b.citations[0].paragraph for b in ata.blocks if b.kind == "quote"}
    assert (sides["Maioria:"], sides["Minoria:"]) == (17, 18)


def test_documents_of_every_era_get_a_flash_of_one_screen(real_corpus):
    for key in real_corpus.documents:
        if key.meeting in (21, 28, 46, 52, 124, 200, 256):
            reply = describe_flash(real_corpus, key, "pt")
            assert len(reply.text) <= LONGEST_FLASH
            assert 1 <= len(points(reply)) <= 3
            assert all(1 <= len(point) <= 2 for point in points(reply))
