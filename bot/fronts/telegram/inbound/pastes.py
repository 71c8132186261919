"""Puts together a long paste, which the sender's app cut into messages with nothing to mark them as parts."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from telegram import Message

from bot.core.chat.names import resolve
from bot.core.registry import Registry
from bot.fronts.telegram.entities import shifted, units
from bot.fronts.telegram.inbound.sender_queues import SenderQueue, Turn
from bot.fronts.telegram.incoming import Content, Incoming, Place

WINDOW = 4096
PREMIUM_WINDOW = 8192
"""UTF-16 units in one message, and in a Premium user's."""
MIN_PART = 2000
"""An app cuts at the best break in the second half of the window, and trims the space there."""
WAIT_SECONDS = 3.0
MAX_SECONDS_APART = 5
"""By Telegram's clock, which still holds when both parts have waited through a restart."""


def is_long(content: Content) -> bool:
    return units(content.text) >= MIN_PART


def may_go_on(content: Content) -> bool:
    return is_long(content) and not (content.attachment or content.rich)


async def gather(turn: Turn, first: Content, commands: Registry) -> list[Content]:
    """`first` and the parts that follow it, which are taken from the queue. A short message never waits."""
    parts = [first]
    while may_go_on(parts[-1]):
        last = turn.taken[-1]
        following = await _next_in_place(turn.queue, last)
        if not (last.message and following and following.content and (message := following.message)):
            break
        part = following.content
        is_command = part.command and (resolve(part.command.name, commands) or part.command.bot)
        if is_command or not _follows(last.message, message):
            break
        turn.queue.waiting.remove(following)
        turn.taken.append(following)
        parts.append(part)
    return parts


async def _next_in_place(queue: SenderQueue, last: Incoming) -> Incoming | None:
    place = last.message and Place.of(last.message)
    with suppress(TimeoutError):
        async with asyncio.timeout(last.arrived + WAIT_SECONDS - time.monotonic()):
            while True:
                for incoming in queue.waiting:
                    if (message := incoming.update.message) and Place.of(message) == place:
                        return incoming
                queue.grown.clear()
                await queue.grown.wait()
    return None


def _follows(last: Message, message: Message) -> bool:
    return bool(message.text) and (message.date - last.date).total_seconds() <= MAX_SECONDS_APART


def join(parts: Sequence[Content]) -> Content:
    whole = parts[0]
    window = PREMIUM_WINDOW if any(units(part.text) > WINDOW for part in parts) else WINDOW
    for before, part in pairwise(parts):
        head = whole.text + _gap(before.text, part.text, window)
        whole = replace(whole, text=head + part.text, marks=whole.marks + shifted(part.marks, len(head)))
    return whole


def _gap(before: str, after: str, window: int) -> str:
    """The space that the cut most likely removed. Apps prefer a blank line, a line end, a sentence end."""
    both, spare = f"{before} {after}", window - units(before)
    if before[-1:].isspace() or after[:1].isspace():
        return ""
    if spare <= 0 and len(before[len(before) // 2 :].split()) == 1:
        return ""  # There was no space to cut at.
    ends_sentence = before.rstrip("\"'”’»)").endswith((".", "!", "?", "…", "。", "！", "？"))
    in_prose = len(before.rpartition("\n")[2]) > 200
    if in_prose and not ends_sentence:
        return " "
    if "\n\n" in both:
        return "\n\n"
    if "\n" in both:
        return "\n"
    return "\n\n" if spare > 500 else " "  # So early a cut passed over later sentence ends.
