"""Erases what is past its retention, and what killed processes left behind."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count

from bot.core.services import Services
from bot.store import Database, receipts
from bot.store.keys import Keys
from engine import FrostlineError
from engine.styles.store import StyleStore

log = logging.getLogger(__name__)


async def expire_history(services: Services) -> None:
    with _logged("Old history was not erased."):
        if days := services.config.history.retention_days:
            await services.users.expire_history(days)


async def expire_revoked_keys(services: Services, database: Database) -> None:
    """A revoked key can never erase its own styles and settings, so they go when its last history does."""
    if not (days := services.config.history.retention_days):
        return
    cutoff = datetime.now(UTC) - timedelta(days=min(days, 100_000))
    with _logged("A revoked key's data was not erased."):
        for key in await Keys(database).all():
            is_due = key.revoked and key.revoked < cutoff
            if is_due and (
                services.users.stored_bytes(key.user) or StyleStore(services.config).names(key.user)
            ):
                await services.erase_user(key.user)


async def run_housekeeping(services: Services, database: Database) -> None:
    """Tidy now and every hour. Recount the quotas and rewrite the file every day, starting in an hour."""
    for hour in count():
        await expire_history(services)
        await expire_revoked_keys(services, database)
        with _logged("A half-trained style was not erased."):
            await asyncio.to_thread(StyleStore(services.config).erase_abandoned_drafts)
        with _logged("The database was not tidied."):
            await receipts.drop_orphans(database)
            if hour % 24 == 1:
                await services.users.expire_quotes()
                await database.recount()
                await database.scrub(however_large=True)
            else:
                await database.erase_leftovers()
        await asyncio.sleep(3600)


@contextmanager
def _logged(failure: str) -> Iterator[None]:
    try:
        yield
    except FrostlineError as error:
        log.error("%s %s", failure, error)
