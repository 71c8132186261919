"""A suite sends cases to the commands, as `frostline batch` would, and yields figures."""

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from bot.contract.request import Request
from bot.core.blocking import BlockingApp
from bot.core.caller import Caller

Json = dict[str, Any]
OWN_CASES = Path(__file__).parent.parent


class Figure(NamedTuple):
    measure: str
    share: float
    """From 0 to 1."""
    floor: float = 0
    """In percent: on the gate's few cases, less than this means that something is broken."""


class NoCasesError(Exception):
    """The folder lacks a suite's file."""


@dataclass(frozen=True)
class Subject:
    """The product under test, and the cases to test it on."""

    app: BlockingApp
    folder: Path | None
    """None for the project's own cases."""
    limit: int | None

    def ask(self, command: str, text: str, **options: Any) -> Json:
        request = Request.from_json(command, {"text": text, **options})
        return self.app.ask(request, Caller("evaluation", history=False)).as_json()

    def cases(self, *names: str) -> list[Json]:
        """The rows of each `name.jsonl`, or a fixed sample of them."""
        own = (place for place in sorted(OWN_CASES.glob("*/data")) if place.parent.name != "review")
        places = [self.folder] if self.folder else list(own)
        files = [file for place in places for name in names if (file := place / f"{name}.jsonl").exists()]
        if not files:
            raise NoCasesError(f"{names[0]}.jsonl")
        rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
        return random.Random(0).sample(rows, min(self.limit, len(rows))) if self.limit else rows


Suite = Callable[[Subject], Iterator[Figure]]
