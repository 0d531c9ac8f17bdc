"""Replies and progress on a terminal. Standard output carries only the result."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress as Bars
from rich.progress import TaskID
from rich.text import Text

from knowledge.progress import Progress
from knowledge.reply import Reply, plain_text

_LOGGED_STEPS = 5  # lines a task writes when standard error is a log


def print_json(value: object) -> None:
    sys.stdout.write(json.dumps(value, ensure_ascii=False) + "\n")
    sys.stdout.flush()


def print_text(text: str) -> None:
    Console(soft_wrap=True).print(Text(text))


def print_reply(reply: Reply) -> None:
    """The plain text, styled where there is a terminal; then a link for each source."""
    console = Console(soft_wrap=True)
    for block in reply.blocks:
        text = Text(plain_text(block), style="dim" if block.kind == "note" else "")
        strong = [run.text for run in getattr(block, "runs", ()) if run.style == "bold"]
        text.highlight_words(strong, "bold")
        text.highlight_regex(r"\[\+[^\]]*\+\]", "green")
        text.highlight_regex(r"\[-[^\]]*-\]", "red")
        if text:
            console.print(text)
    tags: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for citation in reply.citations:
        if not citation.file:
            tags[citation.url][citation.tag] = None
    for url, linked in tags.items():
        console.print(Text(f"{'; '.join(linked)}  {url}", style="dim"))


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Bars on a terminal, and a few lines in a log."""
    console = Console(stderr=True)
    bars = Bars(console=console, transient=True, redirect_stdout=False)
    tasks: dict[str, TaskID] = {}
    logged: dict[str, int] = {}

    def draw(task: str, done: int, total: int) -> None:
        bars.start()
        if task not in tasks:
            tasks[task] = bars.add_task(task)
        bars.update(tasks[task], completed=done, total=total)
        if done >= total:
            bars.stop()

    def log(task: str, done: int, total: int) -> None:
        step = _LOGGED_STEPS * done // max(total, 1)
        if logged.get(task) != step and (task in logged or done < total):
            logged[task] = step
            console.print(Text(f"{task}: {done}/{total}"))

    try:
        yield draw if console.is_terminal else log
    finally:
        if tasks:
            bars.stop()
