"""The text of a PDF, by PDFium: a line for each printed line, and a blank one between paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import pypdfium2 as pdfium

from engine.documents import sandbox
from engine.documents.layout import Layout
from engine.errors import InputError, TooLargeError
from engine.files import File

MAX_PAGES = 2000
PAGE_BYTES = 10_000
"""What a page counts as towards the time allowed, since a PDF's pages are compressed."""
PARAGRAPH_SPACING = 1.25
"""Times the usual distance between lines."""
MIN_REPEATS = 3
"""On how many pages a first or last line must stand to be a running header or footer."""

_LINE = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_HYPHEN = str.maketrans("\x02\ufffe", "--")
"""How PDFium gives a hyphen at a line's end."""
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?\d{1,4}(?: ?(?:of|/) ?\d+)?\W*")
_STOPS = tuple('.?!:"”’)')


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float


def read(file: File, layout: Layout) -> None:
    try:
        with closing(pdfium.PdfDocument(file.data)) as document:
            if len(document) > MAX_PAGES:
                raise TooLargeError(f"{file.name} has over {MAX_PAGES:,} pages. Send it in parts.")
            sandbox.allow(file.name, len(file.data) + PAGE_BYTES * len(document))
            pages = [list(_lines(page)) for page in document]
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(f"{file.name} has a password. Save a copy without one.") from error
        raise InputError(f"{file.name} is damaged, or is not a PDF. Save or download it again.") from error
    if not any(pages):
        raise InputError(
            f"{file.name} has no text: its pages are pictures, as a scan's are. "
            "Run it through OCR (text recognition) first, and send the result."
        )
    if blank := sum(not page for page in pages):
        layout.remark(
            f"{blank} of {len(pages)} pages had no text. They may be blank, or scans that need OCR."
        )
    layout.extract(_joined(_without_headers(pages)))


def _lines(page: pdfium.PdfPage) -> Iterator[_Line]:
    with closing(page), closing(page.get_textpage()) as text:
        characters = "".join(
            chr(min(pdfium.raw.FPDFText_GetUnicode(text, index), 0x10FFFF))
            for index in range(text.count_chars())
        )
        for found in _LINE.finditer(characters):
            if words := found[0].strip():
                first = found.start() + found[0].index(words[0])
                left, bottom, _, top = text.get_charbox(first, loose=True)
                right = text.get_charbox(first + len(words) - 1, loose=True)[2]
                words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                yield _Line(words.translate(_HYPHEN), left, right, bottom, top - bottom)


def _without_headers(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Leave out page numbers, and running headers and footers."""

    def key(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.bottom)

    def margins(page: list[_Line]) -> set[_Line]:
        return {min(page, key=lambda line: line.bottom), max(page, key=lambda line: line.bottom)}

    pages = [page for page in pages if page]
    repeats = Counter(key(line) for page in pages for line in margins(page))
    kept = []
    for page in pages:
        furniture = {
            line
            for line in margins(page)
            if len(page) > 1 and _stands_apart(line, page)
            if _PAGE_NUMBER.fullmatch(line.text) or repeats[key(line)] >= max(min(MIN_REPEATS, len(pages)), 2)
        }
        kept.append([line for line in page if line not in furniture])
    return kept


def _stands_apart(line: _Line, page: list[_Line]) -> bool:
    return all(abs(other.bottom - line.bottom) > 1.5 * line.height for other in page if other is not line)


def _joined(pages: list[list[_Line]]) -> str:
    lines = [line for page in pages for line in page]
    drops = [upper.bottom - lower.bottom for upper, lower in pairwise(lines)]
    spacing = sorted(drop for drop in drops if drop > 1)
    usual = spacing[len(spacing) // 4] if spacing else 0
    width = median_low(sorted(line.right - line.left for line in lines)[len(lines) // 2 :] or [0])
    parts = [line.text for line in lines[:1]]
    for (upper, lower), drop in zip(pairwise(lines), drops, strict=True):
        finished = upper.text.endswith(_STOPS) and not lower.text[0].islower()
        indented = lower.height < 1.5 * (lower.left - upper.left) < 9 * lower.height
        next_word = (lower.right - lower.left) * (len(lower.text.split()[0]) + 2) / len(lower.text)
        short = upper.right - upper.left + next_word < 0.9 * width
        resized = abs(upper.height - lower.height) > 0.15 * upper.height and not lower.text[0].islower()
        apart = drop > PARAGRAPH_SPACING * usual or resized or (finished and (indented or short))
        parts += ["\n\n" if apart else "\n", lower.text]
    return "".join(parts) + "\n"
