"""A page's characters as rows of words, in the order in which the file stores them."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from ctypes import addressof, c_double
from itertools import groupby
from statistics import median_high, mode
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.documents.formats.pdf.ink import Ink
from engine.documents.layout import HIDDEN, Layout, raised
from engine.documents.reflow import ACCENTS

UNKNOWN = "Some characters are in a font that does not say what they are. They are given as \ufffd."
SMALLER = 0.9
"""The most of its neighbour's size that a superscript or a footnote has."""
WIDE_GAP = 4
"""Times the type's size. It is wider than the gap after the number of a heading or a note."""
MAX_ACCENT_REACH = 120
"""In characters. PDFium may put a capital's accent at the end of its line."""

_WORD = re.compile(
    r"(?P<space>[ \t\r\n\u00a0]*+)(?P<word>[^ \t\r\n\u00a0\x02\ufffe]++[\x02\ufffe]?|[\x02\ufffe])"
)
_HYPHENS = ("\x02", "\ufffe")
"""How PDFium gives a hyphen at a line's end."""
_UNNAMED = str.maketrans(
    dict.fromkeys(map(chr, range(1, 32)), "\ufffd")
    | dict.fromkeys(_HYPHENS, "-")
    | dict(zip("\x10\x11\x15\x16\x1b\x1c\x1d\x1e\x1f", "“”–—ﬀﬁﬂﬃﬄ", strict=True))  # TeX's bitmap fonts.
    | {"\0": ""}
)
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LATIN = re.compile("[A-Za-z0-9]")


class Word(NamedTuple):
    """Distances are in points, and turned so that the word reads from left to right."""

    text: str
    left: float
    right: float
    baseline: float
    """From the top of the page."""
    size: float
    page_height: float


