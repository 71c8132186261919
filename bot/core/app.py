"""Puts the parts together for a front, and takes them down in order."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from bot.core.config import Config
from bot.core.dispatcher import Dispatcher
from bot.core.housekeeping import expire_history, run_housekeeping
from bot.core.listeners.routing import Listeners
from bot.core.registry import Registry
from bot.core.scheduling.scheduler import RequestScheduler
from bot.core.services import Services
from bot.store import Database, Users
from bot.store.jobs import JobStore
from engine import Engine
from engine.models.runtime.malloc import share_one_heap


@dataclass(frozen=True, slots=True)
class App:
    config: Config
    engine: Engine
    database: Database
    users: Users
    registry: Registry
    scheduler: RequestScheduler
    dispatcher: Dispatcher
    services: Services
    listeners: Listeners


@asynccontextmanager
async def open_app(
    config: Config,
    *,
    long_running: bool = False,
    engine: Engine | None = None,
    clock: Callable[[], float] = time.time,
) -> AsyncIterator[App]:
    """Start the bot's core. A `long_running` one also keeps its plugins current and its database tidy."""
    async with AsyncExitStack() as stack:
        database = await stack.enter_async_context(Database.open(config.database, config.storage))
        users = Users(database)
        registry = Registry.with_built_ins(config.plugins)
        stack.push_async_callback(registry.close)
        await registry.admit_third_party(config, watch=long_running)
        engine = engine or _open_engine(config, stack)
        scheduler = RequestScheduler(config.limits.max_requests, registry.isolated)
        stack.push_async_callback(scheduler.close)
        services = Services(
            config, engine, registry, users, scheduler, asyncio.get_running_loop(), JobStore(database), clock
        )
        if long_running:
            stack.callback(asyncio.create_task(run_housekeeping(services, database)).cancel)
        else:
            await expire_history(services)
        dispatcher = Dispatcher(services)
        listeners = Listeners(services, dispatcher)
        yield App(config, engine, database, users, registry, scheduler, dispatcher, services, listeners)


def _open_engine(config: Config, stack: AsyncExitStack) -> Engine:
    share_one_heap()
    if not config.broker.url:
        return Engine(config)
    from bot.core.broker.engine import BrokerEngine

    engine = BrokerEngine(config, asyncio.get_running_loop())
    stack.push_async_callback(engine.close)
    return engine
