"""Every reply about facts, for every real meeting."""

import runpy
from itertools import product

from knowledge.replies import figures
from knowledge.replies.decision import describe_decision
from knowledge.replies.gap import describe_gap
from knowledge.replies.projections import describe_projections

LONGEST = 1700


def test_a_meetings_replies_are_short_verbatim_and_cite_it_first(real_corpus, real_folder):
    is_verbatim = runpy.run_path(str(real_folder.parent / "questions" / "score.py"))["is_verbatim"]
    describers = [
        describe_decision,
        describe_gap,
        figures.describe_facts,
        describe_projections,
        figures.describe_exchange_rate,
    ]
    cited = set()
    for meeting in real_corpus.meetings:
        for describe, language in product(describers, ["pt", "en"]):
            reply = describe(real_corpus, meeting, language)
            assert len(reply.text) <= LONGEST, (meeting, describe, language)
            if reply.status == "answered":
                assert reply.citations[0].meeting == meeting, (meeting, describe, language)
            cited.update(reply.citations)
    assert [c.tag for c in cited if not is_verbatim(c.model_dump(), real_folder)] == []


def test_beside_a_stale_survey_the_gap_shows_the_newer_one_that_the_copom_quotes(real_corpus):
    assert "4,1% em 2026" in describe_gap(real_corpus, 277, "pt").text
    assert "mais novo" not in describe_gap(real_corpus, 280, "pt").text
