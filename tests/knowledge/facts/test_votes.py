import pytest

from tests.fakes.meetings import facts_of

CUT = "Hoje o Copom decidiu baixar a taxa Selic para 9,50% ao ano"
THREE = "Diretora Alfa (presidente), Diretor Beta, e Diretora de Gama"
BACKED = f"Votaram por essa decisão os seguintes membros: {THREE}."


def test_a_lone_list_is_a_unanimous_vote_of_those_listed():
    vote = facts_of(f"{CUT}.", BACKED).vote
    assert (vote.votes_for, vote.unanimous) == (3, True)
    assert vote.majority == ("Diretora Alfa", "Diretor Beta", "Diretora de Gama")


@pytest.mark.parametrize(
    ("dissent", "rate", "change"),
    [
        (
            "Votou por um corte de 0,25 ponto percentual o seguinte membro: Diretor Delta Um.",
            9.75,
            -25,
        ),
        ("Votou pela manutenção da taxa: Diretor Delta Um.", 10, 0),
        ("O seguinte membro votou por reduzir a Selic para 9,25%: Diretor Delta Um.", 9.25, -75),
        ("Diretor Delta Um votou por uma redução de 1,00 p.p.", 9, -100),
        ("Votou contra essa decisão: Diretor Delta Um.", None, None),
    ],
)
def test_dissenters_come_with_the_step_and_the_rate_they_wanted(dissent, rate, change):
    vote = facts_of(f"{CUT}.", f"{BACKED} {dissent}").vote
    assert (vote.votes_for, vote.votes_against) == (3, 1)
    assert (vote.dissent.rate, vote.dissent.change_bp) == (rate, change)
    assert vote.dissent.names[0].endswith("Delta Um")


def test_the_majority_is_the_list_that_backs_the_decision_wherever_it_stands():
    lists = (
        "Votaram por uma redução de 0,25 p.p.: Diretor Delta e Diretora Zeta. "
        f"Votaram por uma redução de 0,50 p.p.: {THREE}."
    )
    assert facts_of(f"{CUT}.", lists).vote.dissent.names == ("Diretor Delta", "Diretora Zeta")


@pytest.mark.parametrize(
    ("ending", "counts", "wanted"),
    [
        (", por quatro votos a favor e dois votos pela redução em 0,25%.", (4, 2), 9.75),
        (", por 6 votos a 1. O voto contrário foi pela manutenção.", (6, 1), 10),
        (", por maioria de cinco a quatro.", (5, 4), None),
        (", por unanimidade.", (None, 0), None),
    ],
)
def test_a_count_without_names_is_read(ending, counts, wanted):
    vote = facts_of(CUT + ending).vote
    assert (vote.votes_for, vote.votes_against) == counts
    assert (vote.dissent and vote.dissent.rate) == wanted


@pytest.mark.parametrize(
    "rest",
    [
        "O Comitê avalia, unanimemente, que o quadro pede calma.",
        f"{BACKED} Dois membros votaram de outra forma.",
        f"{BACKED} Um diretor divergiu do colegiado.",
        f"{BACKED} Houve um voto pela manutenção da taxa.",
        f"{BACKED} Diretor Delta preferiu manter a taxa.",
        f"{BACKED} Votou pela manutenção: Diretor Delta. Votou por alta: Diretora Zeta.",
        f"{BACKED} Diretor Delta votou por manter a taxa, e Diretora Zeta, por elevá-la.",
    ],
    ids=["silence", "unnamed", "disagreed", "one vote", "preferred", "three ways", "a third"],
)
def test_silence_or_a_split_that_cannot_be_read_is_not_unanimity(rest):
    assert facts_of(f"{CUT}.", rest).vote is None


def test_a_list_of_the_majority_alone_is_not_unanimity():
    assert facts_of(f"{CUT}, por maioria.", BACKED).vote is None


def test_a_count_that_contradicts_the_lists_gives_no_vote():
    lists = f"{BACKED} Votou pela manutenção: Diretor Delta."
    assert facts_of(f"{CUT}, por cinco votos a dois.", lists).vote is None


def test_the_ata_tells_of_a_split_that_the_comunicado_left_out():
    vote = facts_of(f"{CUT}.", ata=[f"{CUT}, por sete votos a um."]).vote
    assert (vote.votes_against, vote.passage.document.kind) == (1, "ata")


def test_debate_is_not_dissent():
    debate = "Dois membros do Comitê cogitaram uma redução de 0,25 p.p."
    assert facts_of(f"{CUT}, por unanimidade.", debate, BACKED).vote.unanimous


OTHERS = "Delta Um, Zeta Dois e Eta Três"


