"""The syntax of a typed line: `key=value` options, then text."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from bot.contract.reply import Action, Mark
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from engine import File

_OPTION = re.compile(r"""(\w+)=(?:["“”]([^"“”]*)["“”]|((?:\S+, +)*\S+))(?:\s+|$)""")


def parse(spec: CommandSpec, typed: str, marks: Sequence[Mark] = (), file: File | None = None) -> Request:
    """The request in what follows `/command`: any of its options as `key=value`, then the text."""
    options: dict[str, str | list[str]] = {}
    start = len(typed) - len(typed.lstrip())
    # A misspelt option is taken too, so that it gets an error and is not mistaken for text.
    while (found := _OPTION.match(typed, start)) and _resembles(name := found[1].lower(), spec.options):
        value = found[2] if found[3] is None else found[3]
        if name in spec.options and "array" in spec.types(name):
            options[name] = [*options.get(name, []), *(item.strip() for item in value.split(","))]
        else:
            options[name] = value
        start = found.end()
    return excerpt(
        Request(command=spec.name, text=typed, options=options, file=file, marks=list(marks)), start
    )


def excerpt(request: Request, start: int, end: int | None = None) -> Request:
    """The request with only that part of its text, and the marks on it."""
    text = request.text[start:end]
    kept = [
        mark.model_copy(update={"start": max(mark.start - start, 0), "end": min(mark.end - start, len(text))})
        for mark in request.marks
        if mark.end > start and mark.start < start + len(text)
    ]
    return request.model_copy(update={"text": text, "marks": kept})


def trailing_option(spec: CommandSpec, text: str) -> str:
    """The text's last word, if it looks like an option that was put in the wrong place."""
    last = "".join(text[-80:].split()[-1:])
    return last if (found := _OPTION.fullmatch(last)) and found[1].lower() in spec.options else ""


def _resembles(name: str, options: Collection[str]) -> bool:
    return name in options or bool(get_close_matches(name, options, cutoff=0.8))


def follow(
    request: Request, action: Action, typed: str, marks: Sequence[Mark] = (), file: File | None = None
) -> Request:
    """The request that a plain message makes, when the reply to `request` left `action` as its follow-up."""
    base = request.then(action)
    if base.text:
        gap = "" if base.text[-1].isspace() or typed[:1] in tuple(".,;:!?") else " "
        return base.model_copy(update={"text": base.text + gap + typed, "file": file or base.file})
    return base.model_copy(update={"text": typed, "marks": list(marks), "file": file or base.file})
