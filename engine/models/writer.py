"""The writer: the model that writes candidates for /spin and /poem, and how it is chosen."""

import logging
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from engine import work
from engine.errors import UnavailableError
from engine.machine import available_memory
from engine.models.store import is_converted
from engine.resources import Resources

if TYPE_CHECKING:
    from engine.models.language import LanguageModel
    from engine.models.local import LocalWriter
    from engine.models.prompts import Completion, Prompt, Task

DEFAULT_WRITER = "HuggingFaceTB/SmolLM2-1.7B"
GB = 10**9
MIN_MEMORY = 5 * GB
MIN_DISK = 9 * GB
"""The download, its converted form and the stored prompts, all at once."""
RETRY_SECONDS = 3600
"""How long `auto` does without the writer after failing to get it."""

log = logging.getLogger(__name__)


class Writer(Protocol):
    @property
    def model(self) -> "LanguageModel | None":
        """The model itself, if it runs here."""

    def write(self, prompt: "Prompt", tasks: Sequence["Task"], seed: int = 0) -> list["Completion"]:
        """An answer to each task. Put tasks that have the same text next to each other."""


class WriterChoice(NamedTuple):
    name: str | None
    reason: str

    def __str__(self) -> str:
        if self.name:
            return f"The writer is {self.name}: {self.reason}."
        return f"There is no writer: {self.reason}. /spin swaps words, and /poem uses the quick model."


def choose_writer(resources: Resources) -> WriterChoice:
    """Which model writes, and why. Nothing is fetched or loaded."""
    models = resources.settings.models
    if models.remote:
        return WriterChoice(f"{models.remote.model} at {models.remote.url.host}", "`models.remote` names it")
    if not models.writer:
        return WriterChoice(None, "`models.writer` is none")
    if models.writer != "auto":
        return WriterChoice(models.writer, "`models.writer` names it")
    if obstacle := _obstacle(resources):
        return WriterChoice(None, obstacle)
    return WriterChoice(DEFAULT_WRITER, "`models.writer` is auto, and there is room for it")


def get_writer(resources: Resources) -> Writer | None:
    """The writer, loaded on first use. If there is none, `choose_writer` says why."""
    models = resources.settings.models
    if models.remote:
        return resources.get(_remote)
    if writer := resources.peek(_local):
        return writer
    if not choose_writer(resources).name:
        return None
    try:
        return resources.get(_local)
    except UnavailableError:
        if models.writer != "auto":
            raise
        return None


def quick_writer(resources: Resources) -> "LocalWriter":
    """`models.language` as a writer. Get it with `resources.get(quick_writer)`."""
    from engine.models.language import LanguageModel
    from engine.models.local import LocalWriter

    return LocalWriter(resources, resources.get(LanguageModel))


class _Failure:
    """The last attempt to get the default writer, if it failed."""

    def __init__(self, _: Resources) -> None:
        self.message, self.until = "", 0.0


def _obstacle(resources: Resources) -> str | None:
    """What keeps `auto` from the default writer."""
    if not resources.settings.models.language:
        return "`models.language` is none"
    if (memory := available_memory()) < MIN_MEMORY:
        return f"it needs {MIN_MEMORY / GB:g} GB of memory, and there is {memory / GB:.1f}"
    if (failure := resources.get(_Failure)).until > time.monotonic():
        return f"it could not be had ({failure.message})"
    if (
        not is_converted(resources, DEFAULT_WRITER)
        and (free := _free(resources.settings.cache_dir)) < MIN_DISK
    ):
        return f"it needs {MIN_DISK / GB:g} GB free in `cache_dir`, and there is {free / GB:.1f}"
    return None


def _free(folder: Path) -> int:
    return shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free


def _remote(resources: Resources) -> Writer:
    from engine.models.remote import RemoteWriter

    assert resources.settings.models.remote
    return RemoteWriter(resources.settings.models.remote)


def _local(resources: Resources) -> "LocalWriter":
    """Its passes are left out of deadlines, which so grow with the work."""
    from engine.models import cross_encoder
    from engine.models.language import LanguageModel
    from engine.models.local import LocalWriter

    models, failure = resources.settings.models, resources.get(_Failure)
    if models.writer != "auto":
        return LocalWriter(resources, LanguageModel(resources, models.writer, work.loading))
    if failure.until > time.monotonic():  # It failed while this request waited.
        raise UnavailableError(failure.message)
    try:
        if models.judge:
            cross_encoder.fetch(resources, models.judge)
        return LocalWriter(resources, LanguageModel(resources, DEFAULT_WRITER, work.loading))
    except UnavailableError as error:
        failure.message, failure.until = str(error), time.monotonic() + RETRY_SECONDS
        log.warning("%s", choose_writer(resources))
        raise
