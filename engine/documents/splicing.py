"""Changes to the prose, as changes to the markup that it was read from.

The source is cut into atoms, each inside a stack of inline elements. Between two atoms there is nothing but
the tags that close one stack and open the next. So any sequence of atoms can be written as well-formed
markup, and one that no edit touched comes out as it was.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import escape
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple, Protocol

from engine.documents.edits import Change
from engine.documents.formatting import Formatting, Replacement, Run, Span
from engine.documents.layout import Layout, SourcePiece
from engine.documents.lines import without_empty_lines

MAX_DEPTH, MAX_TAG_LENGTH = 16, 2000
"""Edits copy tags, so they ignore an element that is nested deeper or opens with a longer tag."""


class Element(NamedTuple):
    name: str
    opening: str
    closing: str
    format: str = ""
    at: int = -1
    """Where it opens in the source, which tells it from others of its kind."""


Stack = tuple[Element, ...]


class Atom(NamedTuple):
    kind: str
    """A piece's kind, or `markup` for what lies between pieces."""
    start: int
    end: int
    text: str
    stack: Stack


class Item(NamedTuple):
    """Source to write, and the elements to write it in."""

    source: str
    stack: Stack
    new: bool = False


class Tracker(Protocol):
    """Records an edit in the document instead of making it."""

    def deleted(self, item: Item) -> Item: ...

    def inserted(self, item: Item) -> Item: ...


