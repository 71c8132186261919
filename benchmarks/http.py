"""What HTTP costs: latency over a direct call, and throughput.

Run `python -m benchmarks.http`. Each server is a process of its own, with a throwaway data folder.
History is on, as it is by default, and the rate limit is off.
"""

import asyncio
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from itertools import cycle

from uvicorn.loops.auto import auto_loop_factory

from benchmarks.clients import api_key, throwaway_data
from bot.contract.request import Request
from bot.core.app import open_app
from bot.core.caller import Caller
from bot.core.config import load_config
from engine.corpus import starter

CONNECTIONS = 32
ROUNDS, SECONDS = 3, 3
LATENCY_SAMPLES = 1000
PREDICT = "/v1/commands/predict"

Ask = Callable[[str], Awaitable[object]]


def prompts() -> list[str]:
    """Every run of eight words in the starter texts, so that no one context stays in a cache."""
    words = f"{starter.text('blogs')} {starter.text('news')}".split()
    return [" ".join(words[at : at + 8]) for at in range(len(words) - 8)]


@contextmanager
def running(*arguments: str) -> Iterator[int]:
    """A server's port, once it has printed its address."""
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            (port,) = re.findall(r":(\d+)/", process.stdout.readline())
            yield int(port)
        finally:
            process.terminate()


async def connect(port: int, path: str, key: str, method: str = "kneser-ney") -> Ask:
    """A bare keep-alive client, since a full one would be slower than the servers."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = f"POST {path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {key}\r\n".encode()

    async def ask(text: str) -> bytes:
        body = json.dumps({"text": text, "method": method}).encode()
        writer.write(b"%bContent-Length: %d\r\n\r\n%b" % (head, len(body), body))
        headers = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", headers)[0]))
        if not headers.startswith(b"HTTP/1.1 200"):
            raise SystemExit(answer.decode())
        return answer

    return ask


async def rate(port: int, path: str, key: str, texts: Iterator[str]) -> float:
    async def keep_asking(ask: Ask) -> int:
        answers = 0
        while time.perf_counter() - started < SECONDS:
            await ask(next(texts))
            answers += 1
        return answers

    clients = [await connect(port, path, key) for _ in range(CONNECTIONS)]
    started = time.perf_counter()
    return sum(await asyncio.gather(*map(keep_asking, clients))) / (time.perf_counter() - started)


async def median_ms(ask: Ask, texts: list[str]) -> float:
    times = []
    for text in texts:
        started = time.perf_counter()
        await ask(text)
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


async def first_answer(key: str, method: str) -> float:
    started = time.perf_counter()
    with running("-m", "bot", "serve") as port:
        await (await connect(port, PREDICT, key, method))("Thank you so")
        return time.perf_counter() - started


async def measure() -> list[tuple[str, str]]:
    key = api_key()
    rows, short = [], prompts()
    for method in ("kneser-ney", "neural"):
        await first_answer(key, method)  # Fills the caches.
        rows.append((f"Start to first `{method}` answer", f"{await first_answer(key, method):.2f} s"))
    with running("-m", "bot", "serve") as port:
        async with open_app(load_config()) as app:

            def direct(text: str) -> Awaitable[object]:
                request = Request(command="predict", text=text, options={"method": "kneser-ney"})
                return app.dispatcher.dispatch(request, Caller("bench"))

            over_http = await connect(port, PREDICT, key)
            long = [(" ".join(short)[:99_000] + text) for text in short[:100]]
            for size, texts in (("8 words", short[:LATENCY_SAMPLES]), ("99,000 characters", long)):
                inside, outside = await median_ms(direct, texts), await median_ms(over_http, texts)
                figures = f"{inside:.2f} ms, {outside:.2f} ms (+{outside - inside:.2f})"
                rows.append((f"Median for {size}: direct, over HTTP", figures))
        each = cycle(short)
        rates = [await rate(port, PREDICT, key, each) for _ in range(ROUNDS)]
    rows.append(
        (f"`kneser-ney` predictions, {CONNECTIONS} connections", f"{statistics.median(rates):,.0f} a second")
    )
    return rows


def main() -> None:
    with throwaway_data(), asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        rows = runner.run(measure())
    print("| HTTP | Result |\n|---|---|")
    for name, figure in rows:
        print(f"| {name} | {figure} |")


if __name__ == "__main__":
    main()
