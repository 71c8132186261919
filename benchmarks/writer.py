"""The writer model beside llama.cpp at Q8_0, on the same threads, and its perplexity beside float32.

python -m benchmarks.writer

Every processor runs the same graphs, so there is no slower path to force: the table names the instructions.
"""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import httpx
import numpy as np
import psutil

from bot.core.config import load_config
from engine import Engine
from engine.corpus import catalogue
from engine.english import text
from engine.machine import available_cores
from engine.models.language import LanguageModel
from engine.models.writer import DEFAULT_WRITER
from tests.models import llama_cpp, tiny

WRITTEN = 30
"""Tokens, after each sentence."""
PERPLEXITY_TOKENS = 400

Write = Callable[[Sequence[list[int]]], None]


def ours(model: LanguageModel) -> Write:
    def write(prompts: Sequence[list[int]]) -> None:
        root = model.prefill([])
        branches = [(root, prompt) for prompt in prompts]
        for _ in range(WRITTEN):
            states = model.extend(branches)
            branches = [
                (s, [int(row.argmax())]) for s, row in zip(states, model.log_probs(states), strict=True)
            ]

    return write


def peer(address: str) -> Write:
    def one(prompt: list[int]) -> None:
        body = {
            "prompt": prompt,
            "n_predict": WRITTEN,
            "temperature": 0,
            "ignore_eos": True,
            "cache_prompt": False,
        }
        assert (
            httpx.post(f"{address}/completion", json=body, timeout=600).json()["tokens_predicted"] == WRITTEN
        )

    def write(prompts: Sequence[list[int]]) -> None:
        with ThreadPoolExecutor(len(prompts)) as pool:
            list(pool.map(one, prompts))

    return write


def tokens_a_second(write: Write, prompts: Sequence[list[int]]) -> float:
    start = time.perf_counter()
    write(prompts)
    return sum(len(prompt) + WRITTEN for prompt in prompts) / (time.perf_counter() - start)


def main() -> None:
    engine = Engine(load_config())
    LanguageModel(engine.resources, DEFAULT_WRITER)
    start = time.perf_counter()
    model = LanguageModel(engine.resources, DEFAULT_WRITER)
    seconds, memory = time.perf_counter() - start, psutil.Process().memory_info()
    vnni = "AVX512_ICL" in np.show_config("dicts")["SIMD Extensions"].get("found", ())
    print(f"{'With' if vnni else 'Without'} AVX-512 VNNI. Loading takes {seconds:.1f} s.")
    print(f"Resident: {memory.rss / 1e6:,.0f} MB, of which {memory.shared / 1e6:,.0f} MB are mapped files.\n")

    catalogue.get(engine.resources, "bbc")
    articles = [document.text for document in islice(catalogue.documents(engine.resources, "bbc"), 10)]
    prompts = [model.encode(article[slice(*text.sentences(article)[1])]) for article in articles]
    file = llama_cpp.gguf_file(engine.resources, DEFAULT_WRITER)
    print(
        f"| Tokens a second | Ten sentences ({sum(map(len, prompts))} tokens) | One stream |\n|---|---|---|"
    )
    with llama_cpp.serving(file, engine.settings.models.threads or available_cores()) as address:
        for name, write in (("Frostline", ours(model)), ("llama.cpp, Q8_0", peer(address))):
            stream = max(tokens_a_second(write, [prompt[:1]]) for prompt in prompts[:2])
            print(f"| {name} | {tokens_a_second(write, prompts):.1f} | {stream:.1f} |", flush=True)

    tokens = model.encode("\n".join(articles))[:PERPLEXITY_TOKENS]
    exact = tiny.exact_log_probs(llama_cpp.checkpoint(engine.resources, DEFAULT_WRITER), [0, *tokens])
    loss = exact[np.arange(len(tokens)), tokens].mean() - model.score(model.prefill([]), [tokens])[0].mean()
    print(f"\nPerplexity on {len(tokens)} tokens, against float32: {np.expm1(loss):+.1%}")


if __name__ == "__main__":
    main()
