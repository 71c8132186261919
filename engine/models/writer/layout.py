"""A request as a model reads it: as chat messages, or as a document that a base model goes on with."""

import re
from collections.abc import Iterable

from engine.models.runtime.chat_template import Message
from engine.models.writer.types import Example, Prompt, Request

PLAIN = "Follow the user's instruction. Reply with the answer alone, in plain text, with no comment."


def messages(prompt: Prompt, text: str) -> list[Message]:
    """An instruction that is not `fixed` may hold a user's words, so it goes in the first user's turn."""
    asked = [*(example.text for example in prompt.examples), text]
    if not prompt.fixed:
        asked = [f"{prompt.label}: {each}" for each in asked]
        asked[0] = f"{prompt.instruction}\n\n{asked[0]}".lstrip()
    found = [Message("system", prompt.instruction if prompt.fixed else PLAIN)]
    for question, example in zip(asked, prompt.examples, strict=False):
        found += [Message("user", question), Message("assistant", example.answer)]
    return [*found, Message("user", asked[-1])]


def document(prompt: Prompt) -> str:
    """The instruction and the examples."""
    return "".join(f"{part}\n\n" for part in (prompt.instruction, *shown(prompt, prompt.examples)) if part)


def shown(prompt: Prompt, examples: Iterable[Example]) -> list[str]:
    return [
        f"{heading(prompt, each.text, each.label)}{_gap(prompt) or ' '}{each.answer}" for each in examples
    ]


def question(prompt: Prompt, request: Request) -> str:
    """What follows the `document`, up to where the answer starts."""
    gap = "\n" if request.lines > 1 else _gap(prompt) or " " * bool(request.opening)
    return heading(prompt, request.text, request.label) + gap + request.opening


def heading(prompt: Prompt, text: str, label: str) -> str:
    """The text goes on one line, so that nothing in it can pass for a heading."""
    return f"{prompt.label}: {' '.join(text.split())}\n{label}:"


def end_of_answer(text: str, lines: int, stops: Iterable[str]) -> int | None:
    """Where the text has so many whole lines, or comes to one of the stops. None if it does neither."""
    ends = [found.end() for found in re.finditer(r"\S(?=[^\S\n]*\n)", text)][lines - 1 : lines]
    return min([*ends, *(text.index(stop) for stop in stops if stop and stop in text)], default=None)


def _gap(prompt: Prompt) -> str:
    return "\n" if any("\n" in example.answer for example in prompt.examples) else ""
