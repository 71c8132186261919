"""The writer's candidates that the judge is fitted to, and the writer's states at each.

python -m evaluation.spin.candidates 0 10 prints ten batches of new ones, as rows for data/candidates.jsonl
that lack only their labels.
"""

import hashlib
import json
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from bot.core.config import load_config
from engine import Engine
from engine.models.writer.loading import get_writer
from engine.models.writer.types import Request
from engine.resources import Resources
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Words
from engine.spin.rewrite import prompts
from engine.spin.rewrite.features import Floats
from engine.spin.rewrite.modes import JUDGED, Aim
from engine.spin.rewrite.sentences import Source, source

DATA = Path(__file__).parent / "data"
BATCH = 14
"""Texts."""
TURNS = (
    "standard",
    "formal",
    "shorter",
    "standard",
    "simple",
    "casual",
    "standard",
    "formal",
    "shorter",
    "simple",
)
"""The modes of successive batches."""


def rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text("utf-8").splitlines()]


def whole(resources: Resources, text: str, aim: Aim) -> Source:
    return source(Analysis(text, resources.get(Words), english=0, locks=aim.locks), 0, len(text))


def states(resources: Resources, aim: Aim, pairs: Sequence[tuple[str, str]]) -> list[Floats]:
    """At each text's answer. They take the writer an hour, so they are kept in the cache."""
    requests = [replace(aim.request(text, 0, 0), answer=answer) for text, answer in pairs]
    if missing := [each for each in requests if not _place(resources, aim, each).exists()]:
        _write(resources, aim, missing)
    return [np.load(_place(resources, aim, each)).astype(np.float32) for each in requests]


def _write(resources: Resources, aim: Aim, requests: Sequence[Request]) -> list[str]:
    writer = get_writer(resources)
    assert writer
    written = writer.write(aim.prompt, requests)
    for request, each in zip(requests, written, strict=True):
        if each.states is not None:
            np.save(
                _place(resources, aim, replace(request, answer=each.text)), each.states.astype(np.float16)
            )
    return [each.text if each.finished else "" for each in written]


def _place(resources: Resources, aim: Aim, request: Request) -> Path:
    key = (
        resources.settings.models.writer,
        aim.prompt.instruction,
        aim.prompt.examples,
        request.text,
        request.answer,
        request.probe,
    )
    folder = resources.settings.cache_dir / "evaluation"
    folder.mkdir(exist_ok=True)
    return folder / f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:24]}.npy"


def _texts(mode: str) -> list[str]:
    pairs = rows("pairs")
    if mode == "casual":
        found = [row["formal"][0] for row in pairs if "formal" in row]
    else:
        found = [row["text"] for row in pairs if mode in row]
    return random.Random(mode).sample(found, len(found))


@click.command()
@click.argument("start", type=int)
@click.argument("stop", type=int)
def main(start: int, stop: int) -> None:
    resources = Engine(load_config()).resources
    for number in range(start, stop):
        modes = [TURNS[at % len(TURNS)] for at in range(number + 1)]
        aim, first = JUDGED[modes[-1]], BATCH * modes[:-1].count(modes[-1])
        texts = _texts(aim.name)[first : first + BATCH]
        if aim.name == "formal":  # It is given corrected text.
            mending = replace(aim, prompt=prompts.CORRECT_PROMPT, ask=prompts.CORRECT, max_risk=None)
            texts = list(filter(None, _write(resources, mending, [mending.request(t, 0, 0) for t in texts])))
        requests = [
            aim.request(text, temperature, 100 * number + 2 * at + draw)
            for at, text in enumerate(texts)
            for draw, temperature in enumerate(aim.temperatures)
        ]
        written = zip((each.draft for each in requests), _write(resources, aim, requests), strict=True)
        for text, answer in dict.fromkeys(written):
            if answer and answer != text:
                row = {"mode": aim.name, "text": text, "answer": answer, "label": ""}
                print(json.dumps(row, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main()
