"""Next-word prediction on BBC articles: speed, memory, and latency beside long jobs. The peer is pressagio.

python -m benchmarks.predict
"""

import configparser
import multiprocessing
import random
import re
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from bot.core.config import load_config
from engine import Engine, File, Work
from engine.corpus import catalogue
from engine.errors import CancelledError

LARGE, SMALL = "HuggingFaceTB/SmolLM2-360M", "HuggingFaceTB/SmolLM2-135M"
CASES = 100
USERS = 50
CROWD = 200
PEER_WORDS = 100_000

Case = tuple[str, str]
"""The start of a paragraph, and the word that follows."""
Row = tuple[str, str]


def open_engine(model: str | None, **changes: Path) -> Engine:
    config = load_config()
    models = config.models.model_copy(update={"language": model})
    return Engine(config.model_copy(update={"models": models, **changes}))


def corpus() -> tuple[list[str], list[Case]]:
    """Paragraphs, and cases cut from other paragraphs."""
    resources = open_engine(None).resources
    catalogue.get(resources, "bbc")
    lines = {line for document in catalogue.documents(resources, "bbc") for line in document.text.split("\n")}
    paragraphs = sorted(line for line in lines if len(line.split()) > 30)
    choose = random.Random(0)
    choose.shuffle(paragraphs)
    cut = ((line.split(), choose.randint(1, 24)) for line in paragraphs[:1000])
    return paragraphs[1000:], [(" ".join(words[:at]), words[at]) for words, at in cut if words[at].isalpha()]


def timed(job: Callable[..., object], *args: object, **options: object) -> float:
    start = time.perf_counter()
    job(*args, **options)
    return 1000 * (time.perf_counter() - start)


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.3g} ms; p95 {statistics.quantiles(times, n=20)[-1]:.3g} ms"


def peak() -> str:
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit:.0f} MB"


