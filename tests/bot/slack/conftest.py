from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.settings import Settings
from bot.slack.app import SlackBot
from tests.fakes.desk import FakeDesk
from tests.fakes.slack import FakeSlack
from tests.waiting import PATIENCE


@pytest.fixture(autouse=True)
def _unhurried(monkeypatch):
    monkeypatch.setattr("bot.slack.api._TIMEOUT_SECONDS", PATIENCE)
    monkeypatch.setattr("bot.slack.questions._FAREWELL_SECONDS", PATIENCE)


@pytest.fixture(scope="module")
def _closing():
    """The SDK takes a second to close its socket, which the next test need not wait for."""
    closings = []
    with ThreadPoolExecutor(8) as background:
        yield lambda close: closings.append(background.submit(close))
    for closing in closings:
        closing.result()


@pytest.fixture
def running():
    """The bots that are still to be stopped."""
    return []


@pytest.fixture
def slack(_closing, running, desk):
    fake = FakeSlack()

    def close():
        with fake:
            for bot in running:
                bot.stop()

    yield fake
    desk.open.set()
    desk.swapped.set()
    _closing(close)


@pytest.fixture
def desk():
    return FakeDesk()


@pytest.fixture
def settings(slack, tmp_path):
    return Settings(data_dir=tmp_path, deadline_seconds=PATIENCE, **slack.environment)


@pytest.fixture
def start(settings, desk, running):
    def start(**changes):
        running.append(SlackBot(settings.model_copy(update=changes), desk))
        running[-1].start()
        return running[-1]

    return start


@pytest.fixture
def stop(running):
    """Stops the last bot started, once it has finished all that it has in hand."""
    return lambda grace_seconds=PATIENCE: running.pop().stop(grace_seconds)


@pytest.fixture
def bot(start):
    return start()
