"""Whether quick requests stay quick while 50 users each wait for a 400-word /spin.

python -m benchmarks.load [SECONDS]

It watches for that long, by default a minute, or until all 50 have an outcome. Each user has a key of their
own, and the limits on waiting are the defaults.
"""

import asyncio
import json
import re
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle

import httpx

from benchmarks.clients import throwaway_data
from benchmarks.http import prompts, running
from bot.core.config import load_config
from bot.store import Database
from bot.store.keys import Keys
from engine.corpus import starter

USERS, WORDS = 50, 400
GOAL_SECONDS = 1.0
PAUSE_SECONDS = 1.0
SENTENCE = "The council said on Monday that the old bridge would stay closed until the repairs were finished."


def articles() -> list[str]:
    """A different stretch of the starter texts for each user, from the start of a line."""
    lines = f"{starter.text('news')}\n{starter.text('blogs')}".splitlines()
    return [" ".join(" ".join(lines[user:]).split()[:WORDS]) for user in range(USERS)]


async def make_keys(count: int) -> list[dict[str, str]]:
    async with Database.open(load_config().database) as database:
        return [{"Authorization": f"Bearer {await Keys(database).create(f'user {n}')}"} for n in range(count)]


async def timed(client: httpx.AsyncClient, key: dict[str, str], command: str, text: str) -> float:
    started = time.perf_counter()
    (await client.post(f"/v1/commands/{command}", json={"text": text}, headers=key)).raise_for_status()
    return time.perf_counter() - started


async def spin(
    client: httpx.AsyncClient, key: dict[str, str], text: str, states: list[str], user: int
) -> None:
    """Keep `states[user]` at what this user last heard."""
    headers = key | {"Accept": "text/event-stream"}
    async with client.stream("POST", "/v1/commands/spin", json={"text": text}, headers=headers) as response:
        async for line in response.aiter_lines():
            if line.startswith(("data: ", "{")):
                states[user] = _state(json.loads(line.removeprefix("data: ")))


def _state(event: dict[str, str]) -> str:
    if "error" in event:
        return "told that the bot is busy" if "busy" in event["error"] else "failed"
    if "text" in event:
        return "answered"
    return "waiting, and shown their place" if "queue" in event["label"] else "being served"


async def probe(
    client: httpx.AsyncClient, key: dict[str, str], command: str, texts: Iterator[str], times: list[float]
) -> None:
    while True:
        times.append(await timed(client, key, command, next(texts)))
        await asyncio.sleep(PAUSE_SECONDS)


async def measure(port: int, keys: list[dict[str, str]], seconds: float) -> bool:
    quick = {"predict": cycle(prompts()), "segment": cycle(text.replace(" ", "") for text in prompts())}
    times: dict[str, list[float]] = {command: [] for command in quick}
    states, prober = ["told nothing"] * USERS, keys[USERS]
    async with httpx.AsyncClient(
        base_url=f"http://127.0.0.1:{port}", timeout=None, trust_env=False
    ) as client:
        for command, texts in (*quick.items(), ("spin", iter([SENTENCE]))):
            await timed(client, prober, command, next(texts))  # Loads the models.
        alone = await timed(client, prober, "spin", SENTENCE)
        crowd = [
            asyncio.create_task(spin(client, keys[user], text, states, user))
            for user, text in enumerate(articles())
        ]
        probes = [
            asyncio.create_task(probe(client, prober, name, quick[name], times[name])) for name in quick
        ]
        await asyncio.sleep(PAUSE_SECONDS)
        sentence = asyncio.create_task(timed(client, prober, "spin", SENTENCE))
        await asyncio.wait(crowd, timeout=seconds)
        loaded = await sentence
        metrics = (await client.get("/metrics", headers=prober)).text
        for task in (*crowd, *probes):
            if task.done():
                task.result()
            task.cancel()
    print(f"| {USERS} users, each spinning {WORDS} words | Result |\n|---|---|")
    for command, taken in times.items():
        figures = f"{statistics.median(taken):.2f} s, {max(taken):.2f} s"
        print(f"| `/{command}`, {len(taken)} requests: median, slowest | {figures} |")
    print(f"| A one-sentence `/spin`: alone, under load | {alone:.1f} s, {loaded:.1f} s |")
    for state, users in Counter(states).most_common():
        print(f"| Users {state} | {users} |")
    for resident in re.findall(r"^process_resident_memory_bytes (\S+)", metrics, re.MULTILINE):
        print(f"| Resident memory at the end | {float(resident) / 1e6:,.0f} MB |")
    return max(map(max, times.values())) <= GOAL_SECONDS and not {"failed", "told nothing"} & set(states)


def main() -> None:
    with throwaway_data():
        keys = asyncio.run(make_keys(USERS + 1))
        with running("-m", "bot", "serve") as port:
            met = asyncio.run(measure(port, keys, float(sys.argv[1]) if sys.argv[1:] else 60))
    sys.exit(not met)


if __name__ == "__main__":
    main()
