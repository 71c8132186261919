"""`correct` beside Harper, for quality and time on the same cases. Harper needs Node.js and npm.

python -m benchmarks.correct [--cases FOLDER] [--limit N]

Harper only suggests, so its first suggestion for each lint is taken. Only its linting is timed.
The clean sentences are the BBC's, and so British.
"""

import json
import random
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import click

from benchmarks.texts import sentences
from bot.core.config import load_config
from engine import Engine
from evaluation.scoring.metrics import Edited, gleu, word_retention
from evaluation.scoring.suite import OWN_CASES

HARPER = "harper.js@2.10.0"

Corrector = Callable[[str], tuple[str, float]]
"""Returns the corrected text, and the seconds that it took."""


@contextmanager
def harper(engine: Engine, dialect: str) -> Iterator[Corrector]:
    def install(folder: Path) -> None:
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, HARPER], check=True
        )

    def correct(text: str) -> tuple[str, float]:
        print(json.dumps(text), file=node.stdin, flush=True)
        return tuple(json.loads(node.stdout.readline()))

    folder = engine.resources.built(f"peers/{HARPER}", install)
    script = Path(__file__).with_name("harper.mjs").read_text()
    command = ["node", "--input-type=module", "--eval", script, dialect]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes) as node:
        yield correct


@contextmanager
def frostline(engine: Engine, **models: None) -> Iterator[Corrector]:
    def correct(text: str) -> tuple[str, float]:
        start = time.perf_counter()
        return own.spin(text, mode="correct", seed=0).text, time.perf_counter() - start

    settings = engine.settings
    own = Engine(settings.model_copy(update={"models": settings.models.model_copy(update=models)}))
    yield correct


def read(path: Path, limit: int) -> list[dict[str, Any]]:
    rows = [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []
    return random.Random(0).sample(rows, min(limit, len(rows)))


def measure(correct: Corrector, cases: list[dict], learner: list[dict], clean: list[str]) -> str:
    """The timed cases come last, so that the others warm the corrector up."""
    mended = []
    for case in learner:
        text = correct(case["text"])[0].replace("’", "'")
        mended += [bool(re.search(pattern, text)) for pattern in case["wants"]]
    kept = word_retention((text, correct(text)[0]) for text in clean)
    texts, seconds = zip(*(correct(case["text"]) for case in cases), strict=True)
    edited = [Edited(case["text"], text, case["references"]) for case, text in zip(cases, texts, strict=True)]
    share = f"{statistics.mean(mended):.0%}" if mended else ""
    return f"{100 * gleu(edited):.1f} | {share} | {kept:.1%} | {1000 * statistics.median(seconds):,.1f}"


@click.command(help=__doc__)
@click.option(
    "--cases",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=OWN_CASES / "spin/data",
    help="It holds correct.jsonl, and perhaps learner.jsonl, whose `wants` are patterns to be found.",
)
@click.option("--limit", type=click.IntRange(1), default=40, help="Of each file's cases.")
def main(folder: Path, limit: int) -> None:
    engine = Engine(load_config())
    cases, learner = (read(folder / f"{name}.jsonl", limit) for name in ("correct", "learner"))
    if not cases:
        raise click.UsageError(f"{folder} has no cases in correct.jsonl.")
    clean = list(islice(sentences(engine), -(-len(cases) // 2)))
    correctors: dict[str, AbstractContextManager[Corrector]] = {
        "Harper, American": harper(engine, "American"),
        "Harper, British": harper(engine, "British"),
        "Frostline, with no writer": frostline(engine, writer=None, remote=None),
        "Frostline": frostline(engine),
    }
    unchanged = gleu([Edited(case["text"], case["text"], case["references"]) for case in cases])
    print(
        f"| | GLEU, {len(cases)} cases | Mistakes mended, {len(learner)} learners' messages "
        f"| Words kept, {len(clean)} clean sentences | Median ms for a case |\n" + "|---" * 5 + "|"
    )
    print(f"| Unchanged | {100 * unchanged:.1f} | | | |")
    for name, corrector in correctors.items():
        with corrector as correct:
            print(f"| {name} | {measure(correct, cases, learner, clean)} |", flush=True)


if __name__ == "__main__":
    main()
