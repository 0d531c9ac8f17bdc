"""A file's bytes into paragraphs, whatever program saved it."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import pypdfium2

from knowledge.documents.blocks import TextBlock, raised, row_text, tidy
from knowledge.errors import CopomError
from knowledge.library.exports import read_export
from knowledge.library.lines import unwrap
from knowledge.sources.files import encoding_of
from knowledge.sources.pdf import page_texts
from knowledge.text import fold

MOST_PAGES = 1000
_MOST_CHARACTERS = MOST_PAGES * 5000  # the same limit, for a format that has no pages
_MOST_UNZIPPED = 300 * 2**20
_FEWEST_LETTERS_A_PAGE = 20  # a scan may bear a stamp or a page number
# What DOS's and the old Mac's accents, or stray UTF-8, look like when they are read as Windows's.
_GARBLED = re.compile(r"[^\W\d_][‚ƒ„†‡ˆ‰Š‹ŒŽ˜›œžŸ¡¢£Æ]|Ã[¡-º]")
_HIDDEN_RUN = re.compile(rb"<w:r(?: [^<>]*)?><w:rPr>(?:<[^<>]*/>)*?<w:vanish/>.*?</w:r>", re.DOTALL)
_MARKDOWN_NOTE = re.compile(r"\[\^(\d+)\]:?")
_TEXT_COLUMN = re.compile(
    r"(?:texto?|conteudo|content|corpo|body|not[ae]|comentario|comment|resumo|summary|trecho"
    r"|(?:anota|observa|descri)c(?:ao|oe)|description|mensage[mn]|message)s?(?:[ _-]\w+){0,2}"
)
_HEADER_WITHIN = 20  # rows
_LONGEST_HEADING = 160


class UnreadableError(CopomError):
    """Its message is the cause, as `status` gives it after the file's name."""


class FileParagraph(NamedTuple):
    """A paragraph or a row, and where it stands."""

    text: str
    page: int | None = None
    heading: str = ""  # or, of a spreadsheet's row, its other cells
    row: int | None = None


def read_file(data: bytes, suffix: str) -> list[FileParagraph]:
    excerpts = [each for each in FORMATS[suffix](data) if each.text]
    _check_length(sum(len(each.text) for each in excerpts))
    if not excerpts:
        raise UnreadableError("it holds no text")
    return excerpts


def _check_length(characters: int) -> None:
    if characters > _MOST_CHARACTERS:
        raise UnreadableError(f"over {MOST_PAGES:,} pages of text: split it")


def _pdf(data: bytes) -> Iterator[FileParagraph]:
    try:
        with pypdfium2.PdfDocument(data) as document:
            length = len(document)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UnreadableError("encrypted: save a copy without the password") from None
        raise
    if length > MOST_PAGES:
        raise UnreadableError(f"over {MOST_PAGES:,} pages: split it")
    pages = page_texts(data, as_seen=True)
    if pages is None:
        raise ValueError("a page can't be opened")
    if all(sum(map(str.isalpha, page)) < _FEWEST_LETTERS_A_PAGE for page in pages):
        raise UnreadableError("scanned, with no text in it: run it through OCR")
    return _under_headings(unwrap(pages))


def _word(data: bytes) -> Iterator[FileParagraph]:
    import mammoth

    if data.startswith(b"\xd0\xcf\x11\xe0"):  # the container of both
        raise UnreadableError("encrypted, or an old .doc: save it as .docx, without a password")
    visible = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(visible, "w") as copy:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNZIPPED:
            raise UnreadableError(f"over {_MOST_UNZIPPED >> 20} MB once unzipped: split it")
        for name in archive.namelist():
            if name.endswith((".xml", ".rels")):  # mammoth would take hidden text for any other
                copy.writestr(name, _HIDDEN_RUN.sub(b"", archive.read(name)))
    converted = mammoth.convert_to_html(
        visible,
        style_map="p.Title => h1:fresh\np[style-name='Title'] => h1:fresh",
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    )
    return _laid_out(converted.value)


def _markdown(data: bytes) -> Iterator[FileParagraph]:
    from markdown_it import MarkdownIt

    text = _MARKDOWN_NOTE.sub(lambda mark: raised(mark[1]), _prose(data))
    return _laid_out(MarkdownIt().enable(["table", "strikethrough"]).render(text))


def _html(data: bytes) -> Iterator[FileParagraph]:
    return _laid_out(_decoded(data))


def _plain(data: bytes) -> Iterator[FileParagraph]:
    pages = _prose(data).split("\f")
    excerpts = _under_headings(unwrap(pages))
    return excerpts if len(pages) > 1 else (each._replace(page=None) for each in excerpts)


