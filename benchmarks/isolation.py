"""What running a plugin in its own process costs, beside the same plugin run in the bot's.

python -m benchmarks.isolation

Requests go through the dispatcher, and alternate between the two. The yardstick is an empty call through the
standard library's process pool, which has no deadline, no validation and no way back to the engine.
"""

import logging
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from types import ModuleType

import psutil

from bot.contract.command import commands_in
from bot.contract.request import Request
from bot.core.blocking import BlockingApp, open_blocking
from bot.core.caller import Caller
from bot.core.config import Config
from bot.core.errors import CommandFailedError

ROUNDS = 1000
CALLER = Caller("benchmark", history=False)
PLUGIN = """\
import os
from bot.plugin import Context, Reply, command

@command("{prefix}echo")
def echo(text: str) -> Reply:
    return Reply(text)

@command("{prefix}guess")
def guess(text: str, ctx: Context) -> Reply:
    ctx.storage.get("seen")
    return Reply(ctx.engine.predict(text, method="kneser-ney").words[0].word)

@command("{prefix}die")
def die() -> Reply:
    os._exit(1)
"""
CASES = [
    ("Echo 10 characters", "echo", "snow falls"),
    ("Echo 100,000 characters", "echo", "snow falls" * 10_000),
    ("Read storage and predict", "guess", "one of the"),
]


def seconds(step: Callable[[], object]) -> float:
    started = time.perf_counter()
    step()
    return time.perf_counter() - started


def medians(*steps: Callable[[], object], rounds: int = ROUNDS) -> list[float]:
    """Each step's median in milliseconds. They take turns, so that they meet the same noise."""
    times = [[seconds(step) for step in steps] for _ in range(rounds + 5)][5:]
    return [1000 * statistics.median(column) for column in zip(*times, strict=True)]


def asking(app: BlockingApp, name: str, text: str = "") -> Callable[[], object]:
    return partial(app.ask, Request(command=name, text=text), CALLER)


def seconds_to_go_live(app: BlockingApp, path: Path, prefix: str) -> float:
    started = time.perf_counter()
    path.write_text(PLUGIN.format(prefix=prefix))
    while f"{prefix}echo" not in app.app.registry:
        time.sleep(0.01)
    return time.perf_counter() - started


def main() -> None:
    logging.disable()
    with tempfile.TemporaryDirectory() as folder:
        config = Config().model_copy(update={"data_dir": Path(folder)})
        path = config.data_dir / "plugins" / "outside.py"
        path.parent.mkdir()
        with open_blocking(config, long_running=True) as app:
            inside = ModuleType("inside")
            exec(PLUGIN.format(prefix="inside_"), vars(inside))
            app.app.registry.set("inside", commands_in(inside, "inside", {}))
            reloads = [seconds_to_go_live(app, path, prefix) for prefix in ("a_", "b_", "c_", "d_", "")]

            print("| Request | In the bot's process, ms | Isolated, ms | Added, ms |\n|---|---|---|---|")
            for label, name, text in CASES:
                near, far = medians(asking(app, f"inside_{name}", text), asking(app, name, text))
                print(f"| {label} | {near:.2f} | {far:.2f} | {far - near:.2f} |")

            memory = sum(child.memory_full_info().uss for child in psutil.Process().children())
            with suppress(CommandFailedError):
                asking(app, "die")()
            recovery = seconds(asking(app, "echo", "snow"))
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        (bare,) = medians(lambda: pool.submit(os.getpid).result())
    print(f"\nAn empty call through ProcessPoolExecutor: {bare:.2f} ms.")
    print(f"From saving a file to its command being live, worst of {len(reloads)}: {max(reloads):.2f} s.")
    print(f"The first answer after a crash: {recovery:.2f} s.")
    print(f"One plugin process's own memory: {memory / 2**20:.0f} MB.")


if __name__ == "__main__":
    main()
