import errno
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from knowledge.errors import CopomError
from knowledge.index.archive import ArchiveWriter
from knowledge.sources.folder import FolderSource
from knowledge.sources.snapshot import DocumentId
from tests.jobs.rig import DESK, OPERATORS, at
from tests.waiting import PATIENCE

ATA, COMUNICADO = "atas/006.json", "comunicados/006.json"


def posts(channels, channel):
    return [post.reply.text for post in channels.posts if post.channel == channel]


class FocusIsDown(FolderSource):
    def refresh(self, parts, *_):
        return {"focus": "it timed out."} if "focus" in parts else {}


def test_an_unchanged_source_builds_and_posts_nothing(rig, channels):
    before = rig.generations.live().id
    outcome = rig.reindexer.run(by_operator=True)
    assert (outcome.status, outcome.generation, outcome.exit_code) == ("unchanged", before, 0)
    assert channels.messages == []


def test_the_digest_comes_before_the_swap_and_its_thread_waits_for_it(rig, folder, channels):
    folder.publish(COMUNICADO)
    rig.reindexer.poll(["comunicados"])
    (digest,) = posts(channels, DESK)
    assert "8,50%" in digest
    assert rig.reindexer.pending() == {("comunicado", 6)}
    assert not rig.reindexer.wait_for(6, timeout=0)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(rig.reindexer.wait_for, 6, timeout=2 * PATIENCE)
        rig.reindexer.promote()
        assert waiting.result(timeout=PATIENCE)
    assert rig.generations.live().corpus.facts(6).selic == 8.5


def test_nobody_waits_for_a_rejected_document(rig, folder):
    folder.publish(ATA)
    folder.set(ATA, nroReuniao=5)
    rig.reindexer.poll(["atas"])
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(rig.reindexer.wait_for, DocumentId("ata", 6), timeout=2 * PATIENCE)
        assert waiting.result(timeout=PATIENCE)
    assert rig.reindexer.pending() == {("ata", 6)}


def test_a_long_build_does_not_delay_a_digest(rig, folder, channels):
    building, posted = threading.Event(), threading.Event()

    def stall(*_):
        building.set()
        assert posted.wait(PATIENCE)

    folder.publish("focus/selic.csv")
    with ThreadPoolExecutor() as pool:
        build = pool.submit(rig.reindexer.promote, stall)
        assert building.wait(PATIENCE)
        folder.publish(COMUNICADO)
        rig.reindexer.poll(["comunicados"])
        assert len(posts(channels, DESK)) == 1
        posted.set()
    assert build.result().changes == ("focus",)


def test_a_corrected_text_goes_live_and_updates_its_post(rig, folder, channels):
    folder.publish(COMUNICADO)
    rig.reindexer.poll(["comunicados"])
    first = [message.reply.text for message in channels.messages]
    folder.edit_text(COMUNICADO, lambda html: html.replace("4,40", "4,41"))
    rig.reindexer.run()
    (corrected,) = posts(channels, DESK)
    assert corrected.startswith("Atualizado")
    assert not any("4,41" in text for text in first)
    assert any("4,41" in message.reply.text for message in channels.messages)
    assert rig.generations.live().corpus.facts(6).fx.value == 4.41


def test_slack_being_down_or_a_broken_digest_holds_back_no_swap(rig, folder, channels, monkeypatch):
    channels.down.add(DESK)
    folder.publish(COMUNICADO)
    with monkeypatch.context() as patch:
        patch.setattr("jobs.digests.digest_post", lambda *_: 1 / 0)
        assert rig.reindexer.run().status == "swapped"
    rig.reindexer.run()
    channels.down.clear()
    rig.reindexer.notices.retry()
    assert len(posts(channels, DESK)) == 1


def test_a_channel_that_refuses_a_digest_is_alerted_once_and_shows_in_status(rig, folder, channels):
    channels.archived.add(DESK)
    folder.publish(COMUNICADO)
    for _ in range(2):
        rig.reindexer.poll(["comunicados"])
    (alert,) = posts(channels, OPERATORS)
    assert f"digest:comunicado:6 did not reach {DESK}" in alert
    assert f"{DESK} is archived" in rig.reindexer.status().render()


