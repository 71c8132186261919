"""Users' files as documents: text files, CSV tables, Telegram exports, and folders and zips of them."""

import io
import random
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO

from engine import work
from engine.corpus import Document, chats, tables
from engine.errors import InputError, TooLargeError
from engine.files import File, not_utf8

BLOCK = 1 << 20
"""About how many characters travel together."""

_PLAIN = ("", ".txt", ".text", ".md")
_TABLES = (".csv", ".tsv")
_NOT_TEXT = (".doc", ".docx", ".epub", ".gz", ".htm", ".html", ".odt", ".pdf", ".rtf", ".xls", ".xlsx")
_KINDS = "text files, CSV tables, Telegram's result.json, or a folder or zip of those"


@dataclass(frozen=True, slots=True)
class _Member:
    path: PurePath
    size: int
    open: Callable[[], IO[bytes]]
    label: str = ""


class Reader:
    """Iterates over the text of some files, in blocks of whole lines.

    Args:
        max_unpacked_mb: How much the zips among the sources may hold, in all.
        column: The heading of a table's text column, where it is not a usual one.
        label_column: The same for its label column.
        label: Keep only the rows with this label, the files in a folder of this name, or this author's
            messages.
        sample: The share of lines to keep, drawn at random but always alike.
    """

    def __init__(
        self,
        sources: Sequence[File | Path],
        max_unpacked_mb: int,
        column: str | None = None,
        label_column: str | None = None,
        label: str | None = None,
        sample: float = 1,
    ) -> None:
        if not 0 < sample <= 1:
            raise InputError("`sample` must be more than 0 and at most 1.")
        self._sources = sources
        self._max_unpacked_mb = max_unpacked_mb
        self._column = column
        self._label_column = label_column
        self._label = label
        self._sample = sample
        self._unpacked = 0
        self.skipped: list[str] = []
        """The files in folders and zips that were of no readable kind."""

    def __iter__(self) -> Iterator[str]:
        blocks = gather(self._chosen(self._documents()))
        if self._sample == 1:
            return blocks
        draw = random.Random(0).random
        return ("\n".join(line for line in block.split("\n") if draw() < self._sample) for block in blocks)

    def _chosen(self, documents: Iterable[Document]) -> Iterator[str]:
        wanted = (self._label or "").strip().casefold()
        labels: dict[str, None] = {}
        for label, text in documents:
            labels[label] = None
            if not wanted or label.casefold() == wanted:
                yield text
        if wanted and wanted not in map(str.casefold, labels):
            names = ", ".join([label for label in labels if label][:20])
            remedy = f"Use one of: {names}." if names else "These files have none; leave the option out."
            raise InputError(f"No text has the label or author “{self._label}”. {remedy}")

    def _documents(self) -> Iterator[Document]:
        name = ""
        try:
            with ExitStack() as archives:
                members: list[_Member] = []
                for source in self._sources:
                    name = source.name
                    members += self._members(source, archives)
                if not members:
                    raise InputError(f"There is nothing to read in {name or 'no files'}. Give {_KINDS}.")
                done, total = 0, sum(member.size for member in members)
                for member in members:
                    name = str(member.path)
                    yield from self._read(member, done, total)
                    done += member.size
        except UnicodeDecodeError as error:
            raise not_utf8(name) from error
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise InputError(f"{name} is damaged, or is not a zip. Pack or download it again.") from error
        except OSError as error:
            raise InputError(f"Could not read {error.filename or name}: {error.strerror}.") from error

    def _members(self, source: File | Path, archives: ExitStack) -> list[_Member]:
        if isinstance(source, File):
            member = _Member(PurePath(source.name), len(source.data), partial(io.BytesIO, source.data))
        elif source.is_dir():
            files = sorted(path for path in source.rglob("*") if path.is_file())
            wanted = [path for path in files if self._wanted(path.relative_to(source))]
            return [_on_disk(path, path.parent.name) for path in wanted]
        else:
            member = _on_disk(source)
        suffix = member.path.suffix.lower()
        if suffix == ".zip":
            file = archives.enter_context(member.open())
            return self._unzip(archives.enter_context(zipfile.ZipFile(file)), member.path.name)
        if suffix in _NOT_TEXT:
            raise InputError(f"{member.path.name} is of a kind that cannot be read. Give {_KINDS}.")
        return [member]

    def _unzip(self, archive: zipfile.ZipFile, name: str) -> list[_Member]:
        entries = [
            entry
            for entry in archive.infolist()
            if not entry.is_dir() and self._wanted(PurePath(entry.filename))
        ]
        # zipfile reads no further than the declared sizes, as long as the method is Deflate.
        self._unpacked += sum(entry.file_size for entry in entries)
        if self._unpacked > self._max_unpacked_mb * 1e6:
            raise TooLargeError(f"{name} unpacks to more than {self._max_unpacked_mb:,} MB. Give less text.")
        if any(entry.flag_bits & 1 for entry in entries):
            raise InputError(f"{name} has a password. Pack it again without one.")
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise InputError(f"{name} uses an unusual compression. Pack it again as an ordinary zip.")
        return [
            _Member(path, entry.file_size, partial(archive.open, entry), path.parent.name)
            for entry in sorted(entries, key=lambda entry: entry.filename)
            for path in [PurePath(entry.filename)]
        ]

    def _wanted(self, path: PurePath) -> bool:
        if any(part.startswith((".", "__MACOSX")) for part in path.parts):
            return False
        if path.suffix.lower() in _PLAIN + _TABLES or path.name.lower() == "result.json":
            return True
        self.skipped.append(str(path))
        return False

    def _read(self, member: _Member, done: int, total: int) -> Iterator[Document]:
        name, suffix = str(member.path), member.path.suffix.lower()
        with io.TextIOWrapper(member.open(), encoding="utf-8-sig") as file:
            if suffix in _TABLES:
                documents = tables.rows(file, name, self._column, self._label_column, bool(self._label))
            elif suffix == ".json":
                documents = chats.messages(file, name)
            else:
                documents = (Document(member.label, block) for block in blocks_of(file))
            reported = -BLOCK
            read = 0
            for document in documents:
                if "\0" in document.text and document.text.count("\0") > len(document.text) / 10:  # UTF-16
                    raise not_utf8(name)
                read += len(document.text)
                if read - reported >= BLOCK:
                    work.report("Reading", done + min(read, member.size), total)
                    reported = read
                yield document


def _on_disk(path: Path, label: str = "") -> _Member:
    return _Member(path, path.stat().st_size, lambda: path.open("rb"), label)


def blocks_of(file: IO[str]) -> Iterator[str]:
    """A file's text in blocks of whole lines. A line longer than a block is cut at a space."""
    rest = ""
    while block := rest + file.read(BLOCK) + (tail := file.readline(BLOCK)):
        rest = ""
        if len(tail) == BLOCK and " " in tail and not tail.endswith("\n"):
            block, _, rest = block.rpartition(" ")
        yield block.removesuffix("\n")


def gather(texts: Iterable[str]) -> Iterator[str]:
    """Short texts joined into blocks."""
    held: list[str] = []
    size = 0
    for text in texts:
        held.append(text)
        size += len(text) + 1
        if size >= BLOCK:
            yield "\n".join(held)
            held, size = [], 0
    if held:
        yield "\n".join(held)
