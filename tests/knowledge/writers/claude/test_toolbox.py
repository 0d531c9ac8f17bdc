import json
import threading

import pytest

from knowledge.reply import Thread
from knowledge.writers.claude import each_meeting, toolbox
from knowledge.writers.tools import TOOL_NAMES, Tools
from tests.fakes.anthropic import (
    cite,
    failure,
    last_words,
    say,
    search_results,
    tool_results,
    use,
)

RANGE = "Em 2031, o que o Copom disse dos emergentes?"
ABROAD = "países emergentes"
FOUND = say(cite("O quadro pede atenção dos emergentes.", ABROAD, source="Ata"))


def first_result(api):
    return tool_results(api.requests[1])[0]


def error_of(result):
    assert result["is_error"]
    return json.loads(result["content"])


def test_schemas_come_from_the_tools_types():
    schemas = {tool["name"]: tool["input_schema"] for tool in toolbox.tool_schemas()}
    assert list(schemas) == [*TOOL_NAMES, "each_meeting"]
    assert schemas["read"]["required"] == ["meeting", "document"]
    assert schemas["read"]["properties"]["document"]["enum"] == ["ata", "comunicado"]


@pytest.mark.parametrize(
    "call",
    [
        use("search", subject="salários"),
        use("read", meeting=5, document="comunicado"),
        use("facts", meeting=5, about="vote"),
        use("gap", meetings=[5]),
        use("focus", indicator="IPCA", periods=["2032"]),
        use("focus", indicator="Selic", day="2031-08-01"),
        use("redline", meeting=5, against=3),
        use("rate_history", measure="cuts"),
        use("phrase_history", phrase="safra recorde"),
    ],
)
def test_each_tool_returns_evidence(api, ask, call):
    api.script(call)
    ask()
    assert {block["source"] for block in first_result(api)["content"]} - {"note"}


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (use("run_python", code="1"), "unknown_tool"),
        (use("read", meeting="cinco", document="ata"), "bad_arguments"),
        (use("read", meeting=5, document="ata", extra=1), "bad_arguments"),
        (use("search", subject="x" * 600), "bad_arguments"),
        (use("facts", meeting=999), "bad_request"),
        (use("read", meeting=4, document="ata"), "out_of_scope"),
        (use("each_meeting", question="?", meetings=[4, 5]), "out_of_scope"),
    ],
)
def test_a_bad_call_gets_a_structured_error_and_the_answer_goes_on(api, ask, call, code):
    api.script(call)
    assert ask().writer == "claude"
    error = error_of(first_result(api))
    assert (error["code"], error["retryable"]) == (code, False)


def test_a_call_that_names_no_meeting_is_held_to_the_named_one(api, ask):
    api.script(use("search", subject="salários"))
    ask()
    assert {block["source"] for block in first_result(api)["content"]} == {"Ata 5, 2031-08"}


def test_an_inferred_scope_can_change_and_the_reply_follows(api, ask):
    api.script(
        use("read", meeting=2, document="ata"),
        say(cite("A estiagem encareceu o café.", "café", source="Ata 2")),
    )
    reply = ask("e o café?", thread=Thread(meetings=(5,)))
    assert (reply.writer, reply.thread.meetings) == ("claude", (2,))


@pytest.mark.parametrize("failures", [1, 2])
def test_a_retryable_failure_is_tried_once_more(api, ask, monkeypatch, failures):
    attempts, read = [], Tools.read

    def flaky(self, **arguments):
        attempts.append(arguments)
        if len(attempts) <= failures:
            raise OSError("/private/path")
        return read(self, **arguments)

    monkeypatch.setattr(Tools, "read", flaky)
    api.script(use("read", meeting=5, document="comunicado"))
    ask()
    assert len(attempts) == 2
    assert first_result(api).get("is_error", False) == (failures == 2)
    assert "private" not in json.dumps(api.requests)


def test_long_output_is_cut_and_says_so(api, ask, monkeypatch):
    monkeypatch.setattr(toolbox, "ROOM_CHARS", 500)
    api.script(use("read", meeting=5, document="ata"))
    ask()
    *kept, notice = first_result(api)["content"]
    assert 0 < sum(len(block["text"]) for result in kept for block in result["content"]) <= 500
    assert "was cut" in notice["content"][0]["text"]


def test_a_model_that_loops_on_tools_is_stopped(api, ask):
    api.always(use("facts", times=5, meeting=5))
    reply = ask()
    assert (reply.degraded, len(api.requests)) == (True, 4)
    assert api.requests[-1]["tool_choice"] == {"type": "none"}
    ran = [result for result in tool_results(api.requests[-1]) if not result.get("is_error")]
    assert len(ran) == toolbox.MOST_TOOL_CALLS


def reading_each(per_meeting):
    """Calls the tool, reads each meeting with `per_meeting`, then cites meeting 5's finding."""

    def step(request):
        if "tools" not in request:
            return per_meeting(int(search_results(request)[0]["source"].split()[1][:-1]))(request)
        if not tool_results(request):
            return use("each_meeting", question="E os emergentes?", meetings=[])(request)
        return say(cite("Na ata 5, os emergentes pedem atenção.", ABROAD, source="Ata 5"))(request)

    return step


def test_each_meeting_is_read_alone_in_capped_parallel_calls(api, ask, monkeypatch):
    monkeypatch.setattr(each_meeting, "PARALLEL_CALLS", 3)
    together, running, peaks = threading.Barrier(3, timeout=15), set(), []

    def per_meeting(meeting):
        running.add(meeting)
        together.wait()
        peaks.append(len(running))
        together.wait()
        running.remove(meeting)
        return FOUND

    api.always(reading_each(per_meeting))
    reply = ask(RANGE)
    assert (reply.writer, reply.degraded, max(peaks)) == ("claude", False, 3)
    found = tool_results(api.requests[-1])[0]["content"]
    assert [result["source"][:5] for result in found] == [f"Ata {n}" for n in range(1, 7)]


def test_a_meeting_that_could_not_be_read_is_owned_up_to(api, ask):
    steps = {
        1: say("[NOT_FOUND]"),
        2: failure(500),
        3: say(cite("Os países emergentes crescem 7%.", ABROAD)),
    }
    api.always(reading_each(lambda meeting: steps.get(meeting, FOUND)))
    reply = ask(RANGE)
    assert reply.degraded
    assert "não cobre: 2 e 3" in reply.text
    assert "7%" not in json.dumps(api.requests[-1])


def test_too_many_meetings_are_refused(api, ask, monkeypatch):
    monkeypatch.setattr(each_meeting, "MOST_MEETINGS", 5)
    api.script(use("each_meeting", question="E os emergentes?", meetings=[]))
    ask(RANGE)
    assert "between 1 and 5" in error_of(first_result(api))["message"]
    assert "meeting 1 alone" not in last_words(api.requests[1])
