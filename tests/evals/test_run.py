import json
from dataclasses import replace

import pytest

from evals.cases import Anchor, Case, load_cases
from evals.judge import JudgeError, Judgement
from evals.report import CaseResult, Report
from evals.run import evaluate
from knowledge.reply import Reply, line, quote

RATE = Case("decision-1", "decision", "Qual foi a decisão de março de 2031?", (2,), (("9,25",),))
DROUGHT = Case(
    "topic-1", "topic", "O que a ata 2 diz das lavouras de café?", evidence=(Anchor("ata", 2, 4),)
)


def judgement(hallucination=False):
    return Judgement({"correctness": 0.5}, {"correctness": 0.25}, hallucination, 3, 0.02, ())


def test_the_sample_passes_its_own_cases(sample_generation):
    report = evaluate(sample_generation, load_cases(invented=True))
    assert report.score >= 0.8, report.render()
    assert report.ungrounded == report.skipped == report.wrong_results == ()
    assert "the deterministic checks decide" in report.render()
    assert json.loads(json.dumps(report.to_json()))["score"] == report.score


def test_a_miss_is_shown_and_a_case_about_another_corpus_is_skipped(sample_generation):
    wrong = replace(RATE, id="decision-2", expect=(("12",),))
    elsewhere = replace(RATE, id="decision-3", meetings=(280,))
    report = evaluate(sample_generation, [RATE, wrong, elsewhere])
    assert (report.score, report.skipped) == (0.5, ("decision-3",))
    assert "decision-2: lacks '12'" in report.render()


def test_a_run_of_no_cases_scores_nothing(sample_generation):
    report = evaluate(sample_generation, [])
    assert "Score 0.00" in report.render()


@pytest.mark.parametrize(("retrieval", "rank"), [(True, 1), (False, None)])
def test_retrieval_is_measured_on_request(sample_generation, retrieval, rank):
    [result] = evaluate(sample_generation, [DROUGHT], retrieval=retrieval).results
    assert (result.right, result.rank) == (True, rank)


def test_a_writer_that_forges_a_quote_is_ungrounded_and_its_cost_is_counted(sample_generation):
    costs = []

    def forger(question, tools, reply, user):
        costs.append(0.25)
        forged = reply.citations[0].model_copy(update={"quote": "Os juros vão a zero."})
        return reply.followed_by(quote(forged))

    report = evaluate(sample_generation, [DROUGHT], writer=forger, spent=lambda: sum(costs))
    figures = report.to_json()["kinds"]["all"]
    assert (report.score, report.ungrounded, figures["cost_usd"]) == (0, ("topic-1",), 0.25)
    assert figures["valid"] < 1


def test_a_crash_is_a_miss(sample_generation):
    [miss] = evaluate(sample_generation, [RATE], writer=lambda *_: 1 / 0).misses
    assert miss.problem.startswith("raised ZeroDivisionError")


def test_the_judge_sees_the_label_and_can_fail_an_answer(sample_generation):
    seen = []

    def judge(question, reply, *, reference, evidence):
        seen.append(" ".join([reference, *evidence]))
        return judgement(hallucination=question == DROUGHT.question)

    report = evaluate(sample_generation, [RATE, DROUGHT], judge=judge)
    assert "9,25" in seen[0]
    assert "reservatórios" in seen[1]
    assert (report.score, report.judge_score) == (0.5, 0.5)
    assert "correctness 0.50 (mean spread 0.25)" in report.render()


def test_a_judge_that_fails_leaves_the_checks_to_decide_and_says_so(sample_generation):
    def judge(*_, **__):
        raise JudgeError("No verdict.")

    report = evaluate(sample_generation, [RATE], judge=judge)
    assert (report.score, report.judge_score) == (1, None)
    assert "The judge marked 0 of 1" in report.render()


def test_the_figures_of_a_report():
    declined = Reply(status="abstained", blocks=(line("Não."),))
    results = (
        *(
            CaseResult(DROUGHT, declined, "abstained", ranked=True, rank=n)
            for n in (1, 4, 10, None)
        ),
        CaseResult(Case("abstain-1", "abstain", "?"), declined, None),
    )
    figures = Report(results).to_json()["kinds"]["all"]
    assert [figures[f"hit@{k}"] for k in (1, 3, 5, 10)] == [0.25, 0.25, 0.5, 0.75]
    assert figures["mrr"] == pytest.approx((1 + 1 / 4 + 1 / 10) / 4)
    assert (figures["right_abstentions"], figures["wrong_abstentions"]) == (1, 4)
