"""Peak memory, while serving and while converting. Each runs in a process of its own, which is watched.

The resident size includes mapped weights, which the system can drop and read again. The private part is what
it cannot drop. Nothing here limits memory: a smaller machine's size only decides which models serve.
"""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import httpx
import psutil

from benchmarks import texts
from benchmarks.clients import throwaway_data, user_keys
from benchmarks.writer.perplexity import RECIPES
from engine import Engine
from engine.disk import size_of
from engine.models import language
from engine.models.runtime.store import identity
from engine.models.writer.choice import GB, choose_poet, choose_writer
from tests.models import llama_cpp

MACHINES = (8 * GB, 5 * GB)
SAMPLE_SECONDS = 0.05
SERVE = """
import runpy, sys
from engine.models.writer import choice
memory = int(sys.argv.pop())
choice.available_memory = lambda: memory
runpy.run_module("bot", run_name="__main__")
"""
CONVERT = """
import sys
from engine import Engine, Settings
from engine.models.language import Recipe, fetch
cache, source, recipe = sys.argv[1:]
fetch(Engine(Settings(cache_dir=cache)).resources, source, Recipe(recipe))
"""
COLUMNS = "Peak resident, GB | Peak private, GB | Seconds"


def serving(engine: Engine, words: int = 100) -> None:
    """Each request comes from a user of its own, all at once, to a server that has loaded nothing yet."""
    first, second, third = islice(texts.passages(engine, words), 3)
    requests = [
        ("spin", {"text": first}),
        ("spin", {"text": next(texts.sentences(engine)), "mode": "correct"}),
        ("spin", {"text": second, "method": "neural"}),
        ("poem", {"text": "the harbour", "alternatives": True, "lines": 2}),
        ("segment", {"text": re.sub("[^a-z]", "", third.lower()), "sentences": True}),
        ("predict", {"text": "Thank you so"}),
    ]
    print(f"| {len(requests)} users, with every model in use | {COLUMNS} |\n|---|---|---|---|")
    for memory in MACHINES:
        with patch("engine.models.writer.choice.available_memory", return_value=memory):
            writer, poet = choose_writer(engine.resources), choose_poet(engine.resources)
        for choice in (writer, poet):  # Or the server would convert it, or make do without it.
            if choice.recipe:
                language.fetch(engine.resources, choice.name, choice.recipe)
        command = [sys.executable, "-c", SERVE, "serve", str(memory)]
        with throwaway_data():
            keys = user_keys(len(requests))
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                try:
                    address = re.search(r"http://[^/]+", server.stdout.readline())[0]
                    figures = _peaks(server.pid, partial(_ask_all, address, keys, requests))
                finally:
                    server.terminate()
        print(f"| As on {memory / GB:g} GB: {writer.name}, {writer.recipe} | {figures} |", flush=True)


def converting(engine: Engine) -> None:
    """A conversion that the cache lacks is left there, which saves the other parts from repeating it."""
    name, cache = choose_writer(engine.resources).name, engine.settings.cache_dir
    source = llama_cpp.checkpoint(engine.resources, name).folder
    print(f"| Converting | {COLUMNS} | On disk, GB |\n|---|---|---|---|---|")
    for label, recipe in RECIPES.items():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            with subprocess.Popen([sys.executable, "-c", CONVERT, scratch, source, recipe]) as process:
                figures = _peaks(process.pid, process.wait)
            (made,) = Path(scratch, "models").glob("[!.]*")
            print(f"| To {label} | {figures} | {sum(map(size_of, made.iterdir())) / GB:.2f} |", flush=True)
            if not (place := cache / "models" / f"{identity(name)}-{recipe}").exists():
                place.parent.mkdir(exist_ok=True)
                made.rename(place)


def _ask_all(address: str, keys: list[dict[str, str]], requests: list[tuple[str, dict]]) -> None:
    def ask(key: dict[str, str], request: tuple[str, dict]) -> None:
        response = client.post(f"/v1/commands/{request[0]}", json=request[1], headers=key)
        assert response.is_success, response.text

    with (
        httpx.Client(base_url=address, timeout=None, trust_env=False) as client,
        ThreadPoolExecutor(len(requests)) as pool,
    ):
        list(pool.map(ask, keys, requests))


def _peaks(pid: int, run: Callable[[], object]) -> str:
    """The process's figures while `run` lasts."""
    process, resident, private, start = psutil.Process(pid), 0, 0, time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run)
        while not running.done():
            try:
                now = process.memory_info()
            except psutil.NoSuchProcess:
                break
            resident, private = max(resident, now.rss), max(private, now.rss - now.shared)
            time.sleep(SAMPLE_SECONDS)
        running.result()
    return f"{resident / GB:.2f} | {private / GB:.2f} | {time.perf_counter() - start:.0f}"
