"""Users' files as prose: documents, tables, chat exports, and folders and zips of them.

They are parsed in the documents' sandbox, and come back as a stream of blocks.
"""

import io
import random
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path, PurePath
from typing import IO

from engine import work
from engine.corpus import chats, tables
from engine.corpus.labelled import LabelledText
from engine.documents import FORMATS, formats, sandbox
from engine.documents.edits import Change, apply
from engine.documents.formats.package import SAFE_COMPRESSION, ZIP_ERRORS
from engine.errors import InputError, TooLargeError
from engine.files import MAX_SAMPLE_BYTES, File, encoding_of, not_utf8
from engine.rpc.calls import sendable

BLOCK = 1 << 20
"""About how many characters travel together."""
MAX_LABELS = 20
"""How many are named in a message or offered as a choice."""

_TABLES = (".csv", ".tsv")
_MARKDOWN = (".md", ".markdown")
_PAGES = (".html", ".htm")
_BINARY = (".docx", ".odt", ".epub", ".pdf", ".rtf")
_UNREADABLE = (".doc", ".gz", ".pages", ".ppt", ".pptx", ".rar", ".xls", ".xlsx", ".7z")
_KINDS = "documents, CSV tables, Telegram's or WhatsApp's exports, or a folder or zip of those"


@dataclass(frozen=True, slots=True)
class Selection:
    """Which text to read.

    Args:
        max_unpacked_mb: How much the zips among the sources may hold, in all.
        column: The heading of a table's text column, where it is not a usual one.
        label_column: The same for its label column.
        label: Keep only the rows with this label, the files in a folder of this name, or this author's
            messages.
    """

    sources: Sequence[File | Path]
    max_unpacked_mb: int
    column: str | None = None
    label_column: str | None = None
    label: str | None = None


@dataclass(frozen=True, slots=True)
class Findings:
    """What the files held besides their text."""

    skipped: list[str] = field(default_factory=list)
    """The files in folders and zips that could not be read."""
    authors: dict[str, int] = field(default_factory=dict)
    """Those who wrote most in the chat exports, each with their number of words."""


class Reader:
    """Iterates over the selected text, in blocks of whole lines."""

    def __init__(self, selection: Selection, sample: float = 1) -> None:
        """`sample` is the share of lines to keep, drawn at random but always alike."""
        if not 0 < sample <= 1:
            raise InputError("`sample` must be more than 0 and at most 1.")
        self._selection = replace(selection, sources=[_reachable(source) for source in selection.sources])
        self._sample = sample
        self.findings = Findings()
        """Filled in once all is read."""

    def __iter__(self) -> Iterator[str]:
        draw = random.Random(0).random
        for block in sandbox.stream(read, self._selection):
            if isinstance(block, Findings):
                self.findings = block
            elif self._sample == 1:
                yield block
            else:
                yield "\n".join(line for line in block.split("\n") if draw() < self._sample)


def _reachable(source: File | Path) -> File | Path:
    """The sandbox cannot open this process's pipes, such as /dev/stdin."""
    if isinstance(source, Path) and (source.is_fifo() or source.parts[:2] == ("/", "dev")):
        return File(name=source.name, data=source.read_bytes())
    return source


def read(selection: Selection) -> Iterator[str | Findings]:
    """The chosen text in blocks, and last the findings."""
    walk = _Walk(selection)
    yield from gather(_labelled(walk.passages(), selection.label))
    yield Findings(list(map(sendable, walk.skipped)), dict(walk.authors.most_common(MAX_LABELS)))


def _labelled(passages: Iterable[LabelledText], wanted: str | None) -> Iterator[str]:
    key = (wanted or "").strip().casefold()
    labels: dict[str, None] = {}
    for label, text in passages:
        labels[label] = None
        if not key or label.casefold() == key:
            yield text
    if key and key not in map(str.casefold, labels):
        names = ", ".join([label for label in labels if label][:MAX_LABELS])
        remedy = f"Use one of: {names}." if names else "These files have none; leave the option out."
        raise InputError(f"No text has the label or author “{wanted}”. {remedy}")


@dataclass(frozen=True, slots=True)
class _Member:
    path: PurePath
    size: int
    open: Callable[[], IO[bytes]]
    label: str = ""
    named: bool = False
    """Whether the user gave this very file, and not the folder or zip that holds it."""


