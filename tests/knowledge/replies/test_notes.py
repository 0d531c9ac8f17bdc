import datetime as dt

import pytest

from knowledge.facts.corpus import Corpus
from knowledge.replies.notes import describe_focus_note, describe_preview
from knowledge.sources.snapshot import FocusRow

FRIDAY = dt.date(2031, 5, 16)


def note_on(indicator, old, new, days_apart=7):
    rows = [
        FocusRow(indicator, "2031", FRIDAY - dt.timedelta(days_apart), 0, old, 90),
        FocusRow(indicator, "2031", FRIDAY, 0, new, 90),
    ]
    return describe_focus_note(Corpus({}, [], {}, rows), "pt")


@pytest.mark.parametrize(
    ("indicator", "old", "new", "shown"),
    [
        ("Selic", 9.0, 9.125, "9,00 → 9,125"),
        ("IPCA", 4.10, 4.15, "4,10 → 4,15"),
        ("IPCA", 4.1234, 4.0321, "4,12 → 4,03"),
    ],
)
def test_a_move_that_matters_makes_a_note(indicator, old, new, shown):
    reply = note_on(indicator, old, new)
    assert reply.status == "answered"
    assert shown in reply.text
    assert "16/05/2031 × 09/05/2031" in reply.text


@pytest.mark.parametrize("survey", [("Selic", 9, 9), ("IPCA", 4.10, 4.14), ("IPCA", 4, 5, 28)])
def test_no_note_without_a_weekly_move_that_matters(survey):
    assert note_on(*survey).status == "abstained"


def test_a_preview_without_a_survey_says_so(sample_corpus):
    corpus = Corpus(sample_corpus.documents, sample_corpus.selic, sample_corpus.calendar.days, [])
    reply = describe_preview(corpus, 3, "en")
    assert "no recent Focus survey" in reply.text
    assert "Selic in force: 9.25%" in reply.text


def test_the_preview_of_280_uses_only_what_was_known_on_its_eve(real_corpus):
    reply = describe_preview(real_corpus, 280, "pt")
    assert "Focus de 31/07/2026: 14,00% (−25 pb)" in reply.text
    assert "2026: 5,30 → 5,03" in reply.text
    assert {c.meeting for c in reply.citations if c.document in ("ata", "comunicado")} == {279}
