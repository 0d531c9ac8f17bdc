"""Fixtures shared by the whole suite. Tests on the real data skip without ../shared/bcb."""

import gc
import os
import ssl
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

REAL_FOLDER = Path(__file__).resolve().parents[2] / "shared" / "bcb"
SLOW = ("tests/simulation", "tests/bot/test_command_line", "tests/endurance", "tests/jobs")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    gc.set_threshold(50_000)  # by default, a tenth of the time goes in searching for cycles
    # Where bytecode is off, each of the suite's many processes would compile Qdrant's client.
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ["PYTHONPYCACHEPREFIX"] = str(config.rootpath / ".pytest_cache" / "bytecode")


def pytest_collection_modifyitems(items):
    """The slow files first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: not item.nodeid.startswith(SLOW))


@pytest.fixture(scope="session", autouse=True)
def _certificates_loaded_once():
    """Every client would load them, though none of the fakes has TLS."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ssl, "create_default_context", cache(ssl.create_default_context))
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_real_credentials():
    """Keep the developer's own settings, tokens and `.env` away from every test."""
    from bot.settings import Settings

    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            ours = name.startswith(("COPOM_", "SLACK_", "ANTHROPIC_", "OTEL_"))
            if ours and not name.startswith("COPOM_TEST_"):
                patch.delenv(name)
        patch.setitem(Settings.model_config, "env_file", None)
        yield


@pytest.fixture(scope="session")
def real_folder():
    if not REAL_FOLDER.is_dir():
        pytest.skip("needs the real data in ../shared/bcb")
    return REAL_FOLDER


@pytest.fixture(scope="session")
def real_snapshot(real_folder):
    from knowledge.sources.folder import read_folder

    return read_folder(real_folder)


@pytest.fixture(scope="session")
def real_corpus(real_snapshot):
    from knowledge.facts.corpus import Corpus

    return Corpus.parse(real_snapshot)


@pytest.fixture(scope="session")
def sample_snapshot(tmp_path_factory):
    from knowledge.sources.source import open_source

    source = open_source("sample", tmp_path_factory.mktemp("mirror"), bcb_url="", focus_url="")
    return source.read().snapshot


@pytest.fixture(scope="session")
def sample_corpus(sample_snapshot):
    from knowledge.facts.corpus import Corpus

    return Corpus.parse(sample_snapshot)


@pytest.fixture(scope="session")
def encoders():
    """The two default models, really running, from the user's cache."""
    from bot.settings import Settings
    from knowledge.index.encoders import Encoders

    defaults = Settings()
    return Encoders(defaults.embedding_model, defaults.rerank_model, defaults.cache_dir)


@pytest.fixture(scope="module")
def shared_models(encoders):
    """The services that a module opens take the session's models, and load none of their own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bot.wiring.Encoders", lambda *_: encoders)
        yield


@pytest.fixture(scope="session")
def sample_generation(sample_snapshot, encoders, tmp_path_factory):
    from knowledge.index.generations import Generations

    generations = Generations(tmp_path_factory.mktemp("data"), encoders)
    generations.swap(generations.build(sample_snapshot))
    yield generations.live()
    generations.close()


@pytest.fixture
def api():
    """The fake of Anthropic's API, which must have had nothing to refuse."""
    from tests.fakes.anthropic import FakeAnthropic

    with FakeAnthropic() as fake:
        yield fake
    assert fake.refused == []
