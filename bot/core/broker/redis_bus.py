"""What the bot and its workers share in Redis: the queue of tickets, and channels to talk on."""

import logging
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from redis import Redis, RedisError
from redis.client import PubSub
from taskiq.exceptions import SendTaskError
from taskiq_redis import ListQueueBroker

from bot.core.config import Config
from bot.core.config_file import ConfigError
from engine import UnavailableError, work
from engine.rpc.calls import Message, unpack

log = logging.getLogger(__name__)

PREFIX = "frostline:1"
"""The number is the protocol's, so that a worker never draws a job that it would misread."""
TASK = "frostline.job"
TICK_SECONDS = 0.05
TIMEOUT_SECONDS = 5.0
HEARTBEAT_SECONDS = 0.25
"""How often a worker says that it is still at a job."""


class BrokerDownError(UnavailableError):
    def __init__(self) -> None:
        super().__init__("The broker cannot be reached. The operator should check Redis and `broker.url`.")


@contextmanager
def reaching_redis() -> Iterator[None]:
    """Turn a failure into words for the user. The cause names a host, so it goes to the log alone."""
    try:
        yield
    except (RedisError, SendTaskError) as error:
        log.error("Redis failed: %s", error.__cause__ or error)
        raise BrokerDownError from None


class Inbox:
    """A subscription to one channel."""

    def __init__(self, connection: PubSub, address: str) -> None:
        self.address = address
        self._connection = connection
        connection.subscribe(address)
        # Whatever comes before the confirmation was sent to the connection's previous address.
        limit = time.monotonic() + TIMEOUT_SECONDS
        while self._next().get("type") != "subscribe":
            if time.monotonic() > limit:
                raise RedisError("It did not confirm a subscription.")

    def poll(self) -> Message | None:
        """The next message, if one comes within a tick."""
        found = self._next()
        return unpack(found["data"]) if found.get("type") == "message" else None

    def receive(self) -> Message:
        """The next message, unless this thread's work is cancelled first."""
        while not (message := self.poll()):
            work.checkpoint()
        return message

    def _next(self) -> dict[str, Any]:
        return self._connection.get_message(timeout=TICK_SECONDS) or {}


class RedisBus:
    """Safe to share between threads. It connects on first use."""

    def __init__(self, config: Config) -> None:
        if not config.broker.url:
            raise ConfigError("Set `broker.url`, or FROSTLINE_BROKER__URL, to the address of your Redis.")
        url = config.broker.url.get_secret_value()
        options: dict[str, Any] = {"socket_connect_timeout": TIMEOUT_SECONDS, "socket_keepalive": True}
        try:
            self._redis = Redis.from_url(url, socket_timeout=TIMEOUT_SECONDS, max_connections=1000, **options)
            # A worker waits on the queue for as long as there is no job.
            self.queue = ListQueueBroker(url, queue_name=f"{PREFIX}:tickets", socket_timeout=None, **options)
        except ValueError:
            raise ConfigError("`broker.url` must look like redis://:password@host:6379/0.") from None
        self.workers = f"{PREFIX}:workers:{self._redis.get_connection_kwargs().get('db', 0)}"
        """Every worker listens here. Channels, unlike keys, are common to all of a server's databases."""
        self._spare: list[PubSub] = []

    def send(self, address: str, message: bytes) -> int:
        """Returns how many heard it."""
        return int(self._redis.publish(address, message))

    def listeners(self, address: str) -> int:
        return int(self._redis.pubsub_numsub(address)[0][1])

    @contextmanager
    def inbox(self, address: str | None = None) -> Iterator[Inbox]:
        """Listen at `address`, or at a new one."""
        connection, inbox = self._subscribe(address or f"{PREFIX}:{secrets.token_hex(16)}")
        try:
            yield inbox
        finally:
            try:
                connection.unsubscribe()  # type: ignore[no-untyped-call]
                self._spare.append(connection)
            except RedisError:
                connection.close()

    async def close(self) -> None:
        await self.queue.shutdown()
        self._redis.close()

    def _subscribe(self, address: str) -> tuple[PubSub, Inbox]:
        with suppress(IndexError, RedisError):  # There is no spare, or Redis has restarted since.
            return self._subscribe_on(self._spare.pop(), address)
        return self._subscribe_on(self._redis.pubsub(), address)

    @staticmethod
    def _subscribe_on(connection: PubSub, address: str) -> tuple[PubSub, Inbox]:
        try:
            return connection, Inbox(connection, address)
        except RedisError:
            connection.close()
            raise


async def count_workers(config: Config) -> int:
    bus = RedisBus(config)
    try:
        with reaching_redis():
            return bus.listeners(bus.workers)
    finally:
        await bus.close()
