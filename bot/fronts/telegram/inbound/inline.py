"""Inline mode: `@bot some text`, typed in any chat. A query is worthless in seconds, so none is stored."""

import asyncio
from contextlib import suppress

from telegram import InlineQuery
from telegram.constants import InlineQueryLimit

from bot.contract.spec import CommandSpec
from bot.core.app import App
from bot.core.chat import parse
from bot.core.dispatcher import Caller
from bot.core.rate_limit import RateLimiter
from bot.fronts.telegram.client.api import Api, Json
from bot.fronts.telegram.inbound.admission import Admission
from bot.fronts.telegram.incoming import user_name
from bot.fronts.telegram.outbound.keyboard import requests_in
from bot.fronts.telegram.outbound.layout import MAX_LENGTH
from bot.fronts.telegram.outbound.sender import NO_PREVIEW
from bot.fronts.telegram.tasks import Tasks
from engine import FrostlineError

QUERIES_PER_REQUEST = 5
"""An app sends a query at almost every letter, so they have a wider allowance of their own."""
SHOWN = 100


class Inline:
    def __init__(self, app: App, api: Api, admission: Admission, tasks: Tasks) -> None:
        self._registry = app.registry
        self._per_minute = QUERIES_PER_REQUEST * app.config.telegram.requests_per_minute
        self._rates = RateLimiter()
        self._api = api
        self._admission = admission
        self._tasks = tasks
        self._latest: dict[int, asyncio.Task[None]] = {}

    def take(self, query: InlineQuery) -> None:
        """Start on the query, and drop the one that the user has typed past."""
        sender = query.from_user.id
        if superseded := self._latest.get(sender):
            superseded.cancel()
        self._latest[sender] = self._tasks.start(self._answer(query))

    async def _answer(self, query: InlineQuery) -> None:
        try:
            choices = await self._choices(query)
        finally:
            if self._latest.get(query.from_user.id) is asyncio.current_task():
                del self._latest[query.from_user.id]
        results = [_result(at, *choice) for at, choice in enumerate(choices[: InlineQueryLimit.RESULTS])]
        await self._api.attempt(
            "answerInlineQuery", inline_query_id=query.id, results=results, cache_time=0, is_personal=True
        )

    async def _choices(self, query: InlineQuery) -> list[tuple[str, str]]:
        """Each result's title and text, from every inline command, or the one that a leading /name picks."""
        specs, typed = [spec for spec in self._registry.specs() if spec.inline], query.query
        name, _, rest = typed.partition(" ")
        if named := [spec for spec in specs if f"/{spec.name}" == name.lower()]:
            specs, typed = named, rest
        # Only in the chat with the bot itself can a personal word reach nobody else.
        private = query.chat_type == "sender"
        caller = Caller(user_name(query.from_user.id), private=private, inline=True, history=False)
        found = await asyncio.gather(*(self._ask(spec, typed, caller) for spec in specs))
        return [(title, text) for choices in found for title, text in choices if text.strip()]

    async def _ask(self, spec: CommandSpec, typed: str, caller: Caller) -> list[tuple[str, str]]:
        with suppress(FrostlineError):
            if self._per_minute:
                self._rates.spend(caller.user, self._per_minute)
            reply = await self._admission.inline(spec, parse(spec, typed), caller)
            if buttons := requests_in(reply.buttons):
                return [(button.label, button.text or "") for button in buttons]
            return [] if reply.follow_up else [(f"/{spec.name}", reply.text)]
        return []


def _result(number: int, title: str, text: str) -> Json:
    return {
        "type": "article",
        "id": str(number),
        "title": title.strip()[:SHOWN] or "…",
        "description": text if len(text) <= SHOWN else f"…{text[-SHOWN:]}",
        "input_message_content": {
            "message_text": text.strip()[:MAX_LENGTH],
            "link_preview_options": NO_PREVIEW,
        },
    }
