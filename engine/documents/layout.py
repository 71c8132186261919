"""The link between a file's source and the prose that is read from it."""

import re
from dataclasses import dataclass, field
from html import unescape
from typing import Literal, NamedTuple

from engine.errors import TooLargeError
from engine.files import File, decode, encoding_of

Syntax = Literal["plain", "table", "markdown", "subtitles", "markup", "word"]
Role = Literal["prose", "quoted", "code"]
"""Quoted words (a quotation, a link, a field) are never reworded. Code is no English at all."""

HIDDEN, DELETED = "Hidden text was not read.", "Text that is marked as deleted was not read."

_NOT_LITERAL = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|\w{1,32});|[ \t\r\n]{2,}|[\t\r\n\u00ad]")
_RAISED = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")


def raised(text: str) -> str:
    """A superscript as plain text shows it, so that 1887 with the footnote mark 2 is not 18872."""
    return text if any(map(str.isalpha, text)) else text.translate(_RAISED)


class SourcePiece(NamedTuple):
    """A stretch of the source. Whatever lies between two pieces is markup that no edit touches.

    A `text` may be edited. A `break` (a tab, a line's or a cue's end) and a `paragraph` show as white space
    and always stay. `open` and `close` are the two ends of an inline element, such as a link or a run.
    """

    kind: Literal["text", "break", "paragraph", "open", "close"]
    start: int
    end: int
    text: str = ""
    """What a reader sees; for an element, its name."""
    format: str = ""
    """The formatting that an element gives its text. It is equal for elements that look alike."""


class Part(NamedTuple):
    name: str
    encoding: str
    start: int
    end: int


@dataclass(slots=True)
class Layout:
    """A reader fills this in, in the source's order."""

    name: str
    max_prose: int | None = None
    """The most characters of prose, and the most pieces."""
    syntax: Syntax = "plain"
    source: str = ""
    encoding: str = "utf-8"
    parts: list[Part] = field(default_factory=list)
    """For a zipped format, the members that make up `source`."""
    pieces: list[SourcePiece] = field(default_factory=list)
    length: int = 0
    """Of the prose so far."""
    quoted: list[tuple[int, int]] = field(default_factory=list)
    code: list[tuple[int, int]] = field(default_factory=list)
    echoes: list[tuple[int, int, int, int]] = field(default_factory=list)
    """Where a subtitle's line starts and ends in the source, and where it does when it is shown again."""
    delimiter: str = ""
    """Of a table's cells."""
    extracted: bool = False
    """Whether `source` is only the file's text, so that the file itself cannot be written back."""
    notes: list[str] = field(default_factory=list)
    """What the user should know was left out."""
    in_paragraph: bool = False

    def load(self, file: File, syntax: Syntax) -> str:
        """Take a text file as the source."""
        self.syntax, self.encoding = syntax, encoding_of(file.data, file.name)
        self.source = decode(file.data, file.name, self.encoding)
        return self.source

    def extract(self, text: str) -> None:
        self.source, self.extracted = text.replace("\uf0b7", "•"), True  # The Symbol font's bullet.
        self.add(0, len(text))

    def remark(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def prose(self) -> str:
        return "".join(piece.text for piece in self.pieces if piece.kind not in ("open", "close"))

    def add(self, start: int, end: int, role: Role = "prose", text: str | None = None) -> None:
        """Append the source from `start` to `end`, which reads as `text` if that is given."""
        if text := self.source[start:end] if text is None else text:
            self._show(SourcePiece("text", start, end, text), role)

    def add_escaped(self, start: int, end: int, role: Role = "prose", is_raised: bool = False) -> None:
        """The same for HTML or XML, in which references stand for characters and white space collapses.

        A soft hyphen counts as markup, so that its word is read whole.
        """
        if is_raised and not _NOT_LITERAL.search(self.source, start, end):
            self.add(start, end, role, raised(self.source[start:end]))
            return
        for found in _NOT_LITERAL.finditer(self.source, start, end):
            self.add(start, found.start(), role)
            if self.in_paragraph or not found[0].isspace():
                text = " " if found[0].isspace() else unescape(found[0]).replace("\u00ad", "")
                self.add(*found.span(), role, text)
            start = found.end()
        self.add(start, end, role)

    def add_break(self, start: int, end: int, text: str) -> None:
        if self.in_paragraph:
            self._show(SourcePiece("break", start, end, text), "prose")

    def end_paragraph(self, at: int) -> None:
        if self.in_paragraph:
            self._show(SourcePiece("paragraph", at, at, "\n\n"), "quoted")
        elif self.pieces and self.pieces[-1].kind != "paragraph":
            self.pieces.append(SourcePiece("paragraph", at, at))
        self.in_paragraph = False

    def open(self, start: int, end: int, name: str, format: str = "") -> None:
        self._append(SourcePiece("open", start, end, name, format))

    def close(self, start: int, end: int, name: str) -> None:
        if self.pieces and self.pieces[-1].kind != "paragraph":
            self._append(SourcePiece("close", start, end, name))

    def _append(self, piece: SourcePiece) -> None:
        if self.max_prose and len(self.pieces) > self.max_prose:
            raise TooLargeError(f"{self.name} has too much markup. Save it in a simpler form, or split it.")
        self.pieces.append(piece)

    def _show(self, piece: SourcePiece, role: Role) -> None:
        start, self.length = self.length, self.length + len(piece.text)
        if self.max_prose and self.length > self.max_prose:
            raise TooLargeError(
                f"{self.name} has too many characters of text: the limit is {self.max_prose:,}. "
                "Send it in parts."
            )
        self.pieces.append(piece)
        self.in_paragraph = True
        if role != "prose":
            spans = self.code if role == "code" else self.quoted
            if spans and spans[-1][1] == start:
                start = spans.pop()[0]
            spans.append((start, self.length))
