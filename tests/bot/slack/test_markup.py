import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.slack.markup import first_meeting, typed_text

TWO_LINKS = "https://a.example/#:%7E:text=a 278 https://b.example/#:%7E:b"


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<@UBOT>\u00a0e o  fiscal?\n", "e o fiscal?"),
        ("<!here> <@U1|ana> <#C1|juros> ata 279", "ata 279"),
        (
            "ver <https://example.org/a|a ata> e <https://example.org>",
            "ver a ata https://example.org/a e https://example.org",
        ),
        ("<!date^1781654400^{date_num}|2026-06-17>", "2026-06-17"),
        ("P&amp;L &lt; 0 &amp;lt; &copy;", "P&L < 0 &lt; &copy;"),
        ("a ata *279* e `última` em _junho_", "a ata 279 e última em junho"),
        ("2*3*4 e snake_case_name", "2*3*4 e snake_case_name"),
        ("meio \ud83d", "meio ?"),
        ("e o fiscal? :pray::skin-tone-3: :+1: :100:", "e o fiscal?"),
        ("às 18:30:00, ata: 279", "às 18:30:00, ata: 279"),
        ("a decisão da ~279~ 278, *~não a 277~*", "a decisão da 278,"),
        ("de ~3% a ~4%", "de ~3% a ~4%"),
        ("<https://a.example/#:~:text=a> 278 <https://b.example/#:~:b>", TWO_LINKS),
        ("<http://a.example|a.example> _*ata*_ ```279```", "http://a.example ata 279"),
    ],
    ids=range(14),
)
def test_slacks_markup_is_undone(sent, typed):
    assert typed_text(sent) == typed


@given(st.lists(st.text("<>&@|;ampltg!", min_size=1)).map(" ".join))
def test_what_slack_escaped_comes_back_as_it_was_typed(typed):
    sent = typed.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert typed_text(sent) == typed


@pytest.mark.parametrize("unit", ["<", "<a", " *a", "&", "_ ", " ~a*", ":1", " ~ "])
def test_unclosed_markup_takes_linear_time(unit):
    started = time.thread_time()
    typed_text(unit * 50_000)
    assert time.thread_time() - started < 1


@pytest.mark.parametrize(
    ("forwarded", "meeting"),
    [
        ("Copom 262 · 08/05/2024: corte de 25 pb. No Copom 261, 50.", 262),
        ("Saiu a ata nº 99.", 99),
        ("Na 262ª reunião houve dissenso", 262),
        ("“Uma frase.” [A262 §17; A261 §3]", 262),
        ("Copom 50 pb, Copom 10,50%, reunião 8 de maio, ata 14/05, Copom 2024", None),
    ],
)
def test_a_forwarded_message_is_about_the_first_meeting_that_it_names(forwarded, meeting):
    assert first_meeting(forwarded) == meeting
