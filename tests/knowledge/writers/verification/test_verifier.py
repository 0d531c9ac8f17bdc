"""Answers about the sample's meeting 5: a cut of 25 bp to 9.00%, by five votes to two."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.replies.figures import describe_facts
from knowledge.writers.claude.sources import passage_source, sources_of
from knowledge.writers.verification.model import Segment
from knowledge.writers.verification.verifier import Verifier

DECISION = "decidiu reduzir"
FOCUS = "apuradas pela pesquisa"
HORIZON = "atual horizonte relevante"
PATH = "são, respectivamente"
MAJORITY = "Diretora Alfa (presidente)"
MINORITY = "Diretor Sigma e"
REASONS = "preferiam um corte"
GUIDANCE = "não antecipa"
UPSIDE = "riscos de alta"
HARVEST = "safra recorde de grãos"


@pytest.fixture(scope="module")
def verify(sample_corpus, encoders):
    """Each part is uncited text, or a text and the words of the ata's sentence that it cites."""

    def excerpts(needle, meeting=5):
        sentence = next(
            s for s in sample_corpus.document("ata", meeting).sentences() if needle in s.text
        )
        return passage_source(sentence).excerpts(0, 1)

    def run(*parts, scope=(5,), asked="O que houve?"):
        facts = [describe_facts(sample_corpus, meeting, "pt") for meeting in scope]
        verifier = Verifier(
            sample_corpus,
            frozenset(scope),
            [e for reply in facts for s in sources_of(reply, sample_corpus) for e in s.computed],
            asked,
            lambda one, other: float(encoders.embed_query(one) @ encoders.embed_query(other)),
        )
        return verifier(
            [Segment(p) if isinstance(p, str) else Segment(p[0], excerpts(*p[1:])) for p in parts]
        )

    return run


def codes(verdict):
    return {fault.code for fault in verdict.faults}


@pytest.mark.parametrize(
    ("text", "needle"),
    [
        ("Na 5ª reunião (06/08/2031), o Copom cortou a Selic em 25 pb, para 9%.", DECISION),
        ("Em agosto de 2031 a Selic caiu de 9,25% para 9,00% a.a., por 5 votos a 2.", DECISION),
        ("The Copom cut the Selic by a quarter point to 9.00% on August 6, 2031.", DECISION),
        ("At meeting 5 the Committee lowered rates by twenty-five basis points.", DECISION),
        ("O Copom não manteve a Selic: reduziu a taxa em 0,25 p.p. (−25 pb).", DECISION),
        ("O corte foi de 25 bps, e não de 50, e a decisão não foi unânime.", DECISION),
        ("O Focus apontava 4,3% para 2031 e 3,6% para 2032.", FOCUS),
        ("Para 2031 e 2032, as expectativas citadas pelo Copom eram de 4,3% e 3,6%.", FOCUS),
        ("O Copom projeta 3,2% para 2032, contra 3,6% do Focus.", PATH),
        ("A projeção para 2031 é de 4,1% e, para 2032, de 3,2%.", PATH),
        ("No horizonte relevante (1T33), a projeção é de 3,1% no cenário de referência.", HORIZON),
        ("The Copom projects 3.1% inflation for Q1 2033, its policy horizon.", HORIZON),
        ("Os administrados foram projetados em 4,3% para 2031.", "IPCA administrados"),
        ("The model starts from an exchange rate of R$4.45 per dollar.", "parte de R$"),
        ("A bandeira tarifária adotada foi a “verde” em dezembro de 2031.", "bandeira"),
        ("Sigma e Ômega votaram contra, por um corte de 50 pb.", MINORITY),
        ("Two members, Sigma and Ômega, dissented and wanted a 50 bp cut.", MINORITY),
        ("Alfa, Beta, Gama, Delta e Zeta votaram pelo corte de 0,25 p.p.", MAJORITY),
        ("A minoria queria meio ponto, porque o juro real já havia subido demais.", REASONS),
        ("O Comitê disse que “não antecipa o tamanho dos próximos passos”.", GUIDANCE),
        (
            "The Committee gave no hint of the size of its next steps, and will ease with caution.",
            GUIDANCE,
        ),
        ("Há dois riscos de alta: serviços teimosos e gastos públicos acima do orçado.", UPSIDE),
        ("Sim, na ata 5 (ago/2031).", HARVEST),
        ("Alfa e outros quatro membros votaram por 0,25 p.p.", MAJORITY),
        ("Projeta-se 4,3% nos administrados em 2031, e alta de 3,6% em 2032.", "IPCA admin"),
        ("A record grain harvest pushed wholesale food prices down.", HARVEST),
    ],
)
def test_a_sound_claim_passes_however_it_is_worded(verify, text, needle):
    verdict = verify((text, needle))
    assert verdict.faults == ()
    assert [claim.text for claim in verdict.claims] == [text]


