"""The text column of a CSV file, as spreadsheets and people save them."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import IO

from engine.corpus.labelled import LabelledText
from engine.documents.formats.table import DELIMITERS, HEAD_LINES, TEXT_HEADINGS
from engine.errors import InputError

LABEL_HEADINGS = ("label", "labels", "category", "class", "topic", "author")

csv.field_size_limit(max(csv.field_size_limit(), 1 << 26))


def rows(
    file: IO[str], name: str, column: str | None, label_column: str | None, labelled: bool
) -> Iterator[LabelledText]:
    """Each row's text, with its label if `labelled`."""
    head = list(islice(file, HEAD_LINES))
    if not head:
        return
    wanted = [_plain(column)] if column else TEXT_HEADINGS
    line, delimiter, headings = _find_headings(head, wanted, name)
    text_at = _place(headings, wanted, name, "column")
    label_names = [_plain(label_column)] if label_column else LABEL_HEADINGS
    label_at = _place(headings, label_names, name, "label_column") if labelled else None
    reader = csv.reader(
        chain(head[line + 1 :], file), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    start = line + 2
    try:
        for row in reader:
            if len(headings) == 1:
                row = [f"{delimiter} ".join(row)]
            if any(cell.strip() for cell in row[len(headings) :]):
                raise InputError(
                    f"Line {start} of {name} has more cells than there are headings. "
                    f"Put double quotes around any text that holds {delimiter!r}."
                )
            cells = dict(enumerate(cell.strip() for cell in row))
            if cells.get(text_at) and _plain(cells[text_at]) != headings[text_at]:
                yield LabelledText("" if label_at is None else cells.get(label_at, ""), cells[text_at])
            start = line + 2 + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"The row at line {start} of {name} is not valid CSV ({error}). Check its double quotes."
        ) from error


def is_headings(line: str, column: str | None) -> bool:
    """Whether a line has tabs between cells, of which one names a text column."""
    cells = [_plain(cell) for cell in line.strip().split("\t")]
    return len(cells) > 1 and any(
        heading in cells for heading in ([_plain(column)] if column else TEXT_HEADINGS)
    )


def _find_headings(head: list[str], wanted: Sequence[str], name: str) -> tuple[int, str, list[str]]:
    """The line that names a text column: its index, its delimiter and its cells.

    A title may be one such word too, so the next line wins if it names one among more cells.
    """
    lines = [
        (index, delimiter, [_plain(cell) for cell in cells])
        for index, line in enumerate(head)
        for delimiter in DELIMITERS
        for cells in csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
    ]
    found = [line for line in lines if any(heading in line[2] for heading in wanted)]
    if not found:
        raise _no_column(name, wanted, "column")
    filled = [
        index for index, line in enumerate(head) if index >= found[0][0] and line.strip(f"{DELIMITERS} \n")
    ]
    rivals = [line for line in found if line[0] in filled[:2]]
    return max(rivals, key=lambda line: sum(map(bool, line[2])))


def _place(headings: list[str], wanted: Sequence[str], name: str, option: str) -> int:
    for heading in wanted:
        if headings.count(heading) > 1:
            raise InputError(f"{name} has two columns headed “{heading}”. Rename one of them.")
        if heading in headings:
            return headings.index(heading)
    raise _no_column(name, wanted, option)


def _no_column(name: str, wanted: Sequence[str], option: str) -> InputError:
    headed = " or ".join(f"“{heading}”" for heading in wanted[:3])
    return InputError(
        f"{name} has no column headed {headed}. Add that heading, or name yours with the option `{option}`."
    )


def _plain(heading: str) -> str:
    return " ".join(heading.replace("_", " ").split()).casefold()
