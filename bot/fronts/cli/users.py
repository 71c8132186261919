"""`frostline users`: who uses the Telegram bot, and who may."""

import asyncio
from collections.abc import Awaitable, Callable

import click

from bot.core.app import open_app
from bot.core.policy.access import MODES, Access, read_id, user_name
from bot.fronts.cli.shared import current_config, with_database

TAKES_NEGATIVE_IDS = {"ignore_unknown_options": True}


@click.group(invoke_without_command=True)
@click.pass_context
def users(ctx: click.Context) -> None:
    """List the Telegram bot's users, or decide who may use it. A running bot follows each change at once."""

    async def listing(access: Access) -> str:
        members = await access.members()
        return "\n".join([access.summary(members), *map(str, members)])

    if not ctx.invoked_subcommand:
        _run(listing)


@users.command("access")
@click.argument("mode", type=click.Choice(list(MODES)))
def choose_mode(mode: str) -> None:
    """Serve anyone, those whom an owner approves, or only those already allowed."""
    _run(lambda access: access.set_mode(mode))


@users.command(context_settings=TAKES_NEGATIVE_IDS)
@click.argument("who", metavar="ID")
def allow(who: str) -> None:
    """Let in a person, or everyone in a group."""
    _run(lambda access: access.allow(read_id(who)))


@users.command(context_settings=TAKES_NEGATIVE_IDS)
@click.argument("who", metavar="ID")
def ban(who: str) -> None:
    """Stop a person or a group from using the bot."""
    _run(lambda access: access.ban(read_id(who)))


@users.command(context_settings=TAKES_NEGATIVE_IDS)
@click.argument("who", metavar="ID")
def unban(who: str) -> None:
    """Lift a ban."""
    _run(lambda access: access.unban(read_id(who)))


@users.command(context_settings=TAKES_NEGATIVE_IDS)
@click.argument("who", metavar="ID")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(who: str, yes: bool) -> None:
    """Erase all that is stored about one user. A ban stays."""
    config, number = current_config(), read_id(who)

    async def erase_user() -> None:
        async with open_app(config) as app:
            await app.services.erase_user(user_name(number))

    if not yes:
        click.confirm(f"Erase the history, styles and settings of {number}, for good?", abort=True)
    asyncio.run(erase_user())
    click.echo(f"All that was stored about {number} is erased.")


def _run(step: Callable[[Access], Awaitable[str]]) -> None:
    config = current_config()
    click.echo(with_database(config, lambda database: step(Access(config, database))))
