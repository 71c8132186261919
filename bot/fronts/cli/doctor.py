"""`frostline doctor`: finds what would stop the bot, and says how to mend it."""

import asyncio
import logging
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import get_args

import click

from bot.core.config import TOKEN_VARIABLE, Config, telegram_token
from bot.core.logs import redact
from bot.fronts.cli.plugins import try_plugins
from bot.fronts.cli.shared import current_config
from bot.fronts.progress import progress_bar
from bot.store import backup, scratch
from engine import Engine, FrostlineError, InputError, SpinMode, UnavailableError, Work, cache
from engine.corpus import catalogue
from engine.disk import used_bytes
from engine.models.runtime.store import DOWNLOADS, is_converted
from engine.models.writer.choice import choose_poet, choose_writer, is_fetched
from engine.settings import PoemMethod, PredictMethod, SegmentMethod, SpinMethod
from engine.styles import builtin
from engine.styles.store import StyleStore

log = logging.getLogger(__name__)

GIGABYTE = 2**30
SPARE_BYTES = GIGABYTE // 10
BYTES_TO_FETCH_MODELS = 3 * GIGABYTE
MISTAKEN = "Yesterday she go to the market and buy two apple."
"""Its mistakes are of grammar, which only a writer can mend."""

Check = Callable[[], str]


@click.command()
@click.option("--prepare", is_flag=True, help="First download and build all that the commands need.")
@click.option("--prune", is_flag=True, help="Prepare, and then erase the rest of the cache.")
@click.option(
    "--telegram", is_flag=True, help="Instead, try each feature of Telegram that the bot relies on."
)
@click.option("--chat", type=int, help="Your Telegram id, for --telegram. By default the first owner's.")
def doctor(prepare: bool, prune: bool, telegram: bool, chat: int | None) -> None:
    """Check the config, token, models, disks, data, plugins and broker. Exits with 1 on a fault."""
    if not _report("config", lambda: f"valid; the data is in {current_config().data_dir}"):
        sys.exit(1)
    config = current_config()
    if telegram:
        sys.exit(0 if _try_telegram(config, chat) else 1)
    engine = Engine(config)
    checks = _trial_runs(engine) if prepare or prune else {}
    checks |= {
        "token": partial(_token, config),
        "language model": lambda: _model(
            engine, config.models.language, lambda: engine.predict("a", method="neural")
        ),
        "masked model": lambda: _model(
            engine, config.models.masked, lambda: engine.spin("A big house.", method="neural")
        ),
        "writer": partial(_writer, engine),
        "poet": partial(_poet, engine),
        "data disk": lambda: _disk(config.data_dir, SPARE_BYTES),
        "cache disk": lambda: _disk(
            config.cache_dir, SPARE_BYTES if _has_models(engine) else BYTES_TO_FETCH_MODELS
        ),
        "cache": partial(_cache, config.cache_dir),
        "database": partial(_database, config.database),
        "storage": partial(_storage, config),
        "styles": partial(_styles, engine),
        "plugins": partial(_plugins, config),
        "broker": partial(_broker, config),
    }
    failed = [name for name, check in checks.items() if not _report(name, check)]
    if prune and not _report("pruning", partial(_prune, engine, failed)):
        sys.exit(1)
    sys.exit(1 if failed else 0)


def _try_telegram(config: Config, chat: int | None) -> bool:
    from bot.fronts.telegram.probe import probing

    with probing(config, chat) as (essential, others):
        if not all(_report(name, check) for name, check in essential.items()):
            return False
        return not [name for name, check in others.items() if not _report(name, check)]


def _report(name: str, check: Check) -> bool:
    try:
        with progress_bar() as listener, Work(listener):
            passed, finding = True, check()
    except (FrostlineError, OSError) as error:
        passed, finding = False, str(error)
    except Exception as error:  # The other checks must still run.
        log.debug("The check crashed", exc_info=True)
        passed, finding = False, f"{error!r}. `logging.level: debug` gives the traceback."
    verdict = click.style("ok  ", "green") if passed else click.style("FAIL", "red")
    click.echo(f"{verdict}  {name}: {redact(finding)}".replace("\n", "\n      "))
    return passed


def _trial_runs(engine: Engine) -> dict[str, Check]:
    """Each job by each method, which leaves every model, table and compiled function in the cache."""
    poem_methods = get_args(PoemMethod) if engine.settings.models.language else ["markov"]
    has_writer = engine.abilities().writer
    spin_methods = [method for method in get_args(SpinMethod) if has_writer or method != "rewrite"]
    return {
        "predict": partial(_by_each, get_args(PredictMethod), partial(engine.predict, "Thank you so")),
        "spin": partial(_by_each, spin_methods, partial(engine.spin, "They bought a big house.")),
        "prompts": partial(_prompts, engine),
        "poem": partial(_by_each, poem_methods, partial(engine.poem, "snow", form="aa", seed=0)),
        "segment": partial(
            _by_each, get_args(SegmentMethod), partial(engine.segment, "wemissedthetrain", sentences=True)
        ),
        "stats": lambda: f"drew {len(engine.stats().pictures)} plots",
        "corpora": partial(_corpora, engine),
    }


