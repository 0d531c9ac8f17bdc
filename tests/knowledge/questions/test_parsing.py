"""The parser needs only a calendar, so these run on the real decision days with no documents."""

import datetime as dt
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.questions.measures import measure_of
from knowledge.questions.parsing import parse_argument, parse_question
from knowledge.questions.timeline import UnknownMeetingError
from knowledge.reply import Thread
from knowledge.sources.snapshot import DocumentId
from knowledge.text import fold

TODAY = dt.date(2026, 8, 20)
_RECENT = """2024-01-31 2024-03-20 2024-05-08 2024-06-19 2024-07-31 2024-09-18 2024-11-06 2024-12-11
2025-01-29 2025-03-19 2025-05-07 2025-06-18 2025-07-30 2025-09-17 2025-11-05 2025-12-10
2026-01-28 2026-03-18 2026-04-29 2026-06-17 2026-08-05 2026-09-16 2026-11-04"""
DAYS = {38: dt.date(1999, 9, 1), 39: dt.date(1999, 9, 22)} | dict(
    enumerate(map(dt.date.fromisoformat, _RECENT.split()), start=260)
)


def corpus_without(*absent):
    documents = {
        DocumentId(kind, meeting): Document(kind, meeting, day, day + dt.timedelta(6), "", "", ())
        for meeting, day in DAYS.items()
        for kind in ("ata", "comunicado")
        if meeting <= 280 and (kind, meeting) not in absent
    }
    return Corpus(documents, [], DAYS, [])


CORPUS = corpus_without()


def parse(*messages, corpus=CORPUS):
    thread = Thread()
    for text in messages:
        question = parse_question(text, corpus, thread, TODAY)
        scope = question.scope
        thread = Thread(meetings=scope.meetings, questions=(*thread.questions, text))
    return question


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
    question = parse(f"o que disseram do crédito na {name}?")
    assert (question.scope.meetings, question.scope.basis) == ((279,), "named")
    assert question.subject == "o que disseram do crédito ?"


@pytest.mark.parametrize("name", NAMES_OF_279)
def test_a_command_takes_a_meeting_any_way_that_a_question_does(name):
    assert parse_argument(name, CORPUS, TODAY).scope.meetings == (279,)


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
    assert parse_argument(argument, CORPUS, TODAY).scope.meetings == tuple(meetings)


@pytest.mark.parametrize("argument", ["banana", "279 banana", "2790", "279,5", "???", "ajuda"])
def test_an_argument_that_is_not_just_a_meeting_is_not_guessed_at(argument):
    assert parse_argument(argument, CORPUS, TODAY) is None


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
        ("quanto projetam de preços livres em 2025?", [280]),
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
        ("qual era a Selic há um ano?", [272]),
        ("Focus do PIB de 2025 na semana anterior à 272?", [272]),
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
    assert parse(text).scope.meetings == tuple(meetings)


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
    with pytest.raises(UnknownMeetingError, match=reason):
        parse(text)


def test_the_latest_ata_is_the_previous_meetings_until_the_new_one_is_out():
    decision_night = corpus_without(("ata", 280))
    assert parse("crédito na última ata", corpus=decision_night).scope.meetings == (279,)
    assert parse("crédito na última reunião", corpus=decision_night).scope.meetings == (280,)


@pytest.mark.parametrize(
    ("text", "intent", "basis"),
    [
        ("", "help", "latest"),
        ("ajuda", "help", "latest"),
        ("qual a Selic?", "decision", "latest"),
        ("qto cortaram na 278", "decision", "named"),
        ("qual foi a decisao da ultma reuniao", "decision", "named"),
        ("who voted against in May 2024?", "vote", "named"),
        ("quanto o Copom projeta de IPCA para 2027?", "projection", "latest"),
        ("qual a projeção de PIB?", "passages", "latest"),
        ("qual o câmbio de partida?", "exchange_rate", "latest"),
        ("o que disseram do câmbio?", "passages", "latest"),
        ("qual a taxa neutra?", "passages", "latest"),
        ("a decisão surpreendeu o mercado?", "gap", "latest"),
        ("mediana do Focus para o PIB de 2027", "focus", "latest"),
        ("o que o Focus espera para a próxima reunião?", "outlook", "named"),
        ("o que mudou no fiscal?", "change", "latest"),
        ("o que o Copom diz do fiscal?", "passages", "latest"),
        ("quando o Copom falou da seca?", "passages", "all"),
        ("has the Copom ever mentioned droughts?", "passages", "all"),
        ('quando usaram "cautela" pela primeira vez?', "phrase", "all"),
        ("quando a Selic chegou a 15%?", "level", "all"),
        ("quando é a próxima reunião?", "calendar", "named"),
        ("qual a meta de inflação de 2019?", "target", "latest"),
        ("resume a ata 279", "summary", "named"),
        ("o Copom vai cortar de novo?", "decline", "latest"),
        ("qual a cotação do dólar hoje?", "market", "latest"),
        ("quanto tá o DI jan/25?", "market", "latest"),
        ("qual foi a decisão na primeira reunião da pandemia?", "unplaced", "latest"),
        ("sou novo na mesa, o juro ficou em quanto?", "decision", "latest"),
        ("que preço do minério entrou nas projeções?", "passages", "latest"),
        ("qual foi a decisão do Banco Central do Chile?", "passages", "latest"),
        ("a ata vê o juro alto batendo no emprego?", "passages", "latest"),
        ("quantas altas de mais de 50bp desde 2024?", "uncomputable", "named"),
        ("quantas altas antes da pandemia?", "uncomputable", "all"),
        ("qual foi a maior projeção para 2026?", "uncomputable", "latest"),
        ('quais atas de 2025 não têm "cautela"?', "uncomputable", "named"),
        ("decisão da última reunião do Campos Neto", "unplaced", "latest"),
        ("Copom menos Focus para 2027 na 279", "gap", "named"),
        ("o câmbio mudou da 279 pra 280?", "exchange_rate", "named"),
        ("devo comprar NTN-B?", "decline", "latest"),
        ("o Copom sinalizou que vai cortar de novo?", "passages", "latest"),
    ],
)
def test_intent_and_default_scope(text, intent, basis):
    question = parse(text)
    assert (question.intent, question.scope.basis) == (intent, basis)


