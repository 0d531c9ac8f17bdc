from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from anthropic.types import Usage

from knowledge.writers.claude.client import Deadline, ModelError, connect
from knowledge.writers.claude.limits import FAILURES_BEFORE_PAUSE, PAUSE_SECONDS, Breaker, Limits
from knowledge.writers.claude.meter import Meter
from knowledge.writers.claude.models import model_card
from knowledge.writers.claude.spend import SpendLedger
from tests.fakes.anthropic_steps import Raw, delivered, failure, html_page, say, sensible
from tests.waiting import PATIENCE

HAIKU = "claude-haiku-5-5"
HELLO = {"role": "user", "content": "Olá"}


@pytest.mark.parametrize(
    ("step", "notice"),
    [
        (failure(429), "limitou as chamadas"),
        (failure(500), "indisponível"),
        (failure(529), "indisponível"),
        (failure(400), "recusou o pedido"),
        (html_page, "ilegível"),
        (delivered("cut"), "incompleta"),
        (lambda request: Raw(b"{not json"), "ilegível"),
        (lambda request: Raw(b'{"content": 5}'), "ilegível"),
        (say("A safra", stop_reason=None), "incompleta"),
        (say("A safra", stop_reason="max_tokens"), "limite"),
        (say(stop_reason="refusal"), "se recusou"),
        (say("A safra foi recorde."), "sem indicar as fontes"),
    ],
)
def test_a_failed_call_gives_the_extractive_answer_with_a_notice(api, ask, step, notice):
    api.script(step)
    reply = ask()
    assert (reply.writer, reply.degraded, len(api.requests)) == ("extractive", True, 1)
    assert reply.citations == ask(writer=None).citations
    assert notice in reply.text


def test_a_fault_of_our_own_still_gives_the_extractive_answer(ask, monkeypatch, caplog):
    def broken(*_):
        raise RuntimeError("the asker's words")

    monkeypatch.setattr("knowledge.writers.claude.writer.compose", broken)
    assert "erro interno" in ask().text
    assert "RuntimeError" in caplog.text
    assert "asker's words" not in caplog.text


def test_a_bad_key_is_named_but_not_shown(ask, new_writer, caplog):
    reply = ask(language="en", writer=new_writer(key="wrong-dummy"))
    assert "the API key was refused" in reply.text
    assert "wrong-dummy" not in reply.model_dump_json() + caplog.text


@pytest.mark.parametrize("delivery", ["never", "drip"])
def test_the_deadline_is_total_and_one_late_question_pauses_no_other(
    api, ask, new_writer, timed_from_the_call, monkeypatch, delivery
):
    writer = new_writer(deadline_seconds=0.3)
    api.script(delivered(delivery))
    with timed_from_the_call():
        assert "a tempo" in ask(writer=writer).text
    assert delivery == "never" or api.hung_up.wait(PATIENCE)
    monkeypatch.setattr("knowledge.writers.claude.meter.Deadline", lambda _: Deadline(PATIENCE))
    assert ask(writer=writer).writer == "claude"


def test_calls_cut_short_by_their_questions_deadline_are_no_outage(api, tmp_path, clock):
    api.always(delivered("never"))
    breaker, request = Breaker(clock), {"model": HAIKU, "max_tokens": 9, "messages": [HELLO]}
    with (
        connect(api.key, api.url) as client,
        closing(SpendLedger(tmp_path / "s", 1, clock)) as ledger,
    ):
        for _ in range(FAILURES_BEFORE_PAUSE):
            meter = Meter(client, HAIKU, Limits(deadline_seconds=PATIENCE), ledger, breaker)
            meter.deadline = Deadline(0.05)
            with pytest.raises(ModelError, match="timeout"):
                meter.call("check", request)
    breaker.admit()


def test_failures_in_a_row_pause_the_calls_for_a_while(api, ask, clock):
    api.script(*[failure(529)] * FAILURES_BEFORE_PAUSE)
    assert all(ask().degraded for _ in range(FAILURES_BEFORE_PAUSE + 2))
    assert len(api.requests) == FAILURES_BEFORE_PAUSE
    clock.now += PAUSE_SECONDS
    assert [ask().writer for _ in range(2)] == ["claude", "claude"]


def test_each_user_has_a_rate_of_their_own(ask, new_writer, clock):
    writer = new_writer(user_questions_per_minute=1)
    writers = [ask(writer=writer, user=user).writer for user in ("U1", "U1", "U2")]
    assert writers == ["claude", "extractive", "claude"]
    clock.now += 60
    assert ask(writer=writer, user="U1").writer == "claude"


def test_a_request_over_the_token_cap_is_not_sent(api, ask, new_writer):
    assert "limite" in ask(writer=new_writer(question_tokens=3000)).text
    assert api.requests == []


def test_the_spend_cap_survives_a_restart_and_ends_at_midnight_in_sao_paulo(
    api, ask, new_writer, clock
):
    usage = {"input_tokens": 0, "output_tokens": 2_000_000}
    api.script(lambda request: {**sensible(request), "usage": usage})
    ask(writer=new_writer(daily_budget_usd=1))
    restarted = new_writer(daily_budget_usd=1)
    assert restarted.spent_today() == pytest.approx(1)
    clock.now += 14 * 3600  # already tomorrow in UTC
    assert "orçamento" in ask(writer=restarted).text
    clock.now += 3600
    assert ask(writer=restarted).writer == "claude"


def test_a_refused_call_costs_nothing_and_a_cut_one_is_charged(api, ask, new_writer):
    writer = new_writer()
    api.script(failure(429), delivered("cut"))
    ask(writer=writer)
    assert writer.spent_today() == 0
    ask(writer=writer)
    assert writer.spent_today() > 0


def test_concurrent_questions_cannot_overspend(tmp_path, clock):
    def reserve(ledger):
        with suppress(ModelError):
            return ledger.reserve(1)

    path = tmp_path / "spend.sqlite"
    with (
        closing(SpendLedger(path, 5, clock)) as one,
        closing(SpendLedger(path, 5, clock)) as other,
        ThreadPoolExecutor(8) as pool,
    ):
        assert len(list(filter(None, pool.map(reserve, [one, other] * 10)))) == 5


def test_cost_counts_the_cache_and_long_prompts():
    cached = {"cache_creation_input_tokens": 2000, "cache_read_input_tokens": 5000}
    haiku = model_card("claude-haiku-5-5")
    assert haiku.cost(Usage(input_tokens=1000, output_tokens=100, **cached)) == pytest.approx(45e-5)
    assert haiku.cost(Usage(input_tokens=200_000, output_tokens=0)) == pytest.approx(0.1)


def test_a_dated_model_has_its_price_and_an_unknown_one_is_dearer_than_any_on_sale():
    assert model_card("claude-haiku-4-5-20251001") == model_card("claude-haiku-4-5")
    assert model_card("claude-next").cost(Usage(input_tokens=10**4, output_tokens=10**4)) >= 0.6