@pytest.mark.parametrize(
    "camp",
    [
        f"{OTHERS} optaram por esperar.",
        f"Ficaram vencidos, ao que consta, {OTHERS}.",
        f"{OTHERS} manifestaram-se em sentido contrário.",
        f"O Comitê registra o que disseram {OTHERS}.",
        "Votou pela manutenção: Delta Um. Zeta Dois defendeu um corte maior.",
        "Votaram por cortes de 0,25 e 0,75 p.p., respectivamente: Delta Um e Zeta Dois.",
        "* Delta não acompanhou.",
        "A decisão foi apertada.",
        "A decisão foi unânime na direção, mas não no tamanho.",
    ],
)
@pytest.mark.parametrize("layout", ["{backed} {camp}", "{backed}\n{camp}", "{camp}\n{backed}"])
def test_another_camp_in_any_words_withholds_the_tally_and_is_quoted(camp, layout):
    facts = facts_of(f"{CUT}.", *layout.format(backed=BACKED, camp=camp).splitlines())
    (doubt,) = facts.withheld
    assert (facts.selic, facts.vote, doubt.fact) == (9.5, None, "vote")
    assert camp[-15:] in " ".join(passage.text for passage in doubt.passages)


@pytest.mark.parametrize(
    "ending",
    [
        "por quatro votos a dois a um",
        "por quatro votos a favor e dois votos pela manutenção e um pela alta",
        "por quatro votos a favor, dois pela manutenção e um por um corte maior",
    ],
)
def test_a_count_of_three_camps_is_not_read_as_two(ending):
    assert facts_of(f"{CUT}, {ending}.").vote is None


def test_unanimity_may_be_said_in_a_sentence_of_its_own_with_no_list():
    facts = facts_of(f"{CUT}.", "A decisão foi unânime.")
    assert (facts.vote.unanimous, facts.vote.votes_for, facts.withheld) == (True, None, ())


def test_the_unanimity_of_another_decision_is_not_this_ones():
    other = "O Comitê decidiu rever os seus modelos. A decisão foi unânime."
    assert facts_of(f"{CUT}.", other).vote is None


@pytest.mark.parametrize(
    "aside",
    [
        "O Comitê acompanha o conflito no Mar Vermelho e a economia dos Estados Unidos.",
        "O Comitê nota a divergência entre as economias e aguarda a votação do orçamento.",
        "Os membros do Comitê anteveem um corte igual nas duas próximas reuniões.",
    ],
)
def test_places_dates_and_guidance_near_the_list_are_no_other_camp(aside):
    assert facts_of(f"{CUT}.", aside, BACKED, "A próxima reunião será em maio.").vote.unanimous


def test_a_list_that_breaks_off_is_not_counted():
    assert facts_of(f"{CUT}.", BACKED.partition(", e ")[0]).vote is None


def test_the_ata_gives_the_tally_that_the_comunicado_left_in_doubt():
    night = [f"{CUT}.", f"{BACKED} {OTHERS} pensavam de outro modo."]
    facts = facts_of(*night, ata=[f"{CUT}.", f"{BACKED} Votaram pela manutenção: {OTHERS}."])
    assert (facts.vote.votes_for, facts.vote.votes_against, facts.withheld) == (3, 3, ())
    assert facts_of(*night, ata=[f"{CUT}.", BACKED]).vote is None


@pytest.mark.parametrize(
    "camp",
    [
        "Fulano preferiu esperar os dados.",
        "Campos vê a inflação de outro modo.",
        "“Fernando” quer outro ciclo.",
        "Diante da inflação, Teixeira quer esperar.",
        "Nem todos veem assim o ciclo.",
        "Houve dissidência quanto ao ciclo.",
    ],
)
@pytest.mark.parametrize(
    "layout", ["{camp}\n{cut}.", "O cenário é incerto. {camp}\n{cut}.", "{cut}. {camp}"]
)
def test_a_surname_or_dissent_in_a_sentence_on_the_economy_withholds_the_tally(camp, layout):
    assert facts_of(*layout.format(camp=camp, cut=CUT).splitlines(), BACKED).vote is None


def test_after_the_decision_the_past_tense_of_an_unknown_subject_withholds_the_tally():
    assert facts_of(f"{CUT}. Uma voz pediu mais cautela.", BACKED).vote is None
    assert facts_of(f"{CUT}. A inflação pediu mais cautela.", BACKED).vote.unanimous


@pytest.mark.parametrize(
    "camp",
    [
        f"{OTHERS} optaram pela manutenção.",
        f"Ficaram vencidos {OTHERS}.",
        f"{OTHERS} manifestaram-se contrariamente.",
        f"Os diretores {OTHERS} divergiram.",
    ],
)
def test_other_words_for_voting_count_only_beside_a_list_of_voters(camp):
    vote = facts_of(f"{CUT}, sem unanimidade.", f"{BACKED} {camp}").vote
    assert (vote.votes_for, vote.votes_against) == (3, 3)
    assert facts_of(camp, f"{CUT}.", BACKED).vote is None


def test_the_committee_is_no_voter():
    assert facts_of(f"{CUT}.", f"{BACKED} O Comitê optou pela manutenção.").vote is None


def test_the_sides_are_known_without_the_rate_if_one_list_backs_the_decision():
    vague, losers = "O Copom decidiu ajustar os juros.", "Votou pela manutenção: Delta Um."
    facts = facts_of(vague, f"{BACKED} {losers}")
    assert (facts.selic, facts.vote.votes_for, facts.vote.votes_against) == (None, 3, 1)
    assert facts_of(vague, f"Votaram por reduzir a taxa: {THREE}. {losers}").vote is None
