"""A raw ata or comunicado, in any of its formats, into a `Document`."""

from knowledge.documents.blocks import TextBlock, tidy
from knowledge.documents.markup import read_html
from knowledge.documents.model import Document
from knowledge.documents.printed import read_pages
from knowledge.documents.structure import arrange
from knowledge.errors import CopomError
from knowledge.sources.snapshot import RawDocument

COMUNICADO_LISTING = "https://www.bcb.gov.br/controleinflacao/comunicadoscopom/cronologicos"
_ATA_PAGE = "https://www.bcb.gov.br/publicacoes/atascopom/{:%d%m%Y}"


class UnreadableDocumentError(CopomError):
    def __init__(self, raw: RawDocument, reason: str) -> None:
        super().__init__(f"The {raw.id.kind} of meeting {raw.id.meeting} {reason}.")


def parse_document(raw: RawDocument) -> Document:
    """Raises `UnreadableDocumentError` when the body is damaged or holds no text."""
    kind, meeting = raw.id
    paragraphs = arrange(_blocks(raw), kind)
    if not any(paragraph.role == "body" for paragraph in paragraphs):
        raise UnreadableDocumentError(raw, "holds no paragraph of text")
    return Document(kind, meeting, raw.date, raw.published, tidy(raw.title), _url(raw), paragraphs)


def _blocks(raw: RawDocument) -> list[TextBlock]:
    if raw.format == "pdf":
        from knowledge.sources.pdf import page_texts  # most runs never need PDFium

        if (pages := page_texts(raw.body)) is None:
            raise UnreadableDocumentError(raw, "is not a readable PDF")
        return read_pages(enumerate(pages, start=1))
    try:
        text = raw.body.decode()
    except UnicodeDecodeError as error:
        raise UnreadableDocumentError(raw, "is not UTF-8") from error
    return read_html(text) if raw.format == "html" else read_pages([(None, text)])


def _url(raw: RawDocument) -> str:
    if raw.format != "html" and raw.pdf_url:
        return raw.pdf_url
    if raw.page_url:
        return raw.page_url
    return _ATA_PAGE.format(raw.date) if raw.id.kind == "ata" else COMUNICADO_LISTING
