"""A year of the schedule on the default source, with restarts and outages."""

import zlib
from collections import Counter

import numpy as np

from knowledge.sources.folder import read_folder
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import PRIVATE
from tests.simulation.living import MISHAPS, Life
from tests.simulation.world import FIRST_DAY, HELD, LAST_DAY, SPLIT, percent, write_world

SEED = 2040


class WordCounts:
    """In place of the models, which seventy builds can't afford."""

    embedding_model = "word counts"

    def embed_query(self, text):
        slots = [zlib.crc32(word.encode()) % 64 for word in text.split()]
        counts = np.bincount([0, *slots], minlength=64).astype(np.float32)
        return counts / np.linalg.norm(counts)

    def embed_sentences(self, texts, progress=None):
        return np.array([self.embed_query(text) for text in texts], np.float32).reshape(-1, 64)

    def cached(self, texts):
        return True


def test_everything_goes_live_and_each_digest_appears_once(tmp_path, monkeypatch):
    # The golden set is about the real meetings and needs the models: real_meetings.py has both.
    monkeypatch.setattr("jobs.reindex.load_cases", lambda *_: [])
    monkeypatch.setattr("jobs.gate.candidate._OTHERS_PROBED", 1)
    rates = write_world(tmp_path / "bcb", SEED)
    life = Life(tmp_path / "bcb", tmp_path / "data", WordCounts(), FIRST_DAY, SEED)
    with life:
        releases = life.releases(LAST_DAY)
        for release in releases:
            life.live_through(release, trouble=0.15 if release.part == "focus" else 0.8)
        life.wait_for_the_sweep()
        corpus = life.corpus

    assert Counter(r.part for r in releases) == {"focus": 52, "comunicado": 9, "ata": 9}
    assert set(life.mishaps) >= set(MISHAPS)
    expected = [f"digest:{r.part}:{r.what}" for r in releases if r.part != "focus"]
    assert [key for key, _ in life.digests] == expected
    for key, post in life.digests:
        assert percent(rates[int(key.rpartition(":")[2])]) in shown_text(post)
    assert "unânime" not in shown_text(dict(life.digests)[f"digest:comunicado:{SPLIT}"])
    keys = Counter(post["metadata"]["event_payload"]["key"] for post in life.slack.posts)
    assert set(keys.values()) == {1}
    alerts = [shown_text(post) for post in life.slack.posts if post["channel"] == PRIVATE]
    assert all("is down" in alert or "the vote of" in alert for alert in alerts), alerts

    world, last = read_folder(tmp_path / "bcb"), releases[-1].at.date()
    assert {m: corpus.calendar.days[m] for m in HELD} == HELD
    lived = {row for row in world.focus if FIRST_DAY <= row.date <= corpus.focus.newest_day}
    assert lived <= set(corpus.focus.rows)
    assert (last - max(corpus.prices["ipca"])).days < 80