class Splicer:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._prose = layout.prose()
        self._atoms = atoms = list(_atoms(layout))
        self._starts = list(accumulate((len(atom.text) for atom in atoms), initial=0))
        self._breaks = [index for index, atom in enumerate(atoms) if atom.text and atom.kind != "text"]
        self._is_ascii = layout.source.isascii()
        self.runs = list(self._runs())
        self._formatting = Formatting(self._prose, self.runs)

    def splice(self, changes: Sequence[Change], tracker: Tracker | None = None) -> list[Change]:
        changes = [part for change in changes for part in self._around_breaks(change)]
        if self._layout.syntax == "subtitles":
            changes = without_empty_lines(self._prose, self._lines, changes)
        edits = self._formatting.edits(changes)
        if self._layout.syntax == "markdown":
            edits = self._with_spaces(edits)
        spliced = (self._rewrite(edit, tracker) for edit in _merged(edits))
        return [change for change in _joined(spliced) if change.old != change.new]

    @cached_property
    def _lines(self) -> list[Span]:
        """The stretches of prose between breaks."""
        edges = [
            0,
            *(self._starts[index + side] for index in self._breaks for side in (0, 1)),
            len(self._prose),
        ]
        return list(zip(edges[::2], edges[1::2], strict=True))

    @cached_property
    def _markdown_signs(self) -> re.Pattern[str]:
        """Those that new text must escape. One that the prose has stands in code or an escape that moves."""
        return re.compile(
            "|".join(re.escape(sign) for sign in "*_`[]<|~" if sign not in self._prose) or "(?!)"
        )

    def _runs(self) -> Iterator[Run]:
        runs = (
            Run(start, None if atom.kind == "paragraph" else tuple(e.format for e in atom.stack if e.format))
            for start, atom in zip(self._starts, self._atoms, strict=False)
            if atom.text and atom.kind != "break"
        )
        return (next(alike) for _, alike in groupby(runs, key=lambda run: run.format))

    def _atom_at(self, offset: int) -> int:
        """The atom that shows the prose's character at `offset`."""
        return bisect_right(self._starts, offset) - 1

    def _around_breaks(self, change: Change) -> Iterator[Change]:
        """A change in parts that leave its breaks alone. Each break stands for the nearest new space."""
        start, new = change.start, change.new
        first, last = (bisect_left(self._breaks, self._atom_at(at)) for at in (start, change.end))
        for index in self._breaks[first:last] if change.old else ():
            low, high = max(self._starts[index], start), self._starts[index + 1]
            aim = len(new) * (low - start) / (change.end - start)
            spaces = [found.span() for found in re.finditer(r"\s+", new)]
            cut, resume = min(spaces, key=lambda span: abs(span[0] - aim), default=(len(new), len(new)))
            yield Change(start, low, self._prose[start:low], new[:cut])
            start, new = min(high, change.end), new[resume:]
        yield Change(start, change.end, self._prose[start : change.end], new)

    def _with_spaces(self, edits: list[Replacement]) -> list[Replacement]:
        """Take in the space on each side of an edit. It may have to move, since `**a **` is not bold."""
        widened: list[Replacement] = []
        limits = [*(edit.start for edit in edits[1:]), len(self._prose)]
        for (start, end, fragments), limit in zip(edits, limits, strict=False):
            if start > (widened[-1].end if widened else 0) and self._is_space(start - 1):
                start, fragments = start - 1, [("", start - 1), *fragments]
            if end < limit and self._is_space(end):
                end, fragments = end + 1, [*fragments, ("", end)]
            widened.append(Replacement(start, end, fragments))
        return widened

    def _is_space(self, offset: int) -> bool:
        return self._prose[offset] == " " and self._atoms[self._atom_at(offset)].kind == "text"

    def _rewrite(self, edit: Replacement, tracker: Tracker | None) -> Change:
        """Write anew all the source between the character before an edit and the one after it."""
        first, last = self._reach(edit)
        start, before = self._edge(first, edit.start, -1)
        end, after = self._edge(last, edit.end, 1)
        inserted = [self._item(text, model) for text, model in edit.fragments]
        deleted: list[Item] = []
        kept: list[Item] = []
        for atom in self._atoms[first : last + 1]:
            if source := self._layout.source[max(atom.start, start) : min(atom.end, end)]:
                (deleted if atom.kind == "text" else kept).append(Item(source, atom.stack))
        if tracker:
            inserted = [*map(tracker.deleted, deleted), *map(tracker.inserted, inserted)]
        items = [Item("", before), *inserted, *kept, Item("", after)]
        if self._layout.syntax == "markdown":
            items = _spaces_outside(items)
        return _trimmed(start, self._layout.source[start:end], list(_written(items)))

    def _reach(self, edit: Replacement) -> tuple[int, int]:
        """The first and last atom that an edit cuts into. For an insertion between atoms, an empty range."""
        if edit.start < edit.end:
            return self._atom_at(edit.start), self._atom_at(edit.end - 1)
        following = self._atom_at(edit.start)
        if following < len(self._atoms) and self._starts[following] < edit.start:
            return following, following
        preceding = self._atom_at(edit.start - 1)
        if edit.start and self._atoms[preceding].kind == "text":
            return preceding + 1, preceding
        following = min(following, len(self._atoms) - 1)
        return following, following - 1

    def _edge(self, index: int, offset: int, side: int) -> tuple[int, Stack]:
        """Where the source that stays ends (`side` is -1) or resumes (1), and the elements open there."""
        atom, inside = self._atoms[index], offset - self._starts[index]
        if 0 < inside < len(atom.text):
            literal = atom.end - atom.start == len(atom.text)
            return (atom.start + inside if literal else atom.end), atom.stack
        beside = self._atoms[index + side]
        return (beside.start if side > 0 else beside.end), beside.stack

    def _item(self, text: str, model: int) -> Item:
        index = self._atom_at(model)
        atom = self._atoms[index]
        if not text:  # A space that `_with_spaces` took in. It may be a line's end.
            return Item(" " if len(atom.text) > 1 else self._layout.source[atom.start : atom.end], atom.stack)
        while index and self._atoms[index].kind != "text":
            index -= 1
        stack = self._atoms[index].stack
        if self._layout.syntax == "word" and stack and stack[-1].name == "r":  # A hyphen that is an element.
            prefix = stack[-1].closing[2:].rpartition("r")[0]
            stack += (Element("t", f"<{prefix}t>", f"</{prefix}t>"),)
        return Item(self._escaped(text, stack), stack, new=True)

    def _escaped(self, text: str, stack: Stack) -> str:
        if self._layout.syntax == "table":
            return text.replace('"', '""') if stack else text
        if self._layout.syntax == "markdown":
            return self._markdown_signs.sub(r"\\\g<0>", text)
        if self._layout.syntax == "subtitles":
            text = re.sub(r"[\r\n]+", " ", text)
            return escape(text, quote=False) if self._layout.source.startswith("WEBVTT") else text
        text = escape(text, quote=False)
        return text.encode("ascii", "xmlcharrefreplace").decode() if self._is_ascii else text


