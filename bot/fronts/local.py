"""The person at this machine, and their files: shared by the terminal chat and the command line."""

import re
from itertools import count
from pathlib import Path

from engine import File, InputError, UnavailableError
from engine.errors import TooLargeError

LOCAL_USER = "local"
MAX_FILE_BYTES = 20 * 2**20

_PATH = re.compile(r"[~.]*/\S+|\S+\.(?:txt|md|markdown|html?|docx?|pdf|csv|tsv|json|zip)", re.IGNORECASE)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would obey. Offsets stay as they were."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def names_a_file(text: str) -> bool:
    """Whether the text is a file's path, or is one word that can only have been meant as one."""
    try:
        return bool(_PATH.fullmatch(text)) or Path(text).expanduser().is_file()
    except (OSError, RuntimeError):  # Too long to be a path, or `~nobody`.
        return False


def read_file(name: str | Path) -> File:
    path = Path(name)
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB. Split it into parts.")
    return File(name=path.name, data=data)


def write_file(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise UnavailableError(f"Cannot write {path}: {error.strerror}.") from None


def save_in(folder: Path, file: File) -> Path:
    """Save under the file's own name, numbered if that is taken."""
    name = Path(Path(file.name).name or "file")
    paths = (folder / (name.with_stem(f"{name.stem}-{n}") if n > 1 else name) for n in count(1))
    path = next(path for path in paths if not path.exists())
    write_file(path, file.data)
    return path