@pytest.mark.parametrize(
    ("text", "measure"),
    [
        ("quantas altas houve em 2025?", "hikes"),
        ("quantos bps subiram em 2025?", "total"),
        ("how many holds in 2025?", "holds"),
        ("qual a máxima da Selic desde 2024?", "peak"),
        ("quando foi o último corte?", "last_cut"),
        ("quando foi a última alta de 75bp?", "last_hike"),
        ("qual o último corte antes de 2026?", "last_cut"),
        ("quantos cortes seguidos?", "cut_cycle"),
        ("quando foi o último dissenso?", "last_dissent"),
        ("qual foi a maior alta da história?", "largest_hike"),
    ],
)
def test_questions_across_meetings_choose_what_to_compute(text, measure):
    question = parse(text)
    assert (question.intent, measure_of(question.cues, question.scope)) == ("rates", measure)


@pytest.mark.parametrize(
    ("messages", "intent", "meetings", "word"),
    [
        (["crédito na 270", "e o fiscal?"], "passages", [270], "fiscal"),
        (["crédito na 270", "e na anterior?"], "passages", [269], "crédito"),
        (["crédito na 270", "e na anterior?", "e na anterior?"], "passages", [268], "crédito"),
        (["placar da 270", "and the next one?"], "vote", [271], "placar"),
        (["placar da 270", "e na reunião subsequente?"], "vote", [271], "placar"),
        (["placar da 270", "valeu! e na reunião antes dessa?"], "vote", [269], "placar"),
        (["placar da 270", "e duas reuniões antes?"], "vote", [268], "placar"),
        (["placar da 270", "mesma coisa pra março"], "vote", [269], "placar"),
        (["decisão da 262", "qual a Selic atual?"], "decision", [280], "Selic"),
        (["Focus do IPCA de 2026 na 279", "e o câmbio?"], "focus", [279], "câmbio"),
        (["riscos de alta na 270", "e os de baixa?"], "passages", [270], "riscos"),
        (["o que a ata 270 diz do fiscal?", "mudou?"], "change", [270], "fiscal"),
        (["quem divergiu na 262?", "por quê?"], "passages", [262], "divergiu"),
        (["placar de jan/25", "e em março?"], "vote", [269], "placar"),
        (["o que mudou na 270?", "e no fiscal?"], "change", [270], "fiscal"),
        (["projeção de 2026 na 279", "e para 2027?"], "projection", [279], "projeção"),
    ],
)
def test_a_follow_up_inherits_the_meeting_or_the_subject(messages, intent, meetings, word):
    question = parse(*messages)
    assert (question.intent, question.scope.meetings) == (intent, tuple(meetings))
    assert word in question.subject


@pytest.mark.parametrize(
    ("messages", "period"),
    [
        (["projeção para março de 2028"], "2028Q1"),
        (["projeção para o ano que vem na 262"], "2025"),
        (["projeção de 2026 na 279", "e para 2027?", "e na anterior?"], "2027"),
    ],
)
def test_a_period_is_read_as_of_the_meeting_and_lasts_through_the_thread(messages, period):
    assert parse(*messages).periods == (period,)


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
    question = parse(retype("Qual a projeção de preços livres para 2026 na ata de março de 2025?"))
    assert (question.intent, question.periods) == ("projection", ("2026",))
    assert (question.scope.meetings, question.scope.documents) == ((269,), ("ata",))


_PIECES = """ata 279 0 00 13 999ª de a e até / - " @ \0 jun março 2026 26 1999 31/02 0/0/00
00/2026 última
anterior próxima primeira r0/2026 entre desde mudou focus selic quando hoje últimas 99 reuniões
corte 1T28 % ? ß İ ﬁ ２７９ ²"""


@given(st.lists(st.sampled_from(_PIECES.split()) | st.text(max_size=4), max_size=12))
def test_any_text_parses_to_meetings_of_the_calendar_or_says_why_not(pieces):
    try:
        question = parse(" ".join(pieces), "e na anterior?")
    except UnknownMeetingError:
        return
    assert question.scope.meetings
    assert set(question.scope.meetings) <= set(DAYS)
