"""Whole answers on the sample corpus, with both models running."""

import datetime as dt

import pytest

from knowledge.errors import BadInputError
from knowledge.reply import Quote, Thread
from knowledge.sources.snapshot import DocumentId
from knowledge.writers.answer import MAX_QUESTION_CHARS, answer
from knowledge.writers.commands import Commands

TODAY = dt.date(2031, 10, 1)


@pytest.fixture
def ask(sample_generation):
    def ask(*messages, today=TODAY, **options):
        thread = Thread()
        for text in messages:
            reply = answer(text, sample_generation, today=today, thread=thread, **options)
            thread = reply.thread
        return reply

    return ask


def first_line(reply):
    return reply.text.splitlines()[0]


def test_an_answer_leads_with_the_sentence_and_quotes_only_the_meeting_asked_about(ask):
    reply = ask("O que a ata de março de 2031 diz sobre a estiagem?")
    assert "estiagem" in first_line(reply)
    assert 1 <= sum(isinstance(block, Quote) for block in reply.blocks) <= 3
    assert {(c.document, c.meeting) for c in reply.citations} == {("ata", 2)}


def test_every_reply_shows_its_scope_its_writer_and_that_the_sample_is_invented(ask):
    *_, invented, footer = ask("qual foi a decisão?").text.splitlines()
    assert invented.startswith("Dados inventados")
    assert footer.endswith("reunião 6 (17/09/2031) (a mais recente na base) · resposta extrativa")


def test_an_english_question_gets_english_prose_and_portuguese_quotes(ask):
    reply = ask("What did the Copom decide in August 2031?")
    assert "cut of 25 bp" in first_line(reply)
    assert "decidiu" in reply.text


def test_a_subject_of_another_meeting_is_not_borrowed(ask):
    reply = ask("O que a ata de junho de 2031 diz sobre a estiagem?")
    assert (reply.status, reply.citations) == ("abstained", [])


def test_with_no_meeting_named_other_meetings_come_newest_first_after_a_warning(ask):
    reply = ask("O que o Copom disse sobre a estiagem?")
    assert first_line(reply).startswith("Não encontrei na reunião 6")
    assert [citation.meeting for citation in reply.citations] == [3, 2, 2]


def test_a_follow_up_to_a_search_is_about_the_meeting_that_it_found(ask):
    reply = ask("Quando o Copom falou da estiagem?", "qual foi a decisão?")
    assert "9,25%" in first_line(reply)
    assert reply.citations[0].meeting == 2


def test_two_meetings_named_are_each_covered(ask):
    reply = ask("O que disseram da estiagem em janeiro e março de 2031?")
    assert reply.citations[0].meeting == 2
    assert "Na reunião 1, não encontrei." in reply.text


@pytest.mark.parametrize(
    ("question", "correction", "truth"),
    [
        ("Por que o Copom cortou a Selic em março de 2031?", "Não houve corte", "alta de 25 pb"),
        ("o corte de 75 bps de set/31 foi unânime?", "O passo não foi esse", "corte de 50 pb"),
        ("Why did they hike in May 2031?", "There was no hike", "9.25%"),
        ("por que a decisão de ago/31 foi unânime?", "A decisão não foi unânime", "5×2"),
    ],
)
def test_a_false_premise_is_corrected_with_the_true_fact(ask, question, correction, truth):
    reply = ask(question)
    assert first_line(reply).startswith(correction)
    assert truth in reply.text


def test_the_minoritys_wish_is_no_false_premise(ask):
    reply = ask("quem votou pelo corte de 50 em ago/31?")
    assert first_line(reply).endswith("Diretor Sigma e Diretora Ômega.")
    assert "5×2" in reply.text


def test_a_count_of_one_size_of_move_leaves_the_others_out(ask):
    assert first_line(ask("quantos cortes houve em 2031?")).startswith("2 cortes")
    assert first_line(ask("quantos cortes de 50 bps houve em 2031?")).startswith("1 corte de 50 pb")
    assert "17/09/2031" in first_line(ask("quando cortaram meio ponto pela última vez?"))
    assert "06/08/2031" in first_line(ask("quando foi o último corte de 0,25?"))


def test_a_paragraph_is_quoted_by_its_number(ask):
    (cited,) = ask("o que diz o § 4 da ata 2?").citations
    assert (cited.meeting, cited.paragraph) == (2, 4)
    assert ask("o que diz o parágrafo 400 da ata 2?").status == "abstained"


def test_a_follow_up_goes_on_through_the_history(ask):
    assert "06/08/2031" in first_line(ask("quando foi o último corte?", "e antes disso?"))


def test_a_rate_is_dated_by_its_spell(ask):
    assert "19/03/2031" in first_line(ask("quando a Selic chegou a 9,25%?"))
    assert "19/03/2031 a 06/08/2031" in first_line(ask("por quanto tempo ficou em 9,25%?"))
    assert "17/09/2031" in first_line(ask("quando a Selic ficou abaixo de 9%?"))
    assert "9,25%" in first_line(ask("qual era a Selic em 15/07/2031?"))
    assert ask("quando a Selic chegou a 20%?").results[0].value == 0


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("decisão de julho de 2031", "4ª (18/06/2031) e 5ª (06/08/2031)"),
        ("qual foi o placar de novembro de 2031?", "05/11/2031"),
        ("você acha que vem corte?", "Não faço previsões"),
        ("", "Por exemplo"),
    ],
)
def test_an_abstention_explains_itself(ask, question, said):
    reply = ask(question)
    assert reply.status == "abstained"
    assert said in first_line(reply)


def test_the_latest_on_file_is_not_passed_off_as_the_latest_there_is(ask):
    assert "pelo calendário" not in ask("última decisão").text
    assert "7ª (05/11/2031)" in ask("última decisão", today=dt.date(2031, 11, 6)).text
    waiting = ask("última decisão", pending={DocumentId("comunicado", 7)})
    assert first_line(waiting).startswith("O comunicado da 7ª já saiu")


def test_a_thread_begun_on_another_source_starts_afresh(sample_generation):
    reply = answer("qual a Selic?", sample_generation, today=TODAY, thread=Thread(meetings=(280,)))
    assert reply.thread.meetings == (6,)


def test_a_question_past_the_limit_is_refused(ask):
    with pytest.raises(BadInputError, match="4000"):
        ask("a" * (MAX_QUESTION_CHARS + 1))


def test_the_gap_closes_with_what_the_copom_said_of_expectations(sample_generation):
    reply = Commands(sample_generation, TODAY).gap("ago/31")
    assert reply.data["selic"]["surprise_bp"] == -25
    (said,) = (block for block in reply.blocks if isinstance(block, Quote))
    assert said.citations[0].meeting == 5
    assert "expectativas" in said.citations[0].quote


@pytest.mark.parametrize(
    ("argument", "said"),
    [
        ("", "Copom 6"),
        ("5", "Copom 5"),
        ("próxima", "Copom 7"),
        ("2031", "1 a 6"),
        ("ajuda", "Diga só a reunião"),
        ("banana", "Não entendi a reunião"),
    ],
)
def test_the_gap_takes_a_meeting_a_range_the_next_or_help(sample_generation, argument, said):
    assert said in first_line(Commands(sample_generation, TODAY).gap(argument))
