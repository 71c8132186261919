"""What a job works on: prose to read, and a way to put changes to it back where it came from."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from engine.documents.edits import Change, apply, apply_within, difference
from engine.documents.layout import Layout
from engine.errors import InputError
from engine.files import File

Spans = Sequence[tuple[int, int]]

NO_TRACKING = "Only a .docx file can come back with tracked changes. Ask for `diff` instead."
LINK_ELEMENTS = ("a", "hyperlink", "field")


class Document:
    """Text that is its own prose.

    Args:
        protect: Spans whose words must not be reworded. They may move whole.
        seams: Offsets at which the formatting changes.
    """

    can_track = False
    """Whether `save` can record the changes for a reader to accept or reject."""
    is_plain = True
    """Whether a change may join lines or begin a paragraph. In markup, breaks stay where they are."""

    def __init__(self, prose: str, protect: Spans = (), seams: Sequence[int] = ()) -> None:
        self.prose = prose
        self.original = prose
        """What the user is shown, and what the offsets of located changes count."""
        self.protect = protect
        self.code: Spans = ()
        """The protected spans that are not English at all."""
        self.seams = seams
        self.links: Spans = ()
        """The words that carry a link or a field, in order and apart."""
        self.note = ""

    def links_in(self, start: int, end: int) -> Spans:
        """The links that begin in a span of the prose, cut off at its end."""
        found = self.links[bisect_left(self.links, (start,)) : bisect_left(self.links, (end,))]
        return [(first, min(last, end)) for first, last in found]

    def reworded(self, start: int, end: int, words: str) -> list[Change]:
        """The changes that put `words` in place of a span. None touches a link whose words are kept."""
        changes = []
        for first, last in self.links_in(start, end):
            if found := re.search(rf"(?<!\w){re.escape(self.prose[first:last])}(?!\w)", words):
                changes += difference(self.prose[start:first], words[: found.start()], start)
                start, words = last, words[found.end() :]
        return changes + difference(self.prose[start:end], words, start)

    def locate_all(self, changes: Sequence[Change]) -> list[Change]:
        """Changes to the prose, in order and apart, as changes to the original. Their number may differ."""
        return list(changes)

    def locate(self, change: Change) -> Change:
        """One change to the prose, as one change to the original."""
        located = self.locate_all([change])
        if not located:
            return Change(0, 0, "", "")
        start, end = located[0].start, located[-1].end
        return Change(start, end, self.original[start:end], apply_within(self.original, start, end, located))

    def save(self, changes: Sequence[Change], tracked: bool = False) -> File | None:
        """The file after changes to the prose, if there was a file."""
        if tracked:
            raise InputError(NO_TRACKING)
        return None


class FileDocument(Document):
    def __init__(self, file: File, layout: Layout) -> None:
        from engine.documents.splicing import Splicer

        self._file, self._layout = file, layout
        self._splicer = None if layout.syntax == "plain" else Splicer(layout)
        seams = [run.start for run in self._splicer.runs] if self._splicer else []
        prose = layout.prose()
        super().__init__(prose.rstrip("\n") if self._splicer else prose, layout.quoted + layout.code, seams)
        self.original = self.prose if layout.parts else layout.source
        self.code = layout.code
        self.links = list(_links(layout))
        self.note = " ".join(layout.notes)
        self.is_plain = not self._splicer
        self.can_track = layout.syntax == "word"

    def locate_all(self, changes: Sequence[Change]) -> list[Change]:
        return list(changes) if self._layout.parts else self._in_source(changes)

    def save(self, changes: Sequence[Change], tracked: bool = False) -> File:
        from engine.documents.formats import docx, package
        from engine.documents.formats.revisions import Revisions

        if tracked and not self.can_track:
            raise InputError(NO_TRACKING)
        layout, name = self._layout, self._file.name
        if self._splicer and layout.syntax == "word":
            revisions = Revisions(layout.source)
            edited = package.edited_parts(
                layout, self._splicer.splice(changes, revisions if tracked else None)
            )
            finished = {part: revisions.numbered(docx.with_spaces_kept(xml)) for part, xml in edited.items()}
            return package.repack(self._file, finished)
        if layout.parts:
            return package.repack(self._file, package.edited_parts(layout, self._in_source(changes)))
        text = apply(layout.source, self._in_source(changes))
        if layout.extracted:
            return File(name=f"{PurePath(name).stem}.txt", data=text.encode(errors="replace"))
        try:
            return File(name=name, data=text.encode(layout.encoding))
        except UnicodeEncodeError:  # A new character that the file's code page lacks.
            return File(name=name, data=text.encode("utf-8-sig", errors="replace"))

    def _in_source(self, changes: Sequence[Change]) -> list[Change]:
        from engine.documents.formats import subtitles, table

        if not self._splicer:
            return list(changes)
        spliced = self._splicer.splice(changes)
        if self._layout.syntax == "table":
            return table.as_cells(self._layout, spliced)
        return subtitles.with_echoes(self._layout, spliced) if self._layout.echoes else spliced


def _links(layout: Layout) -> Iterator[tuple[int, int]]:
    at = start = 0
    for piece in layout.pieces:
        if piece.kind not in ("open", "close"):
            at += len(piece.text)
        elif piece.text.rpartition(":")[2] in LINK_ELEMENTS:
            if piece.kind == "close" and start < at:
                yield start, at
            start = at
