"""Where a PDF's paragraphs end, and where its footnotes go."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

from engine.documents.formats.pdf.words import SMALLER, Line

PARAGRAPH_SPACING = 1.25
"""Times the usual distance between lines."""

_STOPS = tuple('.?!:"”’)')
_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹*∗†‡"


def body_size(pages: list[list[Line]]) -> float:
    """The size of most of the text."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page:
            sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def spacing(pages: list[list[Line]]) -> float:
    """The usual distance between two lines of a paragraph."""
    pairs = (pair for page in pages for pair in pairwise(page) if pair[1].text[0].islower())
    drops = sorted(drop for upper, lower in pairs if (drop := lower.baseline - upper.baseline) > 1)
    return drops[len(drops) // 2] if drops else 1.3 * body_size(pages)


def joined(pages: list[list[Line]]) -> str:
    """A footnote follows the paragraph that it would interrupt."""
    size, usual = body_size(pages), spacing(pages)
    widths = sorted(line.right - line.left for page in pages for line in page)
    width = median_low(widths[len(widths) // 2 :] or [0])
    body: list[str] = []
    notes: list[str] = []
    last: dict[bool, Line] = {}
    for line, is_note in (each for page in pages for each in _with_notes(page, size)):
        apart = is_note not in last or _are_apart(last[is_note], line, usual, width)
        if is_note:
            notes += ["\n\n" if apart or line.text[0] in _MARKS else "\n", line.text]
        elif apart:
            body += [*notes, "\n\n", line.text]
            notes = []
        else:
            body += ["\n", line.text]
        last[is_note] = line
    return "".join(body + notes).lstrip("\n") + "\n"


def _with_notes(page: list[Line], size: float) -> Iterator[tuple[Line, bool]]:
    """Notes are the lines in smaller type from one that opens with a mark."""
    is_note = False
    for line in page:
        is_note = line.size < SMALLER * size and (is_note or line.text[0] in _MARKS)
        yield line, is_note


def _are_apart(upper: Line, lower: Line, usual: float, width: float) -> bool:
    finished = upper.text.rstrip(_MARKS).endswith(_STOPS) and not lower.text[0].islower()
    indented = lower.size < 1.5 * (lower.left - upper.left) < 9 * lower.size
    next_word = (lower.right - lower.left) * (len(lower.text.partition(" ")[0]) + 2) / len(lower.text)
    short = upper.right - upper.left + next_word < 0.9 * width
    resized = abs(upper.size - lower.size) > 0.15 * upper.size and not lower.text[0].islower()
    drop = lower.baseline - upper.baseline
    page_ends_early = (
        drop < 0 and (short or upper.right - upper.left < 12 * upper.size) and not lower.text[0].islower()
    )
    return (
        drop > PARAGRAPH_SPACING * usual or resized or page_ends_early or (finished and (indented or short))
    )
