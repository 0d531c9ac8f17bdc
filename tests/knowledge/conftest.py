import datetime as dt

import pytest

from knowledge.documents.parse import parse_document
from knowledge.sources.snapshot import DocumentId, RawDocument


@pytest.fixture(scope="session")
def parse():
    """Parses an invented body as a document of meeting 900."""

    def parse(body, kind="ata", form="html", **links):
        day = dt.date(2031, 3, 5)
        data = body.encode() if isinstance(body, str) else body
        raw = RawDocument(DocumentId(kind, 900), 900, day, day, "900ª", form, data, **links)
        return parse_document(raw)

    return parse
