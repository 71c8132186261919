"""Keeps what a group's member hid in a spoiler from showing in the answer."""

import re

from bot.contract.reply import Mark, Reply
from bot.contract.request import Request


def hidden_in(request: Request) -> str:
    return " ".join(request.text[mark.start : mark.end] for mark in request.marks if mark.kind == "spoiler")


def covered(reply: Reply, hidden: str) -> Reply:
    """The reply hidden whole, unless it hides its own parts. A button whose label would tell is left out."""
    if not hidden:
        return reply
    letters = re.sub(r"\W", "", hidden.casefold())

    def tells(words: str) -> bool:
        return any(word in letters for word in re.findall(r"\w{4,}", words.casefold()))

    marks = reply.marks
    if not any(mark.kind == "spoiler" for mark in marks):
        marks = [mark for mark in marks if mark.kind not in ("code", "pre")]  # Telegram would show those.
        marks.append(Mark(start=0, end=len(reply.text), kind="spoiler"))
    text, note = reply.text, reply.note
    if tells(note):
        text, note = f"{text}\n\n{note}", ""
        marks = [*marks, Mark(start=len(reply.text) + 2, end=len(text), kind="spoiler")]
    rows = [[button for button in row if not tells(button.label)] for row in reply.buttons]
    return reply.model_copy(
        update={"text": text, "note": note, "marks": marks, "buttons": list(filter(None, rows))}
    )
