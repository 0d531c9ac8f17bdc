import socket
import subprocess
import sys
from contextlib import chdir

import pytest

from bot.control import ControlRequest, Output, running_serve
from bot.control_server import listening
from knowledge.errors import BadInputError


def operate(request, progress):
    progress("Counting", 1, 2)
    if request.operation == "refuse":
        raise BadInputError("No.")
    return Output(text=request.arguments["text"])


def test_progress_output_and_errors_cross_a_socket_with_a_long_path(tmp_path):
    (folder := tmp_path / ("long" * 40)).mkdir()
    steps, echo = [], ControlRequest(operation="echo", arguments={"text": "é\u2028\n"})
    with listening(folder, operate):
        remote = running_serve(folder)
        assert remote(echo, lambda *step: steps.append(step)).text == "é\u2028\n"
        with pytest.raises(BadInputError, match="No"):
            remote(ControlRequest(operation="refuse", arguments={}), lambda *_: None)
    assert steps == [("Counting", 1, 2)]
    assert running_serve(folder) is None


def test_an_output_of_megabytes_crosses_whole(tmp_path):
    text = "gap " * 1_000_000
    with listening(tmp_path, operate):
        echo = ControlRequest(operation="echo", arguments={"text": text})
        assert running_serve(tmp_path)(echo, lambda *_: None).text == text


def test_the_socket_of_a_killed_serve_is_no_running_serve(tmp_path):
    (tmp_path / "control").mkdir()
    with chdir(tmp_path / "control"):
        socket.create_server("socket", family=socket.AF_UNIX).close()
    assert running_serve(tmp_path) is None


def test_a_command_beside_serve_imports_no_server_or_index():
    script = "import sys, bot.cli, bot.dispatch; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert {"bot.control"} == {"bot.control", "fastapi", "uvicorn", "numpy"} & set(loaded.split())
