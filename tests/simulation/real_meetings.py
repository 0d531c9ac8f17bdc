"""The real meetings 232 to 280, arriving in order on the default source, with the real models and
the golden set. It takes a long while, so it is no part of the suite:

    uv run python -m tests.simulation.real_meetings ../shared/bcb

Meetings 224 to 231 are on file at the start. Focus comes out once a meeting, on the Monday before.
"""

import datetime as dt
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

from bot.settings import Settings
from knowledge.index.encoders import Encoders
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import PRIVATE
from tests.simulation.living import Life
from tests.simulation.world import percent

OLDEST, FIRST_DAY, LAST_DAY = 224, dt.date(2020, 7, 1), dt.date(2026, 8, 31)


def trimmed(folder, copy):
    older = [f"{meeting:03}.*" for meeting in range(OLDEST)]
    shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("english", "*-samples", *older))
    return copy


def main(folder, scratch):
    defaults = Settings()
    models = Encoders(defaults.embedding_model, defaults.rerank_model, defaults.cache_dir)
    source = trimmed(folder, scratch / "bcb")
    with Life(source, scratch / "data", models, FIRST_DAY, 232) as life:
        coming = life.releases(LAST_DAY)
        after = zip(coming, coming[1:] + coming[-1:], strict=True)
        releases = [r for r, then in after if r.part != "focus" or then.part == "comunicado"]
        for release in releases:
            life.live_through(release, trouble=0.2)
            verdict = life.services.reindexer.status().last_gate.verdict
            say(f"{release.part} {release.what}: {verdict.score} on {verdict.cases} cases")
        rates = {int(row["meeting"]): float(row["target"]) for row in life.bcb.selic}
    keys = [key for key, _ in life.digests]
    assert keys == [f"digest:{r.part}:{r.what}" for r in releases if r.part != "focus"]
    for key, post in life.digests:
        assert percent(rates[int(key.rpartition(":")[2])]) in shown_text(post), key
        if shown_text(post).startswith("Atualizado"):
            say(f"Updated: {key}")
    say(f"Live: {dict(Counter(r.part for r in releases))}. Digests: {len(keys)}, each once.")
    say(f"Mishaps: {dict(life.mishaps)}")
    for post in life.slack.posts:
        if post["channel"] == PRIVATE:
            say(f"Alert: {shown_text(post)}")


def say(line):
    sys.stdout.write(f"{line}\n")
    sys.stdout.flush()


if __name__ == "__main__":
    oldest = {"ata": OLDEST, "comunicado": OLDEST}  # or each sweep would ask for the earlier ones
    with (
        tempfile.TemporaryDirectory() as scratch,
        mock.patch.dict("knowledge.sources.bcb.documents._FIRST_MEETING", oldest),
    ):
        main(Path(sys.argv[1]), Path(scratch))
