"""A real Redis on loopback, which writes down all that it stores, and real workers."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from redis import Redis, RedisError

from tests.isolation.support import eventually
from tests.races import free_port

ROOT = Path(__file__).parents[2]


class Cluster:
    def __init__(self, folder):
        self.port = free_port()
        self.folder, self.url, self.workers = folder, f"redis://127.0.0.1:{self.port}/0", []
        self.redis = Redis.from_url(self.url)
        self.start_redis()

    def start_redis(self):
        options = f"--bind 127.0.0.1 --port {self.port} --appendonly yes"
        self.server = subprocess.Popen(
            ["redis-server", *options.split()], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        eventually(self._answers)

    def stop_redis(self):
        self.server.kill()
        self.server.wait()

    def have_workers(self, count):
        """Start workers until `count` are listening. Each has a data folder that is not the bot's."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        settings = {"FROSTLINE_BROKER__URL": self.url, "FROSTLINE_DATA_DIR": str(self.folder / "unused")}
        while len(self.workers) < count:
            command = [sys.executable, "-m", "tests.broker.worker", "worker"]
            self.workers.append(subprocess.Popen(command, cwd=ROOT, env=os.environ | settings))
        eventually(lambda: self._listening() == count)

    def close(self):
        for process in self.workers:
            process.terminate()
        for process in self.workers:
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
        self.stop_redis()

    def _listening(self):
        assert all(worker.poll() is None for worker in self.workers), "A worker has exited."
        return self.redis.pubsub_numsub("frostline:1:workers:0")[0][1]

    def _answers(self):
        with suppress(RedisError):
            return self.redis.ping()
