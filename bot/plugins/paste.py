"""/paste: what a text gets when it comes with no request."""

import re

from bot.plugin import Button, Context, InputError, Reply, command
from bot.plugins._tasks import SYNONYMS, possible_tasks

KEY = "task"
"""The chat reads this value."""
ASK = "ask"
OFFERED = ("fix", "reword", "formal", "shorten", "translate")


@command(
    examples={"fix": re.compile("gets /fix"), ASK: re.compile("I ask")},
    category="settings",
    history=False,
)
def paste(ctx: Context, text: str = "") -> Reply:
    """Choose what a pasted text gets, so that it takes no tap.

    Name a command, or say ask. It holds in private, and not for a forwarded message.
    """
    commands = ctx.account.commands()
    writing = {spec.name for spec in commands if spec.works_on_text and not spec.destructive}
    tasks = [
        name
        for name, task in possible_tasks(commands, ctx.engine.abilities()).items()
        if task.command in writing
    ]
    name = text.strip().removeprefix("/").lower()
    name = name if name in tasks else SYNONYMS.get(name, name)
    choices = [ASK, *(each for each in OFFERED if each in tasks)]
    if name == ASK:
        ctx.storage.delete(KEY)
    elif name in tasks:
        ctx.storage.set(KEY, name)
    elif name:
        raise InputError(f"Name a command that works on text. Some choices are: {', '.join(choices)}.")
    chosen = ctx.storage.get(KEY, ASK)
    buttons = [Button(each.capitalize(), text=each, selected=each == chosen) for each in choices]
    return Reply(
        "When you paste a text, I ask what to do."
        if chosen == ASK
        else f"A text that you paste gets /{chosen}.",
        buttons=[row for row in (buttons[:3], buttons[3:]) if row and ctx.chat],
    )
