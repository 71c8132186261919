"""`frostline keys`: who may use the plugin server."""

import click

from bot.core.config import Config
from bot.fronts.cli.shared import current_config, with_database
from bot.fronts.web import sign_in_link
from bot.store import Database, Users
from bot.store.keys import LINK_MINUTES, Keys
from engine import Engine


@click.group()
def keys() -> None:
    """Create, list and revoke API keys. A running server follows each change at once."""


@keys.command()
@click.argument("name")
@click.option("--link", is_flag=True, help="Print a one-time link that signs a browser in, and not the key.")
def create(name: str, link: bool) -> None:
    """Print a new key. It is shown only this once, and has a history of its own."""
    config = current_config()
    secret = with_database(config, lambda database: Keys(database).create(name))
    click.echo(_link(config, name) if link else secret)


@keys.command("link")
@click.argument("name")
def print_link(name: str) -> None:
    """Print a one-time link that signs a browser in with an existing key."""
    click.echo(_link(current_config(), name))


@keys.command("list")
def list_keys() -> None:
    """Show the names of the keys in use, and when they were made."""
    made = with_database(current_config(), lambda database: Keys(database).all())
    found = [key for key in made if not key.revoked]
    for key in found:
        click.echo(f"{key.name:{max(len(key.name) for key in found)}}  {key.created:%Y-%m-%d %H:%M} UTC")
    if not found:
        click.echo("There are no keys. Make one with `frostline keys create NAME`.", err=True)


@keys.command()
@click.argument("name")
@click.option("--erase", is_flag=True, help="Also erase its history, settings and private styles.")
def revoke(name: str, erase: bool) -> None:
    """Turn a key off for good."""
    config = current_config()

    async def turn_off(database: Database) -> None:
        revoked = await Keys(database).revoke(name)
        for key in revoked if erase else ():
            Engine(config).delete_styles(key.user)
            await Users(database).forget(key.user)

    with_database(config, turn_off)
    click.echo(f"Revoked `{name}`{' and erased its data' if erase else ''}.", err=True)


def _link(config: Config, name: str) -> str:
    token = with_database(config, lambda database: Keys(database).create_link(name))
    click.echo(f"The link works once, within {LINK_MINUTES} minutes.", err=True)
    return sign_in_link(config.server, config.server.port, token)
