"""Brown's sentences: `spaces` beside wordsegment, instant-segment and wordninja, and then their `stops`.

python -m benchmarks.segment [spaces] [stops] [--old FOLDER]

The peers read only lower-case letters, so that is all that any of them is given.
"""

import random
import re
import statistics
import time
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import click
import wordsegment

from benchmarks.checkouts import checkouts, old_option
from benchmarks.parts import parts_argument
from bot.core.config import load_config
from engine import Engine
from engine.corpus import catalogue

SENTENCES = 200
LONG = 100_000
PARAGRAPHS, PARAGRAPH_WORDS = 5, 75
MIN_SECONDS = 0.3

Segmenter = Callable[[str], str]


def peers() -> dict[str, Segmenter]:
    wordsegment.load()
    found: dict[str, Segmenter] = {"wordsegment": lambda text: " ".join(wordsegment.segment(text))}
    try:
        import instant_segment

        pairs = ((tuple(pair.split()), count) for pair, count in wordsegment.BIGRAMS.items() if " " in pair)
        segmenter = instant_segment.Segmenter(iter(wordsegment.UNIGRAMS.items()), pairs)
        search = instant_segment.Search()

        def instant(text: str) -> str:
            segmenter.segment(text, search)
            return " ".join(search)

        found["instant-segment"] = instant
    except ImportError:
        print("instant-segment is not installed.\n")
    try:
        import wordninja

        found["wordninja"] = lambda text: " ".join(wordninja.split(text))
    except ImportError:
        print("wordninja is not installed.\n")
    return found


def word_spans(text: str) -> set[tuple[int, int]]:
    return set(pairwise(accumulate(map(len, text.split()), initial=0)))


def measure(segment: Segmenter, right: list[str]) -> str:
    """Word F1, and characters a second at the median of as many rounds as there is time for."""
    joined = [text.replace(" ", "") for text in right]
    rounds: list[float] = []
    while sum(rounds) < MIN_SECONDS:
        began = time.perf_counter()
        answers = [segment(text) for text in joined]
        rounds.append(time.perf_counter() - began)
    spans = [(word_spans(one), word_spans(other)) for one, other in zip(right, answers, strict=True)]
    f1 = (
        200
        * sum(len(one & other) for one, other in spans)
        / sum(len(one) + len(other) for one, other in spans)
    )
    return f"{f1:.1f} | {sum(map(len, joined)) / statistics.median(rounds):,.0f}"


def first(words: list[str], letters: int) -> str:
    return " ".join(words[: sum(total <= letters for total in accumulate(map(len, words)))])


def spaces(engine: Engine, sentences: list[str], words: list[str]) -> None:
    def ours(method: str) -> Segmenter:
        return lambda text: engine.segment(text, sentences=False, method=method).text

    segmenters = {f"Frostline `{method}`": ours(method) for method in ("best", "search", "tagger")} | peers()
    print(f"| | {SENTENCES} sentences: F1 | characters/s | {LONG:,} letters: F1 | characters/s |")
    print("|---|---|---|---|---|")
    for name, segment in segmenters.items():
        for warm_up in "choosespain", "thetownhostsanannualfair":
            segment(warm_up)
        # wordsegment would need over a minute for the long text.
        long = measure(segment, [first(words, LONG // 20 if name == "wordsegment" else LONG)])
        print(f"| {name} | {measure(segment, sentences)} | {long} |", flush=True)
    print(f"\nwordsegment's long text has {LONG // 20:,} letters.\n")


def stops(words: list[str], sizes: Sequence[int], old: Path | None) -> None:
    starts = range(0, PARAGRAPHS * PARAGRAPH_WORDS, PARAGRAPH_WORDS)
    paragraphs = ["".join(words[start : start + PARAGRAPH_WORDS]) for start in starts]
    cases = {f"A paragraph of {PARAGRAPH_WORDS} words, with no spaces": paragraphs}
    cases |= {f"A transcript of {size:,} words": [" ".join(words[:size])] for size in sizes}
    with checkouts(old) as running:
        print(f"| Stops and capitals, seconds | {' | '.join(running)} |\n|---|" + "---|" * len(running))
        for checkout in running.values():
            checkout.time("segment", "".join(words[-PARAGRAPH_WORDS:]), sentences=True)
        for name, texts in cases.items():
            means = (
                statistics.mean(checkout.time("segment", text, sentences=True).seconds for text in texts)
                for checkout in running.values()
            )
            print(f"| {name} | {' | '.join(f'{mean:.1f}' for mean in means)} |", flush=True)


@click.command(help=__doc__)
@parts_argument("spaces", "stops")
@old_option
@click.option("--words", "sizes", type=click.IntRange(1), multiple=True, default=(1_000, 10_000))
def main(parts: Sequence[str], old: Path | None, sizes: Sequence[int]) -> None:
    engine = Engine(load_config())
    catalogue.get(engine.resources, "brown")
    text = "".join(document.text for document in catalogue.documents(engine.resources, "brown"))
    lines = [" ".join(re.findall("[a-z]+", line)) for line in text.lower().replace("'", "").splitlines()]
    lines = [line for line in lines if line]
    words = " ".join(lines[len(lines) // 2 :]).split()
    if "spaces" in parts:
        spaces(engine, random.Random(0).sample(lines, SENTENCES), words)
    if "stops" in parts:
        stops(words, sizes, old)


if __name__ == "__main__":
    main()
