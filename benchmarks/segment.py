"""Restoring the spaces of Brown's sentences, beside wordsegment, instant-segment and wordninja.

The peers read only lower-case letters, so that is all that any of them is given.

python -m benchmarks.segment
"""

import random
import re
import statistics
import time
from collections.abc import Callable
from itertools import accumulate, pairwise

import wordsegment

from bot.core.config import load_config
from engine import Engine
from engine.corpus import catalogue

SENTENCES = 200
LONG = 100_000
PARAGRAPHS, PARAGRAPH_WORDS = 5, 75
TRANSCRIPT_WORDS = (1_000, 10_000)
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


def main() -> None:
    engine = Engine(load_config())
    catalogue.get(engine.resources, "brown")
    text = "".join(document.text for document in catalogue.documents(engine.resources, "brown"))
    lines = [" ".join(re.findall("[a-z]+", line)) for line in text.lower().replace("'", "").splitlines()]
    lines = [line for line in lines if line]
    sentences = random.Random(0).sample(lines, SENTENCES)
    words = " ".join(lines[len(lines) // 2 :]).split()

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
    print(f"\nwordsegment's long text has {LONG // 20:,} letters.")

    engine.segment("warmup", sentences=True)
    began = time.perf_counter()
    for start in range(0, PARAGRAPHS * PARAGRAPH_WORDS, PARAGRAPH_WORDS):
        engine.segment("".join(words[start : start + PARAGRAPH_WORDS]), sentences=True)
    seconds = (time.perf_counter() - began) / PARAGRAPHS
    print(f"With stops and capitals, a paragraph of {PARAGRAPH_WORDS} words takes {seconds:.1f} s.")
    for size in TRANSCRIPT_WORDS:
        began = time.perf_counter()
        engine.segment(" ".join(words[:size]), sentences=True)
        print(f"A transcript of {size:,} words takes {time.perf_counter() - began:.1f} s.", flush=True)


main()
