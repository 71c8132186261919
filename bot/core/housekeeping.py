"""Erases history that is past its retention."""

import asyncio
import logging
from itertools import count

from bot.core.config import Config
from bot.store import Database, StoreError, Users

log = logging.getLogger(__name__)


async def expire(config: Config, users: Users) -> None:
    try:
        if config.history.retention_days:
            await users.expire_history(config.history.retention_days)
    except StoreError as error:
        log.error("Old history was not erased. %s", error)


async def keep_house(config: Config, database: Database, users: Users) -> None:
    """Expire history every hour, and rewrite the file every day, starting an hour from now."""
    for hour in count():
        await expire(config, users)
        if hour % 24 == 1:
            try:
                await database.scrub(however_large=True)
            except StoreError as error:
                log.error("The database was not compacted. %s", error)
        await asyncio.sleep(3600)
