"""A desk that has mirrored the sample up to meeting 5, from the fake Banco Central."""

import shutil
from contextlib import contextmanager
from functools import partial

import pytest

from bot import serve, wiring
from bot.settings import Settings
from jobs.schedule import Schedule
from knowledge.sources.source import SAMPLE
from tests.endurance.product import EVENING, NOON, FastScheduler, Product
from tests.fakes.bcb import FakeBancoCentral
from tests.fakes.slack import PRIVATE, FakeSlack
from tests.jobs.rig import Clock
from tests.waiting import PATIENCE, patient_client


def settings_for(data_dir, bcb, slack, **changes):
    addresses = {"bcb_url": bcb.url, "focus_url": bcb.url, "port": 0, **slack.environment}
    changes = {"deadline_seconds": PATIENCE} | changes
    return Settings(data_dir=data_dir, digest_channels=PRIVATE, **addresses, **changes)


@pytest.fixture(scope="module")
def models(quick_encoders):
    return quick_encoders


@pytest.fixture(scope="module", autouse=True)
def _models_loaded_once(models):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(wiring, "Encoders", lambda *_: models)
        yield


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("indexed")
    with FakeBancoCentral(SAMPLE) as bcb, FakeSlack() as slack:
        bcb.withhold(6)
        with wiring.open_services(settings_for(folder, bcb, slack), Clock(NOON)) as services:
            assert services.reindexer.run(by_operator=True).faults == ()
    return folder


@pytest.fixture
def data_dir(indexed, tmp_path):
    return shutil.copytree(indexed, tmp_path / "data")


@pytest.fixture
def bcb():
    with FakeBancoCentral(SAMPLE) as bcb:
        bcb.withhold(6)
        yield bcb


@pytest.fixture
def slack():
    with FakeSlack() as slack:
        yield slack


@pytest.fixture
def serving(data_dir, bcb, slack, monkeypatch):
    @contextmanager
    def serving(now=EVENING, **changes):
        clock = Clock(now)
        slack.now = lambda: clock().timestamp()
        monkeypatch.setattr(serve, "Schedule", partial(Schedule, scheduler=FastScheduler(clock)))
        with (
            wiring.open_services(settings_for(data_dir, bcb, slack, **changes), clock) as services,
            serve.serving(services) as server,
            patient_client(server.web.url) as http,
        ):
            yield Product(services, http, slack, clock)

    return serving
