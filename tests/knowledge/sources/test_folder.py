import datetime as dt
import json
import shutil

import pytest

from knowledge.errors import CopomError
from knowledge.facts.corpus import Corpus
from knowledge.sources.folder import FolderSource, read_folder
from knowledge.sources.snapshot import DocumentId, FocusRow, SelicMove
from knowledge.sources.source import open_source
from tests.fakes.pdf import pdf_of

ATA_6 = DocumentId("ata", 6)


def edit(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | fields))


def keep_lines(path, count):
    path.write_text("\n".join(path.read_text().splitlines()[:count]))


def test_the_sample_is_marked_as_invented_and_a_folder_is_not(sample_snapshot, folder, tmp_path):
    copy = open_source(str(folder), tmp_path, bcb_url="", focus_url="").read().snapshot
    assert sample_snapshot.invented
    assert not copy.invented
    assert copy.documents == sample_snapshot.documents


def test_a_folder_gives_its_documents_rates_calendar_and_surveys(sample_snapshot):
    ata = sample_snapshot.documents[ATA_6]
    assert (ata.date, ata.published) == (dt.date(2031, 9, 17), dt.date(2031, 9, 23))
    assert len(sample_snapshot.documents) == 12
    assert sample_snapshot.selic[-1] == SelicMove(6, ata.date, False, 8.5)
    assert sample_snapshot.calendar[10] == dt.date(2032, 3, 17)
    assert FocusRow("IPCA", "2033Q1", dt.date(2031, 9, 19), 0, 1.05, 90) in sample_snapshot.focus


def test_an_ata_without_html_comes_from_the_text_or_else_the_pdf_beside_it(folder):
    edit(folder / "atas/006.json", textoAta=None)
    with pytest.raises(CopomError, match=r"006\.json: it holds no text"):
        read_folder(folder)
    (folder / "atas/006.pdf").write_bytes(pdf_of("1. Um parágrafo."))
    assert read_folder(folder).documents[ATA_6].format == "pdf"
    (folder / "atas/006.txt").write_bytes("\ufeff1. Um parágrafo.\r\n".encode())
    assert read_folder(folder).documents[ATA_6].body == "1. Um parágrafo.\n".encode()


@pytest.mark.parametrize(
    ("name", "content", "part", "cause"),
    [
        ("atas/006.json", b"<html>Erro</html>", "atas", "Invalid JSON"),
        ("atas/006.json", b'{"nroReuniao": 6}', "atas", "dataReferencia: Field required"),
        ("atas/006 (1).json", b"{}", "atas", "name it by its meeting"),
        ("comunicados/6.json", b"{}", "comunicados", "a second file"),
        ("focus/anuais.csv", b"", "focus", "no header line"),
        ("selic.csv", b"PK\x03\x04\x00\x81", "selic", "not a text file"),
    ],
)
def test_an_unreadable_file_is_named_and_the_rest_is_still_read(folder, name, content, part, cause):
    (folder / name).write_bytes(content)
    snapshot, faults = FolderSource(folder).read()
    assert list(faults) == [part]
    assert name in faults[part]
    assert cause in faults[part]
    assert DocumentId("ata", 5) in snapshot.documents


def test_a_wrong_path_says_what_a_source_can_be(tmp_path):
    with pytest.raises(CopomError, match="--source takes bcb, sample"):
        read_folder(tmp_path / "nowhere")


def test_a_changed_file_changes_the_fingerprint_and_is_the_only_one_read_again(folder):
    source = FolderSource(folder)
    before, fingerprint = source.read().snapshot, source.fingerprint()
    assert source.fingerprint() == fingerprint
    edit(folder / "atas/006.json", titulo="Corrigida")
    after = source.read().snapshot
    assert source.fingerprint() != fingerprint
    assert after.documents[ATA_6].title == "Corrigida"
    assert after.documents["ata", 5] is before.documents["ata", 5]


def test_tables_that_lack_the_newest_meeting_still_give_its_day(folder):
    keep_lines(folder / "calendar.csv", 6)
    keep_lines(folder / "selic.csv", 6)
    snapshot = read_folder(folder)
    assert snapshot.calendar[6] == dt.date(2031, 9, 17)
    assert snapshot.selic[-1].meeting == 5


def test_a_document_under_the_wrong_number_keeps_its_claim_and_moves_no_date(folder):
    calendar = read_folder(folder).calendar
    shutil.copy(folder / "atas/006.json", folder / "atas/007.json")
    snapshot = read_folder(folder)
    assert snapshot.documents["ata", 7].claimed_meeting == 6
    assert snapshot.calendar == calendar


def test_the_twelve_months_do_not_date_the_survey_and_the_series_are_optional(folder):
    with (folder / "focus/ipca_12m.csv").open("a") as file:
        file.write("IPCA,2031-09-26,S,3.5,0\nIPCA,2031-09-26,N,3.9,0\n")
    shutil.rmtree(folder / "series")
    corpus = Corpus.parse(read_folder(folder))
    assert corpus.focus.newest("IPCA", "12m").median == 3.5
    assert corpus.focus.newest_day == dt.date(2031, 9, 19)
    assert corpus.prices == {"ipca": {}, "free": {}, "administered": {}}


def test_the_real_folder_is_read_whole(real_snapshot):
    meetings = {"ata": range(21, 281), "comunicado": range(46, 281)}
    assert {(kind, m) for kind in meetings for m in meetings[kind]} <= set(real_snapshot.documents)
    assert real_snapshot.documents["ata", 29].title.startswith("29ª")
    assert real_snapshot.documents["ata", 210].format == "text"
    assert SelicMove(45, dt.date(2000, 3, 28), True, 18.5) in real_snapshot.selic
