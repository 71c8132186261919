"""Sees a stored update through: has it routed and run, draws the reply, and only then drops the update."""

import asyncio
import logging

from telegram import Message

from bot.contract.spec import DEFAULT_DEADLINE, CommandSpec
from bot.core.chat.answer import Answer
from bot.core.chat.display import for_users
from bot.core.chat.names import CANCEL, HELP, START
from bot.core.logs import traceback_without
from bot.core.policy.access import user_name
from bot.core.scheduling.retry import retry_write
from bot.fronts.telegram.inbound import pastes
from bot.fronts.telegram.inbound.handlers import Handlers
from bot.fronts.telegram.inbound.quarantine import is_poison
from bot.fronts.telegram.inbound.runner import Outcome, Runner
from bot.fronts.telegram.inbound.sender_queues import Turn
from bot.fronts.telegram.incoming import Incoming
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.keyboard import with_copy
from bot.fronts.telegram.outbound.sender import Sender
from bot.fronts.telegram.outbound.spoilers import covered
from bot.fronts.telegram.owner.commands import ADVICE
from bot.fronts.telegram.services import TelegramServices
from bot.fronts.telegram.unasked.listening import TelegramListeners
from engine import FrostlineError

log = logging.getLogger(__name__)

STEP_ASIDE_SECONDS = 1.0
"""A slow command that ends sooner keeps its answer's place in the chat."""

BROKEN = "That could not be answered. The operator's log has the details."
MAY_BE_CUT = (
    "In a group I see only the first message of a long paste. Send a .txt file, or write to me in private."
)


