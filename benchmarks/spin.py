"""Rewording BBC articles of several lengths, beside nlpaug's WordNet spinner if that is installed.

python -m benchmarks.spin

The peer also needs NLTK's `wordnet` and `averaged_perceptron_tagger_eng` data.
"""

import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from bot.core.config import load_config
from engine import Engine, Progress, Work
from engine.corpus import catalogue

SIZES = {400: 7, 4000: 1, 15_000: 1}
"""Lengths in words, and how many different texts of each to take the median of."""
REWRITE_SIZES = (400, 800)

Spinner = Callable[[str], str]


def texts(engine: Engine, words: int, count: int) -> list[str]:
    made, paragraphs = [], []
    for document in catalogue.documents(engine.resources, "bbc"):
        for paragraph in filter(str.strip, document.text.split("\n")):
            paragraphs.append(paragraph)
            if len((text := "\n\n".join(paragraphs)).split()) >= words:
                made, paragraphs = [*made, text], []
            if len(made) == count:
                return made
    return made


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


def rewriting(engine: Engine) -> None:
    """The default method, warm: the time to the first preview and to the end, at two lengths."""
    if not engine.spin("We bought a big house.").can_rewrite:
        print("There is no writer, so `rewrite` is left out.\n")
        return
    print("| `rewrite`, words | First text shown, s | Seconds per 400 words | Peak, MB |\n|---|---|---|---|")
    for words in REWRITE_SIZES:
        (text,), shown = texts(engine, words, 1), []
        start = time.perf_counter()
        with Work(partial(_note_preview, shown)):
            engine.spin(text, seed=words, method="rewrite")
        each = (time.perf_counter() - start) * 400 / len(text.split())
        print(f"| {words:,} | {shown[0] - start:.1f} | {each:.1f} | {peak_mb():.0f} |", flush=True)


def _note_preview(times: list[float], progress: Progress) -> None:
    if progress.preview:
        times.append(time.perf_counter())


def main() -> None:
    config = load_config()
    engine = Engine(config)
    plain = Engine(config.model_copy(update={"models": config.models.model_copy(update={"masked": None})}))
    catalogue.get(engine.resources, "bbc")
    samples = {words: texts(engine, words, count) for words, count in SIZES.items()}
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
    print()
    rewriting(engine)


if __name__ == "__main__":
    main()
