"""Marks, which count code points, to and from Telegram's entities, which count UTF-16 units."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from telegram import MessageEntity

from bot.contract.reply import Mark, MarkKind

_TYPES: dict[MarkKind, str] = {
    "bold": "bold",
    "italic": "italic",
    "underline": "underline",
    "strikethrough": "strikethrough",
    "spoiler": "spoiler",
    "code": "code",
    "pre": "pre",
    "quote": "blockquote",
    "link": "text_link",
}
_KINDS: dict[str, MarkKind] = {name: kind for kind, name in _TYPES.items()}
_KINDS["expandable_blockquote"] = "quote"

_WIDE = re.compile("[\U00010000-\U0010ffff]")
"""Characters that take two units."""
_WEB_ADDRESS = re.compile(r"https?://[^\s/.]+\.\S{1,2000}", re.IGNORECASE)
_MENTION = re.compile(r"(?<!\w)@[A-Za-z0-9_]{3,32}")


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def to_marks(text: str, entities: Sequence[MessageEntity]) -> list[Mark]:
    """The formatting that a sender chose. What Telegram finds by itself, such as a hashtag, needs no mark."""
    wide = [found.start() + before for before, found in enumerate(_WIDE.finditer(text))]

    def point(offset: int) -> int:
        return offset - bisect_left(wide, offset)

    return [
        Mark(
            start=point(entity.offset),
            end=point(entity.offset + entity.length),
            kind=_KINDS[entity.type],
            value=entity.url or entity.language or "",
        )
        for entity in entities
        if entity.type in _KINDS
    ]


def to_entities(text: str, marks: Sequence[Mark]) -> list[MessageEntity]:
    """`marks` must have come through `drawable`."""
    wide = [found.start() for found in _WIDE.finditer(text)] if marks else []
    entities = []
    for mark in marks:
        start, end = (point + bisect_left(wide, point) for point in (mark.start, mark.end))
        url = mark.value if mark.kind == "link" else None
        language = (mark.value or None) if mark.kind == "pre" else None
        entities.append(MessageEntity(_TYPES[mark.kind], start, end - start, url=url, language=language))
    return entities


def drawable(marks: Sequence[Mark]) -> list[Mark]:
    """The marks in kinds that Telegram has. Changes are bold, or underlined if other text is bold."""
    change = "underline" if any(mark.kind == "bold" for mark in marks) else "bold"
    return [
        mark.model_copy(update={"kind": change, "value": ""}) if mark.kind == "changed" else mark
        for mark in marks
        if mark.kind != "link" or _WEB_ADDRESS.fullmatch(mark.value)
    ]


def muted_mentions(text: str, marks: Sequence[Mark]) -> list[Mark]:
    """Marks that make each @name code, in which Telegram finds nobody to notify.

    Telegram strips a spoiler from code, so a hidden name becomes a link, which notifies nobody either.
    """
    muted = []
    for found in _MENTION.finditer(text):
        start, end = found.span()
        over = {mark.kind for mark in marks if mark.start < end and start < mark.end}
        if over & {"code", "pre", "link"}:
            continue
        if "spoiler" in over:
            muted.append(Mark(start=start, end=end, kind="link", value=f"https://t.me/{found[0][1:]}"))
        else:
            muted.append(Mark(start=start, end=end, kind="code"))
    return muted


def without(marks: Sequence[Mark], start: int, end: int) -> list[Mark]:
    """The marks once the text from `start` to `end` has been cut out."""

    def moved(point: int) -> int:
        return point if point <= start else max(point - (end - start), start)

    kept = (mark.model_copy(update={"start": moved(mark.start), "end": moved(mark.end)}) for mark in marks)
    return [mark for mark in kept if mark.start < mark.end]


def shifted(marks: Sequence[Mark], by: int) -> list[Mark]:
    return [mark.model_copy(update={"start": mark.start + by, "end": mark.end + by}) for mark in marks]
