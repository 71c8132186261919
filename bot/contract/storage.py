"""What a plugin keeps between requests."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, Protocol

from pydantic import JsonValue


class Storage(Protocol):
    """JSON values that belong to this plugin, and to one user or one chat."""

    def get(self, key: str, default: JsonValue = None) -> JsonValue: ...

    def set(self, key: str, value: JsonValue) -> None: ...

    def delete(self, key: str) -> None:
        """Erase the value from the disk."""

    def swap(self, key: str, old: JsonValue, new: JsonValue) -> bool:
        """Compare and swap: store `new` only if the value is still `old`. None stands for no value."""

    def update(self, key: str, change: Callable[[Any], Any], default: JsonValue = None) -> Any:
        """Atomically replace the value with `change(value)`, and return the new one. None removes it.

        If another request writes first, `change` is called again, so it should do nothing else.
        """
        while True:
            old = self.get(key)
            new = change(deepcopy(default if old is None else old))
            if self.swap(key, old, new):
                return new
