"""The front's life: connect, finish the backlog, take updates by polling or webhook, and stop in order."""

import asyncio
import hmac
import json
import logging
import time
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from http import HTTPStatus
from typing import Any, NoReturn

from filelock import FileLock, Timeout
from telegram.error import BadRequest, Forbidden, TelegramError

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.core.app import App
from bot.core.config_file import ConfigError
from bot.core.jobs.runner import JobRunner
from bot.core.policy.access import Access, user_name
from bot.core.scheduling.retry import MAX_BACKOFF_SECONDS, retry_write
from bot.fronts.telegram.client.api import BAD_TOKEN, Api
from bot.fronts.telegram.inbound.groups import Groups
from bot.fronts.telegram.inbound.intake import KINDS, Intake
from bot.fronts.telegram.inbound.sender_queues import SenderQueues
from bot.fronts.telegram.incoming import Place
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.refusals import Refusals
from bot.fronts.telegram.outbound.sender import Sender
from bot.fronts.telegram.profile import Profile
from bot.fronts.telegram.services import TelegramServices
from bot.fronts.telegram.tasks import Tasks
from bot.fronts.telegram.unasked.courier import TelegramCourier
from bot.store import StoreError
from bot.store.access import USAGE_DAYS, AccessStore
from bot.store.telegram import TelegramStore
from engine import InputError, UnavailableError

log = logging.getLogger(__name__)

GRACE_SECONDS = 5.0
BACKGROUND_GRACE_SECONDS = 1.0
DELIVERY_SECONDS = 60.0
MAX_JOB_HOLD_SECONDS = 20.0
KEEP_DAYS = 7
"""How long buttons work, unless history is kept for less."""


@asynccontextmanager
async def run_telegram(app: App, token: str) -> AsyncIterator["TelegramFront"]:
    """Serve Telegram in the background. Entering does not wait for the network."""
    async with AsyncExitStack() as stack:
        try:
            stack.enter_context(FileLock(app.config.data_dir / "telegram.lock", blocking=False))
        except Timeout:  # Both processes would answer the backlog.
            raise UnavailableError(
                f"Another Frostline is serving Telegram from {app.config.data_dir}. Stop it first."
            ) from None
        api = Api(app.config, token)
        stack.push_async_callback(api.close)
        front = TelegramFront(app, api)
        stack.push_async_callback(front.close)
        yield front


