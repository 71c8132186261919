"""`frostline doctor`: finds what would stop the bot, and says how to mend it."""

import asyncio
import os
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from bot.core.blocking import open_blocking
from bot.core.chat import parse
from bot.core.config import TOKEN_VARIABLE, Config, telegram_token
from bot.core.dispatcher import Caller
from bot.core.logs import redact
from bot.fronts.cli.shared import current_config
from bot.fronts.local import LOCAL_USER
from bot.fronts.progress import progress_bar
from bot.store import backup
from engine import Engine, FrostlineError, UnavailableError, Work
from engine.neural.store import is_converted
from engine.styles.shelf import Shelf, verify

GIGABYTE = 2**30
SPARE_BYTES = GIGABYTE // 10
BYTES_TO_FETCH_MODELS = 2 * GIGABYTE


@click.command()
@click.option("--prepare", is_flag=True, help="First download and build all that the commands need.")
def doctor(prepare: bool) -> None:
    """Check the config, token, models, disk and database. Exits with 1 if anything is wrong."""
    if not _report("config", lambda: f"valid; the data is in {current_config().data_dir}"):
        sys.exit(1)
    config = current_config()
    engine = Engine(config)
    checks: dict[str, Callable[[], str]] = {"prepare": partial(_prepare, config, engine)} if prepare else {}
    checks |= {
        "token": partial(_token, config),
        "language model": lambda: _model(
            engine, config.models.language, lambda: engine.predict("a", method="neural")
        ),
        "masked model": lambda: _model(
            engine, config.models.masked, lambda: engine.spin("A big house.", method="neural")
        ),
        "data disk": lambda: _disk(config.data_dir, SPARE_BYTES),
        "cache disk": lambda: _disk(
            config.cache_dir, SPARE_BYTES if _has_models(engine) else BYTES_TO_FETCH_MODELS
        ),
        "database": partial(_database, config.database),
        "styles": partial(_styles, engine),
    }
    failed = [name for name, check in checks.items() if not _report(name, check)]
    sys.exit(1 if failed else 0)


def _report(name: str, check: Callable[[], str]) -> bool:
    try:
        with progress_bar() as listener, Work(listener):
            passed, finding = True, check()
    except (FrostlineError, OSError) as error:
        passed, finding = False, str(error)
    verdict = click.style("ok  ", "green") if passed else click.style("FAIL", "red")
    click.echo(f"{verdict}  {name}: {redact(finding)}")
    return passed


def _prepare(config: Config, engine: Engine) -> str:
    with open_blocking(config, engine=engine) as app:
        specs = [spec for spec in app.app.registry.specs() if spec.history and spec.examples]
        for spec in specs:
            for example in spec.examples:
                with progress_bar() as listener:
                    app.ask(parse(spec, example), Caller(LOCAL_USER, history=False), on_progress=listener)
    return f"ran the examples of {', '.join(f'/{spec.name}' for spec in specs)}"


def _token(config: Config) -> str:
    if not (token := telegram_token()):
        return f"none, so Telegram is off; set {TOKEN_VARIABLE} to turn it on"
    from bot.fronts.telegram import check_token

    return f"Telegram knows it as {asyncio.run(check_token(config, token))}"


def _model(engine: Engine, name: str | None, try_it: Callable[[], object]) -> str:
    if name is None:
        return "none; the methods that need no model serve"
    if not is_converted(engine.resources, name):
        return f"{name} will be set up on first use, or now by `frostline doctor --prepare`"
    try_it()
    return f"{name} loads and runs"


def _has_models(engine: Engine) -> bool:
    models = engine.settings.models
    return all(is_converted(engine.resources, name) for name in (models.language, models.masked) if name)


def _disk(folder: Path, needed: int) -> str:
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise UnavailableError(
            f"{existing} is not a folder that this user can write. Change its owner, or the config."
        )
    free = shutil.disk_usage(existing).free
    if free < needed:
        raise UnavailableError(
            f"{folder} has {free / GIGABYTE:.2f} GB free. Make it {needed / GIGABYTE:.1f} GB."
        )
    return f"{folder} has {free / GIGABYTE:.1f} GB free"


def _database(path: Path) -> str:
    if not path.exists():
        return "will be created on first use"
    backup.verify(path)
    if path.stat().st_mode & 0o077:
        raise UnavailableError(f"Other users of this machine can read it. Run: chmod 600 {path}")
    return f"intact, {path.stat().st_size / 2**20:.1f} MB"


def _styles(engine: Engine) -> str:
    files = Shelf(engine.settings).files()
    for path in files:
        verify(path)
    default = engine.settings.styles.default
    engine.predict("a", style=default, method="kneser-ney")
    return f"the default is {default}; trained and intact: {len(files)}"