def neural(model: str, cases: list[Case], article: str) -> list[Row]:
    """Runs in a process of its own, so that loading and memory are this model's alone."""
    engine = open_engine(model)
    ask = partial(engine.predict, style="news", method="neural")
    rows = [("Load and first answer", f"{timed(ask, 'The'):.0f} ms")]
    new, letters, taps, phrases, endings = [], [], [], [], []
    for text, word in cases[:CASES]:
        new.append(timed(ask, text, session="one"))
        letters += [
            timed(ask, f"{text} {word[:n]}", session="one", partial=True) for n in range(1, len(word))
        ]
        taps.append(timed(ask, f"{text} {ask(text, session='one').words[0].word}", session="one"))
    for text, _ in cases[: CASES // 4]:
        phrases.append(timed(ask, text, phrase=True))
        endings.append(timed(ask, text, endings=True))
    rows += [("New text, with a phrase", spread(phrases)), ("New text, with endings", spread(endings))]
    rows += [("New text", spread(new)), ("After a tap", spread(taps)), ("A further letter", spread(letters))]
    rows.append(("New text of 90,000 characters", f"{timed(ask, article[:90_000]):.0f} ms"))

    def serve(number: int) -> None:
        with Work():
            ask(cases[number][0], session=f"user {number}")

    with ThreadPoolExecutor(USERS) as users:
        for crowd in (range(CROWD), range(CROWD, 2 * CROWD)):
            elapsed = timed(lambda numbers: list(users.map(serve, numbers)), crowd)
            name = f"New texts from {USERS} users at once, {crowd.stop} users so far"
            rows.append((name, f"{1000 * len(crowd) / elapsed:.0f} a second; peak {peak()}"))
    if model == LARGE:
        rows.append(
            ("New text beside a sonnet and a 15,000-word spin", beside_long_jobs(engine, cases, article))
        )
        rows.append(("Peak with every model loaded", peak()))
    return rows


def beside_long_jobs(engine: Engine, cases: list[Case], article: str) -> str:
    engine.poem("snow", form="couplet", seed=0)
    engine.spin(article[:300], seed=0)
    jobs = {Work(): partial(engine.poem, "snow", form="sonnet"), Work(): partial(engine.spin, article)}

    def repeat(request: Work) -> None:
        with suppress(CancelledError), request:
            while not request.cancelled:
                request.model_seconds = 0
                jobs[request]()

    times = []
    with ThreadPoolExecutor(len(jobs)) as background:
        running = background.map(repeat, jobs)
        try:
            for text, _ in cases[: CASES // 2]:
                time.sleep(0.1)
                times.append(timed(engine.predict, text, style="news"))
        finally:
            for request in jobs:
                request.cancelled = True
        list(running)
    return spread(times)


def pressagio(text: Path) -> Callable[[str], list[str]] | None:
    try:
        from pressagio import Pressagio, callback, dbconnector, tokenizer
    except ImportError:
        print("pressagio is not installed: no peer.\n")
        return None
    database = str(text.with_suffix(".sqlite"))
    for order in (1, 2, 3):
        counts = tokenizer.forward_tokenize_file(str(text), order, lowercase=True)
        dbconnector.insert_ngram_map_sqlite(counts, order, database, create_index=True)
    config = configparser.ConfigParser()
    config["Database"] = {"class": "SqliteDatabaseConnector", "database": database}
    config["PredictorRegistry"] = {"predictors": "trigram"}
    config["trigram"] = {
        "predictor_class": "SmoothedNgramPredictor",
        "deltas": "0.01 0.1 0.89",
        "learn": "False",
    }
    config["ContextTracker"] = {"lowercase_mode": "True"}
    config["Selector"] = {"suggestions": "3"}
    typed = callback.Callback()
    predictor = Pressagio(typed, config)

    def suggest(written: str) -> list[str]:
        typed.stream = f"{written.lower()} "
        return list(predictor.predict())

    return suggest


def counted(paragraphs: list[str], cases: list[Case]) -> Iterator[tuple[str, str, str]]:
    """The n-gram methods and the peer, trained on the same text."""
    # An apostrophe breaks pressagio's SQL, and its tokenizer never returns from some other texts.
    cases = [case for case in cases if re.fullmatch(r"[A-Za-z]{2,}( [A-Za-z]+){3,}", case[0])]
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        text.write_text(first_words(paragraphs, PEER_WORDS), encoding="utf-8")
        engine = open_engine(None, data_dir=Path(folder))
        engine.train("bench", [File(name=text.name, data=text.read_bytes())])

        def ours(method: str, written: str) -> list[str]:
            return [
                found.word.lower() for found in engine.predict(written, style="bench", method=method).words
            ]

        methods = {method: partial(ours, method) for method in ("backoff", "kneser-ney")}
        for name, suggest in (methods | {"pressagio": pressagio(text)}).items():
            if suggest:
                right = sum(word.lower() in suggest(written)[:3] for written, word in cases) / len(cases)
                times = [timed(suggest, written) for written, _ in cases]
                yield (
                    name,
                    f"New text, trained on {PEER_WORDS:,} words",
                    f"{spread(times)}; top-3 {right:.1%}",
                )


def first_words(paragraphs: list[str], count: int) -> str:
    taken, lines = [], iter(paragraphs)
    while count > 0:
        taken.append(next(lines))
        count -= len(taken[-1].split())
    return "\n\n".join(taken)


def warm(model: str) -> None:
    open_engine(model).predict("The", style="news", method="neural")


def main() -> None:
    paragraphs, cases = corpus()
    print("| Method | Case | Median, or as stated |\n|---|---|---|")
    for row in counted(paragraphs, cases):
        print(f"| {' | '.join(row)} |", flush=True)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        for model in (LARGE, SMALL):
            fresh.submit(warm, model).result()
            measured = fresh.submit(neural, model, cases, first_words(paragraphs, 15_000)).result()
            for case, figure in measured:
                print(f"| neural, {model.rpartition('-')[2]} | {case} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
