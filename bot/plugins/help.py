"""Finding one's way. /start and /help are made from the commands' own declarations."""

from bot.plugin import Button, CommandSpec, Context, InputError, Mark, Reply, command


@command(examples={"": None}, category="about", history=False)
def start(ctx: Context) -> Reply:
    """Say hello and show what to try."""
    specs = [spec for spec in ctx.account.commands() if spec.category in ("writing", "chat")]
    lines = [f"/{spec.name} — {spec.summary}" for spec in specs]
    tries = [
        Button(f"Try /{spec.name}", command=spec.name, text=example, replace=False)
        for spec in specs
        if (example := _plain_example(spec))
    ]
    return Reply(
        "\n".join(
            [
                "I am Frostline. I help you write, and no outside model service sees your text.",
                "",
                *lines,
                "",
                "/help has examples, and /privacy says what I keep.",
            ]
        ),
        buttons=[tries[at : at + 2] for at in range(0, min(len(tries), 8), 2)] if ctx.chat else [],
    )


@command("help", examples={"": None, "poem": None}, category="about", history=False)
def show_help(ctx: Context, text: str = "") -> Reply:
    """List the commands, or explain one."""
    specs = {spec.name: spec for spec in ctx.account.commands()}
    if name := text.strip().removeprefix("/").lower():
        if name not in specs:
            raise InputError(f"There is no command /{name[:40]}. /help lists them.")
        return _explain(specs[name])
    lines = []
    for spec in specs.values():
        lines.append(f"/{spec.name} — {spec.summary}")
        if spec.category in ("writing", "chat"):
            lines += [*_examples(spec)[:1], ""]
    return _with_examples([*lines, "", "/help NAME shows a command's options."])


@command(examples={"": None}, category="about", history=False)
def cancel() -> Reply:
    """Stop waiting for the text that a command asked for."""
    return Reply("All right. Send a command when you like.")


def _explain(spec: CommandSpec) -> Reply:
    lines = [f"/{spec.name} — {spec.summary}"]
    for paragraph in filter(None, spec.description.split("\n\n")):
        lines += ["", " ".join(paragraph.split())]
    if spec.options:
        lines += ["", "Options go before the text, as name=value:"]
    for name, schema in spec.options.items():
        choices = f"({', '.join(spec.choices(name))})" if spec.choices(name) else ""
        lines.append(
            " ".join(
                filter(
                    None, [f"• {name}", choices, "—" * ("description" in schema), schema.get("description")]
                )
            )
        )
    if examples := _examples(spec):
        lines += ["", "Examples:", *examples]
    return _with_examples(lines)


_INDENT = "    "


def _examples(spec: CommandSpec) -> list[str]:
    return [f"{_INDENT}/{spec.name} {example}" for example in spec.examples if example]


def _plain_example(spec: CommandSpec) -> str:
    """The first example that sets no option."""
    return next((example for example in spec.examples if example and "=" not in example), "")


def _with_examples(lines: list[str]) -> Reply:
    """Examples are marked as code, which a tap copies whole."""
    marks, at = [], 0
    for line in lines:
        if line.startswith(_INDENT):
            marks.append(Mark(start=at + len(_INDENT), end=at + len(line), kind="code"))
        at += len(line) + 1
    return Reply("\n".join(lines), marks=marks)
