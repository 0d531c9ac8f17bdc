"""Links into the bot's own reader, and the way back from one to the sentences it means."""

import zlib
from itertools import combinations

from knowledge.documents.model import Document, Passage
from knowledge.reply import DOCUMENT_KINDS, Citation


def reader_link(public_url: str, citation: Citation) -> str:
    """The reader, open at the cited sentences. Focus and the Selic history keep their links."""
    if citation.document not in DOCUMENT_KINDS:
        return citation.url
    page = f"{public_url.rstrip('/')}/{citation.document}/{citation.meeting}"
    return f"{page}?at={citation.position or 0}&quote={_fingerprint(citation.quote)}#quote"


def linked_passage(document: Document, position: int, fingerprint: str) -> Passage | None:
    """The sentences with that fingerprint, looking first at `position`.

    A link names the words and not only their place, so that once a document is corrected it
    highlights the same words or none.
    """
    for paragraph in sorted(document.paragraphs, key=lambda p: p.position != position):
        for start, stop in combinations(range(len(paragraph.sentences) + 1), 2):
            passage = Passage(document, paragraph, start, stop)
            if _fingerprint(passage.text) == fingerprint:
                return passage
    return None


def _fingerprint(quote: str) -> str:
    return f"{zlib.crc32(quote.encode()):08x}"
