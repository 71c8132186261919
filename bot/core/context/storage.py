"""Plugins' values, for a command that runs on a worker thread."""

from pydantic import JsonValue

from bot.contract.storage import Storage
from bot.core.services import Services

CORE = "frostline.core"
"""Stands for a plugin where the bot stores a setting of its own. No plugin's name has a dot."""


class PluginStorage(Storage):
    def __init__(self, services: Services, owner: str, plugin: str) -> None:
        """`owner` is a user or a chat. A private chat goes by its user's name, so its values are theirs."""
        self._users, self._wait = services.users, services.wait
        self._owner = (owner, plugin)

    def get(self, key: str, default: JsonValue = None) -> JsonValue:
        return self._users.value(*self._owner, key, default)

    def set(self, key: str, value: JsonValue) -> None:
        self._wait(self._users.set_value, *self._owner, key, value)

    def delete(self, key: str) -> None:
        self._wait(self._users.erase_value, *self._owner, key)

    def swap(self, key: str, old: JsonValue, new: JsonValue) -> bool:
        return self._wait(self._users.swap_value, *self._owner, key, old, new)
