"""The writer: the model that writes candidates for /spin and /poem, and how it is chosen."""

import logging
import math
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from engine import work
from engine.errors import CancelledError, UnavailableError
from engine.machine import available_memory
from engine.models.store import is_converted
from engine.resources import Resources

if TYPE_CHECKING:
    from engine.models.adapter import Adapter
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
LOG_SECONDS = 15

log = logging.getLogger(__name__)


class Writer(Protocol):
    @property
    def model(self) -> "LanguageModel | None":
        """The model itself, if it runs here."""

    def adapter(self, prompt: "Prompt") -> "Adapter | None":
        """The prompt's adapter, if this writer takes it."""

    def write(self, prompt: "Prompt", tasks: Sequence["Task"], seed: int = 0) -> list["Completion"]:
        """An answer to each task. Put tasks that have the same text next to each other."""


class WriterChoice(NamedTuple):
    name: str | None
    reason: str

    def __str__(self) -> str:
        if self.name:
            return f"The writer is {self.name}: {self.reason}."
        return f"There is no writer: {self.reason}. /spin swaps words, and /poem does without it."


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


@contextmanager
def fetching_writer(resources: Resources) -> Iterator[None]:
    """Log which writer serves, and fetch it in the background. Meanwhile `auto` answers without it."""
    choice = choose_writer(resources)
    log.info("%s", choice)
    if not choice.name or resources.settings.models.remote or _is_fetched(resources, choice.name):
        yield
        return
    cache_dir, due = resources.settings.cache_dir, 0.0

    def listen(progress: work.Progress) -> None:
        nonlocal due
        if progress.total and time.monotonic() > due:
            due = time.monotonic() + LOG_SECONDS
            log.info("%s", progress)

    def run(name: str) -> None:
        with fetch, suppress(CancelledError, UnavailableError):
            _fetch(resources, name)
            del _absences[cache_dir]
            log.info("The writer is ready")

    _absences[cache_dir] = _Absence("it is still being downloaded, which takes a few minutes", math.inf)
    fetch = work.Work(listen)
    threading.Thread(target=run, args=[choice.name], name="writer", daemon=True).start()
    try:
        yield
    finally:
        fetch.cancelled = True


class _Absence(NamedTuple):
    reason: str
    until: float


_absences: dict[Path, _Absence] = {}
"""By cache folder, why the writer is not there yet."""


def _absence(resources: Resources) -> str | None:
    absence = _absences.get(resources.settings.cache_dir)
    return absence.reason if absence and absence.until > time.monotonic() else None


def _obstacle(resources: Resources) -> str | None:
    """What keeps `auto` from the default writer."""
    if not resources.settings.models.language:
        return "`models.language` is none"
    if not resources.settings.models.judge:
        return "`models.judge` is none"
    if (memory := available_memory()) < MIN_MEMORY:
        return f"it needs {MIN_MEMORY / GB:g} GB of memory, and there is {memory / GB:.1f}"
    if reason := _absence(resources):
        return reason
    free = _free(resources.settings.cache_dir)
    if free < MIN_DISK and not is_converted(resources, DEFAULT_WRITER):
        return f"it needs {MIN_DISK / GB:g} GB free in `cache_dir`, and there is {free / GB:.1f}"
    return None


def _free(folder: Path) -> int:
    return shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free


def _remote(resources: Resources) -> Writer:
    from engine.models.remote import RemoteWriter

    assert resources.settings.models.remote
    return RemoteWriter(resources.settings.models.remote)


def _is_fetched(resources: Resources, name: str) -> bool:
    with suppress(UnavailableError):
        return all(is_converted(resources, each) for each in (name, resources.settings.models.judge) if each)
    return False


def _fetch(resources: Resources, name: str) -> None:
    """Download and convert the writer and its judge, if the cache lacks them."""
    from engine.models import cross_encoder, language

    try:
        if judge := resources.settings.models.judge:
            cross_encoder.fetch(resources, judge)
        language.fetch(resources, name, adaptable=True)
    except UnavailableError as error:
        absence = _Absence(f"it could not be had ({error})", time.monotonic() + RETRY_SECONDS)
        _absences[resources.settings.cache_dir] = absence
        log.warning("The writer could not be had. %s", error)
        raise


def _local(resources: Resources) -> "LocalWriter":
    """Its passes are left out of deadlines, which so grow with the work."""
    from engine.models.language import LanguageModel
    from engine.models.local import LocalWriter

    if (name := resources.settings.models.writer) == "auto":
        if reason := _absence(resources):  # It failed while this request waited.
            raise UnavailableError(reason)
        _fetch(resources, name := DEFAULT_WRITER)
    work.report("Loading the writer")
    return LocalWriter(resources, LanguageModel(resources, name, work.loading))
