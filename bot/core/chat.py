"""What typed lines mean, the same in every chat front."""

import re
from collections.abc import Sequence

from bot.contract.reply import Action, Mark
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from engine import File

_OPTION = re.compile(r"""(\w+)=(?:["“”]([^"“”]*)["“”]|(\S+))(?:\s+|$)""")


def parse(spec: CommandSpec, typed: str, marks: Sequence[Mark] = (), file: File | None = None) -> Request:
    """The request in what follows `/command`: any of its options as `key=value`, then the text."""
    options: dict[str, str | list[str]] = {}
    start = len(typed) - len(typed.lstrip())
    while (found := _OPTION.match(typed, start)) and (name := found[1].lower()) in spec.options:
        value = found[2] if found[3] is None else found[3]
        is_list = "array" in spec.types(name)
        options[name] = [item.strip() for item in value.split(",")] if is_list else value
        start = found.end()
    kept = [
        mark.model_copy(update={"start": max(mark.start - start, 0), "end": mark.end - start})
        for mark in marks
        if mark.end > start
    ]
    return Request(command=spec.name, text=typed[start:], options=options, file=file, marks=kept)


def follow(
    request: Request, action: Action, typed: str, marks: Sequence[Mark] = (), file: File | None = None
) -> Request:
    """The request that a plain message makes, when the reply to `request` left `action` as its follow-up."""
    base = request.then(action)
    if base.text:
        gap = "" if base.text[-1].isspace() or typed[:1] in tuple(".,;:!?") else " "
        return base.model_copy(update={"text": base.text + gap + typed, "file": file or base.file})
    return base.model_copy(update={"text": typed, "marks": list(marks), "file": file or base.file})
