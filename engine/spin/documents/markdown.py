"""Markdown. The guards know its inline code, links and tags, so only blocks are found here."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from engine.files import File
from engine.spin.documents.layout import TextFile

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[^\S\n]*\n.*?^(?:\1|\.\.\.)[^\S\n]*$", re.DOTALL | re.MULTILINE)


def open_markdown(file: File) -> TextFile:
    source = file.text()
    front = found.end() if (found := _FRONT_MATTER.match(source)) else 0
    prose = bytearray(len(source))
    for start, end in _prose(source, front):
        prose[start:end] = b"\1" * (end - start)
    protect = [found.span() for found in re.finditer(b"\0+", prose)]
    # Code and settings are blanked, so that their quotation marks and their language do not count.
    blanked = re.sub(r"(?s).", lambda found: found[0] if prose[found.start()] else "\n", source)
    document = TextFile(file, blanked, protect)
    document.original = source
    return document


def _prose(source: str, start: int) -> Iterator[tuple[int, int]]:
    """The lines of paragraphs, headings, list items and table cells, outside block quotes."""
    ends = (found.end() for found in re.compile(r"\r\n?|\n").finditer(source, start))
    lines = [start, *ends, len(source)]
    has_anchors = "](#" in source  # A heading's words are then its address.
    quoted, previous = 0, ""
    for token in MarkdownIt().enable("table").disable("inline").parse(source[start:]):
        quoted += token.nesting if token.tag == "blockquote" else 0
        if (
            token.type == "inline"
            and token.map
            and not (quoted or (has_anchors and previous == "heading_open"))
        ):
            yield lines[token.map[0]], lines[token.map[1]]
        previous = token.type
