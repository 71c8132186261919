"""A poem typeset as a picture."""

import io
from collections.abc import Sequence
from importlib.metadata import distribution

from PIL import Image, ImageDraw, ImageFont

from engine.errors import InputError

_PAPER, _INK, _ACCENT = "#f7f3ea", "#25303b", "#8aa0b0"
_MARGIN, _FRAME = 130, 36
_MIN_WIDTH = 900
_MAX_LINES, _MAX_LINE_LENGTH = 64, 100
_VERSE_SIZE, _TITLE_SIZE = 40, 54
_LEADING, _STANZA_GAP, _HEADING = 64, 36, 160


def draw(title: str, lines: Sequence[str]) -> bytes:
    """A PNG as wide as the longest line needs, with the verse set flush left and centred as a block."""
    if not any(lines) or len(lines) > _MAX_LINES or max(map(len, [title, *lines])) > _MAX_LINE_LENGTH:
        raise InputError(f"A card holds 1 to {_MAX_LINES} lines of up to {_MAX_LINE_LENGTH} characters each.")
    verse, heading = _font("DejaVuSerif", _VERSE_SIZE), _font("DejaVuSerif-Italic", _TITLE_SIZE)
    if not _can_set("".join(lines), verse):
        raise InputError(
            "The card's typeface lacks some of those characters. It has Latin, Greek and Cyrillic."
        )
    title = title if _can_set(title, heading) else ""
    block = max(verse.getlength(line) for line in lines)
    width = int(max(_MIN_WIDTH, max(block, heading.getlength(title)) + 2 * _MARGIN))
    advances = [_LEADING if line else _STANZA_GAP for line in lines]
    top = _MARGIN + (_HEADING if title else 0)
    height = top + sum(advances) + _MARGIN - (_LEADING - _VERSE_SIZE) // 2

    image = Image.new("RGB", (width, height), _PAPER)
    pen, middle = ImageDraw.Draw(image), width / 2
    pen.rectangle((_FRAME, _FRAME, width - _FRAME, height - _FRAME), outline=_ACCENT, width=2)
    if title:
        pen.text((middle, _MARGIN), _curl(title), _INK, heading, anchor="ma")
        rule = top - _HEADING // 3
        pen.line((middle - 50, rule, middle + 50, rule), _ACCENT, 2)
    for line, advance in zip(lines, advances, strict=True):
        pen.text((middle - block / 2, top), _curl(line), _INK, verse)
        top += advance
    png = io.BytesIO()
    image.save(png, "PNG")
    return png.getvalue()


def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    """One of the fonts that come with Matplotlib, which is slow to import and not needed for this."""
    path = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{name}.ttf")
    return ImageFont.truetype(str(path), size)


def _can_set(text: str, font: ImageFont.FreeTypeFont) -> bool:
    """Whether the font has every character, so that none is drawn as an empty box."""
    box = bytes(font.getmask("\uffff"))
    return all(bytes(font.getmask(character)) != box for character in set(text))


def _curl(text: str) -> str:
    return text.replace("'", "’")
