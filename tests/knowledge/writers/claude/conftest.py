import datetime as dt
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import pytest

from knowledge.queries.model import Scope
from knowledge.questions.asks import Part, Question, Search
from knowledge.writers import extractive
from knowledge.writers.claude.client import connect
from knowledge.writers.claude.limits import Limits
from knowledge.writers.claude.writer import ClaudeWriter
from tests.waiting import PATIENCE, wait_until

TODAY = dt.date(2031, 9, 24)
HARVEST = Part(
    "O que a ata 5 diz sobre a safra?",
    Search(subject="safra", scope=Scope(meetings=(5,)), documents=("ata",)),
    "named",
)


class Clock:
    now = dt.datetime(2031, 9, 24, 12, tzinfo=dt.UTC).timestamp()

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def timed_from_the_call(api, monkeypatch):
    """Within it, a short deadline is spent on the call alone, and never before that is sent."""

    @contextmanager
    def timing():
        stopped = SimpleNamespace(monotonic=lambda: 0)
        with monkeypatch.context() as patch:
            patch.setattr("knowledge.writers.claude.client.time", stopped)
            yield
            wait_until(lambda: api.requests)

    return timing


@pytest.fixture
def new_writer(api, clock, tmp_path):
    with ExitStack() as stack:

        def make(key=api.key, model="claude-haiku-5-5", web_domains=(), **limits):
            client, path = connect(key, api.url), tmp_path / "spend.sqlite"
            limits = Limits(**{"deadline_seconds": PATIENCE} | limits)
            writer = ClaudeWriter(client, model, limits, path, clock, web_domains)
            return stack.enter_context(closing(writer))

        yield make


@pytest.fixture
def ask(sample_generation, new_writer):
    """Parts as a parser might read them, so that these tests don't depend on its vocabulary."""
    default = new_writer()

    def run(*parts, writer=default, language="pt", user=""):
        parts = parts or (HARVEST,)
        question = Question(" ".join(part.text for part in parts), language, TODAY, parts)
        reply = extractive.write(question, sample_generation)
        return writer(question, sample_generation, reply, user) if writer else reply

    return run


@pytest.fixture
def traced(monkeypatch):
    """The details of each finished stage of that name, without their prefix."""
    from opentelemetry import trace
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    return lambda name: [
        {key.removeprefix("copom."): value for key, value in span.attributes.items()}
        for span in exporter.get_finished_spans()
        if span.name == name
    ]
