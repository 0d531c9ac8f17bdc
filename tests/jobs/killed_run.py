"""One re-index in a process of its own, which kills itself with SIGKILL at the moment named."""

import os
import signal
from unittest.mock import patch

from opentelemetry import trace
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider

from bot.settings import Settings
from bot.slack.publisher import SlackPublisher
from knowledge.index.encoders import Encoders
from knowledge.sources.folder import FolderSource
from tests.jobs.rig import Clock, Rig


def main(root, now, fatal, environment):
    os.environ.update(environment)

    def reach(moment, *_):
        if moment == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    class Stages(SpanProcessor):
        def on_start(self, span, parent_context=None):
            reach(f"before {span.name}")

        def on_end(self, span):
            reach(f"after {span.name}")

    class Publisher(SlackPublisher):
        def post(self, *arguments):
            reach("before post")
            ts = super().post(*arguments)
            reach("after post")
            return ts

    provider = TracerProvider()
    provider.add_span_processor(Stages())
    trace.set_tracer_provider(provider)
    settings = Settings(_env_file=None, data_dir=root / "data")
    encoders = Encoders(settings.embedding_model, settings.rerank_model, settings.cache_dir)
    source = FolderSource(root / "source", invented=True)
    rig = Rig(settings.data_dir, source, encoders, Publisher(settings), Clock(now))
    with patch("jobs.reindex.load_cases", return_value=[]):  # the gate still probes the index
        rig.reindexer.run(progress=reach)
