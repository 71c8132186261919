"""Builds the `Context` that a command runs with."""

from bot.contract.context import Context
from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.core.account import Services, UserAccount, UserStorage
from bot.core.caller import Caller
from bot.core.registry import Runnable


def run_in_context(services: Services, command: Runnable, request: Request, caller: Caller) -> Reply:
    """Run the command for this caller, on this thread."""
    context = Context(
        engine=services.engine,
        storage=UserStorage(services, caller.user, command.spec.plugin),
        account=UserAccount(services, caller.user),
        user=caller.user,
        name=caller.name,
        private=caller.private,
        chat=caller.chat,
        inline=caller.inline,
        chosen_style=services.users.style(caller.user),
        marks=request.marks,
        replied=caller.replied,
    )
    return command.run(request, context)
