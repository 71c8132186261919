"""/start, /help and /cancel. The first two are made from the commands' own declarations."""

import re
from typing import NamedTuple

from bot.plugin import Button, CommandSpec, Context, InputError, Mark, Reply, command

MAX_OTHERS = 12


class MenuEntry(NamedTuple):
    purpose: str
    label: str
    example: str


JOBS = {
    "spin": MenuEntry(
        "says it in other words and keeps the facts: for an email, a post or a whole document. "
        "/fix only corrects it.",
        "Reword a sentence",
        "I am sorry that I cannot come to Friday's meeting, because I have to take my son to the dentist.",
    ),
    "poem": MenuEntry(
        "writes verse that rhymes and scans: for a birthday, a thank-you or any subject.",
        "Write a poem",
        "the first snow of winter",
    ),
    "segment": MenuEntry(
        "restores spaces, stops and capitals: for dictation, a transcript or text from a PDF.",
        "Punctuate a transcript",
        "we missed the last train so we took a taxi it was raining hard did you get home safely",
    ),
    "predict": MenuEntry("suggests your next words as you write.", "Suggest the next word", "Thank you so"),
}
HEADINGS = {"writing": "Writing", "chat": "In a chat", "settings": "Settings", "about": "About"}


@command(examples={"": re.compile(r"/poem writes verse")}, category="about", history=False)
def start(ctx: Context) -> Reply:
    """Say hello and show what to try."""
    specs = [spec for spec in ctx.account.commands() if spec.category in ("writing", "chat")]
    others = [f"/{spec.name}" for spec in specs if spec.name not in JOBS][:MAX_OTHERS]
    paragraphs = [
        "Hello, I am Frostline. I help you write.",
        *(f"/{name} {job.purpose}" for name, job in JOBS.items()),
        f"There is also {', '.join(others)}. /help explains each, and /privacy says what I keep.",
    ]
    if not ctx.chat:
        return Reply("\n\n".join(paragraphs))
    tries = [
        Button(job.label, command=name, text=job.example, replace=False, anyone=True)
        for name, job in JOBS.items()
    ]
    return Reply("\n\n".join([*paragraphs, "Try an example:"]), buttons=[tries[:2], tries[2:]])


@command(
    "help",
    examples={"": re.compile(r"/predict — "), "poem": re.compile(r"• form")},
    category="about",
    history=False,
)
def show_help(ctx: Context, text: str = "") -> Reply:
    """List the commands, or explain one."""
    specs = {spec.name: spec for spec in ctx.account.commands()}
    if name := text.strip().removeprefix("/").lower():
        if name not in specs:
            raise InputError(f"There is no command /{name[:40]}. /help lists them.")
        return _explain(specs[name])
    lines = []
    for category, heading in HEADINGS.items():
        listed = [spec for spec in specs.values() if spec.category == category]
        lines += [f"{heading}:"] if listed else []
        for spec in listed:
            lines.append(f"/{spec.name} — {spec.summary}")
            short = [example for example in _examples(spec) if "\n" not in example]
            lines += short[:1] if category in ("writing", "chat") else []
        lines += [""] if listed else []
    return _with_examples(
        [*lines, "/help NAME shows a command's options. /rephrase, /fix and /punctuate work too."]
    )


@command(examples={"": "All right. Send a command when you like."}, category="about", history=False)
def cancel() -> Reply:
    """Stop the request that is running, or the wait for its text."""
    return Reply("All right. Send a command when you like.")


def _explain(spec: CommandSpec) -> Reply:
    lines = [f"/{spec.name} — {spec.summary}"]
    for paragraph in filter(None, spec.description.split("\n\n")):
        lines += ["", " ".join(paragraph.split())]
    if spec.options:
        lines += ["", "Options go before the text, as name=value:"]
    for name, schema in spec.options.items():
        choices = f" ({', '.join(spec.choices(name))})" if spec.choices(name) else ""
        meaning = f" — {schema['description']}" if "description" in schema else ""
        lines.append(f"• {name}{choices}{meaning}")
    if examples := _examples(spec):
        lines += ["", "Examples:", *examples]
    return _with_examples(lines)


_INDENT = "    "


def _examples(spec: CommandSpec) -> list[str]:
    return [f"{_INDENT}/{spec.name} {example}" for example in spec.examples if example]


def _with_examples(lines: list[str]) -> Reply:
    """Examples are marked as code, which a tap copies whole."""
    marks, at = [], 0
    for line in lines:
        if line.startswith(_INDENT):
            marks.append(Mark(start=at + len(_INDENT), end=at + len(line), kind="code"))
        at += len(line) + 1
    return Reply("\n".join(lines), marks=marks)
