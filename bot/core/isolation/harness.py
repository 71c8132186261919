"""A throwaway bot around one plugin, for that plugin's tests."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bot.contract.command import PluginError
from bot.contract.examples import check_example
from bot.contract.spec import CommandSpec
from bot.core.blocking import BlockingApp, open_blocking
from bot.core.config import Config
from bot.core.conversation import Conversation
from bot.core.isolation.sources import plugin_name
from engine import Engine


class PluginChat(Conversation):
    """A chat with a plugin that runs as it does in earnest: in its own process, with a real database."""

    def __init__(
        self, app: BlockingApp, specs: Sequence[CommandSpec], user: str = "tester", *, private: bool = True
    ) -> None:
        super().__init__(app, user, private=private)
        self._specs = specs

    def as_user(self, user: str, *, private: bool = True) -> "PluginChat":
        """Someone else's chat with the same bot. One that is not `private` stands for a group."""
        return PluginChat(self._app, self._specs, user, private=private)

    def run_examples(self) -> None:
        """Say each of the plugin's `examples` as a new user, and check the reply where one is given."""
        examples = [(spec, typed) for spec in self._specs for typed in spec.examples]
        if not examples:
            raise AssertionError("The plugin has no examples. Give some in `@command(examples={...})`.")
        for number, (spec, typed) in enumerate(examples):
            check_example(spec, typed, self.as_user(f"example-{number}").say(f"/{spec.name} {typed}"))


@contextmanager
def open_chat(
    path: Path, settings: Mapping[str, Any], data_dir: Path, engine: Engine
) -> Iterator[PluginChat]:
    """Load the plugin at `path` into a bot whose data folder is the empty `data_dir`."""
    path = path.resolve(strict=True)
    link = data_dir / "plugins" / path.name
    link.parent.mkdir()
    link.symlink_to(path)
    name = plugin_name(path.name.removesuffix(".py"))
    config = Config().model_copy(update={"data_dir": data_dir, "plugins": {name: settings}})
    with open_blocking(config, engine=engine) as app:
        registry = app.app.registry
        plugin = next((found for found in registry.third_party() if found.source.origin == str(link)), None)
        if not plugin or plugin.problem:
            problem = (
                plugin.problem if plugin else "Give a .py file or a package whose name starts with a letter."
            )
            raise PluginError(f"{path} was not loaded.\n{problem}")
        yield PluginChat(app, [registry[command].spec for command in plugin.commands])
