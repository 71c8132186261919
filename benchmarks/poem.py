"""Poems from Frost's books: the markov method beside markovify if it is installed, then the neural forms.

python -m benchmarks.poem
"""

import statistics
import time
from collections.abc import Callable, Sequence
from itertools import count

from bot.core.config import load_config
from engine import Engine
from engine.poem import MAX_LINES
from engine.poem.source import VerseSource, open_source, words

SECONDS = 3
FORMS = {"haiku": 3, "couplet": 3, "quatrain": 4, "limerick": 2, "sonnet": 2}
"""How many poems of each form to take the median of."""
TOPICS = ["the pond", "thanks Ines for fixing my bike", "fog", "happy birthday to my brother Sam"]

Writer = Callable[[], Sequence[str | None]]


def peers(source: VerseSource) -> dict[str, Writer]:
    try:
        import markovify
    except ImportError:
        print("markovify is not installed: no peer.\n")
        return {}
    chain = markovify.NewlineText("\n".join(source.lines), state_size=2).compile()
    return {
        "markovify, compiled": lambda: [chain.make_sentence()],
        "markovify, compiled, its check for copying off": lambda: [chain.make_sentence(test_output=False)],
    }


def rate(write: Writer) -> tuple[float, list[str]]:
    """Lines per second, and the lines."""
    lines: list[str] = []
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        lines += filter(None, write())
    return len(lines) / elapsed, lines


def chains(engine: Engine) -> None:
    source = open_source(engine.resources, None).derived(VerseSource.of)
    seeds = count()

    def ours(lines: int) -> Writer:
        return lambda: engine.poem("snow", lines=lines, seed=next(seeds), method="markov").lines

    writers = {f"markov, poems of {lines} lines": ours(lines) for lines in (4, MAX_LINES)} | peers(source)
    print("| Writer | Lines/s, at first | Lines/s, warm | Lines that copy five words |\n|---|---|---|---|")
    for name, write in writers.items():
        write()
        (fresh, _), (warm, lines) = rate(write), rate(write)
        copied = statistics.mean(source.runs.found_in(words(line)) for line in lines[:2000])
        print(f"| {name} | {fresh:,.0f} | {warm:,.0f} | {copied:.0%} |")


def forms(engine: Engine) -> None:
    print("\n| Neural form | Median seconds | Slowest |\n|---|---|---|")
    for form, poems in FORMS.items():
        for topic in TOPICS[:2]:  # Loads the models, and stores the form's fixed examples.
            engine.next_line([], topic, form=form, seed=0)
        seconds = []
        for seed, topic in enumerate(TOPICS[:poems]):
            start = time.perf_counter()
            engine.poem(topic, form=form, seed=seed, method="neural")
            seconds.append(time.perf_counter() - start)
        print(f"| {form} | {statistics.median(seconds):.1f} | {max(seconds):.1f} |", flush=True)


def main() -> None:
    engine = Engine(load_config())
    if note := open_source(engine.resources, None).note:
        print(note, end="\n\n")
    chains(engine)
    if engine.settings.models.language:
        forms(engine)


if __name__ == "__main__":
    main()
