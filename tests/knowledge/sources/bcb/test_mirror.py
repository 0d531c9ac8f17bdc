import datetime as dt
import re
import shutil
import socket
from dataclasses import replace

import pytest

from knowledge.documents.parse import parse_document
from knowledge.errors import CopomError
from knowledge.sources.bcb.focus import thin
from knowledge.sources.bcb.mirror import Mirror
from knowledge.sources.folder import read_folder
from knowledge.sources.snapshot import ALL_PARTS
from knowledge.sources.source import SAMPLE, open_source
from tests.fakes.bcb import FakeBancoCentral
from tests.fakes.pdf import pdf_of

BAD_REPLIES = ["down", "error", "busy", "html", "empty", "unchanged", "cut"]


@pytest.fixture(scope="module")
def downloaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloaded")
    with FakeBancoCentral(SAMPLE) as bcb:
        assert Mirror(folder, bcb.url, bcb.url).refresh() == {}
    return folder


@pytest.fixture
def filled(downloaded, tmp_path):
    """The test's mirror starts with all that the service has."""
    shutil.copytree(downloaded, tmp_path / "mirror", dirs_exist_ok=True)


def comparable(snapshot):
    """The English went through a PDF, which keeps no blank line and not every character."""
    english = {m: re.findall("[a-z0-9]+", text) for m, text in snapshot.english.items()}
    return replace(snapshot, focus=sorted(snapshot.focus), english=english)


def details(bcb):
    return [int(path.rpartition("=")[2]) for path in bcb.requests if "_detalhes" in path]


def make_pdf_only(bcb):
    (bcb.folder / "atas/006.pdf").write_bytes(pdf_of("1. Um parágrafo."))
    bcb.edit("ata", 6, textoAta=None, urlPdfAta="https://bcb.invalid/content/Ata 6.PDF")


def test_the_mirror_equals_the_folder_that_is_served(mirror, folder):
    assert mirror.refresh() == {}
    assert comparable(mirror.read().snapshot) == comparable(read_folder(folder))


def test_the_mirror_equals_the_real_folder(real_folder, real_snapshot, open_mirror):
    with FakeBancoCentral(real_folder) as bcb:
        bcb.english = english = {271: real_snapshot.english[271]}
        mirror = open_mirror(bcb)
        assert mirror.refresh() == {}
    fetched = mirror.read().snapshot
    pdfs = {key: raw for key, raw in fetched.documents.items() if raw.format == "pdf"}
    texts = {key: real_snapshot.documents[key] for key in pdfs}
    assert sorted(key.meeting for key in pdfs) == list(range(200, 232))
    weekly = thin(row for row in real_snapshot.focus if row.reference == "12m")
    surveys = [row for row in real_snapshot.focus if row.reference != "12m"] + weekly
    assert comparable(replace(fetched, documents=fetched.documents | texts)) == comparable(
        replace(real_snapshot, focus=surveys, english=english)
    )
    for key in pdfs:
        from_pdf, from_text = parse_document(pdfs[key]), parse_document(texts[key])
        assert [p.text for p in from_pdf.paragraphs] == [p.text for p in from_text.paragraphs]


@pytest.mark.usefixtures("filled")
def test_an_unchanged_service_costs_few_requests_and_changes_no_file(bcb, mirror):
    fingerprint = mirror.fingerprint()
    bcb.requests.clear()
    assert mirror.refresh() == {}
    assert details(bcb) == [6, 5, 4, 6, 5, 4]
    assert len(bcb.requests) == 29
    assert mirror.fingerprint() == fingerprint


@pytest.mark.parametrize(("kind", "part"), [("comunicado", "comunicados"), ("ata", "atas")])
def test_a_poll_takes_two_requests_and_not_published_is_no_failure(bcb, mirror, kind, part):
    bcb.withhold(6)
    mirror.refresh()
    for published in (False, True):
        bcb.requests.clear()
        assert mirror.refresh([part]) == {}
        assert len(bcb.requests) == 2
        assert ((kind, 6) in mirror.read().snapshot.documents) == published
        bcb.publish(kind, 6)


