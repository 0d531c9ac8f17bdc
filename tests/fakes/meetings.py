"""Invented meetings, built from a few sentences, for the tests of facts."""

import datetime as dt
from html import escape

from knowledge.facts.corpus import Corpus
from knowledge.sources.snapshot import DocumentId, FocusRow, RawDocument, SelicMove, Snapshot

# Wednesdays, numbered from 1; the ninth opens 2042.
DAYS = {
    number: dt.date.fromisoformat(day)
    for number, day in enumerate(
        [
            *["2041-01-30", "2041-03-13", "2041-04-24", "2041-06-19", "2041-07-31"],
            *["2041-09-18", "2041-11-06", "2041-12-11", "2042-01-29"],
        ],
        start=1,
    )
}


def corpus_of(documents, selic=(), focus=(), days=DAYS, title="Copom"):
    """`documents` maps ("comunicado", 2) to paragraphs; a list among them is a table's rows.

    `selic` holds (meeting, target) for a decision and (meeting, target, day) for a later move.
    """
    raws = {
        DocumentId(*key): _raw(*key, days[key[1]], body, title) for key, body in documents.items()
    }
    moves = [
        SelicMove(meeting, later[0] if later else days[meeting], bool(later), target)
        for meeting, target, *later in selic
    ]
    return Corpus.parse(Snapshot(raws, moves, days, focus))


def facts_of(*paragraphs, ata=(), previous=10.0, title="Copom"):
    """Meeting 2 on decision night: the history stops at meeting 1."""
    documents = {("comunicado", 2): paragraphs} | ({("ata", 2): ata} if ata else {})
    return corpus_of(documents, [(1, previous)], title=title).facts(2)


def survey(reference, day, median, indicator="Selic", base=0, respondents=80):
    return FocusRow(indicator, reference, dt.date.fromisoformat(day), base, median, respondents)


def _raw(kind, meeting, day, paragraphs, title):
    body = "".join(_table(p) if isinstance(p, list) else f"<p>{escape(p)}</p>" for p in paragraphs)
    title = title if kind == "comunicado" else "Ata"
    return RawDocument(DocumentId(kind, meeting), meeting, day, day, title, "html", body.encode())


def _table(rows):
    cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"
