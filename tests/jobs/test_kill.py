import multiprocessing
import signal
from collections import Counter
from contextlib import closing

from bot.settings import Settings
from bot.slack.publisher import SlackPublisher
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import FakeSlack
from tests.jobs import killed_run

MOMENTS = (
    "after fetch",
    "after parse",
    "before post",
    "after post",
    "Embedding documents",
    "Indexing paragraphs",
    "before gate",
    "after swap",
)


def test_a_kill_at_each_stage_loses_and_repeats_nothing(start, folder, tmp_path):
    folder.publish("comunicados/006.json")
    processes = multiprocessing.get_context("forkserver")  # which imports once for all of them
    processes.set_forkserver_preload([killed_run.__name__, "fastembed", "qdrant_client"])
    with FakeSlack() as slack:
        settings = Settings(data_dir=tmp_path / "data", **slack.environment)
        for moment in MOMENTS:
            arguments = tmp_path, "2031-09-17 18:31", moment, slack.environment
            killed = processes.Process(target=killed_run.main, args=arguments)
            killed.start()
            killed.join()
            assert killed.exitcode == -signal.SIGKILL, moment
            with closing(start()) as rig:
                assert rig.generations.live().corpus.latest == (6 if moment == "after swap" else 5)
                assert "precatórios" in rig.ask("Em que ata o Copom fala de precatórios?").text

        with closing(SlackPublisher(settings)) as publisher:
            rig = start(publisher=publisher)
            assert rig.reindexer.run().status == "unchanged"

    (digest,) = (post for post in slack.posts if not post.get("thread_ts"))
    assert "8,50%" in shown_text(digest)
    redline = Counter(shown_text(post) for post in slack.posts if post.get("thread_ts"))
    assert set(redline.values()) == {1}
    assert len(list(rig.generations.folder.glob("generations/*"))) == 2
