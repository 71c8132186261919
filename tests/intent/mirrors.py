"""Commands that say what they were asked, in place of the slow writing ones."""

from bot.contract.command import Command
from bot.plugin import Action, Button, Context, Reply, command


def _said(name, text, **options):
    return " ".join([f"{name}({text})", *(f"{key}={value}" for key, value in options.items() if value)])


@command(long_text=True)
def spin(ctx: Context, text: str, mode: str = "standard", instruction: str = "") -> Reply:
    said = _said("spin", text, mode=mode, instruction=instruction)
    return Reply(said, amend=Action(text=said, options={"instruction": ""}))


@command(needs="writer")
def translate(text: str, to: str = "", instruction: str = "") -> Reply:
    return Reply(_said("translate", text, to=to, instruction=instruction), amend=Action())


@command()
def poem(text: str, form: str = "", instruction: str = "") -> Reply:
    buttons = [[Button("Another")], [Button("Haiku", options={"form": "haiku"}, more=True)]]
    return Reply(_said("poem", text, form=form, instruction=instruction), amend=Action(), buttons=buttons)


@command(phrases=["give me a summary", "tl;dr"])
def tldr(text: str) -> Reply:
    return Reply(_said("tldr", text))


def install(registry):
    for built_in in [spec.plugin for spec in registry.specs() if spec.name in ("spin", "translate", "poem")]:
        registry.set(built_in, [])
    for plugin, functions in {"spin": [spin, translate], "poem": [poem], "tldr": [tldr]}.items():
        registry.set(plugin, [Command(function, plugin, {}) for function in functions])
