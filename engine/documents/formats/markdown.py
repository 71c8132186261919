"""Markdown, by markdown-it. Its inline tokens have no offsets, so they are matched against the source."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token

from engine.documents.formats import html
from engine.documents.layout import Layout, Role, SourcePiece
from engine.files import File

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[^\S\n]*\n.*?^(?:\1|\.\.\.)[^\S\n]*$", re.DOTALL | re.MULTILINE)
_EXTENSIONS = re.compile(
    r"(?<![\w:]):[\w+-]++:"  # an emoji's name
    r"|\[\^[^\[\]\s]++\]:?|\[[ xX]\]"  # a footnote's mark, or a task's box
    r"|^[^\S\n]*+(?::::|!!!|\?\?\?).*"  # the opening of a container or an admonition
    r"|^(?:import .*['\"];?|export (?:const|let|var|function|default|\{).*)\r?$(?:\n.*\S.*)*"  # MDX
    r"|\{% *+(highlight|raw)\b(?s:.*?)(?:end\1|\Z)"  # Jekyll's code blocks
    r"|\{%[^{}\n]*+\}|\{\{[^{}\n]*+\}\}",  # a template's tag
    re.MULTILINE,
)
"""What site generators add to Markdown. It counts as code."""
_LINE_END = re.compile(r"[ \t]*+\\?\r?\n[ \t>]*+")
_TARGET = r"""\](?:\((?:[^()\\"]|\\.|"[^"]*+"|\([^()]*+\))*+\)|\[[^\[\]]*+\])?"""
_LINK_END = re.compile(_TARGET)
_IMAGE = re.compile(rf"!\[(?:[^\[\]\\]|\\.|\[[^\[\]]*+\])*+{_TARGET}")
_AUTOLINK = re.compile(r"<[^<>]*+>")
_TAG_NAME = re.compile(r"</?(\w*)")

_Found = list[tuple[SourcePiece, Role]]


def read(file: File, layout: Layout) -> None:
    source = re.sub(r"\r(?!\n)", "\n", layout.load(file, "markdown")).replace("\0", "\ufffd")
    front = found.end() if (found := _FRONT_MATTER.match(source)) else 0
    lines = [front, *(found.end() for found in re.compile("\n").finditer(source, front)), len(source)]
    is_code = bytearray(len(source))
    for found in _EXTENSIONS.finditer(source):
        is_code[found.start() : found.end()] = b"\1" * len(found[0])
    has_anchors = "](#" in source  # A heading's words are then its address.

    parser = MarkdownIt().enable(["table", "strikethrough"]).disable("text_join")
    quotes, done, previous = 0, front, ""
    for token in parser.parse(source[front:]):
        quotes += token.nesting if token.tag == "blockquote" else 0
        if token.map and token.type in ("inline", "html_block") and token.content:
            start, end = max(lines[token.map[0]], done), lines[token.map[1]]
            if token.type == "html_block":
                html.read_part(layout, start, done := end, role="quoted")
            else:
                role: Role = "quoted" if quotes or (has_anchors and previous == "heading_open") else "prose"
                if pieces := _inline(source, start, end, token, role):
                    _add(layout, pieces, is_code)
                    layout.end_paragraph(done := pieces[-1][0].end)
                else:
                    layout.remark("Some lines with unusual Markdown were left as they are.")
        previous = token.type


def _add(layout: Layout, pieces: _Found, is_code: bytearray) -> None:
    for piece, role in pieces:
        if piece.kind == "break":
            layout.add_break(piece.start, piece.end, piece.text)
        elif piece.kind != "text":
            layout.pieces.append(piece)
        elif len(piece.text) != piece.end - piece.start:
            layout.add(piece.start, piece.end, role, piece.text)
        else:
            at = 0
            for code, stretch in groupby(is_code[piece.start : piece.end]):
                start, at = at, at + len(list(stretch))
                layout.add(
                    piece.start + start, piece.start + at, "code" if code else role, piece.text[start:at]
                )


def _inline(source: str, start: int, end: int, block: Token, role: Role) -> _Found:
    """The pieces of a paragraph, heading or cell, or none if its tokens cannot be found in the source."""
    first_line = block.content.partition("\n")[0].partition("|")[0].strip()
    at = source.find(first_line, start, end)
    try:
        return list(_pieces(source, at, end, block.children or (), role)) if at >= 0 else []
    except LookupError:
        return []


def _pieces(
    source: str, at: int, end: int, tokens: Sequence[Token], role: Role
) -> Iterator[tuple[SourcePiece, Role]]:
    roles, autolink = [role], False
    for token in tokens:
        if autolink or (token.type == "text" and not token.content):
            autolink &= token.type != "link_close"
            continue
        found = re.compile(_pattern(token)).match(source, at, end) if token.type != "text" else None
        if not (found or (token.type == "text" and source.startswith(token.content, at))):
            raise LookupError
        start, at = at, found.end() if found else at + len(token.content)
        written, name = source[start:at], _element(token)
        autolink = token.markup == "autolink"
        if token.type == "code_inline" or autolink:
            yield SourcePiece("text", start, at, written), "code"
        elif token.type in ("text", "text_special"):
            shown = token.content if token.info == "entity" else written
            yield SourcePiece("text", start, at, shown), roles[-1]
        elif token.type == "softbreak":
            yield SourcePiece("text", start, at, " "), roles[-1]
        elif token.type == "hardbreak":
            yield SourcePiece("break", start, at, "\n"), roles[-1]
        elif name and (token.nesting < 0 or written.startswith("</")):
            yield SourcePiece("close", start, at, name), role
            roles = roles[:-1] or roles
        elif name:
            yield SourcePiece("open", start, at, name, f"link at {start}" if name == "a" else written), role
            roles.append("code" if name in html.CODE else "quoted" if name in html.QUOTED else roles[-1])


def _element(token: Token) -> str:
    """The HTML name of the inline element that a token opens or closes, if it does."""
    name = _TAG_NAME.findall(token.content)[0].lower() if token.type == "html_inline" else token.tag
    return name if name in html.INLINE - html.VOID and not token.content.endswith("/>") else ""


def _pattern(token: Token) -> str | re.Pattern[str]:
    """What a token other than plain text looks like in the source."""
    if token.markup == "autolink":
        return _AUTOLINK
    if token.type == "code_inline":
        return rf"(?s){token.markup}.+?(?<!`){token.markup}(?!`)"
    if token.type == "html_inline":
        return r"\s+".join(map(re.escape, token.content.split()))
    known = {"softbreak": _LINE_END, "hardbreak": _LINE_END, "link_close": _LINK_END, "image": _IMAGE}
    return known.get(token.type) or (r"\[" if token.type == "link_open" else re.escape(token.markup))
