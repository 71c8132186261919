"""What the subcommands have in common."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from bot.core.config import Config


def current_config(*, service: bool = False) -> "Config":
    """Load the config that this run names, and set up logging by it."""
    from bot.core.config import load_config
    from bot.core.logs import configure_logging

    config = load_config(click.get_current_context().find_root().params["config"])
    configure_logging(config, service=service)
    return config
