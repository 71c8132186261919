"""Which model serves as the writer, and which as the poet, and why. Nothing here fetches or loads one."""

import shutil
import time
from contextlib import suppress
from typing import NamedTuple

from engine.disk import size_of
from engine.errors import UnavailableError
from engine.machine import available_memory
from engine.models.runtime.recipes import Recipe
from engine.models.runtime.store import DOWNLOADS, is_converted
from engine.resources import Resources

GB = 10**9
DEFAULT_WRITER, DEFAULT_POET = "HuggingFaceTB/SmolLM3-3B", "HuggingFaceTB/SmolLM2-1.7B"


class Choice(NamedTuple):
    name: str | None
    reason: str
    recipe: Recipe | None = None
    """How the model is converted, if it runs here."""

    def describe(self, role: str) -> str:
        if not self.name:
            return f"There is no {role}: {self.reason}."
        bits = " at 4 bits" if self.recipe == Recipe.LAYERED_4_BITS else ""
        return f"The {role} is {self.name}{bits}: {self.reason}."


class _Size(NamedTuple):
    """A default model, and what a machine needs for it beside the others."""

    name: str
    recipe: Recipe
    memory: float
    disk: float
    """Free before the download. A writer's leaves room for the poet's."""


_POET = _Size(DEFAULT_POET, Recipe.ADAPTABLE, 5 * GB, 9 * GB)
_WRITERS = (
    _Size(DEFAULT_WRITER, Recipe.LAYERED, 7.5 * GB, 15 * GB),
    _Size(DEFAULT_WRITER, Recipe.LAYERED_4_BITS, 5 * GB, 12 * GB),
    _POET,
)


class Absences:
    """The default models that are not to be waited for, each with the reason and the time until which."""

    def __init__(self, _: Resources) -> None:
        self.models: dict[str, tuple[str, float]] = {}

    def reason(self, name: str) -> str | None:
        reason, until = self.models.get(name, ("", 0))
        return reason if until > time.monotonic() else None


def choose_writer(resources: Resources) -> Choice:
    models = resources.settings.models
    if models.remote:
        return Choice(f"{models.remote.model} at {models.remote.url.host}", "`models.remote` names it")
    if models.writer != "auto":
        return _named(resources, "writer", models.writer)
    if not (models.language and models.judge):
        return Choice(None, f"`models.{'judge' if models.language else 'language'}` is none")
    if reason := resources.get(Absences).reason(DEFAULT_WRITER):
        if _is_there(resources, _POET) and not _obstacle(resources, _POET):
            return Choice(DEFAULT_POET, f"{DEFAULT_WRITER} {reason}", _POET.recipe)
        return Choice(None, f"{DEFAULT_WRITER} {reason}")
    reason, obstacle = "`models.writer` is auto, and there is room for it", None
    for size in _WRITERS:
        if not (obstacle := _obstacle(resources, size)):
            return Choice(size.name, reason, size.recipe)
        reason = f"a better one {obstacle}"
    return Choice(None, f"the smallest {obstacle}")


def choose_poet(resources: Resources) -> Choice:
    """The model that searches for metre and rhyme. A writer that is not `auto` stands for it."""
    models = resources.settings.models
    if models.poet != "auto":
        return _named(resources, "poet", models.poet)
    if models.remote or models.writer != "auto":
        return choose_writer(resources)
    if not (models.language and models.judge):
        return choose_writer(resources)
    if obstacle := _obstacle(resources, _POET):
        return Choice(None, f"it {obstacle}")
    return Choice(_POET.name, "`models.poet` is auto, and there is room for it", _POET.recipe)


def is_fetched(resources: Resources, choice: Choice) -> bool:
    """Whether the chosen model can be used with no download."""
    return not (choice.name and choice.recipe) or _is_there(
        resources, _Size(choice.name, choice.recipe, 0, 0)
    )


def _named(resources: Resources, key: str, name: str | None) -> Choice:
    """A model that is converted for the poet already, or that takes its adapter, serves in that form."""
    if not name:
        return Choice(None, f"`models.{key}` is none")
    is_poet = name.partition("@")[0] == DEFAULT_POET or _is_there(resources, _POET._replace(name=name))
    return Choice(name, f"`models.{key}` names it", Recipe.ADAPTABLE if is_poet else Recipe.LAYERED)


def _obstacle(resources: Resources, size: _Size) -> str | None:
    if (memory := available_memory()) < size.memory:
        return f"needs {size.memory / GB:g} GB of memory, and there is {memory / GB:.1f}"
    if not _is_there(resources, size) and (free := _free(resources)) < size.disk:
        return f"needs {size.disk / GB:g} GB free in `cache_dir`, and there is {free / GB:.1f}"
    return resources.get(Absences).reason(size.name)


def _is_there(resources: Resources, size: _Size) -> bool:
    with suppress(UnavailableError):
        return is_converted(resources, size.name, size.recipe)
    return False


def _free(resources: Resources) -> int:
    """A download that was begun counts as free, since it need not be fetched again."""
    folder = resources.settings.cache_dir
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    return shutil.disk_usage(existing).free + sum(map(size_of, folder.glob(f"{DOWNLOADS}/*/*")))