class Line(NamedTuple):
    """The same for a row of words."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    page_height: float
    ends: tuple[str, ...]
    """Its first and last word, if a wide gap sets them off."""

    @classmethod
    def of(cls, row: list[Word]) -> "Line":
        size = median_high(word.size for word in row)
        main = next(word for word in row if word.size == size)
        pairs = [(row[0], row[1], row[0]), (row[-2], row[-1], row[-1])] if len(row) > 1 else []
        ends = tuple(end.text for left, right, end in pairs if right.left - left.right > WIDE_GAP * size)
        left, right = min(word.left for word in row), max(word.right for word in row)
        return cls(
            " ".join(word.text for word in row), left, right, main.baseline, size, main.page_height, ends
        )


class _Piece(NamedTuple):
    """The part of a word that one operator of the page draws."""

    word: Word
    space: str
    """What PDFium puts before it."""
    owner: int
    shown: bool | None


def rows(document: pdfium.PdfDocument, number: int, layout: Layout) -> list[list[Word]]:
    with closing(_flattened(document, number)) as page, closing(_upright_text(page)) as text:
        pieces = list(_pieces(page, text))
    found: list[list[Word]] = []
    space = ""
    for _, group in groupby(pieces, key=lambda piece: piece.owner):
        owned = list(group)
        all_hidden = {piece.shown for piece in owned} - {None} == {False}
        for piece in owned:
            space += piece.space
            if all_hidden or piece.shown is False:
                layout.remark(HIDDEN)
            elif piece.word.text:
                _append(found, piece.word, space)
                space = ""
    if any("\ufffd" in piece.word.text for piece in pieces):
        layout.remark(UNKNOWN)
    return found


def _flattened(document: pdfium.PdfDocument, number: int) -> pdfium.PdfPage:
    """A page with whatever was typed into its form or onto it."""
    page = document[number]
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
            page.close()
            return document[number]
    return page


def _upright_text(page: pdfium.PdfPage) -> pdfium.PdfTextPage:
    """PDFium jumbles the lines of a page that is shown on its side."""
    text, matrix, turns = page.get_textpage(), raw.FS_MATRIX(), []
    for at in range(0, text.count_chars(), 7):
        if raw.FPDFText_GetMatrix(text, at, matrix) and not raw.FPDFText_IsGenerated(text, at):
            turns.append(round(math.degrees(math.atan2(matrix.b, matrix.a)) / 90) % 4 * 90)
    if not turns or mode(turns) == page.get_rotation():
        return text
    text.close()
    page.set_rotation(mode(turns))
    return page.get_textpage()


def _append(found: list[list[Word]], word: Word, space: str) -> None:
    last = found[-1][-1] if found else None
    if not last or ("\n" in space and abs(word.baseline - last.baseline) > 0.6 * max(last.size, word.size)):
        found.append([word])
        return
    if (
        len(found[-1]) == 1
        and last.size < SMALLER * word.size
        and last.baseline < word.baseline - 0.15 * word.size
    ):
        last = found[-1][-1] = word._replace(text=raised(last.text), left=last.left, right=last.right)
        space = " "  # A footnote's own mark.
    gap = (word.left - last.right) / last.size
    if word.size < SMALLER * last.size and abs(rise := (last.baseline - word.baseline) / last.size) > 0.08:
        text = raised(word.text) if rise > 0 else word.text.translate(_LOWERED)
        word = last._replace(text=text, left=word.left, right=word.right) if abs(gap) < 0.6 else word
        space = space and "\n"  # Its gap decides.
    if space.strip("\r\n") or (space and abs(gap) > 0.15):
        found[-1].append(word)
    else:
        found[-1][-1] = last._replace(text=last.text + word.text, right=max(last.right, word.right))


def _pieces(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> Iterator[_Piece]:
    handle, (x1, y1, x2, y2) = text.raw, page.get_bbox()
    characters = [chr(min(raw.FPDFText_GetUnicode(handle, at), 0x10FFFF)) for at in range(text.count_chars())]
    spelt = _with_accents(characters, text)
    ink = Ink(page) if characters else None
    x, y, matrix, box, broken = c_double(), c_double(), raw.FS_MATRIX(), raw.FS_RECTF(), False

    def owner(at: int) -> int:
        item = raw.FPDFText_GetTextObject(handle, at)
        return addressof(item.contents) if item else 0

    for found in _WORD.finditer("".join(characters)):
        start, end = found.span("word")
        space, broken = "\n" if broken else found["space"], found[0].endswith(_HYPHENS)
        is_whole = owner(start) == owner(end - 1)
        for item, places in (
            [(owner(start), range(start, end))] if is_whole else groupby(range(start, end), owner)
        ):
            if not (kept := [at for at in places if spelt[at]]):
                continue
            raw.FPDFText_GetMatrix(handle, kept[0], matrix)
            raw.FPDFText_GetCharOrigin(handle, kept[0], x, y)
            raw.FPDFText_GetLooseCharBox(handle, kept[-1], box)
            turn = math.atan2(matrix.b, matrix.a)
            cos, sin = math.cos(turn), math.sin(turn)
            left = x.value * cos + y.value * sin
            right = max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)
            top = max(y1 * cos, y2 * cos) - min(x1 * sin, x2 * sin)
            size = abs(raw.FPDFText_GetFontSize(handle, kept[0])) * math.hypot(matrix.c, matrix.d)
            if size < 2:  # A bitmap font may keep its size to itself.
                size = max(size, box.top - box.bottom, 1)
            letters = "".join(spelt[at] for at in kept).translate(_UNNAMED)
            letters = letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            height = abs((y2 - y1) * cos) + abs((x2 - x1) * sin)
            word = Word(letters, left, right, top - y.value * cos + x.value * sin, size, height)
            # Other scripts may lack a font on this machine, and then draw nothing.
            shown = (
                ink.shows(left, right, y.value, size) if ink and not turn and _LATIN.search(letters) else None
            )
            yield _Piece(word, space, item, shown)
            space = ""


def _with_accents(characters: list[str], text: pdfium.PdfTextPage) -> list[str]:
    """TeX draws an accent as a character of its own. Here it joins the letter above or below it."""
    spelt = characters.copy()
    for at in (at for at, character in enumerate(characters) if character in ACCENTS):
        left, bottom, right, top = text.get_charbox(at)
        for other in (at + side * step for step in range(1, MAX_ACCENT_REACH) for side in (1, -1)):
            if (
                0 <= other < len(characters)
                and characters[other].isalpha()
                and characters[other] not in ACCENTS
            ):
                start, low, end, high = text.get_charbox(other)
                if start < (left + right) / 2 < end and max(bottom - high, low - top) < 0.4 * (high - low):
                    letter = spelt[other].replace("ı", "i") + ACCENTS[characters[at]]
                    spelt[other], spelt[at] = unicodedata.normalize("NFC", letter), ""
                    break
    return spelt
