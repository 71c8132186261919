"""Progress on standard error, for the terminal chat and the command line."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from bot.fronts.local import printable
from engine import Progress

if TYPE_CHECKING:
    from rich.live import Live

QUIET_SECONDS = 0.3
"""Quicker work shows nothing."""
SECONDS_BETWEEN_LINES = 2.0


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    """A listener for `Work`. It draws a bar on a terminal, and elsewhere prints a line now and then."""
    due = time.monotonic() + QUIET_SECONDS
    live: Live | None = None

    def listen(progress: Progress) -> None:
        nonlocal due, live
        if time.monotonic() < due:
            return
        if sys.stderr.isatty():
            live = live or stack.enter_context(_live())
            _draw(live, progress)
        else:
            due = time.monotonic() + SECONDS_BETWEEN_LINES
            print(printable(str(progress)), file=sys.stderr, flush=True)

    with ExitStack() as stack:
        try:
            yield listen
        finally:
            due = float("inf")


def _live() -> "Live":
    from rich.console import Console
    from rich.live import Live

    return Live(console=Console(stderr=True), transient=True, redirect_stdout=False)


def _draw(live: "Live", progress: Progress) -> None:
    from rich.columns import Columns
    from rich.console import Group
    from rich.progress_bar import ProgressBar
    from rich.text import Text

    bar = Columns([ProgressBar(progress.total, progress.done, width=30), Text(printable(str(progress)))])
    live.update(Group(Text(printable(progress.preview), "dim"), bar) if progress.preview else bar)
