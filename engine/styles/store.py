"""Where trained styles are kept: one file each under `data_dir/styles`, never changed in place."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from engine import work
from engine.disk import files_under
from engine.errors import InputError, UnavailableError
from engine.resources import Resources, publish
from engine.settings import Settings
from engine.styles import builtin
from engine.styles.names import is_name, normal, trainable
from engine.styles.results import Style, StyleInfo

SUFFIX = ".style"
DRAFT = ".draft"


def verify(path: Path) -> None:
    """Raise `UnavailableError` if the file is not a whole style."""
    from engine.styles.stored import open_archive

    open_archive(path)


class StyleStore:
    def __init__(self, settings: Settings) -> None:
        self._root = settings.data_dir / "styles"
        self._quota = settings.styles.per_user

    def path(self, name: str, owner: str | None) -> Path:
        return self._folder(owner) / (trainable(name) + SUFFIX)

    def files(self) -> list[Path]:
        """Every trained style, whoever owns it."""
        return sorted(_styles_under(self._root))

    def find(self, style: Style) -> Path | None:
        """The owner's own style of that name, or else the shared one."""
        if not is_name(name := normal(style.name)):
            return None
        paths = (self._folder(owner) / (name + SUFFIX) for owner in dict.fromkeys([style.owner, None]))
        return next(filter(Path.is_file, paths), None)

    def is_private(self, path: Path) -> bool:
        return path.parent != self._folder(None)

    def names(self, owner: str | None) -> list[str]:
        return sorted(normal(path.stem) for path in _styles_under(self._folder(owner)))

    @contextmanager
    def writing(self, name: str, owner: str | None) -> Iterator[IO[bytes]]:
        """A file that takes the style's place if the block ends well."""
        path = self.path(name, owner)
        draft = path.with_name(DRAFT)
        with self._lock(path.parent):
            if owner is not None and not path.exists():
                self._check_quota(owner)
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            try:
                with open(draft, "w+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                    yield file
                work.checkpoint()
                publish(draft, path)
            finally:
                draft.unlink(missing_ok=True)
                _remove_if_empty(path.parent)

    def delete(self, owner: str | None, name: str | None) -> list[str]:
        """Waits for a training in progress, which would otherwise bring the owner's text back."""
        if owner is None and name is None:
            raise InputError("Name the shared style to delete.")
        folder = self._folder(owner)
        if not folder.exists():
            return []
        with self._lock(folder):
            (folder / DRAFT).unlink(missing_ok=True)
            erased = [found for found in self.names(owner) if name is None or found == normal(name)]
            for found in erased:
                self.path(found, owner).unlink()
            if folder.exists() and not self.names(owner):
                shutil.rmtree(folder)
        return erased

    def erase_abandoned_drafts(self) -> None:
        """Erase what killed trainings left. One in progress holds its folder's lock, and is waited for."""
        for path in files_under(self._root):
            if path.name == DRAFT:
                with self._lock(path.parent):
                    path.unlink(missing_ok=True)

    def _check_quota(self, owner: str) -> None:
        if not self._quota:
            raise InputError("Private styles are turned off here (`styles.per_user` is 0).")
        if len(names := self.names(owner)) >= self._quota:
            raise InputError(
                f"You have as many styles as are allowed ({', '.join(names)}). "
                "Delete one, or train again under one of those names."
            )

    def _folder(self, owner: str | None) -> Path:
        if owner is None:
            return self._root / "shared"
        return self._root / "private" / hashlib.sha256(owner.encode()).hexdigest()[:32]

    @contextmanager
    def _lock(self, folder: Path) -> Iterator[None]:
        """One writer to a folder at a time. Owners share 256 locks, so a lock's name points to nobody."""
        from filelock import FileLock, Timeout

        lock = FileLock(self._root / ".locks" / folder.name[:2])
        try:
            self._root.mkdir(0o700, parents=True, exist_ok=True)
            while not lock.is_locked:
                try:
                    lock.acquire(timeout=0.2)
                except Timeout:
                    work.report("Waiting for another training to end")
            yield
        except OSError as error:
            raise UnavailableError(
                f"Could not store the style: {error.strerror or error}. "
                "Check that `data_dir` is writable and has free space."
            ) from error
        finally:
            lock.release()


def _styles_under(root: Path) -> list[Path]:
    return [path for path in files_under(root) if path.name.endswith(SUFFIX)]


def _remove_if_empty(folder: Path) -> None:
    if not any(folder.iterdir()):
        folder.rmdir()


def list_styles(resources: Resources, owner: str | None = None) -> list[StyleInfo]:
    """The styles that `owner` can use now."""
    store = StyleStore(resources.settings)
    private = [] if owner is None else store.names(owner)
    shared = store.names(None)
    built_in = builtin.available(resources)
    return [
        *(StyleInfo(name, "built-in") for name in built_in if name not in shared + private),
        *(StyleInfo(name, "shared") for name in shared if name not in private),
        *(StyleInfo(name, "private") for name in private),
    ]
