"""Wrote `0.1.0.tar.xz`, a data folder as that release leaves it. It runs only on that release:

    cd A_CHECKOUT_OF_161275e
    PYTHONPATH=. uv run python PATH_TO/write_0_1_0.py PATH_TO/0.1.0.tar.xz

The desk mirrors the sample's meetings 4 and 5. Comunicado 6 comes out, and its digest reaches one
of two channels. A trader asks Claude about an older meeting and rates the answer. An operator rolls
back. `facts.json` holds the ids by which a test finds all that again.
"""

import json
import sys
import tarfile
import tempfile
import time
from contextlib import closing
from pathlib import Path

from bot.settings import Settings
from bot.slack.app import SlackBot
from bot.slack.store import SlackStore
from bot.wiring import open_services
from knowledge.sources.source import SAMPLE
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.bcb import FakeBancoCentral
from tests.fakes.slack import CHANNEL, PRIVATE, FakeSlack
from tests.jobs.rig import Clock

QUESTION = "O que a ata de junho de 2031 diz sobre precatórios?"


def live_an_evening(settings, bcb, slack):
    bcb.items = {key: item for key, item in bcb.items.items() if key[1] >= 4}
    bcb.withhold(6)
    with open_services(settings, Clock("2031-09-17 18:31")) as services:
        assert services.reindexer.run(by_operator=True).faults == ()
        slack.channels.remove(PRIVATE)
        bcb.publish("comunicado", 6)
        assert services.reindexer.run().status == "swapped"
        bot = SlackBot(settings, services.desk)
        bot.start()
        event = (asked := slack.mention(QUESTION)).payload["event"]
        slack.reply_to(asked)
        bot.stop()
        with closing(SlackStore(settings)) as store:
            reply = store.reply(f"{CHANNEL}/{event['ts']}")
        assert reply.writer == "claude"
        services.desk.feedback(reply.trace_id, "UASKER", helpful=False)
        return {
            "written": time.time(),
            "held": services.reindexer.rollback().id,
            "question": QUESTION,
            "thread": event["ts"],
            "trace": reply.trace_id,
            "spent": services.writer.spent_today(),
            "posts": slack.posts,
        }


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


with (
    tempfile.TemporaryDirectory() as root,
    FakeBancoCentral(SAMPLE) as bcb,
    FakeSlack() as slack,
    FakeAnthropic() as anthropic,
):
    settings = Settings(
        data_dir=Path(root, "data"),
        bcb_url=bcb.url,
        focus_url=bcb.url,
        digest_channels=(CHANNEL, PRIVATE),
        anthropic_api_key=anthropic.key,
        anthropic_base_url=anthropic.url,
        **slack.environment,
    )
    settings.data_dir.mkdir(mode=0o700)
    Path(root, "facts.json").write_text(json.dumps(live_an_evening(settings, bcb, slack)))
    with tarfile.open(sys.argv[1], "w:xz") as archive:
        for name in ("data", "facts.json"):
            archive.add(Path(root, name), name, filter=anonymous)
