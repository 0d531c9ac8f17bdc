import re
from itertools import groupby

import pytest

from knowledge.text import fold
from tests.fakes.meetings import corpus_of

CUT = "Hoje o Copom decidiu baixar a taxa Selic para 9,50% ao ano."
ANA, BETO = "Ana Lima Prado", "Beto Reis Quintana Filho"


def ata(*members):
    guests = ["Chefes de Departamento", "Caio Melo – Departamento Econômico"]
    return [CUT, "Presentes:", "Membros do Copom", *members, *guests]


def roster_of(*sittings):
    return corpus_of({("ata", n): ata(*names) for n, names in enumerate(sittings, 1)}).roster


def test_only_the_committee_sits_and_a_newcomer_gets_a_short_name():
    sitting = roster_of([f"{ANA} – Presidente", f"{BETO} (presente somente em 2/1)"]).sitting(1)
    assert [member.short for member in sitting.present] == ["Ana Prado", "Beto Quintana Filho"]
    assert sitting.president.name == ANA
    assert ANA in sitting.passage.text


def test_before_the_ata_the_voters_sit():
    votes = f"Votaram por essa decisão os seguintes membros: {BETO} e {ANA} (presidente)."
    sitting = corpus_of({("comunicado", 1): [CUT, votes]}).roster.sitting(1)
    assert (len(sitting.present), sitting.president.name) == (2, ANA)
    assert sitting.passage.text == votes


@pytest.mark.parametrize(
    "spelling",
    ["Ana de Lima Prado", "Âna Lima Prado", "Anna Lima Prado", "Ana L. Prado", "Ana Lima"],
)
def test_a_person_is_one_member_however_spelt(spelling):
    roster = roster_of([ANA, BETO], [ANA, BETO], [spelling, BETO])
    assert roster.member(spelling) is roster.member(ANA)
    assert roster.member(ANA).spellings == {ANA, spelling}
    assert roster.member(spelling).name == ANA


def test_namesakes_in_one_list_are_two_members_with_two_short_names():
    roster = roster_of(["Ana Prado"], [ANA, "Ana Prado"])
    assert [member.short for member in roster.members] == ["Ana Prado", ANA]


def test_a_list_with_a_line_that_is_no_name_is_absent():
    assert roster_of([ANA, f"{BETO} – ausente, em viagem"]).sitting(1) is None


def test_a_stand_in_presides_within_the_presidents_term():
    usual, acting = [f"{ANA} - Presidente", BETO], [f"{BETO} - Presidente, em exercício"]
    roster = roster_of(usual, acting, usual, acting)
    assert (roster.sitting(2).president.name, roster.sitting(2).acting) == (BETO, True)
    assert (roster.governor(2).name, roster.governor(4)) == (ANA, None)


def test_the_real_presidents_terms(real_corpus):
    terms = groupby(real_corpus.meetings, real_corpus.roster.governor)
    assert [(governor and governor.short, next(meetings)) for governor, meetings in terms] == [
        ("Gustavo Franco", 21),
        (None, 32),
        ("Arminio Fraga", 33),
        ("Henrique Meirelles", 80),
        ("Tombini", 156),
        ("Ilan Goldfajn", 200),
        ("Campos Neto", 221),
        ("Galípolo", 268),
    ]


def test_those_who_really_voted_are_those_present(real_corpus):
    roster, apart = real_corpus.roster, {}
    assert all(roster.sitting(meeting).president for meeting in real_corpus.meetings)
    assert len({member.short for member in roster.members}) == len(roster.members) == 63
    for meeting in range(167, 281):
        vote = real_corpus.facts(meeting).vote
        names = vote.majority + (vote.dissent.names if vote.dissent else ())
        if differing := set(map(roster.member, names)) ^ set(roster.sitting(meeting).present):
            apart[meeting] = [member.name for member in differing]
    assert apart == {192: ["Tony Volpon"]}  # who came on the first day only


def test_the_printed_names_have_every_word_of_every_member(real_corpus):
    spellings = " ".join(s for member in real_corpus.roster.members for s in member.spellings)

    assert set(re.findall("[a-z]+", fold(spellings))) <= real_corpus.printed_names