class Answers:
    def __init__(self, services: TelegramServices, runner: Runner, listeners: TelegramListeners) -> None:
        self._services, self._store, self._refusals = services, services.store, services.refusals
        self._registry, self._groups, self._runner = services.app.registry, services.groups, runner
        self._handlers = Handlers(services, runner.owner, listeners)

    async def give(self, turn: Turn) -> None:
        incoming, row = turn.taken[0], None
        try:
            if interaction := await self._handlers.route(turn):
                await self._prepare(interaction, incoming)
                goes_on = await self._draw(interaction, turn, await self._run(interaction, turn))
                row = interaction.dump() if goes_on else None
            incoming.erases |= self._store.has_erased(incoming.id)
        except FrostlineError as error:
            await self._refusals.tell(incoming, str(error))
        except Exception as error:
            sent = " ".join(str(taken.update.to_dict()) for taken in turn.taken).replace("\\n", " ")
            log.error("An update failed\n%s", traceback_without(sent, error))
            await self._refusals.tell(incoming, BROKEN)
        done = [taken.id for taken in turn.taken]
        if is_poison(incoming):
            log.error("Update %d was set aside: the process died each time it was run.", incoming.id)
            await retry_write(lambda: self._store.set_aside(done, incoming.user))
        else:
            await retry_write(lambda: self._store.finish(done, row))
        if incoming.erases or (incoming.discarded and not turn.queue.waiting):
            await retry_write(self._services.app.database.scrub)

    async def _prepare(self, interaction: Interaction, incoming: Incoming) -> None:
        """Store what a later erasure will need, before the request can store anything of its own."""
        spec, users = self._registry.spec(interaction.request.command), self._services.app.users
        if incoming.update.callback_query and (not spec or spec.destructive):
            await retry_write(lambda: self._store.keep_route(incoming.id, interaction.dump().state))
        if quoted := self._quoted(incoming) - {interaction.user}:
            await retry_write(lambda: users.note_quotes(interaction.row, quoted))

    def _quoted(self, incoming: Incoming) -> set[str]:
        """In a group, those whose words are in the message that was replied to or pressed."""
        press, message = incoming.update.callback_query, incoming.message
        source = press.message if press else message.reply_to_message if message else None
        if not (incoming.group and isinstance(source, Message)) or source.forum_topic_created:
            return set()
        if earlier := Interaction.load(
            self._store.interaction_answered_by(incoming.group, source.message_id)
        ):
            return {earlier.user, *self._services.app.users.quoted_in(earlier.row)}
        author = source.sender_chat or source.from_user
        return {user_name(author.id)} if author and author != self._services.me else set()

    async def _run(self, interaction: Interaction, turn: Turn) -> Outcome:
        """A quick writing command overtakes a slow one, unless they are one plugin's and so share storage."""
        incoming, spec, timer = turn.taken[0], self._registry.spec(interaction.request.command), None
        if not (spec and _only_writes(spec)):
            await turn.wait_for()
        elif spec.deadline <= DEFAULT_DEADLINE:
            await turn.wait_for(lambda earlier: earlier.plugin == spec.plugin)
        else:
            turn.origin, turn.plugin = interaction.origin, spec.plugin
            timer = asyncio.get_running_loop().call_later(
                STEP_ASIDE_SECONDS, self._services.queues.step_aside, turn
            )
            await turn.wait_for()
        interaction.version = incoming.id
        try:
            return await self._runner.run(interaction, incoming)
        finally:
            if timer:
                timer.cancel()

    async def _draw(self, interaction: Interaction, turn: Turn, outcome: Outcome) -> bool:
        """Returns whether anything can go on from the interaction."""
        incoming, (reply, kind) = turn.taken[0], outcome
        spec = self._registry.spec(interaction.request.command)
        sender = Sender(self._services.api, interaction.place, interaction.origin)
        if kind == "refused":
            await self._refusals.tell(incoming, reply.text)
            return False
        if kind == "stopped" or (kind == "failed" and incoming.update.callback_query):
            if not incoming.discarded:
                await sender.say(reply)  # Any earlier answer stays as it is.
            return False
        is_redrawn = bool(interaction.texts)
        interaction.failed, interaction.unasked = kind == "failed", False
        if not interaction.ready:
            interaction.answer = Answer.of(interaction.request, reply, spec) if kind == "answered" else None
        if spec and spec.plugin in self._registry.built_in:
            reply.note = for_users(reply.note)
        if spec and kind == "answered":
            is_writing = _only_writes(spec) and (interaction.answer or not interaction.ready)
            reply = covered(with_copy(reply) if is_writing else reply, interaction.hidden)
        notes = reply.note, await self._warning(interaction, turn), await self._advice(interaction, incoming)
        reply.note = " ".join(filter(None, notes))
        await sender.draw(interaction, reply)
        incoming.erases |= bool(spec and spec.destructive)
        if _goes_on(interaction, spec) and not incoming.discarded:
            return True
        if is_redrawn:
            await retry_write(
                lambda: self._store.drop_interaction(interaction.place.chat, interaction.origin)
            )
        return False

    async def _warning(self, interaction: Interaction, turn: Turn) -> str:
        """That privacy mode may have hidden the rest of a paste."""
        place, (incoming, *rest) = interaction.place, turn.taken
        if place.private or rest or not (incoming.update.message and incoming.content):
            return ""
        spec = self._registry.spec(interaction.request.command)
        is_article = spec.long_text if spec else not incoming.content.command
        may_be_cut = is_article and pastes.may_go_on(incoming.content)
        return MAY_BE_CUT if may_be_cut and await self._groups.is_deaf(place.chat) else ""

    async def _advice(self, interaction: Interaction, incoming: Incoming) -> str:
        """What only this front knows, for one who asks the way."""
        if interaction.request.command not in (START, HELP) or interaction.request.text:
            return ""
        if interaction.place.private:
            return ADVICE if self._services.access.is_owner(incoming.sender) else ""
        return "" if interaction.place.direct else await self._groups.advice(interaction.place.chat)


def _goes_on(interaction: Interaction, spec: CommandSpec | None) -> bool:
    """A command that acts rather than answers, such as erasing a user, leaves no row and is never rerun."""
    is_open = interaction.failed or interaction.buttons or interaction.follow_up or interaction.answer
    ends_the_last = interaction.request.command == CANCEL  # It does so by being the latest.
    return bool(is_open or ends_the_last or (spec and spec.history))


def _only_writes(spec: CommandSpec) -> bool:
    return spec.category == "writing" and not spec.destructive
