"""The gate can't get stuck in silence: what it holds back is raised, and can be let in."""

import datetime as dt
import shutil

import pytest

from knowledge.errors import BadInputError
from knowledge.sources.source import SAMPLE, open_source
from tests.fakes.bcb import FakeBancoCentral
from tests.jobs.rig import DESK, OPERATORS

COMUNICADO = "comunicados/006.json"


def texts(channels, channel):
    return [post.reply.text for post in channels.posts if post.channel == channel]


def garble(folder, word="bÃ¡sica"):
    folder.publish(COMUNICADO)
    folder.edit_text(COMUNICADO, lambda html: html.replace("básica", word))


def test_a_lasting_rejection_is_raised_each_day_and_shows_in_status(start, folder, channels):
    garble(folder)
    alerts = []
    for hours in (0, 23, 24, 25, 48):
        rig = start()
        rig.clock.now += dt.timedelta(hours=hours)
        rig.reindexer.run()
        alerts.append(len(texts(channels, OPERATORS)))
    assert alerts == [1, 1, 2, 2, 3]
    assert texts(channels, OPERATORS)[-1].startswith("Still rejected, since 2031-09-17 18:31")
    assert "REJECTED since 2031-09-17 18:31:00, comunicado 6" in rig.reindexer.status().render()
    (folder.path / COMUNICADO).unlink()
    rig.reindexer.run()
    assert rig.reindexer.status().rejections == ()


def test_an_accepted_input_goes_live_on_the_record_and_only_as_it_was(start, folder, channels):
    garble(folder)
    folder.drop_lines("calendar.csv", "2032-")
    rig = start()
    assert '--accept "calendar"' in rig.reindexer.run().report
    outcome = rig.reindexer.run(by_operator=True, accept=["Comunicado-006"])
    assert (outcome.changes, [f.subject for f in outcome.faults]) == (
        ("comunicado 6",),
        ["calendar"],
    )
    assert len(texts(channels, DESK)) == 1
    assert "Accepted comunicado 6: its text is garbled" in texts(channels, OPERATORS)[-1]

    (folder.path / "atas/001.json").unlink()
    assert rig.reindexer.run(by_operator=True, accept=["calendar", "atas"]).exit_code == 0
    rig = start()
    assert ("ata", 1) not in rig.generations.live().corpus.documents
    assert rig.reindexer.run().status == "unchanged"
    status = rig.reindexer.status()
    assert [ruling.name for ruling in status.acceptances] == ["comunicado 6", "calendar", "atas"]
    garble(folder, "bÃ¢sica")
    assert rig.reindexer.run().status == "rejected"


def test_nothing_is_accepted_past_the_golden_set(start, folder, channels, tmp_path):
    golden = tmp_path / "golden.csv"
    golden.write_text("kind;question;meetings;expect\ndecision;Qual a Selic na reunião 2?;2;77,7")
    rig = start(threshold=1, golden_file=golden)
    garble(folder)
    outcome = rig.reindexer.run(by_operator=True, accept=["comunicado 6"])
    assert [fault.subject for fault in outcome.faults] == ["comunicado 6", "golden set"]
    assert (outcome.status, rig.reindexer.status().acceptances) == ("rejected", ())
    assert texts(channels, DESK) == []
    with pytest.raises(BadInputError, match="can't be accepted"):
        rig.reindexer.run(by_operator=True, accept=["golden set"])


def test_a_name_that_is_not_rejected_is_refused_with_those_that_are(rig, folder):
    garble(folder)
    with pytest.raises(BadInputError, match='What can be accepted: "comunicado 6"'):
        rig.reindexer.run(by_operator=True, accept=["ata 6"])


def test_a_rate_in_doubt_goes_live_withheld_and_the_operators_hear_once(rig, folder, channels):
    folder.publish(COMUNICADO, "selic.csv")
    folder.edit("selic.csv", lambda text: text.replace(",8.5", ",8.75"))
    outcome = rig.reindexer.run()
    assert (outcome.status, outcome.exit_code) == ("swapped", 0)
    assert "Withheld the rate of meeting 6" in outcome.report
    assert "WITHHELD: the rate of meeting 6" in rig.reindexer.status().render()
    assert rig.generations.live().corpus.facts(6).selic is None

    folder.publish("selic.csv")
    rig.reindexer.poll(["selic"])
    (digest,) = texts(channels, DESK)
    assert digest.startswith("Atualizado")
    assert sum("the rate of meeting 6" in alert for alert in texts(channels, OPERATORS)) == 1


def test_a_rejected_text_in_the_mirror_does_not_keep_out_its_correction(start, tmp_path):
    with FakeBancoCentral(SAMPLE) as bcb:
        mirror = open_source(
            "bcb", tmp_path / "mirror", bcb_url=bcb.url, focus_url=bcb.url, sgs_url=bcb.url
        )
        shutil.rmtree(tmp_path / "data")
        true = bcb.items["comunicado", 1]["textoComunicado"]
        bcb.edit("comunicado", 1, textoComunicado="<p>Página em manutenção.</p>" * 500)
        rig = start(mirror, threshold=0)
        assert [fault.subject for fault in rig.reindexer.run().faults] == ["comunicado 1"]
        bcb.edit("comunicado", 1, textoComunicado=true)
        outcome = rig.reindexer.run()
    assert (outcome.changes, outcome.faults) == (("comunicado 1",), ())


SURVEY = "Selic,2031-09-{},R9/2032,{},120,0,,,,\n"


@pytest.mark.parametrize(
    ("name", "file", "odd", "later"),
    [
        ("focus", "focus/selic.csv", SURVEY.format(15, 0.25), SURVEY.format(16, 0.25)),
        ("calendar", "calendar.csv", "11,2032-03-17\n", "12,2032-06-16\n"),
        ("selic", "selic.csv", "6,2031-09-17,0,0.25\n", "7,2031-11-05,0,0.25\n"),
    ],
)
def test_an_accepted_table_stays_live_and_goes_on_growing(start, folder, name, file, odd, later):
    def live_rows():
        corpus = rig.generations.live().corpus
        return len(corpus.focus.rows) + len(corpus.calendar.days) + len(corpus.selic)

    rig = start()
    before = live_rows()
    folder.edit(file, lambda text: text + odd)
    assert [fault.subject for fault in rig.reindexer.run().faults] == [name]
    assert rig.reindexer.run(by_operator=True, accept=[name]).exit_code == 0
    rig = start()
    assert rig.reindexer.run().status == "unchanged"
    folder.edit(file, lambda text: text + later)
    assert (rig.reindexer.run().faults, live_rows()) == ((), before + 2)
