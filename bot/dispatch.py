"""How a command gets its work done: by the running `serve` if there is one, or else here."""

import logging
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from bot.control import ControlRequest, Output, running_serve
from bot.logs import start_logging
from bot.settings import Settings, load_settings
from bot.terminal import showing_progress
from knowledge.errors import CopomError

Call = Callable[..., Output]
"""Takes the name of a method of `bot.operations.Operations`, and its arguments."""


@contextmanager
def connected(source: str | None) -> Iterator[Call]:
    settings = load_settings(source=source)
    if Path(settings.source).is_absolute() and not Path(settings.source).is_dir():
        raise CopomError(
            f"The source must be bcb, sample or a folder, and {settings.source} is none."
        )
    with ExitStack() as stack:
        progress = stack.enter_context(showing_progress())
        operate = running_serve(settings.data_dir)
        # Beside `serve`, its settings hold in place of this terminal's.
        named = source or (operate is None and "source" in settings.model_fields_set)
        if operate is None:
            from bot import operations
            from bot.wiring import open_services

            start_logging(logging.ERROR)
            claim_data_folder(settings)
            operate = partial(operations.operate, stack.enter_context(open_services(settings)))
        chosen = settings.source if named else None

        def call(operation: str, **arguments: object) -> Output:
            return operate(
                ControlRequest(operation=operation, arguments=arguments, source=chosen), progress
            )

        yield call


def claim_data_folder(settings: Settings) -> None:
    """Make it its owner's alone: it holds the desk's questions."""
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        found = settings.data_dir.stat()
        # In a folder that is not ours to close, such as /tmp, each file's own mode guards it.
        if found.st_uid == os.geteuid() and not found.st_mode & stat.S_ISVTX:
            settings.data_dir.chmod(0o700)
    except OSError as error:
        raise CopomError(
            f"COPOM_DATA_DIR: can't use {settings.data_dir} ({error.strerror})."
        ) from None
