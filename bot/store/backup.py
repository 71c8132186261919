"""A backup is a zip of the data folder, with a consistent copy of the database in it."""

import os
import shutil
import sqlite3
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from bot.store.carry_over import carry_over
from bot.store.database.errors import StoreError, explained
from bot.store.database.schema import migrate, migrations, pending
from bot.store.erasure import ASIDE
from bot.store.scratch import scratch_folder
from engine import InputError, UnavailableError
from engine.resources import publish
from engine.styles import store

FOLDERS = ("styles", "plugins")
TRANSIENT = {"__pycache__", ".locks", ".draft"}


def verify(database: Path) -> None:
    """Raise `StoreError` unless the file is intact, holds our tables and is no newer than this release."""
    with explained(), closing(_open(database)) as connection:
        if pending(connection) == migrations():
            raise StoreError(f"{database.name} is empty, or is another program's. Restore an earlier backup.")
        if connection.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            raise StoreError(f"{database.name} fails SQLite's integrity check. Restore an earlier backup.")


def damaged_styles(data_dir: Path) -> list[str]:
    """A line for each trained style that does not open, with its path, since private ones share names."""
    faults = []
    for path in _files_in(data_dir / "styles"):
        try:
            if path.suffix == store.SUFFIX:
                store.verify(path)
        except UnavailableError as error:
            if path.exists():
                faults.append(f"{path}: {error}")
    return faults


def back_up(database: Path, archive: Path) -> list[str]:
    """Safe while serving. An earlier file at `archive` is replaced only by a whole, checked one.

    Returns the `damaged_styles`: one user's spoilt file must not leave everyone else with no backup.
    The draft is made in the data folder, where whatever a kill leaves of it is found and erased.
    """
    if archive.suffix.lower() != ".zip":
        raise InputError(f"A backup is a zip file. Name it so, as in {archive.name}.zip.")
    if archive.is_file() and _is_another_kind(archive, database.name):
        raise InputError(f"{archive} exists and is not a Frostline backup. Choose another name.")
    with _drafted(database) as (draft, faults):
        if faults and archive.exists():
            raise StoreError(f"{archive} was not replaced, as it may hold the last good copy of {faults[0]}")
        _copy_out(draft, archive)
    return faults


def stream(database: Path, out: IO[bytes]) -> list[str]:
    """Like `back_up`, to a pipe."""
    with ExitStack() as stack:
        # The draft loses its name before a slow reader can hold it up, so a kill then leaves nothing.
        with _drafted(database) as (draft, faults):
            file = stack.enter_context(draft.open("rb"))
        shutil.copyfileobj(file, out)
        out.flush()
    return faults


def restore(archive: IO[bytes], database: Path) -> list[str]:
    """Check the backup and put it in place. Returns what the operator should know."""
    data_dir = database.parent
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with scratch_folder(data_dir, ".restore-") as scratch:
            _unpack(archive, scratch)
            if not Path(scratch, database.name).is_file():
                raise InputError(f"That is not a Frostline backup: it holds no {database.name}.")
            verify(Path(scratch, database.name))
            _require_unused(database)
            notes = [carry_over(database, Path(scratch, database.name))]
            notes += _returning_styles(scratch, data_dir) + _set_aside(database)
            for name in (*FOLDERS, database.name):
                if Path(scratch, name).exists():
                    publish(Path(scratch, name), data_dir / name)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError("The backup is damaged, or is not a zip file. Nothing was changed.") from None
    except OSError as error:
        raise StoreError(f"Cannot restore into {data_dir}: {_reason(error)}.") from None
    return notes


def _is_another_kind(archive: Path, database_name: str) -> bool:
    """Whether it is some other zip. One that does not open is taken for a backup that was cut short."""
    with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(archive) as other:
        return database_name not in other.namelist()
    return False


def _open(database: Path, mode: str = "ro") -> sqlite3.Connection:
    return sqlite3.connect(f"{database.absolute().as_uri()}?mode={mode}", uri=True)


