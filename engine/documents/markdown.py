"""Markdown. The guards know the usual inline code, links and tags, so this finds blocks and rarer syntax."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from engine.documents.layout import TextFile
from engine.files import File

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[^\S\n]*\n.*?^(?:\1|\.\.\.)[^\S\n]*$", re.DOTALL | re.MULTILINE)
_SYNTAX = re.compile(
    r"(?<!`)(``++).*?(?<!`)\1(?!`)"  # code that holds a backtick
    r"|(?<![\w:]):[\w+-]++:"  # an emoji's name
    r"|^[^\S\n]*+(?::::|!!!|\?\?\?).*"  # the opening of a container or an admonition
    r"|<(a|kbd|q|samp)\b[^<>]*+>[^<]*+</\2>"
    r"|\{% *+(highlight|raw)\b(?s:.*?)(?:end\3|\Z)",  # Jekyll's code blocks
    re.MULTILINE,
)


def open_markdown(file: File) -> TextFile:
    original = file.text()
    source = re.sub(r"\r(?!\n)", "\n", original)
    front = found.end() if (found := _FRONT_MATTER.match(source)) else 0
    prose = bytearray(len(source))
    for start, end in _prose(source, front):
        prose[start:end] = b"\1" * (end - start)
    protect = [found.span() for found in re.finditer(b"\0+", prose)]
    # Code and settings are blanked, so that their quotation marks and their language do not count.
    blanked = re.sub(r"(?s).", lambda found: found[0] if prose[found.start()] else "\n", source)
    protect += [found.span() for found in _SYNTAX.finditer(blanked)]
    document = TextFile(file, blanked, protect)
    document.original = original
    return document


def _prose(source: str, start: int) -> Iterator[tuple[int, int]]:
    """The lines of paragraphs, headings, list items and table cells, outside block quotes."""
    ends = (found.end() for found in re.compile("\n").finditer(source, start))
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
