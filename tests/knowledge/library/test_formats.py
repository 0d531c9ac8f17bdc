import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.library import formats
from knowledge.library.formats import FileParagraph, UnreadableError, read_file
from knowledge.library.lines import unwrap
from tests.fakes.files import drawn_pdf, encrypted_pdf, printed, word_file

SAID = "A inflação de serviços não cede, e o câmbio “pesa”; é 4,5%."
SAVED = {
    ".txt": f"Cenário\n\n{SAID[:23]}\n{SAID[23:]}\n",
    ".md": f"# Cenário\n\n{SAID[:22]}\n**{SAID[23:26]}**{SAID[26:]} ~~Já cedeu.~~\n",
    ".html": f"<nav>Menu</nav><section><h2>Cenário</h2></section>{SAID.replace(' não', '<br>não')}",
    ".csv": f'Notas da mesa\n\nTema;Comentário\nCenário;"{SAID}"\n;\n',
}


@pytest.mark.parametrize("suffix", SAVED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(suffix, encoding, ending):
    last = read_file(SAVED[suffix].replace("\n", ending).encode(encoding), suffix)[-1]
    assert (last.text, last.heading, last.page) == (SAID, "Cenário", None)


@pytest.mark.parametrize(
    "data",
    [
        "A inflação é alta".encode("cp850"),
        "A inflação é alta".encode("mac_roman"),
        "A inflação é alta".encode("utf-16-le"),
        "A inflação".encode() + " é alta".encode("cp1252"),
    ],
)
def test_an_encoding_that_would_be_misread_is_refused(data):
    with pytest.raises(UnreadableError, match="save it as UTF-8"):
        read_file(data, ".txt")


@given(
    st.lists(
        st.lists(st.sampled_from(["não", "0,5;", '"a|b",', "notas,"]), min_size=1).map(" ".join),
        min_size=1,
    ),
    st.sampled_from(",;\t|"),
    st.booleans(),
)
def test_a_spreadsheet_gives_its_text_column_under_any_separator(notes, separator, dated):
    saved = io.StringIO()
    rows = [["data", "Texto"], *(["01/02", note] for note in notes)]
    csv.writer(saved, delimiter=separator).writerows(row[not dated :] for row in rows)
    found = read_file(saved.getvalue().encode(), ".csv")
    assert [(each.row, each.text) for each in found] == list(enumerate(notes, start=2))


def test_word_is_read_with_its_changes_accepted_and_its_tables_named():
    def cells(*values):
        inner = (f"<w:tc><w:p><w:r><w:t>{value}</w:t></w:r></w:p></w:tc>" for value in values)
        return f"<w:tr>{''.join(inner)}</w:tr>"

    body = (
        '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Selic</w:t></w:r></w:p>'
        "<w:p><w:r><w:t>Termina em </w:t></w:r><w:del><w:r><w:delText>9%</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>8%.</w:t></w:r></w:ins></w:p>"
        f"<w:tbl>{cells('', '2031', '2032')}{cells('IPCA', '', '3,1')}</w:tbl>"
    )
    assert read_file(word_file(body), ".docx")[1:] == [
        FileParagraph("Termina em 8%.", heading="Selic"),
        FileParagraph("IPCA | 2032: 3,1", heading="Selic"),
    ]


def test_a_pdf_keeps_a_sentence_whole_across_pages_and_a_mark_apart_from_its_figure():
    marked = "BT /F 10 Tf 40 700 Td (O dólar vai a 5,30) Tj /F 6 Tf 4 Ts (2) Tj ET"
    pages = [
        printed("Carta mensal 1", "Abrimos o ano com cautela nos prefixados."),
        printed("Carta mensal 2", "Cortaremos a posição, a menos que o fiscal"),
        printed("Carta mensal 3", "melhore. O resto fica como está.") + f" {marked}",
    ]
    assert [(each.page, each.text) for each in read_file(drawn_pdf(*pages), ".pdf")][2:] == [
        (2, "Cortaremos a posição, a menos que o fiscal melhore."),
        (3, "O resto fica como está."),
        (3, "O dólar vai a 5,30²"),
    ]


@given(st.lists(st.from_regex(r"[A-Za-z]{1,9}( [a-z]{1,9}){0,9}[.,]?|", fullmatch=True)))
def test_unwrapping_a_page_loses_no_word(lines):
    page = "\n".join(lines)
    assert " ".join(block.text for block in unwrap([page])).split() == page.split()


@pytest.mark.parametrize(
    ("data", "suffix", "cause"),
    [
        (encrypted_pdf(), ".pdf", "encrypted"),
        (drawn_pdf("0 0 99 99 re f", printed("2")), ".pdf", "scanned"),
        (drawn_pdf(*[""] * 1001), ".pdf", "over 1,000 pages"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), ".docx", "encrypted"),
        (word_file("", padding=9_000), ".docx", "once unzipped"),
        (b"a b " * 999, ".txt", "over 1,000 pages"),
        (b" \n", ".md", "no text"),
        (b"data,taxa\n1,2", ".csv", "no column is named texto"),
        (b"data,texto\n1,sobe 0,5", ".csv", "row 2 has more cells"),
        (b'data,texto\n1,"sobe\n2,cai', ".csv", "quote"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(data, suffix, cause, monkeypatch):
    monkeypatch.setattr(formats, "_MOST_UNZIPPED", 5_000)
    monkeypatch.setattr(formats, "_MOST_CHARACTERS", 3_000)
    with pytest.raises(UnreadableError, match=cause):
        read_file(data, suffix)


def texts_of(data, suffix):
    return [each.text for each in read_file(data, suffix)]


def test_a_figure_under_merged_headings_keeps_its_column():
    table = """<table><tr><td colspan=4>Projeções
        <tr><td rowspan=2>Índice<td colspan=2>Mesa<td>Focus
        <tr><td>2031<td>2032<td>2031
        <tr><td rowspan=2>IPCA<td><td>3,8<td>4,6
        <tr><td colspan=2>4,1<td>4,2</table>"""
    assert texts_of(table.encode(), ".html") == [
        "Projeções",
        "Índice: IPCA | Mesa 2032: 3,8 | Focus 2031: 4,6",
        "Índice: IPCA | Mesa 2031: 4,1 | Mesa 2032: 4,1 | Focus 2031: 4,2",
    ]


@pytest.mark.parametrize(
    ("suffix", "saved"),
    [
        (".md", "Ela ~~não~~ cai a 8,5[^1] no ano."),
        (".html", 'Ela <span style="display:none">não</span> cai a 8,5<a href=#n>[1]</a> no ano.'),
        (
            ".html",
            (
                "<style>.c3{text-decoration:line-through}</style><div title=header>Interno</div>"
                "Ela <span class=c3>não</span> cai a 8,5<a href=#n>1</a> no ano.<a href=#r>↩︎</a>"
            ),
        ),
    ],
)
def test_an_export_loses_what_is_unseen_and_its_note_marks_join_no_figure(suffix, saved):
    assert texts_of(saved.encode(), suffix) == ["Ela cai a 8,5¹ no ano."]


def test_words_hidden_text_is_left_out():
    runs = [("<w:i/>", "Ela "), ("<w:b/><w:vanish/>", "não "), ("", "cai.")]
    body = "".join(f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>" for style, text in runs)
    assert texts_of(word_file(f"<w:p>{body}</w:p>"), ".docx") == ["Ela cai."]


@pytest.mark.parametrize(
    ("stroke", "said"),
    [
        ("73 789 m 93 789 l", "cai"),
        ("73 785 m 93 785 l", "não cai"),
        ("9 789 m 500 789 l", "não cai"),
    ],
    ids=["struck", "underlined", "a rule"],
)
def test_a_pdf_loses_only_the_words_that_are_struck_through(stroke, said):
    page = f"{printed('A Selic não cai em junho, segundo a mesa.')} 0.5 w {stroke} S"
    assert texts_of(drawn_pdf(page), ".pdf") == [f"A Selic {said} em junho, segundo a mesa."]


def test_the_margins_of_a_short_file_join_no_sentence():
    pages = [
        f"Uso interno\n{text}\nPágina {n} de 2" for n, text in ((1, SAID), (2, "O hiato fecha."))
    ]
    assert [block.text for block in unwrap(pages)] == ["Uso interno", SAID, "O hiato fecha."]


def test_a_text_saved_with_a_paragraph_a_line_keeps_its_paragraphs():
    long = " ".join([SAID] * 4)
    assert texts_of(f"{long}\nProjeções\n{long}".encode(), ".txt") == [long, "Projeções", long]
