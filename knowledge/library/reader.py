"""Reading a file in a process of its own, so that none can hang, crash or slow the bot."""

import json
import os
import resource
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

from knowledge.index.terms import terms
from knowledge.library.formats import FileParagraph, UnreadableError, read_file

CPU_SECONDS = 30
_MEMORY = 2 * 2**30
_COMMAND = (sys.executable, "-P", "-m", __name__)

Indexed = list[tuple[FileParagraph, str]]
"""Each excerpt, with its terms and its heading's."""


def read_apart(data: bytes, suffix: str, waiting: Callable[[], None]) -> Indexed:
    """`waiting` is called every second, and may raise to give up."""
    with (
        subprocess.Popen(
            [*_COMMAND, suffix, str(CPU_SECONDS)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a parser's complaints may quote the file
            env={name: value for name, value in os.environ.items() if name.startswith("PYTHON")},
        ) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        talk = pool.submit(process.communicate, data)
        try:
            while not wait([talk], timeout=1).done:
                waiting()
        finally:
            process.kill()
    if process.returncode:
        raise UnreadableError("it crashed the reader, or took it too long: save it again")
    read = json.loads(talk.result()[0])
    if isinstance(read, str):
        raise UnreadableError(read)
    return [(FileParagraph(*excerpt), its_terms) for excerpt, its_terms in read]


def _read(data: bytes, suffix: str) -> Indexed | str:
    try:
        excerpts = read_file(data, suffix)
    except UnreadableError as error:
        return str(error)
    except MemoryError:
        return "it takes too much memory to read: split it"
    except Exception:  # noqa: BLE001 - each parser has its own, and their messages quote the file
        return f"damaged, incomplete or not really a {suffix} file: save it again"
    return [(each, " ".join(terms(f"{each.text} {each.heading}"))) for each in excerpts]


def _main(suffix: str, cpu_seconds: str) -> None:
    os.nice(10)
    limits = {
        resource.RLIMIT_CORE: 0,  # a dump would keep the file's text
        resource.RLIMIT_CPU: int(cpu_seconds),
        resource.RLIMIT_DATA: _MEMORY,
    }
    for kind, most in limits.items():
        with suppress(ValueError):  # the system's own limit is lower
            resource.setrlimit(kind, (most, most))
    sys.stdout.write(json.dumps(_read(sys.stdin.buffer.read(), suffix)))


if __name__ == "__main__":
    _main(*sys.argv[1:])