class _Walk:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._unpacked = 0
        self.skipped: list[str] = []
        self.authors: Counter[str] = Counter()

    def passages(self) -> Iterator[LabelledText]:
        name = ""
        try:
            with ExitStack() as archives:
                members: list[_Member] = []
                for source in self._selection.sources:
                    name = source.name
                    members += self._members(source, archives)
                if not members:
                    raise InputError(f"There is nothing to read in {name or 'no files'}. Give {_KINDS}.")
                done, total = 0, sum(member.size for member in members)
                for member in members:
                    name = str(member.path)
                    yield from self._with_progress(member, done, total)
                    done += member.size
        except UnicodeError as error:
            raise not_utf8(name) from error
        except ZIP_ERRORS as error:
            raise InputError(f"{name} is damaged, or is not a zip. Pack or download it again.") from error
        except OSError as error:
            raise InputError(f"Could not read {error.filename or name}: {error.strerror}.") from error

    def _members(self, source: File | Path, archives: ExitStack) -> list[_Member]:
        if isinstance(source, File):
            member = _Member(
                PurePath(source.name), len(source.data), partial(io.BytesIO, source.data), named=True
            )
        elif source.is_dir():
            files = sorted(path for path in source.rglob("*") if path.is_file())
            wanted = [path for path in files if self._wanted(path.relative_to(source))]
            return [_on_disk(path, path.parent.name) for path in wanted]
        else:
            member = _on_disk(source, named=True)
        suffix = member.path.suffix.lower()
        if suffix == ".zip":
            sandbox.allow(member.path.name, member.size)
            file = archives.enter_context(member.open())
            return self._unzip(archives.enter_context(zipfile.ZipFile(file)), member.path.name)
        if suffix in _UNREADABLE:
            raise InputError(f"{member.path.name} is of a kind that cannot be read. Give {_KINDS}.")
        return [member]

    def _unzip(self, archive: zipfile.ZipFile, name: str) -> list[_Member]:
        entries = [
            entry
            for entry in archive.infolist()
            if not entry.filename.endswith("/") and self._wanted(PurePath(entry.filename))
        ]
        self._count_unpacked(sum(entry.file_size for entry in entries), name)
        if any(entry.flag_bits & 1 for entry in entries):
            raise InputError(f"{name} has a password. Pack it again without one.")
        if any(entry.compress_type not in SAFE_COMPRESSION for entry in entries):
            raise InputError(f"{name} uses an unusual compression. Pack it again as an ordinary zip.")
        members = [
            _Member(path, entry.file_size, partial(archive.open, entry), path.parent.name)
            for entry in sorted(entries, key=lambda entry: entry.filename)
            for path in [PurePath(entry.filename)]
        ]
        # The other files in a WhatsApp export are attachments, which anyone may have written.
        return [member for member in members if _is_whatsapp_log(member.path)] or members

    def _count_unpacked(self, size: int, name: str) -> None:
        self._unpacked += size
        limit = self._selection.max_unpacked_mb
        if self._unpacked > limit * 1e6:
            raise TooLargeError(f"{name} unpacks to more than {limit:,} MB. Give less text.")

    def _wanted(self, path: PurePath) -> bool:
        if any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts):
            return False
        if path.suffix.lower() in (*FORMATS, "") or path.name.lower() == "result.json":
            return True
        self.skipped.append(str(path))
        return False

    def _with_progress(self, member: _Member, done: int, total: int) -> Iterator[LabelledText]:
        sandbox.allow(member.path.name, member.size)
        read, reported = 0, -BLOCK
        for passage in self._read(member):
            read += len(passage.text)
            if read - reported >= BLOCK:
                work.report("Reading", done + min(read, member.size), total)
                reported = read
            yield passage

    def _read(self, member: _Member) -> Iterator[LabelledText]:
        name, suffix = str(member.path), member.path.suffix.lower()
        if suffix in _BINARY:
            yield from self._read_binary(member)
            return
        with member.open() as stream:
            encoding = encoding_of(stream.read(MAX_SAMPLE_BYTES), name)
        if suffix == ".txt":  # Excel saves "Unicode Text" as a table with this ending.
            with io.TextIOWrapper(member.open(), encoding=encoding) as file:
                suffix = ".tsv" if tables.is_headings(file.readline(1000), self._selection.column) else suffix
        with io.TextIOWrapper(member.open(), encoding=encoding) as file:
            if suffix in _TABLES:
                chosen = self._selection
                yield from tables.rows(file, name, chosen.column, chosen.label_column, bool(chosen.label))
            elif suffix == ".json":
                yield from self._counted(chats.telegram_json(file.read(), name))
            elif suffix in _MARKDOWN:
                for block in _outside_fences(blocks_of(file)):
                    yield LabelledText(member.label, _prose(name, block))
            elif suffix in (*_PAGES, ".srt", ".vtt"):
                text = file.read()
                if chats.is_telegram_page(text):
                    yield from self._counted(chats.telegram_page(text))
                else:
                    yield LabelledText(member.label, _prose(name, text))
            else:
                yield from self._read_text(blocks_of(file), member)

    def _read_text(self, blocks: Iterator[str], member: _Member) -> Iterator[LabelledText]:
        head = next(blocks, "")
        if head.count("\0") > len(head) / 10:
            raise not_utf8(str(member.path))
        if chats.is_whatsapp(head):
            lines = (line for block in chain([head], blocks) for line in block.split("\n"))
            yield from self._counted(chats.whatsapp(lines))
        else:
            yield from (LabelledText(member.label, block) for block in chain([head], blocks) if block)

    def _read_binary(self, member: _Member) -> Iterator[LabelledText]:
        with member.open() as stream:
            file = File(name=member.path.name, data=stream.read())
        try:
            text = _prose(file.name, file.data)
        except InputError:
            if member.named:
                raise
            self.skipped.append(str(member.path))
        else:
            self._count_unpacked(len(text), file.name)
            yield LabelledText(member.label, text)

    def _counted(self, messages: Iterable[LabelledText]) -> Iterator[LabelledText]:
        for message in messages:
            if message.label:
                self.authors[message.label] += len(message.text.split())
            yield message


def _is_whatsapp_log(path: PurePath) -> bool:
    return (
        len(path.parts) == 1 and path.suffix == ".txt" and (path.stem == "_chat" or "WhatsApp" in path.stem)
    )


def _prose(name: str, content: str | bytes) -> str:
    """A document's prose without its code, a paragraph to a line."""
    layout = formats.read(File(name=name, data=content.encode() if isinstance(content, str) else content))
    text = apply(layout.prose(), (Change(start, end, "", "\n") for start, end in layout.code))
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def _outside_fences(blocks: Iterable[str]) -> Iterator[str]:
    """Markdown is parsed a block at a time, so code that two blocks share is fenced in both."""
    in_code = False
    for block in blocks:
        yield f"```\n{block}" if in_code else block
        in_code ^= f"\n{block}".count("\n```") % 2 == 1


def _on_disk(path: Path, label: str = "", named: bool = False) -> _Member:
    return _Member(path, path.stat().st_size, lambda: path.open("rb"), label, named)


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
