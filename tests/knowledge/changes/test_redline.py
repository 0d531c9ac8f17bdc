from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.changes.redline import prose, redline
from knowledge.changes.tables import marked_tables
from knowledge.changes.words import diff_words, spelling, text_in
from knowledge.documents.model import Paragraph
from knowledge.reply import Line, plain_text
from tests.fakes.prose import document

WORDS = [
    "juros",
    "não",
    "de",
    "meta",
    "3,5%",
    "ciclo,",
    "(i)",
    "“alta”",
    "a.a.",
    "eleva-se",
    "ritmo",
]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join)
texts = st.lists(st.lists(sentences, min_size=1, max_size=3).map(tuple), max_size=5)

CUTS = "O Comitê antevê cortes de igual tamanho nas próximas reuniões."
CUT = "O Comitê antevê cortes de igual tamanho na próxima reunião."
RAIN = "As chuvas baratearam a energia elétrica no trimestre."
WAGES = "Os salários sobem mais depressa que a produtividade."


def changes(old, new):
    return redline(document("ata", 1, *old), document("ata", 2, *new))


def marks(old, new):
    return [(run.style, run.text) for run in diff_words(old, new) if run.style != "plain"]


def patched(old_sentence, runs):
    """Apply the edits to the old words, taking nothing but insertions from the redline."""
    remaining, result = list(spelling(old_sentence)), []
    for run in runs:
        words = list(spelling(run.text))
        if run.style == "added":
            result += words
            continue
        taken, remaining = remaining[: len(words)], remaining[len(words) :]
        assert taken == words
        result += taken if run.style == "plain" else []
    assert not remaining
    return tuple(result)


def sentences_of(passage):
    return [replace(passage, start=n, stop=n + 1) for n in range(passage.start, passage.stop)]


def assert_rebuilds(old, new):
    rebuilt, consumed = [], []
    for change in redline(old, new):
        source = change.passage if change.kind == "dropped" else change.before
        consumed += sentences_of(source) if source else []
        rebuilt += patched(source.text if source else "", change.runs)
    assert Counter(consumed) == Counter(prose(old))
    assert rebuilt == [word for passage in prose(new) for word in spelling(passage.text)]


@given(texts, texts)
def test_the_old_text_plus_the_redline_gives_the_new_text(old, new):
    assert_rebuilds(document("ata", 1, *old), document("ata", 2, *new))


def test_real_redlines_rebuild_their_documents(real_corpus):
    for meeting in (*range(47, 280, 29), *range(270, 281)):
        pairs = zip(*map(real_corpus.documents_of, (meeting - 1, meeting)), strict=True)
        for old, new in pairs:
            assert_rebuilds(old, new)


@given(st.text(), st.text())
def test_a_word_diff_holds_both_sentences(old, new):
    runs = diff_words(old, new)
    assert spelling(text_in(runs, "plain", "dropped")) == spelling(old)
    assert spelling(text_in(runs, "plain", "added")) == spelling(new)


def test_sentences_are_aligned_by_text_wherever_they_moved():
    found = changes([RAIN, CUTS], [CUT, WAGES, RAIN])
    assert [change.kind for change in found] == ["reworded", "added", "kept"]
    assert found[0].before.text == CUTS


def test_a_dropped_sentence_follows_its_old_neighbour():
    found = changes([RAIN, WAGES, CUT], [RAIN, CUT])
    assert [change.kind for change in found] == ["kept", "dropped", "kept"]


def test_one_word_in_a_long_sentence_is_a_change():
    tail = ", ".join([RAIN, WAGES] * 5)
    (change,) = changes([f"Antevê cortes: {tail}"], [f"Não antevê cortes: {tail}"])
    assert (change.kind, change.entered) == ("reworded", {"nao"})


def test_a_sentence_split_in_two_shows_only_the_words_that_changed():
    whole = "O Comitê antevê cortes nas próximas reuniões e julga esse ritmo prudente e adequado."
    halves = "O Comitê antevê cortes na próxima reunião.", "Julga esse ritmo prudente e adequado."
    (change,) = changes([whole], [halves])
    assert (change.entered, change.left) == ({"proxima", "reuniao"}, {"proximas", "reunioes"})


def test_typography_is_no_change():
    (change,) = changes(["A bandeira é “verde” – por ora."], ['A bandeira é  "verde" - por ora.'])
    assert change.kind == "kept"


def test_a_number_is_one_word():
    assert marks("Parte de 5,10 hoje.", "Parte de 5,15 hoje.") == [
        ("dropped", "5,10"),
        ("added", "5,15"),
    ]


def test_edits_around_a_lone_preposition_read_as_one():
    assert marks("Vê alta de preços hoje.", "Vê queda de juros hoje.") == [
        ("dropped", "alta de preços"),
        ("added", "queda de juros"),
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [("R$3,25/US$", "R$3,30/US$"), ("R$/US$ 3,60", "R$/US$ 3,70"), ("-4,0%", "4,0 %")],
)
def test_a_figure_stays_whole_with_its_sign_and_unit(old, new):
    assert marks(f"Parte de {old} hoje.", f"Parte de {new} hoje.") == [
        ("dropped", old),
        ("added", new),
    ]


def test_the_spacing_inside_a_figure_is_no_change():
    assert marks("Parte de R$5,10/US$.", "Parte de R$ 5,10 /US$.") == []


def test_the_decision_pairs_with_the_decision_in_whatever_words():
    old = "Depois de ouvir os bancos sobre a safra, o Copom decidiu manter a taxa Selic em 9% a.a."
    new = "O Comitê resolveu elevar os juros básicos, a Selic, para 9,50%, e vê nisso um bom freio."
    (change,) = changes([old], [new])
    assert (change.kind, change.before.text) == ("reworded", old)


def test_table_cells_are_compared_by_period_though_the_columns_rolled():
    def with_table(meeting, *rows):
        unit = Paragraph(0, 1, "Tabela 1", "table", ("Variação (%)",))
        table = Paragraph(1, 2, "Tabela 1", "table", tuple(map(" | ".join, rows)), rows)
        return replace(document("ata", meeting), paragraphs=(unit, table))

    old = with_table(1, ("Índice", "2031", "4º tri 2032"), ("IPCA", "5,0", "3,7"))
    new = with_table(2, ("Índice", "2031", "2032", "1º tri 2033"), ("IPCA", "5,0", "3,8", "3,2"))
    (table,) = marked_tables(old, new)
    assert table.captions == ("Variação (%)",)
    cells = [plain_text(Line(runs=cell)).strip() for cell in table.rows[1]]
    assert cells == ["IPCA", "5,0", "[-3,7-] [+3,8+]", "[+3,2+]"]


def test_a_footnote_mark_that_is_renumbered_moved_or_new_is_no_change():
    old, new = (
        "O câmbio parte de R$5,10/US$², diz o Copom.",
        "O câmbio¹ parte de R$5,10/US$³, diz o Copom.⁴",
    )
    assert spelling(old) == spelling(new)
    assert [(run.text, run.style) for run in diff_words(old, new)] == [(new, "plain")]
