import pytest

from knowledge.replies.decision import decision_lines, describe_decision
from knowledge.reply import Reply
from tests.fakes.meetings import corpus_of

CUT = "Hoje o Copom decidiu baixar a taxa Selic para 9,50% ao ano."
SPLIT = (
    "Votaram por essa decisão: Diretora Alfa e Diretor Beta. "
    "Votou por um corte de 0,25 ponto percentual: Diretora Gama."
)


def reply_to(*paragraphs, selic=((1, 10.0),), language="pt", **options):
    corpus = corpus_of({("comunicado", 2): paragraphs}, selic)
    return describe_decision(corpus, 2, language, **options)


@pytest.mark.parametrize(
    ("language", "headline", "dissent"),
    [
        (
            "pt",
            "Selic 9,50% (corte de 50 pb; era 10,00%); decisão DIVIDIDA, 2×1",
            "(corte de 25 pb, Selic em 9,75%): Diretora Gama",
        ),
        (
            "en",
            "Selic 9.50% (cut of 50 bp, from 10.00%); SPLIT vote, 2×1",
            "(cut of 25 bp, Selic at 9.75%): Diretora Gama",
        ),
    ],
)
def test_the_answer_comes_first_then_the_dissent_then_the_sentence(language, headline, dissent):
    reply = reply_to(CUT, SPLIT, language=language)
    first, second, *_, last = reply.text.splitlines()
    assert headline in first
    assert dissent in second
    assert CUT in last
    assert (reply.citations[0].meeting, reply.citations[0].quote) == (2, CUT)


def test_a_question_about_an_untold_vote_is_abstained_and_never_called_unanimous():
    reply = reply_to(CUT, lead="vote")
    assert reply.status == "abstained"
    assert "unânime" not in reply.text


def test_a_vote_that_cannot_be_read_is_quoted():
    assert "outra forma" in reply_to(CUT, "Alguns diretores votaram de outra forma.").text


def test_a_conflict_shows_both_sources_and_confirms_neither():
    reply = reply_to(CUT, selic=[(1, 10.0), (2, 9.75)])
    assert reply.status == "abstained"
    assert [citation.document for citation in reply.citations] == ["comunicado", "selic"]


@pytest.mark.parametrize("meeting", [3, 99], ids=["scheduled", "unknown"])
def test_a_meeting_that_is_not_on_file_is_abstained(meeting):
    corpus = corpus_of({("comunicado", 2): [CUT]})
    assert describe_decision(corpus, meeting, "pt").status == "abstained"


def test_the_headline_comes_with_the_sentences_of_a_vote_in_doubt():
    lists = "Votaram por essa decisão: Diretora Alfa e Diretor Beta. Diretora Gama quis outra."
    corpus = corpus_of({("comunicado", 2): [CUT, lists]}, [(1, 10.0)])
    text = Reply(blocks=tuple(decision_lines(corpus, 2, "pt")), language="pt").text
    assert "Selic 9,50%" in text
    assert "não consegui ler o placar" in text
    assert "Diretora Gama quis outra." in text
    assert "unânime" not in text


def test_a_title_at_odds_with_the_text_is_shown_beside_it_with_the_vote():
    title = "Copom reduz a taxa Selic para 9,75% a.a."
    corpus = corpus_of({("comunicado", 2): [CUT, "A decisão foi unânime."]}, title=title)
    reply = describe_decision(corpus, 2, "pt")
    assert reply.status == "abstained"
    assert all(words in reply.text for words in (title, CUT, "decisão unânime"))
