"""Plugins' values, for a command that runs on a worker thread."""

import json
from typing import cast

from pydantic import JsonValue

from bot.contract.storage import Storage
from bot.core.context.receipt import Receipt
from bot.core.services import Services


class PluginStorage(Storage):
    def __init__(
        self, services: Services, receipt: Receipt, owner: str, plugin: str, member: str | None = None
    ) -> None:
        """`owner` is a user or a chat. A private chat goes by its user's name, so its values are theirs.

        What is written is the contribution of `member`, if one is given.
        """
        self._users, self._receipt = services.users, receipt
        self._owner, self._member = (owner, plugin), member
        self.quoted: list[str] = []
        """The members whose contributions have been read."""

    def get(self, key: str, default: JsonValue = None) -> JsonValue:
        found = self._receipt.read(
            self._call("get", key), lambda: self._users.stored_value(*self._owner, key)
        )
        if not found:
            return default
        value, member = found
        if member:
            self.quoted.append(member)
        return cast(JsonValue, json.loads(value))

    def set(self, key: str, value: JsonValue) -> None:
        self._receipt.write(
            self._call("set", key), self._users.set_value, *self._owner, key, value, self._member
        )

    def delete(self, key: str) -> None:
        self._receipt.write(
            self._call("delete", key), self._users.erase_value, *self._owner, key, erases=True
        )

    def swap(self, key: str, old: JsonValue, new: JsonValue) -> bool:
        return self._receipt.write(
            self._call("swap", key), self._users.swap_value, *self._owner, key, old, new, self._member
        )

    def _call(self, verb: str, key: str) -> str:
        return f"{verb} {self._owner[1]}: {key}"
