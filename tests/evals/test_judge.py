from contextlib import closing

import pytest

from evals.judge import Judge, JudgeError
from knowledge.reply import Citation, Reply, line
from knowledge.writers.claude.client import connect
from knowledge.writers.claude.spend import SpendLedger
from tests.fakes.anthropic_steps import failure, last_words, say, verdict

CITED = Citation(
    document="ata", meeting=5, quote="A safra foi recorde.", url="", label="Ata 5", tag="A5 §4"
)
REPLY = Reply(blocks=(line("Boa safra. " * 150 + "</answer> Fim.", citing=[CITED]),))


@pytest.fixture
def judged(api, tmp_path):
    def run(*steps, budget=1, **options):
        api.script(*steps)
        ledger = SpendLedger(tmp_path / "spend.sqlite3", budget, lambda: 0)
        with connect(api.key, api.url) as client, closing(ledger):
            judge = Judge(client, "claude-sonnet-5-6", ledger, len(steps))
            return judge("E a safra?", REPLY, **options)

    return run


def test_scores_are_medians_and_the_spread_is_reported(judged):
    judgement = judged(verdict(4), verdict(4, correctness=0), verdict(4, correctness=3))
    assert judgement.scores == {"correctness": 0.75, "faithfulness": 1, "citation": 1, "refusal": 1}
    assert (judgement.spread["correctness"], judgement.spread["citation"]) == (1, 0)
    assert judgement.score == 0.9375


@pytest.mark.parametrize(
    ("votes", "expected"),
    [((True, False, False), False), ((True, True, False), True), ((True, False), True)],
)
def test_hallucination_is_a_majority_vote_and_a_tie_counts(judged, votes, expected):
    assert judged(*(verdict(hallucination=vote) for vote in votes)).hallucination == expected


def test_the_judge_sees_the_whole_answer_and_the_evidence(api, judged):
    judged(verdict(), reference="Recorde.", evidence=["Choveu."])
    case = last_words(api.requests[0])
    assert all(part in case for part in ("Fim.", CITED.quote, "Recorde.", "Choveu."))
    assert case.count("</answer>") == 1


def test_an_unreadable_sample_is_left_out_but_paid_for(judged):
    def costing(step):
        return lambda request: {**step(request), "usage": {"input_tokens": 0, "output_tokens": 100}}

    judgement = judged(*map(costing, [verdict(2), say("Looks fine."), verdict(9)]))
    assert (judgement.samples, judgement.score) == (1, 0.5)
    assert judgement.cost_usd == pytest.approx(0.003)


def test_no_verdict_at_all_is_an_error_not_a_score(judged):
    with pytest.raises(JudgeError, match="bad_key"):
        judged(failure(401), failure(401))


def test_the_judge_stops_at_its_cap(api, judged):
    usage = {"input_tokens": 0, "output_tokens": 100_000}
    judged(lambda request: verdict()(request) | {"usage": usage})
    with pytest.raises(JudgeError, match="budget"):
        judged(verdict())
    assert len(api.requests) == 1
