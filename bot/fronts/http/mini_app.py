"""The page inside Telegram: its users are the chat's, under the chat's rules."""

import logging
from collections.abc import Awaitable, Callable

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict

from bot.contract.reply import Reply
from bot.contract.spec import CommandSpec
from bot.core.app import App
from bot.core.caller import Caller
from bot.core.policy.access import Access, read_id, user_name
from bot.core.policy.rate_limit import RateLimiter
from bot.fronts.http.errors import ForbiddenError
from bot.fronts.http.init_data import signed_user
from bot.store import StoreError
from engine import File, InputError
from engine.errors import TooLargeError

log = logging.getLogger(__name__)

SCHEME = "tma"
"""In `Authorization: tma INIT_DATA`, as Mini App libraries send it."""
FOLDER = "/v1/"
"""All that its users may reach. They hold no key, so the metrics and MCP are not theirs."""
MAX_MESSAGES_PER_MINUTE = 10

Deliver = Callable[[int, Reply], Awaitable[None]]


class OwnMessage(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = ""
    file: File | None = None


class MiniApp:
    def __init__(self, app: App, token: str, deliver: Deliver) -> None:
        self._config, self._token, self._deliver = app.config, token, deliver
        self._access = Access(app.config, app.database)
        self._messages = RateLimiter()

    def identify(self, init_data: str, path: str) -> Caller:
        """Checked at each request, so that a ban takes effect at once."""
        user = signed_user(init_data, self._token)
        if not self._access.admits(user.id):
            raise ForbiddenError("You have no access to this bot. Send it a message to learn more.")
        if not path.startswith(FOLDER):
            raise ForbiddenError("This path needs a key.")
        per_minute = self._config.telegram.requests_per_minute
        return Caller(user_name(user.id), name=user.name or str(user.id), per_minute=per_minute)

    async def count(self, caller: Caller, spec: CommandSpec, seconds: float) -> None:
        """Add a request to the usage that the owner sees. Keystrokes and settings are left out."""
        if spec.inline or not spec.history:
            return
        try:
            await self._access.store.count(caller.user, caller.name, 1, seconds)
        except StoreError as error:
            log.error("A request was not counted. %s", error)

    def routes(self) -> APIRouter:
        router = APIRouter()

        @router.post("/v1/telegram/messages", status_code=204, include_in_schema=False)
        async def send_to_self(request: Request, message: OwnMessage) -> None:
            """Have the bot send a text or a file to the user's own chat. A WebView cannot save files."""
            if not request.scope["from_telegram"]:
                raise ForbiddenError("Only a user of the Mini App has a chat to send to.")
            if not (message.text.strip() or message.file):
                raise InputError("There is nothing to send.")
            if len(message.text) > (limit := self._config.limits.max_characters):
                raise TooLargeError(f"The text is over the limit of {limit:,} characters. Split it up.")
            self._messages.spend(request.user, MAX_MESSAGES_PER_MINUTE)
            files = [message.file] if message.file else []
            text = message.text if message.text.strip() else files[0].name[:100]
            await self._deliver(read_id(request.user), Reply(text, files=files))

        return router
