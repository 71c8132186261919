"""Training and querying n-gram styles, beside KenLM's `lmplz` if it is on the PATH.

python -m benchmarks.ngram                     a few million words of the swiftkey corpus
python -m benchmarks.ngram --words 100000000   one run at full size (minutes, and 5 GB of disk)
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click

from bot.core.config import load_config
from engine import Engine
from engine.corpus import catalogue
from engine.ngram.model import Method
from engine.styles.cache import open_style

SAMPLE_BYTES = 10_000_000
"""How much to take of each of the corpus's three files."""
QUERIES = 2000
ROUNDS = 3
TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], capture_output=True, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""
"""A small process does the timing, since a child's peak memory starts from its parent's."""


def sample_lines(engine: Engine) -> list[str]:
    catalogue.get(engine.resources, "swiftkey")
    lines: list[str] = []
    for _, documents in groupby(catalogue.documents(engine.resources, "swiftkey"), lambda found: found.label):
        size = 0
        for document in documents:
            if size < SAMPLE_BYTES:
                lines += document.text.replace("\0", "").split("\n")
                size += len(document.text)
    random.Random(0).shuffle(lines)
    return lines


def varied(lines: list[str]) -> Iterator[list[str]]:
    """The lines' words, then endless altered copies, so that new words and n-grams keep coming."""
    yield from map(str.split, lines)
    rng = random.Random(0)
    pool = " ".join(lines[::4]).split()
    while True:
        for words in map(str.split, lines):
            for place in rng.sample(range(len(words)), len(words) // 3):
                coined = "".join(rng.choices("aeiklmnorstu", k=2)) if rng.random() < 0.03 else ""
                words[place] = coined + rng.choice(pool)
            yield words


def write_text(path: Path, lines: list[str], wanted: int) -> int:
    written = 0
    with path.open("w", encoding="utf-8") as file:
        for words in varied(lines):
            if written >= wanted:
                break
            print(*words, file=file)
            written += len(words)
    return written


def measure(command: list[str], folder: Path, rounds: int) -> tuple[float, float, float]:
    """The best of some runs of a whole process: seconds, processor seconds and peak megabytes."""
    environment = os.environ | {"FROSTLINE_DATA_DIR": str(folder)}
    runs = []
    for _ in range(rounds):
        output = subprocess.check_output([sys.executable, "-c", TIMER, *command], env=environment)
        seconds, processor, peak = map(float, output.split())
        runs.append((seconds, processor, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)))
    return min(runs)


def training(text: Path, words: int, order: int, rounds: int) -> None:
    folder = text.parent
    commands = {
        "frostline train": [sys.executable, "-m", "bot", "train", "bench", str(text), f"--order={order}"]
    }
    if lmplz := shutil.which("lmplz"):
        files = ["--text", str(text), "--arpa", str(folder / "model.arpa"), "-T", str(folder)]
        commands["lmplz"] = [lmplz, "-o", str(order), "-S", "1G", "--discount_fallback", *files]
    for name, command in commands.items():
        seconds, processor, peak = measure(command, folder, rounds)
        figures = f"{seconds:.2f} | {processor:.2f} | {words / seconds:,.0f} | {peak:,.0f}"
        print(f"| {name} | {words:,} | {order} | {figures} |", flush=True)


def queries(engine: Engine, name: str, lines: list[str], method: Method) -> None:
    rng = random.Random(0)
    texts = [" ".join(words[: rng.randint(1, len(words))]) for words in map(str.split, lines) if words]
    start = time.perf_counter()
    model = open_style(Engine(engine.settings).resources, name).model
    opening, times = time.perf_counter() - start, []
    for text in texts:
        start = time.perf_counter()
        model.top(model.context(text), 3, method=method)
        times.append(time.perf_counter() - start)
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"| {name} | {method} | {opening * 1e3:.0f} | {median * 1e3:.3f} | {slow * 1e3:.3f} |")


@click.command(help=__doc__)
@click.option("--words", type=click.IntRange(1), help="Train once, on this many words made from the sample.")
def main(words: int | None) -> None:
    config = load_config(None)
    lines = sample_lines(Engine(config))
    held_out, lines = lines[:QUERIES], lines[QUERIES:]
    size = sum(len(line.split()) for line in lines)
    runs = [(words, 4, 1)] if words else [(size // 10, 4, ROUNDS), (size, 3, ROUNDS), (size, 4, ROUNDS)]
    if not shutil.which("lmplz"):
        print("KenLM's lmplz is not on the PATH, so it is left out.\n")
    with tempfile.TemporaryDirectory() as scratch:
        text = Path(scratch, "text.txt")
        print(
            "| Whole process | Words | Order | Seconds | CPU seconds | Words/s | Peak MB |\n"
            + "|---" * 7
            + "|"
        )
        for wanted, order, rounds in runs:
            training(text, write_text(text, lines, wanted), order, rounds)
        engine = Engine(config.model_copy(update={"data_dir": Path(scratch)}))
        print("\n| Style | Method | Open, ms | Top 3, median ms | 95th percentile |\n" + "|---" * 5 + "|")
        queries(engine, "bench", held_out, "kneser-ney")
        queries(engine, "bench", held_out, "backoff")
        if not words:
            open_style(engine.resources, "blogs")
            queries(engine, "blogs", held_out, "kneser-ney")


if __name__ == "__main__":
    main()