class TelegramFront:
    def __init__(self, app: App, api: Api) -> None:
        self._app, self._settings, self._api = app, app.config.telegram, api
        self._intake: Intake | None = None
        self._queues = SenderQueues()
        self._loops, self._background = Tasks(), Tasks()
        self._failure: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        for loop in (self._serve(), self._watch_token(), Profile(app, api).keep()):
            self._loops.start(self._guard(loop))

    @property
    def backlog(self) -> int:
        """Stored updates that are not yet answered."""
        return len(self._queues)

    async def failed(self) -> NoReturn:
        """Wait for a failure that only the operator can mend, such as a rejected token, and raise it."""
        raise await asyncio.shield(self._failure)

    def _admits(self, secret: str | None) -> bool:
        """Whether a webhook call with this X-Telegram-Bot-Api-Secret-Token header comes from Telegram."""
        expected = self._settings.webhook_secret
        if not (self._settings.webhook_url and expected and secret and secret.isascii()):
            return False
        return hmac.compare_digest(secret, expected.get_secret_value())

    async def receive(self, secret: str | None, body: bytes) -> int:
        """The status for a webhook call. It is 200 only once the update is stored."""
        if not self._admits(secret):
            return HTTPStatus.FORBIDDEN
        try:
            update = json.loads(body)
            if type(update["update_id"]) is not int or not 0 <= update["update_id"] < 2**53:
                return HTTPStatus.BAD_REQUEST
        except (ValueError, TypeError, KeyError, RecursionError):
            return HTTPStatus.BAD_REQUEST
        if not self._intake:
            return HTTPStatus.SERVICE_UNAVAILABLE
        try:  # If the caller hangs up, what has been stored must still be queued.
            await asyncio.shield(self._background.start(self._intake.accept([update])))
        except StoreError as error:
            log.error("An update was not stored, so Telegram will send it again. %s", error)
            return HTTPStatus.SERVICE_UNAVAILABLE
        return HTTPStatus.OK

    async def deliver(self, chat: int, reply: Reply) -> None:
        """Send another front's reply, without its buttons, to a user's chat with the bot."""
        interaction = Interaction(user_name(chat), Place(chat), 0, "", Request(command="answer"))
        bare = reply.model_copy(update={"buttons": [], "follow_up": None})
        try:
            await asyncio.wait_for(
                Sender(self._api, interaction.place).deliver(interaction, bare), DELIVERY_SECONDS
            )
        except (BadRequest, Forbidden):
            raise InputError(
                "I cannot write to you in Telegram. Open the chat with me and tap Start."
            ) from None
        except (TelegramError, TimeoutError):
            raise UnavailableError("Telegram cannot be reached. Try again in a minute.") from None

    async def close(self) -> None:
        self._intake = None
        await self._loops.close()
        await self._queues.close(GRACE_SECONDS)
        await self._background.close(BACKGROUND_GRACE_SECONDS)

    async def _guard(self, loop: Coroutine[Any, Any, None]) -> None:
        try:
            await loop
        except Exception as error:
            if isinstance(error, TelegramError):
                error = UnavailableError(f"Telegram refused to serve the bot: {self._api.describe(error)}.")
            if not self._failure.done():
                self._failure.set_result(error)

    async def _serve(self) -> None:
        app, api = self._app, self._api
        me = await api.bot.get_me()
        days = min(app.config.history.retention_days or KEEP_DAYS, KEEP_DAYS)
        store = TelegramStore(app.database, me.id, days * 86_400)
        self._loops.start(self._guard(self._keep_tidy(store)))
        access = Access(app.config, app.database)
        groups = Groups(app, api, me, access)
        services = TelegramServices(
            app, api, me, store, access, groups, Refusals(api), self._queues, self._background
        )
        intake = Intake(services)
        await retry_write(access.start)
        await retry_write(intake.recover)
        self._intake = intake
        self._loops.start(self._guard(self._run_jobs(services)))
        log.info("Serving Telegram as @%s, with %d updates in the backlog.", me.username, self.backlog)
        if (url := self._settings.webhook_url) and (secret := self._settings.webhook_secret):
            try:
                await api.bot.set_webhook(url, secret_token=secret.get_secret_value(), allowed_updates=KINDS)
            except BadRequest as error:
                raise ConfigError(
                    f"Telegram refused `telegram.webhook_url`: {api.describe(error)}."
                ) from None
        else:
            await api.bot.delete_webhook()
            await self._poll(intake)

    async def _run_jobs(self, services: TelegramServices) -> None:
        """The backlog goes first: an update that is rerun must replace its job before that job can go out."""
        give_up = time.monotonic() + MAX_JOB_HOLD_SECONDS
        while self.backlog and time.monotonic() < give_up:
            await asyncio.sleep(0.1)
        await JobRunner(
            self._app.services, self._app.dispatcher, services.front, TelegramCourier(services)
        ).run()

    async def _poll(self, intake: Intake) -> None:
        offset = None
        while True:
            try:
                updates = await self._api.poll(offset, KINDS)
            except TelegramError as error:
                log.error("Telegram's getUpdates keeps failing. %s", self._api.describe(error))
                await asyncio.sleep(MAX_BACKOFF_SECONDS)
                continue
            await retry_write(partial(intake.accept, updates))
            # After a quiet week the ids start afresh, and an old offset would confirm them unseen.
            offset = updates[-1]["update_id"] + 1 if updates else None

    async def _watch_token(self) -> None:
        await self._api.rejected.wait()
        raise ConfigError(BAD_TOKEN)

    async def _keep_tidy(self, store: TelegramStore) -> None:
        usage_days = min(self._app.config.history.retention_days or USAGE_DAYS, USAGE_DAYS)
        while True:
            await retry_write(store.expire)
            await retry_write(partial(AccessStore(self._app.database).expire, usage_days))
            await asyncio.sleep(3600)
