"""Page numbers, and running headers and footers. When in doubt, a line is kept.

One is removed only if it stands near the page's edge, apart from the body and in type no larger, and other
pages have the same line at the same height, or the same but for the page's number.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise, product

from engine.documents.formats.pdf.paragraphs import body_size, spacing
from engine.documents.formats.pdf.words import SMALLER, Line
from engine.documents.layout import Layout

PAGE_NUMBERS = "Page numbers were left out."
EDGE = 0.2
"""The share of the page's height, at the top and at the bottom, in which they may stand."""
MARGIN = 0.075
"""The share in which hardly anything else does."""
MAX_LINES = 6
APART = 1.3
"""Times the usual distance between lines."""
MIN_REPEATS = 3
MAX_OFFSET, MIN_RUN = 50, 5
"""A page's number may differ more from its place in the file only if that many agree: it may be a year."""
MAX_QUOTED = 3

_NUMBER = re.compile(r"(?<![\w.,/:])\d{1,4}(?!\w|[.,:]\d)")
_BEFORE_NUMBER = re.compile(r"(?i)(?:\b(?:page|pg?\.)|[|·•–—]| -)\s*\Z|\A\W*\Z")
_AFTER_NUMBER = re.compile(r"\s*(?:(?:of|/) ?\d+\b|[|·•–—]|- |\W*\Z)")
_ROMAN = re.compile(r"x{0,3}(?:ix|iv|v?i{0,3})")


def removed(pages: list[list[Line]], layout: Layout) -> list[list[Line]]:
    gone = dict.fromkeys(_furniture(pages))
    if gone:
        texts = {_NUMBER.sub("", line.text): line.text for _, line in gone}
        worded = [text for text in texts.values() if any(map(str.isalpha, text))]
        quoted = ", ".join(f"“{text[:60]}”" for text in worded[:MAX_QUOTED])
        layout.remark(f"Headers and footers were left out, such as {quoted}." if quoted else PAGE_NUMBERS)
    return [[line for line in page if (index, line) not in gone] for index, page in enumerate(pages)]


def _furniture(pages: list[list[Line]]) -> Iterator[tuple[int, Line]]:
    size, apart, alike = body_size(pages), APART * spacing(pages), _are_alike(pages)
    edges = [(index, side) for index, page in enumerate(pages) for side in _edges(page, size, apart)]
    found_on = defaultdict(set)
    for index, side in edges:
        for line in chain(*side):
            for key, slack in product(_keys(line, index, size), (-1, 0, 1)):
                found_on[key, round(line.baseline) + slack].add(index)

    def repeats(index: int, line: Line) -> bool:
        for text, offset in _keys(line, index, size):
            if offset is not None:
                needed = MIN_RUN if abs(offset) > MAX_OFFSET else 2 if text or offset else 1
            elif alike and line.size > SMALLER * size and _is_inside(line, MARGIN):
                continue
            else:
                needed = max(min(MIN_REPEATS, len(pages)), 2)
            if len(found_on[(text, offset), round(line.baseline)]) >= needed:
                return True
        return len(pages) > MIN_REPEATS and bool(_ROMAN.fullmatch(line.text))

    for index, side in edges:
        for group in side:
            yield from (found := [(index, line) for line in group if repeats(index, line)])
            if len(found) < len(group):
                break


def _are_alike(pages: list[list[Line]]) -> bool:
    """Whether most of the text repeats, as in a run of letters or invoices. Repeating then shows little."""
    counts = Counter((line.text, round(line.baseline)) for page in pages for line in page)
    return sum(len(text) * (count if count > 1 else -1) for (text, _), count in counts.items()) > 0


def _is_inside(line: Line, edge: float) -> bool:
    return edge < line.baseline / line.page_height < 1 - edge


def _edges(page: list[Line], size: float, apart: float) -> Iterator[list[list[Line]]]:
    """For the top and the bottom, the groups of lines that a gap parts from the rest, the outermost first."""
    downwards = sorted(page, key=lambda line: line.baseline)
    for lines in (downwards, downwards[::-1]):
        groups, start = [], 0
        for end, (line, inner) in enumerate(pairwise(lines[: MAX_LINES + 1]), 1):
            if _is_inside(line, EDGE) or SMALLER * line.size > size:
                break
            if abs(inner.baseline - line.baseline) > min(apart, 2 * size):
                groups.append(lines[start:end])
                start = end
        yield groups


def _keys(line: Line, index: int, size: float) -> Iterator[tuple[str, int | None]]:
    """What must repeat: the text, or the text around a page's number and its offset from the page."""
    yield line.text, None
    is_small_print = line.size < SMALLER * size and line.text.count(" ") > 1  # "Figure 2" is a caption.
    for found in _NUMBER.finditer(line.text[:200]):
        before, after = line.text[: found.start()], line.text[found.end() :]
        offset = int(found[0]) - index - 1
        if not any(map(str.isalnum, before + after)):
            yield "", offset
        elif found[0] in line.ends and not (before and after):
            yield "#", offset  # The name of a chapter beside it may change.
        elif is_small_print or (_BEFORE_NUMBER.search(before) and _AFTER_NUMBER.match(after)):
            yield f"{before}#{after}", offset
