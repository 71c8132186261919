"""CSV tables. Each cell of the text column is a paragraph; without one, each cell that holds a phrase."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from engine.documents.edits import Change, apply
from engine.documents.layout import Layout
from engine.errors import InputError
from engine.files import File

TEXT_HEADINGS = ("text", "content", "body", "message", "article", "tweet", "review", "comment", "sentence")
DELIMITERS = ",;\t|"
HEAD_LINES = 30
"""How far down the headings may stand, below a title or notes."""
MIN_WORDS = 4

_Row = list[re.Match[str]]


def read(file: File, layout: Layout) -> None:
    source = layout.load(file, "table")
    layout.delimiter = max(DELIMITERS, key=lambda delimiter: _evenness(source, delimiter))
    head = [[_heading(cell) for cell in row] for row in islice(_rows(source, layout.delimiter), HEAD_LINES)]
    width = max(map(len, head))
    named = (
        (line, row.index(heading))
        for line, row in enumerate(head)
        for heading in TEXT_HEADINGS
        if heading in row and 2 * len(row) > width
    )
    line, column = next(named, (-1, None))
    for row in islice(_rows(source, layout.delimiter), line + 1, None):
        if column is None:
            cells = [cell for cell in row if width == 1 or len(cell[0].split()) >= MIN_WORDS]
        else:
            cells = row if len(head[line]) == 1 else row[column : column + 1]
        for cell in cells:
            if not cell["quoted"] and cell[0].lstrip(" ").startswith('"') and cell[0].count('"') == 1:
                number = source.count("\n", 0, cell.start()) + 1
                raise InputError(f"Line {number} of {file.name} is not valid CSV. Check its double quotes.")
            if not _heading(cell).startswith("="):
                _add(layout, cell)


def with_quotes(layout: Layout, changes: Sequence[Change]) -> list[Change]:
    """Changes to a table's source, with quotes around each bare cell that now needs them."""
    pieces, needed = layout.pieces, re.compile(f'[{layout.delimiter}"\r\n]')

    def piece_at(change: Change) -> int:
        index = bisect_right(pieces, change.start, key=lambda piece: piece.start) - 1
        return index - (pieces[index].kind == "paragraph")

    quoted: list[Change] = []
    for index, group in groupby(changes, key=piece_at):
        found, (kind, start, end, text, _) = list(group), pieces[index]
        is_bare = kind == "text" and (not index or pieces[index - 1].kind == "paragraph")
        if is_bare and any(needed.search(change.new) for change in found):
            new = apply(
                text, (Change(each.start - start, each.end - start, each.old, each.new) for each in found)
            )
            found = [Change(start, end, text, '"' + new.replace('"', '""') + '"')]
        quoted += found
    return quoted


def _rows(source: str, delimiter: str) -> Iterator[_Row]:
    """As `csv.reader`, which gives no offsets."""
    cells = re.compile(rf' *+"(?P<quoted>(?:[^"]++|"")*+)"(?![^{delimiter}\r\n])|[^{delimiter}\r\n]*+')
    row: _Row = []
    at = 0
    while at <= len(source) and (cell := cells.match(source, at)):
        row.append(cell)
        at = cell.end() + (2 if source.startswith("\r\n", cell.end()) else 1)
        if not source.startswith(delimiter, cell.end()):
            yield row
            row = []


def _evenness(source: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows a delimiter cuts into the same number of cells, and that number."""
    widths = [len(row) for row in islice(_rows(source, delimiter), HEAD_LINES) if len(row) > 1]
    return max(((widths.count(width), width) for width in set(widths)), default=(0, 0))


def _heading(cell: re.Match[str]) -> str:
    return (cell[0] if cell["quoted"] is None else cell["quoted"]).strip().casefold()


def _add(layout: Layout, cell: re.Match[str]) -> None:
    if cell["quoted"] is None:
        layout.add(*cell.span())
    else:
        start, end = cell.span("quoted")
        layout.open(cell.start(), start, "cell")
        for found in re.compile('""').finditer(layout.source, start, end):
            layout.add(start, found.start())
            layout.add(*found.span(), text='"')
            start = found.end()
        layout.add(start, end)
        layout.close(end, cell.end(), "cell")
    layout.end_paragraph(cell.end())
