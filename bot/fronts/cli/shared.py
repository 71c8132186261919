"""What the subcommands have in common."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from bot.core.config import Config
    from bot.store import Database

T = TypeVar("T")


def current_config(*, service: bool = False) -> "Config":
    """Load the config that this run names, and set up logging by it."""
    from bot.core.config import load_config
    from bot.core.logs import configure_logging

    config = load_config(click.get_current_context().find_root().params["config"])
    configure_logging(config, service=service)
    return config


def with_database(config: "Config", step: Callable[["Database"], Awaitable[T]]) -> T:
    import asyncio

    from bot.store import Database

    async def opened() -> T:
        async with Database.open(config.database, config.storage) as database:
            return await step(database)

    return asyncio.run(opened())
