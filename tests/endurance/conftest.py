"""A desk that has mirrored the sample up to meeting 5, from the fake Banco Central."""

import shutil
from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

import pytest

from bot import serve, wiring
from jobs.schedule import Schedule
from knowledge.sources.source import SAMPLE
from tests.endurance.product import EVENING, NOON, FastScheduler, Product, settings_for
from tests.fakes.bcb import FakeBancoCentral
from tests.fakes.slack import FakeSlack
from tests.jobs.rig import Clock
from tests.waiting import patient_client


@pytest.fixture(scope="session")
def indexed(tmp_path_factory, encoders):
    folder = tmp_path_factory.mktemp("indexed")
    models = patch.object(wiring, "Encoders", return_value=encoders)
    with FakeBancoCentral(SAMPLE) as bcb, FakeSlack() as slack, models:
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
def serving(data_dir, bcb, slack, shared_models, monkeypatch):
    monkeypatch.setattr("knowledge.sources.bcb.service._LONGEST_PAUSE", 0)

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
