import pytest

from knowledge.changes.theme_map import theme_map
from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.index.terms import terms
from tests.fakes.meetings import corpus_of

USUAL = [
    "O desemprego caiu e os salários subiram em todas as regiões.",
    "A política fiscal elevou a dívida pública.",
    "O cenário externo segue incerto para os emergentes.",
    "O crédito bancário encolheu e a inadimplência subiu.",
]
JOBS = "Há menos gente procurando vaga, e os trabalhadores ganham mais."
ERUPTION = [
    "A erupção cobriu de cinzas as cidades vizinhas.",
    "A lava da erupção destruiu estradas e pontes.",
    "O vulcão segue ativo, e a erupção lança fumaça.",
]


class Embedded:
    """As much of a generation as the map reads, with the real embedding model."""

    def __init__(self, corpus: Corpus, encoders):
        self.corpus, self.index, self._encoders = corpus, self, encoders
        self.frequencies = dict.fromkeys(terms(" ".join(ERUPTION)), 3)

    def sentence_vectors(self, document: Document):
        texts = [sentence.text for sentence in document.sentences()]
        return self._encoders.embed_sentences(texts) if self._encoders else None


@pytest.fixture(scope="module")
def corpus():
    documents = {("ata", meeting): USUAL for meeting in range(1, 9)}
    return corpus_of(documents | {("ata", 9): [*USUAL, JOBS, *ERUPTION]})


def themes_by_text(mapped):
    return {p.text: [theme.key for theme in shares] for p, shares in mapped.sentences.items()}


def test_vectors_tag_what_words_do_not_and_the_rest_is_a_new_subject(corpus, encoders):
    mapped = theme_map(Embedded(corpus, encoders))
    assert themes_by_text(mapped)[JOBS] == ["labour"]
    (subject,) = mapped.new_subjects
    assert (subject.names, [p.text for p in subject.passages]) == (("erupção",), ERUPTION)


def test_before_any_vector_words_still_tag(corpus):
    tags = themes_by_text(theme_map(Embedded(corpus, None)))
    assert (tags[USUAL[1]], tags[JOBS]) == (["fiscal"], [])
