"""One user's view of the store, for a command that runs on a worker thread."""

from bot.contract.context import Export, HistoryEntry
from bot.contract.spec import CommandSpec
from bot.core.services import Services
from engine import work


class UserAccount:
    """Implements `Account`."""

    def __init__(self, services: Services, user: str) -> None:
        self._services, self._users, self._wait = services, services.users, services.wait
        self._user = user

    def commands(self) -> list[CommandSpec]:
        return self._services.registry.specs()

    def choose_style(self, name: str) -> None:
        self._wait(self._users.choose_style, self._user, name)

    def history(self, skip: int, limit: int) -> list[HistoryEntry]:
        return self._wait(self._users.history, self._user, skip, limit)

    def retention_days(self) -> int:
        return self._services.config.history.retention_days

    def export(self) -> Export:
        return self._wait(self._users.export, self._user)

    def forget(self) -> None:
        self._wait(self._services.erase_user, self._user, work.current())
