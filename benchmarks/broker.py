"""What sending engine work through the broker costs, beside the same work on one machine.

python -m benchmarks.broker

It starts Redis on loopback and two workers. Calls alternate between the two engines. The yardstick is an
empty task on Taskiq's own result backend, polled every millisecond, with its worker in this process.
"""

import asyncio
import os
import shutil
import signal
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from pydantic import SecretStr
from taskiq.receiver import Receiver
from taskiq_redis import ListQueueBroker, RedisAsyncResultBackend

from benchmarks.isolation import medians
from bot.core.blocking import open_blocking
from bot.core.config import Broker, Config
from engine import Engine, Progress, Work
from tests.broker.cluster import Cluster
from tests.broker.worker import HOLD

ROUNDS = 300
CASES = [("Predict after 3 words", "one of the"), ("Predict after 100,000 characters", "it was the " * 9090)]


def seconds_to_redo(engine: Engine, gate: Path) -> float:
    """From killing a worker in the middle of a job to the other's answer."""
    reports: SimpleQueue[Progress] = SimpleQueue()

    def hold() -> None:
        with Work(reports.put):
            engine.run(HOLD, gate)

    with ThreadPoolExecutor() as threads:
        job = threads.submit(hold)
        os.kill(int(reports.get().label), signal.SIGKILL)
        started = time.perf_counter()
        gate.touch()
        job.result()
        return time.perf_counter() - started


async def bare_taskiq_ms(url: str) -> float:
    queue = ListQueueBroker(url).with_result_backend(RedisAsyncResultBackend(url))
    task, stop, times = queue.register_task(lambda: None, "empty"), asyncio.Event(), []
    worker = asyncio.create_task(Receiver(queue, max_async_tasks=16).listen(stop))
    for _ in range(ROUNDS):
        started = time.perf_counter()
        await (await task.kiq()).wait_result(check_interval=0.001)
        times.append(time.perf_counter() - started)
    stop.set()
    await worker
    await queue.shutdown()
    return 1000 * statistics.median(times)


def main() -> None:
    if not shutil.which("redis-server"):
        sys.exit("This needs redis-server.")
    with tempfile.TemporaryDirectory() as name, closing(Cluster(Path(name))) as cluster:
        cluster.have_workers(2)
        settings = {"data_dir": cluster.folder / "bot", "broker": Broker(url=SecretStr(cluster.url))}
        config = Config().model_copy(update=settings)
        with open_blocking(config) as app:
            engines = (Engine(config), app.app.engine)
            print("| Request | One machine, ms | Through the broker, ms | Added, ms |\n|---|---|---|---|")
            for label, text in CASES:
                steps = (partial(engine.predict, text, method="kneser-ney") for engine in engines)
                near, far = medians(*steps, rounds=ROUNDS)
                print(f"| {label} | {near:.2f} | {far:.2f} | {far - near:.2f} |")
            redo = seconds_to_redo(app.app.engine, cluster.folder / "gate")
        print(f"\nAn empty task on Taskiq alone: {asyncio.run(bare_taskiq_ms(cluster.url)):.2f} ms.")
        print(f"From killing a worker to the other's answer: {redo:.2f} s.")


if __name__ == "__main__":
    main()
