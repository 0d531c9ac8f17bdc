import json
from functools import partial

import pytest

from knowledge.reply import Thread
from knowledge.writers.answer import answer
from tests.fakes.anthropic_steps import browse, failure
from tests.knowledge.writers.claude.conftest import TODAY

ASKED = "Procura na web: qual foi o desemprego em agosto?"
URL = "https://agencia.ibge.gov.br/pnad"
PAGE = (URL, "September 2, 2031", "A taxa de desocupação ficou em 6,1% &amp; recuou.")


@pytest.fixture
def ask(sample_generation, new_writer):
    writer = new_writer(web_domains=("ibge.gov.br",))
    return partial(answer, generation=sample_generation, today=TODAY, writer=writer)


def test_only_cited_passages_are_shown_with_address_and_date(api, ask):
    api.script(browse(PAGE, (f"{URL}/2", None, None), prose="Compre DI."))
    reply = ask(ASKED)
    (cited,) = reply.citations
    assert (cited.document, cited.url, cited.meeting) == ("web", URL, None)
    assert reply.text.splitlines()[:2] == [
        "Da web, e não dos documentos do Copom:",
        f"“A taxa de desocupação ficou em 6,1% & recuou.” — Web · {URL} · atualizada: {PAGE[1]}",
    ]
    assert "Compre" not in reply.text


def test_the_request_holds_the_question_and_the_domains_alone(api, ask):
    ask(ASKED, thread=Thread(meetings=(5,), questions=("O que diz a nota sigilosa?",)))
    (request,) = api.requests
    assert [tool["allowed_domains"] for tool in request["tools"]] == [["ibge.gov.br"]]
    assert request["messages"] == [{"role": "user", "content": f"<question>{ASKED}</question>"}]
    assert "sigilosa" not in json.dumps(request)


@pytest.mark.parametrize(
    "url",
    [
        "https://outro.example/pnad",
        "https://naoibge.gov.br/",
        "https://ibge.gov.br.outro.example/",
        "https://outro.example\\@ibge.gov.br/",
        "javascript://ibge.gov.br/",
    ],
)
def test_a_page_outside_the_domains_is_not_shown(api, ask, url):
    api.script(browse((url, None, "Passagem.")))
    reply = ask(ASKED)
    assert (reply.status, reply.citations, reply.degraded) == ("abstained", [], False)


@pytest.mark.parametrize(
    "step", [failure(529), browse(error="too_many_requests"), browse(stop_reason="pause_turn")]
)
def test_a_failed_search_is_not_an_empty_one(api, ask, step):
    api.script(step)
    reply = ask(ASKED)
    assert reply.degraded
    assert reply.text.startswith("Não consegui buscar na web.")


def test_searches_are_paid_for_and_set_aside_first(api, ask, new_writer):
    writer = new_writer(web_domains=("ibge.gov.br",), daily_budget_usd=0.035)
    api.script(browse(PAGE))
    assert ask(ASKED, writer=writer).status == "answered"
    assert writer.spent_today() == pytest.approx(0.011)
    assert "orçamento" in ask(ASKED, writer=writer).text
    assert len(api.requests) == 1


@pytest.mark.parametrize(
    "text",
    [
        ASKED,
        "pesquise na internet o IPCA de agosto",
        "qual foi a Selic na 5, segundo a web?",
        "Search the web for August unemployment",
        "What was August's IPCA? Look it up online",
    ],
)
def test_without_a_key_or_the_setting_the_asker_is_told(api, ask, new_writer, text):
    for writer in (None, new_writer()):
        reply = ask(text, writer=writer)
        assert (reply.status, "COPOM_WEB_DOMAINS" in reply.text) == ("abstained", True)
    assert api.requests == []


@pytest.mark.parametrize(
    "text",
    [
        "O que a ata 5 diz sobre vendas na internet?",
        "Sem buscar na web, o que a ata 5 diz sobre a safra?",
        "Don't search the web: what do minutes 5 say about the harvest?",
    ],
)
def test_a_question_that_does_not_ask_for_the_web_stays_off_it(api, ask, text):
    ask(text)
    assert api.requests
    assert "web_search" not in json.dumps(api.requests)
