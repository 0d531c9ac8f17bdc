"""The Copom's own sentences, as claims that cite themselves: true as they are, false if altered."""

import re

import pytest

from knowledge.replies.figures import describe_facts
from knowledge.writers.claude.sources import passage_source, sources_of
from knowledge.writers.verification.model import Segment
from knowledge.writers.verification.verifier import MOST_CHARS, Verifier

MEETINGS = range(200, 281, 5)
PERCENTAGE = re.compile(r"\d+(?=,\d+%)")


@pytest.fixture(scope="module")
def claims(real_corpus):
    """Each distinct sentence, what it cites, and a verifier that was also sent its facts."""
    found = {}
    for meeting in MEETINGS:
        facts = sources_of(describe_facts(real_corpus, meeting, "pt"), real_corpus)
        computed = [line for source in facts for line in source.computed]
        verify = Verifier(real_corpus, frozenset([meeting]), computed, "", lambda *_: 0)
        for document in real_corpus.documents_of(meeting):
            for sentence in document.sentences():
                if sentence.paragraph.role != "table" and len(sentence.text) < MOST_CHARS:
                    found[sentence.text] = passage_source(sentence).excerpts(0, 1), verify
    return [(text, *rest) for text, rest in found.items()]


def test_nearly_every_true_sentence_passes(claims):
    failed = [text for text, cited, verify in claims if verify([Segment(text, cited)]).faults]
    assert len(failed) <= 0.015 * len(claims), failed


def test_nearly_every_sentence_fails_with_one_point_added_to_a_figure(claims):
    altered = [
        (PERCENTAGE.sub(lambda whole: str(int(whole[0]) + 1), text, count=1), cited, verify)
        for text, cited, verify in claims
        if PERCENTAGE.search(text)
    ]
    passed = [text for text, cited, verify in altered if not verify([Segment(text, cited)]).faults]
    assert len(altered) > 100
    assert len(passed) <= 0.01 * len(altered), passed