def test_a_document_listed_before_its_text_is_there_is_waited_for(bcb, mirror):
    bcb.edit("comunicado", 6, textoComunicado=None)
    assert mirror.refresh() == {}
    assert ("comunicado", 6) not in mirror.read().snapshot.documents


@pytest.mark.parametrize(("meeting", "parts"), [(6, ["atas"]), (4, ALL_PARTS)])
@pytest.mark.usefixtures("filled")
def test_a_corrected_text_is_noticed(bcb, mirror, meeting, parts):
    text = bcb.items["ata", meeting]["textoAta"].replace("Comitê", "Colegiado")
    bcb.edit("ata", meeting, textoAta=text)
    mirror.refresh(parts)
    assert mirror.read().snapshot.documents["ata", meeting].body == text.encode()


@pytest.mark.parametrize("mode", BAD_REPLIES)
@pytest.mark.usefixtures("filled")
def test_bad_replies_fail_every_part_and_replace_nothing(bcb, mirror, mode):
    fingerprint = mirror.fingerprint()
    bcb.fail(mode)
    assert set(mirror.refresh()) == set(ALL_PARTS)
    assert mirror.fingerprint() == fingerprint


@pytest.mark.parametrize(
    "fields",
    [{"textoAta": "<h1>Erro interno</h1>"}, {"textoAta": None}, {"dataReferencia": "ontem"}],
)
@pytest.mark.usefixtures("filled")
def test_a_spoiled_document_does_not_replace_the_good_one(bcb, mirror, fields):
    fingerprint = mirror.fingerprint()
    bcb.edit("ata", 6, **fields)
    assert list(mirror.refresh()) == ["atas"]
    assert mirror.fingerprint() == fingerprint


def test_another_meetings_document_is_not_filed(bcb, mirror):
    bcb.items["ata", 3] = bcb.items["ata", 2]
    assert "ata 3: the reply was meeting 2's" in mirror.refresh()["atas"]
    assert ("ata", 3) not in mirror.read().snapshot.documents


@pytest.mark.parametrize(
    "part", ["atas", "selic", "calendar", "focus", "ipca_12m", "prices", "english"]
)
def test_a_part_that_is_down_holds_no_other_back(bcb, mirror, part):
    bcb.withhold(6)
    mirror.refresh()
    bcb.publish("comunicado", 6)
    bcb.fail("down", part)
    failures = mirror.refresh()
    assert list(failures) == [part]
    assert "HTTP 503" in failures[part]
    assert ("comunicado", 6) in mirror.read().snapshot.documents


@pytest.mark.parametrize("mode", ["slow", "trickle"])
@pytest.mark.usefixtures("filled")
def test_a_reply_that_never_ends_times_out(bcb, mirror, open_mirror, mode):
    bcb.fail(mode)
    assert "timed out" in open_mirror(bcb, timeout=0.1).refresh(["atas"])["atas"]


@pytest.mark.parametrize(("mode", "requests"), [("down", 3), ("cut", 3), ("busy", 1)])
@pytest.mark.usefixtures("filled")
def test_a_passing_fault_is_retried_but_a_refusal_is_not(bcb, mirror, mode, requests):
    bcb.requests.clear()
    bcb.fail(mode, times=2)
    assert bool(mirror.refresh(["selic"])) == (mode == "busy")
    assert len(bcb.requests) == requests


