"""A backup is a zip of the data folder, with a consistent copy of the database in it."""

import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store.errors import StoreError, explained
from bot.store.schema import pending
from engine import InputError
from engine.resources import publish

FOLDERS = ("styles", "plugins")


def verify(database: Path) -> None:
    """Raise `StoreError` unless the file is intact and no newer than this release."""
    with explained(), closing(_open(database)) as connection:
        pending(connection)
        if connection.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            raise StoreError(f"{database.name} fails SQLite's integrity check. Restore an earlier backup.")


def back_up(database: Path, archive: Path) -> None:
    """Safe while serving. An earlier file at `archive` is replaced only by a whole, checked one."""
    if not database.exists():
        raise InputError(f"There is nothing to back up: {database} does not exist. Check `data_dir`.")
    if archive.suffix.lower() != ".zip":
        raise InputError(f"A backup is a zip file. Name it so, as in {archive.name}.zip.")
    try:
        with TemporaryDirectory(dir=archive.parent, prefix=".backup-") as scratch:
            copy, draft = Path(scratch, database.name), Path(scratch, "draft.zip")
            with explained(), closing(_open(database)) as connection:
                connection.execute("VACUUM INTO ?", (str(copy),))
            verify(copy)
            draft.touch(mode=0o600)
            with zipfile.ZipFile(
                draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as out:
                out.write(copy, database.name)
                for path in _files_beside(database):
                    with suppress(FileNotFoundError):  # Its owner deleted it just now.
                        out.write(path, path.relative_to(database.parent))
            publish(draft, archive)
    except OSError as error:
        raise StoreError(f"Cannot write the backup {archive}: {error.strerror}.") from None


def restore(archive: Path, database: Path) -> Path | None:
    """Check the backup and put it in place. Returns the folder that holds what was there before, if any."""
    data_dir = database.parent
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=data_dir, prefix=".restore-") as scratch:
            with zipfile.ZipFile(archive) as backup:
                if database.name not in backup.namelist():
                    raise InputError(f"{archive} is not a Frostline backup: it holds no {database.name}.")
                backup.extractall(scratch)
            verify(Path(scratch, database.name))
            for path in Path(scratch).rglob("*"):
                path.chmod(0o700 if path.is_dir() else 0o600)
            _require_unused(database)
            aside = _set_aside(database)
            for name in (*FOLDERS, database.name):
                if Path(scratch, name).exists():
                    publish(Path(scratch, name), data_dir / name)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(f"{archive} is damaged, or is not a zip file. Nothing was changed.") from None
    except OSError as error:
        raise StoreError(f"Cannot restore {archive} into {data_dir}: {error.strerror}.") from None
    return aside


def _open(database: Path, mode: str = "ro") -> sqlite3.Connection:
    return sqlite3.connect(f"{database.absolute().as_uri()}?mode={mode}", uri=True)


def _files_beside(database: Path) -> list[Path]:
    paths = (path for folder in FOLDERS for path in sorted((database.parent / folder).rglob("*")))
    return [path for path in paths if path.is_file() and "__pycache__" not in path.parts]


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


def _set_aside(database: Path) -> Path | None:
    data_dir = database.parent
    old = [path for name in (*FOLDERS, f"{database.name}*") for path in data_dir.glob(name)]
    if not old:
        return None
    aside = data_dir / f"before-restore-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    aside.mkdir(mode=0o700)
    for path in old:
        shutil.move(path, aside)
    return aside
