"""This checkout's engine and an older one's, each in a process of its own, to be timed in turns."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import click

from bot.core.config import load_config

HERE = Path(__file__).parent
THIS, OLDER = "This checkout", "The older checkout"

old_option = click.option(
    "--old",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="An older checkout to time as well. Its cache is named as `cache_dir` is, with `-old` at the end.",
)


class Timing(NamedTuple):
    seconds: float
    texts: list[str]
    """The result, and then any other poems."""
    previews: list[tuple[float, str]]
    """What was shown meanwhile, each after so many seconds."""


class Checkout:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def time(self, operation: str, text: str, **options: object) -> Timing:
        print(json.dumps([operation, text, options]), file=self._process.stdin, flush=True)
        if not (line := self._process.stdout.readline()):
            sys.exit(f"`{operation}` failed, with the error above.")
        return Timing(**json.loads(line))


@contextmanager
def checkouts(old: Path | None) -> Iterator[dict[str, Checkout]]:
    cache = load_config().cache_dir
    with ExitStack() as stack:
        found = {THIS: stack.enter_context(_running(HERE.parent, cache))}
        if old:
            found[OLDER] = stack.enter_context(_running(old, cache.with_name(f"{cache.name}-old")))
        yield found


@contextmanager
def _running(folder: Path, cache: Path) -> Iterator[Checkout]:
    # Without -P, this folder's `http` would hide the standard library's.
    command = [sys.executable, "-P", HERE / "timed_engine.py"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with tempfile.TemporaryDirectory() as data:
        places = {"PYTHONPATH": str(folder), "FROSTLINE_CACHE_DIR": str(cache), "FROSTLINE_DATA_DIR": data}
        with subprocess.Popen(command, cwd=folder, env=os.environ | places, text=True, **pipes) as process:
            try:
                yield Checkout(process)
            finally:
                process.terminate()
