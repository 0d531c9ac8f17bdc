"""The gate can fail, and what it rejects holds nothing else back."""

import datetime as dt
import shutil
from dataclasses import replace

import numpy as np
import pytest

from evals.cases import load_cases
from jobs.gate.candidate import examine
from jobs.intake import screen
from knowledge.index import building, generation
from knowledge.index.building import write_generation
from knowledge.sources.folder import FolderSource
from tests.jobs.rig import DESK, OPERATORS, Folder

TODAY = dt.date(2031, 9, 17)
ATA, COMUNICADO = "atas/006.json", "comunicados/006.json"
ERROR_PAGE = "<html><body><h1>Erro 503</h1>" + "<p>Serviço indisponível. Tente mais tarde.</p>" * 99


def truncated_ata(folder):
    folder.publish(ATA)
    folder.edit_text(ATA, lambda html: html[: len(html) // 2])


def truncated_live_ata(folder):
    folder.edit_text("atas/003.json", lambda html: html[: len(html) // 2])


def error_page(folder):
    folder.publish(COMUNICADO)
    folder.set(COMUNICADO, textoComunicado=ERROR_PAGE)


def rate_changed_in_the_live_history(folder):
    folder.edit("selic.csv", lambda text: text.replace(",9.25", ",9.75", 1))


def wrong_number(folder):
    (folder.path / ATA).write_bytes((folder.path / "atas/005.json").read_bytes())


def wrong_date(folder):
    folder.publish(ATA)
    folder.set(ATA, dataReferencia="2031-11-05", dataPublicacao="2031-11-11")


def lost_documents(folder):
    for meeting in (1, 2, 3):
        (folder.path / f"atas/00{meeting}.json").unlink()


def lost_year_of_the_calendar(folder):
    folder.drop_lines("calendar.csv", "2032-")


def lost_decision(folder):
    folder.drop_lines("selic.csv", "2031-03-19")


def lost_surveys(folder):
    folder.drop_lines("focus/anuais.csv", "2031-06-13")


def add_survey(folder, median):
    def append(text):
        header, *rows = text.splitlines()
        names = header.split(",")
        row = dict(
            zip(names, next(r for r in reversed(rows) if "09-12" in r).split(","), strict=True)
        )
        return text + ",".join((row | {"Data": "2031-09-16", "Mediana": median}).values()) + "\n"

    folder.edit("focus/selic.csv", append)


SPOILED = {
    truncated_ata: "ata 6: its text breaks off",
    truncated_live_ata: "ata 3: its text breaks off",
    error_page: "comunicado 6: its text",
    rate_changed_in_the_live_history: "selic: at meeting 2",
    wrong_number: "ata 6: it says that it is meeting 5's",
    wrong_date: "ata 6: it is dated 2031-11-05",
    lost_documents: "atas: the source lost 3",
    lost_year_of_the_calendar: "calendar: it lost 2",
    lost_decision: "selic: it lost 1",
    lost_surveys: "focus: it lost",
    lambda folder: add_survey(folder, "850"): "focus: 850.0 for Selic",
    lambda folder: add_survey(folder, "0.85"): "leaps from",
    lambda folder: folder.edit("atas/005.json", lambda text: text[:900]): "atas: ",
}


def texts(channels, channel):
    return [post.reply.text for post in channels.posts if post.channel == channel]


@pytest.mark.parametrize(("spoil", "reason"), SPOILED.items(), ids=SPOILED.values())
def test_bad_input_is_rejected_reported_and_alerted_once(rig, folder, channels, spoil, reason):
    before = rig.generations.live().id
    spoil(folder)
    for _ in range(2):
        outcome = rig.reindexer.run()
        assert (outcome.status, outcome.exit_code) == ("rejected", 1)
    assert rig.generations.live().id == before
    (report,) = (rig.generations.folder / "reports").iterdir()
    (alert,) = texts(channels, OPERATORS)
    assert reason in report.read_text(encoding="utf-8")
    assert reason in alert
    assert texts(channels, DESK) == []


def test_a_rejected_document_is_known_to_be_out_and_goes_live_once_mended(start, folder):
    truncated_ata(folder)
    start().reindexer.run()
    rig = start()
    assert rig.reindexer.pending() == {("ata", 6)}
    assert "já saiu" in rig.ask("O que diz a última ata sobre o fiscal?").text
    folder.publish(ATA)
    assert rig.reindexer.run().exit_code == 0
    assert rig.reindexer.pending() == set()


def test_a_good_document_goes_live_beside_a_bad_one_and_the_last_good_focus(rig, folder):
    folder.publish(COMUNICADO)
    truncated_ata(folder)
    add_survey(folder, "850")
    surveys = rig.generations.live().corpus.focus.rows
    outcome = rig.reindexer.run()
    assert (outcome.status, outcome.changes, outcome.exit_code) == ("swapped", ("comunicado 6",), 1)
    assert rig.generations.live().corpus.focus.rows == surveys


class Scrambled:
    def __init__(self, encoders):
        self._encoders = encoders

    def embed_sentences(self, texts):
        return np.random.default_rng(0).permutation(self._encoders.embed_sentences(texts), axis=1)

    def __getattr__(self, name):
        return getattr(self._encoders, name)


def test_scrambled_vectors_withdraw_the_digest_until_the_document_passes(
    start, folder, channels, encoders
):
    folder.publish(COMUNICADO)
    outcome = start(encoders=Scrambled(encoders)).reindexer.run()
    assert outcome.status == "rejected"
    assert "comunicado 6: its vectors don't match" in outcome.report
    (digest,) = (post for post in channels.posts if post.channel == DESK)
    assert "[-" in digest.reply.text

    assert start().reindexer.run(by_operator=True).status == "swapped"
    assert "[-" not in digest.reply.text.split("\n")[2]
    assert len(texts(channels, DESK)) == 1


def golden(tmp_path, *rows, label="expect"):
    path = tmp_path / "golden.csv"
    path.write_text("\n".join([f"kind;question;meetings;{label}", *rows]), encoding="utf-8")
    return path


def test_a_score_under_the_threshold_is_not_built_twice(start, folder, tmp_path, monkeypatch):
    impossible = golden(tmp_path, "decision;Qual a Selic na reunião 2?;2;77,7")
    rig, builds = start(threshold=1, golden_file=impossible), []
    monkeypatch.setattr(
        "knowledge.index.generations.write_generation",
        lambda *arguments: builds.append(write_generation(*arguments)),
    )
    folder.publish(COMUNICADO)
    for _ in range(2):
        assert "under the threshold of 1.00" in rig.reindexer.run().report
    assert len(builds) == 1


def test_a_regression_is_rejected_and_a_new_document_goes_live_without_it(start, folder, tmp_path):
    case = "figure;Qual o câmbio das projeções na reunião 2?;2;4,75"
    rig = start(golden_file=golden(tmp_path, case))
    for name in ("atas/002.json", "comunicados/002.json"):
        folder.edit_text(name, lambda html: html.replace("4,75", "4,95"))
    folder.publish(COMUNICADO)
    outcome = rig.reindexer.run()
    assert "the live generation answers better" in outcome.report
    assert (outcome.status, outcome.changes) == ("swapped", ("comunicado 6",))


def test_one_wrong_result_fails_until_it_is_accepted(start, folder, tmp_path):
    mislabelled = "decision;Qual foi a Selic decidida na reunião 6?;6;77"
    rig = start(threshold=0, golden_file=golden(tmp_path, mislabelled, label="results"))
    folder.publish(COMUNICADO)
    assert [fault.subject for fault in rig.reindexer.run().faults] == ["case desk-decision-1"]
    accepted = rig.reindexer.run(by_operator=True, accept=["case desk-decision-1"])
    assert accepted.status == "swapped"
    folder.publish(ATA)
    assert rig.reindexer.run().changes == ("ata 6",)


@pytest.mark.parametrize(
    "case",
    [
        "count;Quantas altas houve até junho de 2031?;2-4;7",
        "count;Quantos cortes houve desde janeiro de 2031?;2-5;1",
        "count;Quantos cortes houve em dia de chuva?;2-5;1",
    ],
    ids=["wrong when live too", "outdated by the new meeting", "declined"],
)
def test_a_desks_bad_case_holds_no_document_back(start, folder, tmp_path, case):
    rig = start(golden_file=golden(tmp_path, case, label="results"))
    folder.publish(COMUNICADO)
    outcome = rig.reindexer.run()
    assert outcome.status == "swapped", outcome.report
    assert any(miss.startswith("desk-count-1") for miss in outcome.verdict.misses)


def test_a_count_that_lacks_a_withheld_vote_holds_no_document_back(start, folder, tmp_path):
    case = "count;Quantas decisões foram unânimes de junho a setembro de 2031?;4-6;2"
    rig = start(golden_file=golden(tmp_path, case, label="results"))
    folder.publish(COMUNICADO)
    folder.edit_text(COMUNICADO, lambda html: html.replace("Votaram por essa", "Divergiram dessa"))
    outcome = rig.reindexer.run()
    assert outcome.status == "swapped", outcome.report
    assert any("gives 1 at 4" in miss for miss in outcome.verdict.misses)


def test_an_ungrounded_quote_fails_whatever_the_score(rig, monkeypatch):
    monkeypatch.setattr("evals.run.invalid_citations", lambda reply, corpus: reply.citations)
    verdict = examine(rig.generations.live(), None, (), load_cases(True), threshold=0)
    assert "a quote is not in its document" in verdict.faults[0].reason


def test_a_new_parser_that_loses_text_is_rejected(rig, monkeypatch):
    parse = building.parse_document
    for module in (building, generation):
        monkeypatch.setattr(module, "code_key", lambda: "another parser")
    monkeypatch.setattr(
        building,
        "parse_document",
        lambda raw: replace(parse(raw), paragraphs=parse(raw).paragraphs[:3]),
    )
    assert "ata 1: it lost" in rig.reindexer.run().report


@pytest.fixture(scope="module")
def real_reading(real_folder):
    return FolderSource(real_folder).read()


def test_every_real_document_and_table_passes_its_own_checks(real_reading):
    intake = screen(real_reading, None, TODAY)
    assert intake.faults == ()
    assert len(intake.proposal.documents) == len(intake.offered)


def cut_to(share, text):
    return text[: int(share * len(text))]


@pytest.mark.parametrize("share", [0.5, 0.8, 0.9])
def test_no_real_modern_document_passes_when_cut(real_reading, share):
    snapshot = real_reading.snapshot
    cut = {
        key: replace(raw, body=cut_to(share, raw.body.decode()).encode())
        for key, raw in snapshot.documents.items()
        if key.meeting >= 200 and raw.format == "html"
    }
    reading = real_reading._replace(snapshot=replace(snapshot, documents=cut, focus=[], english={}))
    intake = screen(reading, None, TODAY)
    assert list(intake.proposal.documents) == []


def test_a_folder_of_one_real_meeting_can_be_indexed(real_folder, start, tmp_path):
    shutil.rmtree(tmp_path / "data")
    small = Folder(real_folder, tmp_path / "small")
    small.publish("atas/280.json", "comunicados/280.json")
    rig = start(FolderSource(small.path))
    assert rig.reindexer.run().exit_code == 0
    assert "14,00%" in rig.ask("Qual foi a última decisão?").text
