import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes.meetings import corpus_of, facts_of

CUT = "Hoje o Copom decidiu baixar a taxa Selic para 9,50% a.a."


@pytest.mark.parametrize(
    ("sentence", "selic", "change"),
    [
        (CUT, 9.5, -50),
        ("O Copom decidiu levar a taxa Selic de 10,00% para 10,75% ao ano.", 10.75, 75),
        (
            "O Comitê decidiu cortar a taxa básica de juros em meio ponto percentual, para 9,5%.",
            9.5,
            -50,
        ),
        ("O Copom decidiu diminuir a Selic em 25 pontos-base, para 9.75 % a. a.", 9.75, -25),
        ("O Copom decidiu pausar o ciclo, mantendo a taxa básica de juros em 10,00% a.a.", 10, 0),
        (
            "O Copom decidiu reduzir o ritmo de ajuste, levando a taxa Selic para 10,25% a.a.",
            10.25,
            25,
        ),
        ("Com a inflação em 6,2%, o Copom resolveu fixar a taxa Selic em 11% ao ano.", 11, 100),
        ("O aumento dos fretes levou o Copom a fixar a taxa Selic em 9% ao ano.", 9, -100),
        ("O Comitê julgou adequado elevar a taxa básica de juros para 10,50% a.a.", 10.5, 50),
        ("O Copom decidiu elevar a taxa Selic em 0,50%, para 10,50% a.a.", 10.5, 50),
        ("O Copom decidiu manter inalterada, em 10,00% a.a., a taxa Selic.", 10, 0),
        (
            "O Copom pensou em levar a Selic a 9,50%, mas decidiu por um corte para 9,75%.",
            9.75,
            -25,
        ),
        ("O Copom decidiu reduzir a taxa Selic a 9,75% a.a.", 9.75, -25),
    ],
)
def test_the_rate_is_read_whatever_the_wording(sentence, selic, change):
    facts = facts_of(sentence)
    assert (facts.selic, facts.change_bp) == (selic, change)
    assert facts.stated.passage.text == sentence


@pytest.mark.parametrize(
    "decoy",
    [
        "O Copom pesou a alternativa de reduzir a taxa Selic para 9,75% a.a.",
        "Na última reunião, o Copom decidiu manter a taxa Selic em 10,00% a.a.",
        "O banco central vizinho decidiu elevar a taxa básica de juros para 4,00% a.a.",
        "O Comitê decidiu manter a taxa de juros neutra em 5,0% nos seus modelos.",
        "O Copom decidiu sinalizar que poderá reduzir a taxa Selic para 9,00% a.a. adiante.",
    ],
)
def test_a_rate_that_was_not_decided_is_never_taken(decoy):
    assert facts_of(decoy, CUT).selic == 9.5
    assert facts_of(decoy).selic is None


def test_two_different_decisions_in_one_document_give_none():
    assert facts_of(CUT, "O Copom decidiu reduzir a taxa Selic para 9,25% a.a.").stated is None


@pytest.mark.parametrize(
    ("documents", "selic"),
    [
        ({("comunicado", 2): [CUT]}, [(1, 10.0), (2, 9.75)]),
        ({("comunicado", 2): [CUT], ("ata", 2): [CUT.replace("9,50", "9,25")]}, [(1, 10.0)]),
        ({("comunicado", 2): [CUT]}, [(1, 9.0)]),
        ({("comunicado", 2): [CUT.replace("para", "em 0,25 p.p., para")]}, [(1, 10.0)]),
    ],
    ids=["history", "ata", "direction", "step"],
)
def test_sources_that_disagree_leave_a_conflict_and_no_rate(documents, selic):
    facts = corpus_of(documents, selic).facts(2)
    assert "9.5" in facts.conflict
    assert (facts.selic, facts.change_bp) == (None, None)


def test_the_step_is_measured_from_a_move_made_between_meetings():
    selic = [(1, 10.0), (1, 9.75, dt.date(2041, 2, 20)), (2, 9.5)]
    assert corpus_of({("comunicado", 2): [CUT]}, selic).facts(2).change_bp == -25


def test_a_lagging_history_is_bridged_by_the_previous_comunicado():
    documents = {("comunicado", 2): [CUT], ("comunicado", 3): [CUT.replace("9,50", "9,25")]}
    assert corpus_of(documents, [(1, 10.0)]).facts(3).change_bp == -25


def test_the_step_is_unknown_when_the_previous_meeting_is_missing():
    facts = corpus_of({("comunicado", 3): [CUT]}, [(1, 10.0)]).facts(3)
    assert (facts.selic, facts.change_bp) == (9.5, None)


