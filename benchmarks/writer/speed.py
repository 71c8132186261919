"""The writer beside llama.cpp, on the same tokens. Both decode greedily, warm, with the prompt cached."""

import json
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from benchmarks import texts
from benchmarks.writer.peer import SPECULATION, primed
from engine import Engine
from engine.models.writer.loading import get_writer
from engine.models.writer.types import Prompt, Request
from engine.spin.rewrite import corrections
from evaluation.scoring.suite import OWN_CASES

WRITTEN = 30
"""Tokens, after each sentence."""
STORY = Prompt("Go on with the user's news story for several paragraphs.", fixed=True)
SLOTS = 16
PEERS = {"llama.cpp": {}, "llama.cpp, with n-gram speculation": SPECULATION}

T = TypeVar("T")


def sentences(engine: Engine, count: int = 10) -> None:
    writer = get_writer(engine.resources)
    requests = [
        Request(text, max_tokens=WRITTEN, lines=WRITTEN) for text in islice(texts.sentences(engine), count)
    ]
    writer.write(STORY, [Request("Hello.", max_tokens=2)])
    ours, answers = _timed(lambda: writer.write(STORY, requests))
    lengths = [len(writer.model.encode(each.text)) + 1 if each.finished else WRITTEN for each in answers]
    with primed(engine, STORY, count) as peer:
        theirs, replies = _timed(lambda: peer.write(requests, lengths))
    assert [each["tokens_predicted"] for each in replies] == lengths
    read, written = sum(each["timings"]["prompt_n"] for each in replies), sum(lengths)
    print(f"| {count} sentences: {read} tokens read, {written} written | Seconds | Tokens/s | Times ours |")
    print("|---|---|---|---|")
    for name, seconds in (("Frostline", ours), (f"llama.cpp, {count} slots", theirs)):
        print(f"| {name} | {seconds:.1f} | {(read + written) / seconds:.1f} | {seconds / ours:.2f} |")


def correction(engine: Engine, count: int = 4) -> None:
    writer, (prompt, requests) = get_writer(engine.resources), _corrections(engine, count)
    table = _Table(f"Correcting one sentence, mean of {count}")
    table.add("Frostline", lambda: [writer.write(prompt, [each])[0].text for each in requests])
    for name, parameters in PEERS.items():
        with primed(engine, prompt, SLOTS, **parameters) as peer:
            table.add(name, lambda: [peer.write([each])[0]["content"] for each in requests])


def users(engine: Engine, count: int = SLOTS) -> None:
    writer, (prompt, requests) = get_writer(engine.resources), _corrections(engine, count)

    def one(request: Request) -> str:
        return writer.write(prompt, [request])[0].text

    table = _Table(f"{count} users, each with a sentence to correct")
    with ThreadPoolExecutor(count) as pool:
        table.add("Frostline, at once", lambda: list(pool.map(one, requests)))
    table.add("Frostline, one after another", lambda: list(map(one, requests)))
    for name, parameters in PEERS.items():
        with primed(engine, prompt, SLOTS, **parameters) as peer:
            table.add(f"{name}, {SLOTS} slots", lambda: [each["content"] for each in peer.write(requests)])


def _corrections(engine: Engine, count: int) -> tuple[Prompt, list[Request]]:
    """`correct`'s own, but for its bias towards copying, which llama.cpp lacks. The writer is left warm."""
    aim = replace(corrections.aim(engine.resources), copy_bonus=0)
    cases = (OWN_CASES / "spin/data/correct.jsonl").read_bytes().splitlines()
    get_writer(engine.resources).write(aim.prompt, [Request("Hello.", max_tokens=2)])
    return aim.prompt, [aim.request(json.loads(case)["text"], 0, 0) for case in cases[:count]]


class _Table:
    """Each row is compared with the first."""

    def __init__(self, title: str) -> None:
        self._first: tuple[float, Sequence[str]] | None = None
        print(
            f"| {title} | Seconds | For each | Times the first row | The same answers |\n" + "|---" * 5 + "|"
        )

    def add(self, name: str, write: Callable[[], Sequence[str]]) -> None:
        seconds, answers = _timed(write)
        first, expected = self._first = self._first or (seconds, answers)
        same = sum(one.strip() == other for one, other in zip(answers, expected, strict=True))
        times = f"{seconds:.1f} | {seconds / len(answers):.2f} | {seconds / first:.2f}"
        print(f"| {name} | {times} | {same} of {len(answers)} |", flush=True)


def _timed(run: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = run()
    return time.perf_counter() - start, result
