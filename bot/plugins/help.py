"""/start, /help and /cancel. The first two are made from the commands' own declarations."""

import re

from bot.plugin import Button, CommandSpec, Context, InputError, Mark, Reply, command
from bot.plugins._tasks import MENU, Task, possible_tasks, task_named

EXAMPLES_SHOWN = 2
TRIALS = {
    "fix": ("Fix a sentence", "Sorry, I cant come tomorow because my son have a appointment."),
    "formal": ("Make it polite", "send me the report by friday, its late again"),
    "reword": (
        "Reword a sentence",
        "I am sorry that I cannot come, because I have to take my son to school.",
    ),
    "poem": ("Write a poem", "the first snow of winter"),
    "punctuate": (
        "Punctuate dictation",
        "we missed the last train so we took a taxi did you get home safely",
    ),
    "predict": ("Suggest the next word", "Thank you so"),
}
"""By task: a button's label and text."""
HEADINGS = {"writing": "More writing", "chat": "In a chat", "settings": "Settings", "about": "About"}

_INDENT = "    "


@command(examples={"": re.compile(r"/poem — Write")}, category="about", history=False)
def start(ctx: Context) -> Reply:
    """Say hello and show what to try."""
    abilities = ctx.engine.abilities()
    tasks = possible_tasks(ctx.account.commands(), abilities)
    paragraphs = [
        "Hello, I am Frostline. I help you write.",
        "\n".join(_line(name, tasks[name]) for name in MENU if name in tasks),
    ]
    if not ctx.chat:
        return Reply("\n\n".join(paragraphs))
    amending = " To change an answer, tell me how: “shorter”, “mention her cat”." * abilities.writer
    paragraphs += [
        f"Or just paste a text, or ask in your own words: “a poem for my sister”.{amending}",
        "/privacy says what I keep. Try an example:",
    ]
    tries = [
        Button(label, command=task.command, options=task.options, text=text, replace=False, anyone=True)
        for name, (label, text) in TRIALS.items()
        if (task := tasks.get(name))
    ]
    return Reply("\n\n".join(paragraphs), buttons=[tries[at : at + 2] for at in range(0, len(tries), 2)])


@command(
    "help",
    examples={
        "poem": re.compile(r"• form"),
        "fix": re.compile("^/fix — Correct"),
        "": re.compile("/predict — "),
    },
    category="about",
    history=False,
)
def show_help(ctx: Context, text: str = "") -> Reply:
    """List all that I can do, or explain one command."""
    commands, abilities = ctx.account.commands(), ctx.engine.abilities()
    specs = {spec.name: spec for spec in commands}
    if name := text.strip().removeprefix("/").lower():
        if not (task := task_named(name, specs)):
            raise InputError(f"There is no command /{name[:40]}. /help lists them.")
        if not task.is_possible(specs[task.command], abilities):
            raise InputError(f"This bot is not set up for /{name}. /help lists what it can do.")
        return _explain(name, task, specs[task.command])
    tasks = possible_tasks(commands, abilities)
    sections = [[_line(name, tasks.pop(name)) for name in MENU if name in tasks]]
    for category, heading in HEADINGS.items():
        lines = [
            _line(name, task) for name, task in tasks.items() if specs[task.command].category == category
        ]
        sections += [[f"{heading}:", *lines]] if lines else []
    sections.append(["For examples and options, name the command, as in /help poem."])
    return Reply("\n\n".join(map("\n".join, sections)))


@command(examples={"": "All right. Send a command when you like."}, category="about", history=False)
def cancel() -> Reply:
    """Stop the request that is running, or start afresh."""
    return Reply("All right. Send a command when you like.")


def _line(name: str, task: Task) -> str:
    return f"/{name} — {task.summary}"


def _explain(name: str, task: Task, spec: CommandSpec) -> Reply:
    lines = [_line(name, task)]
    for paragraph in filter(None, spec.description.split("\n\n")) if name == spec.name else ():
        lines += ["", " ".join(paragraph.split())]
    if task.examples:
        lines += ["", "Examples:", *(f"{_INDENT}/{name} {typed}" for typed in task.examples[:EXAMPLES_SHOWN])]
    if options := [option for option in task.help_options if option in spec.options]:
        lines += ["", "Options go before the text, as name=value:"]
    for option in options:
        choices = f" ({', '.join(spec.choices(option))})" if spec.choices(option) else ""
        meaning = spec.options[option].get("description")
        lines.append(f"• {option}{choices}" + (f" — {meaning}" if meaning else ""))
    marks, at = [], 0
    for line in lines:
        if line.startswith(_INDENT):  # A tap copies code whole.
            marks.append(Mark(start=at + len(_INDENT), end=at + len(line), kind="code"))
        at += len(line) + 1
    return Reply("\n".join(lines), marks=marks)