@pytest.mark.parametrize(
    ("paragraph", "bias"),
    [
        (CUT[:-5] + ", com viés de baixa.", "down"),
        (CUT[:-5] + ", sem retomar o viés.", "none"),
        (f"{CUT} A incerteza aconselha a adoção de um viés de alta.", "up"),
        (f"{CUT} O voto contrário foi pela manutenção, com viés de baixa.", None),
        (f"O Fed mantém um viés de alta. {CUT}", None),
    ],
)
def test_only_the_decisions_own_bias_counts(paragraph, bias):
    assert facts_of(paragraph).to_json()["bias"] == bias


@given(st.integers(8, 160), st.integers(-6, 6), st.sampled_from(",."))
def test_any_move_is_read_back(quarters, moved, mark):
    before, after = quarters / 4, (quarters + moved) / 4
    move = f"{'elevar' if moved > 0 else 'reduzir'} a taxa Selic em {abs(moved) / 4:.2f} p.p., para"
    words = f"{move if moved else 'manter a taxa Selic em'} {after:.2f}% ao ano"
    facts = facts_of(
        f"O Copom decidiu {words.replace('.', mark).replace('p,p,', 'p.p.')}.", previous=before
    )
    assert (facts.selic, facts.change_bp) == (after, moved * 25)


TITLE = "Copom reduz a taxa Selic para 9,50% a.a."


@pytest.mark.parametrize(
    "sentence",
    [
        "O Copom decidiu baixar a taxa, que segue em nível elevado, para 9,50% a.a.",
        "O Copom decidiu, mesmo com a alta dos fretes, recalibrar a taxa Selic para 9,50% a.a.",
        "O Copom decidiu manter o passo e ajustar a taxa Selic para 9,50% a.a.",
        "O Copom decidiu manter a taxa Selic em terreno restritivo, agora de 9,50% a.a.",
        "O Copom deu mais um passo, trazendo a taxa Selic a 9,50% a.a.",
        "Após dois cortes de 0,25 p.p., o Copom decidiu reduzir a taxa Selic para 9,50% a.a.",
        "A nova meta para os juros é 9,50% a.a.",
        "O Copom decidiu por um corte de meio ponto percentual.",
    ],
)
def test_the_title_and_any_sentence_with_its_rate_give_the_decision(sentence):
    facts = facts_of(sentence, title=TITLE)
    assert (facts.selic, facts.change_bp, facts.stated.passage.text) == (9.5, -50, sentence)


@pytest.mark.parametrize(
    "title",
    [
        "Copom reduz a taxa Selic de 10,00% para 9,50% a.a.",
        "Copom reduz a Selic para 9,50% e mantém cautela",
        "Copom mantém juros elevados, em 9,50%",
        "Com inflação de 4,1%, Copom corta os juros em 0,50 p.p.",
    ],
)
def test_the_other_words_of_a_title_contradict_nothing(title):
    assert facts_of(CUT, title=title).selic == 9.5


def test_a_step_may_be_a_fraction_of_a_basis_point():
    facts = facts_of("O Copom decidiu reduzir a taxa Selic em 0,125 p.p., para 9,875% a.a.")
    assert (facts.selic, facts.change_bp) == (9.875, -12.5)


@pytest.mark.parametrize(
    ("title", "sentence"),
    [
        ("Copom reduz a taxa Selic para 9,75% a.a.", CUT),
        ("Copom eleva a taxa Selic para 9,50% a.a.", CUT),
        ("Copom mantém a Selic em 10,00%", "O Copom trouxe a Selic, que era de 10,00%, a 9,50%."),
        (TITLE, "O Copom deu aos juros o destino que se esperava."),
        ("Copom", "O Copom deu mais um passo, trazendo a taxa Selic a 9,50% a.a."),
        ("Copom", "O Copom decidiu, para a reunião de maio, reduzir a taxa Selic para 9,50% a.a."),
        ("Copom", "O Copom decidiu não reduzir a taxa Selic para 9,50% a.a."),
        ("Copom", "O Copom decidiu reduzir a taxa Selic para 9,50% a.a., mas só em maio."),
        ("Copom", "O Copom decidiu reduzir a taxa Selic para 0,95% a.a."),
    ],
)
def test_a_rate_in_doubt_is_withheld_until_the_history_gives_it(title, sentence):
    night = facts_of(sentence, title=title)
    doubt = night.withheld[0]
    assert (night.selic, doubt.fact, doubt.passages[0].text) == (None, "rate", sentence)
    if "0,95" not in sentence:
        later = corpus_of({("comunicado", 2): [sentence]}, [(1, 10.0), (2, 9.5)], title=title)
        assert (later.facts(2).selic, later.facts(2).change_bp) == (9.5, -50)


def test_the_ata_settles_a_comunicado_whose_title_and_text_differ():
    facts = facts_of(CUT, ata=[CUT], title="Copom reduz a taxa Selic para 9,75% a.a.")
    assert (facts.selic, facts.conflict) == (9.5, None)
