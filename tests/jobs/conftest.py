"""The sample, live up to meeting 5, on the evening of meeting 6."""

import shutil
from contextlib import ExitStack, closing

import pytest

from knowledge.sources.folder import FolderSource
from knowledge.sources.source import SAMPLE
from tests.fakes.channels import Channels
from tests.jobs.rig import Clock, Folder, Rig

EVENING = "2031-09-17 18:31"


@pytest.fixture(scope="session")
def before_meeting_six(tmp_path_factory, encoders):
    root = tmp_path_factory.mktemp("before")
    shutil.copytree(SAMPLE, root / "source", ignore=shutil.ignore_patterns("006.json"))
    folder = Folder(SAMPLE, root / "source")
    folder.drop_lines("selic.csv", "2031-09-17")
    folder.drop_lines("focus/selic.csv", "2031-09-19")
    source = FolderSource(folder.path, invented=True)
    with closing(Rig(root / "data", source, encoders, Channels(), Clock(EVENING))) as rig:
        assert rig.reindexer.run().exit_code == 0
    return root


@pytest.fixture
def folder(before_meeting_six, tmp_path):
    shutil.copytree(before_meeting_six, tmp_path, dirs_exist_ok=True)
    return Folder(SAMPLE, tmp_path / "source")


@pytest.fixture
def channels():
    return Channels()


@pytest.fixture
def start(folder, tmp_path, encoders, channels):
    """Starts the re-index on the test's data folder, ending the one before."""
    with ExitStack() as stack:

        def starter(source=None, encoders=encoders, publisher=channels, **options):
            stack.close()
            source = source or FolderSource(folder.path, invented=True)
            rig = Rig(tmp_path / "data", source, encoders, publisher, Clock(EVENING), **options)
            return stack.enter_context(closing(rig))

        yield starter


@pytest.fixture
def rig(start):
    return start()
