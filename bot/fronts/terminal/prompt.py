"""Line editing and completion."""

from collections.abc import Iterable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.patch_stdout import patch_stdout

from bot.core.chat.names import TASKS
from bot.core.registry import Registry


class CommandCompleter(Completer):
    """Completes a command's name, its options and their values, and a path after `@`."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        *before, word = document.text_before_cursor.split(" ")
        if word.startswith("@"):
            return PathCompleter(expanduser=True).get_completions(Document(word[1:]), complete_event)
        return [
            Completion(text, -len(word), display_meta=meaning)
            for text, meaning in self._offers(before, word)
            if text.startswith(word.lower())
        ]

    def _offers(self, before: list[str], word: str) -> Iterator[tuple[str, str]]:
        if not before:
            summaries = {name: task.summary for name, task in TASKS.items()}
            summaries |= {spec.name: spec.summary for spec in self._registry.specs()}
            yield from ((f"/{name}", summary) for name, summary in summaries.items())
        elif (spec := self._registry.spec(before[0][1:].lower())) and all("=" in one for one in before[1:]):
            for option, schema in spec.options.items():
                values = spec.choices(option) if "=" in word else [""]
                yield from ((f"{option}={value}", schema.get("description", "")) for value in values)


def typed_lines(registry: Registry) -> Iterator[str]:
    """Lines until Ctrl-D. A paste of several lines is one. They are recalled from memory, never from disk."""
    session: PromptSession[str] = PromptSession(
        [("bold", "› ")], completer=CommandCompleter(registry), complete_while_typing=False
    )
    while True:
        try:
            with patch_stdout(raw=True):  # A stored job's reply goes above what is being typed.
                line = session.prompt()
            yield line
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
