"""Every command and method through every interface: cold, warm, and on ten times the usual input.

python -m benchmarks.interfaces [COMMAND[:METHOD]...]

Cold is a new process's first answer, with the caches on disk built. Each request is other text, from BBC
articles, and every interface gets the same ones. `poem:neural` takes longer than all the rest.
"""

import re
import statistics
import sys
import time
from functools import partial

from benchmarks.clients import CLIENTS, api_key, throwaway_data
from benchmarks.texts import articles
from bot.core.config import load_config
from engine import Engine

MAX_SAMPLES = 30
SECONDS_PER_CELL = 0.7
TOPICS = ("a gate", "the harbour", "wood smoke", "my brother", "the ferry", "late frost")


def prose(words, number, count):
    return " ".join(words[number * 5000 :][:count])


def predict(words, number, scale):
    return prose(words, number, 12 * scale), {}


def spin(words, number, scale):
    return prose(words, number, 300 * scale), {"seed": number}


def synonyms(words, number, scale):
    before = f"{prose(words, number, 12 * scale)}. It was a "
    return f"{before}big change.", {"start": len(before), "end": len(before) + 3}


def poem(words, number, scale):
    return TOPICS[number % len(TOPICS)], {"form": "couplet", "lines": 2 * scale, "seed": number}


def segment(words, number, scale):
    return re.sub(r"\W", "", prose(words, number, 30 * scale)).lower(), {"sentences": False}


CASES = [
    *((predict, method, "12 words") for method in ("backoff", "kneser-ney", "neural")),
    *((spin, method, "300 words") for method in ("trigram", "neural")),
    (synonyms, None, "12 words"),
    *((poem, method, "2 lines") for method in ("markov", "neural")),
    *((segment, method, "30 words") for method in ("tagger", "search", "best")),
]


def seconds(ask, case, method, words, number, scale):
    text, options = case(words, number, scale)
    started = time.perf_counter()
    ask(case.__name__, text, options | ({"method": method} if method else {}))
    return time.perf_counter() - started


def measure(client, case, method, words):
    """Cold, warm, and warm at ten times the size."""
    started = time.perf_counter()
    with client() as ask:
        once = partial(seconds, ask, case, method, words)
        once(0, 1)
        figures = [time.perf_counter() - started]
        for scale, first in ((1, 1), (10, 1 + MAX_SAMPLES)):
            times = []
            while len(times) < MAX_SAMPLES and sum(times) < SECONDS_PER_CELL:
                times.append(once(first + len(times), scale))
            figures.append(statistics.median(times))
    return figures


def milliseconds(figure):
    return f"{figure * 1000:,.{1 if figure < 0.01 else 0}f}"


def main():
    words = " ".join(articles(Engine(load_config()))).split()
    with throwaway_data():
        api_key()
        print("Milliseconds: cold / warm / warm at ten times the size.\n")
        print(f"| Command | Usual size | {' | '.join(CLIENTS)} |\n|{'---|' * (len(CLIENTS) + 2)}")
        for case, method, size in CASES:
            if sys.argv[1:] and not {case.__name__, f"{case.__name__}:{method}"} & {*sys.argv[1:]}:
                continue
            with CLIENTS["Batch"]() as ask:
                seconds(ask, case, method, words, 0, 1)  # Builds the caches.
            cells = (
                " / ".join(map(milliseconds, measure(client, case, method, words)))
                for client in CLIENTS.values()
            )
            print(
                f"| {case.__name__}{f' `{method}`' * bool(method)} | {size} | {' | '.join(cells)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
