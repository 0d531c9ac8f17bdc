"""Reading the live generation before anyone asks, while the process has nothing else to do."""

import gc
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from evals.cases import load_cases
from evals.run import evaluate
from knowledge.errors import CopomError
from knowledge.index.generation import Generation
from knowledge.index.generations import Generations
from knowledge.writers.warming import warming

log = logging.getLogger(__name__)

_STINT_SECONDS = 0.02
_GLANCE_SECONDS = 0.002
_GIVING_WAY_SECONDS = 0.25


@contextmanager
def reading_ahead(generations: Generations) -> Iterator[None]:
    """Now, and again after each swap."""
    stopping, swapped = threading.Event(), generations.swapped

    def run() -> None:
        while swapped.wait() and not stopping.is_set():
            swapped.clear()
            try:
                _read(generations, stopping)
            except Exception as error:  # a question that meets the same fault will report it
                log.warning("Reading ahead: %s", error, exc_info=not isinstance(error, CopomError))

    thread = threading.Thread(target=run, name="read-ahead", daemon=True)
    swapped.set()
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        swapped.set()
        thread.join()
        gc.unfreeze()


def _read(generations: Generations, stopping: threading.Event) -> None:
    if stopping.is_set() or not (live := generations.live()):
        return
    rest_at = 0.0
    for _ in chain(warming(live), _rehearsal(live)):
        if time.thread_time() > rest_at:
            if _others_are_working():
                generations.swapped.wait(_GIVING_WAY_SECONDS)
            rest_at = time.thread_time() + _STINT_SECONDS
        if generations.swapped.is_set():
            return
    _spare_the_collector()
    log.info("Read ahead of generation %s.", live.id)


def _rehearsal(live: Generation) -> Iterator[object]:
    """The models remember their results, so the next gate hardly waits for them."""
    for case in load_cases(live.corpus.invented):
        yield evaluate(live, [case], retrieval=False)


def _spare_the_collector() -> None:
    """Free the last generation, and keep this one out of collections that would stall a reply."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def _others_are_working() -> bool:
    """Python runs one thread at a time, so a question or a build would go at half speed or less."""
    before = time.process_time()
    time.sleep(_GLANCE_SECONDS)
    return time.process_time() - before > _GLANCE_SECONDS / 2
