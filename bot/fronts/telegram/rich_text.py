"""Rich messages (Bot API 10.3) to and from text with marks. The library has no types for them yet."""

import html
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from bot.contract.reply import Mark, MarkKind

MAX_LENGTH = 32_768
MAX_BLOCKS = 500

_KINDS: dict[str, MarkKind] = {
    "bold": "bold",
    "heading": "bold",
    "italic": "italic",
    "underline": "underline",
    "strikethrough": "strikethrough",
    "spoiler": "spoiler",
    "code": "code",
    "mathematical_expression": "code",
    "pre": "pre",
    "blockquote": "quote",
    "expandable_blockquote": "quote",
    "pullquote": "quote",
    "url": "link",
}
_TAGS: dict[MarkKind, str] = {
    "bold": "b",
    "italic": "i",
    "underline": "u",
    "strikethrough": "s",
    "spoiler": "tg-spoiler",
    "code": "code",
    "link": "a",
}
_FRAGILE_SPACE = re.compile(r"[\t\r\f\v]|  | \n|\n |\n\n\n")
"""White space that HTML would collapse."""


def read_rich(message: dict[str, Any]) -> tuple[str, list[Mark]]:
    """A `RichMessage` in reading order: a blank line between blocks, and a line for each item or row."""
    reader = _Reader()
    reader.blocks(message.get("blocks", ()), "\n\n")
    return "".join(reader.parts), reader.marks


class _Reader:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.marks: list[Mark] = []
        self._length = 0
        self._gap = ""
        """What goes before the next text, if any comes."""

    def blocks(self, blocks: Iterable[Any], gap: str) -> None:
        started = self._length
        for block in blocks:
            if self._length > started:
                self._gap = gap
            self._node(block)
        if self._length > started:
            self._gap = ""

    def _node(self, node: Any) -> None:
        if isinstance(node, str):
            self._write(node)
        elif isinstance(node, list):
            for child in node:
                self._node(child)
        elif isinstance(node, dict):
            start = self._length + len(self._gap)
            self._children(node)
            if (kind := _KINDS.get(node.get("type", ""))) and self._length > start:
                value = node.get("url") or node.get("language") or ""
                self.marks.append(Mark(start=start, end=self._length, kind=kind, value=value))

    def _children(self, node: dict[str, Any]) -> None:
        """Goes by fields rather than types, so that a type added later still gives its text."""
        if "label" in node:
            self._write(f"{node['label']} ")
            self.blocks(node.get("blocks", ()), "\n")
        elif "items" in node:
            self.blocks(node["items"], "\n")
        elif "buttons" in node:
            self._node({"row": node["buttons"]})
        elif "cells" in node:
            self.blocks([*({"row": row} for row in node["cells"]), node.get("caption")], "\n")
        elif "row" in node:
            self._node([part for cell in node["row"] for part in (" | ", cell)][1:])
        else:
            own = (
                node.get("text")
                or node.get("expression")
                or node.get("alternative_text")
                or node.get("button")
            )
            inner = node.get("blocks", ())
            self.blocks([node.get("summary"), own, *inner, node.get("caption"), node.get("credit")], "\n\n")

    def _write(self, text: str) -> None:
        if text:
            self.parts += [self._gap, text]
            self._length += len(self._gap) + len(text)
            self._gap = ""


def write_rich(text: str, marks: Sequence[Mark]) -> str | None:
    """The `html` of an `InputRichMessage`, or None if one could not show exactly this."""
    fits = len(text) <= MAX_LENGTH and text.count("\n\n") < MAX_BLOCKS
    if not fits or _FRAGILE_SPACE.search(text.strip()) or any(mark.kind not in _TAGS for mark in marks):
        return None
    ends = (min(max(at, 0), len(text)) for mark in marks for at in (mark.start, mark.end))
    breaks = (at for gap in re.finditer("\n\n", text) for at in gap.span())
    waiting = sorted(marks, key=lambda mark: -mark.start)
    parts: list[str] = []
    over: list[Mark] = []
    # Marks may overlap and cross paragraphs, and tags may not, so each run gets its own tags.
    for start, end in pairwise(sorted({0, len(text), *ends, *breaks})):
        while waiting and waiting[-1].start <= start:
            over.append(waiting.pop())
        over = [mark for mark in over if mark.end > start]
        run = html.escape(text[start:end], quote=False)
        parts.append(_tagged(run, over) if run.strip("\n") else run)
    paragraphs = "".join(parts).strip("\n").split("\n\n")
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs).replace("\n", "<br>")


def _tagged(run: str, marks: Sequence[Mark]) -> str:
    for mark in marks:
        address = f' href="{html.escape(mark.value)}"' if mark.kind == "link" else ""
        run = f"<{_TAGS[mark.kind]}{address}>{run}</{_TAGS[mark.kind]}>"
    return run
