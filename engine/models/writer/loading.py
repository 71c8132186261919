"""Getting the models that `choice` names: on first use, or in the background as a server starts."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING

from engine import work
from engine.errors import CancelledError, UnavailableError
from engine.models.writer.choice import Absences, Choice, choose_poet, choose_writer, is_fetched
from engine.resources import Resources

if TYPE_CHECKING:
    from engine.models.runtime.recipes import Recipe
    from engine.models.writer.local import LocalWriter
    from engine.models.writer.types import Writer

RETRY_SECONDS = 3600
"""How long `auto` does without a model after failing to get it."""
LOG_SECONDS = 15

log = logging.getLogger(__name__)


def get_writer(resources: Resources) -> "Writer | None":
    """The writer, loaded on first use. If there is none, `choose_writer` says why."""
    if resources.settings.models.remote:
        return resources.get(_remote)
    return _get(resources, choose_writer)


def get_poet(resources: Resources) -> "LocalWriter | None":
    """The poet, if it runs here."""
    return _get(resources, choose_poet)


def quick_writer(resources: Resources) -> "LocalWriter":
    """`models.language` as a writer. Get it with `resources.get(quick_writer)`."""
    from engine.models.language import LanguageModel
    from engine.models.writer.local import LocalWriter

    return LocalWriter(resources, resources.get(LanguageModel))


@contextmanager
def fetching_writer(resources: Resources) -> Iterator[None]:
    """Log which writer serves, and fetch it in the background. Meanwhile `auto` makes do without it."""
    choice = choose_writer(resources)
    log.info("%s", choice.describe("writer"))
    if not choice.name or is_fetched(resources, choice):
        yield
        return
    absences, due = resources.get(Absences).models, 0.0

    def listen(progress: work.Progress) -> None:
        nonlocal due
        if progress.total and time.monotonic() > due:
            due = time.monotonic() + LOG_SECONDS
            log.info("%s", progress)

    def run(name: str) -> None:
        with fetch, suppress(CancelledError):
            while not stopped.is_set():
                with suppress(UnavailableError):
                    _fetch(resources, choice, math.inf)  # No user's request is to try it meanwhile.
                    del absences[name]
                    log.info("The writer is ready")
                    return
                stopped.wait(RETRY_SECONDS)

    absences[choice.name] = "is still being downloaded, which takes a few minutes", math.inf
    fetch, stopped = work.Work(listen), threading.Event()
    threading.Thread(target=run, args=[choice.name], name="writer", daemon=True).start()
    try:
        yield
    finally:
        fetch.cancelled = True
        stopped.set()


def _get(resources: Resources, choose: Callable[[Resources], Choice]) -> "LocalWriter | None":
    """If a model cannot be had and the choice then falls on another, that one serves."""
    choice = choose(resources)
    if not (choice.name and choice.recipe):
        return None
    try:
        return resources.get(_loader(choice.name, choice.recipe))
    except UnavailableError:
        if choose(resources) == choice:
            raise
        return _get(resources, choose)


@cache
def _loader(name: str, recipe: "Recipe") -> Callable[[Resources], "LocalWriter"]:
    """One for each model, so that a model which is both writer and poet is loaded once."""

    def load(resources: Resources) -> "LocalWriter":
        from engine.models.language import LanguageModel
        from engine.models.writer.local import LocalWriter

        _fetch(resources, Choice(name, "", recipe), RETRY_SECONDS)
        work.report("Loading the model")
        return LocalWriter(resources, LanguageModel(resources, name, recipe))

    return load


def _fetch(resources: Resources, choice: Choice, absent_seconds: float) -> None:
    from engine.models import language

    assert choice.name
    assert choice.recipe
    try:
        language.fetch(resources, choice.name, choice.recipe)
    except UnavailableError as error:
        until = time.monotonic() + absent_seconds
        resources.get(Absences).models[choice.name] = f"could not be had ({error})", until
        log.warning("%s", error)
        raise


def _remote(resources: Resources) -> "Writer":
    from engine.models.writer.remote import RemoteWriter

    assert resources.settings.models.remote
    return RemoteWriter(resources.settings.models.remote)