def _spreadsheet(data: bytes) -> list[FileParagraph]:
    text = _prose(data)
    csv.field_size_limit(_MOST_CHARACTERS)
    fault = ""
    for delimiter, start, header in _headers(text):
        reader = csv.reader(
            io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        try:
            rows = list(enumerate(reader, start=1))[start:]
        except csv.Error:
            fault = fault or f"a quote is out of place or left open, by line {reader.line_num}"
            continue
        overflows = any if header[1:] else len  # under one column, even a last comma is text
        if wide := next((number for number, row in rows if overflows(row[len(header) :])), None):
            fault = fault or f"row {wide} has more cells than the header: put its text in quotes"
            continue
        columns = _text_columns(header)
        return [each for number, row in rows for each in _row(number, row, columns)]
    raise UnreadableError(fault or "no column is named texto, nota, comentário or the like")


def _headers(text: str) -> list[tuple[str, int, list[str]]]:
    """The first row that names a text column, after its number, under each delimiter that fits."""
    found = [
        (delimiter, number, row)
        for delimiter in ",;\t|"
        for number, row in enumerate(
            islice(csv.reader(io.StringIO(text), delimiter=delimiter), _HEADER_WITHIN), start=1
        )
        if _text_columns(row)
    ]
    # A few words alone on their row, such as "Notas da mesa", are more likely a title.
    found = [
        each for each in found if sum(map(bool, each[2])) > 1 or " " not in each[2][0]
    ] or found
    first = min((number for _, number, _ in found), default=0)
    return [each for each in found if each[1] == first]


def _text_columns(header: list[str]) -> list[int]:
    return [n for n, name in enumerate(header) if _TEXT_COLUMN.fullmatch(fold(name).strip(' "'))]


def _row(number: int, row: list[str], columns: list[int]) -> Iterator[FileParagraph]:
    cells = list(map(tidy, row))
    others = row_text(tuple(cell for n, cell in enumerate(cells) if n not in columns))
    for column, cell in enumerate(cells):
        if column in columns:
            yield FileParagraph(cell, heading=others[:_LONGEST_HEADING], row=number)


def _prose(data: bytes) -> str:
    """Of a format with little markup, the length is known before it is parsed."""
    text = _decoded(data)
    _check_length(len(text))
    return text


def _decoded(data: bytes) -> str:
    encoding = encoding_of(data)
    text = data.decode(encoding) if encoding else ""
    if not encoding or (encoding == "cp1252" and _GARBLED.search(text)):
        raise UnreadableError("not text in a known encoding: save it as UTF-8")
    return io.StringIO(text.replace("\xa0", " "), newline=None).read()


def _laid_out(html: str) -> Iterator[FileParagraph]:
    return _under_headings(read_export(html))


def _under_headings(blocks: Iterable[TextBlock]) -> Iterator[FileParagraph]:
    heading, page = "", None
    for block in blocks:
        # On a printed page a heading is a guess, so it reaches no further.
        if block.page != page or (block.page and block.kind == "note"):
            heading, page = "", block.page
        if block.kind == "heading" and len(block.text) <= _LONGEST_HEADING:
            heading = block.text
        for text in _table_rows(block) if block.rows else [block.text]:
            yield FileParagraph(text, block.page, heading)


def _table_rows(table: TextBlock) -> list[str]:
    """A row of figures means nothing alone, so each cell gets its column's name."""
    heads = [row for row in table.rows if len(set(row)) > 1][:2]
    regular = heads[1:] and len({len(row) for row in table.rows}) == 1
    if not regular or len(row_text(heads[0])) > _LONGEST_HEADING:
        return [row[0] if len(set(row)) == 1 else row_text(row) for row in table.rows]
    # A name over several columns, such as "Focus", may go on below: "2031", "2032".
    over, under = heads
    if len(set(over)) == len(over) or under[0] not in ("", over[0]):
        under = over
    names = [a if a == b else f"{a} {b}".strip() for a, b in zip(over, under, strict=True)]

    def named(row: tuple[str, ...]) -> str:
        if len(set(row)) == 1:  # a title or a note, right across the table
            return row[0]
        return row_text(
            tuple(f"{n}: {c}" if n and c else c for n, c in zip(names, row, strict=True))
        )

    return [named(row) for row in table.rows if row not in (over, under)]


FORMATS: dict[str, Callable[[bytes], Iterable[FileParagraph]]] = {
    ".pdf": _pdf,
    ".docx": _word,
    ".md": _markdown,
    ".markdown": _markdown,
    ".txt": _plain,
    ".html": _html,
    ".htm": _html,
    ".csv": _spreadsheet,
    ".tsv": _spreadsheet,
}
