"""Inline mode: `@bot some text`, typed in any chat."""

import asyncio
import math
from contextlib import suppress

from cachetools import TTLCache
from telegram import InlineQuery, InlineQueryResultArticle, InlineQueryResultsButton
from telegram.constants import InlineQueryLimit
from telegram.error import TelegramError

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.core.caller import Caller
from bot.core.chat import error_reply, parse
from bot.core.chat.names import command_in
from bot.core.policy.rate_limit import RateLimiter
from bot.fronts.telegram.elsewhere.placeholders import Placeholders, for_sending
from bot.fronts.telegram.inbound.runner import Runner
from bot.fronts.telegram.incoming import Incoming
from bot.fronts.telegram.outbound.articles import article
from bot.fronts.telegram.outbound.keyboard import requests_in
from bot.fronts.telegram.outbound.layout import MAX_LENGTH, Piece
from bot.fronts.telegram.services import TelegramServices
from engine import FrostlineError, InputError

QUERIES_PER_REQUEST = 5
"""An app sends a query at almost every letter, so they have a wider allowance of their own."""
DEBOUNCE_SECONDS = 0.4
HINT = "Type on, or start with /fix, /reword or /poem"
QUICK_SECONDS = 2.0
"""A command that takes longer gets a placeholder."""
SLOW_FOR_SECONDS = 600.0
"""For this long it is then not tried while its text is being typed."""
MAX_HINT = 64

Results = list[InlineQueryResultArticle]


class Inline:
    def __init__(self, services: TelegramServices, runner: Runner) -> None:
        self._registry, self._dispatcher = services.app.registry, services.app.dispatcher
        self._per_minute = QUERIES_PER_REQUEST * services.app.config.telegram.requests_per_minute
        self._api, self._placeholders = services.api, Placeholders(services, runner)
        self._rates = RateLimiter()
        self._latest: dict[int, asyncio.Task[tuple[Results, str]]] = {}
        self._slow: TTLCache[tuple[str, ...], bool] = TTLCache(math.inf, SLOW_FOR_SECONDS)
        """By command and the names of its options, since a method may make it quick."""

    async def take(self, incoming: Incoming) -> None:
        """Answer a query, and drop the one that the user has typed past. All else is a placeholder's."""
        query, sender = incoming.update.inline_query, incoming.sender
        if not query:
            await self._placeholders.take(incoming)
            return
        if superseded := self._latest.get(sender):
            superseded.cancel()
        self._latest[sender] = task = asyncio.create_task(self._results(incoming, query))
        try:
            results, hint = await task
        finally:
            if self._latest.get(sender) is task:
                del self._latest[sender]
        button = InlineQueryResultsButton(hint[:MAX_HINT], start_parameter="inline") if hint else None
        with suppress(TelegramError):
            await self._api.once.answer_inline_query(
                query.id, results[: InlineQueryLimit.RESULTS], cache_time=0, is_personal=True, button=button
            )

    async def _results(self, incoming: Incoming, query: InlineQuery) -> tuple[Results, str]:
        """From the command that a leading /name picks, or else from every inline one; and a hint."""
        # Only in the chat with the bot itself can a personal word reach nobody else.
        private = query.chat_type == "sender"
        caller = Caller(incoming.user, private=private, inline=True, history=False, name=incoming.name)
        try:
            if self._per_minute:
                self._rates.spend(caller.user, self._per_minute)
            if request := command_in(query.query, self._registry):
                return await self._named(request, incoming, query.query, caller)
            if query.query.startswith("/") or not query.query.strip():
                return [], HINT
            specs = [spec for spec in self._registry.specs() if spec.inline]
            found = await asyncio.gather(*(self._choices(parse(spec, query.query), caller) for spec in specs))
            return _articles([choice for choices in found for choice in choices]), ""
        except FrostlineError as error:
            return [], error_reply(error).text

    async def _named(
        self, request: Request, incoming: Incoming, typed: str, caller: Caller
    ) -> tuple[Results, str]:
        spec = self._registry[request.command].spec
        if spec.inline:
            return _articles(await self._choices(request, caller)), ""
        if not self._placeholders.can_run(spec):
            raise InputError(f"/{spec.name} works in the chat with me.")
        if not request.text.strip():
            raise InputError(f"Now type the text for /{spec.name}.")
        # Any other plugin may do more than answer, so it must not run at every letter.
        if spec.plugin in self._registry.built_in and (reply := await self._if_quick(request, incoming)):
            return [article("0", f"/{spec.name}", for_sending(reply), reply.text)], ""
        return [self._placeholders.offer(incoming.sender, typed, spec)], ""

    async def _if_quick(self, request: Request, incoming: Incoming) -> Reply | None:
        kind = (request.command, *sorted(request.options))
        if kind in self._slow:
            return None
        await asyncio.sleep(DEBOUNCE_SECONDS)
        caller = Caller(incoming.user, private=False, history=False, name=incoming.name)
        try:
            return await asyncio.wait_for(self._dispatcher.dispatch(request, caller), QUICK_SECONDS)
        except TimeoutError:
            self._slow[kind] = True
            return None

    async def _choices(self, request: Request, caller: Caller) -> list[tuple[str, str]]:
        """Each result's title and text."""
        with suppress(FrostlineError):
            reply = await self._dispatcher.dispatch(request, caller)
            if buttons := requests_in(reply.buttons):
                return [(button.label, button.text or "") for button in buttons]
            return [] if reply.follow_up else [(f"/{request.command}", reply.text)]
        return []


def _articles(choices: list[tuple[str, str]]) -> Results:
    return [
        article(str(number), title, Piece(text.strip()[:MAX_LENGTH], []), text)
        for number, (title, text) in enumerate(choices)
        if text.strip()
    ]
