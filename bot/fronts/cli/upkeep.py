"""`frostline backup`, `restore` and `config`."""

from pathlib import Path

import click

from bot.core.config import default_config_text
from bot.fronts.cli.shared import current_config
from bot.store import backup as backups


@click.command()
@click.argument("archive", type=click.Path(dir_okay=False, path_type=Path))
def backup(archive: Path) -> None:
    """Save the database, trained styles and plugins to the zip file ARCHIVE, even while serving."""
    backups.back_up(current_config().database, archive)
    click.echo(f"Saved {archive}")


@click.command()
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(archive: Path) -> None:
    """Put the backup ARCHIVE in place. Stop Frostline first. What was there is moved aside, not deleted."""
    settings = current_config()
    aside = backups.restore(archive, settings.database)
    click.echo(f"Restored {settings.data_dir}")
    if aside:
        click.echo(f"What was there is in {aside}. It holds users' text, so delete it once all is well.")


@click.command()
def config() -> None:
    """Print the default config.yaml, with its comments."""
    click.echo(default_config_text(), nl=False)
