"""The Cancel button and /cancel, which act at once instead of waiting behind the request that they stop."""

from bot.core.chat.names import CANCEL as CANCEL_COMMAND
from bot.fronts.telegram.inbound.admission import Admission
from bot.fronts.telegram.inbound.groups import Groups
from bot.fronts.telegram.inbound.sender_queues import SenderQueues
from bot.fronts.telegram.incoming import Incoming
from bot.fronts.telegram.outbound.progress import CANCEL
from bot.fronts.telegram.outbound.refusals import Refusals

FINISHED = "That request is no longer running."


class Cancelling:
    def __init__(
        self, admission: Admission, queues: SenderQueues, groups: Groups, refusals: Refusals
    ) -> None:
        self._admission, self._queues, self._groups, self._refusals = admission, queues, groups, refusals

    def is_asked_by(self, incoming: Incoming) -> bool:
        """With nothing to stop, /cancel is an ordinary command."""
        if press := incoming.update.callback_query:
            return (press.data or "").startswith(CANCEL)
        command = incoming.content.command if incoming.content and incoming.update.message else None
        return bool(command and command.name == CANCEL_COMMAND and self.is_busy(incoming.sender))

    def is_busy(self, sender: int) -> bool:
        """Whether a request of the sender's is running in a chat, and so holds up their next."""
        return bool(self._in_chat(sender))

    async def take(self, incoming: Incoming) -> None:
        if not (press := incoming.update.callback_query):
            for running in self._in_chat(incoming.sender):
                self._admission.cancel(running)
            return
        update_id, _, shortcut = (press.data or "").removeprefix(CANCEL).partition(":")
        named = [running for running in self._admission.running() if str(running.id) == update_id]
        refusal = await self._groups.refusal_to_press(named[0].user, incoming) if named else FINISHED
        if not refusal:
            named[0].shortcut = shortcut
            self._admission.cancel(named[0])
        await self._refusals.acknowledge(incoming, refusal)

    def drop_all(self, sender: int) -> None:
        """Cancel what the sender has running, and drop what they have waiting, without a word to them."""
        self._queues.discard(sender)
        for running in self._admission.running(sender):
            running.discarded = True
            self._admission.cancel(running)

    def _in_chat(self, sender: int) -> list[Incoming]:
        return [running for running in self._admission.running(sender) if not running.is_elsewhere]
