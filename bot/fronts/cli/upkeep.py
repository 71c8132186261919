"""`frostline backup`, `restore` and `config`."""

import signal
import sys
from pathlib import Path
from typing import IO

import click

from bot.core.config import default_config_text
from bot.fronts.cli.shared import current_config
from bot.store import backup as backups


@click.command()
@click.argument("archive", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
def backup(archive: Path) -> None:
    """Save the database, trained styles and plugins to the zip file ARCHIVE, even while serving.

    With - for ARCHIVE, it goes to standard output.
    """
    _clean_up_on_signals()
    database = current_config().database
    if archive != Path("-"):
        faults = backups.back_up(database, archive)
        click.echo(f"Saved {archive}")
    elif sys.stdout.isatty():
        raise click.UsageError("Send the backup to a file or a pipe, as in: frostline backup - > saved.zip")
    else:
        faults = backups.stream(database, sys.stdout.buffer)
    if faults:
        raise click.ClickException("\n".join(["All else was saved, but these styles do not open.", *faults]))


@click.command()
@click.argument("archive", type=click.File("rb"))
def restore(archive: IO[bytes]) -> None:
    """Put the backup ARCHIVE in place. Stop Frostline first. What was there is moved aside, not deleted.

    With - for ARCHIVE, it is read from standard input.
    """
    _clean_up_on_signals()
    settings = current_config()
    notes = backups.restore(archive, settings.database)
    click.echo("\n".join([f"Restored {settings.data_dir}", *notes]))


@click.command()
def config() -> None:
    """Print the default config.yaml, with its comments."""
    click.echo(default_config_text(), nl=False)


def _clean_up_on_signals() -> None:
    """Exit by an exception, so that scratch folders are erased on the way out."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
