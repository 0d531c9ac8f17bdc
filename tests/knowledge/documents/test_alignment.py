import random
import re

import pytest

from knowledge.documents.alignment import align
from knowledge.documents.model import Passage
from knowledge.documents.sentences import split_sentences
from knowledge.sources.files import read_printed


@pytest.fixture(scope="module")
def ata(sample_corpus):
    return sample_corpus.document("ata", 6)


@pytest.fixture(scope="module")
def minutes(sample_snapshot):
    return sample_snapshot.english[6]


def paired(ata, minutes):
    return {
        Passage(ata, ata.paragraphs[position], start, stop).text: english
        for position, start, stop, english in align(ata, minutes)
    }


def body(ata):
    return [passage for passage in ata.sentences() if passage.paragraph.role == "body"]


def english_of(pairs, word):
    return next((english for text, english in pairs.items() if word in text), None)


def test_every_sentence_pairs_without_notes_marks_or_running_heads(ata, minutes):
    pairs = paired(ata, minutes)
    assert list(pairs) == [passage.text for passage in body(ata)]
    assert "USD/BRL 4.40 and then" in english_of(pairs, "R$4,40")
    assert english_of(pairs, "riscos de alta").endswith("depreciation of the exchange rate.")
    assert not re.search("invented|COPOM|bcb.gov", " ".join(pairs.values()))


def test_a_sentence_whose_figure_differs_has_no_english(ata, minutes):
    pairs = paired(ata, minutes.replace("8.50", "8.25"))
    assert english_of(pairs, "8,50%") is None
    assert english_of(pairs, "suavizar").startswith("The decision also seeks")


def test_two_sentences_for_one_pair_as_a_whole(ata, minutes):
    split = paired(ata, minutes.replace("fell, which should", "fell. This should"))
    assert english_of(split, "gasolina").startswith("The oil price also fell. This should")
    joined = paired(ata, minutes.replace("ore. The", "ore, and the"))
    assert english_of(joined, "gasolina") == english_of(joined, "China") is not None


def test_another_meetings_minutes_or_a_slipped_numbering_pair_nothing_wrongly(
    ata, minutes, sample_snapshot
):
    assert align(ata, sample_snapshot.english[5]) == []
    slipped = minutes.replace("\n5. ", "\n").replace("\n6. ", "\n5. ")
    assert paired(ata, slipped).items() < paired(ata, minutes).items()


@pytest.mark.parametrize("seed", range(25))
def test_a_sentence_missing_from_the_english_leaves_no_other_wrongly_paired(ata, minutes, seed):
    right = paired(ata, minutes)
    gone = random.Random(seed).choice(list(right.values()))
    words = r"\s+".join(map(re.escape, gone.split()))
    assert paired(ata, re.sub(words, "", minutes)).items() <= right.items()


def test_nearly_all_the_real_sentences_pair(real_corpus):
    sentences = [p for m in range(200, 272, 4) for p in body(real_corpus.document("ata", m))]
    english = [real_corpus.english(passage) for passage in sentences]
    assert sum(map(bool, english)) >= 0.95 * len(sentences)
    assert max(len(split_sentences(text)) for text in english if text) <= 3


@pytest.mark.parametrize("meeting", [228, 248, 265])
def test_a_real_pdf_pairs_as_its_text_does(real_folder, real_snapshot, real_corpus, meeting):
    ata = real_corpus.document("ata", meeting)
    from_pdf = paired(ata, read_printed(real_folder / f"pdf-samples/english-{meeting}.pdf"))
    from_text = paired(ata, real_snapshot.english[meeting])
    assert len(from_pdf.items() & from_text.items()) >= 0.95 * len(from_text)
