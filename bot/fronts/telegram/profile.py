"""What Telegram shows about the bot: its description, its command menus and its menu button."""

import asyncio
import logging
from collections.abc import Awaitable, Mapping
from contextlib import suppress

from telegram import (
    BotCommand,
    BotCommandScope,
    BotCommandScopeAllGroupChats,
    BotCommandScopeChat,
    MenuButtonDefault,
    MenuButtonWebApp,
    WebAppInfo,
)
from telegram.constants import BotCommandLimit
from telegram.error import TelegramError

from bot.core.app import App
from bot.core.chat.names import abilities_of, menu
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.owner.commands import SUMMARIES

log = logging.getLogger(__name__)

DESCRIPTION = (
    "I help you write.\n\n"
    "• Correct or reword a text without changing what it says.\n"
    "• Write a poem for any occasion.\n"
    "• Restore lost spaces, stops and capitals.\n"
    "• Suggest your next word.\n\n"
    "Tap Start for examples, or just send a text and say what you want."
)
SHORT_DESCRIPTION = (
    "Rewords and corrects text, writes poems, restores punctuation and suggests your next word."
)
MENU_BUTTON = "Write"
RECHECK_SECONDS = 60


class Profile:
    def __init__(self, app: App, api: Api) -> None:
        self._app, self._api, self._bot = app, api, api.bot
        self._menus: tuple[Mapping[str, str], ...] = ()

    async def keep(self) -> None:
        """Set it all, and then the menus again whenever a plugin changes, or what this machine can do."""
        changed = asyncio.Event()
        self._app.registry.observers.append(changed.set)
        try:
            await self._set_menus()
            await self._logged("description", self._describe())
            await self._logged("menu button", self._set_menu_button())
            while True:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), RECHECK_SECONDS)
                changed.clear()
                await self._set_menus()
        finally:
            self._app.registry.observers.remove(changed.set)

    async def _set_menus(self) -> None:
        registry, abilities = self._app.registry, await abilities_of(self._app.engine)
        everyone, groups = (menu(registry, abilities, private=private) for private in (True, False))
        if self._menus == (everyone, groups):
            return
        self._menus = everyone, groups
        await self._set_menu(everyone, None)
        await self._set_menu(groups, BotCommandScopeAllGroupChats())
        for owner in self._app.config.telegram.owners:
            own = {name: summary for name, summary in SUMMARIES.items() if name not in registry}
            await self._set_menu(everyone | own, BotCommandScopeChat(owner))

    async def _set_menu(self, summaries: Mapping[str, str], scope: BotCommandScope | None) -> None:
        commands = [
            BotCommand(name, text[: BotCommandLimit.MAX_DESCRIPTION]) for name, text in summaries.items()
        ]
        await self._logged(
            "command menu", self._bot.set_my_commands(commands[: BotCommandLimit.MAX_COMMAND_NUMBER], scope)
        )

    async def _describe(self) -> None:
        """What the operator wrote in @BotFather stays."""
        if not (await self._bot.get_my_description()).description:
            await self._bot.set_my_description(DESCRIPTION)
        if not (await self._bot.get_my_short_description()).short_description:
            await self._bot.set_my_short_description(SHORT_DESCRIPTION)

    async def _set_menu_button(self) -> None:
        if url := self._app.config.server.public_url:
            await self._bot.set_chat_menu_button(menu_button=MenuButtonWebApp(MENU_BUTTON, WebAppInfo(url)))
            return
        current = await self._bot.get_chat_menu_button()
        if isinstance(current, MenuButtonWebApp) and current.text == MENU_BUTTON:
            await self._bot.set_chat_menu_button(menu_button=MenuButtonDefault())

    async def _logged(self, part: str, step: Awaitable[object]) -> None:
        try:
            await step
        except TelegramError as error:
            log.warning("The bot's %s was not updated. %s", part, self._api.describe(error))
