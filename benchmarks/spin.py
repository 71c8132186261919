"""Rewording BBC articles: `rewrite` beside an older checkout, and the word `swaps` beside nlpaug.

python -m benchmarks.spin [rewrite] [swaps] [--old FOLDER]

nlpaug also needs NLTK's `wordnet` and `averaged_perceptron_tagger_eng` data.
"""

import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import click

from benchmarks.checkouts import THIS, checkouts, old_option
from benchmarks.parts import parts_argument
from benchmarks.texts import passages
from bot.core.config import load_config
from engine import Engine
from evaluation.scoring.metrics import word_retention

SWAP_SIZES = {400: 7, 4000: 1, 15_000: 1}
"""Lengths in words, and how many different texts of each to take the median of."""

Spinner = Callable[[str], str]


def peer() -> Iterator[tuple[str, Spinner]]:
    """Loaded only when its turn comes, so that its memory does not count as ours."""
    try:
        from nlpaug.augmenter.word import SynonymAug
        from nltk import pos_tag
        from nltk.corpus import wordnet

        wordnet.ensure_loaded()  # nlpaug would download what is missing.
        pos_tag(["house"])
    except (ImportError, LookupError):
        print("\nnlpaug, or NLTK's WordNet and tagger data, is not installed: no peer.")
    else:
        augmenter = SynonymAug(aug_p=0.1, aug_max=None)
        yield "nlpaug, WordNet", lambda text: augmenter.augment(text)[0]


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def rewrite(engine: Engine, sizes: Sequence[int], old: Path | None) -> None:
    """The default method, warm. The older checkout gets only the first size, since each takes minutes."""
    print("| `rewrite` | Words | First text shown, s | Seconds | Seconds per 400 words | Words changed |")
    print("|---" * 6 + "|")
    with checkouts(old) as running:
        for checkout in running.values():
            checkout.time("spin", "We bought a big house last year.", method="rewrite", seed=0)
        for size in sizes:
            text = next(passages(engine, size))
            for name in running if size == sizes[0] else [THIS]:
                # A seed for each size, since the texts begin alike and recent batches are remembered.
                seconds, (result,), previews = running[name].time("spin", text, method="rewrite", seed=size)
                words, changed = len(text.split()), 1 - word_retention([(text, result)])
                times = f"{previews[0][0]:.1f} | {seconds:.1f} | {seconds * 400 / words:.1f}"
                print(f"| {name} | {words:,} | {times} | {changed:.0%} |", flush=True)
    print()


def swaps(engine: Engine) -> None:
    config = engine.settings
    plain = Engine(config.model_copy(update={"models": config.models.model_copy(update={"masked": None})}))
    samples = {words: list(islice(passages(engine, words), count)) for words, count in SWAP_SIZES.items()}
    spinners: dict[str, Spinner] = {
        "neural, no model": lambda text: plain.spin(text, seed=0, method="neural").text,
        "trigram": lambda text: plain.spin(text, seed=0, method="trigram", style="bbc").text,
        "neural": lambda text: engine.spin(text, seed=0, method="neural").text,
        "neural, rate 1": lambda text: engine.spin(text, seed=0, method="neural", rate=1).text,
    }
    print("| Method | Words | Seconds per 400 words | Process peak so far, MB |\n|---|---|---|---|")
    for name, spinner in chain(spinners.items(), peer()):
        spinner("We bought a big house.")
        for words, sample in samples.items():
            if words > 400 and "rate" in name:
                continue
            times = []
            for text in sample:
                start = time.perf_counter()
                spinner(text)
                times.append((time.perf_counter() - start) * 400 / len(text.split()))
            print(f"| {name} | {words:,} | {statistics.median(times):.3f} | {peak_mb():.0f} |", flush=True)


@click.command(help=__doc__)
@parts_argument("rewrite", "swaps")
@old_option
@click.option("--words", type=click.IntRange(1), multiple=True, default=(400, 4000), help="For `rewrite`.")
def main(parts: Sequence[str], old: Path | None, words: Sequence[int]) -> None:
    engine = Engine(load_config())
    if "rewrite" in parts:
        rewrite(engine, words, old)
    if "swaps" in parts:
        swaps(engine)


if __name__ == "__main__":
    main()