@contextmanager
def _drafted(database: Path) -> Iterator[tuple[Path, list[str]]]:
    """A finished backup in a scratch folder, and the damaged styles that it holds."""
    if not any(path.exists() for path in (database, *(database.parent / name for name in FOLDERS))):
        raise InputError(f"There is nothing to back up in {database.parent}. Check `data_dir`.")
    try:
        with scratch_folder(database.parent, ".backup-") as scratch:
            copy, draft = Path(scratch, database.name), Path(scratch, "draft.zip")
            _copy(database, copy)
            verify(copy)
            draft.touch(mode=0o600)
            with zipfile.ZipFile(
                draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as out:
                out.write(copy, database.name)
                for path in (path for name in FOLDERS for path in _files_in(database.parent / name)):
                    with suppress(FileNotFoundError):  # Its owner deleted it just now.
                        out.write(path, path.relative_to(database.parent))
            yield draft, damaged_styles(database.parent)
    except OSError as error:
        raise StoreError(f"No backup was made: {_reason(error)}.") from None


def _copy(database: Path, copy: Path) -> None:
    if not database.exists():  # Training a style or adding a plugin makes none.
        with explained(), closing(sqlite3.connect(copy)) as connection:
            migrate(connection)
        return
    with explained(), closing(_open(database)) as connection:
        try:
            connection.execute("VACUUM INTO ?", (str(copy),))
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_FULL:  # Only the copy is written to.
                raise OSError(f"the disk of {copy.parents[1].absolute()} is full") from error
            raise


def _copy_out(draft: Path, archive: Path) -> None:
    """Where the system allows, the copy has no name until it is whole, so that a kill leaves none of it."""
    part = archive.with_name(f"{archive.name}.part")
    part.unlink(missing_ok=True)
    try:
        try:
            _copy_unnamed(draft, part)
        except (AttributeError, OSError):  # Only Linux can, and not on every kind of disk.
            part.touch(mode=0o600)
            shutil.copyfile(draft, part)
        publish(part, archive)
    finally:
        part.unlink(missing_ok=True)


def _copy_unnamed(draft: Path, place: Path) -> None:
    with (
        os.fdopen(os.open(place.parent, os.O_TMPFILE | os.O_WRONLY, 0o600), "wb") as copy,
        draft.open("rb") as source,
    ):
        shutil.copyfileobj(source, copy)
        copy.flush()
        os.fsync(copy.fileno())
        # Given a folder's descriptor, which a full path overrides, Python follows the link in /proc.
        os.link(f"/proc/self/fd/{copy.fileno()}", place, src_dir_fd=copy.fileno())


def _returning_styles(restored: Path, data_dir: Path) -> list[str]:
    """A style that its owner deleted cannot be told from one that was lost."""
    styles = [path.relative_to(restored) for path in _files_in(restored / "styles" / "private")]
    count = sum(not (data_dir / style).exists() for style in styles)
    return [f"Private styles that were lost, or deleted one by one, are back: {count}."] if count else []


def _files_in(folder: Path) -> Iterator[Path]:
    """Unlike `rglob`, this follows links, and fails at a folder that it cannot read."""
    with suppress(FileNotFoundError):
        for path in sorted(folder.iterdir()):
            if path.name in TRANSIENT:
                continue
            if path.is_dir():
                yield from _files_in(path)
            elif path.is_file():
                yield path


def _unpack(archive: IO[bytes], folder: Path) -> None:
    """Everything comes out private to this user, and a plugin's programs stay executable."""
    with TemporaryFile(dir=folder) as spool:
        if not archive.seekable():
            shutil.copyfileobj(archive, spool)
            archive = spool
        with zipfile.ZipFile(archive) as backup:
            for member in backup.infolist():
                runs = member.is_dir() or member.external_attr >> 16 & stat.S_IXUSR
                Path(backup.extract(member, folder)).chmod(0o700 if runs else 0o600)
    for path in filter(Path.is_dir, folder.rglob("*")):
        path.chmod(0o700)


def _reason(error: OSError) -> str:
    where = f" ({error.filename})" if error.filename else ""
    return f"{error.strerror or error}{where}"


def _require_unused(database: Path) -> None:
    """In WAL mode, an exclusive lock is refused for as long as another process has the file open."""
    try:
        with closing(_open(database, "rw")) as connection:
            connection.executescript(
                "PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE"
            )
    except sqlite3.DatabaseError as error:  # A missing or damaged file is just what a restore is for.
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            raise StoreError("The database is in use. Stop Frostline, then restore.") from None


def _set_aside(database: Path) -> list[str]:
    data_dir = database.parent
    old = [path for name in (*FOLDERS, f"{database.name}*") for path in data_dir.glob(name)]
    if not old:
        return []
    aside = data_dir / f"{ASIDE}{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    aside.mkdir(mode=0o700)
    for path in old:
        shutil.move(path, aside)
    return [f"What was there is in {aside}. It holds users' text, so delete it once all is well."]
