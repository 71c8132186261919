"""Checks a reply against its command's example."""

import re

from bot.contract.reply import Reply
from bot.contract.spec import CommandSpec


def check_example(spec: CommandSpec, typed: str, reply: Reply) -> None:
    """Raise `AssertionError` unless `reply` is what the example `typed` expects."""
    line = typed if spec.patterns else f"/{spec.name} {typed}".rstrip()
    if (expected := spec.examples[typed]) not in (None, reply.text):
        raise AssertionError(f"`{line}` answered {reply.text!r}, but its example says {expected!r}.")
    if (pattern := spec.example_patterns.get(typed)) is not None:
        labels = [button.label for row in reply.buttons for button in row]
        shown = [reply.text, reply.note, *labels, *(file.name for file in reply.files)]
        if not any(re.search(pattern, part) for part in shown if part):
            raise AssertionError(f"`{line}` answered {shown!r}, and none of that matches {pattern!r}.")
