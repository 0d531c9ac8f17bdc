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


@pytest.mark.parametrize(
    "survey", [("Selic", 9.0, 9.0), ("IPCA", 4.10, 4.14), ("IPCA", 4.0, 5.0, 28)]
)
def test_no_note_without_a_weekly_move_that_matters(survey):
    assert note_on(*survey).status == "abstained"


def test_a_preview_without_a_survey_says_so(sample_corpus):
    corpus = Corpus(sample_corpus.documents, sample_corpus.selic, sample_corpus.calendar.days, [])
    reply = describe_preview(corpus, 3, "en")
    assert "no recent Focus survey" in reply.text
    assert "9.25%" in reply.text


def test_a_meeting_that_is_not_in_the_calendar_has_no_preview(sample_corpus):
    assert describe_preview(sample_corpus, 99, "pt").status == "abstained"


def test_a_past_preview_is_the_one_that_its_eve_would_have_had(sample_corpus):
    day = sample_corpus.calendar.days[5]
    eve = Corpus(
        {key: document for key, document in sample_corpus.documents.items() if key.meeting < 5},
        [move for move in sample_corpus.selic if move.date < day],
        sample_corpus.calendar.days,
        [row for row in sample_corpus.focus.rows if row.date < day],
    )
    then, now = describe_preview(eve, 5, "pt"), describe_preview(sample_corpus, 5, "pt")
    assert then.blocks[1:] == now.blocks[1:]
    assert {c.document for c in now.citations} >= {"comunicado", "focus", "selic"}
    assert "já realizada" in now.text


def test_a_survey_from_before_the_last_decision_gives_no_step(sample_corpus):
    days = sample_corpus.calendar.days
    row = FocusRow("Selic", sample_corpus.calendar.focus_label(7), days[5], 0, 8.0, 90)
    corpus = Corpus(sample_corpus.documents, sample_corpus.selic, days, [row])
    expected = describe_preview(corpus, 7, "pt").text.splitlines()[1]
    assert "8,00%. Pesquisa defasada" in expected


def test_the_preview_of_280_uses_only_what_was_known_on_its_eve(real_corpus):
    reply = describe_preview(real_corpus, 280, "pt")
    assert "Focus de 31/07/2026: Selic de 14,00% (corte de 25 pb; em vigor, 14,25%)" in reply.text
    assert "2026: 5,30 → 5,03" in reply.text
    assert {c.meeting for c in reply.citations if c.document in ("ata", "comunicado")} == {279}


def test_a_preview_with_long_guidance_still_fits_an_answer(real_corpus):
    for meeting in (247, 259, 268):
        reply = describe_preview(real_corpus, meeting, "pt")
        assert len(reply.text) <= 1850
        assert any(block.kind == "quote" for block in reply.blocks)
