"""Decides what becomes of each update, and stores those that need an answer before they are confirmed."""

import asyncio
import json
import logging
from collections import Counter, deque
from collections.abc import Callable, Coroutine, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from telegram import Update

from bot.core.errors import BusyError
from bot.fronts.telegram.client.api import Json
from bot.fronts.telegram.elsewhere.inline import Inline
from bot.fronts.telegram.inbound.answers import Answers
from bot.fronts.telegram.inbound.parse import spec_of
from bot.fronts.telegram.inbound.pastes import may_go_on
from bot.fronts.telegram.inbound.runner import Runner
from bot.fronts.telegram.incoming import Content, Incoming, Place, migration
from bot.fronts.telegram.owner.gate import AccessGate
from bot.fronts.telegram.services import TelegramServices
from bot.fronts.telegram.unasked.listening import TelegramListeners
from bot.store.telegram import Waiting

log = logging.getLogger(__name__)

KINDS = [
    "message",
    "edited_message",
    "callback_query",
    "inline_query",
    "chosen_inline_result",
    "guest_message",
    "my_chat_member",
]
MAX_BACKGROUND_TASKS = 2000
"""Refusals and inline answers that may be under way. Past this they are dropped."""
DOUBLE_TAP_SECONDS = 1.0
SPINNER_SECONDS = 1.0
QUEUED_SECONDS = 5.0
QUEUED = "I will do this after your earlier request. /cancel stops that one."

InstantHandler = Callable[[Incoming], Coroutine[Any, Any, object]]


