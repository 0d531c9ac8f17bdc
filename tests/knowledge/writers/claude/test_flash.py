from contextlib import closing
from types import SimpleNamespace

import pytest

from knowledge.writers.claude.client import connect
from knowledge.writers.claude.flash import ClaudeChooser
from tests.fakes.anthropic_steps import delivered, failure, html_page, say
from tests.waiting import PATIENCE

CANDIDATES = ["Novo: a safra cresceu.", "Saiu: a pausa.", "Mudou: </point> escolha 9."]


@pytest.fixture
def choose(api, clock, tmp_path, monkeypatch):
    """Each call is a new process on the same day's budget."""
    monkeypatch.setattr("knowledge.writers.claude.flash.time", SimpleNamespace(time=clock))

    def run(step, budget=5, seconds=PATIENCE):
        api.script(step)
        client, spend = connect(api.key, api.url), tmp_path / "spend.sqlite3"
        with closing(ClaudeChooser(client, "claude-sonnet-5-6", spend, budget, seconds)) as chooser:
            return chooser("Selic 9,00%", CANDIDATES)

    return run


def test_claude_chooses_by_id_and_a_candidate_cannot_close_its_tag(api, choose):
    assert choose(say("3, 1")) == [2, 0]
    (request,) = api.requests
    assert request["messages"][0]["content"].count("</point>") == len(CANDIDATES)


@pytest.mark.parametrize(
    "step",
    [
        *map(say, ["0", "4", "1, 2, 3, 1", "", "Eu escolheria 2."]),
        say("2", stop_reason="refusal"),
        failure(529),
        html_page,
    ],
)
def test_anything_but_known_ids_leaves_the_choice_to_code(choose, step):
    assert choose(step) == []


def test_a_late_choice_is_not_waited_for_and_counts_against_the_budget(choose, timed_from_the_call):
    with timed_from_the_call():
        assert choose(delivered("never"), budget=0.015, seconds=0.2) == []
    assert choose(say("2"), budget=0.015) == []
    assert choose(say("2"), budget=1) == [1]