def _atoms(layout: Layout) -> Iterator[Atom]:
    """All of the source but the tags of its elements. The first and the last atom are empty."""
    source, closers = layout.source, _closers(layout.pieces)
    closing = set(closers.values())
    stack: Stack = ()
    done = 0
    yield Atom("markup", 0, 0, "", ())
    for index, piece in enumerate(layout.pieces):
        if piece.kind in ("open", "close") and index not in closers and index not in closing:
            continue
        if done < piece.start:
            yield Atom("markup", done, piece.start, "", stack)
        done = piece.end
        if piece.kind == "open":
            end = layout.pieces[closers[index]]
            tags = source[piece.start : piece.end], source[end.start : end.end]
            stack += (Element(piece.text, *tags, piece.format, piece.start),)
        elif piece.kind == "close":
            stack = stack[:-1]
        else:
            yield Atom(piece.kind, piece.start, piece.end, piece.text, stack)
    yield Atom("markup", done, len(source), "", ())
    yield Atom("markup", len(source), len(source), "", ())


def _closers(pieces: Sequence[SourcePiece]) -> dict[int, int]:
    """For each element that holds text and nests properly within a paragraph: its end, by its start."""
    closers = {}
    opened: list[int] = []
    last_text = -1
    for index, piece in enumerate(pieces):
        if piece.kind == "open":
            opened.append(index)
        elif piece.kind == "close" and opened and pieces[opened[-1]].text == piece.text:
            start = opened.pop()
            # A citation's field is often long, but it is never split.
            is_field = piece.text in ("field", "sdt")
            is_short = is_field or pieces[start].end - pieces[start].start <= MAX_TAG_LENGTH
            if start < last_text and len(opened) < MAX_DEPTH and is_short:
                closers[start] = index
        elif piece.kind in ("close", "paragraph"):
            opened.clear()
        else:
            last_text = index
    return closers


def _merged(edits: Sequence[Replacement]) -> list[Replacement]:
    """Edits that touch are made as one, so that each has unchanged text on both sides."""
    merged: list[Replacement] = []
    for edit in edits:
        if merged and merged[-1].end == edit.start:
            merged[-1].fragments.extend(edit.fragments)
            merged[-1] = merged[-1]._replace(end=edit.end)
        elif edit.fragments or edit.start < edit.end:
            merged.append(edit)
    return merged


def _joined(changes: Iterator[Change]) -> list[Change]:
    joined: list[Change] = []
    for change in changes:
        if joined and joined[-1].end == change.start:
            last = joined.pop()
            change = Change(last.start, change.end, last.old + change.old, last.new + change.new)
        joined.append(change)
    return joined


def _shared(first: Stack, second: Stack) -> Stack:
    differing = (depth for depth, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1])
    return first[: next(differing, min(len(first), len(second)))]


def _spaces_outside(items: list[Item]) -> list[Item]:
    """White space belongs only to the elements that hold the words on both its sides."""
    words = [index for index, item in enumerate(items) if not item.source.isspace()]
    for left, right in pairwise(words):
        stack = _shared(items[left].stack, items[right].stack)
        items[left + 1 : right] = [item._replace(stack=stack) for item in items[left + 1 : right]]
    return items


def _written(items: Sequence[Item]) -> Iterator[tuple[str, bool]]:
    """Tags and text, each with whether it is new."""
    for before, item in pairwise(items):
        depth = len(_shared(before.stack, item.stack))
        yield from ((element.closing, False) for element in reversed(before.stack[depth:]))
        yield from ((element.opening, False) for element in item.stack[depth:])
        yield item.source, item.new


def _trimmed(start: int, old: str, parts: list[tuple[str, bool]]) -> Change:
    """A change without the tags and spaces at its ends that stay as they were."""
    first, last = 0, len(parts)
    while first < last and not parts[first][1] and old.startswith(parts[first][0]):
        start, old = start + len(parts[first][0]), old.removeprefix(parts[first][0])
        first += 1
    while first < last and not parts[last - 1][1] and old.endswith(parts[last - 1][0]):
        old = old.removesuffix(parts[last - 1][0])
        last -= 1
    return Change(start, start + len(old), old, "".join(text for text, _ in parts[first:last]))
