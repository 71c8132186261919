"""Whether a command's words name a file, and whether its answer may take a file's place."""

import mimetypes
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path, PurePath

from bot.contract.spec import TEXT_FILES
from bot.fronts.local import has_document_ending, names_a_file, printable
from engine import InputError

MAX_WORDS_IN_NAME = 8
"""More words than this, ending in a file's name, are a sentence about the file."""
AS_TEXT = "If it is the text itself, give it on standard input."

_ALIASES = {".htm": ".html", ".markdown": ".md", ".jpeg": ".jpg"}
_BINARY = (".doc", ".docx", ".epub", ".odt", ".pdf", ".png", ".rtf", ".zip")


def file_named_by(words: Sequence[str], output: Path | None) -> Path | None:
    """The file that the words name, or None if they are text. Raises if they look like a slip."""
    text = " ".join(words)
    if len(words) > 1 and not _is_file(text) and all(map(names_a_file, words)):
        raise InputError(
            f"Give one file at a time, not {len(words)}. To save the answer, use `--output PATH`."
        )
    if _is_file(text):
        return Path(text)
    replaces = output is not None and output.is_file()
    if "://" not in text and "\n" not in text and _looks_like_a_name(text, wary=replaces):
        raise InputError(f"Cannot read {printable(text)}: there is no such file. {AS_TEXT}")
    return None


def check_output(output: Path, ending: str) -> None:
    """Refuse to put an answer whose kind is `ending` under a name, or over a file, of another kind."""
    wanted, given = (_ALIASES.get(each, each) for each in (output.suffix.lower(), ending))
    if wanted == given:
        return
    if output.is_file() and output.stat().st_size:
        fits = given not in _BINARY and _is_plain_text(output)
    else:
        fits = wanted not in _BINARY
    if not fits:
        raise InputError(
            f"The answer is a {given or 'plain'} file, and {printable(str(output))} is another kind, so "
            f"nothing was written. Choose another name, such as {printable(output.stem)}-new{given}."
        )


def _is_file(name: str) -> bool:
    return names_a_file(name) and Path(name).expanduser().is_file()


def _looks_like_a_name(text: str, *, wary: bool) -> bool:
    """Be `wary` where taking a name for text would overwrite a file."""
    count = len(text.split())
    if names_a_file(text) or (has_document_ending(text) and (wary or count <= MAX_WORDS_IN_NAME)):
        return True
    if not wary or count != 1:
        return False
    neighbours = [name for path in Path().iterdir() for name in (path.name, path.stem)]
    return bool(PurePath(text).suffix or "/" in text or get_close_matches(text, neighbours, cutoff=0.8))


def _is_plain_text(path: Path) -> bool:
    """By its ending where that is a known one, and by its content."""
    kind, _ = mimetypes.guess_type(path.name)
    if path.suffix.lower() not in TEXT_FILES and kind not in (None, "text/plain"):
        return False
    with path.open("rb") as file:
        return b"\0" not in file.read(4096)
