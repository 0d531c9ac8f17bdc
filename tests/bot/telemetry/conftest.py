import os
from contextlib import ExitStack, closing
from unittest.mock import patch

import pytest

from bot.settings import Settings
from bot.telemetry.recording import Telemetry
from knowledge.tracing import record, stage


@pytest.fixture(autouse=True)
def _own_environment():
    with patch.dict(os.environ):
        yield


@pytest.fixture
def settings(tmp_path):
    return Settings(data_dir=tmp_path)


@pytest.fixture
def open_telemetry(settings):
    with ExitStack() as stack:
        yield lambda **changes: stack.enter_context(
            closing(Telemetry(settings.model_copy(update=changes)))
        )


@pytest.fixture
def telemetry(open_telemetry):
    return open_telemetry()


@pytest.fixture
def ask():
    """Go through the stages of a question, recording these details."""

    def ask(telemetry, **details):
        with telemetry.question() as trace:
            with stage("parse", unknown_words=details.pop("unknown_words", None)):
                pass
            for tool in ("search", "facts"):
                with stage("tool", tool=tool, arguments_text="palavras do modelo"):
                    pass
            usual = {"status": "answered", "writer": "extractive", "evidence": ["A901 §3"]}
            record(**{"question_text": "minha posição secreta", **usual, **details})
        return trace

    return ask
