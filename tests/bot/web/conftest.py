import datetime as dt
from contextlib import ExitStack, closing

import pytest

from bot.web.answers import SavedAnswers
from bot.web.app import create_app
from bot.web.server import WebServer
from bot.web.service import BuildStatus
from knowledge.errors import NotReadyError
from knowledge.reply import Thread
from knowledge.writers.answer import answer
from knowledge.writers.commands import Commands
from tests.waiting import patient_client


class SampleDesk:
    """The real answering code on the sample corpus. Without `live`, the first build is running."""

    def __init__(self, generation):
        self.live = generation
        self.today = generation.corpus.calendar.days[generation.corpus.latest] + dt.timedelta(10)
        self.build = BuildStatus()
        self.checks = {"generation": True, "scheduler": True}
        self.askers = []

    def generation(self):
        if self.live is None:
            raise NotReadyError("Not ready.")
        return self.live

    def ask(self, text, *, thread=Thread(), user="", with_library=False):
        self.askers.append(user)
        return answer(text, self.generation(), today=self.today, thread=thread)

    def gap(self, argument=""):
        return Commands(self.generation(), self.today).gap(argument)

    def query(self, query, language):
        return Commands(self.generation(), self.today).query(query, language)

    def digest(self, argument="", document=None):
        return Commands(self.generation(), self.today).digests(argument, document)[-1]


@pytest.fixture
def desk(sample_generation):
    return SampleDesk(sample_generation)


@pytest.fixture
def answers(tmp_path):
    with closing(SavedAnswers(tmp_path / "answers.sqlite3", retention_days=30)) as saved:
        yield saved


@pytest.fixture
def make_app(desk, answers):
    return lambda **options: create_app(
        desk,
        answers,
        health=lambda: desk.checks,
        build_status=lambda: desk.build,
        metrics=lambda: b"copom_questions_total 3\n",
        **options,
    )


@pytest.fixture
def serve(make_app):
    """Starts a real server on loopback, and gives a client for it."""
    with ExitStack() as stack:

        def serve(**options):
            server = WebServer(make_app(**options), "127.0.0.1", 0)
            server.start()
            stack.callback(server.stop)
            return stack.enter_context(patient_client(server.url))

        yield serve


@pytest.fixture
def client(serve):
    return serve()
