"""Every real document, checked against its source by rules that share no code with the parser."""

import html
import re
import unicodedata
from dataclasses import replace

import pytest

from knowledge.documents.parse import parse_document
from knowledge.documents.sentences import unmarked
from knowledge.replies.citations import cite, locate


@pytest.fixture(scope="module")
def documents(real_corpus):
    return real_corpus.documents


def letters(text):
    """Letters, digits and decimal commas: spacing and punctuation don't count."""
    return re.sub(r"[^a-z0-9,]|(?<!\d),|,(?!\d)", "", unicodedata.normalize("NFKD", text.lower()))


@pytest.fixture(scope="module")
def sources(real_snapshot):
    """Each source's letters with all its footnote marks, and with none."""

    def forms(marked):
        both = dict.fromkeys([marked, re.sub(r"(?is)<sup.*?</sup>", "", marked)])
        return [letters(html.unescape(re.sub(r"<[^>]*>", "", form))) for form in both]

    return {key: forms(raw.body.decode()) for key, raw in real_snapshot.documents.items()}


def outline(document, *roles):
    kept = (p for p in document.paragraphs if p.role in roles)
    return [(p.role, p.number, p.section, p.sentences, p.rows) for p in kept]


def test_every_paragraph_and_sentence_is_verbatim(sources, documents):
    assert len(documents) >= 495
    for key, document in documents.items():
        forms = sources[key]
        for paragraph in document.paragraphs:
            parts = [letters(sentence) for sentence in paragraph.sentences]
            assert letters(paragraph.text) == "".join(parts), key
            assert any("".join(parts) in form for form in forms), (key, paragraph.number)


def test_nothing_is_left_out_but_headings_and_numbers(sources, documents):
    def words(text):
        return re.sub(r"[\d,]", "", text)

    for key, document in documents.items():
        rest = words(sources[key][0])
        sections = {p.section for p in document.paragraphs}
        headings = {words(letters(h)) for s in sections for h in (s, s.split(" · ")[-1])}
        for paragraph in document.paragraphs:
            text = words(letters(paragraph.text))
            start = rest.index(text)
            assert rest[:start] in {"", *headings}, (key, paragraph.position)
            rest = rest[start + len(text) :]
        assert not rest, key


def test_body_numbers_start_at_one_and_never_skip(documents):
    for key, document in documents.items():
        # Ata 34 ends with a note that has a list, and so numbers, of its own.
        body = (p for p in document.paragraphs if not p.section.startswith("Nota explicativa"))
        numbers = [p.number for p in body if p.role == "body"]
        assert list(dict.fromkeys(numbers)) == list(range(1, numbers[-1] + 1)), key


def test_atas_from_200_have_their_four_lettered_sections(documents):
    for (kind, meeting), document in documents.items():
        if kind == "ata" and meeting >= 200:
            sections = dict.fromkeys(p.section[:2] for p in document.paragraphs if p.role == "body")
            assert list(sections) == ["A)", "B)", "C)", "D)"], meeting


def test_attendance_is_found_and_kept_out_of_search(real_snapshot, documents):
    for key, document in documents.items():
        if key.kind == "ata" and real_snapshot.documents[key].format == "html":
            assert any(p.role == "attendance" for p in document.paragraphs), key
            assert not any("Assessor de Imprensa" in s.text for s in document.sentences()), key


@pytest.mark.parametrize(("meeting", "number"), [(262, 10), (280, 9)])
def test_a_comunicados_vote_has_the_number_that_a_reader_counts(documents, meeting, number):
    last = [p for p in documents["comunicado", meeting].paragraphs if p.role == "body"][-1]
    assert (last.number, last.text.split()[0]) == (number, "Votaram")


def test_every_recent_citation_stands_alone_and_leads_back_to_its_sentences(documents):
    for document in (d for d in documents.values() if d.meeting >= 200):
        for citation in map(cite, document.sentences()):
            assert len(letters(citation.quote)) >= 20, citation.tag
            assert locate(document, citation).text == citation.quote


@pytest.mark.parametrize("meeting", [248, 266, 267])
def test_a_pdf_gives_what_the_html_gives(real_folder, real_snapshot, documents, meeting):
    body = (real_folder / "pdf-samples" / f"{meeting}.pdf").read_bytes()
    pdf = parse_document(replace(real_snapshot.documents["ata", meeting], format="pdf", body=body))
    roles = ("body", "table", "footnote")
    assert outline(pdf, *roles) == outline(documents["ata", meeting], *roles)
    pages = [p.page for p in pdf.paragraphs if p.role == "body"]
    assert pages == sorted(pages)
    assert pages[0] == 3 < pages[-1]
    assert cite(next(pdf.sentences())).url.endswith(".pdf#page=3")


@pytest.mark.parametrize("meeting", [200, 210, 231])
def test_uncleaned_text_gives_what_the_clean_gives(real_folder, real_snapshot, documents, meeting):
    body = (real_folder / "pdf-samples" / f"{meeting}.extracted.txt").read_bytes()
    uncleaned = parse_document(replace(real_snapshot.documents["ata", meeting], body=body))
    # The clean text has lost its notes, and most of their marks.
    read, clean = (str(outline(d, "body")) for d in (uncleaned, documents["ata", meeting]))
    assert unmarked(read) == unmarked(clean)


def test_ata_92_is_numbered_as_its_page_is(documents):
    (dissent,) = (p for p in documents["ata", 92].paragraphs if p.text.startswith("Um membro"))
    assert dissent.number == 22


def test_the_annex_of_data_is_apart_from_the_discussion(documents):
    for meeting in range(82, 181):
        body = [p for p in documents["ata", meeting].paragraphs if p.role == "body"]
        annexed = [p.section.lower().startswith("sumário dos dados") for p in body]
        assert annexed == sorted(annexed), meeting
        assert "voltar" in body[annexed.index(True) - 1].text, meeting  # "voltará a se reunir"


def test_every_footnote_since_232_has_its_mark(documents):
    for document in (d for d in documents.values() if d.kind == "ata" and d.meeting >= 232):
        text = " ".join(f"{p.section} {p.text}" for p in document.paragraphs)
        marks = {unicodedata.digit(mark) for mark in re.findall("[¹²³⁴⁵⁶⁷⁸⁹]", text)}
        notes = {p.number for p in document.paragraphs if p.section.startswith("Notas")}
        assert marks == notes, document.meeting
