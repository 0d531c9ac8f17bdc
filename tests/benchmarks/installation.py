"""The installed command on a data folder of its own, with no key, timed and weighed (Linux)."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2

from tests.benchmarks.memory import megabytes
from tests.waiting import wait_until

COPOM = Path(sys.executable).with_name("copom")
_START_SECONDS = 1800


@dataclass(frozen=True)
class Run:
    seconds: float
    output: str
    peak_mb: float


@dataclass(frozen=True)
class Serve:
    pid: int
    http: httpx2.Client
    start_seconds: float
    log: Path

    def ask(self, question):
        return self.http.post("/ask", json={"question": question}).raise_for_status().json()

    def wait_until_read_ahead(self, generations=1):
        """Seconds until it has read ahead of that many generations."""
        start = time.perf_counter()
        wait_until(lambda: self.log.read_text().count("Read ahead") >= generations, _START_SECONDS)
        return time.perf_counter() - start

    @property
    def resident_mb(self):
        return megabytes("VmRSS", self.pid)

    @property
    def peak_mb(self):
        return megabytes("VmHWM", self.pid)


class Installation:
    def __init__(self, folder, source, **variables):
        folder.mkdir(exist_ok=True)
        self.folder, self.data_dir = folder, folder / "data"
        own = {"COPOM_DATA_DIR": str(self.data_dir), "COPOM_SOURCE": str(source)}
        self._environment = os.environ | own | variables

    def build_ungated(self):
        return self.run(str(Path(__file__).with_name("ungated.py")), program=sys.executable)

    def run(self, *arguments, program=COPOM):
        with self._started(arguments, program) as (process, log):
            start = time.perf_counter()
            # The kernel's own figure at the exit would count this process's memory too.
            peak, output = 0, None
            while output is None:
                peak = max(peak, megabytes("VmHWM", process.pid))
                with suppress(subprocess.TimeoutExpired):
                    output, _ = process.communicate(timeout=0.1)
            assert process.returncode == 0, f"{arguments} failed:\n{output}{log.read_text()}"
            return Run(time.perf_counter() - start, output, peak)

    @contextmanager
    def serving(self, **variables):
        with self._started(["serve", "--port", "0"], **variables) as (process, log):
            start = time.perf_counter()
            try:
                wait_until(
                    lambda: "Ready." in log.read_text() or process.poll() is not None,
                    _START_SECONDS,
                )
                assert process.poll() is None, log.read_text()
                seconds = time.perf_counter() - start
                url = re.search(r"http://\S+", log.read_text())[0]
                with httpx2.Client(base_url=url, timeout=600, trust_env=False) as http:
                    yield Serve(process.pid, http, seconds, log)
            finally:
                process.send_signal(signal.SIGTERM)

    @contextmanager
    def _started(self, arguments, program=COPOM, **variables):
        log = self.folder / f"{Path(arguments[0]).stem}.log"
        with (
            log.open("w") as errors,
            subprocess.Popen(
                [program, *arguments],
                cwd=self.folder,  # which holds no .env
                env=self._environment | variables,
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
            ) as process,
        ):
            yield process, log
