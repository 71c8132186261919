"""The link between a document's source and the prose that is read from it."""

import codecs
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.documents.edits import Change, apply
from engine.files import File

Spans = Sequence[tuple[int, int]]


class Document:
    """Text that is its own prose. Formats with markup refine it."""

    def __init__(self, prose: str, protect: Spans = (), seams: Sequence[int] = ()) -> None:
        self.prose = prose
        self.original = prose
        """What the user is shown, and what the offsets of located changes count."""
        self.protect = protect
        self.seams = seams

    def locate(self, change: Change) -> Change:
        """A change to the prose, as a change to the original."""
        return change

    def save(self, changes: Sequence[Change]) -> File | None:
        """The file after changes to the prose."""
        return None


class TextFile(Document):
    def __init__(self, file: File, prose: str, protect: Spans = (), seams: Sequence[int] = ()) -> None:
        super().__init__(prose, protect, seams)
        self._file = file

    def save(self, changes: Sequence[Change]) -> File:
        text = apply(self.original, map(self.locate, changes))
        return File(name=self._file.name, data=encode_like(self._file.data, text))


def encode_like(data: bytes, text: str) -> bytes:
    """Text as UTF-8, with a byte-order mark if `data` had one."""
    return text.encode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8")


class Layout:
    """Prose put together from pieces of marked-up source."""

    def __init__(self) -> None:
        self.protect: list[tuple[int, int]] = []
        self.seams: list[int] = []
        self._texts: list[str] = []
        self._sources: list[int] = []
        self._starts = [0]

    def prose(self) -> str:
        return "".join(self._texts)

    def add(self, text: str, source: int, protect: bool = False) -> None:
        """Append text that stands at `source`. Unless it is protected, it must stand there as it is."""
        start = self._starts[-1]
        if protect:
            self.protect.append((start, start + len(text)))
        self._texts.append(text)
        self._sources.append(source)
        self._starts.append(start + len(text))

    def seam(self) -> None:
        """Note that the formatting changes here."""
        self.seams.append(self._starts[-1])

    def paragraph(self) -> None:
        if self._texts and self._texts[-1] != "\n\n":
            self.add("\n\n", 0, protect=True)

    def in_source(self, change: Change) -> Iterator[Change]:
        """A change as changes to the pieces that it spans.

        The last piece keeps one letter, so that no piece comes to begin or end with a space.
        """
        first, last = (bisect_right(self._starts, at) - 1 for at in (change.start, change.end - 1))
        new = [change.new] if first == last else [change.new[:-1], *[""] * (last - first - 1), change.new[-1]]
        for piece, text in enumerate(new, first):
            start, end = max(change.start, self._starts[piece]), min(change.end, self._starts[piece + 1])
            shift = self._sources[piece] - self._starts[piece]
            old = change.old[start - change.start : end - change.start]
            yield replace(change, start=start + shift, end=end + shift, old=old, new=text)
