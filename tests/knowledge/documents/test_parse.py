"""Invented documents, in the markup of each era."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.documents.parse import UnreadableDocumentError
from tests.growth import outgrows_its_input

PROSE = "A colheita de abóboras superou o previsto em todas as regiões do reino. " * 3
TABLE = """<p><b>Tabela 1</b></p><p>Projeções inventadas (%)</p><table>
<tr><th>Índice</th><th>&#160; 2031<br></th><th>3º tri<br>2032</th></tr>
<tr><td>IPCA   livres</td><td>4,1</td><td>3,2</td></tr></table>"""
MODERN_ATA = f"""<h3 class="secao">A) Conjuntura<sup>1</sup></h3>
<p class="paragrafo">1. O câmbio parte de USD/BRL 5,30<sup> 2 </sup> , e sobe. Nada mudou.</p>
<h3 class="secao">D) Decisão</h3><p class="paragrafo">2. Votaram todos.</p>{TABLE}
<h4>Notas de rodapé </h4><hr><p class="notasrodape"><sup>2</sup>Média de dez dias.</p>
<h3>Informações da reunião</h3><table><tr><td><strong>Data:</strong> 5/3/2031</td></tr></table>
<h3>Presentes:</h3><table><tr><td>Diretora Alfa</td></tr></table>"""
OLD_ATA = f"""<DIV><b>Sumário</b></DIV><DIV><a href="#_Toc1">Safra</a></span></DIV>
<b><div>Data:</b> 5/3/2031</div><p>Presentes:<br><b>Membros do Copom</b><br>Diretora Alfa</p>
<div>Os membros do Copom analisaram o que segue. {PROSE}</div>
<div><a name="_Toc1"></a><b>S</b><b>afra</b></div><div>{PROSE}</div>
<div>Clima</div><div>{PROSE}</div><ol><li>Choveu em 1<sup>o</sup> de maio.</li></ol>
<div>Secretária Beta</div><div><b>Glossário</b></div><div><b>a.a.</b> ao ano</div>"""


def outline(document):
    return [(p.role, p.number, p.section, p.text) for p in document.paragraphs if p.searchable]


def test_a_modern_ata_has_sections_printed_numbers_a_table_and_notes(parse):
    ata = parse(MODERN_ATA)
    assert outline(ata) == [
        ("body", 1, "A) Conjuntura¹", "O câmbio parte de USD/BRL 5,30², e sobe. Nada mudou."),
        ("body", 2, "D) Decisão", "Votaram todos."),
        ("table", 1, "Tabela 1", "Projeções inventadas (%)"),
        ("table", 2, "Tabela 1", "Índice | 2031 | 3º tri 2032 IPCA livres | 4,1 | 3,2"),
        ("footnote", 2, "Notas de rodapé", "Média de dez dias."),
    ]
    assert ata.paragraphs[3].rows[1] == ("IPCA livres", "4,1", "3,2")
    assert (ata.paragraphs[-1].role, ata.paragraphs[-1].text) == ("attendance", "Diretora Alfa")


def test_an_old_ata_is_counted_by_position_without_its_summary_attendance_or_glossary(parse):
    ata = parse(OLD_ATA)
    assert outline(ata) == [
        ("body", 1, "Safra", PROSE.strip()),
        ("body", 2, "Clima", PROSE.strip()),
        ("body", 3, "Clima", "Choveu em 1º de maio."),
    ]
    roles = {paragraph.text: paragraph.role for paragraph in ata.paragraphs}
    assert roles["Diretora Alfa"] == "attendance"
    assert roles["Safra"] == roles["Secretária Beta"] == roles["a.a. ao ano"] == "front"


def test_items_go_by_the_printed_number_above_them(parse):
    ata = parse("<p>7. Supõe-se:</p><p>a) chuva;</p><p>8. Fim.</p>")
    assert [p.number for p in ata.paragraphs] == [7, 7, 8]


def test_a_numbered_list_does_not_renumber_an_unnumbered_ata(parse):
    ata = parse("<p>Um.</p><p>Dois.</p><p>1. Item.</p><p>Quatro.</p>")
    assert [(p.number, p.text) for p in ata.paragraphs][2:] == [(3, "1. Item."), (4, "Quatro.")]


def test_a_paragraph_cut_in_mid_sentence_is_mended(parse):
    (paragraph,) = parse(f"<div>1. {PROSE}O saldo foi de</div><div>R$3 bilhões.</div>").paragraphs
    assert paragraph.sentences[-1] == "O saldo foi de R$3 bilhões."


def test_a_comunicado_counts_list_items_and_the_vote_but_not_its_notes(parse):
    html = f"""<p>\u200b<br></p><p><span>Obser</span>va\u200bções&#58;<br><br>Segue a lista.</p>
    <ul><li>Chuva;</li></ul><p>&#160;</p><p>Votaram todos.</p><p>* Média.</p>
    {TABLE}<p><sub>No</sub><sub> cenário, chove.</sub></p>"""
    comunicado = parse(html, "comunicado")
    assert [(p.role, p.number, p.text) for p in comunicado.paragraphs if p.role != "table"] == [
        ("body", 1, "Observações:"),
        ("body", 2, "Segue a lista."),
        ("body", 3, "Chuva;"),
        ("body", 4, "Votaram todos."),
        ("footnote", 1, "* Média."),
        ("footnote", 2, "No cenário, chove."),
    ]


def test_the_body_goes_on_after_a_table_in_its_middle(parse):
    ata = parse(f"<h3>B) Cenários</h3><p>1. Antes.</p>{TABLE}<p>2. Depois.</p>")
    assert outline(ata)[-1] == ("body", 2, "B) Cenários", "Depois.")


def test_a_comunicados_vote_is_body_even_below_a_table(parse):
    comunicado = parse(f"<p>Antes.</p>{TABLE}<p>Votaram todos.</p>", "comunicado")
    assert outline(comunicado)[-1] == ("body", 2, "", "Votaram todos.")


def test_a_paragraph_in_bold_is_not_a_heading(parse):
    ata = parse(f"<p><b>1. Decidiu-se esperar.</b></p><p>2. {PROSE}</p>")
    assert outline(ata)[0] == ("body", 1, "", "Decidiu-se esperar.")


def test_a_bold_tag_left_open_does_not_make_headings_of_the_text(parse):
    ata = parse(OLD_ATA.replace("<b>Membros do Copom</b>", "<b>Membros do Copom</strong>"))
    assert outline(ata) == outline(parse(OLD_ATA))


def test_scripts_and_styles_are_not_text(parse):
    ata = parse("<style>p {color: red}</style><p>Texto.<script>alert(1)</script></p>")
    assert [p.text for p in ata.paragraphs] == ["Texto."]


@pytest.mark.parametrize(
    ("body", "form", "reason"),
    [
        (b"", "html", "no paragraph"),
        (b"<h3>A) Vazio</h3>", "html", "no paragraph"),
        (b"\xff\xfe", "text", "not UTF-8"),
        (b"%PDF-1.7 cut short", "pdf", "not a readable PDF"),
    ],
)
def test_an_unreadable_body_is_an_error_that_names_the_document(parse, body, form, reason):
    with pytest.raises(UnreadableDocumentError, match=f"ata of meeting 900 .*{reason}"):
        parse(body, form=form)


MARKUP = "<p>|</p>|<br>|<table>|</table>|<tr>|<td>|</td>|<b>|</b>|<sup>|</sup>|<h3>|<!--|&#0;"
LAYOUT = "1.|2.|1|2|A)|Texto.|texto|3,1|*|,| |\n|Presentes:|Data:|Tabela 1\n|900ª Reunião\n"
PIECES = st.sampled_from(f"{MARKUP}|{LAYOUT}".split("|"))


@pytest.mark.parametrize("form", ["html", "text"])
@given(pieces=st.lists(PIECES | st.text(max_size=3), max_size=40))
def test_any_input_parses_into_well_formed_paragraphs_or_is_refused(parse, form, pieces):
    try:
        document = parse("".join(["1. Início.\n", *pieces]), form=form)
    except UnreadableDocumentError:
        return
    for position, paragraph in enumerate(document.paragraphs):
        assert paragraph.position == position
        assert paragraph.sentences
        assert all(paragraph.sentences)


@pytest.mark.parametrize("form", ["html", "text"])
@pytest.mark.parametrize("unit", ["<b>", "a. A", "1 A.\n", "<p>a de", ". A) B", "1\n", "<a "])
def test_long_repetitive_input_parses_in_linear_time(parse, form, unit):
    assert not outgrows_its_input(lambda n: parse("1. Início.\n" + unit * n, form=form), 20_000)


def test_an_ata_that_is_a_list_is_numbered_as_a_browser_numbers_it(parse):
    items = f"<li>{PROSE}</li>" * 2
    body = f"""<ol start="0"><li style="list-style: none"><b>Safra</b></li>{items}
    <ol type="a"><li>{PROSE}</li></ol>{items}</ol><ol start="9">{items}</ol>"""
    assert [p.number for p in parse(body).paragraphs] == [1, 2, 2, 3, 4, 9, 10]


def test_a_list_in_a_comunicado_does_not_renumber_it(parse):
    body = f"<p>{PROSE}</p><ol><li>{PROSE}</li><li>{PROSE}</li></ol><p>{PROSE}</p>"
    assert [p.number for p in parse(body, "comunicado").paragraphs] == [1, 2, 3, 4]


def test_the_sections_of_an_annex_carry_its_title(parse):
    annex = "SUMÁRIO DOS DADOS ANALISADOS PELO COPOM"
    body = f"<h3>Safra</h3><p>{PROSE}</p><div>{annex}</div><h3>Clima</h3><p>{PROSE}</p>"
    assert [p.section for p in parse(body).paragraphs] == ["Safra", f"{annex} · Clima"]


def test_the_quotation_marks_around_a_whole_comunicado_are_no_part_of_it(parse):
    body = '<p>" Choveu, e a bandeira é "verde". </p><p>Todos viram. " .</p>'
    texts = [p.text for p in parse(body, "comunicado").paragraphs]
    assert texts == ['Choveu, e a bandeira é "verde".', "Todos viram."]
