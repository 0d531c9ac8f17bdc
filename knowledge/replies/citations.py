"""Citations: how a passage is named, where its link opens, and what stands around it."""

from dataclasses import replace
from textwrap import shorten
from urllib.parse import quote, urlsplit

from knowledge.documents.model import Document, Paragraph, Passage
from knowledge.documents.parse import COMUNICADO_LISTING
from knowledge.reply import Block, Citation, Quote, Run, Table, bold, line
from knowledge.text import RAISED_DIGITS

SHORTEST_QUOTE = 20  # letters; fewer could have come from anywhere
_SECTION_WIDTH = 32
_FRAGMENT_WORDS = 5
_ON_THE_PAGE = str.maketrans(RAISED_DIGITS, "0123456789")  # where a tag is what raises them


def cite(passage: Passage) -> Citation:
    """The passage's citation. One too short to stand alone takes in its neighbours."""
    passage = _widened(passage)
    document, paragraph = passage.document, passage.paragraph
    name = f"{document.kind.capitalize()} {document.meeting}"
    place = place_of(document, paragraph)
    section = shorten(paragraph.section, _SECTION_WIDTH, placeholder="…")
    return Citation(
        document=document.kind,
        meeting=document.meeting,
        section=paragraph.section,
        paragraph=paragraph.number,
        quote=passage.text,
        url=_link(passage),
        label=" · ".join(filter(None, [name, section if paragraph.role == "body" else "", place])),
        tag=f"{name[0]}{document.meeting} {place}".rstrip(),
        position=paragraph.position,
    )


def place_of(document: Document, paragraph: Paragraph) -> str:
    """Such as "§16" in an ata, "¶7" in a comunicado, "nota 2" or "Tabela 1"."""
    match paragraph.role:
        case "body":
            return f"{'§' if document.kind == 'ata' else '¶'}{paragraph.number}"
        case "footnote":
            return f"nota {paragraph.number}"
        case "table":
            return paragraph.section if paragraph.section.startswith("Tabela") else "Tabela"
        case "attendance" | "front":
            return ""


def locate(document: Document, citation: Citation) -> Passage | None:
    """The sentences that a citation quotes, or None if the document no longer has them."""
    # The position is only a hint: the document may have been corrected since it was cited.
    for paragraph in sorted(document.paragraphs, key=lambda p: p.position != citation.position):
        begin = paragraph.text.find(citation.quote)
        if citation.quote and begin >= 0:
            end, offset, touched = begin + len(citation.quote), 0, []
            for index, sentence in enumerate(paragraph.sentences):
                if offset < end and begin <= offset + len(sentence):
                    touched.append(index)
                offset += len(sentence) + 1
            return Passage(document, paragraph, touched[0], touched[-1] + 1)
    return None


def in_context(document: Document, citation: Citation) -> list[Block]:
    """The cited paragraph between its neighbours, with the cited sentences in bold."""
    heading = line(bold(citation.label), citing=[citation])
    passage = locate(document, citation)
    if passage is None:
        return [heading, Quote(runs=(bold(citation.quote),), citations=(citation,))]
    position = passage.paragraph.position
    nearby = document.paragraphs[max(0, position - 1) : position + 2]
    shown = [p for p in nearby if p.searchable or p is passage.paragraph]
    return [heading, *(_shown(paragraph, passage) for paragraph in shown)]


def _shown(paragraph: Paragraph, cited: Passage) -> Block:
    source = (cite(cited.document.whole(paragraph)),)
    if len({len(row) for row in paragraph.rows}) == 1:
        return Table(header=paragraph.rows[0], rows=paragraph.rows[1:], citations=source)
    if paragraph is not cited.paragraph:
        return Quote(runs=(Run(text=paragraph.text),), citations=source)
    before = "".join(f"{sentence} " for sentence in paragraph.sentences[: cited.start])
    after = "".join(f" {sentence}" for sentence in paragraph.sentences[cited.stop :])
    runs = (Run(text=before), bold(cited.text), Run(text=after))
    return Quote(runs=tuple(run for run in runs if run.text), citations=(cite(cited),))


def _widened(passage: Passage) -> Passage:
    while sum(map(str.isalpha, passage.text)) < SHORTEST_QUOTE:
        if passage.start > 0:
            passage = replace(passage, start=passage.start - 1)
        elif passage.stop < len(passage.paragraph.sentences):
            passage = replace(passage, stop=passage.stop + 1)
        else:
            break
    return passage


def _link(passage: Passage) -> str:
    url, paragraph = passage.document.url, passage.paragraph
    if urlsplit(url).path.lower().endswith(".pdf"):
        return f"{url}#page={paragraph.page}" if paragraph.page else url
    if url == COMUNICADO_LISTING:  # the text is not on that page
        return url
    text = paragraph.rows[passage.start][0] if paragraph.rows else passage.text
    words = text.translate(_ON_THE_PAGE).split()
    short = len(words) <= 2 * _FRAGMENT_WORDS
    ends = [words] if short else [words[:_FRAGMENT_WORDS], words[-_FRAGMENT_WORDS:]]
    # A hyphen has a meaning of its own in a text fragment, and `quote` leaves it as it is.
    terms = (quote(" ".join(end), safe="").replace("-", "%2D") for end in ends)
    return f"{url}#:~:text={','.join(terms)}"
