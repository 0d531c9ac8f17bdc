"""Invented atas as text comes out of their PDFs."""

from knowledge.documents.printed import read_pages

HEAD = "Banco Central do Brasil \n900ª Reunião do Copom \n \n3 \n"
TWO_COLUMNS = f"""Notas da 900ª Reunião do
Comitê
{HEAD}Presentes:
Diretora Alfa
{HEAD}A)
Conjuntura
do reino1

1.  O câmbio parte de 5,302, como no
parágrafo
7. Nada mudou no ano-
calendário de 2031.
1 Primeira nota.
2 Segunda nota, que
2.  A safra cresceu.
continua na outra coluna.
3.  A chuva
{HEAD}voltou. B) Riscos
4.  Há riscos.
"""


def test_running_heads_and_notes_do_not_interrupt_a_paragraph(parse):
    ata = parse(TWO_COLUMNS, form="text")
    first = "O câmbio parte de 5,30², como no parágrafo 7. Nada mudou no ano-calendário de 2031."
    assert [(p.role, p.number, p.section, p.text) for p in ata.paragraphs if p.searchable] == [
        ("body", 1, "A) Conjuntura do reino¹", first),
        ("body", 2, "A) Conjuntura do reino¹", "A safra cresceu."),
        ("body", 3, "A) Conjuntura do reino¹", "A chuva voltou."),
        ("body", 4, "B) Riscos", "Há riscos."),
        ("footnote", 1, "Notas de rodapé", "Primeira nota."),
        ("footnote", 2, "Notas de rodapé", "Segunda nota, que continua na outra coluna."),
    ]
    assert [p.text for p in ata.paragraphs if p.role == "attendance"][-1] == "Diretora Alfa"


def test_a_figure_that_ends_like_a_mark_is_left_alone():
    page = "1. Foi de 3,1% a 3,121% em 2031, ou R$5,21, diz o PIB1.\n1 Nota."
    assert (
        read_pages([(1, page)])[0].text == "1. Foi de 3,1% a 3,121% em 2031, ou R$5,21, diz o PIB¹."
    )


def test_a_mark_whose_note_is_missing_is_raised():
    assert read_pages([(None, "1. A R$4,10/US$2 , cai.")])[0].text == "1. A R$4,10/US$², cai."


def test_a_block_keeps_the_page_where_it_starts():
    blocks = read_pages([(3, "1. Começa aqui"), (4, "e acaba aqui.\n2. Outro.")])
    assert [(block.page, block.text) for block in blocks] == [
        (3, "1. Começa aqui e acaba aqui."),
        (4, "2. Outro."),
    ]


def test_a_table_is_read_into_cells():
    page = "Tabela 1\nTítulo\nÍndice de preços 2031 2º tri 2032\nIPCA livres 4,5 -0,4\nUma nota."
    *_, table, note = read_pages([(6, page)])
    assert table.rows == (
        ("Índice de preços", "2031", "2º tri 2032"),
        ("IPCA livres", "4,5", "-0,4"),
    )
    assert (note.kind, note.text) == ("note", "Uma nota.")


def pdf_of(*pages):
    """The least that PDFium opens; it rebuilds the missing index of objects."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        drawing = "BT /F 12 Tf 14 TL 50 700 Td " + "".join(f"({line})' " for line in lines) + "ET"
        objects += [
            (
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects) + 2} 0 R"
                f"/Resources<</Font<</F {font}>>>>>>"
            ),
            f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")


def test_a_pdf_is_read_with_its_pages_hyphens_and_accents(parse):
    pages = ["Capa"], ["1. Choveu àquela hora no ano-", "calendário de 2031."], ["2. Fim."]
    ata = parse(pdf_of(*pages), form="pdf")
    assert [(p.page, p.role, p.text) for p in ata.paragraphs] == [
        (1, "front", "Capa"),
        (2, "body", "Choveu àquela hora no ano-calendário de 2031."),
        (3, "body", "Fim."),
    ]
