from dataclasses import replace

import pytest

from knowledge.documents.model import Passage
from knowledge.replies.citations import cite, in_context, locate
from knowledge.reply import Table

FIRST = "O reino colheu mais abóboras, e o guarda-chuva ficou em casa por todo o longo verão."
LAST = "Ninguém esperava tamanha fartura."
ATA = f"""<h3>C) Discussão sobre a colheita de abóboras do reino</h3>
<p>15. O parágrafo anterior fala de outra coisa.</p><p>16. {FIRST} Foi bom. {LAST}</p>
<table><tr><td>Índice de preços inventado</td><td>2031</td></tr>
<tr><td>IPCA</td><td>3,1</td></tr></table>"""


@pytest.fixture
def ata(parse):
    return parse(ATA)


def sentence(document, position, index):
    return Passage(document, document.paragraphs[position], index, index + 1)


def test_a_citation_names_its_place_and_links_to_its_words(ata):
    citation = cite(sentence(ata, 1, 0))
    assert (citation.label, citation.tag) == (
        "Ata 900 · C) Discussão sobre a colheita… · §16",
        "A900 §16",
    )
    assert citation.url == (
        "https://www.bcb.gov.br/publicacoes/atascopom/05032031#:~:text="
        "O%20reino%20colheu%20mais%20ab%C3%B3boras%2C,por%20todo%20o%20longo%20ver%C3%A3o."
    )


def test_a_short_sentence_or_row_is_cited_with_its_neighbour(ata):
    assert cite(sentence(ata, 1, 1)).quote == f"{FIRST} Foi bom."
    assert cite(sentence(ata, 2, 1)).quote == "Índice de preços inventado | 2031 IPCA | 3,1"


def test_a_comunicado_links_to_its_page_or_else_to_the_listing(parse):
    html = "<p>Guarda-chuva aberto novamente.</p>"
    known = cite(sentence(parse(html, "comunicado", page_url="https://bcb.example/7"), 0, 0))
    assert known.url == "https://bcb.example/7#:~:text=Guarda%2Dchuva%20aberto%20novamente."
    assert (known.label, known.tag) == ("Comunicado 900 · ¶1", "C900 ¶1")
    assert cite(sentence(parse(html, "comunicado"), 0, 0)).url.endswith("/cronologicos")


def test_an_ata_without_html_links_to_its_pdf_and_the_page_if_known(parse):
    ata = parse(f"1. {LAST}", form="text", pdf_url="https://bcb.example/A900.PDF")
    assert cite(sentence(ata, 0, 0)).url == "https://bcb.example/A900.PDF"
    paged = Passage(ata, replace(ata.paragraphs[0], page=4), 0, 1)
    assert cite(paged).url == "https://bcb.example/A900.PDF#page=4"


def test_context_is_the_neighbours_with_only_the_cited_sentences_in_bold(ata):
    _, before, cited, after = in_context(ata, cite(sentence(ata, 1, 2)))
    assert before.citations[0].paragraph == 15
    assert [(run.style, run.text) for run in cited.runs] == [
        ("plain", f"{FIRST} Foi bom. "),
        ("bold", LAST),
    ]
    assert isinstance(after, Table)


def test_a_citation_is_found_again_after_its_document_is_corrected(ata, parse):
    corrected = parse(f"<p>14. Um parágrafo novo.</p>{ATA}")
    assert locate(corrected, cite(sentence(ata, 1, 2))).text == LAST


def test_a_quote_that_left_the_document_is_shown_alone(ata, parse):
    _, quoted = in_context(parse("<p>1. Outro texto.</p>"), cite(sentence(ata, 1, 2)))
    assert [run.text for run in quoted.runs] == [LAST]