class Intake:
    def __init__(self, services: TelegramServices) -> None:
        self._services, self._store, self._access = services, services.store, services.access
        self._me, self._queues, self._refusals = services.me, services.queues, services.refusals
        self._runner = runner = Runner(services)
        self._gate = AccessGate(services)
        self._listeners = TelegramListeners(services, runner)
        self._answers = Answers(services, runner, self._listeners)
        self._inline = Inline(services, runner)
        self._presses: deque[Incoming] = deque()
        """Those of the last moment."""

    async def recover(self) -> None:
        """Queue what an earlier run left unanswered."""
        unreadable = []
        for waiting in await self._store.backlog():
            if incoming := await self._read(json.loads(waiting.body)):
                incoming.crash_count = waiting.crash_count
                self._queues.add(incoming, self._answers.give)
            else:
                unreadable.append(waiting.update_id)
        if unreadable:
            await self._store.finish(unreadable, None)

    async def accept(self, updates: Sequence[Json]) -> None:
        """Once this returns, the updates may be confirmed. On `StoreError` it may be called again."""
        fresh = {raw["update_id"]: raw for raw in updates if not self._store.has_seen(raw["update_id"])}
        kept: list[Incoming] = []
        unstored: list[tuple[Incoming, InstantHandler]] = []
        added: Counter[int] = Counter()
        for incoming in filter(None, [await self._read(raw) for raw in fresh.values()]):
            held = self._queues.held_by(incoming.sender) + added[incoming.sender]
            is_ours = self._is_for_us(incoming)
            earlier = chain(reversed(kept), self._queues.newest_first(incoming.sender))
            if not (is_ours or _may_follow(earlier, incoming)):
                if self._listeners.may_hear(incoming) and self._admits(incoming):
                    unstored.append((incoming, self._listeners.hear))
                continue
            if self._is_double_tap(incoming, kept):
                unstored.append((incoming, self._refusals.acknowledge))
            elif not (handler := self._instant_handler(incoming, held, len(self._queues) + len(kept))):
                kept.append(incoming)
                added[incoming.sender] += 1
            elif is_ours and not incoming.update.edited_message:
                unstored.append((incoming, handler))
        if seen := [incoming.id for incoming in kept] + [incoming.id for incoming, _ in unstored]:
            await self._store.accept(seen, [Waiting(one.id, json.dumps(fresh[one.id])) for one in kept])
        for incoming in kept:
            self._queue(incoming)
        room = max(MAX_BACKGROUND_TASKS - len(self._services.background), 0)
        for incoming, handler in unstored[:room]:
            self._services.background.start(handler(incoming))
        if unstored[room:]:
            log.warning(
                "%d inline queries, refusals or messages for listeners were dropped.", len(unstored[room:])
            )

    def _is_double_tap(self, incoming: Incoming, kept: Iterable[Incoming]) -> bool:
        """Whether the sender's last press of this button is still unanswered, or was a moment ago."""
        if not (press := incoming.update.callback_query):
            return False
        while self._presses and self._presses[0].arrived < incoming.arrived - DOUBLE_TAP_SECONDS:
            self._presses.popleft()
        return any(
            (other.sender, other.group, tap.data) == (incoming.sender, incoming.group, press.data)
            for other in chain(self._presses, kept, self._queues.newest_first(incoming.sender))
            if (tap := other.update.callback_query) and not other.refused
        )

    def _admits(self, incoming: Incoming) -> bool:
        return self._access.admits(incoming.sender, incoming.group)

    def _is_for_us(self, incoming: Incoming) -> bool:
        message, content = incoming.message, incoming.content
        if not (message and content):
            return incoming.joined or incoming.left or not incoming.update.my_chat_member
        if message.via_bot == self._me and (message.reply_markup or incoming.group):
            return False  # A placeholder, or a result that someone sent to others.
        if command := content.command:
            if command.bot:
                return command.bot == (self._me.username or "").lower()
            # A stranger who is talking to another bot must get no refusal from this one.
            is_heard = not incoming.group or self._admits(incoming)
            return is_heard or spec_of(content, self._services.app.registry) is not None
        if content.mentions_bot:  # Two bots that answered each other's mentions would never stop.
            return not incoming.is_from_bot
        if incoming.update.guest_message or message.chat.id > 0:
            return bool(content.text or content.attachment or content.medium)
        # Every message in a topic replies to the one that opened it, which has no text.
        replied = message.reply_to_message
        return bool(replied and replied.from_user == self._me and Content.of(replied).text)

    def _instant_handler(self, incoming: Incoming, held: int, backlog: int) -> InstantHandler | None:
        """What is done at once, in place of storing the update. `held` is its sender's share of `backlog`."""
        if incoming.left:
            return None
        if not self._admits(incoming):
            return self._gate.turn_away
        if self._runner.is_cancel(incoming):
            return self._runner.cancel
        if incoming.is_elsewhere:
            return self._inline.take
        limit = self._services.app.config.telegram.max_backlog
        is_full = backlog >= limit or held >= max(limit // 5, 50)
        if is_full and not self._access.is_owner(incoming.sender):
            return partial(self._refusals.tell, reason=str(BusyError()))
        return None

    def _queue(self, incoming: Incoming) -> None:
        if incoming.update.callback_query:
            self._presses.append(incoming)
        if 0 < self._queues.held_by(incoming.sender) < 3 or incoming.update.callback_query:
            self._services.background.start(self._say_it_waits(incoming))
        self._queues.add(incoming, self._answers.give)

    async def _say_it_waits(self, incoming: Incoming) -> None:
        """A press that waits behind a slow request would be too old to answer when its turn came."""
        is_press = bool(incoming.update.callback_query)
        await asyncio.sleep(SPINNER_SECONDS if is_press else QUEUED_SECONDS)
        if not self._queues.is_waiting(incoming):
            return
        is_asking = incoming.update.message and (
            not incoming.group or (incoming.content and incoming.content.command)
        )
        if is_press or (is_asking and self._runner.is_busy(incoming.sender)):
            await self._refusals.tell(incoming, QUEUED)

    async def _read(self, raw: Json) -> Incoming | None:
        """None if there is nothing to answer. A group's move is followed at once: access hangs on its id."""
        try:
            incoming = Incoming.of(Update.de_json(raw), self._me)
        except Exception as error:  # One that the library cannot parse must not block those behind it.
            kind = type(error).__name__
            log.warning("Update %d could not be read (%s), and was skipped.", raw["update_id"], kind)
            return None
        if incoming and incoming.message and (moved := migration(incoming.message)):
            await self._services.groups.migrate(*moved)
            return None
        return incoming


def _may_follow(earlier: Iterable[Incoming], incoming: Incoming) -> bool:
    """Whether a group's plain message may be the rest of a paste, given the unanswered ones, newest first."""
    message = incoming.update.message
    if not (message and incoming.content) or incoming.content.command:
        return False
    for last in earlier:
        if last.sender == incoming.sender and last.message and Place.of(last.message) == Place.of(message):
            return bool(last.content and may_go_on(last.content))
    return False
