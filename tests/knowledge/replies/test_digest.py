import pytest

from knowledge.replies.digest import describe_digest
from knowledge.reply import Line, Quote
from knowledge.sources.snapshot import DocumentId
from tests.fakes.prose import corpus_of, document

RAIN = "As chuvas baratearam a energia elétrica no trimestre."
WAGES = "Os salários sobem mais depressa que a produtividade."
PAUSE = "Alguns membros debateram uma pausa para observar a safra."
STEADY = "O Comitê antevê juros parados por muito tempo ainda."


def digest(corpus, kind, meeting, language="pt"):
    return describe_digest(corpus, DocumentId(kind, meeting), language)


def section(reply, title):
    """The sentences cited first by the quotes under a heading."""
    start = next(n for n, block in enumerate(reply.blocks) if title in block.runs[0].text)
    found = []
    for block in reply.blocks[start + 1 :]:
        if not isinstance(block, Quote):
            break
        found.append(block.citations[0])
    return found


@pytest.mark.parametrize("language", ["pt", "en"])
def test_every_line_but_a_heading_has_a_source(sample_corpus, language):
    for kind, meeting in sample_corpus.documents:
        reply = digest(sample_corpus, kind, meeting, language)
        assert reply.citations[0].meeting == meeting
        assert reply.thread.meetings == (meeting,)
        for block in reply.blocks:
            heading = isinstance(block, Line) and block.runs[0].style == "bold"
            assert block.citations or heading or "Focus" in block.runs[0].text


def test_an_ata_calls_new_only_what_no_earlier_document_had():
    corpus = corpus_of(
        document("comunicado", 1, WAGES),
        document("ata", 1, RAIN),
        document("comunicado", 2, STEADY),
        document("ata", 2, RAIN, WAGES, STEADY, PAUSE),
    )
    assert [citation.quote for citation in section(digest(corpus, "ata", 2), "Novo")] == [PAUSE]


def test_an_ata_that_elaborates_on_its_comunicado_strikes_none_of_its_words():
    longer = "Todos concordaram com juros parados por muito tempo ainda, até a colheita."
    corpus = corpus_of(
        document("ata", 1, RAIN),
        document("comunicado", 2, STEADY),
        document("ata", 2, RAIN, STEADY, longer),
    )
    (quoted,) = (block for block in digest(corpus, "ata", 2).blocks if block.kind == "quote")
    assert "".join(run.text for run in quoted.runs) == longer
    assert {run.style for run in quoted.runs} == {"plain", "added"}


def test_a_missing_document_abstains(sample_corpus):
    assert digest(sample_corpus, "ata", 99).status == "abstained"


def test_comunicado_280_avoids_the_two_ways_to_lose_money(real_corpus):
    text = digest(real_corpus, "comunicado", 280).text
    assert "2027: 3,7 → 3,8" in text
    assert "3,7 → 3,2" not in text
    assert "já em A279 §13" in text
    assert "11/08/2026" in text.splitlines()[-1]


def test_ata_280_shows_what_it_adds_and_the_small_change_of_guidance(real_corpus):
    reply = digest(real_corpus, "ata", 280)
    assert {c.paragraph for c in section(reply, "Novo")} == {5, 6, 14, 15}
    assert 16 in {c.paragraph for c in section(reply, "Mudou a redação")}


def test_comunicado_262_shows_the_split_and_the_guidance_that_left(real_corpus):
    reply = digest(real_corpus, "comunicado", 262)
    assert "5×4" in reply.text.splitlines()[0]
    assert "Dissenso anterior: 256" in reply.text
    assert (261, 9) in {(c.meeting, c.paragraph) for c in section(reply, "Sinalização")}


def test_documents_of_every_era_get_a_short_digest(real_corpus):
    meetings = {28, 33, 46, 51, 52, 76, 200, *range(21, 281, 20)}
    for kind, meeting in real_corpus.documents:
        if meeting in meetings:
            reply = digest(real_corpus, kind, meeting)
            assert reply.citations[0].meeting == meeting
            assert any(isinstance(block, Quote) for block in reply.blocks)
            assert len(reply.text) < 4000
