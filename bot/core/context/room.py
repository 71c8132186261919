"""One chat's switches for listeners, and the user's rights there."""

from collections.abc import Callable
from typing import cast

from bot.contract.room import Listening
from bot.contract.spec import CommandSpec
from bot.core.caller import Caller
from bot.core.context.receipt import Receipt
from bot.core.context.storage import PluginStorage
from bot.core.services import Services
from bot.store import Users
from bot.store.database.quota import CORE
from engine import InputError

_SWITCHES = "listeners"


def is_listening(users: Users, chat: str, private: bool) -> Callable[[CommandSpec], bool]:
    """Tells whether a listener is on in this chat. Until it is switched, that is so only in private."""
    switches = cast(dict[str, bool], users.value(chat, CORE, _SWITCHES, {}))
    return lambda spec: switches.get(spec.plugin, private) and (private or not spec.private)


class CallersRoom:
    """Implements `Room`."""

    def __init__(self, services: Services, caller: Caller, receipt: Receipt) -> None:
        self._services, self._caller = services, caller
        self._settings = PluginStorage(services, receipt, caller.room, CORE)

    def is_admin(self) -> bool:
        rights = self._caller.rights
        return self._caller.private or bool(rights and self._services.wait(rights.is_admin))

    def is_deaf(self) -> bool:
        rights = self._caller.rights
        return bool(rights and not self._caller.private and self._services.wait(rights.is_deaf))

    def listeners(self) -> list[Listening]:
        registry, caller = self._services.registry, self._caller
        registry.await_start()
        listens = is_listening(self._services.users, caller.room, caller.private)
        by_plugin: dict[str, list[CommandSpec]] = {}
        for matcher in registry.matchers:
            if caller.private or not matcher.spec.private:
                by_plugin.setdefault(matcher.spec.plugin, []).append(matcher.spec)
        return [
            Listening(plugin, [spec.summary for spec in specs], any(map(listens, specs)))
            for plugin, specs in sorted(by_plugin.items())
        ]

    def set_listening(self, plugin: str, on: bool) -> None:
        if not self.is_admin():
            raise InputError("Only an admin of this group can turn a listener on or off.")
        self._settings.update(_SWITCHES, lambda switches: {**switches, plugin: on}, {})