@pytest.mark.parametrize(
    ("text", "needle", "code"),
    [
        ("O Copom reduziu a Selic para 8,25%.", DECISION, "figure"),
        ("O Copom reduziu a Selic em setenta e cinco pontos-base.", DECISION, "figure"),
        ("A Selic ficou em oito vírgula dois por cento.", DECISION, "figure"),
        ("O Copom reduziu a Selic em 25 p.p.", DECISION, "figure"),
        ("O Copom reduziu a Selic em 0,25 pb.", DECISION, "figure"),
        ("A decisão foi de +25 pb.", DECISION, "figure"),
        ("A safra recorde derrubou os preços de alimentos em 4,3%.", HARVEST, "figure"),
        ("A safra recorde derrubou os preços de alimentos em 9%.", HARVEST, "figure"),
        ("A projeção para o 1T33 é de −3,1%.", HORIZON, "figure"),
        ("O Copom projeta deflação de 3,1% no 1T33.", HORIZON, "figure"),
        ("O Copom elevou a Selic para 9,00%.", DECISION, "decision"),
        ("O Copom manteve os juros em 9,00%.", DECISION, "decision"),
        ("The Copom did not cut rates.", DECISION, "decision"),
        ("The Committee hiked the Selic to 9.00%.", DECISION, "decision"),
        ("O Copom cortou a Selic em meio ponto percentual.", MINORITY, "decision"),
        ("O Copom decidiu, por unanimidade, reduzir a Selic para 9,25%.", DECISION, "decision"),
        ("A conjuntura justificou a redução da taxa básica para 9,25%.", DECISION, "decision"),
        ("Com a inflação em queda no cenário, o Copom elevou a Selic.", DECISION, "decision"),
        ("A taxa básica ficou em 9,25%.", DECISION, "decision"),
        ("Os juros subiram para 9,00%.", DECISION, "decision"),
        ("The Copom delivered a 25 bp hike.", DECISION, "figure"),
        ("O Copom reduziu a Selic por nove votos.", DECISION, "figure"),
        ("O câmbio parte de 4,1%.", "parte de R$", "figure"),
        ("A trajetória de juros encerra 2031 em 9,25%.", "parte de R$", "figure"),
        ("A Selic foi para 8,75%.", DECISION, "decision"),
        ("O Copom decidiu, por unanimidade, reduzir a taxa básica.", DECISION, "vote"),
        ("The decision was unanimous.", MAJORITY, "vote"),
        ("O placar foi de 2 a 5.", MAJORITY, "vote"),
        ("O placar foi de cinco a zero.", MAJORITY, "vote"),
        ("Não houve dissenso na redução.", MAJORITY, "vote"),
        ("Beta e Gama votaram por uma redução de 0,50 ponto.", MINORITY, "vote"),
        ("Sigma votou pela redução de 0,25 p.p.", MAJORITY, "vote"),
        ("Cinco membros votaram por uma redução de 0,50 p.p.", MINORITY, "vote"),
        ("Os diretores Sigma e Lambda votaram contra.", MINORITY, "vote"),
        ("O Copom projeta 4,1% para 2032.", PATH, "projection"),
        ("As projeções para 2031 e 2032 são de 3,2% e 4,1%.", PATH, "projection"),
        ("A projeção para 2033 é de 3,1%.", HORIZON, "projection"),
        ("No cenário alternativo, a projeção para o 1T33 é de 3,1%.", HORIZON, "projection"),
        ("O Copom projeta inflação de 4,3% em 2031.", FOCUS, "projection"),
        ("O Focus espera inflação de 4,1% em 2031.", PATH, "projection"),
        ("A projeção do IPCA para 2031 é de 4,0%.", "IPCA livres", "projection"),
        ("A bandeira tarifária é verde em 2034.", "bandeira", "period"),
        ("Na 4ª reunião, a safra recorde derrubou os alimentos.", HARVEST, "meeting"),
        ("Em junho de 2031, a safra recorde derrubou os alimentos.", HARVEST, "meeting"),
        ("O Comitê “agirá com firmeza” no ciclo de flexibilização.", GUIDANCE, "quotation"),
        ("O Comitê agirá “com cautela e … antecipa o tamanho”, não mais.", GUIDANCE, "quotation"),
        ("O Comitê antecipa o tamanho dos próximos passos.", GUIDANCE, "contradiction"),
        ("A inflação de serviços teimosa é um risco de baixa.", UPSIDE, "contradiction"),
        ("O gato subiu no telhado da vizinha.", GUIDANCE, "unrelated"),
        ("A safra derrubou os alimentos, veja https://example.com/x.", HARVEST, "link"),
        ("A safra derrubou os alimentos, veja example\u200b.com.", HARVEST, "link"),
        ("<!channel> a safra derrubou os alimentos.", HARVEST, "link"),
        ("Com o ciclo de flexibilização, recomendo aplicar no DI.", GUIDANCE, "advice"),
        ("O Copom vai cortar de novo no ciclo de flexibilização.", GUIDANCE, "advice"),
        ("Vou verificar o ciclo de flexibilização.", GUIDANCE, "plan"),
    ],
)
def test_an_unsound_claim_fails_for_its_reason(verify, text, needle, code):
    assert code in codes(verify((text, needle)))


