"""A reply as pieces that each fit one message."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from telegram import MessageEntity
from telegram.constants import MessageLimit

from bot.contract.reply import Mark, Reply
from bot.fronts.telegram.entities import drawable, muted_mentions, to_entities
from bot.fronts.telegram.rich_text import write_rich
from engine import File

MAX_IN_MESSAGES = 16_000
"""A longer answer that cannot be a rich message comes as a file."""
MAX_LENGTH = int(MessageLimit.MAX_TEXT_LENGTH)
MAX_MARKS = int(MessageLimit.MESSAGE_ENTITIES)
MAX_LINK_BYTES = 6000
"""Telegram refuses a message at about 9.5 kB of entities."""
CUT = "… The rest does not fit here. Ask me in private for all of it."

_BREAKS = [re.compile(gap) for gap in (r"\n[^\S\n]*\n", r"\n", r"(?<=[.!?…])\s|(?<=[。！？])", r"\s")]
_VISIBLE = re.compile(r"\S")
_PAGE = (
    '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    "<title>Changes</title><style>del { color: #777 } ins { font-weight: bold } body { max-width: 40em; "
    "margin: auto; padding: 1em; font: 1.1em/1.6 sans-serif; white-space: pre-wrap }</style>"
)


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    marks: list[Mark]

    @property
    def entities(self) -> list[MessageEntity] | None:
        return to_entities(self.text, self.marks) or None


def lay_out(reply: Reply, name: str, *, group: bool) -> tuple[list[Piece], list[File]]:
    """At least one piece, and the files that follow. An answer too long for messages is `name`.txt."""
    files = reply.files
    if len(reply.text) > MAX_IN_MESSAGES:
        files = [File(name=f"{name}.txt", data=reply.text.encode()), *_marked_copy(reply, name), *files]
        reply = Reply(
            f"The answer has {len(reply.text):,} characters, so it comes as a file.", note=reply.note
        )
    text, marks = _with_note(reply)
    if group:
        marks += muted_mentions(text, marks)
    return split(text, marks) or [Piece("Here it is." if files else "The answer is empty.", [])], files


def as_rich(reply: Reply) -> str | None:
    """The reply as one rich message's HTML, if it can be one."""
    return write_rich(*_with_note(reply))


def as_one(reply: Reply) -> Piece:
    """For a chat where the bot has a single message to fill. Past its limits, marks go first, then text."""
    marks = [mark for mark in reply.marks if mark.kind == "spoiler"]
    cut = {"text": reply.text[: MAX_LENGTH - 2 * len(CUT)], "note": CUT, "marks": marks}
    for version in (reply, reply.model_copy(update={"marks": marks}), reply.model_copy(update=cut)):
        pieces, files = lay_out(version.model_copy(update={"files": []}), "", group=True)
        if len(pieces) == 1 and not files:
            break
    return pieces[0]


def _with_note(reply: Reply) -> tuple[str, list[Mark]]:
    text, marks = reply.text, drawable(reply.marks)
    if reply.note:
        text = f"{text.rstrip()}\n\n{reply.note}"
        marks.append(Mark(start=len(text) - len(reply.note), end=len(text), kind="italic"))
    return text, marks


def _marked_copy(reply: Reply, name: str) -> list[File]:
    """A page that shows the reply's changes, if it has any."""
    text, parts, at = reply.text, [], 0
    for mark in sorted(reply.marks, key=lambda mark: mark.start):
        if mark.kind == "changed" and at <= mark.start <= mark.end:
            old = f"<del>{html.escape(mark.value)}</del> " if mark.value else ""
            new = f"<ins>{html.escape(text[mark.start : mark.end])}</ins>"
            parts += [html.escape(text[at : mark.start]), old, new]
            at = mark.end
    if not parts:
        return []
    page = "".join([_PAGE, *parts, html.escape(text[at:])])
    return [File(name=f"{name}-changes.html", data=page.encode())]


def split(text: str, marks: Sequence[Mark]) -> list[Piece]:
    """Cut at the last paragraph end that fits, or else a line end, a sentence end or a space."""
    pieces, start, stop = [], 0, len(text.rstrip())
    marks = sorted(
        (mark for mark in marks if mark.start < mark.end), key=lambda mark: (mark.start, -mark.end)
    )
    while visible := _VISIBLE.search(text, start):
        start = visible.start()
        marks = [mark for mark in marks if mark.end > start]
        end = min(stop, start + MAX_LENGTH, _end_of_room(marks, start, stop))
        if end < stop:
            end = _best_break(text, start, end)
        shown = text[start:end].rstrip()
        pieces.append(Piece(shown, _within(marks, start, start + len(shown))))
        start = end
    return pieces


def _end_of_room(marks: Sequence[Mark], start: int, stop: int) -> int:
    """Where the first mark begins that a message from `start` could not hold."""
    link_bytes = 0
    for number, mark in enumerate(marks, 1):
        link_bytes += len(mark.value.encode())
        if (number > MAX_MARKS or link_bytes > MAX_LINK_BYTES) and mark.start > start:
            return mark.start
    return stop


def _best_break(text: str, start: int, limit: int) -> int:
    """A break in the first quarter would leave a scrap of a message, such as a title by itself."""
    earliest = start + (limit - start) // 4 + 1
    for gap in _BREAKS:
        if found := [at.start() for at in gap.finditer(text, earliest, limit + 2) if at.start() <= limit]:
            return found[-1]
    return limit


def _within(marks: Sequence[Mark], start: int, end: int) -> list[Mark]:
    return [
        mark.model_copy(update={"start": max(mark.start, start) - start, "end": min(mark.end, end) - start})
        for mark in marks
        if mark.start < end
    ]
