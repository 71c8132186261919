"""A release of the program, asked through `frostline batch`."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

Json = dict[str, Any]


class Ask(Protocol):
    def __call__(self, command: str, text: str, **options: Any) -> Json: ...


@contextmanager
def running(folder: Path) -> Iterator[Ask]:
    """The checkout in this folder, with an empty database."""
    with (
        TemporaryDirectory() as data,
        subprocess.Popen(
            [sys.executable, "-m", "bot", "batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(folder.resolve()), "FROSTLINE_DATA_DIR": data},
            encoding="utf-8",
        ) as child,
    ):

        def ask(command: str, text: str, **options: Any) -> Json:
            assert child.stdout
            print(json.dumps({"command": command, "text": text, **options}), file=child.stdin, flush=True)
            return dict(json.loads(child.stdout.readline()))

        yield ask
