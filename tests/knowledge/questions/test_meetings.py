"""Which meetings a question or a command names."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.queries.execution import meetings_in
from knowledge.questions.asks import Declined
from knowledge.questions.parsing import parse_argument
from knowledge.text import fold
from tests.knowledge.questions.reading import CORPUS, DAYS, TODAY, corpus_without, parse, read


def named(text, corpus=CORPUS):
    """Those of them that have been held, unless none has."""
    meetings = meetings_in(parse(text, corpus=corpus).parts[0].ask.scope, corpus)
    return [meeting for meeting in meetings if meeting in corpus.meetings] or meetings


def argument_names(argument):
    return meetings_in(parse_argument(argument, CORPUS, TODAY).ask.scope, CORPUS)


NAMES_OF_279 = [
    "279",
    "279ª",
    "279a reunião",
    "279º Copom",
    "#279",
    "reunião nº 279",
    "junho de 2026",
    "junho de 26",
    "jun/26",
    "jun26",
    "JUN-2026",
    "06/2026",
    "2026-06",
    "17/06/2026",
    "16/6/26",
    "17.06.2026",
    "2026-06-17",
    "17 de junho de 2026",
    "23/06/2026",
    "penúltima",
    "penúltima reunião",
    "reunião retrasada",
    "quarta reunião de 2026",
    "4ª de 2026",
    "R4/2026",
    "reunião de junho",
    "June 2026",
    "June 17, 2026",
    "6/17/2026",
    "279th meeting",
    "second to last meeting",
    "fourth meeting of 2026",
]


@pytest.mark.parametrize("name", NAMES_OF_279)
def test_a_meeting_is_found_however_it_is_named(name):
    (part,) = parse(f"o que disseram do crédito na {name}?").parts
    assert (part.ask.scope.meetings, part.basis) == ((279,), "named")
    assert part.ask.subject == "o que disseram do crédito ?"


@pytest.mark.parametrize("name", NAMES_OF_279)
def test_a_command_takes_a_meeting_any_way_that_a_question_does(name):
    assert argument_names(name) == [279]


@pytest.mark.parametrize(
    ("argument", "meetings"),
    [
        ("", [280]),
        ("última", [280]),
        ("anterior", [279]),
        ("próxima", [281]),
        ("next", [281]),
        ("2025", range(268, 276)),
        ("270-273", range(270, 274)),
        ("270 a 273", range(270, 274)),
        ("270 e 273", [270, 273]),
        ("2024-2025", range(260, 276)),
        ("de set/24 até jan/25", range(265, 269)),
        ("últimas 3 reuniões", [278, 279, 280]),
        ("última de 2024", [267]),
        ("setembro de 1999", [38, 39]),
    ],
)
def test_arguments_name_one_meeting_or_many(argument, meetings):
    assert argument_names(argument) == list(meetings)


@pytest.mark.parametrize("argument", ["banana", "279 banana", "2790", "279,5", "???", "ajuda"])
def test_an_argument_that_is_not_just_a_meeting_is_not_guessed_at(argument):
    assert parse_argument(argument, CORPUS, TODAY).ask.reason in ("unread", "help")


@pytest.mark.parametrize(
    ("text", "meetings"),
    [
        ("o que a última ata diz do IPCA de junho?", [280]),
        ("a ata 272 comenta o IPCA de junho de 2025?", [272]),
        ("qual a projeção para 2027 em jun/26?", [279]),
        ("projeção para o 1º trimestre de 2028", [280]),
        ("a alta de 100 de dez/24 foi unânime?", [267]),
        ("por que subir 275 bps?", [280]),
        ("efeitos de 2ª ordem", [280]),
        ("o que sinalizaram para a próxima reunião em março de 2025?", [269]),
        ("what may happen to credit?", [280]),
        ("qual foi a decisão da reunião anterior à 270?", [269]),
        ("qual foi a decisão da reunião seguinte à de maio de 2024?", [263]),
        ("what was decided at the meeting after 270?", [271]),
        ("o que mudou na ata de março de 2025 contra janeiro?", [268, 269]),
        ("o que sustenta o crescimento de 2026, na ata de março de 2025?", [269]),
        ("fechamos 2024 com qual Selic no Copom de dezembro?", [267]),
        ("quanto projetam de preços livres em 2027?", [280]),
        ("qual a diferença do comunicado de dezembro de 2025 para o de setembro?", [273, 275]),
        ("qual o total do aperto entre set/24 e jan/25?", [265, 266, 267, 268]),
        ("projeção da 270 para 2026", [270]),
        ("projeção de junho para 2026", [279]),
        ("projeção para março de 2028", [280]),
        ("decisão depois da de maio de 2024", [263]),
        ("qual a Selic depois da reunião 270?", [270]),
        ("quantos cortes após a 277?", [278, 279, 280]),
        ("quantas altas no segundo semestre de 2024?", [264, 265, 266, 267]),
        ("quantos cortes nos últimos 6 meses?", [277, 278, 279, 280]),
        ("Focus do PIB de 2025 na véspera da 272?", [272]),
        ("máxima da Selic da 277 pra cá", [277, 278, 279, 280]),
        ("Quick one: where did rates end up after the May 2024 meeting?", [262]),
        ("What changed between January and March?", [276, 277]),
        ("qual foi a decisão de setembro?", [273]),
        ("o que o Focus espera pra setembro?", [281]),
        ("o que sinalizaram para a reunião de setembro de 2024?", [264]),
        ("is the ata out yet?", [280]),
        ("quanto subiu em 2024-25?", list(range(260, 276))),
        ("na 262, 50 ou 25?", [262]),
        ("set/24, primeira alta do ciclo: quantos pontos?", [265]),
        ("o corte de 25 de maio de 2024 teve dissidência?", [262]),
        ("o que explicava o PIB de 2024 para o Copom de junho daquele ano?", [263]),
        ("o que mudou de novembro para janeiro de 2025?", [266, 268]),
        ("how does the January 2025 guidance differ from December's?", [267, 268]),
        ("o que mudou na 270 contra a anterior?", [269, 270]),
        ("o que mudou entre a 270 e a 275?", [270, 275]),
    ],
)
def test_numbers_and_dates_in_the_subject_name_no_meeting(text, meetings):
    assert named(text) == meetings


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("decisão de julho de 2026", "no_meeting_then"),
        ("ata de 10/06/2026", "no_meeting_then"),
        ("decisão de 31/02/2026", "unreadable_date"),
        ("ata 350", "no_such_meeting"),
        ("9ª reunião de 2025", "no_such_meeting"),
    ],
)
def test_a_meeting_that_never_was_is_not_replaced_by_a_near_one(text, reason):
    assert read(text) == reason


def test_the_latest_ata_is_the_previous_meetings_until_the_new_one_is_out():
    decision_night = corpus_without(("ata", 280))
    assert named("crédito na última ata", decision_night) == [279]
    assert named("crédito na última reunião", decision_night) == [280]


@pytest.mark.parametrize(
    ("messages", "language"),
    [
        (["What was the vote?"], "en"),
        (['When was "para o redor da meta de inflação" first used?'], "en"),
        (["qual o forward guidance?"], "pt"),
        (["What was the vote?", "279?"], "en"),
    ],
)
def test_the_language_is_the_askers(messages, language):
    assert parse(*messages).language == language


@pytest.mark.parametrize(
    "retype",
    [
        str.upper,
        fold,
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" ", "\u00a0 ") + "\r\n",
        lambda text: "\ufeff" + text.replace("ç", "\u200bç"),
    ],
)
def test_case_accents_and_spacing_change_nothing(retype):
    text = retype("Qual a projeção de preços livres para 2026 na ata de março de 2025?")
    assert read(text) == "projections projection index=free period=2026 @269"


_PIECES = """ata 279 0 00 13 999ª de a e até / - " @ \0 jun março 2026 26 1999 31/02 0/0/00
00/2026 última
anterior próxima primeira r0/2026 entre desde mudou focus selic quando hoje últimas 99 reuniões
corte 1T28 % ? ß İ ﬁ ２７９ ² ciclo alta maior quantas seguidas média por ano não ou 0,25 bps quem
votou projeção ipca meta erro ainda fala novo depois seguinte , : 5x4 exceto há dias 2024-25"""


@given(st.lists(st.sampled_from(_PIECES.split()) | st.text(max_size=4), max_size=12))
def test_any_text_parses_to_meetings_of_the_calendar_or_says_why_not(pieces):
    for part in parse(" ".join(pieces), "e na anterior?").parts:
        if not isinstance(part.ask, Declined):
            assert set(meetings_in(part.ask.scope, CORPUS)) <= set(DAYS)
