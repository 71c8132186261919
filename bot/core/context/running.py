"""Builds the `Context` that a command runs with."""

from bot.contract.context import Context
from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.core.caller import Caller
from bot.core.context.account import UserAccount
from bot.core.context.receipt import Receipt
from bot.core.context.room import CallersRoom
from bot.core.context.storage import PluginStorage
from bot.core.errors import NoReplyError, UnknownCommandError
from bot.core.jobs.user_jobs import UserJobs, request_time, time_zone_of
from bot.core.registry import Runnable
from bot.core.services import Services

ASSUMED_UTC = "That is in UTC, as I do not know your time zone. Set it with /timezone."


def run_in_context(
    services: Services, command: Runnable, request: Request, caller: Caller, exchange: str
) -> Reply:
    """Run the command for this caller, on this thread."""
    plugin = command.spec.plugin
    if command.spec.patterns and not caller.chat:
        raise UnknownCommandError(f"`{command.name}` is a listener, which works only in a chat.")
    receipt = Receipt(services, caller, command.name)
    if earlier := receipt.earlier_reply():
        return earlier
    room = CallersRoom(services, caller, receipt)
    jobs = UserJobs(services, caller, command.spec, request, room, receipt)
    contributions = PluginStorage(services, receipt, caller.room, f"{plugin} (contributions)", caller.user)
    context = Context(
        engine=services.engine,
        storage=PluginStorage(services, receipt, caller.user, plugin),
        chat_storage=PluginStorage(services, receipt, caller.room, f"{plugin} (chat)"),
        contributions=contributions,
        account=UserAccount(services, caller, receipt),
        jobs=jobs,
        room=room,
        user=caller.user,
        name=caller.name,
        private=caller.private,
        chat=caller.chat,
        inline=caller.inline,
        chosen_style=services.users.style(caller.user),
        marks=request.marks,
        replied=caller.replied,
        cause=caller.cause,
        scheduled=caller.scheduled,
        time_zone=time_zone_of(services, caller),
        timestamp=request_time(services, caller),
    )
    reply = command.run(request, context)
    if reply is None:
        raise NoReplyError
    if jobs.assumed_utc and not caller.scheduled:
        reply.note = f"{reply.note} {ASSUMED_UTC}".strip()
    if exchange and (quoted := set(contributions.quoted) - {caller.user}):
        services.wait(services.users.note_quotes, exchange, quoted)
    receipt.close(reply)
    return reply
