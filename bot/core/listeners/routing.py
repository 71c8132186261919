"""Hands a chat's plain messages to the listeners that match them."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager

from bot.contract.reply import Mark, Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.caller import Caller
from bot.core.chat import error_reply
from bot.core.context.room import is_listening
from bot.core.dispatcher import Dispatcher
from bot.core.errors import BusyError, DeadlineError, NoReplyError, RateLimitedError, UnknownCommandError
from bot.core.listeners.patterns import Groups, Matcher
from bot.core.policy.rate_limit import RateLimiter
from bot.core.services import Services
from engine import FrostlineError, InputError

log = logging.getLogger(__name__)

MAX_WAITING = 1000
"""Messages that may wait for one listener in one chat, or for one slow pattern. It misses any more."""

Deliver = Callable[[Request, Reply], Awaitable[None]]


class Listeners:
    def __init__(self, services: Services, dispatcher: Dispatcher) -> None:
        self._registry, self._users = services.registry, services.users
        self._dispatcher = dispatcher
        self._queues = _Queues()
        self._complaints = RateLimiter()
        """The log says once a minute that a listener is missing messages."""

    def may_hear(self, text: str, chat: str, *, private: bool) -> bool:
        """Whether `hear` might do anything with this message. Quick, and it stores nothing."""
        for matcher in self._listening(chat, private):
            try:
                if matcher.search_quickly(text) is not None:
                    return True
            except TimeoutError:
                return True
        return False

    async def hear(
        self, text: str, marks: Sequence[Mark], caller: Caller, deliver: Deliver, *, quiet: bool = True
    ) -> bool:
        """Run every listener that matches, and `deliver` each reply. Returns whether there was one.

        A listener takes one chat's messages one at a time, in order. Nobody asked for it, so when `quiet`
        the chat hears of its `InputError` alone. Otherwise its errors are raised.
        """
        answers = [
            self._answer(matcher, text, marks, caller, deliver, quiet)
            for matcher in self._listening(caller.room, caller.private)
        ]
        outcomes = await asyncio.gather(*answers, return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, BaseException):
                raise outcome
        return any(outcomes)

    def _listening(self, chat: str, private: bool) -> list[Matcher]:
        if not (matchers := self._registry.matchers):
            return []
        listens = is_listening(self._users, chat, private)
        return [matcher for matcher in matchers if listens(matcher.spec)]

    async def _answer(
        self,
        matcher: Matcher,
        text: str,
        marks: Sequence[Mark],
        caller: Caller,
        deliver: Deliver,
        quiet: bool,
    ) -> bool:
        try:
            if (groups := await self._search(matcher, text)) is None:
                return False
            request = _request(matcher.spec, text, marks, groups)
            async with self._queues.turn(matcher.spec.name, caller.room):
                await deliver(request, await self._reply(request, caller, quiet))
            return True
        except (NoReplyError, UnknownCommandError):  # The latter if its plugin was removed meanwhile.
            return False
        except FrostlineError as error:
            if not quiet:
                raise
            if self._complaints.allows(name := matcher.spec.name, 1):
                is_load = isinstance(error, BusyError | RateLimitedError | DeadlineError)
                reason = error if is_load else type(error).__name__
                log.warning("The listener %s is missing messages. %s", name, reason)
            return False

    async def _search(self, matcher: Matcher, text: str) -> Groups | None:
        try:
            return matcher.search_quickly(text)
        except TimeoutError:
            async with self._queues.turn(matcher.spec.name):
                return await asyncio.to_thread(matcher.search_slowly, text)

    async def _reply(self, request: Request, caller: Caller, quiet: bool) -> Reply:
        try:
            return await self._dispatcher.dispatch(request, caller)
        except InputError as error:
            if quiet and not isinstance(error, UnknownCommandError):
                return error_reply(error)
            raise


def _request(spec: CommandSpec, text: str, marks: Sequence[Mark], groups: Groups) -> Request:
    options = {name: value for name, value in groups.items() if name in spec.options}
    if spec.text == "none":
        return Request(command=spec.name, options=options)
    return Request(command=spec.name, text=text, marks=list(marks), options=options)


class _Queues:
    """Bounded FIFO queues, each kept only while someone is in it."""

    def __init__(self) -> None:
        self._locks: dict[tuple[str, ...], asyncio.Lock] = {}
        self._lengths: Counter[tuple[str, ...]] = Counter()

    @asynccontextmanager
    async def turn(self, *key: str) -> AsyncIterator[None]:
        if self._lengths[key] >= MAX_WAITING:
            raise BusyError
        self._lengths[key] += 1
        try:
            async with self._locks.setdefault(key, asyncio.Lock()):
                yield
        finally:
            self._lengths[key] -= 1
            if not self._lengths[key]:
                del self._lengths[key], self._locks[key]
