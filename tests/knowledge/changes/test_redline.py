from collections import Counter
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from knowledge.changes.redline import prose, redline
from knowledge.changes.words import diff_words, spelling, text_in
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