def test_an_interrupted_download_resumes_where_it_stopped(bcb, mirror, open_mirror, folder):
    def interrupt(task, done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mirror.refresh(progress=interrupt)
    bcb.requests.clear()
    assert open_mirror(bcb).refresh() == {}
    assert details(bcb) == [6, 5, 4, 1, 6, 5, 4, 3, 2, 1]
    assert comparable(mirror.read().snapshot) == comparable(read_folder(folder))


def test_a_download_gives_up_on_a_service_that_went_down(bcb, mirror):
    bcb.fail("busy", path="atas_detalhes")
    assert "ata 6" in mirror.refresh()["atas"]
    assert sum("atas_detalhes" in path for path in bcb.requests) == 3


@pytest.mark.usefixtures("filled")
def test_damaged_files_in_the_mirror_are_fetched_again(mirror, folder, tmp_path):
    for name in ("atas/001.json", "selic.csv", "focus/anuais.csv"):
        (tmp_path / "mirror" / name).write_text("?")
    assert mirror.refresh() == {}
    assert comparable(mirror.read().snapshot) == comparable(read_folder(folder))


def test_an_unreachable_first_run_says_so_in_one_line(tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        source = open_source("bcb", tmp_path, bcb_url=url, focus_url=url)
        for call in (source.refresh, source.read):
            with pytest.raises(CopomError, match="--source sample") as error:
                call()
            assert "\n" not in str(error.value)


@pytest.mark.usefixtures("filled")
def test_a_mirror_of_another_version_is_not_read(mirror, tmp_path):
    (tmp_path / "mirror/format").write_text("2\n")
    with pytest.raises(CopomError, match="another version"):
        mirror.read()


@pytest.mark.parametrize("details_fail", [False, True])
def test_an_ata_that_is_only_a_pdf_is_downloaded(bcb, mirror, details_fail):
    make_pdf_only(bcb)
    if details_fail:
        bcb.fail("error", path="atas_detalhes?nro_reuniao=6")
    assert mirror.refresh() == {}
    ata = mirror.read().snapshot.documents["ata", 6]
    assert (ata.format, ata.body) == ("pdf", pdf_of("1. Um parágrafo."))
    assert ata.published == dt.date(2031, 9, 23)


@pytest.mark.parametrize("mode", ["html", "empty", "cut"])
def test_an_ata_whose_pdf_is_bad_is_not_filed(bcb, mirror, mode):
    make_pdf_only(bcb)
    bcb.fail(mode, path=".PDF")
    assert list(mirror.refresh()) == ["atas"]
    assert mirror.read().faults == {}


def test_a_comunicado_gets_its_page_where_the_site_names_it(bcb, mirror):
    bcb.fail("down", path="publicacao/ultimas")
    assert mirror.refresh() == {}
    bcb.recover()
    bcb.pages[6] = "4321"
    mirror.refresh()
    documents = mirror.read().snapshot.documents
    assert documents["comunicado", 6].page_url.endswith("/comunicadoscopom/4321")
    assert documents["comunicado", 5].page_url is None


@pytest.mark.usefixtures("filled")
def test_the_calendar_grows_and_is_renumbered_after_an_extraordinary_meeting(bcb, mirror):
    extraordinary, next_year = dt.date(2031, 10, 6), dt.date(2033, 1, 26)
    bcb.calendar[11] = next_year
    bcb.items["comunicado", 7] = bcb.items["comunicado", 6]
    bcb.edit("comunicado", 7, nro_reuniao=7, dataReferencia=str(extraordinary))
    row = {"meeting": "7", "date": str(extraordinary), "between_meetings": "0", "target": "8"}
    for rows in ([], [row]):  # before the Selic history has it, and after
        bcb.selic += rows
        assert mirror.refresh() == {}
        calendar = mirror.read().snapshot.calendar
        assert (calendar[7], calendar[8]) == (extraordinary, dt.date(2031, 11, 5))
        assert calendar[12] == next_year


@pytest.mark.usefixtures("filled")
def test_a_shortened_history_or_schedule_is_refused(bcb, mirror):
    del bcb.selic[0], bcb.calendar[9], bcb.calendar[10]
    assert list(mirror.refresh()) == ["selic", "calendar"]
