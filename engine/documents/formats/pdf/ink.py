"""Whether a word can be seen, by drawing its page.

That one test covers white and invisible text, hidden layers, and words that are covered or off the page.
"""

from ctypes import c_float
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

PIXELS_PER_POINT, MAX_PIXELS = 1.25, 1500
MIN_PIXELS = 5
"""A word that is narrower or lower than this is not judged."""
MIN_CONTRAST = 8
"""Of 255."""
MAX_PICTURES = 50
"""A page with more counts as one picture."""


class Ink:
    """Text on a picture counts as shown: pictures are slow to draw, and a scan's text is invisible."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._left, bottom, right, self._top = page.get_bbox()
        self._pictures = []
        for index in range(raw.FPDFPage_CountObjects(page)):
            if _has_picture(item := raw.FPDFPage_GetObject(page, index)):
                bounds = [c_float() for _ in range(4)]
                raw.FPDFPageObj_GetBounds(item, *bounds)
                raw.FPDFPageObj_SetIsActive(item, False)
                self._pictures.append([bound.value for bound in bounds])
        self._scale = min(PIXELS_PER_POINT, MAX_PIXELS / max(right - self._left, self._top - bottom, 1))
        page.set_rotation(0)
        bitmap = page.render(scale=self._scale, grayscale=True, may_draw_forms=False)
        self._pixels, self._width, self._stride = bytes(bitmap.buffer), bitmap.width, bitmap.stride

    def shows(self, left: float, right: float, baseline: float, size: float) -> bool | None:
        """For an upright word, in the page's coordinates. None if there is no telling."""
        if min(right - left, size) * self._scale < MIN_PIXELS or len(self._pictures) > MAX_PICTURES:
            return None
        if any(
            x < right and left < x2 and y < baseline + size and baseline < y2
            for x, y, x2, y2 in self._pictures
        ):
            return True
        first, last = (min(max(round((x - self._left) * self._scale), 0), self._width) for x in (left, right))
        shades: set[int] = set()
        for height in (0.15, 0.35):
            row = int((self._top - baseline - height * size) * self._scale) * self._stride
            if row >= 0:
                shades.update(self._pixels[row + first + 1 : row + max(last - 1, 0)])
        return max(shades, default=0) - min(shades, default=0) >= MIN_CONTRAST


def _has_picture(item: Any) -> bool:
    kind = raw.FPDFPageObj_GetType(item)
    if kind == raw.FPDF_PAGEOBJ_FORM:
        inner = (raw.FPDFFormObj_GetObject(item, at) for at in range(raw.FPDFFormObj_CountObjects(item)))
        return any(map(_has_picture, inner))
    return kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING)
