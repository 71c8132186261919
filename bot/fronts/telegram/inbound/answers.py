"""Runs an interaction's request, and draws what comes of it."""

from bot.contract.reply import Action, Reply
from bot.contract.spec import CommandSpec, Shortcuts
from bot.core.chat import error_reply
from bot.core.chat.names import HELP, START
from bot.core.errors import BusyError, RateLimitedError
from bot.core.policy.access import Access
from bot.core.registry import Registry
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.client.retry import retry_write
from bot.fronts.telegram.inbound.admission import Admission
from bot.fronts.telegram.inbound.groups import Groups
from bot.fronts.telegram.inbound.parse import NO_COMMAND, unasked
from bot.fronts.telegram.inbound.quarantine import is_poison
from bot.fronts.telegram.incoming import Incoming
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.keyboard import with_copy
from bot.fronts.telegram.outbound.progress import STOPPED, ChatProgress
from bot.fronts.telegram.outbound.refusals import Refusals
from bot.fronts.telegram.outbound.sender import Sender
from bot.fronts.telegram.owner.commands import ADVICE, OwnerCommands
from bot.store.telegram import TelegramStore
from engine import FrostlineError
from engine.errors import CancelledError

SET_ASIDE = "This request stopped the bot each time it was tried, so it has been set aside."


class Answers:
    def __init__(
        self,
        registry: Registry,
        api: Api,
        store: TelegramStore,
        access: Access,
        admission: Admission,
        groups: Groups,
        owner: OwnerCommands,
        refusals: Refusals,
    ) -> None:
        self._registry, self._api, self._store, self._access = registry, api, store, access
        self._admission, self._groups, self._owner, self._refusals = admission, groups, owner, refusals

    def is_command(self, name: str, sender: int) -> bool:
        return name in self._registry or self._owner.offers(name, sender)

    async def give(self, interaction: Interaction, incoming: Incoming, note: str = "") -> Interaction | None:
        """Returns the interaction if anything can go on from it."""
        sender, name = Sender(self._api, interaction.place, interaction.origin), interaction.request.command
        spec = self._registry[name].spec if name in self._registry else None
        is_redrawn = bool(interaction.texts)
        interaction.version, interaction.failed, interaction.unasked = incoming.id, False, False
        try:
            reply = await self._reply(interaction, incoming, spec)
        except (RateLimitedError, BusyError) as error:
            await self._refusals.tell(incoming, str(error))
            return None
        except CancelledError:
            if not incoming.discarded:
                await sender.say(Reply(STOPPED))
            return None
        except FrostlineError as error:
            if incoming.update.callback_query:  # The answer that holds the button stays as it is.
                await sender.say(error_reply(error))
                return None
            reply, interaction.failed = error_reply(error), True
        reply.note = " ".join(filter(None, [reply.note, note, await self._advice(interaction, incoming)]))
        await sender.draw(interaction, reply)
        incoming.erases |= bool(spec and spec.destructive)
        # A command that acts rather than answers, such as erasing a user, leaves no row and is never rerun.
        goes_on = (
            (spec and spec.history) or interaction.failed or interaction.buttons or interaction.follow_up
        )
        if goes_on and not incoming.discarded:
            return interaction
        if is_redrawn:
            await retry_write(
                lambda: self._store.drop_interaction(interaction.place.chat, interaction.origin)
            )
        return None

    async def _reply(self, interaction: Interaction, incoming: Incoming, spec: CommandSpec | None) -> Reply:
        if is_poison(incoming):
            raise FrostlineError(SET_ASIDE)
        if interaction.request.command == NO_COMMAND:
            return unasked(interaction, self._registry)
        if self._owner.offers(interaction.request.command, incoming.sender):
            return await self._owner.run(interaction, incoming)
        reply = await self._run(interaction, incoming, spec.shortcuts if spec else {})
        return with_copy(reply) if spec and spec.category == "writing" and not spec.destructive else reply

    async def _run(self, interaction: Interaction, incoming: Incoming, shortcuts: Shortcuts) -> Reply:
        """Run it again with a shortcut's options, if it is cancelled for one."""
        request = interaction.request
        labels = [
            label for label, options in shortcuts.items() if not options.items() <= request.options.items()
        ]
        try:
            async with ChatProgress(self._api, interaction, labels) as progress:
                return await self._admission.in_chat(interaction, incoming, progress.listen)
        except CancelledError:
            if incoming.shortcut not in labels or incoming.discarded:
                raise
        interaction.request = request.then(Action(options=shortcuts[incoming.shortcut]))
        return await self._run(interaction, incoming, {})

    async def _advice(self, interaction: Interaction, incoming: Incoming) -> str:
        """What only this front knows, for one who asks the way."""
        if interaction.request.command not in (START, HELP) or interaction.request.text:
            return ""
        if interaction.place.private:
            return ADVICE if self._access.is_owner(incoming.sender) else ""
        return "" if interaction.place.direct else await self._groups.advice(interaction.place.chat)
