"""Whether quick requests to `frostline serve` stay quick while many users each wait for a long /spin.

Each user has a key of their own, and the limits on waiting are the defaults. The sentences have the same
seeds alone and under load, so the work is the same. A server remembers its recent rewrites, so there are two.
"""

import asyncio
import json
import statistics
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from itertools import cycle, islice

import httpx

from benchmarks import texts
from benchmarks.clients import throwaway_data, user_keys
from benchmarks.http import prompts, running
from engine import Engine

WORDS = 400
PAUSE_SECONDS = 1.0
"""Between one prediction and the next."""
SILENT = "told nothing"

Key = dict[str, str]


def behind_long_requests(engine: Engine, users: int = 50, count: int = 3) -> None:
    long = list(islice(texts.passages(engine, WORDS), users))
    sentences = list(islice(texts.sentences(engine), count))
    with throwaway_data():
        asyncio.run(_measure(user_keys(users + 2), long, sentences))


async def _measure(keys: Sequence[Key], long: Sequence[str], sentences: Sequence[str]) -> None:
    asker, typist, *others = keys
    states, predictions = [SILENT] * len(long), []
    async with _warm_server(asker) as client:
        alone = [await _timed(client, asker, "spin", text, seed=0) for text in sentences]
    async with _warm_server(asker) as client, asyncio.TaskGroup() as group:
        tasks = [
            group.create_task(_wait_for_spin(client, others[user], text, states, user))
            for user, text in enumerate(long)
        ]
        while SILENT in states:
            await asyncio.sleep(PAUSE_SECONDS)
        tasks.append(group.create_task(_keep_predicting(client, typist, predictions)))
        loaded = [await _timed(client, asker, "spin", text, seed=0) for text in sentences]
        for task in tasks:
            task.cancel()
    print(f"| While {len(long)} users each spin {WORDS} words | Result |\n|---|---|")
    for before, after in zip(alone, loaded, strict=True):
        print(f"| A one-sentence `/spin`: alone, under load | {before:.1f} s, {after:.1f} s |")
    print(f"| Times as long under load | {sum(loaded) / sum(alone):.1f} |")
    slow = sorted(predictions)[int(0.95 * len(predictions))]
    figures = ", ".join(
        f"{1000 * each:,.0f} ms" for each in (statistics.median(predictions), slow, max(predictions))
    )
    print(f"| {len(predictions)} predictions meanwhile: median, 95th percentile, slowest | {figures} |")
    for state, users in Counter(states).most_common():
        print(f"| Users {state} | {users} |")


@asynccontextmanager
async def _warm_server(key: Key) -> AsyncIterator[httpx.AsyncClient]:
    with running("-m", "bot", "serve") as port:
        async with httpx.AsyncClient(
            base_url=f"http://127.0.0.1:{port}", timeout=None, trust_env=False
        ) as client:
            await _timed(client, key, "predict", "Thank you so")
            await _timed(client, key, "spin", "We bought a big house.", seed=0)
            yield client


async def _timed(client: httpx.AsyncClient, key: Key, command: str, text: str, **options: object) -> float:
    started = time.perf_counter()
    response = await client.post(f"/v1/commands/{command}", json={"text": text, **options}, headers=key)
    assert response.is_success, response.text
    return time.perf_counter() - started


async def _keep_predicting(client: httpx.AsyncClient, key: Key, times: list[float]) -> None:
    for text in cycle(prompts()[::8]):
        times.append(await _timed(client, key, "predict", text))
        await asyncio.sleep(PAUSE_SECONDS)


async def _wait_for_spin(
    client: httpx.AsyncClient, key: Key, text: str, states: list[str], user: int
) -> None:
    """Keep `states[user]` at what this user last heard."""
    headers = key | {"Accept": "text/event-stream"}
    async with client.stream("POST", "/v1/commands/spin", json={"text": text}, headers=headers) as response:
        async for line in response.aiter_lines():
            if line.startswith(("data: ", "{")):
                states[user] = _state(json.loads(line.removeprefix("data: ")))
    assert states[user] != SILENT, f"HTTP {response.status_code}, and no event"


def _state(event: dict[str, str]) -> str:
    if "error" in event:
        return "told that the bot is busy" if "busy" in event["error"] else f"told “{event['error']}”"
    if "text" in event:
        return "answered"
    return "waiting, and shown their place" if "queue" in event["label"] else "being served"
