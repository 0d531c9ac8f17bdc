import shutil
from functools import partial

import pytest

from knowledge.sources.bcb.mirror import Mirror
from knowledge.sources.source import SAMPLE
from tests.fakes.bcb import FakeBancoCentral
from tests.waiting import PATIENCE


@pytest.fixture
def folder(tmp_path):
    """A copy of the sample, to change at will."""
    return shutil.copytree(SAMPLE, tmp_path / "folder")


@pytest.fixture
def bcb(folder):
    with FakeBancoCentral(folder) as fake:
        yield fake


@pytest.fixture
def open_mirror(tmp_path, monkeypatch):
    monkeypatch.setattr("knowledge.sources.bcb.service._FIRST_BACKOFF", 0)
    monkeypatch.setattr("knowledge.sources.bcb.service._LONGEST_PAUSE", 0)
    patient = partial(Mirror, tmp_path / "mirror", timeout=PATIENCE)
    return lambda fake, **options: patient(fake.url, fake.url, **options)


@pytest.fixture
def mirror(bcb, open_mirror):
    return open_mirror(bcb)
