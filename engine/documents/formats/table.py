"""CSV tables. Each cell of the text column is a paragraph; without one, each cell that holds a phrase."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter

from engine.documents.edits import Change, apply_within
from engine.documents.layout import Layout
from engine.errors import InputError
from engine.files import File

TEXT_HEADINGS = ("text", "content", "body", "message", "article", "tweet", "review", "comment", "sentence")
DELIMITERS = ",;\t|"
HEAD_LINES = 30
"""How far down the headings may stand, below a title or notes."""
MIN_WORDS = 4

_FORMULA = re.compile(
    r"""\s*+(?:=|[-+@]++\s*+(?:\(|[\w.$']++(?:\(|\s*+[-+*/^&=<>|]++\s*+[\w.$("']|[!:]\$?[A-Za-z]+\$?\d)))"""
)
"""After `+`, `-` or `@` it takes a call, an operator or a reference, since `@ann thanks` is a sentence."""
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
            if not _FORMULA.match(_heading(cell)):
                _add(layout, cell)


def as_cells(layout: Layout, changes: Sequence[Change]) -> list[Change]:
    """Changes to a table's source that leave each cell one cell of text, and never a formula."""
    cells = [
        (pieces[0].start, pieces[-1].end, pieces[0].kind == "open")
        for is_gap, group in groupby(layout.pieces, key=lambda piece: piece.kind == "paragraph")
        if not is_gap and (pieces := list(group))
    ]
    kept: list[Change] = []
    for index, group in groupby(changes, key=lambda each: bisect_right(cells, each.start, key=itemgetter(0))):
        found, (start, end, is_quoted) = list(group), cells[index - 1]
        old, new = layout.source[start:end], apply_within(layout.source, start, end, found)
        text = new.lstrip(" ")[1:-1].replace('""', '"') if is_quoted else new
        if is_formula := _FORMULA.match(text):
            text = f"'{text}"
        needs_quotes = not text or re.search(f'[{layout.delimiter}"\r\n]', text)
        if is_formula or (needs_quotes and not (is_quoted and new)):
            found = [Change(start, end, old, '"' + text.replace('"', '""') + '"')]
        kept += found
    return kept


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
