"""Makes a stored request act once, however often it is run.

Each write that a command makes through its context is committed together with a record of itself and of the
reads before it, and the reply is recorded at the end. A second run returns that reply. If the first did not
get so far, the second is given the recorded results in place of making those calls, and so goes on from where
the first was cut off. Workflow engines call this durable execution.
"""

from collections import defaultdict, deque
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar, cast

from bot.contract.reply import Reply
from bot.core.caller import Caller
from bot.core.services import Services
from bot.store.receipts import Call

T = TypeVar("T")

_REPLY = "reply"


class Receipt:
    """For a request that is not stored, and so is never run again, it records nothing."""

    def __init__(self, services: Services, caller: Caller, command: str) -> None:
        self._wait = services.wait
        self._store = (
            services.users.receipts(caller.user, caller.stored_as, command) if caller.stored_as else None
        )
        self._earlier: defaultdict[str, deque[Any]] = defaultdict(deque)
        """By the call's name, so that a run which takes another course is misled as little as can be."""
        for name, result in self._store.calls() if self._store else ():
            self._earlier[name].append(result)
        self._unsaved: list[Call] = []
        self._has_acted = bool(self._earlier)

    def earlier_reply(self) -> Reply | None:
        return Reply.model_validate_json(found[0]) if (found := self._earlier[_REPLY]) else None

    def read(self, name: str, fetch: Callable[[], T]) -> T:
        """What `fetch` gave the first run, or else gives now. It must survive JSON, and be left unchanged."""
        if self._earlier[name]:
            return cast(T, self._earlier[name].popleft())
        result = fetch()
        if self._store:
            self._unsaved.append((name, result))
        return result

    def write(
        self, name: str, step: Callable[..., Awaitable[bool]], *args: object, erases: bool = False
    ) -> bool:
        """Take the store's step, unless the first run did, and return whether it changed anything.

        The step takes `receipt`: statements to commit straight after its own.
        """
        if self._earlier[name]:
            return bool(self._earlier[name].popleft())
        if not self._store:
            return self._wait(step, *args)
        statement = self._store.statement([*self._unsaved, (name, True)], erases)
        if changed := self._wait(partial(step, receipt=[statement]), *args):
            self._unsaved, self._has_acted = [], True
        else:
            self._unsaved.append((name, False))
        return changed

    def close(self, reply: Reply) -> None:
        """The reply of a command that changed nothing is not kept, since it can be made again."""
        if self._store and self._has_acted:
            self._wait(self._store.add, [(_REPLY, reply.model_dump_json(exclude_defaults=True))])