def test_a_source_that_is_down_holds_back_no_other_and_alerts_once_it_lasts(
    start, folder, channels
):
    rig = start(FocusIsDown(folder.path, invented=True))
    folder.publish(COMUNICADO)
    outcome = rig.reindexer.run()
    assert (outcome.status, outcome.exit_code) == ("swapped", 1)
    assert posts(channels, OPERATORS) == []
    for time in ("19:30", "20:30"):
        rig.clock.now = at(f"2031-09-17 {time}")
        rig.reindexer.run()
    assert len(posts(channels, OPERATORS)) == 1
    assert "FAILING since 2031-09-17 18:31:00: it timed out." in rig.reindexer.status().render()


def test_a_rollback_holds_through_restarts_until_an_operator_reindexes(start, folder):
    rig = start()
    before = rig.generations.live().id
    folder.publish(COMUNICADO)
    rig.reindexer.run()
    assert rig.reindexer.rollback().id == before
    with pytest.raises(CopomError, match="no previous generation"):
        rig.reindexer.rollback()

    rig = start()
    assert (rig.reindexer.run().status, rig.generations.live().id) == ("held", before)
    status = rig.reindexer.status()
    assert "HELD" in status.render()
    assert json.loads(json.dumps(status.to_json()))["pending"] == ["comunicado 6"]
    assert rig.reindexer.run(by_operator=True).status == "swapped"
    assert rig.reindexer.status().held_since is None


@pytest.mark.parametrize("damaged", ["generations/*.zip", "qdrant/meta.json"])
def test_a_damaged_index_is_rebuilt_without_fetching(start, folder, tmp_path, damaged):
    (path,) = (tmp_path / "data" / "index").glob(damaged)
    path.write_bytes(path.read_bytes()[:50])
    source = FolderSource(folder.path, invented=True)
    source.refresh = None
    rig = start(source)
    assert rig.reindexer.ensure_live().corpus.latest == 5
    assert "precatórios" in rig.ask("Em que ata o Copom fala de precatórios?").text


def test_generations_deleted_while_serving_are_built_again(rig):
    deleted = rig.generations.live().id
    shutil.rmtree(rig.generations.folder / "generations")
    assert rig.reindexer.run().status == "swapped"
    assert rig.generations.live().id != deleted


def test_another_embedding_model_rebuilds_everything(start, encoders, monkeypatch):
    monkeypatch.setattr(encoders, "embedding_model", "another model")
    live = start().reindexer.ensure_live()
    assert (live.manifest.embedding_model, live.unembedded) == ("another model", [])


def test_a_first_index_with_nothing_sound_says_why(start, folder, tmp_path):
    shutil.rmtree(tmp_path / "data")
    for path in folder.path.glob("*/00?.json"):
        folder.set(path, textoAta="<p>Erro</p>")
    with pytest.raises(CopomError, match="The gate rejected the index"):
        start().reindexer.ensure_live()


def test_after_a_full_disk_the_next_run_finishes_the_job(rig, folder, channels, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder.publish(COMUNICADO)
    with monkeypatch.context() as patch:
        patch.setattr(ArchiveWriter, "add_focus", full)
        with pytest.raises(CopomError, match="No space left"):
            rig.reindexer.run()
    assert rig.generations.live().corpus.latest == 5
    assert rig.reindexer.run().status == "swapped"
    assert len(posts(channels, DESK)) == 1


def test_the_judged_evaluation_follows_each_new_ata_and_alerts_on_a_drop(start, folder, channels):
    judged = []
    rig = start(after_new_ata=lambda live: judged.append(live.id) or 0.8)
    rig.reindexer.run()
    assert judged == []
    with rig.reindexer.ledger.editing() as state:
        state.judged = state.judged.model_copy(update={"score": 0.95})
    folder.publish(ATA)
    rig.reindexer.run()
    rig.reindexer.run()
    assert judged == [rig.generations.live().id]
    (alert,) = (post for post in posts(channels, OPERATORS) if "judged" in post)
    assert "0.80; it was 0.95" in alert
