import pytest

from knowledge.replies.citations import cite
from knowledge.replies.english import in_english
from knowledge.reply import Quote, Reply, Run, note, quote

OIL = "The oil price also fell, which should make gasoline and diesel cheaper."


@pytest.fixture
def cited(sample_corpus):
    def find(words, kind="ata", meeting=6):
        sentences = sample_corpus.document(kind, meeting).sentences()
        return cite(next(passage for passage in sentences if words in passage.text))

    return find


@pytest.fixture
def shown(sample_corpus):
    return lambda *blocks: in_english(Reply(blocks=blocks, language="en"), sample_corpus)


def test_a_quote_is_shown_in_english_and_cited_in_portuguese(shown, cited):
    source = cited("gasolina")
    reply = shown(quote(source), note("Footer"))
    assert reply.text.startswith(f"“{OIL}”")
    assert reply.text.endswith("the linked Portuguese governs.\nFooter")
    assert reply.to_json()["citations"] == [source.to_json() | {"translation": OIL}]


def test_a_whole_paragraph_gets_all_its_sentences(shown, sample_corpus):
    ata = sample_corpus.document("ata", 6)
    (paragraph,) = (p for p in ata.paragraphs if "gasolina" in p.text)
    assert f"iron ore. {OIL}”" in shown(quote(cite(ata.whole(paragraph)))).text


def test_quotes_without_english_stay_and_that_is_said_once(shown, cited):
    sources = [cited("decidiu", "comunicado"), cited("decidiu", meeting=4)]
    reply = shown(*map(quote, sources))
    assert all(source.quote in reply.text for source in sources)
    assert reply.text.count("stay in Portuguese") == 1
    assert "governs" not in reply.text
    assert not any("translation" in each for each in reply.to_json()["citations"])


def test_a_redline_or_a_cut_keeps_its_words_and_the_whole_english_follows(shown, cited):
    new, old = cited("terceiro trimestre"), cited("segundo trimestre", meeting=5)
    runs = (Run(text="…pelo "), Run(text="segundo", style="dropped"), Run(text="terceiro…"))
    marked, english, _ = shown(Quote(runs=runs, citations=(old, new))).blocks
    assert marked.runs == runs
    assert "“Investment fell for the third quarter" in english.runs[0].text
    assert [citation.meeting for citation in english.citations] == [6]


def test_part_of_a_sentence_or_a_portuguese_reply_gets_no_translation(shown, cited, sample_corpus):
    source = cited("gasolina")
    part = source.model_copy(update={"quote": "O preço do petróleo também caiu"})
    assert shown(quote(part)).citations == [part]
    reply = Reply(blocks=(quote(source),))
    assert in_english(reply, sample_corpus) == reply
