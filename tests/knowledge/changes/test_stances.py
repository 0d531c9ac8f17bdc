from itertools import groupby

import pytest

from knowledge.changes.stances import neutral_rate, risk_balance, risk_skew, risks
from tests.fakes.meetings import corpus_of

RAISED = "O Comitê elevou a taxa de juros real neutra em seus modelos de 3,0% para 3,25% a.a."
BOTH_WAYS = "Há fatores de risco em ambas as direções."


def meetings_saying(*texts):
    return corpus_of({("ata", n): [text] for n, text in enumerate(texts, 1)})


def runs(read, corpus, meetings):
    values = groupby(meetings, lambda m: (found := read(corpus, m)) and found.value)
    return [(value, next(group)) for value, group in values]


@pytest.mark.parametrize(
    ("later", "rate"),
    [
        ("Choveu.", 3.25),
        ("O Comitê manteve a taxa neutra em 3,25%.", 3.25),
        ("O Comitê avaliou cenários com taxa neutra em 4%.", 3.25),
        ("Alguns membros do Comitê preferiam elevar a taxa neutra para 4%.", 3.25),
        ("O Comitê decidiu não elevar a taxa neutra para 4%.", 3.25),
        ("O Comitê reduziu sua estimativa de juro real neutro para 2,5%.", 2.5),
        ("O Comitê elevou a taxa neutra em 0,25 ponto percentual.", None),
    ],
)
def test_the_neutral_rate_stands_until_the_committee_moves_it(later, rate):
    found = neutral_rate(meetings_saying(RAISED, later), 2)
    assert (found and found.value) == rate
    assert not found or found.passage.text == (later if "3,25" in later or rate != 3.25 else RAISED)


@pytest.mark.parametrize(
    ("said", "skew"),
    [
        ("O Comitê vê assimetria baixista no balanço de riscos.", "down"),
        ("O balanço de riscos segue simétrico.", "symmetric"),
        ("Alguns membros veem assimetria altista no balanço de riscos.", None),
        ("O balanço de riscos deixou de ter assimetria altista.", None),
        ("O balanço de riscos tem alguma assimetria.", None),
        (BOTH_WAYS, None),
    ],
)
def test_a_skew_is_what_the_committee_itself_states(said, skew):
    found = risk_skew(meetings_saying(said), 1)
    assert (found and found.value) == skew


def test_a_risk_keeps_its_identity_when_it_is_reworded_or_renumbered():
    down = "Entre os riscos de baixa, nota-se (i) uma safra farta."
    corpus = meetings_saying(
        f"Entre os riscos de alta, notam-se (i) fretes caros; e (ii) uma seca longa. {down}",
        f"Entre os riscos de alta, notam-se (i) uma seca longa no Sul; e (ii) greves. {down}",
    )
    assert [(r.side, r.text, r.since) for r in risks(corpus, 2)] == [
        ("up", "uma seca longa no Sul", 1),
        ("up", "greves", 2),
        ("down", "uma safra farta", 1),
    ]
    assert risks(corpus, 2)[0].identity == risks(corpus, 1)[1].identity


def test_a_list_that_does_not_say_which_side_is_which_is_absent():
    text = f"{BOTH_WAYS} Por um lado, (i) pode chover. Por outro lado, (ii) pode ventar."
    assert risks(meetings_saying(text), 1) == ()


def test_the_real_neutral_rates_and_skews(real_corpus):
    neutral = runs(neutral_rate, real_corpus, real_corpus.meetings)
    assert neutral == [(None, 21), (4, 252), (4.5, 255), (4.75, 263), (5, 267)]
    assert runs(risk_balance, real_corpus, range(225, 281)) == [
        *[("two_sided", 225), ("up", 231), ("two_sided", 246), ("symmetric", 263)],
        *[("two_sided", 264), ("up", 265), ("two_sided", 270), ("up", 279)],
    ]


def test_the_real_risks(real_corpus):
    assert [m for m in range(200, 281) if not risks(real_corpus, m)] == [205, 206, 207, 208]
    assert [(risk.side, risk.since) for risk in risks(real_corpus, 280)] == [
        *[("up", 264), ("up", 256), ("up", 264), ("up", 279)],
        *[("down", 268), ("down", 268), ("down", 270)],
    ]
    assert [risks(real_corpus, meeting)[0].side for meeting in (204, 209)] == ["up", "down"]
