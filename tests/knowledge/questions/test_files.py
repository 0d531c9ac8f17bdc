from pathlib import Path

import pytest

from knowledge.library.shelf import File
from knowledge.library.titles import files_named
from knowledge.questions.files import read_files_ask, read_message
from knowledge.reply import FilesAsk, Thread

TITLES = {
    "rpm203106p.pdf": "",
    "relatórios/2031-03.pdf": "Relatório de Política Monetária",
    "Conversas com clientes.csv": "",
    "Cenário externo.md": "",
    "Reunião de junho.docx": "",
    "Ata 280.pdf": "Hiato do produto",
    "fala_ago31.html": "Discurso de Alfa em Ouro Preto",
}
FILES = [File(Path(name), name, "", name, title) for name, title in TITLES.items()]
JUNE, MARCH, CLIENTS, ABROAD, MEETING, ATA, SPEECH = ALL = list(TITLES)


@pytest.mark.parametrize(
    ("question", "names", "subject"),
    [
        ("o que há nas nossas notas sobre o fiscal?", ALL, "o que há sobre o fiscal?"),
        ("NOS ARQUIVOS DA MESA, E O HIATO?", ALL, "E O HIATO?"),
        ("what do our notes say about oil?", ALL, "what do say about oil?"),
        ("hiato no relatorio de junho", [JUNE], "hiato"),
        ("o relatório de junho fala do fiscal?", [JUNE], "fala do fiscal?"),
        ("hiato no RPM de mar/31", [MARCH], "hiato"),
        ("hiato no relatório de 03/2031", [MARCH], "hiato"),
        ("hiato no relatório de política monetária", [JUNE, MARCH], "hiato"),
        ("hiato no último relatório", [JUNE], "hiato"),
        ("output gap in the June report", [JUNE], "output gap"),
        ("hiato no relatório de dezembro", [], "hiato"),
        ("hiato no relatório de junho de 2030", [], "hiato"),
        ("hiato no relatório do Itaú", [], "hiato"),
        ("hiato no relatório do itau", [], "hiato"),
        ("seca em conversas com clientes", [CLIENTS], "seca"),
        ("o que diz “Cenário externo” da China?", [ABROAD], "o que diz “ ” da China?"),
        ("fiscal em ata 280.pdf", [ATA], "fiscal"),
        ("fiscal no arquivo reunião de junho", [MEETING], "fiscal"),
        ("juros no discurso de agosto", [SPEECH], "juros"),
    ],
)
def test_a_question_that_points_at_files_gets_those_files(question, names, subject):
    ask = read_files_ask(question, FILES)
    assert [file.name for file in files_named(ask.named, FILES)] == names
    assert ask.subject == subject


@pytest.mark.parametrize(
    "question",
    [
        "o que mudou no cenário externo?",
        "o que decidiram na reunião de junho?",
        "o que diz a ata 280?",
        "hiato do produto: como evoluiu?",
        "o que diz o relatório Focus sobre a Selic?",
        "o que a ata diz sobre o Relatório de Inflação?",
        "o Copom citou o relatório de política monetária?",
        "o discurso do Copom endureceu?",
        "o que mudou no discurso?",
        "o que diz a nota de rodapé?",
        "nas notas da 120ª reunião, qual era o câmbio?",
        "quando usou “cenário externo”?",
        "did the minutes report a split?",
        "what did they report in June?",
        "para a nossa nota, quantas altas houve?",
        "preciso colocar no nosso relatório: qual a Selic?",
        "nossa nota sai amanhã. Qual foi a decisão?",
        "for our report, what was the last hike?",
        "nossa, que corte foi esse?",
    ],
)
def test_no_title_takes_a_question_from_the_copom(question):
    assert read_files_ask(question, FILES) is None


IN_JUNE = Thread(files_ask=FilesAsk(named="relatório de junho", subject="hiato"))


@pytest.mark.parametrize(
    ("text", "thread", "name", "subject", "rest"),
    [
        ("e sobre o fiscal?", IN_JUNE, JUNE, "fiscal", ""),
        ("e no de março?", IN_JUNE, MARCH, "hiato", ""),
        ("e no discurso de agosto?", IN_JUNE, SPEECH, "hiato", ""),
        ("e no rpm de março?", Thread(questions=("o câmbio na ata 280",)), MARCH, "o câmbio", ""),
        (
            "qual a Selic e o que diz o último RPM sobre o hiato?",
            Thread(),
            JUNE,
            "hiato",
            "qual a Selic",
        ),
        ("o hiato na ata? E no último RPM?", Thread(), JUNE, "hiato", "o hiato na ata?"),
    ],
)
def test_a_question_leans_on_the_one_before(text, thread, name, subject, rest):
    ask, left = read_message(text, thread, FILES)
    assert [file.name for file in files_named(ask.named, FILES)] == [name]
    assert (subject in ask.subject, "280" in ask.subject, left) == (True, False, rest)


@pytest.mark.parametrize("text", ["e a ata?", "e na reunião de março?", "como está o fiscal?"])
def test_a_conversation_returns_to_the_copom(text):
    assert read_message(text, IN_JUNE, FILES) == (None, "")
