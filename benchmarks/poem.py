"""Poems: a `choice` of three beside an older checkout's quatrain, the other `forms`, and `markov`.

python -m benchmarks.poem [choice] [forms] [markov] [--old FOLDER]

The peer for `markov` is markovify, if that is installed.
"""

import statistics
import time
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

import click

from benchmarks.checkouts import OLDER, THIS, Timing, checkouts, old_option
from benchmarks.parts import parts_argument
from bot.core.config import load_config
from engine import Engine
from engine.poem import MAX_LINES
from engine.poem.forms import FREE_VERSE
from engine.poem.source import VerseSource, open_source, words

SECONDS = 3
FORMS = {"free": 2, "haiku": 2, "couplet": 2, "limerick": 2, "sonnet": 1}
"""How many poems of each form to take the median of."""
TOPICS = ["the pond", "thanks Ines for fixing my bike", "fog", "happy birthday to my brother Sam"]
WARM_UPS = ["a gate", "good luck to Priya in her new job"]
"""They load the models, and store the prompts of a bare topic and of a request."""
QUATRAIN_LINES = 4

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


def markov(engine: Engine) -> None:
    if note := open_source(engine.resources, None).note:
        print(note, end="\n\n")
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
        for topic in WARM_UPS:
            if form == FREE_VERSE:
                engine.poem(topic, form=form, seed=0)
            else:
                engine.next_line([], topic, form=form, seed=0)
        seconds = []
        for seed, topic in enumerate(TOPICS[:poems]):
            start = time.perf_counter()
            engine.poem(topic, form=form, seed=seed, method="neural")
            seconds.append(time.perf_counter() - start)
        print(f"| {form} | {statistics.median(seconds):.1f} | {max(seconds):.1f} |", flush=True)


def first_whole_poem(timing: Timing) -> float:
    """The seconds until one of the poems in the reply, or a whole quatrain, was shown."""
    for seconds, shown in timing.previews:
        if shown in timing.texts or len(shown.rpartition("\n\n")[2].splitlines()) >= QUATRAIN_LINES:
            return seconds
    return timing.seconds


def choice(topics: Sequence[str], old: Path | None) -> None:
    """A request that names no form, as a chat sends it. The checkouts take turns."""
    options = {THIS: {"alternatives": True}, OLDER: {}}
    print("| Request | | Poems | The first whole poem, s | All of them, s |\n" + "|---" * 5 + "|")
    with checkouts(old) as running:
        times: dict[str, list[tuple[float, float]]] = {name: [] for name in running}
        for name, checkout in running.items():
            for topic in WARM_UPS:
                checkout.time("poem", topic, lines=2, seed=0, **options[name])
        for seed, topic in enumerate(topics):
            for name, checkout in running.items():
                timing = checkout.time("poem", topic, seed=seed, **options[name])
                times[name].append((first := first_whole_poem(timing), timing.seconds))
                figures = f"{len(timing.texts)} | {first:.1f} | {timing.seconds:.1f}"
                print(f"| {topic} | {name} | {figures} |", flush=True)
    for name, pairs in times.items():
        first, whole = map(statistics.mean, zip(*pairs, strict=True))
        print(f"| Mean | {name} | | {first:.1f} | {whole:.1f} |")
    print()


@click.command(help=__doc__)
@parts_argument("choice", "forms", "markov")
@old_option
@click.option("--requests", type=click.IntRange(1, len(TOPICS)), default=len(TOPICS), help="For `choice`.")
def main(parts: Sequence[str], old: Path | None, requests: int) -> None:
    engine = Engine(load_config())
    if "choice" in parts:
        choice(TOPICS[:requests], old)
    if "markov" in parts:
        markov(engine)
    if "forms" in parts:
        forms(engine)


if __name__ == "__main__":
    main()
