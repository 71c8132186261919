"""Draws replies as terminal text."""

from pathlib import Path

from rich.columns import Columns
from rich.console import Console
from rich.text import Text

from bot.contract.reply import Button, MarkKind, Reply
from bot.core.chat.display import MORE
from bot.fronts.local import printable, save_in

_LOOKS: dict[MarkKind, str] = {
    "bold": "bold",
    "italic": "italic",
    "underline": "underline",
    "strikethrough": "strike",
    "code": "cyan",
    "pre": "cyan",
    "link": "underline",
    "changed": "bold green",
}


class Screen:
    def __init__(self) -> None:
        self._console = Console(highlight=False, markup=False, emoji=False)

    def show(self, reply: Reply) -> None:
        self._print(self._styled(reply))
        if reply.note:
            self.remark(reply.note)
        for file in reply.files:
            self.remark(f"Saved {save_in(Path.cwd(), file)}")

    def offer(self, buttons: list[Button], *, has_more: bool) -> None:
        choices = [
            Text.assemble((f"[{number}] ", "bold blue"), printable(button.label), " ✓" * button.selected)
            for number, button in enumerate(buttons + [Button(MORE)] * has_more, 1)
        ]
        if choices:
            self._console.print(Columns(choices, padding=(0, 2)))
        self._console.print()

    def remark(self, text: str) -> None:
        self._print(Text(printable(text), "dim"))

    def error(self, text: str) -> None:
        self._print(Text(printable(text), "red"))

    def _styled(self, reply: Reply) -> Text:
        text = Text(printable(reply.text).replace("\r", " "))  # Rich would drop it, and so shift the marks.
        for mark in reply.marks:
            text.stylize(_LOOKS.get(mark.kind, ""), mark.start, mark.end)
        return text

    def _print(self, text: Text) -> None:
        self._console.print(text, soft_wrap=not self._console.is_terminal)
