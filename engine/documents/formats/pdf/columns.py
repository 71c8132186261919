"""The order of a page's lines, and the numbers in its margins.

Nearly every program stores text in the order in which it is read, which no guess from geometry beats. So that
order stays, unless it goes back and forth between columns of running prose.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from engine.documents.formats.pdf.words import Word
from engine.documents.layout import Layout

LINE_NUMBERS = "The line numbers in the margin were left out."
GUTTER = 0.8
"""The narrowest gap between columns, as a share of the type's size."""
MIN_LINES = 3
MIN_WORDS, MIN_RUNNING_ON = 4, 1 / 3
"""What marks running prose: the words in a usual line, and the share of lines that open in lower case."""
MAX_GUTTERS = 6

Row = list[Word]


def without_line_numbers(rows: list[Row], layout: Layout) -> list[Row]:
    """They have a strip of the page to themselves, and count the lines beside them."""
    strips: defaultdict[tuple[str, int], list[Word]] = defaultdict(list)
    for word in (word for row in rows for word in row if word.text.isdecimal() and len(word.text) < 6):
        strips["left", round(word.left / 2)].append(word)
        strips["right", round(word.right / 2)].append(word)
    for strip in sorted(strips.values(), key=len, reverse=True)[:MAX_GUTTERS]:
        numbers = set(strip)
        rest = [kept for row in rows if (kept := [word for word in row if word not in numbers])]
        if _counts_lines(sorted(strip, key=lambda word: word.baseline), rest):
            layout.remark(LINE_NUMBERS)
            rows = rest
    return rows


def _counts_lines(numbers: list[Word], rows: list[Row]) -> bool:
    steps = {int(lower.text) - int(upper.text) for upper, lower in pairwise(numbers)}
    if len(numbers) < MIN_LINES or len(steps) > 1:
        return False
    step, size = steps.pop(), numbers[0].size
    left = min(word.left for word in numbers) - size / 2
    right = max(word.right for word in numbers) + size / 2
    beside = [row for row in rows if -size < row[0].baseline - numbers[0].baseline]
    beside = [row for row in beside if row[0].baseline < numbers[-1].baseline + size]
    if not beside or any(word.left < right and left < word.right for row in beside for word in row):
        return False
    lines, counted = len({round(row[0].baseline) for row in beside}), step * (len(numbers) - 1) + 1
    if step == 1:  # So does a list or a table, but its rows do not run on.
        cells = sum(two.left - one.right > 2 * size for row in beside for one, two in pairwise(row))
        return lines < 1.2 * counted and 2 * cells < lines and _is_prose(beside, 1.5 * MIN_WORDS)
    return step in (5, 10) and int(numbers[0].text) % step == 0 and 0.6 * counted < lines < 1.2 * counted


def in_order(rows: list[Row]) -> list[Row]:
    starts = Counter(
        round(word.left)
        for row in rows
        for before, word in zip([None, *row], row, strict=False)
        if not before or word.left - before.right > GUTTER * word.size
    )
    for gutter in sorted(x for x, count in starts.most_common(MAX_GUTTERS) if count >= MIN_LINES):
        rows = [row for block in _blocks(rows, gutter - 1) for row in _by_column(block, gutter - 1)]
    return rows


def _cut(row: Row, gutter: float) -> int | None:
    """How many of a row's words stand before a gutter, unless the row runs across it."""
    at = bisect_left(row, gutter, key=lambda word: word.left)
    if at and (
        row[at - 1].right > gutter
        or (at < len(row) and row[at].left - row[at - 1].right < GUTTER * row[at].size)
    ):
        return None
    return at


def _blocks(rows: list[Row], gutter: float) -> Iterator[list[Row]]:
    """A row that runs across the gutter is a block by itself, and a wide gap ends one."""
    block: list[Row] = []
    for row in rows:
        crosses = block and None in (_cut(row, gutter), _cut(block[-1], gutter))
        if crosses or (block and row[0].baseline - block[-1][0].baseline > 4.5 * row[0].size):
            yield block
            block = []
        block.append(row)
    yield block


def _by_column(block: list[Row], gutter: float) -> list[Row]:
    cuts = [_cut(row, gutter) or 0 for row in block]
    left = [row[:at] for row, at in zip(block, cuts, strict=True) if at]
    right = [row[at:] for row, at in zip(block, cuts, strict=True) if at < len(row)]
    returns = sum(
        at < len(row) and following > 0 for row, (at, following) in zip(block, pairwise(cuts), strict=False)
    )
    alternates = returns >= max(MIN_LINES - 1, min(len(left), len(right)) / 2)
    return left + right if alternates and _is_prose(left) and _is_prose(right) else block


def _is_prose(rows: list[Row], min_words: float = MIN_WORDS) -> bool:
    running_on = sum(row[0].text[0].islower() for row in rows)
    return median(map(len, rows)) >= min_words and running_on >= MIN_RUNNING_ON * len(rows)