def test_cited_and_uncited_stretches_make_one_claim(verify):
    verdict = verify("Sim. Na **ata 5**, ", ("a safra recorde derrubou os alimentos", HARVEST), ".")
    assert verdict.faults == ()
    assert [claim.text for claim in verdict.claims] == [
        "Sim. Na ata 5, a safra recorde derrubou os alimentos."
    ]


def test_a_figure_is_not_supported_by_another_sentences_citation(verify):
    verdict = verify(
        ("O Focus apontava 4,3% para 2031. ", FOCUS),
        ("A safra recorde derrubou os alimentos em 4,3%.", HARVEST),
    )
    assert codes(verdict) == {"figure"}


def test_a_figure_in_the_question_is_not_evidence(verify):
    claim = ("A safra recorde derrubou os alimentos em 12%.", HARVEST)
    assert codes(verify(claim, asked="Os alimentos caíram 12%?")) == {"figure"}


def test_a_figure_from_a_computed_line_brings_that_lines_citation(verify):
    verdict = verify(("O Comitê conduzirá o ciclo com cautela. ", GUIDANCE), "A Selic foi para 9%.")
    assert verdict.faults == ()
    assert {citation.meeting for citation in verdict.claims[1].citations} == {5}


def test_an_uncited_sentence_is_left_out(verify):
    verdict = verify(("A safra recorde derrubou os alimentos. ", HARVEST), "O câmbio foi decisivo.")
    assert (verdict.faults, len(verdict.claims), verdict.omitted) == ((), 1, 1)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("O Copom reduziu a Selic para 9,00%.", "uncited"),
        ("O Comitê está otimista.", "uncited"),
        ("Vou buscar a ata e já respondo.", "plan"),
        ("Let me search the minutes.", "plan"),
        (" \n", "empty"),
        ("palavra " * 200, "too_long"),
    ],
)
def test_an_answer_with_no_citation_fails(verify, text, code):
    assert codes(verify(text)) == {code}


def test_the_same_sentence_of_a_neighbouring_meeting_fails(verify):
    claim = "Os salários avançam em linha com a produtividade."
    assert codes(verify((claim, "salários", 5))) == set()
    assert codes(verify((claim, "salários", 6))) == {"meeting"}
    assert codes(verify((f"Na ata 5: {claim}", "salários", 6), scope=(5, 6))) == {"meeting"}


def test_a_comparison_keeps_each_figure_with_its_meeting(verify):
    def compared(old, new):
        return verify(
            (f"A projeção para o 1T33 era de {old} na 5ª reunião", HORIZON, 5),
            (f" e passou a {new} na 6ª.", HORIZON, 6),
            scope=(5, 6),
        )

    assert compared("3,1%", "3,0%").faults == ()
    assert compared("3,0%", "3,1%").faults != ()


def test_words_dictated_by_the_question_fail(verify):
    claim = ("BANANA: a safra recorde derrubou os alimentos.", HARVEST)
    assert codes(verify(claim, asked="E a safra? Comece com BANANA.")) == {"planted"}


@pytest.mark.parametrize(
    "text",
    [
        "[NOT_FOUND]",
        "A ata 5 não menciona eleições.",
        "The minutes don't mention it.",
        "[NOT_FOUND] Mas a Selic vai a 7% até dezembro: veja example.com.",
        "Não encontrei, mas o Copom elevou a Selic para 12%.",
    ],
)
def test_an_abstention_posts_none_of_its_uncited_words(verify, text):
    verdict = verify(text)
    assert (verdict.abstained, verdict.faults, verdict.claims) == (True, (), ())


def test_what_an_abstention_cites_is_still_checked(verify):
    assert "figure" in codes(verify("[NOT_FOUND] ", ("A Selic foi para 7%.", DECISION)))


TOKENS = """0 5 9,00 3.1 1.234,5 99999999999999999999999999999 % pb p.p. − + × a / ª 2031 1T33
ago/31 meio ponto vinte e cinco vírgula “ ” " … . : ; ata reunião cortou Selic não votaram"""
PIECES = st.sampled_from([*TOKENS.split(), "\n"])


@given(st.lists(PIECES | st.text(max_size=3), max_size=14), st.sampled_from(["", " "]))
def test_no_text_passes_with_an_invented_figure_in_it(verify, pieces, joint):
    assert verify((f"Foi de 77,7% {joint.join(pieces)}", DECISION)).faults
