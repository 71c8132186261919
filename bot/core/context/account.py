"""One user's view of the store, for a command that runs on a worker thread."""

from bot.contract.context import Export, HistoryEntry
from bot.contract.spec import CommandSpec
from bot.core.caller import Caller
from bot.core.context.receipt import Receipt
from bot.core.errors import UnconfirmedError
from bot.core.services import Services
from engine import work
from engine.styles import private


class UserAccount:
    """Implements `Account`."""

    def __init__(self, services: Services, caller: Caller, receipt: Receipt) -> None:
        self._services, self._users, self._wait = services, services.users, services.wait
        self._user, self._can_confirm, self._receipt = caller.user, caller.can_confirm, receipt

    def commands(self) -> list[CommandSpec]:
        return self._services.registry.specs()

    def choose_style(self, name: str) -> None:
        self._receipt.write("choose a style", self._users.choose_style, self._user, name)

    def history(self, skip: int, limit: int) -> list[HistoryEntry]:
        return self._wait(self._users.history, self._user, skip, limit)

    def retention_days(self) -> int:
        return self._services.config.history.retention_days

    def stored_bytes(self) -> int:
        styles = private.stored_bytes(self._services.engine.settings, self._user)
        return self._users.stored_bytes(self._user) + styles

    def export(self) -> Export:
        return self._wait(self._users.export, self._user)

    def style_text(self, name: str) -> str:
        return private.kept_text(self._services.engine.settings, self._user, name)

    def confirm(self, question: str) -> None:
        if self._can_confirm:
            raise UnconfirmedError(question)

    def clear_history(self) -> None:
        self._wait(self._users.clear_history, self._user)

    def forget(self) -> None:
        self._wait(self._services.erase_user, self._user, work.current())