def _prompts(engine: Engine) -> str:
    """A local writer reads each mode's prompt once, and keeps what it has read in the cache."""
    if not engine.abilities().writer or engine.settings.models.remote:
        return "none are kept"
    for mode in get_args(SpinMode):
        engine.spin("It is late.", mode=mode)
    engine.spin("It is late.", instruction="Make it a question.")
    with suppress(InputError):  # Not every writer translates.
        engine.spin("It is late.", to="French")
    return "read and kept"


def _corpora(engine: Engine) -> str:
    fetched = [name for name in catalogue.CATALOGUE if catalogue.present(engine.resources, name)]
    for name in fetched:
        builtin.tables(engine.resources, name, fetched=True)
    return ", ".join(fetched) or "none fetched"


def _by_each(methods: Sequence[str], job: Callable[..., object]) -> str:
    for method in methods:
        job(method=method)
    return f"ran by {', '.join(methods)}"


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


def _writer(engine: Engine) -> str:
    choice = choose_writer(engine.resources)
    finding = choice.describe("writer")
    if not (choice.name and engine.abilities().writer):
        return finding
    if not is_fetched(engine.resources, choice):
        return f"{finding} `frostline serve` fetches it, and so does `frostline doctor --prepare`."
    corrected = engine.spin(MISTAKEN, mode="correct", seed=0)
    if corrected.text == MISTAKEN:
        raise UnavailableError(f"{finding} But it did not correct “{MISTAKEN}” Try another model.")
    return f"{finding} It corrects “{MISTAKEN}” to “{corrected.text}”"


def _poet(engine: Engine) -> str:
    choice = choose_poet(engine.resources)
    later = (
        "" if is_fetched(engine.resources, choice) else " The first poem fetches it, and so does `--prepare`."
    )
    return choice.describe("poet") + later


def _has_models(engine: Engine) -> bool:
    models = engine.settings.models
    names = (models.language, models.masked, models.language and engine.settings.segment.encoder)
    return all(is_converted(engine.resources, name) for name in names if name)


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


def _cache(cache_dir: Path) -> str:
    folders = cache.folders(cache_dir)
    if damaged := [str(folder) for folder in folders if not cache.is_sound(folder, thorough=True)]:
        advice = "These are damaged. Delete them, and run `frostline doctor --prepare`."
        raise UnavailableError("\n".join([advice, *damaged]))
    return f"intact, {_megabytes(folders)}"


def _prune(engine: Engine, failed: Sequence[str]) -> str:
    """The trial runs have asked for all that this release and this config use."""
    if failed:
        raise UnavailableError(f"Nothing was erased. First mend: {', '.join(failed)}.")
    unused = set(cache.folders(engine.settings.cache_dir)) - engine.resources.used
    unused |= set(engine.settings.cache_dir.glob(f"{DOWNLOADS}/*"))
    freed = _megabytes(unused)
    for folder in unused:
        shutil.rmtree(folder)
    return f"erased {freed} that older releases or other models used"


def _megabytes(folders: Iterable[Path]) -> str:
    return f"{sum(file.stat().st_size for folder in folders for file in folder.iterdir()) / 2**20:,.1f} MB"


def _storage(config: Config) -> str:
    scratch.erase_abandoned(config.data_dir)
    used, quota = used_bytes(config.data_dir) / 1e6, config.storage.total_mb
    finding = f"{used:,.1f} of {quota:,} MB used"
    if used >= quota:
        raise UnavailableError(f"{finding}, so no more history is kept. Raise `storage.total_mb`.")
    for folder in sorted(config.data_dir.glob("before-restore-*")):
        finding += f"; {folder} holds users' text that /forget does not reach, so delete it once all is well"
    return finding


def _database(path: Path) -> str:
    if not path.exists():
        return "will be created on first use"
    if not os.access(path, os.R_OK | os.W_OK):
        raise UnavailableError(f"This user cannot write {path}. Change its owner or mode.")
    backup.verify(path)
    if path.stat().st_mode & 0o077:
        raise UnavailableError(f"Other users of this machine can read it. Run: chmod 600 {path}")
    return f"intact, {path.stat().st_size / 2**20:.1f} MB"


def _styles(engine: Engine) -> str:
    if faults := backup.damaged_styles(engine.settings.data_dir):
        raise UnavailableError("\n".join(faults))
    default = engine.settings.styles.default
    engine.predict("a", style=default, method="kneser-ney")
    return f"the default is {default}; trained and intact: {len(StyleStore(engine.settings).files())}"


def _plugins(config: Config) -> str:
    plugins = asyncio.run(try_plugins(config)).third_party()
    if faults := [f"{one.source.origin} does not load.\n{one.problem}" for one in plugins if one.problem]:
        raise UnavailableError("\n".join(faults))
    return ", ".join(one.source.name for one in plugins) or "only the built-in ones"


def _broker(config: Config) -> str:
    if not config.broker.url:
        return "none, so the engine runs in the bot's process"
    from bot.core.broker.redis_bus import count_workers

    if not (workers := asyncio.run(count_workers(config))):
        raise UnavailableError("Redis answers, but no worker is running. Start `frostline worker`.")
    return f"Redis answers; workers: {workers}"
