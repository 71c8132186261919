"""The person at this machine, and their files: shared by the terminal chat and the command line."""

import re
import shutil
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from engine import File, InputError, UnavailableError
from engine.errors import TooLargeError
from engine.resources import publish

LOCAL_USER = "local"
MAX_FILE_BYTES = 20 * 2**20

_ENDING = re.compile(
    r"\S\.(?:txt|text|md|markdown|html?|docx?|odt|rtf|pdf|epub|srt|vtt|csv|tsv|json|zip)\Z", re.I
)
_PATH = re.compile(r"[~.]*/\S+")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would obey. Offsets stay as they were."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def has_document_ending(text: str) -> bool:
    return bool(_ENDING.search(text))


def names_a_file(text: str) -> bool:
    """Whether the text is a file's path, or is one word that can only have been meant as one."""
    try:
        one_word = len(text.split()) == 1 and "://" not in text
        return (
            bool(_PATH.fullmatch(text) or (one_word and has_document_ending(text)))
            or Path(text).expanduser().is_file()
        )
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
    """A file that is there already is replaced only by a whole one."""
    try:
        if path.is_file():
            _replace(path.resolve(), data)
        else:
            path.write_bytes(data)
    except OSError as error:
        raise UnavailableError(f"Cannot write {path}: {error.strerror}.") from None


def _replace(path: Path, data: bytes) -> None:
    path.open("ab").close()  # Renaming would not heed a file's being read-only.
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(data)
        shutil.copymode(path, draft)
        publish(draft, path)


def save_in(folder: Path, file: File) -> Path:
    """Save under the file's own name, numbered if that is taken."""
    name = Path(Path(file.name).name or "file")
    paths = (folder / (name.with_stem(f"{name.stem}-{n}") if n > 1 else name) for n in count(1))
    path = next(path for path in paths if not path.exists())
    write_file(path, file.data)
    return path
