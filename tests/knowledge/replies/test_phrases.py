import pytest

from knowledge.replies.phrases import describe_phrase
from tests.fakes.prose import corpus_of, document

FILLER = "A safra de grãos veio como se esperava."
CALM = "O momento pede paciência redobrada, diz o Comitê."
CORPUS = corpus_of(
    *(document("ata", m, FILLER, *[CALM] * (m in (1, 3, 4, 5))) for m in range(1, 6)),
    *(document("comunicado", m, FILLER, *[CALM] * (m in (3, 4))) for m in range(1, 6)),
)


def ask(lead, phrase="PACIENCIA redobrada", meetings=(), kinds=(), language="pt"):
    return describe_phrase(CORPUS, phrase, meetings, kinds, language, lead=lead)


def test_a_first_use_gives_the_meeting_its_date_and_the_sentence():
    reply = ask("first")
    assert "ata da 1ª reunião (12/02/2031)" in reply.text.splitlines()[0]
    assert (reply.citations[0].meeting, reply.citations[0].quote) == (1, CALM)


def test_a_last_use_keeps_to_the_kind_asked_for():
    first = ask("last", kinds=["comunicado"]).citations[0]
    assert (first.document, first.meeting) == ("comunicado", 4)


def test_a_count_is_of_documents_by_kind():
    assert "4 atas e 2 comunicados" in ask("count").text.splitlines()[0]
    assert "1 set of minutes." in ask("count", meetings=[1, 2], language="en").text


def test_since_when_is_the_start_of_the_unbroken_run():
    reply = ask("since", CALM, meetings=[5], kinds=["ata"])
    assert reply.citations[0].meeting == 3
    assert "3 atas em sequência" in reply.text
    assert "primeiro uso: ata da 1ª" in reply.text


def test_a_run_that_ended_says_so():
    assert "depois saiu" in ask("since", kinds=["comunicado"]).text


@pytest.mark.parametrize("phrase", ["ciência", "paciência redo", "esperava o momento", ".*", ""])
def test_only_whole_words_of_one_sentence_match(phrase):
    reply = ask("count", phrase)
    assert (reply.status, reply.citations) == ("abstained", [])


def test_meetings_without_documents_abstain():
    assert ask("first", meetings=[9]).status == "abstained"


def test_real_phrases(real_corpus):
    def history(phrase, kind, lead):
        return describe_phrase(real_corpus, phrase, (), [kind], "pt", lead=lead)

    assert history("esmorecimento", "ata", "first").citations[0].meeting == 242
    assert history("bastante prolongado", "comunicado", "last").citations[0].meeting == 275
    assert "aparece em 5 atas" in history("interregno benigno", "ata", "count").text
